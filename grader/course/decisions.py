"""A mark that a person gives from the command line."""

import math

from grader.course import store
from grader.course.attempts import senders
from grader.course.deriving import mark_sheet, nothing_graded
from grader.course.facts import HandMark, Means
from grader.course.folder import Course
from grader.course.gradebook import opened
from grader.course.publishing import Standing, publish
from grader.course.students import find_sender, nobody
from grader.errors import UsageError, warn


def override(
    course: Course, lab: str, asked: str, answer: str, score: float | None, reason: str
) -> tuple[str, Standing]:
    """Of one answer's mark, or else of the final one. None withdraws it."""
    course.require(lab)
    with opened(course) as db:
        ledger = store.load(db, lab)
        if not (students := senders(ledger)):
            raise nothing_graded(lab)
        if not (student := find_sender(students, ledger, asked)):
            raise UsageError(nobody(students, lab, asked))
        sheet = mark_sheet(course, ledger, only={student.id})
        [record] = sheet.records
        if answer and answer not in sheet.points:
            raise UsageError(f"{lab} has no answer {answer}. It has {', '.join(sheet.points)}.")
        most = sheet.points[answer] if answer else sheet.max_score
        if score is not None and not (math.isfinite(score) and 0 <= score <= round(most, 6)):
            raise UsageError(f"{score:g} is not a mark for {answer or lab}: give 0 to {most:g}.")
        if answer and score is not None and not record.has_verdicts:
            raise UsageError(
                f"{student.label} has no marks for single answers, since the file was not graded. "
                "Leave out --answer, to give the final mark."
            )
        standing = (record.answers[answer].by_hand if answer else record.override).mark
        if score is None and standing and standing.means == Means.FORMGRADER:
            warn(f"the mark for {answer} was typed in formgrader, so it stays. Clear it there.")
        file = record.counted.grading.counted if record.counted.grading else ""
        score = None if score is None else min(score, most)
        store.add(
            db, lab, [HandMark(student.id, answer, score, most, Means.OVERRIDE, file, reason)]
        )
        return student.id, publish(db, course, lab)
