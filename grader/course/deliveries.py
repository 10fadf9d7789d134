"""Taking in what `grader grade` is given."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from grader.course.copies import Copies, Copy
from grader.course.facts import Delivery, File
from grader.course.folder import Course
from grader.course.folder_names import with_folders
from grader.course.ledger import Ledger
from grader.course.store import storable
from grader.errors import UsageError
from grader.intake.submissions import (
    AttributedUpload,
    could_be_work,
    find_sent,
    require_one_platform,
)
from grader.intake.uploads import Upload
from grader.platforms import platform_of
from grader.platforms.downloads import Parts, Receipt, Student
from grader.platforms.people import words
from grader.text import one_line


@dataclass(frozen=True)
class Intake:
    deliveries: list[Delivery]  # one for each path
    new: list[Delivery]  # those that are not on record yet
    folders: Mapping[str, str]
    nobodys: list[str]  # files whose names are no student's


def receive(
    course: Course, ledger: Ledger, paths: Sequence[Path], stem: str, student: Student | None
) -> Intake:
    """The files are copied into the course, but nothing is recorded."""
    if not paths:
        return Intake([], [], ledger.folders, [])
    for path in paths:
        if course.folder.is_relative_to(path.resolve()):
            raise UsageError(f"{path} holds the course itself. Give the download, or its folder.")
        if path.suffix.lower() in (".csv", ".tsv", ".xls") and path.is_file():
            raise UsageError(f"{path} is a table, and not work. A roster is given with --roster.")
    found = as_one_students(find_sent(paths, stem), student) if student else find_sent(paths, stem)
    nobodys = [one_line(sent.upload.path) for sent in found if not sent.identified]
    if not (found := [sent for sent in found if sent.identified]):
        raise UsageError(
            f"Whose is {nobodys[0]}? Any student might call a file that, so it was not graded. Say "
            "with --student ID, or give a folder that is named for the student."
        )
    before = [file.student for delivery in ledger.deliveries for file in delivery.files]
    require_one_platform([*before, *(sent.student for sent in found)])
    require_same_people(before, [sent.student for sent in found])
    folders = with_folders(ledger.folders, (sent.student.id for sent in found))
    copies, files = Copies(course, ledger.lab), defaultdict(list)
    for sent in found:
        copy = copies.keep(sent.upload, folders[sent.student.id])
        files[sent.upload.parts[0]].append(file_of(course, sent, copy))
    copies.save_index()
    made = (Delivery(source_of(Path(p)), tuple(its), bool(student)) for p, its in files.items())
    latest = ledger.deliveries[-len(files) :]
    every, known = [repeated(d, latest) or d for d in made], {d.id for d in latest}
    return Intake(every, [d for d in every if d.id not in known], folders, nobodys)


def require_same_people(before: Sequence[Student], now: Sequence[Student]) -> None:
    """Some platforms number people afresh for each assignment. A single word hides a name."""
    known: dict[str, Student] = {}
    for student in (s for s in (*before, *now) if not platform_of(s.platform).lasting_ids):
        if len(name := set(words(student.name))) < 2:
            continue
        other, known[student.id] = known.get(student.id, student), student
        if name.isdisjoint(words(other.name)) and student in now:
            raise UsageError(
                f"{student.platform.title()}'s number {student.id} is {other.name} in one download "
                f"and {student.name} in another, so one may be another assignment's. Nothing was "
                "stored. If it is the earlier one, `grader forget` it. If they are one person, "
                f"forget only their part of it, with --student {student.id}."
            )


def source_of(path: Path) -> str:
    return storable(str(path.resolve()))


def as_one_students(found: list[AttributedUpload], student: Student) -> list[AttributedUpload]:
    """Files that came another way have no receipt, and are as new as can be."""
    senders = {s.student.id for s in found if s.identified and could_be_work(s.upload)}
    if len(senders) > 1:
        raise UsageError(f"--student takes one student's files, and these are {len(senders)}'s.")
    now = datetime.now()
    return [
        AttributedUpload(student, Receipt(), replace(sent.upload, modified=now)) for sent in found
    ]


def file_of(course: Course, sent: AttributedUpload, copy: Copy) -> File:
    student, receipt, upload, _ = sent
    dated = course.utc(receipt.submitted) if receipt.submitted else file_time(upload)
    parts = tuple(map(storable, upload.parts))
    return File(student, parts, copy.path, copy.problem, copy.digest, receipt, dated)


def file_time(upload: Upload) -> datetime:
    """To a zip's two seconds, so that a file and its copy in a zip compare alike."""
    time = max(upload.modified, datetime(1980, 1, 1))
    return time.replace(second=time.second // 2 * 2, microsecond=0).astimezone(UTC)


def inside(parts: Parts) -> Parts:
    """Where a file is in its delivery, wherever that lay and whatever it was called."""
    return tuple(map(storable, parts[1:]))


def repeated(new: Delivery, latest: Sequence[Delivery]) -> Delivery | None:
    """The same command run twice in a row makes one delivery."""

    def gist(delivery: Delivery) -> object:
        dates = [file.dated for file in delivery.files if not delivery.by_hand]
        files = [(file.student.id, inside(file.parts), file.digest) for file in delivery.files]
        return delivery.by_hand, files, dates

    return next((d for d in latest if d.source == new.source and gist(d) == gist(new)), None)
