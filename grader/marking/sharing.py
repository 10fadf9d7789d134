"""One child for several of a student's answers, since a new one costs more than most checks.

Only a pass counts there. Any other try is made again in a new child, so that no answer fails for
what another left behind, and no message comes from a process that has held another's inputs.
Answers are tried in the lab's order, so the child has never held this one's reference.
"""

import re
from collections.abc import Iterable
from contextlib import ExitStack

from grader.marking.exam import Task
from grader.marking.replay import Replay
from grader.marking.tries import StatementStopped, Steps, Try, try_answer
from grader.sandbox.libraries import worth_preloading
from grader.sandbox.process import Process, SandboxFault, Stopped

# Code that may change the process for the answers after it, as
# `np.log = ...`, `sys.setrecursionlimit(...)`, `np.seterr(...)` or `open(...)` may.
LASTING = re.compile(
    r"(?<!\bself)\.\w+\s*=(?!=)|\bset(?!default)\w+\(|\b(sys|os|builtins|threading|open)\b"
)


def may_share(task: Task, replay: Replay, steps: Steps) -> bool:
    lab_code = "".join([replay.support, replay.setup_code, *replay.replacements.values()])
    return not (
        task.visible.provisional  # only one try may count
        or any(probe.random for probe in task.visible.probes)  # a second would cost long samples
        or any(loader in lab_code for loader in replay.loaders)  # each try has its own model
        or any(LASTING.search(s.source) for s, _ in steps.values() if not s.provided)
    )


class Spare:
    """A child in which an answer has passed, kept for the next."""

    def __init__(self) -> None:
        self.process: Process | None = None
        self.preloaded: set[str] = set()
        self.stack = ExitStack()

    def keep(self, process: Process, imports: Iterable[str], stack: ExitStack) -> None:
        self.close()
        self.process, self.preloaded, self.stack = process, set(worth_preloading(imports)), stack

    def passes(
        self, task: Task, replay: Replay, steps: Steps, imports: Iterable[str]
    ) -> Try | None:
        """The try, if it was made and it passed."""
        if not self.process or not self.preloaded.issuperset(worth_preloading(imports)):
            return None
        try:
            self.process.send(replay)
            tried = try_answer(task, steps, self.process)
        except (StatementStopped, Stopped, SandboxFault, OSError):
            self.close()
            return None
        if self.process.closed.is_set():
            self.close()
        return tried if tried.passed and not tried.failures else None

    def close(self) -> None:
        self.process = None
        self.stack.close()
