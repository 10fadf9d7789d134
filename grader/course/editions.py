"""Copies of the labs' sources, so that a lab is graded as it was handed out."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from grader.course.folder import EDITIONS, Course
from grader.errors import GraderError
from grader.labs.content import BUNDLED, SOURCES, Content, sources_under
from grader.writing import write_whole


def sources_in(root: Path, folder: str = "") -> dict[str, bytes]:
    # Git may give them other line ends on another machine.
    return {
        path.relative_to(root).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        if path.suffix in (".py", ".toml") or path.parent.name == "data"
        else path.read_bytes()
        for path in sorted(sources_under(root), key=Path.as_posix)
        if not folder or path.is_relative_to(root / folder)
    }


def name_of(sources: Mapping[str, bytes]) -> str:
    digests = [(name, hashlib.sha256(data).hexdigest()) for name, data in sources.items()]
    return hashlib.sha256(repr(digests).encode()).hexdigest()[:12]


def keep_edition(course: Course, root: Path) -> str:
    """Returns its name, which is a digest: labs that were released alike share one copy."""
    sources = sources_in(root)
    folder = course.folder / EDITIONS / name_of(sources)
    held = sources_in(folder)
    for name, data in sources.items():
        if held.get(name) != data:
            write_whole(folder / name, data)
    return folder.name


def edition_folder(course: Course, lab: str, name: str) -> Path:
    folder = course.folder / EDITIONS / name
    if name_of(sources_in(folder)) == name:
        return folder
    if name_of(sources_in(BUNDLED)) == name:
        keep_edition(course, BUNDLED)
    if name_of(sources_in(folder)) != name:
        raise GraderError(
            f"{folder} is the course's copy of {lab} as it was handed out, and is missing or has "
            f"been changed. Restore it from a backup, or adopt today's with `grader release {lab}`."
        )
    return folder


def is_own(course: Course, lab: str) -> bool:
    return lab in Content((course.folder,)).labs()


def own_version(course: Course, lab: str) -> str:
    """It changes with the lab's folder in the course, and not with the course's other labs."""
    return name_of(sources_in(course.folder, f"{SOURCES}/{lab}"))
