"""Facts and course.toml -> every student's record. It reads no file, and writes none."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from grader.course.allowances import Allowances
from grader.course.attempts import Attempt, HandedIn, handed_in
from grader.course.class_list import platforms_of_groups
from grader.course.concerns import concerns_of
from grader.course.counting import Counted, counted_among
from grader.course.facts import Findings, Outline
from grader.course.folder import Course
from grader.course.groups import with_groups
from grader.course.hand_marks import NOTHING, ByHand, by_hand
from grader.course.lateness import Deadline, deadline_of, extension_of
from grader.course.ledger import Ledger
from grader.course.records import AnswerMark, MarkSheet, PassedOver, Record
from grader.errors import UsageError
from grader.marking.results import FileStatus
from grader.platforms import platform_of
from grader.platforms.downloads import Receipt
from grader.platforms.platform import Sender


def nothing_graded(lab: str) -> UsageError:
    return UsageError(f"Nothing has been graded for {lab}. Run `grader grade {lab} PATH` first.")


def points_of(course: Course, lab: str, outline: Outline) -> dict[str, float]:
    own = {**outline.functions, **dict.fromkeys([*outline.questions, *outline.skipped], 0.0)}
    return {n: points for n, points in course.points(lab, own).items() if n not in outline.skipped}


def mark_sheet(course: Course, ledger: Ledger, only: Collection[str] | None = None) -> MarkSheet:
    """`only` are the senders who matter: the others may be left out."""
    if allowances := allowances_before(course, ledger):
        return spend_on(ledger, allowances)
    return lab_sheet(course, ledger, handed_in(ledger, only))


def allowances_before(course: Course, ledger: Ledger) -> Allowances | None:
    """As the labs that were due earlier leave them. None if the lab's marks stand alone."""
    if not (ledger.outline and course.settings.spans_labs):
        return None
    assert ledger.term
    allowances = Allowances(course, ledger.term.with_lab(ledger))
    for earlier in takewhile(lambda other: other is not ledger, allowances.ledgers):
        if course.settings.has_slip_days:
            spend_on(earlier, allowances, only_late=True)
    return allowances


def deadlines_of(
    course: Course, ledger: Ledger, senders: Iterable[str], allowances: Allowances | None
) -> dict[str, Deadline]:
    if allowances:
        return {id: allowances.deadline_for(ledger, id) for id in senders}
    return {id: deadline_of(course, ledger.lab, extension_of(ledger, id)) for id in senders}


def mark_sheets(allowances: Allowances) -> list[MarkSheet]:
    """Every lab's, in order of due date."""
    return [spend_on(ledger, allowances) for ledger in allowances.ledgers]


def spend_on(ledger: Ledger, allowances: Allowances, *, only_late: bool = False) -> MarkSheet:
    """The lab's sheet, with the slip days that are left by now. It takes those that it uses."""
    course, class_list = allowances.course, allowances.class_list
    work = class_list.work[ledger.lab]
    if only_late and not class_list.groups_for(ledger.lab):
        usual = deadline_of(course, ledger.lab, None)
        work = {
            id: its
            for id, its in work.items()
            if not usual.due or any(usual.days_late(a.receipt.submitted) for a in its.attempts)
        }
    sheet = with_groups(lab_sheet(course, ledger, work, allowances), class_list)
    allowances.spend(sheet)
    # An extension under another ID than the work's has been applied, or replaced.
    marked = {person for id in work for person in class_list.owners[ledger.lab, id]}
    unclaimed = tuple(
        id for id in sheet.unclaimed if marked.isdisjoint(allowances.known_as(ledger.lab, id))
    )
    excused = class_list.excused_from(ledger.lab, course.due(ledger.lab))
    return replace(sheet, unclaimed=unclaimed, excused=tuple(person.sender for person in excused))


