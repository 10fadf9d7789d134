"""Having the grader mark students' kept files, where the record lacks a grading of them."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from grader.course.attempts import Attempt, HandedIn
from grader.course.counting import digests
from grader.course.deriving import allowances_before, deadlines_of
from grader.course.facts import Findings, Grading
from grader.course.folder import Course
from grader.course.lateness import deadline_of
from grader.course.ledger import Ledger
from grader.course.store import as_json, digest_of
from grader.errors import GraderError
from grader.intake.submissions import Submission
from grader.intake.uploads import Unreadable, Upload, refusal
from grader.marking.exam import Exam
from grader.marking.grading import grade
from grader.marking.results import FileStatus, Result
from grader.marking.workers import WorkerOptions
from grader.runtime.verdicts import Status

Progress = Callable[[Iterable[Result], int], Iterable[Result]]


def quietly(results: Iterable[Result], total: int) -> Iterable[Result]:
    return results


@dataclass(frozen=True)
class GradingRequest:
    student: str
    attempts: tuple[Attempt, ...]  # in order of preference
    cut_off: tuple[Attempt, ...] = ()  # those of them that came too late

    def latest(self, ledger: Ledger) -> Grading | None:
        """The grading of just these files that is on record."""
        gradings, wanted = ledger.gradings.get(self.student, []), digests(self.attempts)
        return next((g for g in reversed(gradings) if g.considered == wanted), None)


@dataclass(frozen=True)
class GradingResult:
    request: GradingRequest
    grading: Grading
    findings: Findings


def requests_for(
    course: Course, ledger: Ledger, everyone: Mapping[str, HandedIn]
) -> Iterator[GradingRequest]:
    """An attempt that is past a cut-off is marked too, since the deadline may yet move."""
    deadlines = deadlines_of(course, ledger, everyone, allowances_before(course, ledger))
    usual = deadline_of(course, ledger.lab, None)
    for id, work in ((id, work) for id, work in everyone.items() if work.attempts):
        chosen = deadlines[id].preferred(work.attempts)
        orders = [(work.attempts, work.attempts[:0])]
        if course.settings.has_slip_days:  # what happens in another lab can move the cut-off
            late = list(takewhile(usual.cuts_off, work.attempts[:-1]))
            cuts = range(1, len(late) + 1)
            orders += [(work.attempts[n:] + work.attempts[:n], work.attempts[:n]) for n in cuts]
        yield from (
            GradingRequest(id, *its) for its in orders if digests(its[0]) != digests(chosen)
        )
        yield GradingRequest(id, chosen, tuple(filter(deadlines[id].cuts_off, chosen)))


def is_settled(request: GradingRequest, ledger: Ledger, exam: Exam, workers: WorkerOptions) -> bool:
    """Whether grading it again could only give the same."""
    grading = request.latest(ledger)
    if not grading or (grading.key, grading.sandboxed) != (exam.key, workers.sandboxed):
        return False
    marking = ledger.findings(grading.findings).marking
    unsure = any(m.concern or m.share is None or m.status == Status.TIMEOUT for m in marking.marks)
    return not unsure and marking.status != FileStatus.GRADER_ERROR


def upload_of(course: Course, attempt: Attempt) -> Upload:
    file = attempt.file
    if not file.kept:
        return Upload((file.path,), attempt.dated, refusal(file.problem))
    return Upload((file.path,), attempt.dated, partial((course.folder / file.kept).read_bytes))


def submission_of(request: GradingRequest, by_digest: Mapping[str, Upload]) -> Submission:
    in_time = digests([attempt for attempt in request.attempts if attempt not in request.cut_off])
    late = tuple(
        upload for digest, upload in by_digest.items() if in_time and digest not in in_time
    )
    return Submission(request.student, tuple(by_digest.values()), cut_off=late)


def graded(
    course: Course,
    exam: Exam,
    requests: Sequence[GradingRequest],
    workers: WorkerOptions,
    progress: Progress = quietly,
) -> Iterator[GradingResult]:
    if not requests:
        return
    for request in requests:
        for file in (attempt.file for attempt in request.attempts if attempt.file.kept):
            if not (course.folder / file.kept).is_file():
                raise GraderError(
                    f"{course.folder / file.kept}, the copy of {file.path}, is missing. No mark "
                    "was changed. Restore it from a backup, or grade that download again."
                )
    uploads = [
        {a.file.digest: upload_of(course, a) for a in request.attempts} for request in requests
    ]
    work = list(map(submission_of, requests, uploads))
    results = progress(grade(exam, work, workers), len(work))
    for result, request, by_digest in zip(results, requests, uploads, strict=True):
        considered, findings = tuple(by_digest), Findings(result.marking, dict(result.written))
        place = list(by_digest.values()).index(result.upload)
        ahead = {digest: by_digest[digest] for digest in considered[:place]}
        grading = Grading(
            student=request.student,
            considered=considered,
            counted=considered[place],
            findings=digest_of(as_json(findings)),
            key=exam.key,
            passed_over={d: result.passed_over.get(u, "is not this lab") for d, u in ahead.items()},
            damaged=tuple(digest for digest, upload in ahead.items() if is_damaged(upload)),
            sandboxed=workers.sandboxed,
        )
        yield GradingResult(request, grading, findings)


def is_damaged(upload: Upload) -> bool:
    try:
        if ".ipynb" in upload.name.lower():
            json.loads(upload.read())
    except (Unreadable, ValueError, RecursionError):
        return True
    return False
