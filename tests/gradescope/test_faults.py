"""What the student reads when it is the autograder that fails."""

import contextlib
import json

import pytest

from grader.gradescope import container
from grader.gradescope.assignment import Assignment
from grader.gradescope.container import Container
from grader.marking.results import Mark, Marking, Result


@pytest.fixture
def outcome(tmp_path, monkeypatch):
    """Grade a file with this function in place of the engine, and read results.json."""
    (tmp_path / "submission").mkdir()
    (tmp_path / "submission" / "work.py").touch()
    monkeypatch.setattr(
        Container, "assignment", Assignment("lab90", "seed", {"double": 1, "half": 2})
    )
    monkeypatch.setattr(Container, "exam", lambda _: None)
    monkeypatch.setattr(Container, "settings", lambda *_: None)

    def run(engine):
        monkeypatch.setattr(container, "grade", engine)
        with contextlib.suppress(KeyboardInterrupt):
            Container(tmp_path).grade()
        return json.loads((tmp_path / "results" / "results.json").read_text())

    return run


@pytest.mark.parametrize(
    ("error", "cause"), [(KeyboardInterrupt, "stopped before"), (KeyError, "failed (KeyError)")]
)
def test_a_run_that_is_stopped_or_fails_is_not_a_mark(outcome, error, cause):
    def engine(*_):
        raise error("SECRET")

    results = outcome(engine)
    assert results["output"].startswith("NOT GRADED")
    assert cause in results["output"]
    assert "SECRET" not in str(results)


def test_an_undecided_function_disowns_the_score_and_keeps_the_other_verdicts(outcome):
    def engine(_exam, submissions, _settings):
        marks = (
            Mark("double", "undecided", None, concern="It was killed."),
            Mark("half", "passed", 1),
        )
        yield Result("", submissions[0].uploads[0], Marking("graded", marks))

    results = outcome(engine)
    assert results["output"].startswith("NOT GRADED") and "It was killed." in results["output"]
    assert (results["score"], results["tests"][-1]["status"]) == (2, "passed")
