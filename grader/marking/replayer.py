"""Carrying out a plan in the sandbox, and sorting any failure by whose it is."""

import contextlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.answers.dependencies import is_data_work, is_opaque
from grader.answers.work import Work
from grader.marking.exam import Exam
from grader.marking.replay import Replay
from grader.marking.sharing import Spare, may_share
from grader.marking.tries import StatementStopped, Steps, Try, try_answer
from grader.runtime.binding import owner
from grader.runtime.faults import Fault
from grader.runtime.probes import Outcome
from grader.runtime.verdicts import UNDEFINED, Status, Verdict, undecided
from grader.sandbox.launcher import Sandbox
from grader.sandbox.process import SandboxFault

Data = Mapping[str, dict[str, bytes]]  # the files of each data set

NEEDED_SECONDS, SCRATCH_SECONDS = 60, 5  # for one statement
PATIENCE = 3  # how many statements of either kind may have to be stopped
PAUSES = (0.05, 0.5)  # seconds, before each further try after a fault of the machine's
STAND_IN = "from grader.runtime.recordings import stand_in\n{} = stand_in({!r}, {!r})"


@dataclass(frozen=True)
class Plan:
    """What one try runs."""

    name: str
    order: tuple[int, ...]  # the statements, by position
    scratch: frozenset[int]  # those among them that the answer does not seem to need
    replaced: tuple[str, ...]  # earlier functions, for which the reference is used
    recorded: bool = False  # or else its recorded results, as in the notebook


class Replayer:
    def __init__(self, exam: Exam, work: Work, data: Data, sandbox: Sandbox) -> None:
        self.exam, self.work, self.data, self.sandbox = exam, work, data, sandbox
        self.tries: dict[Plan, Try] = {}
        self.spare = Spare()
        # Statements that had to be stopped: as scratch work, and with the time of a needed one.
        self.stopped: dict[bool, dict[int, Outcome]] = {True: {}, False: {}}

    def result(self, plan: Plan) -> Try:
        """What is not surely the student's fault is tried again, and then left undecided."""
        if plan not in self.tries:
            for pause in (*PAUSES, None):
                try:
                    tried = self.blamed(plan, self.run(plan))
                except (SandboxFault, OSError) as fault:
                    said = f"The grader's machine failed: {fault}"
                    tried = Try({}, undecided(f"{said}.", Fault.MACHINE, said))
                settled = not tried.verdict or tried.verdict.status != Status.UNDECIDED
                if settled or plan.recorded or pause is None:
                    break
                time.sleep(pause)
            self.tries[plan] = tried
        return self.tries[plan]

    def run(self, plan: Plan) -> Try:
        statements, replay = self.work.statements, self.replay(plan)
        imports = [module for i in plan.order for module in statements[i].modules]
        imports += [
            m
            for name in replay.lent
            for s in self.exam.release.setup_code.get(name, ())
            for m in s.modules
        ]
        while True:
            left_out = {i: outcome for i in plan.order if (outcome := self.left_out(plan, i))}
            steps = {
                i: (statements[i], SCRATCH_SECONDS if i in plan.scratch else NEEDED_SECONDS)
                for i in plan.order
                if i not in left_out
            }
            try:
                tried = self.in_a_child(plan, replay, steps, imports)
                return replace(tried, failures={**left_out, **tried.failures})
            except StatementStopped as stop:
                self.stopped[stop.position in plan.scratch][stop.position] = stop.outcome

    def in_a_child(self, plan: Plan, replay: Replay, steps: Steps, imports: list[str]) -> Try:
        task = self.exam.tasks[plan.name]
        is_first = all(earlier.name != plan.name for earlier in self.tries)
        shareable = may_share(task, replay, steps)
        if is_first and shareable and (passed := self.spare.passes(task, replay, steps, imports)):
            return passed
        with contextlib.ExitStack() as stack:
            process = stack.enter_context(self.sandbox.run(replay, self.exam.megabytes, imports))
            tried = try_answer(task, steps, process)
            if shareable and tried.passed:
                self.spare.keep(process, imports, stack.pop_all())
        return tried

    def left_out(self, plan: Plan, position: int) -> Outcome | None:
        """Why a statement is not run, if it is not."""
        statement, stopped = self.work.statements[position], self.stopped[position in plan.scratch]
        if statement.kind == "broken":
            fault = Fault.PYTHON if statement.doubtful else Fault.NONE
            return Outcome(
                error="SyntaxError", detail=f"SyntaxError: {statement.problem}", fault=fault
            )
        if len(stopped) >= PATIENCE and statement.kind == "other" and position not in stopped:
            return Outcome(error="Skipped", detail="Others had not finished", fault=Fault.OUTSIDE)
        return stopped.get(position)

    def replay(self, plan: Plan) -> Replay:
        exam, task = self.exam, self.exam.tasks[plan.name]
        used = set[str]().union(*(self.work.statements[i].uses for i in plan.order))
        lent = sorted(used & exam.release.setup_code.keys())
        setup_code = [statement for name in lent for statement in exam.release.setup_code[name]]
        replacements = {
            name: STAND_IN.format(
                name, exam.tasks[name].visible.parameters, task.visible.recordings.get(name, {})
            )
            if plan.recorded
            else exam.tasks[name].reference
            for name in plan.replaced
        }
        return Replay(
            name=plan.name,
            is_value=task.visible.is_value,
            functions=tuple(exam.release.stubs.keys() - exam.release.values),
            support=task.vias,
            setup_code="\n".join(dict.fromkeys(statement.source for statement in setup_code)),
            lent=tuple(lent),
            data=dict(self.data) if any("dataset" in s.uses for s in setup_code) else {},
            paths={name: str(path) for name, path in self.sandbox.shared.items()},
            loaders=exam.preload.loaders,
            replacements=replacements,
        )

    def blamed(self, plan: Plan, tried: Try) -> Try:
        """A failure is undecided if a statement that the answer needs could not run here."""
        verdict, statements = tried.verdict, self.work.statements
        if verdict and verdict.status in (Status.PASSED, Status.NOT_ATTEMPTED):
            return tried
        for position, outcome in tried.failures.items():
            statement = statements[position]
            if position in plan.scratch or (is_opaque(statement) and not tried.lacks_a_name):
                continue
            if verdict and owner(plan.name) in statement.uses and statement.kind == "other":
                continue  # it failed in using the answer
            if verdict and verdict.status == Status.WRONG and statement.kind == "import":
                continue  # the answer ran without it
            # The notebook had a provided cell's variable, unless its own output says otherwise.
            lacked = is_data_work(statement) and plan.name not in self.work.shown_failed
            if outcome.fault or (lacked and tried.lacks_a_name):
                line, error = statement.source.partition("\n")[0], outcome.detail.partition("\n")[0]
                evidence = f"It needs a statement that could not run here:\n  {line[:100]}\n{error}"
                return replace(
                    tried, verdict=undecided(evidence, outcome.fault or Fault.OUTSIDE, error)
                )
        raised = [o for i, o in tried.failures.items() if owner(plan.name) in statements[i].binds]
        if not verdict and raised:
            evidence = f"{UNDEFINED}\n{raised[-1].detail}"
            return replace(tried, verdict=Verdict(Status.CRASHED, evidence, error=raised[-1].error))
        return tried
