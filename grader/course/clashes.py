"""Where answers would be handed out while they are still being worked on."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from grader.course import store
from grader.course.facts import Outline
from grader.course.folder import SETTINGS, Course
from grader.course.gradebook import opened
from grader.course.lateness import DAY, deadline_of, extension_of
from grader.course.ledger import Ledger
from grader.text import spelled


def last_deadline(course: Course, ledger: Ledger) -> datetime | None:
    """When the most days that anyone is allowed run out, if the lab has a due date."""
    students = course.settings.students.values()
    extra = max((student.extra_days for student in students), default=0)
    slip = max([course.settings.late.slip_days, *(student.slip_days or 0 for student in students)])
    extensions = {None, *(extension_of(ledger, id) for id in ledger.by_student)}
    deadlines = (deadline_of(course, ledger.lab, each, extra, slip) for each in extensions)
    ends = (
        d.due + d.usable_slip_days * DAY + timedelta(minutes=d.policy.grace_minutes)
        for d in deadlines
        if d.due
    )
    return max(ends, default=None)


def open_until(course: Course, ledger: Ledger) -> datetime | None:
    """The last deadline, while it is ahead."""
    last = last_deadline(course, ledger)
    return last if last and last > datetime.now(UTC) else None


def workshop_clashes(course: Course, ledger: Ledger) -> Iterator[str]:
    fact, lab = "the workshop version holds the solutions", ledger.lab
    was_homework = any(o.handout and not o.handout.workshop for o in ledger.every(Outline))
    if until := open_until(course, ledger):
        yield f"{fact}, and {lab} is open until {spelled(until)}."
    elif was_homework and not course.due(lab):
        yield (
            f"{fact}, and has taken the graded one's place in release/{lab}. If students are "
            f"still working, `grader release {lab}` puts that back."
        )


def clashes(course: Course, lab: str) -> Iterator[tuple[bool, str]]:
    """Where one lab hands out another's answers, and whether their due dates allow that."""
    with opened(course) as db:
        ledgers = {name: store.load_alone(db, name) for name in course.labs()}
    outlines = {name: ledger.outline for name, ledger in ledgers.items() if ledger.outline}
    workshops = {name for name, o in outlines.items() if o.handout and o.handout.workshop}
    now = datetime.now(UTC)
    if lab in workshops:
        yield from ((True, clash) for clash in workshop_clashes(course, ledgers[lab]))
    pairs = [(lab, other) for other in outlines[lab].reveals]
    pairs += [(other, lab) for other, outline in outlines.items() if lab in outline.reveals]
    for teller, told in pairs:
        fact = f"{teller} hands out answers of {told}"
        closes, own = last_deadline(course, ledgers[told]), course.due(teller)
        if not closes:
            homework = told in outlines and told not in workshops
            yield homework, f"{fact}, which has no due date in {SETTINGS}."
            continue
        until = spelled(closes) + " (with extra time)" * (closes != course.due(told))
        if own and own <= closes:
            yield True, f"{fact}, which is open until {until}, yet {teller} is due {spelled(own)}."
        elif closes > now:
            yield not own, f"{fact}, which is open until {until}. Hand out {teller} after that."
