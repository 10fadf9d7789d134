"""The names of students' folders, which are also their IDs in nbgrader."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # on Windows


def with_folders(known: Mapping[str, str], students: Iterable[str]) -> dict[str, str]:
    """A name for each new student that is safe in a path and a URL, and unique in any case."""
    folders, taken = dict(known), {folder.lower() for folder in known.values()}
    copies: dict[str, int] = {}
    new = set(students) - set(known)
    # An ID that is safe as it stands has the first claim to itself.
    for student in sorted(new, key=lambda id: (safe_name(id) != id, id)):
        folder = base = safe_name(student)
        while folder.lower() in taken or (folder != student and folder in new):
            copies[base] = copies.get(base, 1) + 1
            folder = f"{base}-{copies[base]}"
        taken.add(folder.lower())
        folders[student] = folder
    return folders


def safe_name(student: str) -> str:
    letters = unicodedata.normalize("NFKD", student).encode("ascii", "ignore").decode()
    name = re.sub(r"[^\w.@-]+", "_", letters)[:60].strip("_.@-") or "student"
    return f"student_{name}" if RESERVED.match(name) else name
