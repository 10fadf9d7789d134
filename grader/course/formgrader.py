"""Keeping a running formgrader in step with the course. nbgrader_config.py calls `attach`.

On its own, formgrader holds one database session for as long as it runs, so it goes on showing
old points, and cuts each mark down to them without a word.
"""

import contextlib
import functools
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from nbgrader.api import Grade, MissingEntry
from nbgrader.server_extensions.formgrader.apihandlers import (
    AssignHandler,
    AutogradeHandler,
    GradeHandler,
)
from nbgrader.server_extensions.formgrader.base import BaseHandler
from nbgrader.server_extensions.formgrader.handlers import SubmissionHandler
from sqlalchemy import inspect, text

from grader.course import store
from grader.course.deriving import mark_sheet
from grader.course.facts import HandMark, Means
from grader.course.folder import GRADEBOOK, SETTINGS, Course, open_course
from grader.course.gradebook import PATIENCE, opened
from grader.course.mirror import cell_of, mirror
from grader.errors import GraderError

Handler = Any  # nbgrader has no types
Json = dict[str, Any]
BOXES = ("manual_score", "extra_credit")
NO_GENERATE = "Generate would replace the handout of {lab}. Run `grader release {lab}` instead."
NO_AUTOGRADE = "Autograde would run students' code with no sandbox. Run `grader grade {lab}`."
mirrored: dict[tuple[Path, str], object] = {}  # by course and lab: what was last shown of it
on_screen: dict[str, str] = {}  # by submitted notebook: the file that its page was loaded with


@functools.cache  # the configuration is read again and again
def attach() -> None:
    BaseHandler.prepare = in_step(BaseHandler.prepare)
    SubmissionHandler.get = noting_the_file(SubmissionHandler.get)
    Grade.to_dict = with_what_was_sent(Grade.to_dict)
    GradeHandler.put = minding_old_pages(GradeHandler.put)
    AssignHandler.post = refusing_labs(AssignHandler.post, NO_GENERATE)
    AutogradeHandler.post = refusing_labs(AutogradeHandler.post, NO_AUTOGRADE)


def course_of(handler: Handler) -> Course | None:
    folder = Path(handler.coursedir.root)
    is_ours = (folder / SETTINGS).exists() and (folder / GRADEBOOK).exists()
    return open_course(folder) if is_ours and handler.current_user else None


def refresh(handler: Handler) -> None:
    """Marks that this moves are listed by the next command."""
    try:
        if not (course := course_of(handler)):
            return
        session = handler.gradebook.db
        session.rollback()  # it forgets all that it has read
        session.execute(text(f"PRAGMA busy_timeout = {PATIENCE * 1000}"))
        mirror_changes(course)
    except (GraderError, OSError) as error:  # such as a slip in course.toml: marking can go on
        handler.log.warning(str(error))


def mirror_changes(course: Course) -> None:
    with opened(course) as db:
        latest = db.execute("SELECT lab, max(id) FROM grader_fact GROUP BY lab").fetchall()
        states = {(course.folder, lab): (id, course.settings) for lab, id in latest}
        changed = [key[1] for key, state in states.items() if mirrored.get(key) != state]
        for ledger in (store.load(db, course, lab) for lab in changed):
            if ledger.outline:
                mirror(db, mark_sheet(course, ledger), ledger)
    mirrored.update(states)


def in_step(prepare: Callable[..., Awaitable[None]]) -> Callable[..., Awaitable[None]]:
    async def prepared(handler: Handler, **options: Any) -> None:
        await prepare(handler, **options)
        refresh(handler)

    return prepared


def is_our_lab(handler: Handler, assignment: str) -> bool:
    """By the gradebook alone, so that a slip in course.toml does not change the answer."""
    session = handler.gradebook.db
    if not inspect(session.connection()).has_table("grader_fact"):
        return False
    query = text("SELECT 1 FROM grader_fact WHERE lab = :lab LIMIT 1")
    return bool(session.execute(query, {"lab": assignment}).scalar())


