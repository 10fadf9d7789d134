"""The two pages to print: the sheets, and their key."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.folder import Course
from grader.course.outputs import require_ours
from grader.pages.rendering import is_our_page, render
from grader.viva.limits import COLUMNS
from grader.viva.sheets import Sheet, SheetMaker
from grader.writing import write_whole


@dataclass(frozen=True)
class Printout:
    course: Course
    lab: str
    room: bool
    sitting: int

    def path(self, ending: str) -> Path:
        """Under reports/, which a course keeps out of version control."""
        stem = f"{self.lab}{'_room' * self.room}{f'_{self.sitting}' * (self.sitting > 1)}"
        return self.course.folder / "reports/viva" / f"{stem}_{ending}.html"

    def require_free(self) -> None:
        for ending in "sheets", "key":
            require_ours(self.path(ending), is_our_page)

    def write(self, maker: SheetMaker, sheets: Sequence[Sheet]) -> None:
        self.require_free()
        shared = {
            "course": self.course.title,
            "title": maker.calls.exam.title,
            "room": self.room,
            "columns": COLUMNS,
            "sheets": sheets,
        }
        key = render("viva_key.html", **shared, topics={t.name: t for t in maker.topics})
        write_whole(self.path("sheets"), render("viva_sheets.html", **shared))
        write_whole(self.path("key"), key)
