"""`grader mark`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.checking import CourseFolder, LabName
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.course.folder import Course

app = typer.Typer()


@app.command()
def mark(
    lab: LabName,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Marks that were saved from the pages."),
    ] = None,
    markers: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,NAME", help="Share the answers out, on a page for each."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the files' marks replace those on record.")
    ] = False,
    course: CourseFolder = Path(),
) -> None:
    """Write a page for marking written answers. With files, record the marks saved from it."""
    from grader.course.folder import open_course

    if (files and markers) or (replace and not files):
        raise UsageError(
            "Give --markers NAME,NAME (with commas) to write pages, or give files, with any "
            "--replace, to record their marks."
        )
    if files:
        raise typer.Exit(record_marks(open_course(course), lab, files, replace=replace))
    hand_out(open_course(course), lab, markers or [])


def hand_out(course: "Course", lab: str, markers: list[str]) -> None:
    from grader.cli.telling import current_marks, say
    from grader.hand_marking.marking_page import marker_names, workloads, write_marking_pages
    from grader.hand_marking.piles import how_to_give_points
    from grader.pages.lab_text import lab_of, model_answers

    names = marker_names(",".join(markers)) if markers else [""]
    standing = current_marks(course, lab)
    sheet, every = standing.sheet, workloads(standing.sheet, standing.ledger, names)
    if busy := [workload for workload in every if workload.piles]:
        write_marking_pages(sheet, busy, model_answers(lab_of(sheet)))
        for workload in every:
            piles = [pile for its in workload.piles.values() for pile in its]
            counts = f"{sum(len(p.records) for p in piles)} answers, {len(piles)} of them different"
            say(
                f"{workload.path}: {counts}" if piles else f"Nothing is left for {workload.marker}."
            )
        say(
            f"Open a page in a browser, mark, and press Save marks. Then: grader mark {lab} FILE..."
        )
    else:
        say("No written answer waits for a mark.")
    if ungraded := [record.student.label for record in sheet.records if not record.has_verdicts]:
        say(f"Left out, since their files are not graded ({len(ungraded)}): {', '.join(ungraded)}")
    say(how_to_give_points(sheet))


def record_marks(course: "Course", lab: str, files: list[Path], *, replace: bool) -> int:
    """Returns the exit status."""
    from grader.cli.telling import about_moves, say
    from grader.hand_marking.merging import merge_files
    from grader.hand_marking.piles import waiting_for

    merge, standing = merge_files(course, lab, files, replace=replace)
    by = ", ".join(f"{count} by {marker}" for marker, count in sorted(merge.recorded.items()))
    say(
        f"Marks recorded: {by or 'none'}.", f"On record already: {merge.known}." * bool(merge.known)
    )
    say(*about_moves(standing.moves))
    if merge.conflicts:
        say("Conflicts, left as they were:", *(f"  {line}" for line in merge.conflicts))
        say(
            f"To settle one: grader override {lab} STUDENT MARK --answer QUESTION --reason WHY",
            f"To let one file win them all: grader mark {lab} FILE --replace",
        )
    if merge.changed:
        say("Changed since they were marked, so not recorded:")
        say(*(f"  {line}" for line in merge.changed))
    if merge.strangers:
        say(f"Not recorded, since no student with work fits them now: {len(merge.strangers)}.")
    sheet = standing.sheet
    if left := sum(len(waiting_for(sheet, q)) for q in sheet.outline.questions if sheet.points[q]):
        say(f"Answers still to mark: {left}. `grader mark {lab}` writes a page of them.")
    return int(bool(merge.conflicts or merge.changed or merge.strangers))
