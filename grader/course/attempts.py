"""From the deliveries that stand to each student's attempts, in the order that they were made."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from grader.course.facts import Delivery, File, HandMark
from grader.course.ledger import Ledger
from grader.platforms.downloads import Receipt, Student


@dataclass(frozen=True)
class Attempt:
    """One file that a student handed in, however many downloads have held it."""

    file: File  # as it last came
    receipt: Receipt
    dated: datetime
    deliveries: tuple[str, ...]
    received: datetime  # when the course first had it
    by_hand: bool = False
    stamped: bool = False  # a roster has been read for its time


@dataclass(frozen=True)
class HandedIn:
    """All that one student, or one group, has handed in."""

    student: Student  # as they last came
    names: tuple[str, ...]  # each that they have come under
    attempts: tuple[Attempt, ...]  # latest first; none if they were given a mark with no file


def handed_in(ledger: Ledger, only: Collection[str] | None = None) -> dict[str, HandedIn]:
    """By student, in order of ID."""
    stamps = {(s.student, s.delivery): s for w in ledger.worksheets for s in w.stamps}
    attempts: dict[str, list[Attempt]] = defaultdict(list)
    seen: dict[str, list[Student]] = defaultdict(list)
    for delivery in ledger.deliveries:
        for file in delivery.files:
            if only is not None and file.student.id not in only:
                continue
            known, stamp = attempts[file.student.id], stamps.get((file.student.id, delivery.id))
            receipt = replace(file.receipt, submitted=stamp.submitted) if stamp else file.receipt
            new = Attempt(
                file, receipt, file.dated, (delivery.id,), delivery.time, False, bool(stamp)
            )
            take(known, as_replacement(new, known) if delivery.by_hand else new)
            seen[file.student.id].append(file.student)
    for id, student in marked_without_a_file(ledger).items():
        if id not in seen and (only is None or id in only):
            seen[id].append(student)
    return {id: summed_up(seen[id], attempts[id]) for id in sorted(seen)}


def marked_without_a_file(ledger: Ledger) -> dict[str, Student]:
    finals = {mark.student: mark for mark in ledger.every(HandMark) if not mark.answer}
    return {
        id: m.without_file for id, m in finals.items() if m.without_file and m.score is not None
    }


def senders(ledger: Ledger) -> list[Student]:
    return [work.student for work in handed_in(ledger).values()]


def summed_up(seen: list[Student], attempts: list[Attempt]) -> HandedIn:
    student = max(reversed(seen), key=lambda sender: (bool(sender.platform), bool(sender.name)))
    names = tuple(dict.fromkeys(sender.name for sender in seen if sender.name))
    return HandedIn(student, names, tuple(latest_first(attempts)))


def latest_first(attempts: Iterable[Attempt]) -> Iterator[Attempt]:
    """Of two that look equally old, the one that arrived later is the later."""
    ordered = sorted(attempts, key=lambda attempt: (attempt.receipt.serial, attempt.dated))
    # A file's date may be that of the download, so times from a roster put theirs right.
    timed = sorted((a for a in ordered if is_timed(a)), key=lambda a: str(a.receipt.submitted))
    return (timed.pop() if is_timed(attempt) else attempt for attempt in reversed(ordered))


def is_timed(attempt: Attempt) -> bool:
    return attempt.stamped and attempt.receipt.submitted is not None


def as_replacement(new: Attempt, known: list[Attempt]) -> Attempt:
    """A file that came another way counts, as if handed in with the student's latest."""
    if not (latest := next(latest_first(known), None)):
        return replace(new, by_hand=True)
    dated = max(new.dated, *(attempt.dated + timedelta(seconds=2) for attempt in known))
    return replace(new, receipt=latest.receipt, dated=dated, by_hand=True, stamped=latest.stamped)


def take(known: list[Attempt], new: Attempt) -> None:
    for place, old in enumerate(known):
        if is_repeat(old, new):
            known[place] = seen_again(old, new, known)
            return
    known.append(new)


def is_repeat(old: Attempt, new: Attempt) -> bool:
    times = {old.receipt.submitted, new.receipt.submitted} - {None}
    return (
        old.file.digest == new.file.digest
        and new.receipt.serial in (0, old.receipt.serial)
        and len(times) < 2
    )


def seen_again(old: Attempt, new: Attempt, known: list[Attempt]) -> Attempt:
    """A platform may have dropped its mark of lateness since, as after an extension there."""
    submitted = old.receipt.submitted or new.receipt.submitted
    receipt = new.receipt if new.receipt.prefix else old.receipt
    if receipt.submitted != submitted:
        receipt = replace(receipt, submitted=submitted)
    # A later date means that the student went back to it, unless it only dates a new download.
    dated_by_platform = new.file.receipt.serial or old.file.receipt.submitted
    went_back = new.by_hand or not (dated_by_platform or was_replaced(old, known))
    return Attempt(
        file=new.file,
        receipt=receipt,
        dated=max(old.dated, new.dated) if went_back else old.dated,
        deliveries=(*old.deliveries, *new.deliveries),
        received=old.received,
        by_hand=old.by_hand,
        stamped=old.stamped or new.stamped,
    )


def was_replaced(old: Attempt, known: list[Attempt]) -> bool:
    """Whether it is the latest from a download, and a file that came another way stands in."""
    downloaded = [attempt for attempt in known if not attempt.by_hand]
    return len(downloaded) < len(known) and old is next(latest_first(downloaded), None)


def files_of(deliveries: Iterable[Delivery], student: str) -> list[File]:
    return [
        file for delivery in deliveries for file in delivery.files if file.student.id == student
    ]
