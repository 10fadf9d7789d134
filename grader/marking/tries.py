"""One try at one answer: a fresh child, its statements, the probes, and the verdict."""

import builtins
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from grader.answers.statements import Statement
from grader.marking.exam import Call, Task, without_answer
from grader.runtime.faults import Fault
from grader.runtime.judging import judge
from grader.runtime.probes import Outcome
from grader.runtime.scoring import scored
from grader.runtime.values import clip
from grader.runtime.verdicts import Status, Verdict
from grader.sandbox.process import Limit, Process, SandboxFault, Stopped

READY_SECONDS = 120
OUTCOME = TypeAdapter(Outcome)
STOPS = {
    Limit.TIME: Outcome(error="Overran", detail="It did not finish in the time allowed"),
    Limit.MEMORY: Outcome(error="MemoryError", detail="MemoryError: it went over the memory limit"),
    Limit.DISK: Outcome(error="OSError", detail="It wrote more to disk than the limit allows"),
    Limit.SIZE: Outcome(
        error="OverflowError", detail="Its result is far larger than any right one"
    ),
    Limit.EXIT: Outcome(error="SystemExit", detail="It ended or crashed the Python process"),
}
Steps = Mapping[int, tuple[Statement, float]]  # in turn, by position, with the seconds allowed


class StatementStopped(Exception):
    """A statement ended the process, or had to be stopped. The next try must leave it out."""

    def __init__(self, position: int, outcome: Outcome) -> None:
        self.position, self.outcome = position, outcome


@dataclass(frozen=True)
class Try:
    failures: Mapping[int, Outcome]  # of statements, by position
    verdict: Verdict | None = None  # None when the name is bound to no function
    secret: bool = False  # it failed only on the secret seed's inputs
    real: str = ""  # the story of the step on the real data that it failed, if it was one

    @property
    def passed(self) -> bool:
        return bool(self.verdict and self.verdict.status == Status.PASSED)

    @property
    def is_final(self) -> bool:
        """What only the grader checks is marked once: several tries would be several guesses."""
        return bool(self.verdict and (self.verdict.hidden or self.verdict.metric))

    @property
    def lacks_a_name(self) -> bool:
        return not self.verdict or self.verdict.error.startswith("NameError")


def received(process: Process) -> Outcome:
    """What a child sends may be anything at all."""
    try:
        outcome = OUTCOME.validate_json(process.receive())
    except ValidationError:
        raise Stopped(Limit.EXIT) from None
    if outcome.error == "MemoryError" and not outcome.fault:
        raise process.stopped(Limit.MEMORY)
    if not (outcome.error or outcome.detail):
        return outcome
    return replace(outcome, error=outcome.error[:60], detail=clip(outcome.detail, 900))


def try_answer(task: Task, steps: Steps, process: Process) -> Try:
    """The notebook's probes; if they pass, the secret seed's; if those do, the real data."""
    try:
        with process.allowing(READY_SECONDS):
            received(process)
    except Stopped:
        raise SandboxFault("the lab's own code did not load in the sandbox") from None
    failures, bound = replayed(steps, process)
    if not bound:
        return Try(failures)

    probes = task.secret.probes + task.secret.real
    ends = [len(task.visible.probes), *range(len(task.secret.probes), len(probes) + 1)]
    outcomes: list[Outcome] = []
    verdict = Verdict(Status.PASSED)
    for stage, end in enumerate(ends):
        if not (batch := task.calls[len(outcomes) : end]):
            continue
        outcomes += probed(process, batch, task.secret.limit(probes[end - 1]))
        verdict = judge(task.secret if stage else task.visible, outcomes)
        if verdict.status != Status.PASSED:
            process.require_disk_space()  # it may have caught the error, and gone on
            return Try(failures, verdict, stage == 1, probes[end - 1].story * (stage > 1))
    if (challenge := task.secret.challenge) and (split := task.hidden_split):
        call = without_answer(challenge.probe), split.inputs
        [outcome] = probed(process, [call], task.secret.seconds)
        exec(split.metric, scope := {"__name__": "__main__"})
        metric: Any = scope[challenge.metric]
        verdict = scored(challenge, task.secret.seconds, sealed(outcome), split.labels, metric)
    return Try(failures, verdict)


def sealed(outcome: Outcome) -> Outcome:
    """An error's own text could carry the hidden inputs out, a piece with each submission."""
    kind = outcome.error if hasattr(builtins, outcome.error) else "An exception"
    return replace(outcome, detail=kind) if outcome.error else outcome


def replayed(steps: Steps, process: Process) -> tuple[dict[int, Outcome], bool]:
    """The statements that failed, and whether there is an answer.

    One that lacked a name is run again once a later one has bound it, as its student did.
    """
    failures: dict[int, Outcome] = {}
    due, bound = list(steps), False
    bound_since: dict[int, set[str]] = {}
    while due:
        for position in due:
            statement, seconds = steps[position]
            try:
                with process.allowing(seconds):
                    if position == due[0]:
                        process.send([(i, steps[i][0].source) for i in due])
                    outcome = received(process)
            except Stopped as stop:
                stopped = replace(STOPS[stop.limit], fault=Fault.OUTSIDE)
                raise StatementStopped(position, stopped) from None
            bound = outcome.value is True
            failures.pop(position, None)
            if outcome.error:
                failures[position], bound_since[position] = outcome, set()
            else:
                for names in bound_since.values() if statement.binds else ():
                    names |= statement.binds
        due = [
            position
            for position, outcome in failures.items()
            if outcome.missing in bound_since[position]
            and not steps[position][0].binds & bound_since[position]
        ]
    return failures, bound


def probed(process: Process, batch: Sequence[Call], seconds: float) -> list[Outcome]:
    outcomes: list[Outcome] = []
    try:
        with process.allowing(seconds):
            process.send(batch)
            while len(outcomes) < len(batch):
                outcomes.append(received(process))
    except Stopped as stop:
        outcomes.append(STOPS[stop.limit])
        process.close()
    return outcomes[: len(batch)]
