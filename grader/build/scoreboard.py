"""scoreboard.toml: rows that a lab adds to a table of results, which later labs continue."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, Field

from grader.build.filling import cited_in, fill_in
from grader.errors import GraderError
from grader.labs.content import BASELINES, SCOREBOARD, SOURCES, Content
from grader.labs.lab import Lab
from grader.labs.toml_files import line_with, read_toml, toml_source, validated


class Board(BaseModel):
    continues: str = Field(default="", description="the lab whose rows come first, in quotes")
    columns: list[str] = Field(
        default=[], description='a list of texts in quotes, ["model", "error"]'
    )
    rows: list[list[str]] = Field(description='a list of rows of texts in quotes, [["tree", "3"]]')
    note: str = Field(default="", description="text in quotes")


def boards(content: Content, lab: str, later: tuple[str, ...] = ()) -> Iterator[tuple[Path, Board]]:
    """Those that the lab's continues, from the first, and then its own."""
    path = content.find(f"{SOURCES}/{lab}/{SCOREBOARD}")
    if path is None or lab in later:
        problem = "which leads back here" if path else f"which has no {SCOREBOARD}"
        raise GraderError(f"The {SCOREBOARD} of {later[-1]} continues {lab}, {problem}.")
    board = validated(read_toml(path), Board, str(path))
    if bool(board.columns) == bool(board.continues):
        raise GraderError(f"{path}: give `columns` for a new table, or `continues`, and not both.")
    if board.continues:
        yield from boards(content, board.continues, (*later, lab))
    yield path, board


def scoreboard(lab: Lab) -> str:
    """As Markdown. It leaves out a row that was measured on other data than the lab has."""
    values, outdated = {}, set()
    for name, recorded in lab.content.merged(BASELINES).items():
        values[name] = {key: figure["value"] for key, figure in recorded.items()}
        used = {pair for figure in recorded.values() for pair in figure["data"].items()}
        if any(key in lab.datasets and lab.datasets[key].digest != sha for key, sha in used):
            outdated.add(name)
    found = list(boards(lab.content, lab.name))
    columns = found[0][1].columns
    lines, notes = [columns, [":--", *["--:"] * (len(columns) - 1)]], []
    for path, board in found:
        known, source = values | values.get(path.parent.name, {}), toml_source(path)
        notes.append(fill_in(board.note, known, path, line_with(board.note, source)))
        for row in board.rows:
            if len(row) != len(columns):
                raise GraderError(f"{path}: the row {row} needs a cell for each of {columns}.")
            if not outdated & {path.parent.name, *cited_in(" ".join(row))}:
                lines.append([fill_in(cell, known, path, line_with(cell, source)) for cell in row])
    table = "\n".join(f"| {' | '.join(map(as_cell, line))} |" for line in lines)
    return "\n\n".join(filter(None, [table, *map(str.strip, notes)]))


def as_cell(text: str) -> str:
    """A bar would end the cell, and a new line would end the table."""
    return re.sub(r"(?<!\\)\|", r"\\|", " ".join(text.split()))
