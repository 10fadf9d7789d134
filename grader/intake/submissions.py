"""Whose work each file is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import UsageError, warn
from grader.intake.generic import is_generic, is_generic_folder, is_part_of_a_class
from grader.intake.uploads import Unreadable, Upload, find_uploads
from grader.platforms.downloads import Download, Receipt, Student, as_id
from grader.platforms.recognising import recognise
from grader.text import one_line

SUFFIXES = re.compile(r"(?i)(\.(ipynb|py|txt|json|zip|pdf|html?|docx?|md))+$")
CODE = (".ipynb", ".py")
CLASS_SIZE = 5  # a folder with this many differently named notebooks is not one student's


@dataclass(frozen=True)
class Submission:
    student: str
    uploads: tuple[Upload, ...]  # in order of preference
    sender: Student | None = None  # as a platform has them
    cut_off: tuple[Upload, ...] = ()  # those that count only if no other has a finished function


class AttributedUpload(NamedTuple):
    student: Student
    receipt: Receipt
    upload: Upload
    identified: bool = True  # or else the ID is a name that any student might give a file


def gather(paths: Iterable[Path], lab: str) -> list[Submission]:
    """Each student's files, latest first. `lab` is the lab's own file stem."""
    by_student = defaultdict(list)
    for sent in reversed(find_sent(paths, lab)):
        by_student[sent.student.id].append(sent)
    return [
        Submission(id, tuple(sent.upload for sent in files), files[0].student)
        for id, files in sorted(by_student.items())
    ]


def find_sent(paths: Iterable[Path], lab: str) -> list[AttributedUpload]:
    """Every file that could be work, with its sender. A student's later files come last."""
    paths = list(dict.fromkeys(paths))
    found: list[AttributedUpload] = []
    owned: list[tuple[str, Upload]] = []
    for path in paths:
        uploads = find_uploads(path)
        found += (named := named_by_a_platform(uploads, lab))
        owned += owners(strays(uploads, named), lab) if named else owners_in(path, uploads, lab)
    found += told_apart(owned, lab)
    if not found:
        raise UsageError(f"There are no files in {', '.join(map(str, paths))}.")
    found = [sent._replace(student=as_text(sent.student)) for sent in found]
    require_one_platform(sent.student for sent in found)
    warn_of_rivals(found, lab)
    return sorted(found, key=order)


def order(sent: AttributedUpload) -> tuple[object, ...]:
    time = sent.receipt.submitted
    return sent.receipt.serial, time.timestamp() if time else 0, recency(sent.upload)


def as_text(student: Student) -> Student:
    return Student(*map(one_line, vars(student).values()))


def named_by_a_platform(uploads: Sequence[Upload], lab: str) -> list[AttributedUpload]:
    def contents(upload: Upload) -> bytes:
        try:
            return upload.read()
        except Unreadable:
            return b""

    by_parts = {upload.parts: upload for upload in uploads}
    files = {parts: partial(contents, upload) for parts, upload in by_parts.items()}
    labels = recognise(Download(files, partial(is_generic, lab=lab)))
    return [
        AttributedUpload(student, receipt, by_parts[parts]) for student, receipt, parts in labels
    ]


def could_be_work(upload: Upload) -> bool:
    return upload.name.lower().endswith((*CODE, ".zip"))


def strays(uploads: list[Upload], named: list[AttributedUpload]) -> list[Upload]:
    """What a platform did not name is its own index or the like, unless it could be work."""
    taken = {sent.upload.parts for sent in named}
    return [upload for upload in uploads if upload.parts not in taken and could_be_work(upload)]


def owners_in(path: Path, uploads: list[Upload], lab: str) -> list[tuple[str, Upload]]:
    """A folder or zip in which no name is a student's may itself be named for one."""
    found, name = list(owners(uploads, lab)), stem(path.resolve().name)
    work = {owner for owner, upload in found if could_be_work(upload) and len(upload.parts) > 1}
    anyones = 0 < len(work) < CLASS_SIZE and all(is_generic(owner, lab) for owner in work)
    if anyones and not is_generic_folder(name, lab) and path.resolve() != Path.home():
        return [(name, upload) for upload in uploads]
    return found


