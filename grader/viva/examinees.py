"""Who gets a sheet, and which code is theirs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.course import store
from grader.course.class_list import ClassList
from grader.course.gradebook import opened
from grader.course.records import MarkSheet, Record
from grader.marking.results import Mark
from grader.platforms.downloads import Student


@dataclass(frozen=True)
class Examinee:
    student: Student
    marks: Mapping[str, Mark] = field(default_factory=dict)  # with the code of each answer
    group: str = ""
    no_code: str = ""  # why, if there is none


ROOM = Examinee(Student(""))


def examinees(sheet: MarkSheet) -> list[Examinee]:
    """Each member of a group, and whoever the course knows to have handed in nothing."""
    course, lab = sheet.course, sheet.lab
    with opened(course) as db:
        class_list = ClassList(course, store.load_term(db, course))
    excused = set(class_list.excused_from(lab, course.due(lab)))
    found = {
        person.student: Examinee(person.student, no_code="They handed in no file.")
        for person in class_list.people
        if person not in excused
    }
    for record in sorted(sheet.records, key=lambda record: record.has_verdicts):
        owners = [person.student for person in class_list.owners[lab, record.student.id]]
        group = record.group or (record.student.label if len(owners) > 1 else "")
        for student in owners or [record.student]:
            found[student] = Examinee(student, record.marks, group, why_no_code(record))
    return sorted(found.values(), key=lambda examinee: examinee.student.id)


def why_no_code(record: Record) -> str:
    if not record.attempts:
        return "They handed in no file."
    status = record.status.replace("_", " ")
    return "" if record.has_verdicts else f"Their file could not be graded ({status})."
