"""Telling the files that a command made from those that it must leave alone."""

import contextlib
import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from grader.course.folder import ATTEMPTS, EDITIONS, GRADEBOOK, SEED, SETTINGS, Course
from grader.course.settings import OwnTable
from grader.errors import UsageError
from grader.runtime.fetching import cache_folder
from grader.writing import write_whole

RESERVED = {
    *(SETTINGS, SEED, ATTEMPTS, EDITIONS, "nbgrader_config.py", ".gitignore", ".lock"),
    *("source", "submitted", "autograded", "notebooks", "baselines", "data"),
    "release",  # all of which is handed out
}


def fingerprint(data: bytes) -> str:
    """A notebook's is of its cells' text, which opening and running it does not change."""
    with contextlib.suppress(ValueError, LookupError, TypeError):
        data = ascii(["".join(cell["source"]) for cell in json.loads(data)["cells"]]).encode()
    return hashlib.sha256(data).hexdigest()[:32]


def require_ours(path: Path, is_ours: Callable[[Path], bool], advice: str = "Move it away") -> None:
    if path.is_file() and path.stat().st_size and not is_ours(path):
        raise UsageError(
            f"{path} exists, and this command did not make it, or it has been edited since. "
            f"It was left as it is. {advice}, and run the command again."
        )


def require_free(course: Course, out: Path, is_ours: Callable[[Path], bool]) -> None:
    """For a path that the instructor chose."""
    if is_the_courses(course, out.resolve()):
        raise UsageError(f"{out} is among the course's own files. Choose another --out.")
    require_ours(out, is_ours, "Choose another --out")


def trace_of(export: bytes) -> Path:
    return cache_folder() / "exports" / fingerprint(export)


def write_export(course: Course, out: Path, data: bytes) -> None:
    """It looks just like a roster with marks from elsewhere, so its fingerprint is kept."""

    def is_ours(path: Path) -> bool:
        return (held := path.read_bytes()) == data or trace_of(held).exists()

    require_free(course, out, is_ours)
    write_whole(trace_of(data), b"")
    if out.exists() and not out.is_file():
        out.write_bytes(data)  # such as /dev/stdout, which must not be replaced
    else:
        write_whole(out.resolve(), data)


def is_the_courses(course: Course, path: Path) -> bool:
    topics = course.settings.topics
    data = course.settings.corpus, topics.file if isinstance(topics, OwnTable) else ""
    if path in {(course.folder / name).resolve() for name in data if name}:
        return True
    top = path.relative_to(course.folder).parts[0].lower() if course.folder in path.parents else ""
    return top in RESERVED or top.startswith(GRADEBOOK)
