"""Taking in what `grader grade` is given, and finding it again for `grader forget`."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from grader.course.facts import Delivery, File, Withdrawal
from grader.course.folder import ATTEMPTS, Course
from grader.course.folder_names import with_folders
from grader.course.ledger import Ledger
from grader.course.store import storable
from grader.errors import UsageError
from grader.intake.submissions import Sent, could_be_work, find_sent, require_one_platform
from grader.intake.uploads import Unreadable, Upload, find_uploads
from grader.platforms.downloads import Parts, Receipt, Student
from grader.writing import write_whole


@dataclass(frozen=True)
class Intake:
    deliveries: list[Delivery]  # one for each path, with those that were on record already
    folders: Mapping[str, str]
    nobodys: list[str]  # files whose names are no student's


def receive(
    course: Course, ledger: Ledger, paths: Sequence[Path], stem: str, student: Student | None
) -> Intake:
    """The files are copied into the course, but nothing is recorded."""
    for path in paths:
        if course.folder.is_relative_to(path.resolve()):
            raise UsageError(f"{path} holds the course itself. Give the download, or its folder.")
        if path.suffix.lower() in (".csv", ".tsv", ".xls") and path.is_file():
            raise UsageError(f"{path} is a table, and not work. A roster is given with --roster.")
    found = as_one_students(find_sent(paths, stem), student) if student else find_sent(paths, stem)
    nobodys = [sent.upload.path for sent in found if not sent.identified]
    if not (found := [sent for sent in found if sent.identified]):
        raise UsageError(
            f"Whose is {nobodys[0]}? Any student might call a file that, so it was not graded. Say "
            "with --student ID, or give a folder that is named for the student."
        )
    known = [file.student for delivery in ledger.deliveries for file in delivery.files]
    require_one_platform([*known, *(sent.student for sent in found)])
    folders = with_folders(ledger.folders, (sent.student.id for sent in found))
    files = defaultdict(list)
    for sent in found:
        files[sent.upload.parts[0]].append(
            kept(course, Path(folders[sent.student.id], ledger.lab), sent)
        )
    new = (Delivery(source_of(Path(p)), tuple(its), bool(student)) for p, its in files.items())
    return Intake([repeated(delivery, ledger) or delivery for delivery in new], folders, nobodys)


def source_of(path: Path) -> str:
    return storable(str(path.resolve()))


def as_one_students(found: list[Sent], student: Student) -> list[Sent]:
    """Files that came another way have no receipt, and are as new as can be."""
    senders = {s.student.id for s in found if s.identified and could_be_work(s.upload)}
    if len(senders) > 1:
        raise UsageError(f"--student takes one student's files, and these are {len(senders)}'s.")
    now = datetime.now()
    return [Sent(student, Receipt(), replace(sent.upload, modified=now)) for sent in found]


def contents(upload: Upload) -> tuple[bytes, str, str]:
    """The bytes or else the problem, and a digest of that."""
    try:
        data = upload.read()
    except Unreadable as error:
        return b"", str(error), hashlib.sha256(ascii((upload.name, error)).encode()).hexdigest()
    return data, "", hashlib.sha256(data).hexdigest()


def kept(course: Course, folder: Path, sent: Sent) -> File:
    student, receipt, upload, _ = sent
    data, problem, digest = contents(upload)
    suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z|\Z", upload.name)
    copy = ATTEMPTS / folder / f"{digest[:16]}{suffix and suffix[0].lower()}"
    path = course.folder / copy
    if not problem and not (path.is_file() and path.read_bytes() == data):
        write_whole(path, data)
    dated = course.utc(receipt.submitted) if receipt.submitted else file_time(upload)
    parts, where = tuple(map(storable, upload.parts)), "" if problem else copy.as_posix()
    return File(student, parts, where, problem, digest, receipt, dated)


def file_time(upload: Upload) -> datetime:
    """To a zip's two seconds, so that a file and its copy in a zip compare alike."""
    time = max(upload.modified, datetime(1980, 1, 1))
    return time.replace(second=time.second // 2 * 2, microsecond=0).astimezone(UTC)


def inside(parts: Parts) -> Parts:
    """Where a file is in its delivery, wherever that lay and whatever it was called."""
    return tuple(map(storable, parts[1:]))


def repeated(new: Delivery, ledger: Ledger) -> Delivery | None:
    """The same command run twice makes one delivery."""

    def gist(delivery: Delivery) -> object:
        files = [
            (f.student.id, inside(f.parts), f.digest, new.by_hand or f.dated)
            for f in delivery.files
        ]
        return delivery.source, delivery.by_hand, files

    candidates = ledger.deliveries
    if new.by_hand:  # it is to be the latest again, if anything has come since
        whose = new.files[0].student.id
        candidates = [d for d in candidates if any(f.student.id == whose for f in d.files)][-1:]
    return next((d for d in candidates if d.source == new.source and gist(d) == gist(new)), None)


def withdrawals(ledger: Ledger, path: Path, student: str | None) -> list[Withdrawal]:
    """Of the latest delivery that was made from this path, or with these contents."""
    source = source_of(path)
    if worksheets := [w for w in ledger.worksheets if w.source == source and not student]:
        return [Withdrawal(worksheets[-1].id)]
    uploads = find_uploads(path) if path.exists() else []
    given = {(inside(upload.parts), contents(upload)[2]): upload for upload in uploads}
    work = {key for key, upload in given.items() if could_be_work(upload)}

    def theirs(delivery: Delivery) -> list[File]:
        return [file for file in delivery.files if student in (None, file.student.id)]

    def holds_the_same(delivery: Delivery) -> bool:
        held = {(inside(file.parts), file.digest) for file in delivery.files}
        return (
            held <= given.keys()
            and bool(delivery.source)
            and (delivery.source == source or work <= held)
        )

    standing = {delivery.id: delivery for delivery in ledger.deliveries}
    every = [delivery for delivery in ledger.every(Delivery) if theirs(delivery)]
    same = [delivery for delivery in every if holds_the_same(delivery)]
    here = [delivery for delivery in every if delivery.source == source]
    around = [d for d in every if d.source and Path(d.source) in Path(source).parents]
    # The closest kind of match decides even if all of it is withdrawn, so a repeat does no harm.
    closest = [delivery for delivery in same if delivery in here] or here or around or same
    for delivery in reversed([standing[d.id] for d in closest if d.id in standing]):
        files = [
            f for f in theirs(delivery) if delivery not in around or lies_in(source, delivery, f)
        ]
        if files:
            some = tuple(file.path for file in files) if len(files) < len(delivery.files) else ()
            return [Withdrawal(delivery.id, some)]
    return [] if closest else list(of_unknown_source(ledger, given, student))


def lies_in(source: str, delivery: Delivery, file: File) -> bool:
    return Path(delivery.source, *file.parts[1:]).is_relative_to(source)


def of_unknown_source(
    ledger: Ledger, given: Mapping[tuple[Parts, str], Upload], student: str | None
) -> Iterator[Withdrawal]:
    """An earlier format kept each file's path, but not which were delivered together."""
    ends = {("/".join(place) or upload.name, digest) for (place, digest), upload in given.items()}
    for delivery in (delivery for delivery in ledger.deliveries if not delivery.source):
        paths = tuple(
            file.path
            for file in delivery.files
            if student in (None, file.student.id)
            and any(("/".join(file.parts[i:]), file.digest) in ends for i in range(len(file.parts)))
        )
        if paths:
            yield Withdrawal(delivery.id, paths)
