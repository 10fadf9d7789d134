"""Marking one student's work: which tries to make, and what the best of them earns."""

import builtins
import contextlib
import re
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import takewhile

from grader.answers.dependencies import Dependencies, is_opaque
from grader.answers.release import is_machinery
from grader.answers.work import Work
from grader.marking.exam import Exam
from grader.marking.replayer import Data, Plan, Replayer
from grader.marking.results import FRESH, HIDDEN, FileStatus, Mark, Marking
from grader.marking.tries import Try
from grader.runtime.binding import method, owner
from grader.runtime.faults import Fault
from grader.runtime.probes import Outcome
from grader.runtime.recordings import replaceable, substitutions
from grader.runtime.values import clip
from grader.runtime.verdicts import UNFINISHED, Status, Verdict, undecided
from grader.sandbox.launcher import Sandbox

CHECKPOINTS_TRIED = 3
SKIPS_NOTED = 5
OWN_STATE = (
    "It uses an attribute that only your own earlier method sets, and that method has not passed. "
    "So it cannot be judged apart from it, and your instructor decides this mark."
)
# Diagnoses that repeat something of what the answer returned.
QUOTING = """
    wrong_type wrong_shape constant_factor constant_offset wrong_columns wrong_axis
    lost_batch_dimension unregistered_parameter
""".split()


def mark_work(exam: Exam, work: Work, data: Data, sandbox: Sandbox) -> Marking:
    marker = Marker(exam, work, Replayer(exam, work, data, sandbox))
    with contextlib.closing(marker.replayer.spare):
        for name in exam.points:
            marker.marks[name] = marker.mark(name)
    notes = dict.fromkeys([*marker.skipped(), *marker.notes])
    return Marking(FileStatus.GRADED, tuple(marker.marks.values()), tuple(notes))


def whole(replaced: tuple[str, ...]) -> list[str]:
    """A class is still the student's when some of its methods are replaced."""
    return [name for name in replaced if not method(name)]


def plan_for(
    name: str, moment: Dependencies, replaced: tuple[str, ...], scratch: Set[int] = frozenset()
) -> Plan:
    chosen = moment.needed(owner(name), whole(replaced)) | scratch
    return Plan(name, tuple(i for i in moment.order if i in chosen), frozenset(scratch), replaced)


def rank(tried: Try, at_checkpoint: bool) -> tuple[float, ...]:
    """Of tries that did not pass. An undecided one might have, so it comes first."""
    verdict = tried.verdict or UNFINISHED
    attempted = verdict.status != Status.NOT_ATTEMPTED
    return (
        verdict.share is None,
        verdict.share or 0,
        attempted,
        at_checkpoint,
        not tried.lacks_a_name,
    )


