"""The `grader` command. Each command imports what it needs when it runs, so `--help` is quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from grader.cli import (
    authoring,
    checking,
    course,
    exporting,
    gradescope,
    hand_marking,
    pages,
    term,
    viva,
)
from grader.errors import GraderError, printable
from grader.runtime.fetching import DataError

app = typer.Typer(
    help="Build, release and grade the Text as Data labs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(course.app)
app.add_typer(exporting.app)
app.add_typer(term.app)
app.add_typer(hand_marking.app)
app.add_typer(pages.app)
app.add_typer(viva.app)
app.add_typer(checking.app)
app.add_typer(gradescope.app)
app.add_typer(authoring.app)


def print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"grader {version('text-as-data-labs')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=print_version, is_eager=True),
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(50_000)  # a command is brief, and most of what it makes lasts to its end
    atexit.register(gc.freeze)  # or Python takes all of that apart before it exits
    # jsonschema, which nbformat imports, spends a second on this optional grammar of addresses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="grader")
    except (GraderError, DataError) as error:
        fail(str(error), getattr(error, "exit_status", 1))
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        fail(f"{cause}. Correct that, and run the command again.", 1)


def fail(message: str, status: int) -> None:
    print(printable(f"error: {message}"), file=sys.stderr)
    sys.exit(status)
