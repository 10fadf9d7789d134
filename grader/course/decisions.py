"""Marks that a person gives, other than in formgrader."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from grader.course import store
from grader.course.attempts import senders
from grader.course.deriving import mark_sheet, nothing_graded
from grader.course.facts import Comment, Fact, HandMark, Means
from grader.course.folder import Course
from grader.course.folder_names import with_folders
from grader.course.gradebook import opened
from grader.course.ledger import Ledger
from grader.course.lookup import look_up
from grader.course.publishing import Standing, publish
from grader.course.records import MarkSheet, Record
from grader.course.store import Db
from grader.course.students import as_typed, nobody
from grader.errors import UsageError, warn
from grader.platforms.downloads import Student


def override(
    course: Course,
    lab: str,
    asked: str,
    answer: str,
    score: float | None,
    reason: str,
    *,
    is_new: bool = False,
) -> tuple[str, Standing]:
    """Of one answer's mark, or else of the final one. None withdraws it.

    `is_new` allows a student whom the course has not heard of.
    """
    course.require(lab)
    with opened(course) as db:
        ledger = store.load(db, course, lab)
        if not ledger.outline:
            raise nothing_graded(lab)
        student = student_named(db, course, ledger, asked, is_new=is_new)
        sheet = mark_sheet(course, ledger, only={student.id})
        record = sheet.record_of(student.id)
        mark = hand_mark(sheet, student.id, record, answer, score, Means.OVERRIDE)
        if not (record and record.attempts):
            if answer or (score is None and not record):
                advice = "Leave out --answer, to give the final mark." * bool(answer)
                raise UsageError(f"{lab} has no work from {student.label}. {advice}".strip())
            store.add_folders(db, with_folders(ledger.folders, [student.id]))
            store.add(db, lab, [replace(mark, reason=reason, without_file=student)])
            return student.id, publish(db, course, lab)
        if answer and score is not None and not record.has_verdicts:
            raise UsageError(
                f"{student.label} has no marks for single answers, since the file was not graded. "
                "Leave out --answer, to give the final mark."
            )
        standing = (record.answers[answer].by_hand if answer else record.override).mark
        if score is None and standing and standing.means != Means.OVERRIDE:
            warn(
                f"the mark for {answer} was typed in {standing.means}, so it stays. "
                "Clear it in formgrader."
            )
        store.add(db, lab, [replace(mark, reason=reason)])
        return student.id, publish(db, course, lab)


def student_named(db: Db, course: Course, ledger: Ledger, asked: str, *, is_new: bool) -> Student:
    found = look_up(course, ledger, ledger.term, asked)
    if not (found or ledger.term):
        found = look_up(course, ledger, store.load_term(db, course), asked)
    if found and found.group:
        raise UsageError(
            f"{as_typed(asked)} is in a group, which has one record for all its members. "
            f"Give its name, {found.group}."
        )
    if not (found or is_new):
        raise UsageError(
            f"{nobody(senders(ledger), ledger.lab, asked)} If that is the ID of a student who has "
            "never handed in, add --no-file."
        )
    return found.student if found else Student(as_typed(asked))


@dataclass(frozen=True)
class WrittenMark:
    """What a marker gives for one student's written answer."""

    record: Record
    question: str
    score: float  # on the course's points for it
    comment: str | None = None  # None keeps an earlier one, and "" removes it
    by: str = ""


def add_written_marks(
    course: Course, lab: str, choose: Callable[[MarkSheet], Iterable[WrittenMark]]
) -> Standing:
    """All or none. `choose` sees the marks in the same transaction, so it can find conflicts."""
    course.require(lab)
    with opened(course) as db:
        sheet = mark_sheet(course, store.load(db, course, lab))
        store.add(db, lab, [fact for given in choose(sheet) for fact in facts_of(sheet, given)])
        return publish(db, course, lab)


def facts_of(sheet: MarkSheet, given: WrittenMark) -> Iterator[Fact]:
    record, question = given.record, given.question
    mark = hand_mark(sheet, record.student.id, record, question, given.score, Means.MARKING_PAGE)
    yield replace(mark, by=given.by)
    if given.comment not in (None, record.answers[question].by_hand.comment):
        yield Comment(record.student.id, question, given.comment or None, given.by)


def hand_mark(
    sheet: MarkSheet,
    student: str,
    record: Record | None,
    answer: str,
    score: float | None,
    means: Means,
) -> HandMark:
    """For the file that counts now, on today's points."""
    if answer and answer not in sheet.points:
        raise UsageError(f"{sheet.lab} has no answer {answer}. It has {', '.join(sheet.points)}.")
    most = sheet.points[answer] if answer else sheet.max_score
    if score is not None and not (math.isfinite(score) and 0 <= score <= round(most, 6)):
        raise UsageError(f"{score:g} is not a mark for {answer or sheet.lab}: give 0 to {most:g}.")
    file = record.counted.grading.counted if record and record.counted.grading else ""
    score = None if score is None else min(score, most)
    return HandMark(student, answer, score, most, means, file)
