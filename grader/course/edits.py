"""Whether an edit to a course's own lab costs marks to work that is right for the handout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.course.editions import edition_folder, is_own, name_of, sources_in
from grader.course.facts import EditAccepted, Findings, Grading
from grader.course.folder import Course
from grader.course.grading import GradingResult, graded
from grader.course.ledger import Ledger
from grader.errors import GraderError
from grader.labs.content import BUNDLED, Content
from grader.marking.exam import Exam, load_exam
from grader.marking.workers import WorkerOptions
from grader.runtime.fetching import DataError


def unaccepted_edit(course: Course, ledger: Ledger) -> EditAccepted | None:
    """What would accept the course's own sources, if they may not be those of the handout."""
    if not (handout := ledger.outline and ledger.outline.handout):
        return None
    edit = EditAccepted(name_of(sources_in(course.folder)))
    edited = edit.own != handout.own or (handout.presumed and is_own(course, ledger.lab))
    return edit if edited and edit not in ledger.every(EditAccepted) else None


def shares(findings: Findings) -> dict[str, float | None]:
    return {mark.name: mark.share for mark in findings.marking.marks}


def losses(
    course: Course,
    ledger: Ledger,
    exam: Exam,
    results: Sequence[GradingResult],
    workers: WorkerOptions,
) -> dict[str, list[str]]:
    """By student, the functions that earn less than on the handout, and have not until now."""
    suspects = [
        (result, names) for result in results if (names := newly_short(ledger, exam, result))
    ]
    before = on_the_handout(course, ledger, exam, [result for result, _ in suspects], workers)
    found = {}
    for (result, names), old in zip(suspects, before, strict=True):
        new = shares(result.findings)
        # A function that the handout did not ask for is lost too.
        if old and (lost := [n for n in names if (old.get(n, 1) or 0) > (new.get(n) or 0)]):
            found[result.request.student] = lost
    return found


def on_record(ledger: Ledger, result: GradingResult) -> Mapping[str, float | None]:
    every = ledger.about(result.request.student, Grading)
    same = [grading for grading in every if grading.counted == result.grading.counted]
    return shares(ledger.findings(same[-1].findings)) if same else {}


def newly_short(ledger: Ledger, exam: Exam, result: GradingResult) -> list[str]:
    old, new = on_record(ledger, result), shares(result.findings)
    earned = {name: share for name in exam.points if (share := new.get(name, 0)) is not None}
    return [
        name for name, share in earned.items() if share < (1 if (s := old.get(name)) is None else s)
    ]


def on_the_handout(
    course: Course,
    ledger: Ledger,
    exam: Exam,
    results: Sequence[GradingResult],
    workers: WorkerOptions,
) -> Iterator[Mapping[str, float | None]]:
    """Where the handout's sources are in doubt, the marks on record speak for it."""
    if not (results and (outline := ledger.outline) and (handout := outline.handout)):
        return
    again, in_doubt = list(results), handout.presumed
    try:
        roots = (edition_folder(course, exam.lab, name) for name in (handout.own, outline.edition))
        handed_out = load_exam(Content((*roots, BUNDLED)), exam.lab, course.seed)
        handed_out = handed_out.skipping(exam.release.skipped)
    except (GraderError, DataError):
        handed_out, in_doubt = exam, True
    if replace(handed_out, key="") != replace(exam, key=""):  # or else the edit was elsewhere
        again = list(graded(course, handed_out, [r.request for r in results], workers))
    for result, old in zip(results, again, strict=True):
        yield {**shares(old.findings), **(on_record(ledger, result) if in_doubt else {})}
