"""What a person should look at in a student's record."""

from collections.abc import Iterable, Iterator

from grader.course.records import MarkSheet, PassedOver, Record
from grader.marking.passing_over import graded_instead_of
from grader.marking.results import Marking


def concerns_of(sheet: MarkSheet, record: Record, marking: Marking) -> Iterator[str]:
    """`marking` has the concerns of the answers that are still at stake."""
    again = f"Run `grader grade {sheet.lab}`."
    if record.counted.due_a_grading:
        yield f"The file that should count has not been graded yet. {again}"
    if record.override.mark:  # a person has looked, so all that came before is settled
        if record.override.look_again:
            yield "Resubmitted since the final mark was overridden. Override it again, or --remove."
        if record.final_mark() is None:
            yield "The final mark was overridden on other points. Override it again, or --remove."
        made = record.override.mark.time
        yield from about_files(record, [p for p in record.passed_over if p.attempt.received > made])
        return
    yield from marking.concerns
    functions = [record.answers[name] for name in sheet.outline.functions]
    if record.has_verdicts and (new := [a.name for a in functions if not a.mark and a.points]):
        yield f"The lab has gained {', '.join(new)} since this was graded. {again}"
    yield from about_answers(sheet, record)
    yield from about_lateness(sheet, record)
    yield from about_files(record, record.passed_over)


def about_answers(sheet: MarkSheet, record: Record) -> Iterator[str]:
    by_hand = [answer for answer in record.answers.values() if answer.by_hand.mark]
    if names := [a.name for a in by_hand if a.by_hand.look_again]:
        yield f"Resubmitted since these were marked by hand, so look again: {', '.join(names)}."
    if names := [a.name for a in by_hand if a.manual is None]:
        yield f"Marked on other points. Reload formgrader, and mark again: {', '.join(names)}."
    unmarked = [a for a in record.answers.values() if a.auto is None and not a.by_hand.mark]
    if names := [a.name for a in unmarked if a.mark and not a.mark.concern]:
        yield f"Undecided, so grade again, or mark by hand: {', '.join(names)}."
    names = [a.name for a in unmarked if a.name in sheet.outline.questions]
    if names and record.has_verdicts:
        yield f"Written answers to mark, with `grader mark` or in formgrader: {', '.join(names)}."


def about_lateness(sheet: MarkSheet, record: Record) -> Iterator[str]:
    counted, lateness = record.counted.attempt, record.lateness
    if lateness.is_marked_late_with_no_time:
        platform = record.student.platform.title()
        yield (
            f"{platform} marks it LATE, but gives no time. Nothing was deducted. "
            "`grader handed-in` records one."
        )
    matters = lateness.due and sheet.has_late_policy
    if counted and record.awaits_time and not record.awaits_roster:
        yield (
            f"The date in “{counted.receipt.prefix}” cannot be read, so the mark waits. "
            "`grader handed-in` records the time."
        )
    elif matters and counted and counted.stamped and not lateness.submitted:
        yield "The roster has no time for it that can be read, in English. Nothing was deducted."


def about_files(record: Record, passed_over: Iterable[PassedOver]) -> Iterator[str]:
    counted, grading, lateness = record.counted.attempt, record.counted.grading, record.lateness
    if not (counted and grading and record.has_verdicts):
        return
    for other, reason in ((p.attempt, p.reason) for p in passed_over):
        # Other files of the same submission, such as a PDF, are nothing to look at.
        apart = other.deliveries[0] not in counted.deliveries
        apart |= other.receipt.submitted != counted.receipt.submitted
        if other.file.digest not in grading.passed_over:  # it is past a cut-off
            if not lateness.submitted and lateness.due and counted.received > lateness.due:
                yield f"{counted.file.name} counts as on time, though its time is not known."
        elif apart or other.file.digest in grading.damaged:
            late = bool(lateness.days) and other.dated < counted.dated
            yield graded_instead_of(other.file.name, reason, late=late)
