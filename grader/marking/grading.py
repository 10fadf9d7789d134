"""Grading a class: each submission is read here, and marked by whichever worker is free."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from grader.answers.cells import read_document
from grader.answers.work import Work, WrongLab, find_work
from grader.errors import GraderError
from grader.intake.submissions import Submission
from grader.intake.uploads import Unreadable, Upload
from grader.marking.exam import Exam
from grader.marking.memory import Memory
from grader.marking.results import FileStatus, Marking, Result, fault
from grader.marking.workers import Settings as Settings
from grader.marking.workers import workers

READ_AHEAD = 2_000  # submissions: enough to keep a cluster busy


@dataclass(frozen=True)
class Reading:
    """The file that counts for a student, and the work in it if there is any."""

    student: str
    upload: Upload
    work: Work | None
    marking: Marking  # what there is to say before marking


def grade(exam: Exam, submissions: Iterable[Submission], settings: Settings) -> Iterator[Result]:
    """Results in the order of the submissions."""
    memory = Memory(settings.cache, exam, settings.sandboxed)
    pending: deque[tuple[Reading, Future[Marking]]] = deque()
    running: WeakValueDictionary[str, Future[Marking]] = WeakValueDictionary()
    with workers(exam, settings) as submit:
        for submission in submissions:
            reading = read(exam, submission)
            if reading.work is None:
                future = done(reading.marking)
            elif known := memory.recall(reading.work):
                future = done(known)
            else:  # the same work, such as an untouched notebook, is marked once
                key = memory.key(reading.work)
                future = running[key] = running.get(key) or submit(reading.work)
            pending.append((reading, future))
            while pending and (pending[0][1].done() or len(pending) > READ_AHEAD):
                yield finish(*pending.popleft(), memory)
        while pending:
            yield finish(*pending.popleft(), memory)


def read(exam: Exam, submission: Submission) -> Reading:
    """The latest file that is this lab counts."""
    refused: list[tuple[Upload, Marking]] = []
    for upload in submission.uploads:
        try:
            work = find_work(read_document(upload.read()), exam.release)
        except (Unreadable, WrongLab) as error:
            status = FileStatus.WRONG_LAB if isinstance(error, WrongLab) else FileStatus.UNREADABLE
            refused.append((upload, Marking(status, concerns=(f"{upload.name} {error}.",))))
            continue
        except Exception as error:
            return Reading(submission.student, upload, None, fault(error))
        notes = []
        if not upload.name.endswith(f"{exam.stem}.ipynb"):
            notes.append(f"{exam.lab} was found under another file name.")
        if (count := len(submission.uploads)) > 1:
            notes.append(f"Of {count} files, the latest that is {exam.lab} counts: {upload.name}.")
        damaged = [m for u, m in refused if m.status == "unreadable" and ".ipynb" in u.name.lower()]
        concerns = tuple(f"An earlier file was graded, since {m.concerns[0]}" for m in damaged)
        return Reading(
            submission.student,
            upload,
            work,
            Marking(FileStatus.GRADED, (), (*notes, *work.notes), concerns),
        )
    upload, marking = min(refused, key=lambda pair: pair[1].status != "wrong_lab")
    every = tuple(m.concerns[0] for _, m in refused[:5])
    return Reading(submission.student, upload, None, replace(marking, concerns=every))


def done(marking: Marking) -> Future[Marking]:
    future: Future[Marking] = Future()
    future.set_result(marking)
    return future


def finish(reading: Reading, future: Future[Marking], memory: Memory) -> Result:
    if reading.work is None:
        return Result(reading.student, reading.upload, reading.marking)
    try:
        marked = future.result()
    except GraderError:
        raise
    except Exception as error:  # the cluster lost the task for good
        marked = fault(error)
    memory.keep(reading.work, marked)
    notes, concerns = (
        reading.marking.notes + marked.notes,
        reading.marking.concerns + marked.concerns,
    )
    marking = replace(marked, notes=notes, concerns=concerns)
    return Result(reading.student, reading.upload, marking, reading.work.written)
