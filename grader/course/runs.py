"""The commands that can change which file counts: `grade`, `forget` and `extend`.

Each adds all of its facts at its end, in one transaction, so a killed run changes no mark. Its
markings stay in the cache, and the next run has only the rest to do.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from grader.course import store
from grader.course.attempts import handed_in, senders
from grader.course.deliveries import receive
from grader.course.deriving import mark_sheet, nothing_graded
from grader.course.facts import Delivery, Extension, Fact, Regrade, SubmissionTime, Worksheet
from grader.course.folder import Course
from grader.course.gradebook import create_gradebook, explained, opened, read_ledger
from grader.course.grading import GradingRequest, is_settled, requests_for
from grader.course.lab_grader import LabGrader, Options
from grader.course.ledger import Ledger
from grader.course.locking import alone_in
from grader.course.lookup import look_up
from grader.course.publishing import Standing
from grader.course.records import Record
from grader.course.students import as_typed, find, nobody
from grader.course.withdrawals import withdrawals
from grader.course.worksheets import read_worksheet
from grader.errors import UsageError, warn
from grader.platforms.downloads import Student
from grader.platforms.rosters import Roster
from grader.text import spelled

TYPED = "`grader handed-in`"  # in place of a roster's path
NOBODYS = "Any student might call a file that, so it was not graded. Give it with --student ID."


@dataclass(frozen=True)
class RunSummary:
    standing: Standing
    students: Collection[str]  # whom the command was about
    deliveries: Sequence[Delivery] = ()  # that it took in, or withdrew
    problems: Sequence[tuple[str, str]] = ()  # whose, and what; beside those on record
    outdated: int = 0  # how many others were graded with another version of the lab

    @property
    def records(self) -> list[Record]:
        return [
            record
            for record in self.standing.sheet.records
            if any(each.student.id in self.students for each in (record, *record.superseded))
        ]


def grade(
    course: Course,
    lab: str,
    paths: Sequence[Path],
    options: Options,
    student: str | None = None,
    roster: Roster | None = None,
) -> RunSummary:
    """With no paths and no roster, everyone's kept files are graded again."""
    if student is not None and not paths:
        raise UsageError("--student says whose a file is, so give the file too.")
    options = replace(options, workers=replace(options.workers, hidden=tuple(paths)))
    with alone_in(course), explained(course):
        before = read_ledger(course, lab)
        if not paths and not before.deliveries:
            raise nothing_graded(lab)
        lab_grader = LabGrader(course, before, options)
        exam, made = lab_grader.exam, lab_grader.registration
        create_gradebook(course)
        sender = None if student is None else sender_named(course, before, student)
        intake = receive(course, before, paths, exam.stem, sender)
        ledger = replace(before, folders=intake.folders).plus([made.outline] if made else [])

        regrade = not paths and not roster
        facts: list[Fact] = [*intake.new]
        problems = [(path, NOBODYS) for path in intake.nobodys]
        if roster:
            worksheets, more = from_roster(course, ledger.plus(facts), roster, intake.deliveries)
            facts, problems = [*facts, *worksheets], problems + more
        if regrade and any(g.key != exam.key for its in before.gradings.values() for g in its):
            facts.append(Regrade(exam.key))

        ledger, ids = ledger.plus(facts), students_in(intake.deliveries)
        everyone = handed_in(ledger, None if regrade or roster else ids)

        def is_due(request: GradingRequest) -> bool:
            if request.student in ids:
                return not is_settled(request, ledger, exam, options.workers)
            return regrade or not request.latest(ledger)

        requests = list(filter(is_due, requests_for(course, ledger, everyone)))
        standing = lab_grader.mark_and_record(facts, requests, made, intake.folders)
    outdated = standing.sheet.graded_other_than_with(exam.key)
    return RunSummary(standing, ids or everyone.keys(), intake.deliveries, problems, outdated)


def students_in(deliveries: Iterable[Delivery]) -> set[str]:
    return {file.student.id for delivery in deliveries for file in delivery.files}