class Marker:
    def __init__(self, exam: Exam, work: Work, replayer: Replayer) -> None:
        self.exam, self.work, self.replayer = exam, work, replayer
        self.marks: dict[str, Mark] = {}
        self.notes: list[str] = []
        self.failures: dict[int, Outcome] = {}  # of statements, in the tries that counted

    def mark(self, name: str) -> Mark:
        if not (plan := self.best_plan(name)):
            return self.with_concern(name, self.absent(name), Try({}))
        tried = self.replayer.result(plan)
        self.failures |= tried.failures
        verdict = self.safe_to_show(plan, tried) or self.absent(name)
        dependencies = Dependencies(self.work.statements, plan.order)
        code = dependencies.code(owner(name), self.exam.release.stubs)
        if verdict.share == 0 and (attribute := self.own_state(name, code)):
            verdict = replace(
                verdict, status=Status.UNDECIDED, diagnosis=OWN_STATE, error=attribute
            )
        elif verdict.share == 1:
            failed = [n for n in plan.replaced if n in self.marks and not self.has_passed(n)]
            self.notes += [f"{name} was run with the reference for {n}." for n in failed]
        elif verdict.status != Status.NOT_ATTEMPTED and (stray := self.stray_library(plan)):
            verdict = undecided(verdict.evidence, Fault.OUTSIDE, stray)
        return self.with_concern(name, verdict, tried, code)

    def own_state(self, name: str, code: str) -> str:
        """An attribute that this method needs, and that only a failed one of its own sets."""
        for plan, tried in self.replayer.tries.items():
            error = tried.verdict.error if tried.verdict and plan.name == name else ""
            lacked = re.match(r"AttributeError: .* has no attribute '(\w+)'", error)
            is_set = lacked and re.search(rf"self\.{lacked[1]}\b[^\n(=]*=(?!=)", code)
            if lacked and is_set and any(map(method, plan.replaced)):
                return f"it needs self.{lacked[1]}, from a method that has not passed"
        return ""

    def has_passed(self, name: str) -> bool:
        return name in self.marks and self.marks[name].status == Status.PASSED

    def moments(self, name: str) -> Iterator[tuple[bool, Dependencies]]:
        """The statements that had run at the answer's checkpoints (True), and by the end."""
        statements, cut = self.work.statements, []
        for order in self.work.orders:
            at = [n for n, i in enumerate(order) if ("checkpoint", name) in statements[i].calls]
            cut += [order[:n] for n in at[::-1][:CHECKPOINTS_TRIED]]
        # Where only one try can count, it is the file's last word.
        guessable = self.exam.tasks[name].visible.provisional
        for order in dict.fromkeys([*self.work.orders[::-1] * guessable, *cut, *self.work.orders]):
            kept = [i for i in order if not is_machinery(statements[i])]
            if any(owner(name) in statements[i].binds or is_opaque(statements[i]) for i in kept):
                yield order in cut, Dependencies(statements, kept)

    def best_plan(self, name: str) -> Plan | None:
        """The first that passes; or else the best, and of equals the likest to the checkpoint."""
        result, task = self.replayer.result, self.exam.tasks[name]
        failing: dict[Plan, tuple[Plan, bool]] = {}  # by what is needed: scratch work is run once
        for at_checkpoint, moment in self.moments(name):
            reached = moment.reach([owner(name)]) - self.exam.release.values
            used = tuple(n for n in takewhile(name.__ne__, self.exam.tasks) if owner(n) in reached)
            failed = [n for n in used if not self.has_passed(n)]
            # Most answers pass at once, with no wait for scratch work or for a slow helper.
            if (
                not task.visible.provisional
                and result(quick := plan_for(name, moment, replaceable(used, failed))).passed
            ):
                return quick
            for replaced in substitutions(used, failed):
                full = plan_for(
                    name, moment, replaced, moment.scratch(owner(name), whole(replaced))
                )
                if (lean := plan_for(name, moment, replaced)) not in failing:
                    if result(full).passed or result(full).is_final:
                        return full
                    failing[lean] = full, at_checkpoint
        ranked = max(failing.values(), key=lambda p: rank(result(p[0]), p[1]), default=(None,))
        return ranked[0]

    def safe_to_show(self, plan: Plan, tried: Try) -> Verdict | None:
        """A try that held a reference could have copied it into any text that it gave back."""
        verdict = tried.verdict
        if not verdict or not plan.replaced or verdict.share == 1 or verdict.metric:
            return verdict
        recordable = not any(map(method, plan.replaced))
        if recordable and verdict == self.replayer.result(replace(plan, recorded=True)).verdict:
            return verdict
        without = (t.verdict for p, t in self.replayer.tries.items() if not p.replaced)
        return verdict if verdict in without else withheld(verdict, plan.replaced)

    def absent(self, name: str) -> Verdict:
        if name in self.exam.release.values:
            return Verdict(Status.NOT_ATTEMPTED, f"The file gives `{name}` no value.")
        if (name := owner(name)) in self.work.in_prose:
            advice = "Python runs only code cells, so it was never defined. Move it to a code cell."
            return Verdict(Status.NOT_ATTEMPTED, f"`{name}` is in a Markdown (text) cell.", advice)
        if name in self.work.stubs:
            return UNFINISHED
        return Verdict(Status.NOT_ATTEMPTED, f"The file has no `{name}` of your own.")

    def stray_library(self, plan: Plan) -> str:
        needed = [self.work.statements[i] for i in plan.order if i not in plan.scratch]
        modules = {module.partition(".")[0] for s in needed for module in s.modules}
        return " and ".join(text for name, text in self.exam.strays.items() if name in modules)

    def with_concern(self, name: str, verdict: Verdict, tried: Try, code: str = "") -> Mark:
        """The mark, with what a person should know. Saved output can only ever ask for one."""
        concern, secret, card = "", tried.secret, self.work.shown_passed.get(name)
        if verdict.share is None:
            cause = known_error(verdict.error) if secret else clip(verdict.error, 160)
            concern = (
                f"{name} has no mark, since it may have failed through no fault of its own "
                f"({cause}). Supply what it lacks and grade again, or mark it by hand."
            )
        elif verdict.share < 1 and card and tried.real in card and not (secret or verdict.metric):
            concern = f"The saved output shows that {name} passed, but the file's code does not. "
            if verdict.status in (Status.CRASHED, Status.TIMEOUT):
                concern += "It may need what only that notebook had, so mark it by hand."
                verdict = replace(verdict, status=Status.UNDECIDED)
            else:
                concern += "It may have been changed since. See that the mark is fair."

        borrowed = {name, owner(name)} & self.work.used_reference
        if borrowed and verdict.share:
            self.notes.append(f"{name}: the student's own answer counts, despite use_reference.")
        elif borrowed and verdict.share == 0:
            own = f" Your own answer:\n{verdict.evidence}" * (
                verdict.status != Status.NOT_ATTEMPTED
            )
            evidence = f"The reference earns no marks.{own}"
            verdict = replace(verdict, status=Status.USED_REFERENCE, evidence=evidence)
        return Mark(
            name,
            verdict.status,
            verdict.share,
            verdict.mistake,
            f"{HIDDEN if verdict.hidden else FRESH}\n{verdict.evidence}"
            if secret
            else verdict.evidence,
            verdict.diagnosis,
            code,
            secret,
            concern,
            verdict.metric,
        )

    def skipped(self) -> Iterator[str]:
        reasons = {"Overran": "it did not finish", "SystemExit": "it ends the process"}
        errors = {
            position: known_error(outcome.error)
            for position, outcome in self.failures.items()
            if outcome.error not in ("SyntaxError", "Skipped")
        }
        for position, error in sorted(errors.items())[:SKIPS_NOTED]:
            line = clip(self.work.statements[position].source.partition("\n")[0], 70)
            yield f"Skipped, since {reasons.get(error, f'it raises {error} here')}: {line}"
        if (more := len(errors) - SKIPS_NOTED) > 0:
            yield f"{more} more statements were skipped."


def known_error(error: str) -> str:
    """An exception's name, unless the student's code could have made it up."""
    name = error.partition(":")[0]
    return name if name == "Overran" or hasattr(builtins, name) else "an exception"


def withheld(verdict: Verdict, references: tuple[str, ...]) -> Verdict:
    error = known_error(verdict.error)
    what = {
        Status.WRONG: "gives a wrong result",
        Status.TIMEOUT: "does not finish within its limits",
    }.get(verdict.status, f"raises {error}")
    names = ", ".join(references)
    evidence = (
        f"With the reference for {names} in place, it still {what}. (The reference is the lab's "
        "own solution.) Fix the earlier function, and this one's checkpoint will say more."
    )
    symptom = f"Symptom: {verdict.mistake}.".replace("_", " ")
    diagnosis = symptom if verdict.mistake in QUOTING else verdict.diagnosis
    return replace(verdict, evidence=evidence, diagnosis=diagnosis, error=error)
