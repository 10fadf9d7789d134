"""A file's cells, whatever it is called. Only their type and text can earn a mark."""

import json
import re
from dataclasses import dataclass

from grader.intake.uploads import Unreadable

CODE_LIMITS = {"characters": 2_000_000, "lines": 30_000}
NOT_TEXT = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip or an office document", b"\x89PNG": "a picture"}
PASTED = re.compile(r'^(?=\{\s*"(cells|metadata|nbformat)")', re.MULTILINE)  # below other text
# Colab's "Download .py" turns a line magic, or a whole cell under a cell magic, into comments.
COMMENTED_CELL = re.compile(r"^# (%%\w+.*(?:\n#(?: .*)?$)*)", re.MULTILINE)
COMMENTED_OPERATOR = re.compile(r"""(?<=["')\w]\n)# (?= +% ?[(\w].*\)$)""", re.MULTILINE)
COMMENTED_TIME = re.compile(r"^# ( *)%time +", re.MULTILINE)


@dataclass(frozen=True)
class SubmittedCell:
    is_code: bool
    text: str
    grade_id: str = ""
    count: int = 0  # its place in the order that cells were last run in; 0 if it never was
    shown: str = ""  # the saved text of what it displayed


@dataclass(frozen=True)
class Document:
    cells: list[SubmittedCell]
    is_script: bool


def read_document(data: bytes) -> Document:
    for signature, kind in NOT_TEXT.items():
        if data.startswith(signature):
            raise Unreadable(f"is {kind}, not a notebook")
    text = data.decode(json.detect_encoding(data), errors="replace")
    if not text or text.isspace():
        raise Unreadable("is empty")
    if re.match(r"\s*<", text):
        raise Unreadable("is a web page, not a notebook")
    start = re.match(r"\s*(?=\{)", text) or ('"cell_type"' in text and PASTED.search(text))
    is_script = not start
    cells = notebook_cells(text[start.end() :]) if start else script_cells(unix(text))
    code = "\n".join(cell.text for cell in cells if cell.is_code)
    for unit, size in {"characters": len(code), "lines": code.count("\n")}.items():
        if size > CODE_LIMITS[unit]:
            raise Unreadable(
                f"has {size:,} {unit} of code, over the limit of {CODE_LIMITS[unit]:,}"
            )
    return Document(cells, is_script)


def unix(text: str) -> str:
    """With plain line ends, and without the half characters that JSON allows."""
    if "\r" in text:
        text = re.sub(r"\r\n?", "\n", text)
    return text if text.isascii() else text.encode(errors="replace").decode()


def notebook_cells(text: str) -> list[SubmittedCell]:
    """Not through nbformat, which refuses what Colab writes and is slow to start."""
    try:
        cells = json.JSONDecoder(strict=False).raw_decode(text)[0].get("cells")
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else "cut short or damaged"
        raise Unreadable(f"is {cause}: it is not valid JSON ({error})") from None
    if not isinstance(cells, list):
        raise Unreadable("is JSON, but not a notebook: it has no list of cells")
    found = []
    for number, cell in enumerate(cells, 1):
        source = (cell.get("source") or "") if isinstance(cell, dict) else None
        if isinstance(source, list) and all(isinstance(line, str) for line in source):
            source = "".join(source)
        if not isinstance(source, str):
            raise Unreadable(f"is damaged: cell {number} has no text")
        match cell.get("metadata"):
            case {"nbgrader": {"grade_id": str(grade_id)}}:
                pass
            case _:
                grade_id = ""
        is_code = cell.get("cell_type") not in ("markdown", "raw")
        count = count if isinstance(count := cell.get("execution_count"), int) else 0
        found.append(
            SubmittedCell(is_code, unix(source), grade_id, count, displayed(cell.get("outputs")))
        )
    return found


def displayed(outputs: object) -> str:
    texts = []
    for output in outputs if isinstance(outputs, list) else ():
        match output:
            case {"data": {"text/plain": str(text)}}:
                texts.append(text)
            case {"data": {"text/plain": list(lines)}}:
                texts.append("".join(map(str, lines)))
    return "\n".join(texts)


def script_cells(text: str) -> list[SubmittedCell]:
    if "# Commented out IPython magic" in text:
        text = COMMENTED_OPERATOR.sub("", text)
    pieces = COMMENTED_CELL.split(COMMENTED_TIME.sub(r"\1", text))
    return [
        SubmittedCell(True, re.sub(r"(?m)^# ?", "", p) if i % 2 else p)
        for i, p in enumerate(pieces)
    ]
