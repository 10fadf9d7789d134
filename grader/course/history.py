"""How a student's mark came about, for an appeal."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from grader.course import facts, store
from grader.course.attempts import files_of, marked_without_a_file
from grader.course.deriving import mark_sheet
from grader.course.folder import Course
from grader.course.gradebook import opened
from grader.course.ledger import Ledger
from grader.course.lookup import look_up
from grader.course.moves import Listing, listings, shown
from grader.course.records import Record
from grader.course.students import as_typed, find, group_of, nobody
from grader.errors import UsageError
from grader.platforms.downloads import Student
from grader.text import number, one_line, spelled


@dataclass(frozen=True)
class MarkHistory:
    student: Student
    events: list[tuple[datetime, str]]  # oldest first, in the course's zone
    record: Record | None
    excused: list[Student]  # the student, or members of their group


def history(course: Course, lab: str, asked: str) -> MarkHistory:
    """It is also of a student whose work has been withdrawn. It writes nothing."""
    course.require(lab)
    with opened(course) as db:
        ledger = store.load(db, course, lab)
        students = [file.student for d in ledger.every(facts.Delivery) for file in d.files]
        students += marked_without_a_file(ledger).values()
        student = find(students, ledger.folders, asked) or find(
            students, {}, group_of(ledger, asked) or asked
        )
        if not student or course.settings.lab(lab).groups:
            found = look_up(course, ledger, ledger.term, student.id if student else asked)
            student = found.student if found else student
        if not student and as_typed(asked) not in ledger.by_student:
            raise UsageError(nobody(students, lab, asked))
        student = student or Student(as_typed(asked))  # it has an extension, and no work
        sheet = mark_sheet(course, ledger, only={student.id}) if ledger.outline else None
        record = sheet.record_of(student.id) if sheet else None
        listed = listings(db, lab, record.credited[0].id if record else student.id)
    every = sorted([*ledger.facts, *listed], key=lambda fact: fact.time)
    extension = record.lateness.extension if record else None
    describer = FactDescriber(course, ledger, student.id, extension)
    events = [(course.local(f.time), one_line(t)) for f in every for t in describer.describe(f)]
    excused = [sender.student for sender in sheet.excused] if sheet else []
    ids = {each.id for each in (record.credited if record else [student])}
    return MarkHistory(student, events, record, [each for each in excused if each.id in ids])


@dataclass(frozen=True)
class FactDescriber:
    course: Course
    ledger: Ledger
    student: str
    extension: facts.Extension | None  # the one that holds, which may be their group's

    def describe(self, fact: facts.Fact) -> Iterator[str]:
        is_anothers = isinstance(fact, facts.StudentFact) and fact.student != self.student
        if is_anothers and fact is not self.extension:
            return
        match fact:
            case facts.Outline():
                yield from self.outline(fact)
            case facts.EditAccepted():
                yield "An edit to the lab was accepted, though the handout differs"
            case facts.Delivery():
                yield from (self.received(fact, file) for file in files_of([fact], self.student))
            case facts.Worksheet():
                yield from self.worksheet(fact)
            case facts.Withdrawal():
                yield from self.withdrawal(fact)
            case facts.Grading():
                yield self.grading(fact)
            case facts.HandMark():
                what, why = fact.answer or "the final mark", fact.reason and f": {fact.reason}"
                mark = "removed" if fact.score is None else shown(fact.score, fact.out_of)
                yield f"By hand ({fact.means}{fact.by and f', {fact.by}'}), {what} {mark}{why}"
            case facts.ExtraCredit():
                yield f"Extra credit for {fact.answer}: {number(fact.points or 0)}"
            case facts.Comment():
                whose = fact.by and f" by {fact.by}"
                yield f"Comment on {fact.answer}{whose}: {fact.text or '(removed)'}"
            case facts.Extension():
                until = f"until {self.when(fact.due)}" if fact.due else "removed"
                yield f"Extension {until}{fact.reason and f': {fact.reason}'}"
            case Listing():
                yield f"Final mark: {shown(fact.final, fact.out_of) if fact.answers else 'no work'}"

    def when(self, time: datetime) -> str:
        return spelled(self.course.local(time))

    def outline(self, outline: facts.Outline) -> Iterator[str]:
        every = self.ledger.every(facts.Outline)
        place = next(place for place, other in enumerate(every) if other is outline)
        before = every[place - 1] if place else None
        points = ", ".join(f"{name} {points:g}" for name, points in outline.functions.items())
        if outline.handout and not (before and before.handout == outline.handout):
            yield f"Released, with the lab's own points: {points}"
        elif before and before.functions != outline.functions:
            yield f"The lab's own points became: {points}"

    def received(self, delivery: facts.Delivery, file: facts.File) -> str:
        receipt = file.receipt
        remarks = [
            receipt.submitted and f"handed in {self.when(receipt.submitted)}",
            receipt.marked_late and "marked LATE",
            delivery.by_hand and "given with --student",
            f"kept as {file.kept}" if file.kept else f"which {file.problem}",
        ]
        return ", ".join([f"Received {file.path}", *(str(remark) for remark in remarks if remark)])

    def worksheet(self, worksheet: facts.Worksheet) -> Iterator[str]:
        for stamp in worksheet.stamps:
            if stamp.student == self.student and stamp.submitted:
                yield f"Handed in {self.when(stamp.submitted)}, says {worksheet.source}"
        if recipients := worksheet.recipients.get(self.student):
            members = ", ".join(member.label for member in recipients.members) or "nobody in it"
            yield f"The work is that of {members}, says {worksheet.source}"

    def withdrawal(self, withdrawal: facts.Withdrawal) -> Iterator[str]:
        given = next(
            given for given in self.ledger.every(facts.GradeInput) if given.id == withdrawal.of
        )
        if isinstance(given, facts.Delivery):
            paths = [file.path for file in files_of([given], self.student)]
            yield from (
                f"Forgot {p}" for p in paths if p in withdrawal.paths or not withdrawal.paths
            )
        elif isinstance(given, facts.Worksheet) and any(self.worksheet(given)):
            yield f"Forgot {given.source}"

    def grading(self, grading: facts.Grading) -> str:
        files = files_of(self.ledger.every(facts.Delivery), self.student)
        name = next((file.name for file in files if file.digest == grading.counted), "")
        marking = self.ledger.findings(grading.findings).marking
        verdicts = [f"{mark.name} {mark.status}" for mark in marking.marks] or [marking.status]
        return f"Graded {name} [{grading.counted[:16]}]: {', '.join(verdicts)}"
