"""Marking one student's work: which bindings to try, and with which references in place."""

import builtins
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.answers.work import Work
from grader.marking.attempt import Attempt, Killer, attempt
from grader.marking.exam import Exam
from grader.marking.excuses import CannotMark, require_modules, require_syntax
from grader.marking.mentions import Mentions
from grader.marking.replay import Replay
from grader.marking.results import FileStatus, Mark, Marking
from grader.runtime.judging import Status, Verdict
from grader.runtime.probing import Outcome
from grader.runtime.values import clip
from grader.sandbox.launcher import Sandbox

PATIENCE = 3  # after this many statements have overrun, all scratch work counts as costly
KILLER_LIMIT = 40
SKIPS_NOTED = 5
QUOTING = ("wrong_type", "wrong_shape", "constant_factor", "constant_offset")


class Aids(NamedTuple):
    """How one try departs from the student's file."""

    references: tuple[str, ...] = ()  # earlier functions, in place of the student's
    stand_ins: tuple[str, ...] = ()  # variables that the notebook's provided cells had made
    hasty: bool = False  # without the scratch work that is costly


def mark_work(exam: Exam, work: Work, sandbox: Sandbox) -> Marking:
    marker = Marker(exam, work, sandbox)
    try:
        for name in exam.tasks:
            marker.marks[name] = marker.mark(name)
    except CannotMark as error:
        return Marking(FileStatus.GRADER_ERROR, concerns=(str(error),))
    notes = dict.fromkeys([*marker.skipped(), *marker.notes])
    return Marking(
        FileStatus.GRADED, tuple(marker.marks.values()), tuple(notes), tuple(marker.concerns)
    )


