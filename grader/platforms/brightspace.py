"""Brightspace: `4711-987 - [adoe ]Ann Doe - Feb 5, 2027 1035 PM`, as a folder or a prefix."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.platforms.downloads import Attribution, Download, Receipt, Student, spelled_time
from grader.platforms.people import name_key
from grader.platforms.platform import GradesPlatform, Recipients, Sender, login
from grader.platforms.rosters import Layout, Roster
from grader.tables import Value

NAMED = re.compile(
    r"(?s)(?P<id>[0-9]+)-[0-9]+ - (?P<name>.+?) - "
    r"(?P<date>[^-]*?[0-9]{4})[ _](?P<time>[0-9]{1,2}[:_]?[0-9]{2})"
    r"(\s?(?P<half>(?i:[ap])\.?\s?(?i:m)))?"
)
PARTICLES = "al bin da de del della den der di do dos du el la le ter van von".split()


class Brightspace(GradesPlatform):
    name = "brightspace"
    public_ids = False
    ids_in_roster = False
    times_in_names = True
    upload_feedback_with = "Add Feedback Files"
    layout = Layout(
        ids=("Username", "OrgDefinedId", "Email"),
        names=("First Name", "Last Name"),
        required=("End-of-Line Indicator",),
        marks=r"(?P<title>.*?)\s*Points\sGrade(\s*<.*?(Max\s?Points:\s*(?P<points>[\d.,]+).*)?>)?",
        source="Grades > Export, with Points grade, Last Name and First Name",
        id_prefix="^#",
    )

    def labels(self, download: Download) -> list[Attribution]:
        found = []
        for match, parts in download.named(NAMED):
            receipt = Receipt(match[0], spelled_time(*match.group("date", "time", "half")))
            found.append(Attribution(student_of(match["id"], match["name"]), receipt, parts))
        return told_apart(with_whole_names(found))

    def rows_by_id(self, roster: Roster, senders: Sequence[Sender]) -> list[set[int]]:
        names, found = rows_by_whole_name(roster), []
        for student in (sender.student for sender in senders):
            rows = roster.with_id(student.username, self.layout.ids)
            found.append(rows & (names.get(whole_name(student)) or rows))
        return found

    def rows_by_name(self, roster: Roster, senders: Sequence[Sender]) -> list[set[int]]:
        names, students = rows_by_whole_name(roster), [sender.student for sender in senders]

        def named(student: Student) -> set[int]:
            rows = names.get(whole_name(student), set())
            # A username that the roster lacks is someone else's.
            if not rows and roster.place("Username") is None:
                return names.get(name_key(student.name), set())
            return rows

        def numbered(student: Student) -> set[int]:
            rows = roster.with_id(student.id, ["OrgDefinedId"])
            return rows & named(student) if names else rows

        # Brightspace's own number for a student can equal someone's OrgDefinedId by chance.
        numbers_agree = sum(bool(numbered(student)) for student in students) > len(students) / 2
        return [(numbers_agree and numbered(student)) or named(student) for student in students]

    def header(self, title: str, out_of: float) -> list[list[Value]]:
        item = title if "Points Grade" in title else f"{title} Points Grade"
        return [["Username", item, "End-of-Line Indicator"]]

    def row(self, student: Student, mark: float | None, out_of: float) -> list[Value] | None:
        return [login(student), mark, "#"] if login(student) else None

    def feedback_names(
        self, sender: Sender, recipients: Recipients | None, file: str, ids: Collection[str]
    ) -> list[str]:
        return [f"{sender.prefix}/{file}"]


def student_of(id: str, name: str) -> Student:
    """Some schools put a username before the student's name, or a student number after it."""
    words = name.split()
    logins = [word for word in words if re.search(r"[0-9@]|^[a-z]*_|\w\w\.\w", word)]
    if len(words) > 2 and re.fullmatch(r"[a-z.-]+", words[0]) and words[0] not in PARTICLES:
        logins.insert(0, words[0])
    username = logins[0] if logins and len(words) > 1 else ""
    return Student(id, " ".join(w for w in words if w != username), Brightspace.name, username)


def with_whole_names(found: list[Attribution]) -> list[Attribution]:
    """Where most names have no username, a word in lower case is not one."""
    students = {label.student for label in found}
    if sum(bool(student.username) for student in students) >= len(students) / 2:
        return found
    whole = {
        student: replace(student, name=f"{student.username} {student.name}", username="")
        for student in students
        if student.username.isalpha()
    }
    return [label._replace(student=whole.get(label.student, label.student)) for label in found]


def told_apart(found: list[Attribution]) -> list[Attribution]:
    """The first number is taken for the student's, unless two students share it."""
    students = defaultdict(set)
    for label in found:
        students[label.student.id].add(label.student)
    return [
        label._replace(student=replace(label.student, id=label.receipt.prefix.split()[0]))
        if len(students[label.student.id]) > 1
        else label
        for label in found
    ]


def whole_name(student: Student) -> tuple[str, ...]:
    """What looks like a username may be part of the name, as in bell hooks Jr."""
    return name_key(f"{student.username} {student.name}")


def rows_by_whole_name(roster: Roster) -> dict[tuple[str, ...], set[int]]:
    """By the name alone, and with each of the row's IDs."""
    names = defaultdict(set)
    for row in roster.students:
        if name := roster.name(row):
            for id in {"", *(roster.id(row, heading) for heading in roster.layout.ids)}:
                names[name_key(f"{id} {name}")].add(row)
    return dict(names)
