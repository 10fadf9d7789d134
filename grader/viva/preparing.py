"""From a course's lab to the sheets of a class."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from grader.course.contents import content_to_grade, skipped_in
from grader.course.folder import Course
from grader.course.gradebook import read_ledger
from grader.course.registering import as_set
from grader.errors import GraderError, UsageError
from grader.labs.lab import Lab
from grader.labs.reading import read_lab
from grader.labs.suite import Suite
from grader.marking.exam import load_exam
from grader.marking.workers import WorkerOptions, cores, sandbox_for
from grader.viva.calls import Calls
from grader.viva.examinees import Examinee
from grader.viva.sheets import Sheet, SheetMaker
from grader.viva.topics import topic_of
from grader.viva.tracing import Tracing


def sheet_maker_for(
    course: Course, name: str, only: Sequence[str], sitting: int, settings: WorkerOptions
) -> SheetMaker:
    course.require(name)
    content = content_to_grade(course, name)
    skipped = skipped_in(course, read_ledger(course, name))
    exam = as_set(course, load_exam(content, name, course.seed), skipped)
    lab = read_lab(content, name)
    names = exercises_to_ask(lab, list(exam.points), only)
    # One way, and apart from the seeds of the grader's own cases.
    seed = hashlib.sha256(f"viva/{course.seed}/{name}/{sitting}".encode()).hexdigest()
    sandbox = sandbox_for(replace(settings, hidden=(course.folder,)), exam)
    calls, tracing = Calls(Suite(lab), exam), Tracing(sandbox, exam.megabytes)
    topics = [topic_of(each, calls, tracing, seed) for each in names]
    if all(topic.unfit and not topic.puzzles for topic in topics):
        reasons = [f"\n  {topic.name} {topic.unfit}" for topic in topics]
        raise GraderError(
            f"Nothing in {name} can be done by hand, so no sheet was written."
            + ("".join(reasons) or " It has no function or method to write: only values.")
            + "\nA sheet needs a short answer whose probes draw a small case from `rng`."
        )
    return SheetMaker(topics, calls, tracing, seed)


def exercises_to_ask(lab: Lab, graded: Sequence[str], only: Sequence[str]) -> list[str]:
    names = [name for name in graded if not lab.exercise(name).form]
    for name in sorted(set(only) - set(names)):
        raise UsageError(
            f"--exercise {name}: this course sets no such function or method in {lab.name}. "
            f"It sets {', '.join(names) or 'none'}."
        )
    return [name for name in names if name in only or not only]


def sheets_for(
    maker: SheetMaker, examinees: Sequence[Examinee], jobs: int | None
) -> Iterator[Sheet]:
    """In their order. Threads are enough: the work is done in the sandbox's processes."""
    with ThreadPoolExecutor(jobs or cores()) as executor:
        yield from executor.map(maker.sheet, examinees)