class Marker:
    def __init__(self, exam: Exam, work: Work, sandbox: Sandbox) -> None:
        self.exam, self.work, self.sandbox = exam, work, sandbox
        self.mentions = Mentions(exam, work)
        self.marks: dict[str, Mark] = {}
        self.killers: dict[int, Outcome] = {}  # statements that had to be stopped, by position
        self.slow: set[int] = set()  # statements that took a while
        self.errors: dict[int, str] = {}  # of every statement that did not finish
        self.notes: list[str] = []
        self.concerns: list[str] = []

    def mark(self, name: str) -> Mark:
        """The better of the answer at its checkpoint and at the end of the file."""
        verdict, code = self.absent(name), ""
        for end in self.mentions.ends(name):
            tried = self.best_try(name, end)
            says_more = tried and not code and tried.status != "not_attempted"
            if tried and (says_more or tried.share > verdict.share):
                verdict, code = tried, self.mentions.code(name, end)
            if verdict.status == "passed":
                break
        if not verdict.share:
            require_syntax(name, self.mentions.reach([name]), self.work)
        if name in self.work.used_reference and verdict.share:
            self.notes.append(f"{name}: the student's own answer counts, despite use_reference.")
        elif name in self.work.used_reference:
            own = f" Your own answer:\n{verdict.evidence}" * (verdict.status != "not_attempted")
            evidence = f"The reference earns no marks.{own}"
            verdict = replace(verdict, status=Status.USED_REFERENCE, evidence=evidence)
        if not code and name in self.work.broken:
            code = self.work.broken[name].source
        return Mark(
            name,
            verdict.status,
            verdict.share,
            verdict.mistake,
            verdict.evidence,
            verdict.diagnosis,
            code,
        )

    def absent(self, name: str) -> Verdict:
        if broken := self.work.broken.get(name):
            return Verdict(Status.CRASHED, f"Python cannot read it:\nSyntaxError: {broken.problem}")
        if name in self.work.in_prose:
            advice = "Python runs only code cells, so it was never defined. Move it to a code cell."
            return Verdict(Status.NOT_ATTEMPTED, f"`{name}` is in a Markdown (text) cell.", advice)
        return Verdict(Status.NOT_ATTEMPTED, f"The file has no finished `{name}` of your own.")

    def best_try(self, name: str, end: int) -> Verdict | None:
        """One mistake costs once, and what passed in the notebook passes here."""
        reached = self.mentions.reach([name, *self.exam.tasks[name].visible.calls])
        earlier = tuple(n for n in self.marks if n in reached)
        failed = tuple(n for n in earlier if self.marks[n].status != "passed")
        variables = tuple(sorted(reached & self.exam.variables))
        ways = [
            # The quickest comes first: it waits for no slow helper and no slow scratch work.
            Aids(earlier, hasty=True),
            Aids(failed),
            Aids(),  # it may fit the student's own wrong version of what it calls
            Aids(earlier),
            Aids(failed, variables),  # it may mention a variable, and do nothing with it
        ]
        tries: dict[Aids, Attempt] = {}
        for aids in (aids for aids in ways if aids not in tries):
            tried = self.run(name, end, aids)
            # A hasty try that had nothing to leave out was a full one.
            tries[aids if self.costly() else aids._replace(hasty=False)] = tried
            if tried.share == 1:
                used = self.mentions.reach([name]) & set(aids.references)
                self.notes += [
                    f"{name} was run with the reference for {n}." for n in failed if n in used
                ]
                return tried.verdict
        best = max(Aids(failed), Aids(), Aids(earlier), key=lambda aids: tries[aids].share)
        return self.explain(name, tries[Aids()], tries[best], best.references)

    def explain(
        self, name: str, alone: Attempt, best: Attempt, references: tuple[str, ...]
    ) -> Verdict | None:
        if not best.share:
            require_modules(name, best, self.work)
        if best.verdict is None:
            statements = self.work.statements
            raised = [o for i, o in sorted(alone.failures.items()) if name in statements[i].binds]
            return (
                Verdict(Status.CRASHED, f"Defining it failed:\n{raised[-1].detail}")
                if raised
                else None
            )
        if any(outcome.error == "PermissionError" for outcome in best.outcomes):
            self.concerns.append(f"{name} tried something that the sandbox refuses, and failed.")
        return (
            alone.verdict
            if repr(alone.outcomes) == repr(best.outcomes)
            else withheld(best, references)
        )

    def run(self, name: str, end: int, aids: Aids) -> Attempt:
        task, statements = self.exam.tasks[name], self.work.statements
        while True:
            left_out = self.killers.keys() | (self.costly() if aids.hasty else ())
            kept = [i for i in range(end) if i not in left_out]
            needed = self.mentions.reach(used for i in kept for used in statements[i].uses)
            given = [item for key, item in self.exam.given.items() if key in needed]
            replay = Replay(
                name=name,
                functions=tuple(self.exam.tasks),
                given=tuple(item.source for item in given),
                statements={i: statements[i].source for i in kept},
                kit=task.kit,
                references={n: self.exam.tasks[n].reference for n in aids.references},
                stand_ins=aids.stand_ins,
            )
            imports = [m for i in kept for m in statements[i].modules]
            imports += [m for item in given for m in item.modules]
            try:
                tried = attempt(task, replay, self.sandbox, self.exam.megabytes, imports)
            except Killer as killer:
                self.note_killer(killer)
                continue
            tried = replace(tried, statements=tried.statements | self.killers)
            self.slow |= {i for i, outcome in tried.statements.items() if outcome.value}
            self.errors = {i: known_error(o) for i, o in tried.failures.items()} | self.errors
            return tried

    def note_killer(self, killer: Killer) -> None:
        self.killers[killer.index] = killer.outcome
        if len(self.killers) > KILLER_LIMIT:
            raise CannotMark(f"More than {KILLER_LIMIT} statements overran or ended the process.")

    def costly(self) -> set[int]:
        """The scratch work that was slow; or all of it, once enough has overrun."""
        impatient = sum(killer.error == "Overran" for killer in self.killers.values()) >= PATIENCE
        return self.mentions.spare if impatient else self.mentions.spare & self.slow

    def skipped(self) -> Iterator[str]:
        reasons = {"Overran": "it did not finish", "SystemExit": "it ends the process"}
        for index, error in sorted(self.errors.items())[:SKIPS_NOTED]:
            line = clip(self.work.statements[index].source.partition("\n")[0], 70)
            yield f"Skipped, since {reasons.get(error, f'it raises {error} here')}: {line}"
        if (more := len(self.errors) - SKIPS_NOTED) > 0:
            yield f"{more} more statements were skipped."


def known_error(outcome: Outcome) -> str:
    """An exception's name, unless the student's code could have made it up."""
    known = outcome.error == "Overran" or hasattr(builtins, outcome.error)
    return outcome.error if known else "an exception"


def withheld(tried: Attempt, references: tuple[str, ...]) -> Verdict:
    """A run that held a reference could have copied it into any text that it gave back."""
    assert tried.verdict is not None
    verdict = tried.verdict
    error = next((known_error(outcome) for outcome in tried.outcomes if outcome.error), "")
    what = {"crashed": f"raises {error}", "timeout": "does not finish within its limits"}
    evidence = (
        f"With the reference for {', '.join(references)} in place, it still "
        f"{what.get(verdict.status, 'gives a wrong result')}."
    )
    symptom = f"Symptom: {verdict.mistake}.".replace("_", " ")
    return replace(
        verdict,
        evidence=evidence,
        diagnosis=symptom if verdict.mistake in QUOTING else verdict.diagnosis,
    )
