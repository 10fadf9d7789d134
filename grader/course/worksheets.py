"""What a roster adds to a download: who is in each group, and when the work came."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from grader.course import store
from grader.course.attempts import HandedIn, handed_in
from grader.course.deliveries import source_of
from grader.course.deriving import mark_sheet
from grader.course.facts import Delivery, Stamp, Worksheet
from grader.course.gradebook import opened
from grader.course.ledger import Ledger
from grader.course.publishing import Standing
from grader.course.records import MarkSheet, Record
from grader.errors import UsageError
from grader.platforms import WITH_GRADES
from grader.platforms.matching import Matches, match
from grader.platforms.platform import Recipients
from grader.platforms.rosters import Roster

OLDER = "The roster is older than their latest file, so it has no time for it. Download it again."
NEWER = (
    "The roster shows a change after the file that was graded, whose mark this is. Download the "
    "submissions again, and grade them with --roster."
)


@dataclass(frozen=True)
class Reading:
    matches: Matches
    worksheet: Worksheet
    problems: Sequence[tuple[str, str]]  # whose, and what


def read_worksheet(
    sheet: MarkSheet, ledger: Ledger, roster: Roster, along_with: Sequence[Delivery] = ()
) -> Reading:
    """`along_with` were downloaded together with the roster. Nothing is recorded here."""
    records = {record.student.id: record for record in sheet.records}
    groups = {id: record.recipients for id, record in records.items() if record.recipients}
    matches = match(roster, [record.sender for record in sheet.records], groups)
    if not matches.rows and not matches.doubtful:
        id, problem = next(iter(matches.unplaced.items()))
        raise UsageError(
            f"{roster.path} has none of the students who were graded: {records[id].student.label}, "
            f"for one, {problem}. Use the roster of this course and assignment, from "
            f"{roster.layout.source}."
        )
    platform, together = WITH_GRADES[roster.platform], {delivery.id for delivery in along_with}
    times = {id: platform.submitted(roster, row) for row, id in matches.rows.items()}
    timed = {id for id in times if platform.times_in_roster and id in matches.recipients}
    on_record = {stamp for worksheet in ledger.worksheets for stamp in worksheet.stamps}
    stamps, problems = [], []
    for id, work in handed_in(ledger, timed).items():
        outcome = stamp_for(sheet, ledger, work, times[id], together)
        if isinstance(outcome, str):
            problems.append((records[id].student.label, outcome))
        elif outcome and outcome not in on_record:
            stamps.append(outcome)
    recipients = dict(news_of_recipients(records, matches.recipients))
    ids = tuple(delivery.id for delivery in along_with)
    worksheet = Worksheet(source_of(roster.path), tuple(stamps), recipients, ids)
    return Reading(matches, worksheet, problems)


def stamp_for(
    sheet: MarkSheet, ledger: Ledger, work: HandedIn, time: datetime | None, together: set[str]
) -> Stamp | str | None:
    """A roster has the time of the student's last change, which may be of a file not seen here.

    Returns what there is to record, or else what is wrong.
    """
    downloaded = [attempt for attempt in work.attempts if not attempt.by_hand] or work.attempts
    attempt = next((a for a in downloaded if together.intersection(a.deliveries)), downloaded[0])
    delivery = next((id for id in attempt.deliveries if id in together), attempt.deliveries[-1])
    stamp, known = Stamp(work.student.id, delivery, time), attempt.receipt.submitted
    if not time:
        return None if known or attempt.stamped else stamp
    others = [t for a in downloaded if delivery not in a.deliveries and (t := a.receipt.submitted)]
    if known and delivery not in together:
        return NEWER if time > known else None
    if known:  # a file keeps its time, unless the student has gone back to it from a later one
        went_back = known < max(others, default=known) < time
        return stamp if went_back else replace(stamp, submitted=known)
    if time in others or (delivery not in together and any(time < other for other in others)):
        return OLDER
    received = next(d.time for d in ledger.deliveries if d.id == delivery)
    is_newer = delivery not in together and received < sheet.course.utc(time) <= datetime.now(UTC)
    return NEWER if is_newer else stamp


def news_of_recipients(
    records: Mapping[str, Record], found: Mapping[str, Recipients]
) -> Iterator[tuple[str, Recipients]]:
    """Not those who simply are who their download says."""
    for id, recipients in found.items():
        record = records[id]
        platform = WITH_GRADES[record.student.platform]
        plain = recipients.members and not recipients.is_group
        plain = plain and not platform.may_be_a_group(record.student)
        if recipients != record.recipients and (record.recipients or not plain):
            yield id, recipients


def with_times(standing: Standing, reading: Reading) -> MarkSheet:
    """The marks as they would be with the roster's times on record."""
    if not reading.worksheet.stamps:
        return standing.sheet
    return mark_sheet(standing.sheet.course, standing.ledger.plus([reading.worksheet]))


def note_recipients(sheet: MarkSheet, reading: Reading) -> None:
    """So that no page goes to a stranger. No mark depends on it, and the times are left out."""
    if reading.worksheet.recipients:
        with opened(sheet.course) as db:
            store.add(db, sheet.lab, [replace(reading.worksheet, stamps=())])
