"""Commands for an instructor's week."""

import contextlib
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.checking import AsJson, CourseFolder, Jobs, LabName, NoSandbox, Paths
from grader.errors import UsageError, warn

app = typer.Typer()

StudentName = Annotated[
    str, typer.Argument(metavar="STUDENT", help="Their ID, or a name that only they have.")
]
Remove = Annotated[bool, typer.Option("--remove", help="Withdraw the earlier decision.")]


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path(),
    title: Annotated[str, typer.Option(help="Default: the folder's name.")] = "",
    timezone: Annotated[str, typer.Option(help="Such as America/Chicago.")] = "UTC",
) -> None:
    """Make a course folder. Files that are there already are kept."""
    from grader.course.folder import SETTINGS, create_course

    course = create_course(folder, title, timezone)
    print(f"Due dates and the late policy go in {course.folder / SETTINGS}")
    print("Next, in that folder: grader release lab01")


@app.command()
def release(
    lab: LabName,
    workshop: Annotated[
        bool, typer.Option("--workshop", help="The version with folded solutions.")
    ] = False,
    data: Annotated[
        bool, typer.Option("--data", help="Add the data, for a room with no network.")
    ] = False,
    course: CourseFolder = Path(),
) -> None:
    """Write the notebook to hand out, in release/LAB/."""
    from grader.course import releasing
    from grader.course.folder import open_course
    from grader.marking.exam import load_exam

    opened = open_course(course)
    exam = load_exam(opened.content, lab, opened.seed)
    with contextlib.redirect_stdout(sys.stderr):
        files = releasing.release(opened, exam, workshop=workshop, data=data)
    points = opened.points(lab, {**exam.points, **dict.fromkeys(exam.release.questions, 0.0)})
    due = opened.due(lab)
    print(f"{exam.title}: {sum(points.values()):g} points, ", end="")
    print(f"due {releasing.shown(due)}" if due else "no due date")
    print("  " + ", ".join(f"{name} = {value:g}" for name, value in points.items()))
    print("Hand out:", *files, sep="\n  ")
    for clash, message in releasing.clashes(opened, lab):
        warn(message) if clash else print(f"Note: {message}")


@app.command()
def grade(
    lab: LabName,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="Files, folders or zips. Default: everyone's kept files."
        ),
    ] = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Mark on this Dask cluster.")
    ] = None,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Count the file as this student's latest.")
    ] = None,
    course: CourseFolder = Path(),
) -> None:
    """Grade submissions, and store them and their marks in the course."""
    from grader.cli.marks import with_progress
    from grader.cli.runs import print_run
    from grader.course.folder import open_course
    from grader.course.grading import grade_and_store
    from grader.marking.grading import Settings

    settings = Settings(jobs, sandboxed=not no_sandbox, scheduler=scheduler)
    run = grade_and_store(open_course(course), lab, paths or [], settings, student, with_progress)
    raise typer.Exit(print_run(run, as_json=as_json))


@app.command()
def forget(lab: LabName, paths: Paths, course: CourseFolder = Path()) -> None:
    """Stop counting files that were graded by mistake. Their copies are kept."""
    from grader.course import grading
    from grader.course.folder import open_course

    if not (count := grading.forget(open_course(course), lab, paths)):
        raise UsageError(f"None of those files counts for {lab}. Give them as they were graded.")
    print(f"The files of {count} students no longer count. Next: grader grade {lab}")


class Format(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"


@app.command()
def export(
    lab: LabName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.", dir_okay=False)],
    format: Annotated[
        Format | None, typer.Option(help="Default: the roster's platform, or else csv.")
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
    course: CourseFolder = Path(),
) -> None:
    """Write the marks as a file that the platform imports."""
    from grader.cli.runs import print_export
    from grader.course.folder import open_course
    from grader.course.gradebook import current_marks
    from grader.exports.export import for_platform, into_roster, plain
    from grader.exports.rosters import read_roster
    from grader.writing import write_whole

    sheet = current_marks(open_course(course), lab)
    platform = None if format in (None, Format.csv) else str(format)
    if roster:
        done = into_roster(sheet, read_roster(roster, platform), column, out_of)
    else:
        done = for_platform(sheet, platform, column, out_of) if platform else plain(sheet, out_of)
    if out.exists() and not out.is_file():
        out.write_bytes(done.data)  # such as /dev/stdout, which must not be replaced
    else:
        write_whole(out.resolve(), done.data)
    raise typer.Exit(print_export(done, out))


@app.command()
def override(
    lab: LabName,
    student: StudentName,
    reason: Annotated[str, typer.Option(help="Why. It is kept with the mark.")],
    mark: Annotated[float | None, typer.Argument(metavar="MARK")] = None,
    answer: Annotated[
        str, typer.Option(metavar="NAME", help="One function or written question. Default: all.")
    ] = "",
    remove: Remove = False,
    course: CourseFolder = Path(),
) -> None:
    """Change a student's final mark, or one answer's. Grading again keeps the change."""
    from grader.cli.runs import print_change
    from grader.course import decisions
    from grader.course.folder import open_course

    if (mark is None) != remove or not reason.strip():
        raise UsageError("Give either a MARK or --remove, and a --reason that is not empty.")
    print_change(*decisions.override(open_course(course), lab, student, answer, mark, reason))


@app.command()
def extend(
    lab: LabName,
    student: StudentName,
    due: Annotated[
        str | None, typer.Argument(metavar="DUE", help="2027-02-08, or '2027-02-08 17:00'.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Why.")] = "",
    remove: Remove = False,
    course: CourseFolder = Path(),
) -> None:
    """Move one student's deadline. Any late penalty follows."""
    from grader.cli.runs import print_change
    from grader.course import decisions
    from grader.course.folder import open_course
    from grader.course.releasing import shown
    from grader.course.settings import moment

    if (due is None) != remove:
        raise UsageError("Give either a DUE date or --remove.")
    opened = open_course(course)
    try:
        time = opened.local(moment(due)) if due is not None else None
    except ValueError as error:
        raise UsageError(f"{error}.") from None
    change = decisions.extend(opened, lab, student, time, reason)
    print(f"{student} has until {shown(time)}." if time else "The extension is removed.")
    if time and (usual := opened.due(lab)) and time < usual:
        warn(f"the class's deadline is later, {shown(usual)}, and the later one holds.")
    if change:
        print_change(*change)
    elif time:
        warn(f"{lab} has no work from {student} yet. This will apply to work under that very ID.")
