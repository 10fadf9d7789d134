"""The questions that each platform's module answers, and the usual answers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.platforms.downloads import Attribution, Download, Student
from grader.platforms.people import agree
from grader.platforms.rosters import Column, Layout, Roster, is_about
from grader.tables import Table, Value


@dataclass(frozen=True)
class Sender:
    """A student or a group, as their downloads have them."""

    student: Student
    names: tuple[str, ...] = ()  # each that they have had
    prefix: str = ""  # of their files' names
    serial: int = 0  # of their latest file
    may_be_a_group: bool = False  # then only a roster can say who gets their mark
    aliases: tuple[str, ...] = ()  # their other IDs, from an earlier roster


@dataclass(frozen=True)
class Recipients:
    """Whom a sender's mark and page are for, by a roster. It may be nobody."""

    members: tuple[Student, ...]
    is_group: bool
    id_is_a_strangers: bool  # the number in the download is that of someone else in the roster


class Platform:
    """As it stands, this is work that came from no platform."""

    name = ""
    public_ids = True  # another platform's roster may hold them too
    lasting_ids = True  # an ID is the same person in any download
    ids_in_roster = True  # its roster has the IDs that its download has
    times_in_roster = False
    times_in_names = False  # spelled in the instructor's language, so one may be unreadable
    marks_late = False  # it says whether work was late, and not when it came
    upload_feedback_with = ""
    feedback_advice = ""
    group_advice = ""  # for marks or pages that go by a download alone

    @property
    def title(self) -> str:
        return self.name.title()

    def labels(self, download: Download) -> list[Attribution]:
        """Of the files that this platform has named."""
        return []

    def paperwork(self, download: Download, labels: Sequence[Attribution]) -> list[Attribution]:
        """Those of its labels that are of the platform's own files, and not of work."""
        return []

    def feedback_names(
        self, sender: Sender, recipients: Recipients | None, file: str, ids: Collection[str]
    ) -> list[str]:
        """Where a page goes in the zip to upload. `ids` are those of all the senders."""
        return []

    def is_named_like_a_group(self, student: Student) -> bool:
        """Where a group's number may also be a stranger's."""
        return False

    def seem_to_be_groups(self, senders: Collection[Student]) -> bool:
        """Where a group's work comes under the ID of one of its members."""
        return False

    def are_renamed(self, senders: Collection[Student], others: Collection[Student]) -> bool:
        """Whether these seem to be groups, going by the names that `others` have for their IDs."""
        return False


class GradesPlatform(Platform, ABC):
    """One that gives a roster, and imports marks."""

    layout: Layout
    excused = ""  # what its import reads as such, if anything

    def roster(self, path: Path, table: Table) -> Roster | None:
        for header, row in enumerate(table.rows[:30]):
            roster = Roster(path, self.name, self.layout, table, header)
            if row and all(
                any(roster.place(heading) is not None for heading in headings)
                for headings in (self.layout.required, self.layout.ids)
            ):
                return roster
        return None

    def translated_roster(self, path: Path, table: Table) -> Roster | None:
        """One that only its shape gives away."""
        return None

    def columns_for(self, roster: Roster, lab: str, title: str) -> list[Column]:
        return [column for column in roster.columns if is_about(column.title, lab, title)]

    def points(self, roster: Roster, column: Column) -> str:
        """What the column is out of, as the file writes it."""
        return column.points

    def submitted(self, roster: Roster, row: int) -> datetime | None:
        return None

    def with_groups(self, roster: Roster, senders: Sequence[Sender]) -> Roster:
        """The roster, with its column of groups found if that takes a look at the senders."""
        return roster

    def rows_by_id(self, roster: Roster, senders: Sequence[Sender]) -> list[set[int]]:
        """For each sender from this platform's own download."""
        return [roster.with_id(sender.student.id, self.layout.ids[:1]) for sender in senders]

    def rows_by_name(self, roster: Roster, senders: Sequence[Sender]) -> list[set[int]]:
        """The same, where its download may hold no ID that its roster has."""
        return [set() for _ in senders]

    def is_name_of(self, roster: Roster, row: int, name: str) -> bool:
        """Whether a name from a download agrees with this row's. A missing name agrees with any."""
        return agree(name, roster.name(row))

    @abstractmethod
    def header(self, title: str, out_of: float) -> list[list[Value]]:
        """Of the least that its import takes."""

    @abstractmethod
    def row(self, student: Student, mark: float | None, out_of: float) -> list[Value] | None:
        """None if the student has no ID that the import takes."""

    def own_id(self, student: Student) -> str:
        return student.id if student.platform in (self.name, "") and student.id.isdigit() else ""


def login(student: Student) -> str:
    return student.username or student.email or ("" if student.platform else student.id)
