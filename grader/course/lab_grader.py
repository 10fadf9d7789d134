"""Marking with the version of a lab that the course holds, and recording what comes of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.course import registering, store
from grader.course.assignments import has_assignment
from grader.course.attempts import handed_in
from grader.course.contents import content_with, skipped_in
from grader.course.editions import keep_edition
from grader.course.edits import losses, unaccepted_edit
from grader.course.facts import Fact
from grader.course.folder import Course
from grader.course.gradebook import opened
from grader.course.grading import (
    GradingRequest,
    GradingResult,
    Progress,
    graded,
    quietly,
    requests_for,
)
from grader.course.ledger import Ledger
from grader.course.publishing import Standing, publish
from grader.course.registering import Registration
from grader.errors import GraderError
from grader.labs.content import BUNDLED, Content
from grader.marking.exam import Exam, load_exam
from grader.marking.workers import WorkerOptions


@dataclass(frozen=True)
class Options:
    workers: WorkerOptions = field(default_factory=WorkerOptions)
    accept_edits: bool = False
    progress: Progress = quietly


@dataclass(frozen=True)
class LabGrader:
    """The lab as this course grades it. It is loaded only if there is something to mark."""

    course: Course
    ledger: Ledger  # as the command found it
    options: Options

    @cached_property
    def edition(self) -> str:
        outline = self.ledger.outline
        return outline.edition if outline else keep_edition(self.course, BUNDLED)

    @cached_property
    def content(self) -> Content:
        return content_with(self.course, self.ledger.lab, self.edition)

    @cached_property
    def exam(self) -> Exam:
        exam = load_exam(self.content, self.ledger.lab, self.course.seed)
        return registering.as_set(self.course, exam, skipped_in(self.course, self.ledger))

    @cached_property
    def registration(self) -> Registration | None:
        """None if the outline on record, and nbgrader's copy of it, are up to date."""
        course, exam, old = self.course, self.exam, self.ledger.outline
        if old and old.key == registering.key_of(course, exam):
            with opened(course) as db:
                known = has_assignment(db, exam.lab)
            if known and registering.source_path(course, exam.lab, exam.stem).exists():
                return None
        functions = registering.functions_of(course, exam, old)
        handout, content = old.handout if old else None, self.content
        made = registering.registration(course, content, exam, functions, self.edition, handout)
        registering.require_hand_marks_kept(self.ledger, made.outline)
        return made

    def settle(self, facts: Sequence[Fact], students: Collection[str]) -> Standing:
        """Record the facts, with a grading of any file that they bring to count."""
        ledger = self.ledger.plus(facts)
        requests = requests_for(self.course, ledger, handed_in(ledger, students))
        due = [request for request in requests if not request.latest(ledger)]
        return self.mark_and_record(facts, due, self.registration if due else None, {})

    def mark_and_record(
        self,
        facts: Sequence[Fact],
        requests: Sequence[GradingRequest],
        made: Registration | None,
        folders: Mapping[str, str],
    ) -> Standing:
        course, ledger, lab = self.course, self.ledger, self.ledger.lab
        results, accepted = self.marked(requests) if requests else ([], [])
        news = [r for r in results if r.grading != r.request.latest(ledger)]
        with opened(course) as db:
            if made:
                registering.record(db, lab, made)
            store.add_folders(db, folders)
            store.add_findings(db, lab, (result.findings for result in news))
            store.add(db, lab, [*facts, *accepted, *(result.grading for result in news)])
            standing = publish(db, course, lab)
            if made:
                registering.write_source(course, ledger, made)
        return standing

    def marked(self, requests: Sequence[GradingRequest]) -> tuple[list[GradingResult], list[Fact]]:
        course, ledger, options = self.course, self.ledger, self.options
        hidden = (course.folder, *options.workers.hidden)
        workers = replace(options.workers, cache=course.cache / ledger.lab, hidden=hidden)
        results = list(graded(course, self.exam, requests, workers, options.progress))
        if not (edit := unaccepted_edit(course, ledger)):
            return results, []
        if options.accept_edits:
            return results, [edit]
        if lost := losses(course, ledger, self.exam, results, workers):
            lines = "".join(f"\n  {id}: {', '.join(names)}" for id, names in lost.items())
            raise GraderError(
                f"Students hold another version of {ledger.lab}, and these answers earn more on "
                f"that handout than they would now:{lines}\nNo mark was changed, and nothing was "
                "stored. Undo the edit to the lab, or run this again with --accept-edits."
            )
        return results, []
