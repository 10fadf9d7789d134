"""`grader viva`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.checking import CourseFolder, Jobs, LabName, NoSandbox

if TYPE_CHECKING:
    from grader.viva.sheets import Sheet
    from grader.viva.topics import Topic

app = typer.Typer()


@app.command()
def viva(
    lab: LabName,
    room: Annotated[
        bool, typer.Option("--room", help="One quiz for everyone, from the lab's own code.")
    ] = False,
    exercise: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Ask only about this. Repeat for more.")
    ] = None,
    sitting: Annotated[
        int, typer.Option(min=1, help="Another number draws other questions, into other files.")
    ] = 1,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    course: CourseFolder = Path(),
) -> None:
    """Write a sheet for each student to work through face to face, and a separate key."""
    from grader.cli.marks import with_progress
    from grader.cli.telling import current_marks, say
    from grader.course.folder import open_course
    from grader.marking.workers import WorkerOptions
    from grader.text import plural
    from grader.viva.examinees import ROOM, examinees
    from grader.viva.preparing import sheet_maker_for, sheets_for
    from grader.viva.printing import Printout

    opened = open_course(course)
    everyone = [ROOM] if room else examinees(current_marks(opened, lab).sheet)
    printout = Printout(opened, lab, room, sitting)
    printout.require_free()
    settings = WorkerOptions(sandboxed=not no_sandbox)
    maker = sheet_maker_for(opened, lab, exercise or [], sitting, settings)
    made = sheets_for(maker, everyone, jobs)
    sheets = list(with_progress(made, len(everyone), "Tracing"))
    printout.write(maker, sheets)
    say(
        f"Wrote {plural(len(sheets), 'sheet')}, to print from a browser: {printout.path('sheets')}",
        f"The key, which is not for students: {printout.path('key')}",
        *about_topics(maker.topics),
        *([] if room else about_sheets(sheets)),
    )
    if blank := [s.examinee.student.label for s in sheets if not (s.traced or s.puzzle)]:
        say(f"With nothing to ask, so try another --sitting: {', '.join(blank) or 'the room'}")
        raise typer.Exit(1)


def about_topics(topics: "Sequence[Topic]") -> Iterator[str]:
    if unfit := [f"  {topic.name} {topic.unfit}" for topic in topics if topic.unfit]:
        yield from ["Not traced by anyone:", *unfit]
    if not any(topic.puzzles for topic in topics):
        yield "No sheet has a mistake to find: none is short, stands alone and breaks by hand."


def about_sheets(sheets: "Sequence[Sheet]") -> Iterator[str]:
    if others := [sheet.examinee.student.label for sheet in sheets if not sheet.mark]:
        yield f"Not their own code, and the key says why ({len(others)}): {', '.join(others)}"
