"""What any command of a course may have to tell: the marks that moved, and who was late."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from grader.course.folder import Course
from grader.course.moves import Move
from grader.course.publishing import Standing, require_work, standing_of
from grader.course.records import MarkSheet
from grader.errors import printable
from grader.platforms import platform_of

if TYPE_CHECKING:
    pass


def say(*lines: str, aside: bool = False) -> None:
    for line in filter(None, lines):
        print(printable(line), file=sys.stderr if aside else sys.stdout)


def about_moves(moves: Iterable[Move], heading: str = "Marks that changed:") -> list[str]:
    lines = [f"  {move}" for move in moves]
    return [heading, *lines] if lines else []


def current_marks(course: Course, lab: str, *, for_nbgrader_too: bool = False) -> Standing:
    """For a command that only reads: course.toml or formgrader may have moved some."""
    standing = standing_of(course, lab, for_nbgrader_too=for_nbgrader_too)
    say(*about_moves(standing.moves, "Marks that changed since the last command:"))
    require_work(standing.sheet)
    return standing


def about_lateness(sheet: MarkSheet) -> Iterator[str]:
    if penalised := [r.student.label for r in sheet.records if r.penalty]:
        yield f"With a late penalty ({len(penalised)}): {', '.join(penalised)}"
    if slipped := [f"{r.student.label} {n}" for r in sheet.records if (n := r.lateness.slip_days)]:
        yield f"Slip days used ({len(slipped)}): {', '.join(slipped)}"
    if waiting := [r.student.platform for r in sheet.records if r.awaits_roster]:
        yield (
            f"{len(waiting)} have no time of submission yet, so nothing was deducted. "
            f"`grader grade {sheet.lab} --roster FILE` reads it from "
            f"{platform_of(waiting[0]).title}'s worksheet."
        )
    untimed = [
        r for r in sheet.records if r.attempts and r.lateness.due and not r.lateness.submitted
    ]
    untimed = [
        r for r in untimed if not (r.awaits_time or platform_of(r.student.platform).marks_late)
    ]
    if untimed and sheet.has_late_policy:
        yield f"{len(untimed)} have no time of submission, so nothing was deducted."
    if sheet.unclaimed:
        yield f"With an extension, but no work under that ID: {', '.join(sheet.unclaimed)}"
