"""Reading a lab's marks: the grader's, with formgrader's, overrides and late penalties applied."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.course.folder import Course
from grader.course.lateness import Lateness, lateness_of, preferred
from grader.course.store import (
    Attempt,
    Db,
    Decisions,
    Dossier,
    Folders,
    Graded,
    Outline,
    Override,
    load,
    transaction,
)
from grader.errors import UsageError
from grader.intake.platforms import Receipt, Student
from grader.marking.results import FileStatus, Mark, Marking
from grader.names import checkpoint_id


@dataclass(frozen=True)
class Answer:
    """One function or written question, for one student."""

    name: str
    points: float
    mark: Mark | None  # the grader's verdict on a function, with the code and the diagnosis
    text: str  # a written answer
    auto: float | None
    manual: float | None  # from formgrader or `grader override`
    extra: float  # formgrader's extra credit
    reason: str  # for an override
    comment: str  # typed in formgrader
    look_again: bool  # it was marked by hand, and then the student resubmitted

    @property
    def score(self) -> float | None:
        """None until it is marked."""
        score = self.auto if self.manual is None else self.manual
        return None if score is None else score + self.extra


@dataclass(frozen=True)
class Record:
    student: Student
    folder: str  # their ID in nbgrader: unique, and safe in a path or a URL
    status: str  # graded, unreadable, wrong_lab, grader_error, or not_graded (yet)
    attempt: Attempt | None  # the one that counts
    attempts: tuple[Attempt, ...]  # all of them, the preferred first
    answers: Mapping[str, Answer]  # the functions, then the written questions
    lateness: Lateness
    override: Override | None  # of the final mark; no penalty is taken from it
    notes: tuple[str, ...]
    concerns: tuple[str, ...]  # what needs a person

    @property
    def max_score(self) -> float:
        return sum(answer.points for answer in self.answers.values())

    @property
    def raw_score(self) -> float | None:
        """Before any penalty, or override of the final mark."""
        scores = [a.score for a in self.answers.values() if a.points or a.score is not None]
        if None in scores or (self.status != "graded" and not scores):
            return None
        return round(sum(score or 0.0 for score in scores), 6)

    @property
    def penalty(self) -> float:
        owed = 0.0 if self.override else self.lateness.share * self.max_score
        raw = self.raw_score or 0.0
        return round(raw if owed and self.lateness.share == 1 else min(owed, raw), 6)

    @property
    def score(self) -> float | None:
        """The final mark. None is not a zero: there is no mark yet."""
        if self.override:
            return self.override.score
        return None if self.raw_score is None else round(self.raw_score - self.penalty, 6)


@dataclass(frozen=True)
class MarkSheet:
    course: Course
    lab: str
    outline: Outline
    points: Mapping[str, float]  # the course's, for each function and written question
    records: tuple[Record, ...]  # in order of ID
    unclaimed: tuple[str, ...] = ()  # IDs with an extension, and no work

    @property
    def max_score(self) -> float:
        return sum(self.points.values())


class Typed(NamedTuple):
    """What nbgrader holds for one cell."""

    score: float | None = None
    extra: float | None = None
    unresolved: bool = False
    comment: str | None = None


def read_marks(course: Course, lab: str) -> MarkSheet:
    course.sources.folder(lab)
    with transaction(course) as db:
        sheet = load_marks(db, course, lab)
    if not sheet.records:
        raise ungraded(lab)
    return sheet


def ungraded(lab: str) -> UsageError:
    return UsageError(f"Nothing has been graded for {lab}. Run `grader grade {lab} PATH` first.")


def points_of(course: Course, lab: str, outline: Outline) -> dict[str, float]:
    return course.points(lab, {**outline.functions, **dict.fromkeys(outline.questions, 0.0)})


def cell_of(outline: Outline, name: str) -> str:
    """The nbgrader ID of the cell that carries an answer's points."""
    return checkpoint_id(name) if name in outline.functions else name


def load_marks(db: Db, course: Course, lab: str) -> MarkSheet:
    if not (outline := load(db, Outline, lab).get("")):
        raise ungraded(lab)
    sheet = MarkSheet(course, lab, outline, points_of(course, lab, outline), ())
    folders = load(db, Folders, "").get("", Folders()).by_student
    graded, decisions = load(db, Graded, lab), load(db, Decisions, lab)
    typed = typed_in_formgrader(db, lab)
    records = [
        record_of(
            sheet,
            dossier,
            folders[id],
            graded.get(id),
            decisions.get(id, Decisions()),
            typed[folders[id]],
        )
        for id, dossier in sorted(load(db, Dossier, lab).items())
        if not all(attempt.forgotten for attempt in dossier.attempts)
    ]
    extended = {id for id, made in decisions.items() if any(e.due for e in made.extensions[-1:])}
    unclaimed = sorted(extended - {record.student.id for record in records})
    return replace(sheet, records=tuple(records), unclaimed=tuple(unclaimed))


