"""Telling the instructor how one student's mark came about."""

from collections.abc import Iterator

from grader.cli.marks import print_concerns
from grader.cli.telling import say
from grader.course.history import MarkHistory
from grader.course.moves import shown
from grader.course.records import Record
from grader.text import number, spelled


def print_history(history: MarkHistory) -> None:
    say(history.student.label, *(f"  {spelled(time)}  {event}" for time, event in history.events))
    say(
        *(
            f"\n{student.label} is excused, so no total counts this lab."
            for student in history.excused
        )
    )
    if not (record := history.record):
        say("\nNo work of theirs counts.")
        return
    say("\nAs it stands, with today's course.toml:", *(f"  {line}" for line in sum_of(record)))
    print_concerns((record.student.label, concern) for concern in record.concerns)


def sum_of(record: Record) -> Iterator[str]:
    late = record.lateness
    if record.group:
        yield f"It is the work of {record.group}: {', '.join(s.label for s in record.credited)}."
    yield from (f"{other.student.label}'s file does not count." for other in record.superseded)
    if record.has_no_file:
        yield f"Final mark: {shown(record.final_mark(), record.max_score)}, given with no file"
        return
    yield f"{record.file_name or 'No file'} counts ({record.status.replace('_', ' ')})."
    yield from (f"{other.attempt.file.name} {other.reason}." for other in record.passed_over)
    for answer in record.answers.values():
        remarks = [answer.mark.status.replace("_", " ")] if answer.mark else []
        remarks += ["marked by hand"] * bool(answer.by_hand.mark)
        remarks += ["with extra credit"] * bool(answer.by_hand.extra)
        yield "  ".join([f"{answer.name}: {shown(answer.score, answer.points)}", *remarks])
    if late.due:
        handed_in = spelled(late.submitted) if late.submitted else "at a time that is not known"
        yield f"Due {spelled(late.due)}, and handed in {handed_in}."
    yield from filter(None, [late.allowances])
    if record.penalty:
        yield f"Late penalty: {number(record.penalty)}, for {late.days} days begun."
    overridden = ", by an override" * bool(record.override.mark)
    yield f"Final mark: {shown(record.final_mark(), record.max_score)}{overridden}"
