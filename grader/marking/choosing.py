"""Which of a student's files counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.answers.cells import read_document
from grader.answers.identity import WrongLab
from grader.answers.work import Work, find_work
from grader.intake.submissions import Submission
from grader.intake.uploads import Unreadable, Upload
from grader.marking.exam import Exam
from grader.marking.passing_over import graded_instead_of
from grader.marking.results import FileStatus, Marking, fault

REASONS_GIVEN = 5


@dataclass(frozen=True)
class Choice:
    """The file that counts for a student, and the work in it if there is any."""

    student: str
    upload: Upload
    work: Work | None
    marking: Marking  # what there is to say before marking
    passed_over: Mapping[Upload, str] = field(default_factory=dict)


def choose(exam: Exam, submission: Submission) -> Choice:
    """The first file that is this lab, unless it is a blank or a mere draft beside another."""
    student, works = submission.student, dict[Upload, Work]()
    refused: dict[Upload, Unreadable | WrongLab] = {}
    finished: dict[Upload, int] = {}
    for upload in submission.uploads:
        try:
            works[upload] = find_work(read_document(upload.read()), exam.release)
        except (Unreadable, WrongLab) as error:
            refused[upload] = error
        except Exception as error:
            return Choice(student, upload, None, fault(error))
        else:
            finished[upload] = works[upload].finished(exam.release)
            if finished[upload] == len(exam.points):
                break
    if not works:
        upload = min(refused, key=lambda upload: not isinstance(refused[upload], WrongLab))
        wrong = isinstance(refused[upload], WrongLab)
        causes = tuple(f"{u.name} {error}." for u, error in refused.items())[:REASONS_GIVEN]
        status = FileStatus.WRONG_LAB if wrong else FileStatus.UNREADABLE
        return Choice(student, upload, None, Marking(status, concerns=causes))

    candidates = [u for u in works if finished[u] and u not in submission.cut_off] or list(works)
    fullest = max(candidates, key=finished.__getitem__)
    most = finished[fullest]
    first = next(upload for upload in candidates if 2 * finished[upload] >= most)
    # Files of one date are in no known order. With no function finished, any writing decides.
    rivals = [u for u in candidates if u.modified == first.modified or not most]
    upload = max(rivals, key=lambda u: (finished[u], not most and bool(works[u].written)))
    passed_over = {
        u: str(refused[u]) if u in refused else shortfall(works[u], finished[u], finished[upload])
        for u in submission.uploads[: submission.uploads.index(upload)]
    }
    notes = []
    if not upload.name.endswith(f"{exam.stem}.ipynb"):
        notes.append(f"{exam.lab} was found under another file name.")
    if (count := len(submission.uploads)) > 1:
        reasons = [f"{u.name} {reason}." for u, reason in passed_over.items()][:REASONS_GIVEN]
        notes.append(" ".join([f"Of {count} files, {upload.name} counts.", *reasons]))
    # A notebook that cannot be read may hold the better work, whichever of them is the later.
    doubtful = submission.uploads if not most else passed_over
    concerns = tuple(
        graded_instead_of(u.name, passed_over[u], late=upload in submission.cut_off)
        if u in passed_over
        else f"The file that was graded has no finished function, and {u.name} {refused[u]}."
        for u in doubtful
        if isinstance(refused.get(u), Unreadable) and ".ipynb" in u.name.lower()
    )
    if most - finished[upload] > 1:
        concerns += (
            f"{upload.name} counts, but the earlier {fullest.name} has more functions finished.",
        )
    marking = Marking(FileStatus.GRADED, (), (*notes, *works[upload].notes), concerns)
    return Choice(student, upload, works[upload], marking, passed_over)


def shortfall(work: Work, finished: int, more: int) -> str:
    if finished:
        return f"has only {finished} of the functions finished, against {more}"
    return "has no finished function" if work.written or work.in_prose else "is an untouched copy"
