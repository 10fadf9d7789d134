"""Building a lab's notebooks for a course, and the outline that goes on record with them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course import store
from grader.course.assignments import write_assignment
from grader.course.counting import Counted
from grader.course.deriving import points_of
from grader.course.editions import is_own, own_version
from grader.course.facts import Handout, Outline
from grader.course.folder import Course
from grader.course.hand_marks import by_hand
from grader.course.ledger import Ledger
from grader.course.outputs import fingerprint
from grader.course.store import Db, digest_of
from grader.errors import GraderError, warn
from grader.labs.content import Content
from grader.marking.exam import Exam
from grader.writing import write_whole


@dataclass(frozen=True)
class Registration:
    outline: Outline
    notebook: str  # the version for students
    source: bytes  # the instructor's


def source_path(course: Course, lab: str, stem: str) -> Path:
    return course.folder / "source" / lab / f"{stem}.ipynb"


def as_set(course: Course, exam: Exam, skipped: Collection[str]) -> Exam:
    """The exam as the course sets it. A name in course.toml that the lab lacks is refused."""
    course.points(exam.lab, {**exam.points, **dict.fromkeys(exam.release.questions, 0.0)})
    return exam.skipping(skipped)


def functions_of(course: Course, exam: Exam, before: Outline | None) -> Mapping[str, float]:
    """One of our labs keeps the points that it was released with."""
    kept = before.functions if before and not is_own(course, exam.lab) else {}
    return {name: kept.get(name, points) for name, points in exam.points.items()}


def key_of(course: Course, exam: Exam) -> str:
    chosen = course.settings.labs.get(exam.lab)
    return digest_of(repr((exam.key, chosen and chosen.points, course.settings.ai_suggestions)))


def registration(
    course: Course,
    content: Content,
    exam: Exam,
    functions: Mapping[str, float],
    edition: str,
    handout: Handout | None,
) -> Registration:
    from grader.build.notebooks import Build
    from grader.labs.reading import read_lab
    from grader.labs.skipping import skipping

    skipped, questions = tuple(sorted(exam.release.skipped)), exam.release.questions
    lab = skipping(read_lab(content, exam.lab), skipped)
    outline = Outline(
        title=exam.title,
        stem=exam.stem,
        functions=functions,
        questions=questions,
        reveals=tuple(lab.reveals),
        key=key_of(course, exam),
        edition=edition,
        handout=handout,
        wrote=(),
        skipped=skipped,
        exam_key=exam.key,
        own_version=own_version(course, exam.lab),
    )
    checks = [] if skipped else [task.visible for task in exam.tasks.values()]
    build = Build(lab, points_of(course, exam.lab, outline), checks, course.settings.ai_suggestions)
    source = build.text("instructor").encode()
    notebook = build.text("workshop" if handout and handout.workshop else "graded")
    return Registration(replace(outline, wrote=(fingerprint(source),)), notebook, source)


def require_hand_marks_kept(ledger: Ledger, outline: Outline) -> None:
    old = ledger.outline
    gone = (
        {*old.functions, *old.questions} - {*outline.functions, *outline.questions} if old else ()
    )
    for student in ledger.by_student if gone else ():
        for name, said in by_hand(ledger, student, Counted()).items():
            if name in gone and (said.mark or said.comment):
                raise GraderError(
                    f"{ledger.lab} no longer has {name}, which has marks or comments by hand. "
                    "Put it back in the lab, or clear those first."
                )


def record(db: Db, lab: str, made: Registration) -> None:
    import nbformat

    store.add(db, lab, [made.outline])
    write_assignment(db, lab, made.outline.stem, nbformat.reads(made.notebook, 4))


def written_by_us(ledger: Ledger, path: Path) -> bool:
    return any(fingerprint(path.read_bytes()) in o.wrote for o in ledger.every(Outline))


def write_source(course: Course, ledger: Ledger, made: Registration) -> None:
    """Only stock nbgrader reads it, so an instructor's own notebook there holds nothing up."""
    path = source_path(course, ledger.lab, made.outline.stem)
    if path.exists() and not written_by_us(ledger.plus([made.outline]), path):
        warn(f"{path} is not as the grader wrote it, so it was kept. No mark depends on it.")
    else:
        write_whole(path, made.source)
