"""The page for the class: what to reteach, then the marks, then what needs a person."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.course.records import MarkSheet, Record
from grader.labs.lab import Lab
from grader.marking.results import FileStatus, Mark
from grader.pages.falling_behind import Straggler
from grader.pages.rendering import render
from grader.pages.side_by_side import MarkedLines, side_by_side
from grader.pages.similarity import Resemblance, Script, resemblances
from grader.platforms.downloads import Student
from grader.runtime.verdicts import Metric
from grader.text import number

BINS = 12


@dataclass(frozen=True)
class CommonMistake:
    """One mistake, with all who made it."""

    example: Mark
    students: list[Student]


@dataclass(frozen=True)
class MarkDistribution:
    scores: list[float]
    out_of: float
    final: bool  # or else the functions' marks, while most written answers wait
    waiting: int = 0  # graded work that is left out, having no such mark yet

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def bins(self) -> dict[str, int]:
        """By their lower edge. Full marks have the last to themselves."""
        step = 1 if 4 <= self.out_of <= BINS else self.out_of / 10 or 1
        edges = [i * step for i in range(math.ceil(round(self.out_of / step, 6)))] + [self.out_of]
        counts = Counter(
            max((edge for edge in edges if edge <= score + 1e-9), default=0)
            for score in self.scores
        )
        return {number(edge): counts[edge] for edge in edges}


@dataclass(frozen=True)
class Report:
    sheet: MarkSheet
    lab: Lab
    students: Mapping[str, Student]
    scripts: Mapping[str, Script]  # of those who were graded
    resemblances: list[Resemblance]
    stragglers: list[Straggler]

    def mistakes(self) -> list[CommonMistake]:
        """The commonest first. The example is the shortest, the easiest to show a class."""
        made: dict[tuple[str, str], dict[str, Mark]] = defaultdict(dict)
        for student, script in self.scripts.items():
            for mark in script.marks.values():
                if mark.mistake:
                    made[mark.name, mark.mistake][student] = mark
        return [
            CommonMistake(
                min(by.values(), key=lambda m: len(m.code)), [self.students[id] for id in by]
            )
            for by in sorted(made.values(), key=len, reverse=True)
        ]

    def statuses(self) -> dict[str, Counter[str]]:
        return {
            name: Counter(s.marks[name].status for s in self.scripts.values() if name in s.marks)
            for name in self.sheet.outline.functions
        }

    def leaderboards(self) -> dict[str, list[tuple[Student, Metric]]]:
        """For each challenge, the best score first."""
        boards = defaultdict(list)
        for id, script in self.scripts.items():
            for mark in script.marks.values():
                if mark.metric:
                    boards[mark.name].append((self.students[id], mark.metric))
        return {
            name: sorted(rows, key=lambda r: r[1].value, reverse=not rows[0][1].lower_is_better)
            for name, rows in boards.items()
        }

    def distribution(self) -> MarkDistribution:
        records, functions = self.sheet.records, self.sheet.outline.functions
        graded = [r for r in records if r.status == FileStatus.GRADED]
        waiting = sum(record.final_mark() is None for record in graded)
        if waiting <= len(graded) / 2:
            scores = [mark for record in records if (mark := record.final_mark()) is not None]
            return MarkDistribution(scores, self.sheet.max_score, final=True, waiting=waiting)
        marks = [[record.answers[name].score for name in functions] for record in graded]
        scores = [sum(mark or 0 for mark in theirs) for theirs in marks if None not in theirs]
        out_of = sum(self.sheet.points[name] for name in functions)
        return MarkDistribution(scores, out_of, final=False)

    def concerns(self) -> list[tuple[str, list[Student]]]:
        """Each once, with everyone whom it is about. Work that could not be graded comes first."""
        about: dict[str, list[Student]] = defaultdict(list)
        for record in sorted(self.sheet.records, key=lambda r: r.status == FileStatus.GRADED):
            for concern in record.concerns:
                about[concern].append(record.student)
        return list(about.items())

    def side_by_side(self, found: Resemblance) -> Iterator[tuple[str, MarkedLines, MarkedLines]]:
        return side_by_side(self.lab, found, self.scripts)

    def page(self) -> bytes:
        return render("report.html", report=self, sheet=self.sheet, course=self.sheet.course.title)


def script_of(record: Record) -> Script:
    digest = record.counted.attempt.file.digest if record.counted.attempt else ""
    return Script(record.marks, record.counted.findings.written, digest)


def report_on(sheet: MarkSheet, lab: Lab, stragglers: list[Straggler]) -> Report:
    graded = [record for record in sheet.records if record.has_verdicts]
    scripts = {record.student.id: script_of(record) for record in graded}
    # Gradescope gives a group's one upload to each member, and that is no copy.
    uploads = {
        (r.counted.attempt.file.parts, r.counted.attempt.file.digest): r.student.id
        for r in graded
        if r.counted.attempt
    }
    similar = resemblances(lab, {id: scripts[id] for id in uploads.values()})
    students = {record.student.id: record.student for record in sheet.records}
    return Report(sheet, lab, students, scripts, similar, stragglers)