def from_roster(
    course: Course, ledger: Ledger, roster: Roster, along_with: Sequence[Delivery]
) -> tuple[list[Worksheet], list[tuple[str, str]]]:
    """What there is to record, and the problems."""
    sheet = mark_sheet(course, ledger)
    matched = read_worksheet(sheet, ledger, roster, along_with)
    labels = {record.student.id: record.student.label for record in sheet.every_record}
    unplaced = [(labels[id], f"This student {p}.") for id, p in matched.matches.unplaced.items()]
    new = matched.worksheet
    has_news = new.stamps or new.recipients or new.aliases or new.other_rows
    return [new] if has_news else [], [*matched.problems, *unplaced]


def sender_named(course: Course, ledger: Ledger, asked: str) -> Student:
    """One who is not known starts a new record."""
    if found := look_up(course, ledger, ledger.term, asked):
        return found.student
    if students := senders(ledger):
        warn(f"{nobody(students, ledger.lab, asked)} This is kept as a new student's work.")
    return Student(as_typed(asked))


def forget(
    course: Course, lab: str, paths: Sequence[Path], options: Options, student: str | None = None
) -> RunSummary:
    """Withdraw one delivery for each path."""
    with alone_in(course), explained(course):
        ledger = before = read_ledger(course, lab)
        if student is not None:
            students = senders(ledger)
            if not (found := find(students, ledger.folders, student)):
                raise UsageError(nobody(students, lab, student))
            student = found.id
        for path in dict.fromkeys(paths):
            if not (found_here := withdrawals(ledger, path, student)):
                raise UsageError(
                    f"{path} does not count for {lab}: it was never graded, or is forgotten "
                    f"already. Nothing was changed. `grader history {lab} STUDENT` lists a "
                    "student's deliveries."
                )
            ledger = ledger.plus(found_here)
        left = {delivery.id: set(delivery.files) for delivery in ledger.deliveries}
        gone = [
            replace(delivery, files=files)
            for delivery in before.deliveries
            if (files := tuple(f for f in delivery.files if f not in left.get(delivery.id, ())))
        ]
        stamps = (s for w in before.worksheets if w not in ledger.worksheets for s in w.stamps)
        ids = students_in(gone) | {stamp.student for stamp in stamps}
        facts = ledger.facts[len(before.facts) :]
        return RunSummary(LabGrader(course, before, options).settle(facts, ids), ids, gone)


def extend(
    course: Course, lab: str, student: str, due: datetime | None, reason: str, options: Options
) -> RunSummary | None:
    """None if the lab has no record yet. An extension waits for work under that very ID."""
    course.require(lab)
    with alone_in(course), explained(course):
        create_gradebook(course)
        ledger = read_ledger(course, lab)
        found = look_up(course, ledger, ledger.term, student)
        id = found.student.id if found else as_typed(student)
        if found and found.group:
            warn(f"this is for all of the group {found.group}.")
        if due and not course.due(lab):
            warn(f"{lab} has no due date, so no work is late, with or without an extension.")
        extension = Extension(id, due and course.local(due), reason)
        if not ledger.outline:
            with opened(course) as db:
                store.add(db, lab, [extension])
            return None
        return RunSummary(LabGrader(course, ledger, options).settle([extension], {id}), {id})


def record_time(
    course: Course, lab: str, student: str, time: datetime, options: Options
) -> RunSummary:
    """When the student's latest file was handed in, where the platform's download does not say."""
    if time > datetime.now(UTC):
        raise UsageError(f"{spelled(time)} is still to come.")
    with alone_in(course), explained(course):
        ledger = read_ledger(course, lab)
        found = look_up(course, ledger, ledger.term, student)
        id = found.student.id if found else as_typed(student)
        work = handed_in(ledger, {id}).get(id)
        if not (work and work.attempts):
            raise UsageError(nobody(senders(ledger), lab, student))
        latest = next((a for a in work.attempts if not a.by_hand), work.attempts[0])
        if latest.file.receipt.submitted:
            raise UsageError(
                f"The download says when {work.student.label} handed in. To forgive lateness, use "
                "`grader extend`."
            )
        wall_clock = course.local(time).replace(tzinfo=None)  # as a roster's times are
        stamps = tuple(SubmissionTime(id, delivery, wall_clock) for delivery in latest.deliveries)
        typed = Worksheet(TYPED, stamps, {})
        return RunSummary(LabGrader(course, ledger, options).settle([typed], {id}), {id})
