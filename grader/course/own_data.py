"""An instructor's own text or labelled CSV, made into a data set that replaces one of ours."""

import gzip
import hashlib
import json
import unicodedata
import zlib
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path

from grader.course.folder import Course
from grader.course.settings import OwnTable
from grader.errors import UsageError, warn
from grader.labs.content import SWAPPED, keep_in_cache
from grader.runtime.fetching import DataSet
from grader.tables import Table, tables_in
from grader.writing import write_whole

SIZE_LIMIT = 20_000_000  # bytes: past this, a lab no longer fits its 50 minutes
MIN_CHARACTERS, MIN_ROWS, MIN_PER_CLASS, MAX_CLASSES = 10_000, 60, 10, 50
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


def prepare_data(course: Course) -> None:
    """Bring the course's data/swapped.json into line with course.toml."""
    folder, content, settings = course.folder, course.content, course.settings
    replaces = content.settings()["swappable"]
    swaps: dict[str, DataSet] = {}
    if settings.corpus:
        about = "It is a text that your instructor chose."
        swaps[replaces["corpus"]] = kept(
            settings.corpus, ".txt", corpus(folder / settings.corpus), about
        )
    if isinstance(table := settings.topics, OwnTable):
        about = "Each document comes with the class that it belongs to."
        data = json.dumps(documents(folder / table.file, table), ensure_ascii=False)
        swaps[replaces["topics"]] = kept(table.file, ".json", data, about)
    elif table and table != replaces["topics"]:
        if table not in (known := content.settings()["topic_sets"]):
            raise UsageError(
                f"course.toml: topics: {table!r} is not one of {', '.join(known)}. "
                'A file is given as { file = "mine.csv", text = "COLUMN", label = "COLUMN" }.'
            )
        swaps[replaces["topics"]] = content.datasets()[table]

    path, text = folder / SWAPPED, json.dumps({k: asdict(v) for k, v in swaps.items()}, indent=1)
    if not swaps:
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_text(encoding="utf-8") != text:
        write_whole(path, text.encode())


def kept(source: str, suffix: str, text: str, about: str) -> DataSet:
    data = text.encode()
    digest, title = hashlib.sha256(data).hexdigest(), Path(source).name.partition(".")[0]
    dataset = DataSet(
        title,
        f"course-data-{digest[:12]}{suffix}",
        digest,
        megabytes=round(len(data) / 1e6, 1),
        about=about,
        licence="the course's own",
    )
    keep_in_cache(dataset, data)
    return dataset


def text_of(path: Path) -> str:
    import charset_normalizer

    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"{path}, named in course.toml, cannot be read ({error}).") from None
    if len(data) > SIZE_LIMIT:
        raise UsageError(f"{path} is over the limit of {SIZE_LIMIT // 10**6} MB. Use a part of it.")
    found = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if found is None or data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise UsageError(f"{path} is not plain text. Save it again as text or CSV, in UTF-8.")
    return str(found).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """One spelling for what looks the same, and the apostrophe that a keyboard types."""
    lines = unicodedata.normalize("NFKC", text).replace("’", "'").split("\n")
    return "\n".join(line.rstrip() for line in lines).strip()


def corpus(path: Path) -> str:
    text = tidy(text_of(path))
    if len(text) < MIN_CHARACTERS:
        raise UsageError(
            f"{path} has {len(text):,} characters, and the labs need {MIN_CHARACTERS:,}."
        )
    return f"{text}\n"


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