def refusing_labs(post: Callable[..., None], why: str) -> Callable[..., None]:
    def posted(handler: Handler, assignment: str, *student: str) -> None:
        if handler.current_user and is_our_lab(handler, assignment):
            refusal = {"success": False, "error": why.format(lab=assignment), "log": ""}
            handler.write(json.dumps(refusal))
        else:
            post(handler, assignment, *student)

    return posted


def file_shown(handler: Handler, notebook: Any) -> str:
    query = text("SELECT file FROM grader_shown WHERE lab = :lab AND folder = :folder")
    whose = {"lab": notebook.assignment.assignment.name, "folder": notebook.student.id}
    return str(handler.gradebook.db.execute(query, whose).scalar() or "")


def noting_the_file(get: Callable[[Handler, str], None]) -> Callable[[Handler, str], None]:
    def got(handler: Handler, id: str) -> None:
        with contextlib.suppress(GraderError, MissingEntry):
            if course := course_of(handler):
                notebook = handler.gradebook.find_submission_notebook_by_id(id)
                mirrored.pop((course.folder, notebook.assignment.assignment.name), None)
                refresh(handler)  # in case a run was killed while it wrote this page
                on_screen[id] = file_shown(handler, notebook)
        get(handler, id)

    return got


def with_what_was_sent(to_dict: Callable[[Any], Json]) -> Callable[[Any], Json]:
    """A page saves all that it holds, this included, so what the marker has changed can be told."""

    def sent(grade: Any) -> Json:
        fields = to_dict(grade)
        return fields | {"as_sent": {box: fields[box] for box in BOXES}}

    return sent


def untouched(page: Json) -> Json:
    typed = {box: None if page.get(box) is None else float(page[box]) for box in BOXES}
    return {box: value for box, value in page.get("as_sent", {}).items() if typed[box] == value}


def minding_old_pages(put: Callable[[Handler, str], None]) -> Callable[[Handler, str], None]:
    def saved(handler: Handler, id: str) -> None:
        course = None
        with contextlib.suppress(GraderError, MissingEntry):
            grade, course = handler.gradebook.find_grade_by_id(id), course_of(handler)
        if course:
            save(course, handler, grade, functools.partial(put, handler, id))
        else:
            put(handler, id)

    return saved


def save(course: Course, handler: Handler, grade: Any, put: Callable[[], None]) -> None:
    """A box that the marker left alone keeps what the course now has for it."""
    page, was_waiting = handler.get_json_body(), grade.needs_manual_grade
    left, points = untouched(page), page.get("max_score", grade.max_score)
    current = {box: getattr(grade, box) for box in left}
    handler.request.body = json.dumps(page | current).encode()
    put()
    with contextlib.suppress(GraderError):
        if "manual_score" not in left:
            amend(course, handler, grade, points)
        elif was_waiting:
            amend(course, handler, grade, grade.max_score)
    refresh(handler)
    reply = grade.to_dict()
    if points != grade.max_score:  # the page keeps its old points, so that it must be reloaded
        reply |= left | {"max_score": points, "as_sent": reply["as_sent"] | left}
    handler.clear()
    handler.write(json.dumps(reply))


def amend(course: Course, handler: Handler, grade: Any, points: float) -> None:
    """A page that was loaded before a change still has the old points, or the old file."""
    shown = file_shown(handler, grade.notebook)
    seen, score = on_screen.get(grade.notebook.id, shown), grade.manual_score
    if score is None or (points == grade.max_score and seen == shown):
        return
    known = points == grade.max_score or (points and not score)  # a 0 means the same on any points
    lab, folder = grade.notebook.assignment.assignment.name, grade.student.id
    with opened(course) as db:
        ledger = store.load_alone(db, lab)
        student = next((id for id, its in ledger.folders.items() if its == folder), None)
        if student is not None and (outline := ledger.outline):  # or else it is stock nbgrader's
            names = {cell_of(outline, n): n for n in (*outline.functions, *outline.questions)}
            out_of = points if known else None
            mark = HandMark(student, names[grade.name], score, out_of, Means.FORMGRADER, seen)
            store.add(db, lab, [mark])
