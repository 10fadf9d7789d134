"""Our tables in nbgrader's gradebook.db. Plain SQL, since importing nbgrader takes seconds."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from grader.course.facts import KINDS, Fact, Findings, Outline
from grader.course.folder import Course
from grader.course.ledger import Ledger, TermLedger
from grader.course.stock import stock_assignments

FORMAT = 2
Db = sqlite3.Connection
Stored = TypeVar("Stored")
adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)

ONLY_ADDED_TO = {
    "grader_fact": "id INTEGER PRIMARY KEY, lab TEXT NOT NULL, kind TEXT NOT NULL, json TEXT",
    "grader_findings": "lab TEXT, digest TEXT, json TEXT, UNIQUE (lab, digest)",
    "grader_folder": "student TEXT PRIMARY KEY, folder TEXT NOT NULL UNIQUE",
    # The marks as a command last listed them. No mark is derived from these.
    "grader_listed": "id INTEGER PRIMARY KEY, lab TEXT NOT NULL, student TEXT NOT NULL, json TEXT",
}
SCHEMA = [
    # Format 1 kept everything in a table of this name, so its grader stops at this one.
    f"CREATE TABLE grader_entry AS SELECT {FORMAT} AS format",
    *(f"CREATE TABLE {table} ({columns})" for table, columns in ONLY_ADDED_TO.items()),
    "CREATE INDEX grader_fact_lab ON grader_fact (lab)",
    # Which file formgrader shows for each student, and a digest of all else on their page there.
    """CREATE TABLE grader_shown (
        lab TEXT, folder TEXT, file TEXT, page TEXT, PRIMARY KEY (lab, folder))""",
]


class DamagedRow(sqlite3.DatabaseError):
    pass


def create_tables(db: Db) -> None:
    for statement in SCHEMA:
        db.execute(statement)


def columns_of(db: Db, table: str) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def parsed(kind: type[Stored], text: str, where: str) -> Stored:
    try:
        found: Stored = adapter(kind).validate_json(text)
    except ValidationError as error:
        raise DamagedRow(f"{where} is damaged ({error.errors()[0]['msg']})") from None
    return found


# A command loads the ledger again as it ends.
parsed_once: Callable[[type, str, str], Any] = lru_cache(maxsize=200_000)(parsed)


def load(db: Db, course: Course, lab: str) -> Ledger:
    """With the rest of the term, if its marks depend on that."""
    if not course.settings.spans_labs:
        return load_alone(db, lab)
    term = load_term(db, course)
    return replace(term.labs.get(lab) or load_alone(db, lab), term=term)


def load_term(db: Db, course: Course) -> TermLedger:
    query = "SELECT DISTINCT lab FROM grader_fact WHERE kind = ?"
    labs = {lab: load_alone(db, lab) for (lab,) in db.execute(query, (Outline.__name__,))}
    return TermLedger(labs, tuple(stock_assignments(db, course.folder, labs)))


def load_alone(db: Db, lab: str) -> Ledger:
    kinds, facts = {kind.__name__: kind for kind in KINDS}, []
    query = "SELECT id, kind, json FROM grader_fact WHERE lab = ? ORDER BY id"
    for id, kind, text in db.execute(query, (lab,)):
        where = f"row {id} of grader_fact, a {kind} of {lab},"
        if kind not in kinds:
            raise DamagedRow(f"{where} is damaged, or from a later grader")
        facts.append(parsed_once(kinds[kind], text, where))
    texts = dict(db.execute("SELECT digest, json FROM grader_findings WHERE lab = ?", (lab,)))

    def findings(digest: str) -> Findings:
        where = f"the row {digest} of grader_findings"
        found: Findings = parsed_once(Findings, texts.get(digest, ""), where)
        return found

    folders = dict(db.execute("SELECT student, folder FROM grader_folder"))
    return Ledger(lab, tuple(facts), findings, folders)


def add(db: Db, lab: str, facts: Iterable[Fact]) -> None:
    rows = ((lab, type(fact).__name__, as_json(fact)) for fact in facts)
    db.executemany("INSERT INTO grader_fact (lab, kind, json) VALUES (?, ?, ?)", rows)


def add_findings(db: Db, lab: str, every: Iterable[Findings]) -> None:
    rows = ((lab, digest_of(text), text) for text in map(as_json, every))
    db.executemany("INSERT OR IGNORE INTO grader_findings VALUES (?, ?, ?)", rows)


def add_folders(db: Db, folders: Mapping[str, str]) -> None:
    db.executemany("INSERT OR IGNORE INTO grader_folder VALUES (?, ?)", folders.items())


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def as_json(entry: object) -> str:
    return storable(json.dumps(entry, ensure_ascii=False, default=plain))


def storable(text: str) -> str:
    """A student's text, or a path, can hold half a character, which no encoding takes."""
    return text.encode(errors="replace").decode()


def plain(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else vars(value)
