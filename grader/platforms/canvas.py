"""Canvas: `doeann_[LATE_]4711_98765_FILE`, all in one folder."""

import re
from collections import defaultdict
from collections.abc import Collection
from os.path import commonprefix
from pathlib import Path

from grader.platforms.downloads import Attribution, Download, Parts, Receipt, Student, outer
from grader.platforms.people import squashed, words
from grader.platforms.platform import GradesPlatform, Recipients, Sender, login
from grader.platforms.rosters import Column, Layout, Roster
from grader.tables import Value

NAMED = re.compile(
    r"(?s)(?P<name>.*?)_(?P<late>(?i:late)_)?(?P<id>[1-9][0-9]*)_"
    r"((?P<serial>[1-9][0-9]{0,17})_|(?=(text|link)\.html$))"
)
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+)_(?P<serial>[0-9]{1,18})_")
GROUP = re.compile(r"group|^team|team\d*$|pair\d")


class Canvas(GradesPlatform):
    name = "canvas"
    public_ids = False
    marks_late = True
    excused = "EX"
    upload_feedback_with = "Re-Upload Submissions"
    feedback_advice = (
        "Canvas gives each page the name of the student's own file: have them add .html to it."
    )
    layout = Layout(
        ids=("ID", "SIS User ID", "SIS Login ID", "Integration ID"),
        names=("Student", "FirstName", "LastName"),
        required=("SIS User ID", "SIS Login ID", "Section", "Student"),
        marks=r"(?P<title>.*?)\s*\((?P<id>\d+)\)",
        source="Grades > Export",
        internal="ID",
        not_students=("points possible", "student test", "test student"),
        # The roster of a group set has these.
        synonyms={"canvas_user_id": "ID", "sections": "Section", "group_name": "Group"},
    )

    def labels(self, download: Download) -> list[Attribution]:
        """A name like ana_2027_10_lab fits by chance, so most must fit, each ID with one person."""
        notebooks = [parts for parts in download.files if parts[-1].endswith(".ipynb")]
        found = [label for parts in download.files if (label := outermost(download, parts, 2))]
        stems = {Path(parts[-1]).stem for parts in notebooks}
        if not found and sum(not download.is_generic(stem) for stem in stems) < 2:  # one zip
            found = [label for parts in download.files if (label := outermost(download, parts, 1))]
        by_id = defaultdict(list)
        for label in found:
            by_id[label.student.id].append(label)
        sure = {id for id, files in by_id.items() if is_one_person(download, files, len(by_id))}
        found = [label for label in found if label.student.id in sure]
        others = set(map(outer, notebooks)) - {outer(label.parts) for label in found}
        return found if len(others) <= len(found) else []

    def seem_to_be_groups(self, senders: Collection[Student]) -> bool:
        return sum(bool(GROUP.search(sender.name)) for sender in senders) > len(senders) / 2

    def are_renamed(self, senders: Collection[Student], others: Collection[Student]) -> bool:
        """A class has fewer groups than students."""
        own, theirs = (
            {s.id: squashed(s.name) for s in its if s.platform == self.name and s.name}
            for its in (senders, others)
        )
        changed = [not is_alike(own[id], theirs[id]) for id in own.keys() & theirs.keys()]
        return len(own) < len(theirs) and sum(changed) > len(changed) / 2

    def points(self, roster: Roster, column: Column) -> str:
        for row in range(len(roster.table.rows)):
            labels = roster.table.cell(row, 0), roster.value(row, "Student")
            if ("points", "possible") in map(words, labels):
                return roster.table.cell(row, column.index)
        return ""

    def is_name_of(self, roster: Roster, row: int, name: str) -> bool:
        """A download runs the words together, and may have more of them than the gradebook."""
        within = all(word in squashed(name) for word in words(roster.name(row)))
        return within or super().is_name_of(roster, row, name)

    def header(self, title: str, out_of: float) -> list[list[Value]]:
        return [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
            ["Points Possible", "", "", "", "", out_of],
        ]

    def row(self, student: Student, mark: float | None, out_of: float) -> list[Value] | None:
        own, name = self.own_id(student), student.name or student.id
        other = "" if own else login(student)
        return [name, own, "", other, "", mark] if own or other else None

    def feedback_names(
        self, sender: Sender, recipients: Recipients | None, file: str, ids: Collection[str]
    ) -> list[str]:
        return [] if recipients and recipients.id_is_a_strangers else [sender.prefix + file]


def is_alike(one: str, other: str) -> bool:
    """A person who changes one of their names keeps the other."""
    return one == other or one[:3] == other[:3] or one[-3:] == other[-3:]


def outermost(download: Download, parts: Parts, start: int) -> Attribution | None:
    *folders, last = download.names[parts]
    for name in (*(name for name in folders[start:] if name.lower().endswith(".zip")), last):
        if match := ANONYMOUS.match(name) or NAMED.match(name):
            student = Student(match["id"], match.groupdict().get("name", ""), Canvas.name)
            receipt = Receipt(match[0], None, bool(match["late"]), int(match["serial"] or 0))
            if not download.is_generic(student.name):
                return Attribution(student, receipt, parts)
    return None


def is_one_person(download: Download, files: list[Attribution], students: int) -> bool:
    """A name can change between two downloads, but a file's number is that one file's."""
    names = list({label.student.name for label in files})
    if len(names) == 1:
        return True
    if all(re.search(r"_20\d\d_\d{1,4}_$", label.receipt.prefix) for label in files):  # a date
        return False
    contents: dict[int, dict[str, set[bytes]]] = defaultdict(lambda: defaultdict(set))
    for student, receipt, parts in files:
        contents[receipt.serial][student.name].add(download.files[parts]())
    if any(len(set(map(frozenset, by_name.values()))) > 1 for by_name in contents.values()):
        return False
    shared = max(len(commonprefix([name[::way] for name in names])) for way in (1, -1))  # noqa: RUF071
    return students > 1 or shared > 1
