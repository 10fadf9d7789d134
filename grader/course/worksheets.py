"""What a roster adds to a download: who is in each group, and when the work came."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from grader.course import store
from grader.course.attempts import Attempt, HandedIn, handed_in
from grader.course.deliveries import source_of
from grader.course.deriving import mark_sheet
from grader.course.facts import Delivery, SubmissionTime, Worksheet
from grader.course.gradebook import opened
from grader.course.lateness import deadline_of
from grader.course.ledger import Ledger
from grader.course.publishing import Standing
from grader.course.records import MarkSheet, Record
from grader.errors import UsageError
from grader.platforms import WITH_GRADES
from grader.platforms.downloads import Student
from grader.platforms.matching import Matches, match
from grader.platforms.platform import Recipients
from grader.platforms.rosters import Roster

A_TERM = timedelta(weeks=15)
OLDER = (
    "The roster has no time for their latest file, only one that is an earlier file's on record. "
    "If it is older than the download, download it again. If not, `grader forget` the roster that "
    "was graded before, and run this again."
)
NEWER = (
    "The roster shows a change after the file that was graded, whose mark this is. Download the "
    "submissions again, and grade them with --roster."
)


@dataclass(frozen=True)
class MatchedRoster:
    matches: Matches
    worksheet: Worksheet
    problems: Sequence[tuple[str, str]]  # whose, and what


def matches_for(sheet: MarkSheet, ledger: Ledger | None, roster: Roster) -> Matches:
    """Each row goes to the one who sent the work, whatever group course.toml puts them in."""
    senders = [record.sender for record in sheet.every_record]
    return match(roster, senders, *((ledger.recipients, ledger.aliases) if ledger else ({}, {})))


def read_worksheet(
    sheet: MarkSheet, ledger: Ledger, roster: Roster, along_with: Sequence[Delivery] = ()
) -> MatchedRoster:
    """`along_with` were downloaded together with the roster. Nothing is recorded here."""
    records = {record.student.id: record for record in sheet.every_record}
    matches = matches_for(sheet, ledger, roster)
    if not (matches.rows or matches.doubtful or any(r.members for r in sheet.records)):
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
        if not work.attempts:
            continue
        outcome = stamps_for(sheet, ledger, work, times[id], together)
        if isinstance(outcome, str):
            problems.append((records[id].student.label, outcome))
        else:
            stamps += [stamp for stamp in outcome if stamp not in on_record]
    recipients = dict(news_of_recipients(records, matches.recipients))
    problems += other_members(records, recipients)
    worksheet = Worksheet(
        source_of(roster.path),
        tuple(stamps),
        recipients,
        along_with=tuple(delivery.id for delivery in along_with),
        aliases=dict(aliases_in(roster, matches, ledger)),
        other_rows=tuple(other_rows(roster, matches, ledger)),
    )
    return MatchedRoster(matches, worksheet, problems)


def aliases_in(
    roster: Roster, matches: Matches, ledger: Ledger
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The other IDs in each row that has work: by its sender's ID, or its own as a member's."""
    sharing = Counter(matches.rows.values())
    for row, id in matches.rows.items():
        recipients = matches.recipients.get(id) or ledger.recipients.get(id)
        is_member = sharing[id] > 1 or (recipients and recipients.is_group)
        key = roster.first_id(row) if is_member else id
        others = tuple(other for other in roster.own_ids(row) if other != key)
        if others and others != ledger.aliases.get(key):
            yield key, others


def other_rows(roster: Roster, matches: Matches, ledger: Ledger) -> Iterator[tuple[str, ...]]:
    is_lasting = roster.layout.internal and WITH_GRADES[roster.platform].lasting_ids
    for row in (row for row in roster.students if row not in matches.rows):
        internal = [f"{roster.platform}:{roster.first_id(row)}"] if is_lasting else []
        ids = (*internal, *roster.own_ids(row))
        if len(ids) > 1 and ids not in ledger.other_rows:
            yield ids


