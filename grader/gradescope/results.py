"""Result -> Gradescope's results.json."""

from collections.abc import Iterable, Iterator
from typing import Any

from grader.gradescope.assignment import Assignment
from grader.marking.attempt import FRESH
from grader.marking.results import Mark, Result

Json = dict[str, Any]
AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
NEXT_STEPS = {
    "unreadable": "In Colab, choose File > Download > Download .ipynb, and submit that file.",
    "wrong_lab": "Submit this lab's notebook.",
    "grader_error": "Tell your instructor, who can grade it again or by hand.",
}


def results(result: Result, assignment: Assignment) -> Json:
    marking = result.marking
    if marking.status != "graded":
        return not_graded(marking.status, marking.concerns)
    notes = [f"For your instructor to look at: {concern}" for concern in marking.concerns]
    return AS_TEXT | {
        "score": result.score(assignment.points),
        "output": "\n".join([f"Graded {result.upload.name}.", *notes, *marking.notes]),
        "tests": [test for mark in marking.marks for test in tests(mark, assignment)],
        "extra_data": {"status": "graded"},
    }


def tests(mark: Mark, assignment: Assignment) -> Iterator[Json]:
    points, evidence = assignment.points[mark.name], mark.evidence
    # With the secret inputs in view, a student could submit again and again to collect them all.
    secret = FRESH in evidence
    shown = evidence.partition(FRESH)[0] + FRESH if secret else evidence
    verdict = f"{mark.status.replace('_', ' ').capitalize()}."
    yield {
        "name": mark.name if points else f"{mark.name} (no points)",
        "score": mark.score(points),
        "max_score": points,
        "status": "passed" if mark.status == "passed" else "failed",
        "output": "\n".join(filter(None, [verdict, shown, mark.diagnosis])),
        "visibility": assignment.visibility,
    }
    if secret:
        name = f"{mark.name}: the secret input that it fails"
        yield {"name": name, "status": "failed", "output": evidence, "visibility": "hidden"}


def not_graded(status: str, causes: Iterable[str]) -> Json:
    """Gradescope has no way to leave a score empty, so the 0 that it needs is disowned aloud."""
    lines = ["NOT GRADED. The 0 shown is not a mark.", *causes, NEXT_STEPS[status]]
    output = "\n".join(lines)
    notice = {"name": "NOT GRADED", "status": "failed", "output": output, "visibility": "visible"}
    return AS_TEXT | {
        "score": 0,
        "output": output,
        "tests": [notice],
        "extra_data": {"status": status},
    }
