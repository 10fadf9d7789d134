"""What formgrader shows of a student: their answers and the verdicts, and nothing else."""

import html
import json
from collections.abc import Collection
from typing import Any

from grader.course.facts import Findings
from grader.course.records import MarkSheet, Record
from grader.course.store import as_json
from grader.course.student_files import notebook_path, remove_empty_folders
from grader.errors import warn
from grader.labs.content import file_digest
from grader.names import checkpoint_id
from grader.writing import write_whole


def verbatim(text: str) -> str:
    """Markdown for a student's text. On one line, no part of it can end the block."""
    escaped = html.escape(text).replace("\n", "&#10;").replace("$", "&#36;")
    style = "white-space: pre-wrap; word-break: normal; font-family: inherit; margin: 0"
    return f'<pre style="{style}">{escaped}</pre>'


def cell(kind: str, source: str, id: str = "", solution: bool = False, **more: Any) -> Any:
    flags = {"grade": "points" in more, "solution": solution, "locked": not solution, "task": False}
    marks = {"nbgrader": {"grade_id": id, "schema_version": 3, **flags, **more}} if id else {}
    run: Any = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": marks, "source": source, **run}


def autograded(sheet: MarkSheet, findings: Findings) -> str:
    marking, outline = findings.marking.at_stake(sheet.points), sheet.outline
    cells = [cell("markdown", f"# {outline.title}")]
    if notes := "\n".join(marking.concerns + marking.notes):
        cells.append(cell("markdown", verbatim(notes)))
    for name, question in outline.questions.items():  # first, since these are what a person marks
        answer = verbatim(findings.written.get(name) or "(No answer was found.)")
        cells.append(cell("markdown", question))
        cells.append(cell("markdown", answer, name, True, points=sheet.points[name]))
    marks = {mark.name: mark for mark in marking.marks}
    for name in outline.functions:
        mark = marks.get(name)
        verdict = f"{mark.status.replace('_', ' ')}\n{mark.message}" if mark else "not graded"
        check = cell(
            "code", f'checkpoint("{name}")', checkpoint_id(name), points=sheet.points[name]
        )
        check["outputs"] = [{"output_type": "stream", "name": "stdout", "text": verdict.strip()}]
        cells += [cell("code", (mark and mark.code) or f"# No {name}.", name, True), check]
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    return as_json({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def date_of(sheet: MarkSheet, folder: str) -> str:
    try:
        return str(notebook_path(sheet, "autograded", folder).stat().st_mtime_ns)
    except FileNotFoundError:
        return ""


def write_notebooks(sheet: MarkSheet, record: Record, ours: Collection[str]) -> None:
    """`ours` are the digests of the files that the course has a copy of."""
    shown = autograded(sheet, record.counted.findings)
    write_whole(notebook_path(sheet, "autograded", record.folder), shown.encode())
    kept = sheet.course.folder / (
        record.counted.attempt.file.kept if record.counted.attempt else ""
    )
    data = kept.read_bytes() if record.has_verdicts and kept.is_file() else b""
    is_notebook = data.decode(json.detect_encoding(data), "replace").lstrip().startswith("{")
    path = notebook_path(sheet, "submitted", record.folder)
    path = path if is_notebook else path.with_suffix(".py")
    if path.exists() and path.read_bytes() == data:
        return
    remove_submitted(sheet, record.folder, ours)
    if data:
        if path.exists():
            aside = path.rename(path.with_name(f"{path.name}.{file_digest(path)[:8]}.kept"))
            warn(f"{path} was not written by the grader. It is now {aside.name}.")
        write_whole(path, data)


def remove_submitted(sheet: MarkSheet, folder: str, ours: Collection[str]) -> None:
    notebook = notebook_path(sheet, "submitted", folder)
    for path in (notebook, notebook.with_suffix(".py")):
        if path.exists() and file_digest(path) in ours:
            path.unlink()


def remove_notebooks(sheet: MarkSheet, folder: str, ours: Collection[str]) -> None:
    remove_submitted(sheet, folder, ours)
    write_timestamp(sheet, folder, None)
    notebook_path(sheet, "autograded", folder).unlink(missing_ok=True)
    for step in ("submitted", "autograded"):
        remove_empty_folders(sheet, step, folder)


def write_timestamp(sheet: MarkSheet, folder: str, time: str | None) -> None:
    """Formgrader takes a submission for ungraded unless this file agrees with its table."""
    path = notebook_path(sheet, "submitted", folder).with_name("timestamp.txt")
    if time:
        write_whole(path, f"{time} UTC".encode())
    else:
        path.unlink(missing_ok=True)
