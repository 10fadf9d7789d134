"""Handing out a lab. From then on the course grades that version, until it is released again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.course import registering
from grader.course.contents import content_with, prepare
from grader.course.editions import is_own, keep_edition
from grader.course.facts import Handout, Outline
from grader.course.folder import EDITIONS, Course
from grader.course.gradebook import create_gradebook, opened, read_ledger
from grader.course.locking import alone_in
from grader.course.outputs import fingerprint, require_ours
from grader.course.publishing import Standing, publish
from grader.course.store import digest_of
from grader.errors import warn
from grader.labs.content import BUNDLED
from grader.labs.lab import Lab
from grader.labs.measuring import keep_current
from grader.labs.reading import read_lab
from grader.marking.exam import Exam, load_exam
from grader.runtime.fetching import DataError
from grader.text import plural
from grader.writing import write_whole


@dataclass(frozen=True)
class Released:
    standing: Standing
    files: list[Path]  # to hand out
    changes: list[str]  # from the version that was graded until now
    superseded: bool  # students hold another version
    earlier: Path | None  # a copy of the notebook that this one replaced


def release(course: Course, lab: str, *, workshop: bool, data: bool) -> Released:
    seed = course.seed
    with alone_in(course):
        ledger = read_ledger(course, lab)
        prepare(course)
        keep_current(source := read_lab(course.content, lab))
        edition = keep_edition(course, BUNDLED)
        content = content_with(course, lab, edition)
        exam = registering.as_set(course, load_exam(content, lab, seed), course.skip(lab))
        if is_own(course, lab):
            try_downloads(source, exam)
        own, skipped = keep_edition(course, course.folder), tuple(sorted(exam.release.skipped))
        handout = Handout(workshop, own, "", checks_of(exam), skipped=skipped)
        made = registering.registration(course, content, exam, exam.points, edition, handout)

        path = course.folder / "release" / lab / f"{exam.stem}.ipynb"
        files = {path: made.notebook.encode()} | {
            path.with_name(dataset.file): dataset.path().read_bytes()
            for dataset in source.handed_out.values()
            if not dataset.model and (data or not dataset.is_fetched)
        }
        prints = [fingerprint(contents) for contents in files.values()]
        handout = replace(handout, notebook=prints[0])
        outline = replace(made.outline, handout=handout, wrote=(*made.outline.wrote, *prints))
        for file in files:
            require_ours(file, partial(registering.written_by_us, ledger.plus([outline])))
        registering.require_hand_marks_kept(ledger, outline)

        source.keep_data_in_cache()
        earlier = keep_earlier(course, path, handout)
        create_gradebook(course)
        with opened(course) as db:
            registering.record(db, lab, replace(made, outline=outline))
            standing = publish(db, course, lab)
            registering.write_source(course, ledger, made)
            for file, contents in files.items():
                write_whole(file, contents)
    changes = list(differences(ledger.outline, outline)) if ledger.outline else []
    old = ledger.outline and ledger.outline.handout
    superseded = bool(old and (changes or (old.workshop == workshop and old.notebook != prints[0])))
    return Released(standing, list(files), changes, superseded, earlier)


def try_downloads(lab: Lab, exam: Exam) -> None:
    """So that a wrong address or hash is found before students find it."""
    for name, dataset in lab.datasets.items():
        try:
            dataset.path()
        except DataError as error:
            if name in exam.datasets or dataset.private or not dataset.sha256:
                raise
            warn(f"{error} No mark needs it, but students' cells do.")


def checks_of(exam: Exam) -> dict[str, str]:
    return {
        name: digest_of(
            repr([(p.inputs, p.expected) for p in task.visible.probes + task.visible.real])
        )
        for name, task in exam.tasks.items()
        if name in exam.points
    }


def keep_earlier(course: Course, path: Path, new: Handout) -> Path | None:
    """Outside release/, all of which is handed out."""
    if not path.is_file() or (old := fingerprint(path.read_bytes())) == new.notebook:
        return None
    copy = course.folder / EDITIONS / "handouts" / f"{path.stem}.{old[:8]}.ipynb"
    write_whole(copy, path.read_bytes())
    return copy


def differences(old: Outline, new: Outline) -> Iterator[str]:
    before, after = [*old.functions, *old.questions], [*new.functions, *new.questions]
    yield from (f"{name} is new" for name in after if name not in before)
    yield from (f"{name} is gone" for name in before if name not in after)
    for name, points in new.functions.items():
        if old.functions.get(name, points) != points:
            now = plural(points, "point")
            yield f"{name} has {now} in the lab, and had {old.functions[name]:g}"
    for name, text in new.questions.items():
        if old.questions.get(name, text) != text:
            yield f"{name} is worded differently"
    if old.handout and new.handout:
        for name, checks in new.handout.checks.items():
            if old.handout.checks.get(name, checks) != checks:
                yield f"the checkpoint of {name} has other inputs, or expects other results"
