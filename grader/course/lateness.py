"""Deadlines, and what missing one costs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from grader.course.attempts import Attempt
from grader.course.facts import Extension
from grader.course.folder import Course
from grader.course.ledger import Ledger
from grader.platforms.downloads import Receipt


@dataclass(frozen=True)
class Lateness:
    """Times are in the course's zone."""

    due: datetime | None  # this student's
    extension: Extension | None
    submitted: datetime | None
    marked_late: bool  # by a platform that gives no time
    days: int  # begun since the deadline; 0 if on time, within the grace, or not known
    share: float  # of the lab's points, to deduct


def extension_of(ledger: Ledger, student: str) -> Extension | None:
    return next((e for e in ledger.about(student, Extension)[-1:] if e.due), None)


def lateness_of(
    course: Course, lab: str, extension: Extension | None, receipt: Receipt
) -> Lateness:
    # The class's deadline may since have moved past the extension.
    deadlines = [course.due(lab), extension.due if extension else None]
    due = max((course.local(time) for time in deadlines if time), default=None)
    submitted = receipt.submitted and course.local(receipt.submitted)
    late, days = course.settings.late, 0
    if due and submitted:
        # Platforms show a deadline to the minute, so 23:59:30 meets one of 23:59.
        over = submitted.astimezone(UTC).replace(second=0, microsecond=0) - due.astimezone(UTC)
        if over > timedelta(minutes=late.grace_minutes):
            days = math.ceil(over / timedelta(days=1))
    daily = {"none": 0, "cutoff": 100, "percent_per_day": late.percent_per_day or 0}[late.policy]
    return Lateness(
        due, extension, submitted, receipt.marked_late, days, min(days * daily / 100, 1)
    )


def is_cut_off(course: Course, lab: str, extension: Extension | None, attempt: Attempt) -> bool:
    is_strict = course.settings.late.policy == "cutoff"
    return is_strict and lateness_of(course, lab, extension, attempt.receipt).days > 0


def preferred(
    course: Course, lab: str, extension: Extension | None, attempts: Iterable[Attempt]
) -> tuple[Attempt, ...]:
    """Latest first; but under a cut-off, a late attempt does not displace one that was on time."""
    return tuple(sorted(attempts, key=partial(is_cut_off, course, lab, extension)))
