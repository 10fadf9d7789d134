"""Handing out a lab, and making it known to nbgrader."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from grader.course.files import alone_in
from grader.course.folder import SETTINGS, Course
from grader.course.gradebook import create_gradebook, has_assignment, synchronise, write_assignment
from grader.course.store import Decisions, Outline, load, save, transaction
from grader.marking.exam import Exam
from grader.writing import write_whole


def register(course: Course, exam: Exam, *, workshop: bool | None = None) -> Outline:
    """Fill source/ and the gradebook. With `workshop` given, also write that version's release."""
    lab, questions = exam.lab, exam.release.questions
    points = course.points(lab, {**exam.points, **dict.fromkeys(questions, 0.0)})
    key = hashlib.sha256(repr((exam.key, points)).encode()).hexdigest()
    source = Path("source", lab, f"{exam.stem}.ipynb")
    create_gradebook(course)
    with transaction(course) as db:
        known = load(db, Outline, lab).get("")
        intact = known and has_assignment(db, lab) and (course.folder / source).exists()
    if known and intact and known.key == key and workshop is None:
        return known

    import nbformat

    from grader.build.notebooks import Build
    from grader.labs.reading import read_lab

    checks = [task.visible for task in exam.tasks.values()]
    build = Build(read_lab(course.content, lab), points, checks, course.settings.ai_suggestions)
    in_full = bool(known and known.workshop) if workshop is None else workshop
    handed_out = build.text("workshop" if in_full else "graded")
    reveals = tuple(build.lab.reveals)
    outline = Outline(exam.title, exam.stem, exam.points, questions, key, in_full, reveals)
    write_whole(course.folder / source, build.text("instructor").encode())
    with transaction(course, write=True) as db:
        write_assignment(db, lab, exam.stem, nbformat.reads(handed_out, 4))
        save(db, lab, [("", outline)])
        synchronise(db, course, lab)
    if workshop is not None:
        write_whole(released(course, lab, outline), handed_out.encode())
    return outline


def released(course: Course, lab: str, outline: Outline) -> Path:
    return course.folder / "release" / lab / f"{outline.stem}.ipynb"


def release(course: Course, exam: Exam, *, workshop: bool, data: bool) -> list[Path]:
    """The files to hand out."""
    from grader.labs.reading import read_lab

    with alone_in(course):
        files = [released(course, exam.lab, register(course, exam, workshop=workshop))]
        for dataset in read_lab(course.content, exam.lab).datasets.values():
            if data or not (dataset.wheel or dataset.url):
                files.append(files[0].with_name(dataset.file))
                write_whole(files[-1], dataset.path().read_bytes())
    return list(dict.fromkeys(files))


def clashes(course: Course, lab: str) -> Iterator[tuple[bool, str]]:
    """Where one lab hands out another's answers, and whether their due dates allow that."""
    with transaction(course) as db:
        outlines = {n: o for n in course.sources.labs() if (o := load(db, Outline, n).get(""))}
        moved = {name: load(db, Decisions, name).values() for name in course.sources.labs()}
    now = datetime.now(UTC)
    if outlines[lab].workshop and (due := course.due(lab)) and due > now:
        yield True, f"the workshop version holds the solutions, and {lab} is due {shown(due)}."
    pairs = [(lab, other) for other in outlines[lab].reveals]
    pairs += [(other, lab) for other, outline in outlines.items() if lab in outline.reveals]
    for teller, told in pairs:
        extended = [e.due for d in moved.get(told, ()) for e in d.extensions[-1:] if e.due]
        fact, due = f"{teller} hands out answers of {told}", course.due(told)
        if not due:
            homework = told in outlines and not outlines[told].workshop
            yield homework, f"{fact}, which has no due date in {SETTINGS}."
            continue
        closes, own = max(map(course.local, [due, *extended])), course.due(teller)
        until = f"{shown(closes)}{' (with extensions)' * (closes > due)}"
        if own and own <= closes:
            yield True, f"{fact}, which is open until {until}, yet {teller} is due {shown(own)}."
        elif closes > now:
            yield not own, f"{fact}, which is open until {until}. Hand out {teller} after that."


def shown(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"
