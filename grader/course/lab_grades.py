"""Where each student of the term stands in one lab, whether or not they have work in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import PurePath

from grader.course.allowances import Allowances
from grader.course.class_list import Person
from grader.course.facts import Delivery
from grader.course.records import MarkSheet, Record
from grader.intake.submissions import CODE, stem


class WorkState(StrEnum):
    GRADED = "graded"
    UNGRADED = "ungraded"  # there is work, or may be, and it has no mark: there is then no total
    MISSING = "missing"  # 0 in the total
    EXCUSED = "excused"  # left out of it
    NOT_DUE = "not due"  # left out of it


@dataclass(frozen=True)
class LabGrade:
    """One student's, for one lab."""

    state: WorkState
    mark: float | None = None  # if it is graded
    record: Record | None = None
    why: str = ""  # it is ungraded


def has_submissions(sheet: MarkSheet) -> bool:
    return not all(record.has_no_file for record in sheet.records)


def is_collected(sheet: MarkSheet, allowances: Allowances) -> bool:
    """Whether the class's work has come. A few students' own files say nothing of the others."""
    if not (ledger := next((its for its in allowances.ledgers if its.lab == sheet.lab), None)):
        return has_submissions(sheet)  # nbgrader's
    class_list = allowances.class_list
    senders = (record.student.id for record in sheet.records if record.attempts)
    did = {person for id in senders for person in class_list.owners[sheet.lab, id]}
    return any(map(is_download, ledger.deliveries)) or len(did) > len(class_list.people) / 2


def is_download(delivery: Delivery) -> bool:
    """A lone file is one student's, as is a folder or a zip that is named for them."""
    name = PurePath(delivery.source).name
    is_ones_own = {file.student.id for file in delivery.files} == {stem(name)}
    return not (delivery.by_hand or is_ones_own or name.lower().endswith(CODE))


def grades_in(
    sheet: MarkSheet, allowances: Allowances, due: datetime | None, now: datetime
) -> Iterator[tuple[Person, LabGrade]]:
    lab, class_list, records = sheet.lab, allowances.class_list, defaultdict(list)
    for record in sheet.records:
        for person in class_list.owners[lab, record.student.id]:
            records[person].append(record)
    excused, graded = set(class_list.excused_from(lab, due)), is_collected(sheet, allowances)
    stray = any(is_stray(allowances, lab, record) for record in sheet.records)

    def with_no_work(person: Person) -> LabGrade:
        deadline = allowances.deadline(lab, class_list.partners(lab, person))
        if lab not in class_list.work:  # nbgrader's, to which no allowance of ours applies
            is_open = due >= now if due else not graded
        elif deadline.due:
            is_open = not deadline.is_missed_at(now)
        else:
            until = deadline.extension and deadline.extension.due
            is_open = not graded or bool(until and sheet.course.local(until) >= now)
        if is_open:
            return LabGrade(WorkState.NOT_DUE)
        if stray or not graded:
            why = "has work that may be theirs" if stray else "has no download graded yet"
            return LabGrade(WorkState.UNGRADED, why=f"{lab} {why}")
        return LabGrade(WorkState.MISSING)

    for person in class_list.people:
        if person in excused:
            yield person, LabGrade(WorkState.EXCUSED, None, next(iter(records[person]), None))
        else:
            yield (
                person,
                grade_of(lab, records[person]) if records[person] else with_no_work(person),
            )


def is_stray(allowances: Allowances, lab: str, record: Record) -> bool:
    """Whether it may be the work of someone who seems to have none."""
    if record.recipients and record.recipients.is_group and not record.recipients.members:
        return False  # the group's later file came under another ID
    owners = allowances.class_list.owners[lab, record.student.id]
    return not owners or any(person.unmatched for person in owners)


def grade_of(lab: str, records: Sequence[Record]) -> LabGrade:
    record, *others = records
    if others:
        ids = " and ".join(each.student.id for each in records)
        why = f"has work of theirs under both {ids}: `grader forget` one"
    elif record.awaits_time:
        why = "may be late, and has no time on record"
    elif (mark := record.final_mark()) is None or record.counted.due_a_grading:
        why = "has no mark yet"
    else:
        return LabGrade(WorkState.GRADED, mark, record)
    return LabGrade(WorkState.UNGRADED, None, record, f"{lab} {why}")
