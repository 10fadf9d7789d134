"""Deadlines, and what missing one costs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from grader.course.attempts import Attempt
from grader.course.facts import Extension
from grader.course.folder import Course
from grader.course.ledger import Ledger
from grader.course.settings import LatePolicy
from grader.platforms.downloads import Receipt
from grader.text import plural

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Lateness:
    """Times are in the course's zone."""

    due: datetime | None  # this student's
    extension: Extension | None
    submitted: datetime | None
    marked_late: bool  # by a platform that gives no time
    days: int  # begun since the deadline, less slip days; 0 if within the grace, or not known
    share: float  # of the lab's points, to deduct
    extra_days: int = 0  # the student's standing ones, if those set the deadline
    slip_days: int = 0  # spent on this lab
    slip_days_left: int | None = None  # after it; None if the student has none in this course

    @property
    def is_marked_late_with_no_time(self) -> bool:
        """And with no extension, which would settle it too."""
        return self.marked_late and not (self.extension or self.submitted)

    @property
    def allowances(self) -> str:
        """For the student to read. Empty where the course allows them no such days."""
        said = [f"The deadline includes {plural(self.extra_days, 'extra day')}."]
        said *= bool(self.extra_days)
        if self.slip_days_left is not None:
            spent = plural(self.slip_days, "slip day") if self.slip_days else "no slip days"
            said.append(f"This lab used {spent}, which leaves {self.slip_days_left}.")
        return " ".join(said)


@dataclass(frozen=True)
class Deadline:
    """One student's or group's, for one lab."""

    course: Course
    policy: LatePolicy
    due: datetime | None
    extension: Extension | None = None
    extra_days: int = 0
    slip_days: int | None = None  # left from the labs that were due before

    @property
    def usable_slip_days(self) -> int:
        if self.policy.policy == "none" or not self.slip_days:
            return 0
        most = self.policy.max_slip_days
        return self.slip_days if most is None else min(self.slip_days, most)

    def days_late(self, submitted: datetime | None) -> int:
        if not (self.due and submitted):
            return 0
        # Platforms show a deadline to the minute, so 23:59:30 meets one of 23:59.
        minute = self.course.utc(submitted).replace(second=0, microsecond=0)
        over = minute - self.due.astimezone(UTC)
        return math.ceil(over / DAY) if over > timedelta(minutes=self.policy.grace_minutes) else 0

    def lateness(self, receipt: Receipt, *, overridden: bool = False) -> Lateness:
        """Slip days are spent only where they lessen a penalty."""
        days, lost = self.days_late(receipt.submitted), self.policy.share_lost
        spent = min(days, self.usable_slip_days)
        if overridden or lost(days - spent) == lost(days):
            spent = 0
        return Lateness(
            due=self.due,
            extension=self.extension,
            submitted=receipt.submitted and self.course.local(receipt.submitted),
            marked_late=receipt.marked_late,
            days=days - spent,
            share=lost(days - spent),
            extra_days=self.extra_days,
            slip_days=spent,
            slip_days_left=None if self.slip_days is None else self.slip_days - spent,
        )

    def is_missed_at(self, time: datetime | None) -> bool:
        """Even with slip days."""
        return self.days_late(time) > self.usable_slip_days

    def cuts_off_at(self, time: datetime | None) -> bool:
        return self.policy.policy == "cutoff" and self.is_missed_at(time)

    def cuts_off(self, attempt: Attempt) -> bool:
        return self.cuts_off_at(attempt.receipt.submitted)

    def preferred(self, attempts: Iterable[Attempt]) -> tuple[Attempt, ...]:
        """Latest first; but under a cut-off, a late attempt does not displace one in time."""
        return tuple(sorted(attempts, key=self.cuts_off))


def extension_of(ledger: Ledger, student: str) -> Extension | None:
    return next((e for e in ledger.about(student, Extension)[-1:] if e.due), None)


def deadline_of(
    course: Course,
    lab: str,
    extension: Extension | None,
    extra_days: int = 0,
    slip_days: int | None = None,
) -> Deadline:
    """The later of the class's, with the extra days, and the extension.

    Where the class has none, an extension sets none: it would cost only the student who has it.
    """
    usual = course.due(lab)
    due = usual and usual + extra_days * DAY  # at the same time of day, if the clocks change
    extended = course.local(extension.due) if extension and extension.due else None
    if not due or (extended and extended >= due):
        due, extra_days = due and extended, 0
    return Deadline(course, course.settings.late_policy(lab), due, extension, extra_days, slip_days)