def typed_in_formgrader(db: Db, lab: str) -> dict[str, dict[str, Typed]]:
    joins = """
        JOIN base_cell cell ON cell.id = typed.cell_id
        JOIN submitted_notebook notebook ON notebook.id = typed.notebook_id
        JOIN submitted_assignment submission ON submission.id = notebook.assignment_id
        JOIN assignment ON assignment.id = submission.assignment_id AND assignment.name = ?"""
    found: dict[str, dict[str, Typed]] = defaultdict(lambda: defaultdict(Typed))
    for student, cell, *values in db.execute(
        f"""SELECT student_id, cell.name, manual_score, extra_credit, needs_manual_grade
        FROM grade typed {joins} WHERE manual_score IS NOT NULL OR extra_credit""",
        (lab,),
    ):
        found[student][cell] = Typed(*values)
    for student, cell, comment in db.execute(
        f"""SELECT student_id, cell.name, manual_comment
        FROM comment typed {joins} WHERE manual_comment != ''""",
        (lab,),
    ):
        found[student][cell] = found[student][cell]._replace(comment=comment)
    return found


def record_of(
    sheet: MarkSheet,
    dossier: Dossier,
    folder: str,
    graded: Graded | None,
    decisions: Decisions,
    typed: Mapping[str, Typed],
) -> Record:
    if graded and dossier.attempts[graded.counted].forgotten:
        graded = None
    marking = graded.marking if graded else Marking(FileStatus.NOT_GRADED)
    marks = {mark.name: mark for mark in marking.marks}
    latest = {override.name: override for override in decisions.overrides}
    overrides = {name: o for name, o in latest.items() if o.score is not None}
    answers = {}
    for name, points in sheet.points.items():
        mark, cell = marks.get(name), typed[cell_of(sheet.outline, name)]
        free = name in sheet.outline.questions and not points and marking.status == "graded"
        override = overrides.get(name)
        answers[name] = Answer(
            name=name,
            points=points,
            mark=mark,
            text=graded.written.get(name, "") if graded else "",
            auto=mark.score(points) if mark else 0.0 if free else None,
            manual=cell.score,
            extra=cell.extra or 0.0,
            reason=override.reason if override and override.score == cell.score else "",
            comment=typed[name].comment or "",
            look_again=bool(cell.unresolved),
        )
    attempts = tuple(preferred(sheet.course, sheet.lab, decisions, dossier.attempts))
    attempt = next((a for a in attempts if graded and a.arrival == graded.counted), None)
    receipt = attempt.receipt if attempt else Receipt()
    record = Record(
        student=dossier.student,
        folder=folder,
        status=marking.status,
        attempt=attempt,
        attempts=attempts,
        answers=answers,
        lateness=lateness_of(sheet.course, sheet.lab, decisions, receipt),
        override=overrides.get(""),
        notes=marking.notes,
        concerns=marking.concerns,
    )
    if record.override:  # a person has looked
        record = replace(record, notes=marking.concerns + marking.notes, concerns=())
    return replace(record, concerns=(*record.concerns, *concerns(sheet, record, graded)))


def concerns(sheet: MarkSheet, record: Record, graded: Graded | None) -> Iterator[str]:
    again, answers = f"Run `grader grade {sheet.lab}`.", record.answers.values()
    if tuple(a.arrival for a in record.attempts) != (graded.considered if graded else ()):
        yield f"The file that should count has not been graded yet. {again}"
    elif record.status == "graded" and (
        new := [name for name in sheet.outline.functions if not record.answers[name].mark]
    ):
        yield f"The lab has gained {', '.join(new)} since this was graded. {again}"
    if record.override:
        if record.attempt and record.attempt.digest != record.override.digest:
            yield "Resubmitted since the final mark was overridden. Override it again, or --remove."
        return
    if names := [a.name for a in answers if a.look_again]:
        yield f"Resubmitted since these were marked by hand, so look again: {', '.join(names)}."
    if names := [a.name for a in answers if (a.manual or 0) > a.points]:
        yield f"Marked by hand above the points that they now carry: {', '.join(names)}."
    waiting = [name for name in sheet.outline.questions if record.answers[name].score is None]
    if waiting and record.status == "graded":
        yield f"Written answers to mark in formgrader: {', '.join(waiting)}."
    if record.lateness.marked_late and not record.lateness.extension:
        yield "Canvas marks it LATE, but gives no time. Nothing was deducted."
