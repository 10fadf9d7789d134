"""One run at a time in a course."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from grader.course.folder import Course
from grader.errors import warn


@contextmanager
def alone_in(course: Course) -> Iterator[None]:
    """The system releases the lock when its holder dies, so a killed run leaves none behind."""
    lock = FileLock(course.folder / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        warn("another run is using this course. Waiting for it to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