def stamps_for(
    sheet: MarkSheet, ledger: Ledger, work: HandedIn, time: datetime | None, together: set[str]
) -> list[SubmissionTime] | str:
    """A roster has the time of the student's last change, which may be of a file not seen here.

    Returns what there is to record, or else what is wrong.
    """
    downloaded = [attempt for attempt in work.attempts if not attempt.by_hand] or work.attempts
    attempt = next((a for a in downloaded if together.intersection(a.deliveries)), downloaded[0])
    delivery = next((id for id in attempt.deliveries if id in together), attempt.deliveries[-1])
    stamp, known = SubmissionTime(work.student.id, delivery, time), attempt.receipt.submitted
    if not time:
        return [] if known or attempt.stamped else [stamp]
    others = [t for a in downloaded if delivery not in a.deliveries and (t := a.receipt.submitted)]
    if known and delivery not in together:
        return NEWER if time > known else []
    if known and time < known and time not in others and is_presumed(ledger, attempt):
        return [replace(stamp, delivery=id) for id in attempt.deliveries]
    if known:  # a file keeps its time, unless the student has gone back to it from a later one
        went_back = known < max(others, default=known) < time
        return [stamp] if went_back or time == known else []
    if time in others or (delivery not in together and any(time < other for other in others)):
        return OLDER
    return NEWER if delivery not in together and predates(sheet, ledger, attempt, time) else [stamp]


def is_presumed(ledger: Ledger, attempt: Attempt) -> bool:
    """Whether no roster came along with it."""
    return not any(id in w.along_with for w in ledger.worksheets for id in attempt.deliveries)


def predates(sheet: MarkSheet, ledger: Ledger, attempt: Attempt, time: datetime) -> bool:
    """Whether the file may be older than the change at that time, by what the course knows."""
    usual, changed = deadline_of(sheet.course, sheet.lab, None), sheet.course.utc(time)
    received = next(d.time for d in ledger.deliveries if d.id == attempt.deliveries[-1])
    # A file's own date proves little, but enough not to give a zero on the roster's word alone.
    looks_in_time = bool(usual.due and usual.due - A_TERM < attempt.dated <= usual.due)
    is_doubtful = received < changed or (looks_in_time and usual.cuts_off_at(time))
    return is_doubtful and changed <= datetime.now(UTC)


def news_of_recipients(
    records: Mapping[str, Record], found: Mapping[str, Recipients]
) -> Iterator[tuple[str, Recipients]]:
    """Not those who simply are who their download says."""
    for id, recipients in found.items():
        record = records[id]
        plain = recipients.members and not (recipients.is_group or record.sender.may_be_a_group)
        if recipients != record.recipients and (record.recipients or not plain):
            yield id, recipients


def members_on_record(record: Record) -> tuple[Student, ...]:
    return record.recipients.members if record.recipients else ()


def other_members(
    records: Mapping[str, Record], found: Mapping[str, Recipients]
) -> Iterator[tuple[str, str]]:
    for id, recipients in found.items():
        old, new = members_on_record(records[id]), recipients.members
        if old and {member.id for member in old} != {member.id for member in new}:
            was, now = (", ".join(m.label for m in members) or "nobody" for members in (old, new))
            yield records[id].student.label, f"This roster gives the work to {now}, not to {was}."


def with_times(standing: Standing, matched: MatchedRoster) -> MarkSheet:
    """The marks as they would be with the roster's times on record."""
    if not matched.worksheet.stamps:
        return standing.sheet
    times = Worksheet(matched.worksheet.source, matched.worksheet.stamps, {})
    return mark_sheet(standing.sheet.course, standing.ledger.plus([times]))


def note_recipients(sheet: MarkSheet, worksheet: Worksheet) -> bool:
    """So that no page goes to a stranger. Times are left out, and members on record stay."""
    settled = {record.student.id for record in sheet.records if members_on_record(record)}
    if news := {id: its for id, its in worksheet.recipients.items() if id not in settled}:
        with opened(sheet.course) as db:
            store.add(db, sheet.lab, [Worksheet(worksheet.source, (), news)])
    return bool(news)
