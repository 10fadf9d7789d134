"""How every command ends, or starts if it only reads: with the marks as they now stand."""

from dataclasses import dataclass, replace

from grader.course import store
from grader.course.allowances import Allowances
from grader.course.deriving import mark_sheet, mark_sheets, nothing_graded
from grader.course.folder import Course
from grader.course.gradebook import opened
from grader.course.ledger import Ledger, TermLedger
from grader.course.mirror import mirror
from grader.course.moves import Move, take_moves
from grader.course.records import MarkSheet
from grader.course.store import Db


@dataclass(frozen=True)
class Standing:
    ledger: Ledger
    sheet: MarkSheet
    moves: list[Move]  # for the command to list


def publish(db: Db, course: Course, lab: str) -> Standing:
    """It adds no fact. A command that does calls this in the same transaction."""
    ledger = store.load(db, course, lab)
    if ledger.outline and ledger.term and course.settings.has_slip_days:
        return publish_with_the_rest(db, course, ledger, ledger.term)
    sheet = mark_sheet(course, ledger)
    mirror(db, sheet, ledger)
    return Standing(ledger, sheet, take_moves(db, sheet))


def publish_with_the_rest(db: Db, course: Course, ledger: Ledger, term: TermLedger) -> Standing:
    """A slip day that one lab takes or gives back can move a mark in another."""
    others = {sheet.lab: sheet for sheet in mark_sheets(Allowances(course, term.with_lab(ledger)))}
    sheet = others.pop(ledger.lab)
    mirror(db, sheet, ledger)
    moves = take_moves(db, sheet)
    for lab, other in others.items():
        if moved := take_moves(db, other):
            mirror(db, other, term.labs[lab])
            moves += [replace(move, lab=lab) for move in moved]
    return Standing(ledger, sheet, moves)


def standing_of(course: Course, lab: str, *, for_nbgrader_too: bool) -> Standing:
    course.require(lab)
    with opened(course) as db:
        if for_nbgrader_too:
            return publish(db, course, lab)
        sheet = mark_sheet(course, ledger := store.load(db, course, lab))
        return Standing(ledger, sheet, take_moves(db, sheet))


def require_work(sheet: MarkSheet) -> MarkSheet:
    if not sheet.records:
        raise nothing_graded(sheet.lab)
    return sheet
