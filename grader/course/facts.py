"""What a course records. A fact is added with its time, and is never changed or removed.

Each class is stored as JSON under its own name, so a new field needs a default.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from uuid import uuid4

from grader.marking.results import Marking
from grader.platforms.downloads import Parts, Receipt, Student
from grader.platforms.platform import Recipients
from grader.text import one_line


@dataclass(frozen=True, kw_only=True)
class Fact:
    time: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)


@dataclass(frozen=True)
class Handout:
    """The version that students hold."""

    workshop: bool
    own: str  # the edition of the course's own sources
    notebook: str  # its fingerprint
    checks: Mapping[str, str]  # a digest of each function's checkpoint
    presumed: bool = False  # an earlier format kept no sources, so later ones stand in
    skipped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outline(Fact):
    """A lab, as it was released, or graded after an edit."""

    title: str
    stem: str
    functions: Mapping[str, float]  # with the lab's own points
    questions: Mapping[str, str]  # with the text that asks each
    reveals: tuple[str, ...]  # the labs whose answers it hands out
    key: str  # changes with the lab and its points
    edition: str  # of the bundled labs
    handout: Handout | None  # None until it is released
    wrote: tuple[str, ...]  # the fingerprints of its files in source/ and release/
    skipped: tuple[str, ...] = ()  # functions and questions, which are not among those above
    # An earlier grader kept neither of these.
    exam_key: str = ""
    own_version: str = ""  # of the lab's folder in the course, if it has one


@dataclass(frozen=True)
class EditAccepted(Fact):
    """The instructor has seen what an edit costs those who followed the handout."""

    own: str


@dataclass(frozen=True)
class File:
    """One file of a delivery."""

    student: Student
    parts: Parts
    kept: str  # the copy, within the course folder; empty if it could not be opened
    problem: str  # why not
    digest: str
    receipt: Receipt
    dated: datetime  # the platform's time, or else the file's: only good for ordering

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        return one_line(Path(self.parts[-1]).name)


@dataclass(frozen=True)
class GradeInput(Fact):
    """What was given to `grader grade`, and `grader forget` can withdraw."""

    source: str  # its absolute path; empty if an earlier format did not keep that
    id: str = field(default_factory=lambda: uuid4().hex, compare=False, kw_only=True)


@dataclass(frozen=True)
class Delivery(GradeInput):
    """One zip, folder or file."""

    files: tuple[File, ...]  # a student's later ones last
    by_hand: bool = False  # --student said whose they are


@dataclass(frozen=True)
class SubmissionTime:
    student: str
    delivery: str
    submitted: datetime | None  # None if the roster has no time that can be read


@dataclass(frozen=True)
class Worksheet(GradeInput):
    """What a roster says that a download does not."""

    stamps: tuple[SubmissionTime, ...]
    recipients: Mapping[str, Recipients]  # where they are not simply the sender
    along_with: tuple[str, ...] = ()  # it stands and falls with these deliveries
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a person's other IDs
    other_rows: tuple[tuple[str, ...], ...] = ()  # the IDs of each student who has no work


@dataclass(frozen=True)
class Withdrawal(Fact):
    of: str
    paths: tuple[str, ...] = ()  # if only some of a delivery's files


@dataclass(frozen=True)
class Regrade(Fact):
    """From here on, nothing counts that was marked earlier with another version of the lab."""

    key: str


@dataclass(frozen=True)
class StudentFact(Fact):
    student: str


@dataclass(frozen=True)
class Findings:
    """What the grader found in one file. Being large, it is stored once, under its digest."""

    marking: Marking
    written: Mapping[str, str]


@dataclass(frozen=True)
class Grading(StudentFact):
    considered: tuple[str, ...]  # the files' digests, in order of preference
    counted: str
    findings: str
    key: str  # of the exam; empty if an earlier format did not keep it
    passed_over: Mapping[str, str] = field(default_factory=dict)  # each preferred file, and why
    damaged: tuple[str, ...] = ()  # those of them that were meant to be notebooks
    sandboxed: bool = True


class Means(StrEnum):
    OVERRIDE = "override"
    FORMGRADER = "formgrader"
    MARKING_PAGE = "marking page"


@dataclass(frozen=True)
class HandMark(StudentFact):
    answer: str  # a function or written question; empty for the final mark
    score: float | None  # None withdraws an earlier one
    out_of: float | None  # None if the marker may have had other points in mind
    means: Means
    file: str  # the digest of the one that counted then
    reason: str = ""
    by: str = ""  # who gave it, if that is known
    without_file: Student | None = None  # whose final mark it is, if they had handed in nothing


@dataclass(frozen=True)
class ExtraCredit(StudentFact):
    answer: str
    points: float | None


@dataclass(frozen=True)
class Comment(StudentFact):
    answer: str
    text: str | None
    by: str = ""


@dataclass(frozen=True)
class Extension(StudentFact):
    due: datetime | None  # None withdraws an earlier one
    reason: str


KINDS: tuple[type[Fact], ...] = (
    *(Outline, EditAccepted, Delivery, Worksheet, Withdrawal, Regrade),
    *(Grading, HandMark, ExtraCredit, Comment, Extension),
)
