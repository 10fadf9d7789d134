"""An export in the making, and what there is to say about it."""

from dataclasses import dataclass, field

from grader.course.records import MarkSheet, Record
from grader.errors import UsageError
from grader.text import number, plural


@dataclass
class Export:
    sheet: MarkSheet
    out_of: float | None  # the file's scale, if it is not the lab's
    data: bytes = b""
    cells: dict[int, str] = field(default_factory=dict)  # by row, where it fills a roster
    filled: int = 0
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # students who handed in nothing
    problems: list[tuple[str, str]] = field(default_factory=list)  # whose, and what

    def __post_init__(self) -> None:
        total = self.sheet.max_score
        if self.out_of and not total:
            raise UsageError(f"{self.sheet.lab} carries no points, so it cannot be scaled.")
        if self.out_of and self.out_of != total:
            points = plural(total, "point")
            self.notes.append(f"Marks were scaled from {points} to {self.out_of:g}.")

    def mark(self, record: Record) -> float | None:
        """The record's mark on the file's scale, counted or else listed."""
        if (mark := record.final_mark(self.out_of)) is None:
            why = "not marked yet" if record.has_verdicts else record.status.replace("_", " ")
            self.problems.append((record.student.label, f"No mark was written: {why}."))
        self.filled += mark is not None
        return mark

    def leave_out(self, record: Record, problem: str) -> None:
        final = record.final_mark()
        mark = "none" if final is None else f"{number(final)} / {number(record.max_score)}"
        self.problems.append((record.student.label, f"{problem}. Their mark: {mark}."))
