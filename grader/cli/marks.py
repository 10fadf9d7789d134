"""Showing results in the terminal."""

import json
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

from grader.cli.tables import print_table
from grader.errors import printable
from grader.marking.results import Result
from grader.platforms.downloads import Student
from grader.runtime.verdicts import UNFINISHED, Status
from grader.text import number, rounded

SIGNS = {
    Status.PASSED: "✓",
    Status.PARTIAL: "◐",
    Status.WRONG: "✗",
    Status.CRASHED: "!",
    Status.TIMEOUT: "T",
    Status.NOT_ATTEMPTED: "·",
    Status.USED_REFERENCE: "R",
    Status.UNDECIDED: "?",
}
DETAILED = 12  # in a larger class the diagnoses would bury the table
Done = TypeVar("Done")


def with_progress(results: Iterable[Done], total: int, doing: str = "Grading") -> Iterable[Done]:
    interval = 0.1 if sys.stderr.isatty() else 10
    bar: Iterable[Done] = tqdm(
        results, doing, total, mininterval=interval, unit=" students", leave=False
    )
    return bar


def print_results(
    lab: str,
    results: Sequence[Result],
    points: Mapping[str, float],
    more: Mapping[str, Mapping[str, Any]],
    *,
    as_json: bool,
) -> None:
    """`more` adds to each student's JSON: their `name`, and in a course their `final_score`."""
    if as_json:
        submissions = [{**result.as_json(points), **more[result.student]} for result in results]
        print(json.dumps({"lab": lab, "submissions": submissions}, indent=1))
        return
    total, rows = sum(points.values()), []
    for result in results:
        score, marks = result.score(points), result.marking.marks
        mistakes = [f"{mark.name}: {mark.mistake}" for mark in marks if mark.mistake]
        signs = " ".join(SIGNS[mark.status] for mark in marks)
        shown = (
            result.marking.at_stake(points).status
            if score is None
            else f"{number(score)} / {total:g}"
        )
        if (final := more[result.student].get("final_score", score)) not in (
            score,
            score and rounded(score),
        ):
            shown = f"{number(score or 0)} so far" if final is None else f"{final:g} / {total:g} *"
        name = more[result.student]["name"]
        rows.append([f"{result.student} {name}".strip(), shown, signs, "\n".join(mistakes)])
    print_table(lab, ["student", "mark", "answers", "mistakes"], rows)
    if any(row[1].endswith("*") for row in rows):
        print("* with a late penalty, or marks given by hand")
    if marks := max((result.marking.marks for result in results), key=len):
        print(f"Answers, in order: {', '.join(mark.name for mark in marks)}")
    print("  ".join(f"{sign} {status.replace('_', ' ')}" for status, sign in SIGNS.items()))
    for result in results if len(results) <= DETAILED else []:
        print_details(result)
    print_concerns(
        (Student(result.student, more[result.student]["name"]).label, concern)
        for result in results
        for concern in result.marking.at_stake(points).concerns
    )


def by_concern(concerns: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Students with the same concern share a line, which keeps a list short."""
    students = defaultdict(list)
    for student, concern in concerns:
        students[concern].append(student)
    return students


def print_concerns(concerns: Iterable[tuple[str, str]]) -> None:
    if students := by_concern(concerns):
        print("\nNeeds a person:")
    for concern, [first, *others] in students.items():
        shared = f"{len(others) + 1} students: {concern}\n    {', '.join([first, *others])}"
        print(printable(f"  {shared}" if others else f"  {first}: {concern}"))


def print_details(result: Result) -> None:
    lines = [f"note: {note}" for note in result.marking.notes]
    for mark in result.marking.marks:
        untouched = not mark.code and mark.diagnosis in ("", UNFINISHED.diagnosis)
        if mark.status != Status.PASSED and not (mark.status == Status.NOT_ATTEMPTED and untouched):
            lines += [f"{SIGNS[mark.status]} {mark.name}: {mark.status.replace('_', ' ')}"]
            lines += [f"    {line}" for line in mark.evidence.splitlines()]
            lines += textwrap.wrap(
                mark.diagnosis, 92, initial_indent="    ", subsequent_indent="    "
            )
    if lines:
        print(printable(f"\n{result.student}\n" + textwrap.indent("\n".join(lines), "  ")))
