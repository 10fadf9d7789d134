"""A student's record, and their final mark. Every export and page takes it from here."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.course.attempts import Attempt
from grader.course.counting import Counted
from grader.course.facts import Outline
from grader.course.folder import Course
from grader.course.hand_marks import NOTHING, ByHand
from grader.course.lateness import Lateness
from grader.marking.results import FileStatus, Mark
from grader.platforms import platform_of
from grader.platforms.downloads import Student
from grader.platforms.platform import Recipients, Sender
from grader.text import rounded


@dataclass(frozen=True)
class AnswerMark:
    """One function or written question, for one student."""

    name: str
    points: float
    auto: float | None
    mark: Mark | None = None  # the grader's verdict on a function, with the code and the diagnosis
    text: str = ""  # a written answer
    by_hand: ByHand = NOTHING

    @property
    def manual(self) -> float | None:
        return self.by_hand.score(self.points)

    @property
    def score(self) -> float | None:
        """None until it is marked."""
        if self.by_hand is NOTHING:
            return self.auto
        score = self.manual if self.by_hand.mark else self.auto
        return None if score is None else score + self.by_hand.extra


@dataclass(frozen=True)
class PassedOver:
    attempt: Attempt
    reason: str  # completes a sentence that starts with the file's name


@dataclass(frozen=True)
class Record:
    sender: Sender
    folder: str  # their ID in nbgrader: unique, and safe in a path or a URL
    status: FileStatus
    attempts: tuple[Attempt, ...]  # the preferred first
    counted: Counted
    answers: Mapping[str, AnswerMark]  # the functions, then the written questions
    lateness: Lateness
    override: ByHand = NOTHING  # of the final mark; no penalty is taken from it
    passed_over: tuple[PassedOver, ...] = ()  # those that are later or preferred, and do not count
    awaits_time: bool = False  # a roster, or a person, may yet show it to be late
    recipients: Recipients | None = None
    concerns: tuple[str, ...] = ()  # what needs a person; never for the student
    cut_off: tuple[Attempt, ...] = ()  # those of the attempts that came too late
    group: str = ""  # its name, if course.toml makes this a group's work
    members: tuple[Sender, ...] = ()  # of that group
    superseded: tuple["Record", ...] = ()  # what its other members handed in

    @property
    def student(self) -> Student:
        return self.sender.student

    @property
    def credited(self) -> tuple[Student, ...]:
        """Those under whose IDs the mark is listed."""
        return tuple(member.student for member in self.members) or (self.student,)

    @property
    def marks(self) -> dict[str, Mark]:
        """The grader's verdicts, by function."""
        return {name: answer.mark for name, answer in self.answers.items() if answer.mark}

    @property
    def has_no_file(self) -> bool:
        """They handed in nothing, and were given a mark."""
        return not self.attempts and bool(self.override.mark)

    @property
    def awaits_roster(self) -> bool:
        """For its time."""
        return self.awaits_time and platform_of(self.student.platform).times_in_roster

    @property
    def file_name(self) -> str:
        return self.counted.attempt.file.name if self.counted.attempt else ""

    @property
    def has_verdicts(self) -> bool:
        """Whether the file was graded, even if some answer in it is undecided."""
        return self.counted.findings.marking.status == FileStatus.GRADED

    @property
    def max_score(self) -> float:
        return sum(answer.points for answer in self.answers.values())

    @property
    def raw_score(self) -> float | None:
        """Before any penalty, override of the final mark, or rounding."""
        every = [(answer.points, answer.score) for answer in self.answers.values()]
        scores = [score for points, score in every if points or score is not None]
        if None in scores or not (scores or self.has_verdicts):
            return None
        return sum(score or 0.0 for score in scores)

    @property
    def penalty(self) -> float:
        if self.override.mark or not self.lateness.share:
            return 0.0
        raw = self.raw_score or 0.0
        return raw if self.lateness.share == 1 else min(self.lateness.share * self.max_score, raw)

    def final_mark(self, out_of: float | None = None) -> float | None:
        """On the lab's points, or scaled. None is not a zero: there is no mark yet."""
        exact = self.override.score(self.max_score) if self.override.mark else self.raw_score
        if exact is None:
            return None
        return rounded((exact - self.penalty) * (out_of / self.max_score if out_of else 1))


@dataclass(frozen=True)
class MarkSheet:
    course: Course
    lab: str
    outline: Outline
    points: Mapping[str, float]  # the course's, for each function and written question
    records: tuple[Record, ...]  # in order of ID
    unclaimed: tuple[str, ...] = ()  # IDs with an extension, and no work
    excused: tuple[Sender, ...] = ()  # whether or not they have a record

    @property
    def max_score(self) -> float:
        return sum(self.points.values())

    @property
    def every_record(self) -> list[Record]:
        """With those that another member's work has superseded."""
        return [each for record in self.records for each in (record, *record.superseded)]

    @property
    def concerns(self) -> list[tuple[str, str]]:
        """Whose, and what."""
        return [(r.student.label, concern) for r in self.records for concern in r.concerns]

    def record_of(self, student: str) -> Record | None:
        return next((record for record in self.records if record.student.id == student), None)

    def graded_other_than_with(self, exam_key: str) -> int:
        """How many of the records were."""
        gradings = filter(None, (record.counted.grading for record in self.records))
        return sum(grading.key != exam_key for grading in gradings)

    @property
    def has_late_policy(self) -> bool:
        return self.course.settings.late_policy(self.lab).policy != "none"