def lab_sheet(
    course: Course,
    ledger: Ledger,
    work: Mapping[str, HandedIn],
    allowances: Allowances | None = None,
) -> MarkSheet:
    """One lab by itself."""
    if not (outline := ledger.outline):
        raise nothing_graded(ledger.lab)
    sheet = MarkSheet(course, ledger.lab, outline, points_of(course, ledger.lab, outline), ())
    deadlines = deadlines_of(course, ledger, work, allowances)
    of_groups = platforms_of_groups(course, ledger, work)
    records = (
        record_of(sheet, ledger, its, deadlines[id], its.student.platform in of_groups)
        for id, its in work.items()
    )
    unclaimed = (id for id in ledger.by_student if id not in work and extension_of(ledger, id))
    return replace(sheet, records=tuple(records), unclaimed=tuple(sorted(unclaimed)))


def record_of(
    sheet: MarkSheet, ledger: Ledger, work: HandedIn, deadline: Deadline, in_groups: bool
) -> Record:
    id, attempts = work.student.id, deadline.preferred(work.attempts)
    counted = counted_among(attempts, ledger, id)
    said = by_hand(ledger, id, counted)
    answers = answers_of(sheet, counted.findings, said)
    undecided = {name: a.points for name, a in answers.items() if not a.by_hand.mark}
    marking = counted.findings.marking.at_stake(undecided)
    receipt = counted.attempt.receipt if counted.attempt else Receipt()
    override = said.get("", NOTHING)
    lateness = deadline.lateness(receipt, overridden=bool(override.mark))
    time_matters = lateness.due and deadline.policy.policy != "none" and not override.mark
    timed = lateness.submitted or any(a.stamped or a.receipt.submitted for a in work.attempts[:1])
    platform = platform_of(work.student.platform)
    unread = platform.times_in_names and receipt.prefix and not lateness.submitted
    untimed = unread or (platform.times_in_roster and not timed)
    record = Record(
        sender=sender_of(work, counted, in_groups, ledger.aliases.get(id, ())),
        folder=ledger.folders[id],
        status=marking.status,
        attempts=attempts,
        counted=counted,
        answers=answers,
        lateness=lateness,
        override=override,
        passed_over=tuple(passed_over(work, attempts, counted)),
        awaits_time=bool(untimed and time_matters and counted.attempt),
        recipients=ledger.recipients.get(id),
        cut_off=tuple(filter(deadline.cuts_off, attempts)),
    )
    concerns = tuple(dict.fromkeys(concerns_of(sheet, record, marking)))
    return replace(record, concerns=concerns) if concerns else record


def answers_of(
    sheet: MarkSheet, findings: Findings, said: Mapping[str, ByHand]
) -> dict[str, AnswerMark]:
    marks, answers = {mark.name: mark for mark in findings.marking.marks}, {}
    graded = findings.marking.status == FileStatus.GRADED
    for name, points in sheet.points.items():
        mark, hand = marks.get(name), said.get(name, NOTHING)
        if hand.mark and hand.mark.out_of == 0 and points:  # there was nothing to give then
            hand = replace(hand, mark=None, look_again=False)
        auto = mark.score(points) if mark else 0.0 if graded and not points else None
        answers[name] = AnswerMark(name, points, auto, mark, findings.written.get(name, ""), hand)
    return answers


def sender_of(
    work: HandedIn, counted: Counted, in_groups: bool, aliases: tuple[str, ...]
) -> Sender:
    """Where one number can be two people's, only the name on the file that counts is theirs."""
    student, names = work.student, work.names
    own = counted.attempt.file.student if counted.attempt else student
    ambiguous = not platform_of(student.platform).lasting_ids
    if own.name and ambiguous:
        student, names = own, (own.name,)
    prefixes = (a.receipt.prefix for a in work.attempts if a.receipt.prefix)
    serial = max((attempt.receipt.serial for attempt in work.attempts), default=0)
    return Sender(student, names, next(prefixes, ""), serial, in_groups, aliases)


def passed_over(
    work: HandedIn, attempts: Sequence[Attempt], counted: Counted
) -> Iterator[PassedOver]:
    """`attempts` are in order of preference."""
    if not (counted.attempt and counted.grading) or counted.due_a_grading:
        return
    ahead = attempts[: attempts.index(counted.attempt)]
    later = work.attempts[: work.attempts.index(counted.attempt)]
    yield from (PassedOver(a, counted.grading.passed_over[a.file.digest]) for a in ahead)
    yield from (PassedOver(a, "was handed in after the deadline") for a in later if a not in ahead)
