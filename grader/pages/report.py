"""The page for the class: what to reteach, then the marks, then what needs a person."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.course.records import MarkSheet
from grader.labs.lab import Lab
from grader.marking.results import FileStatus, Mark
from grader.pages.fingerprints import lines_beside
from grader.pages.rendering import render
from grader.pages.similarity import Likeness, similar
from grader.platforms.downloads import Student
from grader.text import number

Marks = Mapping[str, Mapping[str, Mark]]  # by student, then by function
BINS = 12


@dataclass(frozen=True)
class Slip:
    """One mistake, with all who made it."""

    example: Mark
    students: list[Student]


@dataclass(frozen=True)
class Spread:
    scores: list[float]
    out_of: float
    final: bool  # or else the functions' marks, while written answers wait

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
    marks: Marks
    likenesses: list[Likeness]

    def slips(self) -> list[Slip]:
        """The commonest first. The example is the shortest, the easiest to show a class."""
        made: dict[tuple[str, str], dict[str, Mark]] = defaultdict(dict)
        for student, marks in self.marks.items():
            for mark in marks.values():
                if mark.mistake:
                    made[mark.name, mark.mistake][student] = mark
        return [
            Slip(min(by.values(), key=lambda m: len(m.code)), [self.students[id] for id in by])
            for by in sorted(made.values(), key=len, reverse=True)
        ]

    def statuses(self) -> dict[str, Counter[str]]:
        return {
            name: Counter(marks[name].status for marks in self.marks.values() if name in marks)
            for name in self.sheet.outline.functions
        }

    def spread(self) -> Spread:
        records, functions = self.sheet.records, self.sheet.outline.functions
        graded = [r for r in records if r.status == FileStatus.GRADED]
        if all(record.final_mark() is not None for record in graded):
            scores = [mark for record in records if (mark := record.final_mark()) is not None]
            return Spread(scores, self.sheet.max_score, final=True)
        marks = [[record.answers[name].score for name in functions] for record in graded]
        scores = [sum(mark or 0 for mark in theirs) for theirs in marks if None not in theirs]
        return Spread(scores, sum(self.sheet.points[name] for name in functions), final=False)

    def concerns(self) -> list[tuple[str, list[Student]]]:
        """Each once, with everyone whom it is about. Work that could not be graded comes first."""
        about: dict[str, list[Student]] = defaultdict(list)
        for record in sorted(self.sheet.records, key=lambda r: r.status == FileStatus.GRADED):
            for concern in record.concerns:
                about[concern].append(record.student)
        return list(about.items())

    def side_by_side(self, likeness: Likeness) -> Iterator[tuple[str, object, object]]:
        for exercise in self.lab.exercises:
            if (name := exercise.name) in likeness.functions:
                left, other = self.marks[likeness.student][name].code, likeness.other
                right = exercise.solution.clean if other is None else self.marks[other][name].code
                stub = exercise.stub
                yield name, lines_beside(left, right, stub), lines_beside(right, left, stub)

    def page(self) -> bytes:
        return render("report.html", report=self, sheet=self.sheet, course=self.sheet.course.title)


def report_on(sheet: MarkSheet, lab: Lab) -> Report:
    marks = {
        record.student.id: {name: a.mark for name, a in record.answers.items() if a.mark}
        for record in sheet.records
        if record.has_verdicts
    }
    students = {record.student.id: record.student for record in sheet.records}
    return Report(sheet, lab, students, marks, similar(lab.exercises, marks))
