"""Answers share a child, and no mark or message shows it."""

import pytest

from benchmarks.classes import students
from grader.marking import replayer
from grader.marking.replay import Replay
from grader.sandbox.launcher import Sandbox
from tests.marking.support import grade_all, graded, not_passed

MARKS_THE_PROCESS = "def mean_of(v):\n    np.typecodes.update(seen='yes')\n    return np.mean(v)"


@pytest.fixture
def children(monkeypatch):
    """The answer that each was started for."""
    jobs, real = [], Sandbox.run
    monkeypatch.setattr(Sandbox, "run", lambda *a, **k: jobs.append(a[1]) or real(*a, **k))
    return lambda: [job.name for job in jobs if isinstance(job, Replay)]


def test_right_answers_need_one_child(exam, fill, children):
    assert not_passed(graded(exam, fill())) == {}
    assert children() == ["mean_of"]


def test_an_answer_does_not_fail_for_what_an_earlier_one_left(exam, fill, children):
    later = "def variance_of(v):\n    assert 'seen' not in np.typecodes\n    return np.var(v)"
    assert not_passed(graded(exam, fill(mean_of=MARKS_THE_PROCESS, variance_of=later))) == {}
    assert children() == ["mean_of", "variance_of"]


def test_a_message_comes_from_a_new_child(exam, fill):
    later = "def variance_of(v): return np.typecodes.get('seen', 'no')"
    entry = graded(exam, fill(mean_of=MARKS_THE_PROCESS, variance_of=later))
    assert "got 'no'" in entry["answers"]["variance_of"]["message"]


@pytest.mark.parametrize(
    ("change", "use"),
    [
        ("np.spread = np.var", "np.spread"),
        ("setattr(np, 'spread', np.var)", "np.spread"),
        ("np.seterr(divide='raise')", "assert np.geterr()['divide'] == 'raise'"),
        ("__import__('sys').setrecursionlimit(9999)", "(f := lambda n: n and f(n - 1))(2000)"),
    ],
)
def test_an_answer_does_not_pass_for_a_setting_that_an_earlier_one_changed(exam, fill, change, use):
    first = f"def mean_of(v):\n    {change}\n    return np.mean(v)"
    later = f"def variance_of(v):\n    {use}\n    return np.var(v)"
    entry = graded(exam, fill(mean_of=first, variance_of=later))
    assert not_passed(entry) == {"variance_of": "crashed"}


@pytest.mark.parametrize(
    ("body", "status"),
    [("while True: pass", "timeout"), ("exit()", "crashed"), ("return 'a' * 3_000_000", "crashed")],
)
def test_an_answer_that_ends_the_shared_child_has_its_own_verdict(exam, fill, body, status):
    entry = graded(exam, fill(variance_of=f"def variance_of(v):\n    {body}"))
    assert not_passed(entry) == {"variance_of": status}


def test_a_mixed_class_is_marked_alike_with_a_child_for_each_try(lab01, monkeypatch):
    files = [notebook for _, notebook in students("lab01", 3)]
    shared = [result.marking for result in grade_all(lab01, files)]
    monkeypatch.setattr(replayer, "may_share", lambda *_: False)
    assert [result.marking for result in grade_all(lab01, files)] == shared
    assert {mark.share for marking in shared for mark in marking.marks} == {0, 1}
