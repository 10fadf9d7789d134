"""An instructor's labelled CSV -> documents to train, validate and test on."""

import zlib
from collections import Counter, defaultdict
from pathlib import Path

from grader.course.own_text import text_of, tidy
from grader.course.settings import OwnTable
from grader.errors import UsageError, warn
from grader.tables import Table, tables_in

MIN_ROWS, MIN_PER_CLASS, MAX_CLASSES = 60, 10, 50
SPLITS = {
    "train": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "dev": "val",
    "test": "test",
}
DEAL = "train test train val train train train test train train".split()
Row = tuple[str, str, str]  # text, label, split


def key(name: str) -> str:
    return " ".join(tidy(name).split()).casefold()


def find_header(path: Path, columns: list[str]) -> tuple[Table, int]:
    """The reading of the file, and the row, that has every column."""
    closest: list[str] = []
    for table in tables_in(text_of(path), "utf-8", path):
        for number, row in enumerate(table.rows[:50]):
            if set(map(key, columns)) <= set(map(key, row)):
                return table, number
            closest = max(
                closest, row, key=lambda r: (len({*map(key, r)} & {*map(key, columns)}), len(r))
            )
    missing = next(column for column in columns if key(column) not in map(key, closest))
    found = ", ".join(repr(name[:30]) for name in closest) or "none"
    raise UsageError(f"{path} has no column {missing!r}. Its columns are: {found}.")


def labelled_rows(path: Path, own: OwnTable) -> list[Row]:
    columns = [*([own.text] if isinstance(own.text, str) else own.text), own.label]
    table, start = find_header(path, columns)
    header = list(map(key, table.rows[start]))
    for name in (name for name in columns if header.count(key(name)) > 1):
        raise UsageError(f"{path} has two columns called {name!r}. Rename one.")
    places = [header.index(key(name)) for name in columns]
    split = header.index("split") if "split" in header else None
    rows, incomplete, line = [], 0, 1 + sum(text.count("\n") for text in table.lines[: start + 1])
    for number in range(start + 1, len(table.rows)):
        *texts, label = cells = [tidy(table.cell(number, place)) for place in places]
        if any(cell.strip() for cell in table.rows[number][len(header) :]):
            raise UsageError(
                f"{path}, line {line}, has more cells than the header. Put its text in quotes."
            )
        if label and any(texts) and list(map(key, cells)) != list(map(key, columns)):
            rows.append(("\n".join(texts), " ".join(label.split()), key(table.cell(number, split))))
        else:
            incomplete += bool(label) != any(texts)
        line += table.lines[number].count("\n")
    if incomplete:
        warn(f"{path}: {incomplete} rows have no text or no label, and are left out.")
    return rows


def documents(path: Path, own: OwnTable) -> list[Row]:
    """Each class is split 70/10/20, unless a column called split says where each row goes."""
    rows = labelled_rows(path, own)
    given = {SPLITS.get(split) for _, _, split in rows} == {"train", "val", "test"}
    if not given:  # a repeated text could land on both sides of the split
        rows = list({text: (text, label, split) for text, label, split in rows}.values())
    by_class = defaultdict(list)
    for row in sorted(rows, key=lambda row: (zlib.crc32(row[0].encode()), row)):
        by_class[key(row[1])].append(row)
    if len(rows) < MIN_ROWS:
        raise UsageError(
            f"{path} has too few rows: {len(rows)} with a label, and the labs need {MIN_ROWS}."
        )
    if not 2 <= len(by_class) <= MAX_CLASSES:
        count = "only one class" if len(by_class) == 1 else f"{len(by_class)} classes"
        raise UsageError(
            f"{path}: the column {own.label!r} has {count}, and the labs need 2 to {MAX_CLASSES}."
        )

    result = []
    for members in by_class.values():
        [(name, _)] = Counter(label for _, label, _ in members).most_common(1)
        splits = [SPLITS[row[2]] if given else DEAL[i % len(DEAL)] for i, row in enumerate(members)]
        if len(members) < MIN_PER_CLASS or len(set(splits)) < 3:
            raise UsageError(
                f"{path}: the class {name!r} has too few rows ({len(members)}). Each class needs "
                f"{MIN_PER_CLASS}, and some in each split. Correct its spelling, or remove it."
            )
        result += [(text, name, split) for (text, _, _), split in zip(members, splits, strict=True)]
    return result
