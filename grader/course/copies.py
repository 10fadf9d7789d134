"""The course's copy of each file that was handed in. A file that it has is not unpacked again."""

import hashlib
import json
import re
from typing import NamedTuple

from grader.course.folder import ATTEMPTS, Course
from grader.intake.uploads import Unreadable, Upload
from grader.marking.cache import read_sealed, write_sealed
from grader.writing import write_whole

SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,8}\Z")
INDEX_FORMAT = "copies 1"


class Copy(NamedTuple):
    path: str  # within the course folder; empty if the file could not be opened
    problem: str  # why not
    digest: str


def contents(upload: Upload) -> tuple[bytes, str, str]:
    """The bytes or else the problem, and a digest of that."""
    try:
        data = upload.read()
    except Unreadable as error:
        return b"", str(error), hashlib.sha256(ascii((upload.name, error)).encode()).hexdigest()
    return data, "", hashlib.sha256(data).hexdigest()


class Copies:
    """One lab's. Their index is in the course's cache, and only ever saves work."""

    def __init__(self, course: Course, lab: str) -> None:
        self.folder, self.lab, self.index = course.folder, lab, course.cache / f"{lab}.copies"
        known = json.loads(read_sealed(self.index, INDEX_FORMAT) or "[{}, {}]")
        self.digests: dict[str, str] = known[0]  # by the digest of the packed file
        self.states: dict[str, str] = known[1]  # by copy, from when it was last seen to be right

    def keep(self, upload: Upload, student_folder: str) -> Copy:
        """A copy that is missing or damaged is written again."""
        suffix = match[0].lower() if (match := SUFFIX.search(upload.name)) else ""

        def copy_with(digest: str) -> Copy:
            return Copy(f"{ATTEMPTS}/{student_folder}/{self.lab}/{digest[:16]}{suffix}", "", digest)

        packed = upload.packed_digest()
        if packed in self.digests and self.is_untouched(copy := copy_with(self.digests[packed])):
            return copy
        data, problem, digest = contents(upload)
        if problem:
            return Copy("", problem, digest)
        if not self.is_untouched(copy := copy_with(digest)):
            path = self.folder / copy.path
            if not (path.is_file() and path.read_bytes() == data):
                write_whole(path, data)
            self.states[copy.path] = self.state_of(copy)
        if packed:
            self.digests[packed] = digest
        return copy

    def state_of(self, copy: Copy) -> str:
        """A program can set a file's date back, but not its `ctime`."""
        status = (self.folder / copy.path).stat()
        return f"{copy.digest} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def is_untouched(self, copy: Copy) -> bool:
        try:
            return self.states.get(copy.path) == self.state_of(copy)
        except OSError:
            return False

    def save_index(self) -> None:
        write_sealed(self.index, INDEX_FORMAT, json.dumps([self.digests, self.states]).encode())