def told_apart(owned: list[tuple[str, Upload]], lab: str) -> Iterator[AttributedUpload]:
    """When every file has one name, as with */mine.ipynb, the folders tell them apart."""
    homes = defaultdict(set)
    for owner, upload in owned:
        homes[owner].add(home(upload))
    for owner, upload in owned:
        everyones = len(homes) == 1 and len(homes[owner]) > 2
        if everyones or (len(homes[owner]) > 1 and is_generic(owner, lab)):
            folder = stem(home(upload).name)
            yield AttributedUpload(
                Student(folder), Receipt(), upload, not is_generic_folder(folder, lab)
            )
        else:
            yield AttributedUpload(Student(owner), Receipt(), upload, not is_generic(owner, lab))


def require_one_platform(students: Iterable[Student]) -> None:
    platforms: dict[str, str] = {}
    for student in (student for student in students if student.platform):
        if (first := platforms.setdefault(student.id, student.platform)) != student.platform:
            raise UsageError(
                f"{first.title()} and {student.platform.title()} both have a student {student.id}, "
                "who may be two people. Grade each platform's download in a course of its own."
            )


def warn_of_rivals(found: Iterable[AttributedUpload], lab: str) -> None:
    """Notebooks in one student's folder that are named as if they were different people's."""
    rivals = defaultdict(set)
    for student, _, upload, _ in found:
        if not student.platform and upload.name.lower().endswith(".ipynb"):
            name = re.sub(r"^Copy.of.| ?\(\d+\)$", "", stem(upload.name))
            if not is_generic(name, lab) and student.id not in name:
                rivals[student.id].add(name)
    for id, names in sorted(rivals.items()):
        if len(names) > 1:
            warn(
                f"{', '.join(sorted(names))} are taken for attempts by one student, {id}. "
                "If they are several students', give their folder or zip as a path of its own."
            )


def stem(name: str) -> str:
    return as_id(SUFFIXES.sub("", name) or name)


def home(upload: Upload) -> Path:
    return Path(*upload.parts).absolute().parent


def owners(uploads: list[Upload], lab: str, level: int = 1) -> Iterator[tuple[str, Upload]]:
    """A file is named for its student, or else is in a folder or zip that is."""
    folders: dict[str, list[Upload]] = defaultdict(list)
    loose = [upload for upload in uploads if len(upload.parts) <= level + 1]
    for upload in uploads:
        if len(upload.parts) > level + 1:
            folders[upload.parts[level]].append(upload)
    yield from ((stem(upload.name), upload) for upload in loose)
    for folder, inside in folders.items():
        names = {stem(u.name) for u in inside if u.name.lower().endswith(CODE)}
        named = [name for name in names if not is_generic(name, lab)]
        below = {u.parts[level + 1] for u in inside if len(u.parts) > level + 2}
        subfolders = [name for name in below if not is_generic(stem(name), lab)]
        alone = len(folders) == 1 and not any(u.name.lower().endswith(CODE) for u in loose)
        in_a_part = level > 1 and is_part_of_a_class(stem(inside[0].parts[level - 1]), lab)
        usual = 2 if alone and not in_a_part else CLASS_SIZE
        enough = 1 if is_part_of_a_class(stem(folder), lab) else usual
        if max(len(named), len(subfolders)) >= enough:
            yield from owners(inside, lab, level + 1)
        else:
            yield from ((stem(folder), upload) for upload in inside)


def recency(upload: Upload) -> tuple[object, ...]:
    """Later files last. In a tie, `lab (2)` follows `lab`, and a notebook follows a script."""
    numbers = [int(digits[:9]) for digits in re.findall(r"[0-9]+", stem(upload.name))]
    return upload.modified, numbers, upload.name.lower().endswith(".ipynb"), upload.parts
