"""A platform's own file, with one column filled."""

import re

from grader.course.records import MarkSheet
from grader.errors import UsageError
from grader.exports.export import Export
from grader.platforms import WITH_GRADES
from grader.platforms.matching import Matches
from grader.platforms.rosters import Column, Roster, find_column
from grader.text import number

EXCUSED = ("ex", "excused", "exempt")


def into_roster(
    sheet: MarkSheet, roster: Roster, matches: Matches, asked: str | None, out_of: float | None
) -> Export:
    platform, records = WITH_GRADES[roster.platform], {r.student.id: r for r in sheet.records}
    candidates = platform.columns_for(roster, sheet.lab, sheet.outline.title)
    column = find_column(roster, candidates, sheet.lab, asked)
    points = platform.points(roster, column)
    export = Export(sheet, out_of or column_points(roster, column, points))
    export.notes.insert(0, f"Filled the column {column.heading!r}.")
    if not export.out_of:
        export.notes.append(
            f"The file gives no points for it: marks are out of {sheet.max_score:g}."
        )
    if matches.by_name:
        export.notes.append(f"{matches.by_name} were matched by a name that only one row has.")
    values, replaced = {}, 0
    for row in roster.students:
        old = roster.table.cell(row, column.index)
        if row not in matches.rows:
            if row not in matches.doubtful and roster.is_person(row):
                export.missing.append(roster.label(row))
        elif old.casefold() in EXCUSED:
            export.notes.append(f"{roster.label(row)} is excused, and stays so.")
        elif (mark := export.mark(records[matches.rows[row]])) is not None:
            values[row] = number(mark).replace(".", "," if has_decimal_comma(points) else ".")
            replaced += as_number(old) not in (None, mark)
        elif as_number(old) is not None:
            export.problems.append((roster.label(row), f"The roster's own {old} is still there."))
    if replaced:
        export.notes.append(f"{replaced} of these replace a different mark in the roster.")
    for id, problem in matches.unplaced.items():
        export.leave_out(records[id], f"Left out, since this student {problem}")
    export.data = roster.table.filled(column.index, values)
    return export


def has_decimal_comma(text: str) -> bool:
    return bool(re.search(r",\d\d?$|,\d{4,}$", text))


def as_number(text: str) -> float | None:
    """None for 1,000 and 1.000, which have two readings."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    text = text.replace(".", "").replace(",", ".") if has_decimal_comma(text) else text
    text = re.sub(r",(?=\d{3})", "", text)
    return float(text) if re.fullmatch(r"(\d+\.?\d*|\.\d+)(E\+\d\d)?", text) else None


def column_points(roster: Roster, column: Column, points: str) -> float | None:
    if points and not as_number(points):
        raise UsageError(
            f"{roster.path}: the column {column.heading!r} is out of {points!r}, which is no clear "
            "number of points. Say what a full mark should be, with --out-of."
        )
    return as_number(points)
