"""Finding the student whom a command names."""

import difflib
from collections.abc import Iterable, Mapping

from grader.course.ledger import Ledger
from grader.errors import UsageError
from grader.platforms.downloads import Student, as_id
from grader.text import one_line


def aliases(student: Student, folders: Mapping[str, str]) -> list[str]:
    every = (student.id, folders.get(student.id), student.username, student.email, student.name)
    return [alias.casefold() for alias in every if alias]


def as_typed(asked: str) -> str:
    if not asked.strip():
        raise UsageError("A student's ID cannot be empty.")
    return one_line(as_id(asked))


def find(students: Iterable[Student], folders: Mapping[str, str], asked: str) -> Student | None:
    """By ID, or else by a username, address or name that only one student has."""
    students, asked = list(students), as_typed(asked)
    found = {s.id: s for s in students if s.id == asked} or {
        s.id: s for s in students if asked.casefold() in aliases(s, folders)
    }
    if len(found) > 1:
        labels = " or ".join(student.label for student in found.values())
        raise UsageError(f"{asked} could be {labels}. Give the ID.")
    return next(iter(found.values()), None)


def group_of(ledger: Ledger, asked: str) -> str | None:
    """The ID of the group that a roster has put this student in."""
    groups = {m: id for id, its in ledger.recipients.items() if its.is_group for m in its.members}
    member = find(groups, {}, asked)
    return groups[member] if member else None


def find_sender(students: Iterable[Student], ledger: Ledger, asked: str) -> Student | None:
    """A member is not taken for their group, since what is decided would be all the members'."""
    if not (found := find(students, ledger.folders, asked)) and (id := group_of(ledger, asked)):
        raise UsageError(
            f"{as_typed(asked)} is in a group, which has one record for all its members. "
            f"Give its ID, {id}."
        )
    return found


def nobody(students: Iterable[Student], lab: str, asked: str) -> str:
    labels = {alias: student.label for student in students for alias in aliases(student, {})}
    close = dict.fromkeys(labels[a] for a in difflib.get_close_matches(asked.casefold(), labels))
    hint = f" Close to that: {', '.join(close)}." if close else ""
    return f"{lab} has no work from {as_typed(asked)}.{hint}"
