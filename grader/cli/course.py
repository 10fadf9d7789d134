"""Commands for an instructor's week."""

import contextlib
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.checking import AsJson, CourseFolder, Jobs, LabName, NoSandbox, Paths
from grader.errors import UsageError, warn
from grader.text import one_line, spelled

if TYPE_CHECKING:
    from grader.course.folder import Course
    from grader.course.lab_grader import Options

app = typer.Typer()

StudentName = Annotated[
    str, typer.Argument(metavar="STUDENT", help="Their ID, or a name that only they have.")
]
Remove = Annotated[bool, typer.Option("--remove", help="Withdraw the earlier decision.")]
AcceptEdits = Annotated[
    bool,
    typer.Option(
        "--accept-edits", help="Apply an edit to your own lab, though the handout earns more."
    ),
]


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path(),
    title: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Such as America/Chicago. Default: UTC.")
    ] = None,
) -> None:
    """Make a course folder. Files that are there already are kept."""
    from grader.course.creating import create_course
    from grader.course.folder import SETTINGS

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
    """Write the notebook to hand out, in release/LAB/. The course then grades this version."""
    from grader.cli.runs import print_release
    from grader.course import releasing
    from grader.course.folder import open_course

    with contextlib.redirect_stdout(sys.stderr):
        released = releasing.release(open_course(course), lab, workshop=workshop, data=data)
    print_release(released)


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
    roster: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Record its groups, students' other IDs, and Moodle's times of submission.",
        ),
    ] = None,
    accept_edits: AcceptEdits = False,
    course: CourseFolder = Path(),
) -> None:
    """Grade submissions, and store them and their marks in the course."""
    from grader.cli.marks import with_progress
    from grader.cli.runs import print_run
    from grader.course import runs
    from grader.course.folder import open_course
    from grader.platforms.recognising import read_roster

    options = options_for(no_sandbox, accept_edits, jobs, scheduler)
    options, opened = replace(options, progress=with_progress), open_course(course)
    table = read_roster(roster) if roster else None
    summary = runs.grade(opened, lab, paths or [], options, student, table)
    raise typer.Exit(print_run(summary, as_json=as_json))


@app.command()
def forget(
    lab: LabName,
    paths: Paths,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Only what was counted as this student's.")
    ] = None,
    no_sandbox: NoSandbox = False,
    accept_edits: AcceptEdits = False,
    course: CourseFolder = Path(),
) -> None:
    """Withdraw the latest delivery of each path, as if it had not been graded. Copies are kept."""
    from grader.cli.runs import print_withdrawal
    from grader.course import runs
    from grader.course.folder import open_course
    from grader.pages.feedback import discard

    options = options_for(no_sandbox, accept_edits)
    summary = runs.forget(open_course(course), lab, paths, options, student)
    folders = [summary.standing.ledger.folders[id] for id in summary.students]
    print_withdrawal(summary, discarded=bool(discard(summary.standing.sheet, folders)))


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
    no_file: Annotated[
        bool, typer.Option("--no-file", help="For a student who has handed in to no lab.")
    ] = False,
    course: CourseFolder = Path(),
) -> None:
    """Change a student's final mark, or one answer's. Grading again keeps the change."""
    from grader.cli.runs import print_change
    from grader.course import decisions
    from grader.course.folder import open_course

    if (mark is None) != remove or not reason.strip():
        raise UsageError("Give either a MARK or --remove, and a --reason that is not empty.")
    id, standing = decisions.override(
        open_course(course), lab, student, answer, mark, reason, is_new=no_file
    )
    print_change(standing, id, overridden=not answer)


@app.command()
def extend(
    lab: LabName,
    student: StudentName,
    due: Annotated[
        str | None, typer.Argument(metavar="DUE", help="2027-02-08, or '2027-02-08 17:00'.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Why.")] = "",
    remove: Remove = False,
    no_sandbox: NoSandbox = False,
    accept_edits: AcceptEdits = False,
    course: CourseFolder = Path(),
) -> None:
    """Move one student's deadline. Any late penalty follows."""
    from grader.cli.runs import print_change
    from grader.course import runs
    from grader.course.folder import open_course

    if (due is None) != remove:
        raise UsageError("Give either a DUE date or --remove.")
    opened, options = open_course(course), options_for(no_sandbox, accept_edits)
    time = None if due is None else time_in(opened, due)
    summary = runs.extend(opened, lab, student, time, reason, options)
    print(
        f"{one_line(student)} has until {spelled(time)}." if time else "The extension is removed."
    )
    if time and (usual := opened.due(lab)) and time < usual:
        warn(f"the class's deadline is later, {spelled(usual)}, and the later one holds.")
    if summary:
        print_change(summary.standing, *summary.students)
    if time and not (summary and summary.records):
        warn(f"{lab} has no work from {student} yet. This will apply to work under that very ID.")


@app.command()
def handed_in(
    lab: LabName,
    student: StudentName,
    time: Annotated[str, typer.Argument(metavar="TIME", help="Such as '2027-02-06 09:30'.")],
    no_sandbox: NoSandbox = False,
    accept_edits: AcceptEdits = False,
    course: CourseFolder = Path(),
) -> None:
    """Record when work came, where the download does not say, as Canvas's does not."""
    from grader.cli.runs import print_change
    from grader.course import runs
    from grader.course.folder import open_course

    if ":" not in time:
        raise UsageError(f"{time} has no time of day. Write it as in '2027-02-06 09:30'.")
    opened, options = open_course(course), options_for(no_sandbox, accept_edits)
    summary = runs.record_time(opened, lab, student, time_in(opened, time), options)
    print_change(summary.standing, *summary.students)


def options_for(
    no_sandbox: bool, accept_edits: bool, jobs: int | None = None, scheduler: str | None = None
) -> "Options":
    from grader.course.lab_grader import Options
    from grader.marking.workers import WorkerOptions

    return Options(WorkerOptions(jobs, sandboxed=not no_sandbox, scheduler=scheduler), accept_edits)


def time_in(course: "Course", text: str) -> datetime:
    from grader.course.settings import moment

    try:
        return course.local(moment(text))
    except ValueError as error:
        raise UsageError(f"{error}.") from None


@app.command()
def history(lab: LabName, student: StudentName, course: CourseFolder = Path()) -> None:
    """Tell how a student's mark came about: each file, grading and decision, with its time."""
    from grader.cli.history_report import print_history
    from grader.course.folder import open_course
    from grader.course.history import history as history_of

    print_history(history_of(open_course(course), lab, student))
