"""Commands for whoever writes a lab: build, baselines and audit."""

import contextlib
import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from grader.cli.checking import CourseFolder, content_of
from grader.errors import GraderError, UsageError

if TYPE_CHECKING:
    from grader.labs.content import Content
    from grader.labs.lab import Lab

app = typer.Typer()
Labs = Annotated[list[str] | None, typer.Argument(metavar="[LAB]...", help="Default: every lab.")]


def editable(folder: Path) -> "Content":
    """A course or a checkout: never an installed copy of the package."""
    from grader.labs.content import PACKAGE

    content = content_of(folder)
    if content.roots[0].is_relative_to(PACKAGE):
        raise UsageError("Run this in a course folder, or give one with --course DIR.")
    return content


def chosen(
    names: list[str] | None, folder: Path, *, writes: bool, measured: bool = True
) -> list["Lab"]:
    """Unless they are named, the labs whose source is in that folder."""
    from grader.labs.content import Content
    from grader.labs.measuring import keep_current
    from grader.labs.reading import read_lab

    content = editable(folder) if writes else content_of(folder)
    if not (names := names or Content(content.roots[:1]).labs()):
        raise UsageError("This course has no labs of its own. Name a lab, or run `grader new`.")
    labs = [read_lab(content, name) for name in names]
    for lab in labs if measured else ():
        keep_current(lab)
    return labs


@app.command()
def new(
    lab: Annotated[str, typer.Argument(metavar="LAB", help="Its name, such as lab20.")],
    like: Annotated[
        str | None, typer.Option("--from", metavar="LAB", help="Copy this lab, to edit it.")
    ] = None,
    kind: Annotated[
        Literal["function", "class", "torch", "quiz", "challenge"] | None,
        typer.Option(help="What students write in it. Default: function."),
    ] = None,
    course: CourseFolder = Path(),
) -> None:
    """Start a small working lab of the course's own."""
    from grader.labs.starting import start_lab

    if like and kind:
        raise UsageError("Give --from or --kind, and not both.")
    print("Edit:", *start_lab(editable(course), lab, like, kind or "function"), sep="\n  ")
    print(f"Then: grader baselines {lab} --write; grader audit {lab}; grader release {lab}")


@app.command()
def build(
    labs: Labs = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if any is stale.")
    ] = False,
    course: CourseFolder = Path(),
) -> None:
    """Write the workshop and instructor notebooks from the labs' sources."""
    from grader.build.notebooks import Build

    stale = []
    for lab in chosen(labs, course, writes=not check):
        if not check:
            lab.keep_data_in_cache()
        for relative, text in Build(lab).files().items():
            path = lab.content.roots[0] / relative
            if path.exists() and path.read_bytes() == text.encode():
                print(f"up to date  {relative}")
            elif check:
                stale.append(str(relative))
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
                print(f"wrote       {relative}")
    if stale:
        raise GraderError(f"stale: {', '.join(stale)}. Run `grader build`, and commit the result.")


@app.command()
def baselines(
    labs: Labs = None,
    write: Annotated[bool, typer.Option("--write", help="Record what is measured.")] = False,
    course: CourseFolder = Path(),
) -> None:
    """Measure each figure again, and compare it with data/baselines.json."""
    from grader.cli.tables import print_table
    from grader.labs import measuring
    from grader.labs.content import BASELINES
    from grader.runtime.values import clip, show

    problems = 0
    for lab in chosen(labs, course, writes=write, measured=False):
        with contextlib.redirect_stdout(sys.stderr):
            measured = measuring.measure(lab)
        comparisons = measuring.compare(lab, measured)
        rows = [
            [
                c.name,
                *(clip(show(r["value"], 6), 44) if r else "" for r in (c.measured, c.recorded)),
                c.problem or "ok",
            ]
            for c in comparisons
        ]
        print_table(lab.name, ["figure", "measured", "recorded", ""], rows)
        problems += sum(bool(comparison.problem) for comparison in comparisons)
        if write:
            measuring.write(lab.content.roots[0] / BASELINES, lab.name, measured)
    if problems and not write:
        raise GraderError(
            f"{problems} figures do not match. If that is intended, run with --write."
        )


@app.command()
def audit(labs: Labs = None, course: CourseFolder = Path()) -> None:
    """Try right answers, mistakes and mutants against the checkpoints."""
    if not importlib.util.find_spec("mutmut"):
        raise GraderError(
            "The audit needs mutmut, which has no ready build for an Intel Mac. Install Rust, then "
            'run pip install "mutmut>=3.10,<3.11"; or audit on another machine.'
        )
    from grader.audit import trial
    from grader.cli.tables import print_table

    problems = []
    for lab in chosen(labs, course, writes=False):
        with contextlib.redirect_stdout(sys.stderr):
            findings = trial.audit(lab)
        rows = [
            [
                f.name,
                *(f"{tally.good}/{tally.total}" for tally in (f.right, f.mistakes, f.mutants)),
                str(f.equivalent),
                f"{f.slowest:.2f} of {f.limit:g} s",
            ]
            for f in findings
        ]
        heads = [
            "answer",
            "right, passed",
            "mistakes, named",
            "mutants, caught",
            "equivalent",
            "slowest right",
        ]
        tallies = [tally for f in findings for tally in (f.mistakes, f.mutants)]
        caught = sum(t.good for t in tallies) / max(sum(t.total for t in tallies), 1)
        print_table(f"{lab.name}: {int(100 * caught)}% of mistakes and mutants caught", heads, rows)
        problems += [f"{lab.name} {f.name}: {problem}" for f in findings for problem in f.problems]
    if problems:
        raise GraderError("the audit failed.\n" + "\n".join(problems))
