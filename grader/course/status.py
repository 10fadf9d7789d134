"""Where each lab of the term stands, and what is out of date. It writes nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from grader.course import store
from grader.course.editions import own_version
from grader.course.facts import Grading
from grader.course.folder import Course
from grader.course.gradebook import read_only
from grader.course.lab_grades import WorkState
from grader.course.ledger import Ledger
from grader.course.moves import Listing, Move, last_listed, pending_moves
from grader.course.records import MarkSheet
from grader.course.store import Db
from grader.course.student_files import page_path
from grader.course.term import Term, term_of
from grader.course.term_listing import changed_since_export, pending_totals
from grader.text import plural

CLOCK_TICK = 0.05  # seconds by which a file's date may lag the clock


@dataclass(frozen=True)
class LabStatus:
    lab: str
    stage: str  # such as "released"
    due: datetime | None
    students: Mapping[WorkState, int]
    concerns: Sequence[tuple[str, str]] = ()  # whose, and what
    out_of_date: Sequence[str] = ()  # each with the command that mends it
    export: str = ""  # "current" or "out of date", once there has been one


@dataclass(frozen=True)
class TermStatus:
    term: Term
    labs: Sequence[LabStatus]
    moves: Sequence[Move]  # that no command has listed yet


def status_of(course: Course) -> TermStatus:
    with read_only(course) as db:
        term = term_of(course, store.load_term(db, course), datetime.now(UTC))
        labs, moves = [], []
        for lab in [*term.dues, *(lab for lab in course.labs() if lab not in term.dues)]:
            if not (sheet := term.sheets.get(lab)):
                labs.append(LabStatus(lab, "not released", term.dues.get(lab), {}))
                continue
            listed = last_listed(db, lab)
            moved = pending_moves(sheet, listed)[1]
            moves += [replace(move, lab=lab) for move in moved]
            now = {m.student: m.new for m in moved}
            labs.append(lab_status(db, term, sheet, listed | now))
        return TermStatus(term, labs, moves + pending_totals(db, term, ())[1])


def lab_status(db: Db, term: Term, sheet: MarkSheet, listed: Mapping[str, Listing]) -> LabStatus:
    lab, ledger, handout = sheet.lab, term.ledger.labs.get(sheet.lab), sheet.outline.handout
    students = Counter(transcript.grades[lab].state for transcript in term.transcripts)
    stale = list(out_of_date(sheet, ledger, listed)) if ledger else []
    if ledger and students[WorkState.MISSING] and was_downloaded_early(sheet, ledger):
        stale.append(f"The last download was graded before the deadline: grader grade {lab} PATH")
    if changed := changed_since_export(db, sheet):
        stale.append(
            f"{plural(changed, 'mark')} changed since the last export: grader export {lab}"
        )
    released = "workshop" if handout and handout.workshop else "released"
    return LabStatus(
        lab=lab,
        stage="nbgrader" if not ledger else released if handout else "graded only",
        due=term.dues[lab],
        students=students,
        concerns=sheet.concerns,
        out_of_date=stale,
        export="" if changed is None else "out of date" if changed else "current",
    )


def out_of_date(sheet: MarkSheet, ledger: Ledger, listed: Mapping[str, Listing]) -> Iterator[str]:
    lab = sheet.lab
    if was_edited(sheet):
        did, command = ("graded", "grade") if ledger.deliveries else ("released", "release")
        yield f"The lab was edited after it was {did}: grader {command} {lab}"
    elif count := graded_on_an_earlier_version(sheet, ledger):
        yield f"{count} graded before the lab or the grader changed: grader grade {lab}"
    if count := sum(record.awaits_roster for record in sheet.records):
        yield f"{count} with no time of submission on record: grader grade {lab} --roster FILE"
    if count := old_feedback_pages(sheet, listed):
        yield f"{plural(count, 'feedback page')} older than the mark: grader feedback {lab}"


def graded_on_an_earlier_version(sheet: MarkSheet, ledger: Ledger) -> int:
    """Than the one that was last released or graded."""
    key = sheet.outline.exam_key or next((g.key for g in ledger.every(Grading)[-1:]), "")
    return sheet.graded_other_than_with(key)


def was_edited(sheet: MarkSheet) -> bool:
    """Since it was last released or graded."""
    return sheet.outline.own_version not in ("", own_version(sheet.course, sheet.lab))


def old_feedback_pages(sheet: MarkSheet, listed: Mapping[str, Listing]) -> int:
    count = 0
    for record in sheet.records:
        page = page_path(sheet, record.folder)
        if (listing := listed.get(record.credited[0].id)) and page.exists():
            count += page.stat().st_mtime + CLOCK_TICK < listing.time.timestamp()
    return count


def was_downloaded_early(sheet: MarkSheet, ledger: Ledger) -> bool:
    times = [delivery.time for delivery in ledger.deliveries if not delivery.by_hand]
    due = sheet.course.due(sheet.lab)
    return bool(times and due and max(times) < due)
