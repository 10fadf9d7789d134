"""Where nbgrader keeps a student's files for a lab: STEP/STUDENT/LAB/."""

import contextlib
from pathlib import Path

from grader.course.records import MarkSheet


def notebook_path(sheet: MarkSheet, step: str, folder: str) -> Path:
    return sheet.course.folder / f"{step}/{folder}/{sheet.lab}/{sheet.outline.stem}.ipynb"


def page_path(sheet: MarkSheet, folder: str) -> Path:
    return notebook_path(sheet, "feedback", folder).with_suffix(".html")


def remove_empty_folders(sheet: MarkSheet, step: str, folder: str) -> None:
    with contextlib.suppress(OSError):  # something else is in it
        for empty in notebook_path(sheet, step, folder).parents[:2]:
            empty.rmdir()
