"""Who has done badly in a lab, or has not handed it in, going by the labs graded so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from grader.course import store
from grader.course.folder import Course
from grader.course.gradebook import read_only
from grader.course.lab_grades import LabGrade, WorkState, has_submissions
from grader.course.records import Record
from grader.course.term import term_of
from grader.platforms.downloads import Student
from grader.runtime.verdicts import Status

LOW_SHARE = 0.5


@dataclass(frozen=True)
class Showing:
    """How one student did in one lab."""

    text: str
    share: float | None = None  # None says nothing either way

    @property
    def is_low(self) -> bool:
        return self.share is not None and self.share < LOW_SHARE


@dataclass(frozen=True)
class Straggler:
    student: Student
    labs: Mapping[str, Showing]

    @property
    def low_labs(self) -> int:
        return sum(showing.is_low for showing in self.labs.values())


def showing_in(grade: LabGrade) -> Showing:
    if grade.record and grade.state != WorkState.EXCUSED:
        return showing_of(grade.record)
    return Showing(grade.state, 0 if grade.state == WorkState.MISSING else None)


def showing_of(record: Record) -> Showing:
    """A late penalty says nothing of what they understand, and nor does an unmarked answer."""
    if record.override.mark:
        earned, out_of = record.final_mark(), record.max_score
    else:
        marked = [a for a in record.answers.values() if a.score is not None]
        earned, out_of = sum(a.score or 0 for a in marked), sum(a.points for a in marked)
    if earned is None or not out_of:
        return Showing("no mark")
    statuses = {mark.status for mark in record.marks.values()}
    is_blank = not earned and statuses == {Status.NOT_ATTEMPTED}
    share = round(earned / out_of, 6)
    return Showing("blank" if is_blank else f"{int(round(100 * share, 4))}%", share)


def stragglers(course: Course, lab: str) -> list[Straggler]:
    """Those who are low in this lab, or in two of the others; the most often low first."""
    with read_only(course) as db:
        term = term_of(course, store.load_term(db, course), datetime.now(UTC))
    labs = [name for name, sheet in term.sheets.items() if has_submissions(sheet) or name == lab]
    everyone = (
        Straggler(its.person.student, {name: showing_in(its.grades[name]) for name in labs})
        for its in term.transcripts
    )
    behind = [one for one in everyone if one.labs[lab].is_low or one.low_labs >= 2]
    return sorted(behind, key=lambda one: (-one.low_labs, one.labs[lab].share or 0))
