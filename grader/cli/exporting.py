"""`grader export`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.checking import CourseFolder
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.course.folder import Course
    from grader.platforms.platform import GradesPlatform
    from grader.platforms.rosters import Roster

app = typer.Typer()


class ExportFormat(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"


@app.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.", dir_okay=False)],
    labs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LAB]...", help="Default: the whole term, with each total."),
    ] = None,
    format: Annotated[
        ExportFormat | None, typer.Option(help="Default: the roster's platform, or else csv.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The platform's own file, to fill in.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="Default: by the lab's number or title.")
    ] = None,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="POINTS", min=0.01, max=1e6, help="Default: the column's points."),
    ] = None,
    total_column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The roster's column for the term's total.")
    ] = None,
    course: CourseFolder = Path(),
) -> None:
    """Write the marks as a file that the platform imports."""
    from grader.course.folder import open_course
    from grader.platforms import WITH_GRADES
    from grader.platforms.recognising import read_roster

    opened, platform = open_course(course), WITH_GRADES.get(str(format))
    if roster and roster.exists() and out.exists() and out.samefile(roster):
        raise UsageError(f"{out} is the roster, which is kept as it is. Choose another --out.")
    if total_column is not None and not roster:
        raise UsageError("--total-column names a column of the --roster, so give that too.")
    table = read_roster(roster, platform.name if platform else None) if roster else None
    labs = list(dict.fromkeys(labs or ()))
    is_stock = any(lab not in opened.labs() and (course / "source" / lab).is_dir() for lab in labs)
    if len(labs) == 1 and total_column is None and not is_stock:
        raise typer.Exit(export_lab(opened, labs[0], out, platform, table, column, out_of))
    if column is not None:
        raise UsageError(
            "--column is for one lab. Name the total's with --total-column, and a lab's with "
            'column = "TITLE" under [labs.LAB] in course.toml.'
        )
    if platform and not table:
        raise UsageError(f"For more than one lab, give {platform.title}'s own file as --roster.")
    raise typer.Exit(export_term(opened, labs, out, table, total_column, out_of))


def export_lab(
    course: "Course",
    lab: str,
    out: Path,
    platform: "GradesPlatform | None",
    roster: "Roster | None",
    column: str | None,
    out_of: float | None,
) -> int:
    from grader.cli.export_reports import print_export
    from grader.cli.telling import current_marks
    from grader.course import worksheets
    from grader.course.outputs import write_export
    from grader.course.term_listing import note_export
    from grader.exports.into_roster import into_roster
    from grader.exports.new_files import for_platform, plain

    standing = current_marks(course, lab, for_nbgrader_too=True)
    sheet = standing.sheet
    if roster:
        matched = worksheets.read_worksheet(sheet, standing.ledger, roster)
        if worksheets.note_recipients(sheet, matched.worksheet) and course.settings.spans_labs:
            # A group's members bring their extra days and slip days.
            standing = current_marks(course, lab, for_nbgrader_too=True)
        timed = worksheets.with_times(standing, matched)
        done = into_roster(timed, roster, matched.matches, column, out_of)
        done.problems += matched.problems
        if matched.worksheet.stamps and any(record.awaits_time for record in sheet.records):
            done.notes.append(
                "An export records no times, so feedback has no totals until you run: "
                f"grader grade {lab} --roster {roster.path}"
            )
    else:
        done = for_platform(sheet, platform, column, out_of) if platform else plain(sheet, out_of)
    write_export(course, out, done.data)
    note_export(course, [done.sheet])
    return print_export(done, out)


def export_term(
    course: "Course",
    labs: list[str],
    out: Path,
    roster: "Roster | None",
    total_column: str | None,
    out_of: float | None,
) -> int:
    from grader.cli.export_reports import print_term_export
    from grader.cli.telling import about_moves, say
    from grader.course.outputs import write_export
    from grader.course.term_listing import note_export, publish_term, take_totals
    from grader.exports.whole_term import plain_term, term_into_roster

    term, moves = publish_term(course, labs)
    say(*about_moves(moves, "Marks that changed since the last command:"))
    if roster:
        done = term_into_roster(term, roster, total_column, out_of)
    else:
        done = plain_term(term, out_of)
    write_export(course, out, done.data)
    note_export(course, [term.sheets[lab] for lab in (done.labs if roster else term.sheets)])
    if done.totals is not None:
        say(*about_moves(take_totals(term, labs), "Totals that changed since the last export:"))
    return print_term_export(term, done, out)
