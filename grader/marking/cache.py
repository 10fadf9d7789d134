"""Results kept from earlier runs. A file that is stale or damaged is as good as absent."""

import contextlib
import hashlib
from dataclasses import dataclass, fields
from pathlib import Path

from pydantic import TypeAdapter

from grader.answers.work import Work
from grader.marking.results import FileStatus, Marking
from grader.runtime.verdicts import Status
from grader.writing import write_whole

MARKING = TypeAdapter(Marking)


def seal(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).hexdigest().encode()


def read_sealed(path: Path, key: str) -> bytes | None:
    try:
        contents = path.read_bytes()
    except OSError:
        return None
    return contents[64:] if contents[:64] == seal(key, contents[64:]) else None


def write_sealed(path: Path, key: str, data: bytes) -> None:
    with contextlib.suppress(OSError):  # a full disk costs time, and nothing else
        write_whole(path, seal(key, data) + data)


@dataclass(frozen=True)
class MarkingCache:
    folder: Path | None
    conditions: str  # all but the work that a mark depends on

    def key(self, work: Work) -> str:
        facts = [getattr(work, field.name) for field in fields(work) if field.compare]
        facts[0] = [(statement.source, statement.provided) for statement in work.statements]
        ordered = [sorted(fact) if isinstance(fact, frozenset) else fact for fact in facts]
        return hashlib.sha256(repr((self.conditions, ordered)).encode()).hexdigest()[:40]

    def get(self, key: str) -> Marking | None:
        data = self.folder and read_sealed(self.folder / key, key)
        return MARKING.validate_json(data) if data else None

    def put(self, key: str, marking: Marking) -> None:
        """Not a timeout or anything undecided: the machine may have had a part in those."""
        unsettled = any(mark.status in (Status.TIMEOUT, Status.UNDECIDED) for mark in marking.marks)
        if self.folder and marking.status == FileStatus.GRADED and not unsettled:
            write_sealed(self.folder / key, key, MARKING.dump_json(marking))
