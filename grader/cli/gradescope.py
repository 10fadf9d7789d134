"""`grader gradescope`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.checking import CourseFolder, LabName

app = typer.Typer()


class Visibility(StrEnum):
    visible = "visible"
    after_due_date = "after_due_date"
    after_published = "after_published"


@app.command()
def gradescope(
    lab: LabName,
    course: CourseFolder = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: gradescope/LAB.zip in the course.")
    ] = None,
    visibility: Annotated[
        Visibility, typer.Option(help="When students see their marks and diagnoses.")
    ] = Visibility.visible,
) -> None:
    """Write an autograder zip for Gradescope."""
    from grader.course.contents import content_to_grade, skipped_in
    from grader.course.folder import open_course
    from grader.course.gradebook import read_ledger
    from grader.course.outputs import require_free
    from grader.gradescope.assignment import Assignment
    from grader.gradescope.packing import is_autograder, pack
    from grader.labs.reading import read_lab
    from grader.writing import write_whole

    opened = open_course(course)
    out = out or opened.folder / "gradescope" / f"{lab}.zip"
    require_free(opened, out, is_autograder)
    source = read_lab(content_to_grade(opened, lab), lab)
    own = source.points
    points = opened.points(lab, own | dict.fromkeys(source.questions, 0.0))
    skipped = skipped_in(opened, read_ledger(opened, lab))
    functions = {name: points[name] for name in own if name not in skipped}
    # Seeing a value's mark, a student could submit each choice in turn.
    values = [name for name in functions if source.exercise(name).form]
    values *= visibility == Visibility.visible
    assignment = Assignment(lab, opened.seed, functions, visibility.value, values)
    write_whole(out, pack(source.content, assignment))
    print(f"Wrote {out}. It holds the solutions and the secret seed, so keep it from students.")
    print(
        f"Upload it under Configure Autograder, with {sum(functions.values()):g} autograder points."
    )
    if source.extras:
        print("Give its container at least 3 GB of memory, for PyTorch and any model.")
    if values:
        print(
            f"Students see the marks of {', '.join(values)}, and totals, once you publish grades."
        )
    asked = [name for name in source.questions if points[name] and name not in skipped]
    if written := [f"{name} ({points[name]:g})" for name in asked]:
        print(f"Turn on manual grading there for the written questions: {', '.join(written)}.")
