"""A whole class: isolation between students, repeatability, the cache and the cluster."""

import contextlib
import os
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from benchmarks.scale import loopback_cluster
from grader.errors import GraderError
from grader.intake.submissions import Submission
from grader.marking import workers
from grader.marking.choosing import choose
from grader.marking.grading import WorkerOptions, grade
from grader.sandbox.launcher import Sandbox
from tests.marking.support import grade_all, graded, upload, with_cell

WRONG = "def mean_of(v): return sum(v) // len(v)"
LOOPS = "def mean_of(v):\n    while True: pass"


def markings(results):
    return [result.marking for result in results]


@pytest.mark.thorough
def test_in_a_class_of_200_the_broken_third_affects_nobody_else(exam, fill):
    sound = [
        fill(),
        fill(mean_of=WRONG),
        fill(variance_of=""),
        fill(variance_of="def variance_of(v): v[9]"),
    ]
    broken = [
        '{"cells": [',
        fill(mean_of=LOOPS),
        fill(
            mean_of="def mean_of(v):\n    hoard = []\n    while True: hoard.append(bytearray(10**7))"
        ),
        with_cell(fill(), "import os\nos._exit(1)", before="mean_of"),
        fill(mean_of="import os\ndef mean_of(v): os.abort()"),
    ]
    alone = [markings(grade_all(exam, [notebook]))[0] for notebook in sound]
    files = [broken[i % 5] if i % 3 == 0 else sound[i % 4] for i in range(200)]
    # No two alike, so that each is really run.
    files = [
        f if isinstance(f, str) else with_cell(f, f"number = {i}") for i, f in enumerate(files)
    ]
    results = grade_all(exam, files)
    assert [r.marking for i, r in enumerate(results) if i % 3] == [
        alone[i % 4] for i in range(200) if i % 3
    ]
    assert [r.score(exam.points) for r in results[:15:3]] == [None, 3, 2, 2, 2]


def test_a_busy_machine_changes_no_mark_and_no_message(exam, fill):
    working = "import time\ndef mean_of(v):\n    end = time.process_time() + 0.025\n    while time.process_time() < end: pass\n    return np.mean(v)"
    files = [
        fill(mean_of=working, variance_of="variance_of = np.var"),
        fill(mean_of=LOOPS),
        fill(mean_of="def mean_of(v): raise ValueError(object(), {'a', 'b', 'c'})"),
    ]
    quiet = markings(grade_all(exam, files))
    with contextlib.ExitStack() as stack:
        for _ in range(3 * workers.cores()):
            hog = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", "for _ in range(10**9): pass"])
            )
            stack.callback(hog.kill)
        assert markings(grade_all(exam, files)) == quiet
    assert [marking.marks[0].status for marking in quiet] == ["passed", "timeout", "crashed"]


def test_spawned_processes_give_the_same_marking(exam, fill):
    work = choose(exam, Submission("s", (upload(fill(mean_of=WRONG)),))).work
    spawned = workers.mark_work(exam, work, {}, Sandbox((), spawn=True))
    assert spawned == workers.mark_work(exam, work, {}, Sandbox())
    assert [mark.status for mark in spawned.marks] == ["wrong", "passed"]


def test_a_fault_in_the_grader_is_never_a_zero(exam, fill):
    tasks = dict(exam.tasks) | {"variance_of": replace(exam.tasks["variance_of"], vias="1 / 0")}
    entry = graded(replace(exam, tasks=tasks), fill())
    assert (entry["status"], entry["score"]) == ("grader_error", None)


def test_a_second_run_marks_only_what_changed_or_timed_out(exam, fill, tmp_path, monkeypatch):
    settings, ran, real = WorkerOptions(cache=tmp_path), [], workers.mark_work
    missing = fill(mean_of="from absent_lib import mean_of")
    first = grade_all(exam, [fill(), fill(mean_of=WRONG), fill(mean_of=LOOPS), missing], settings)
    monkeypatch.setattr(workers, "mark_work", lambda *args: ran.append(1) or real(*args))
    again = grade_all(
        exam,
        [fill(), fill(mean_of=WRONG), fill(mean_of=LOOPS), missing, fill(mean_of="")],
        settings,
    )
    assert (markings(again[:4]), len(ran)) == (markings(first), 3)
    grade_all(replace(exam, key="another check, data set or seed"), [fill()], settings)
    assert len(ran) == 4


@pytest.fixture
def cluster():
    pytest.importorskip("distributed", reason="the cluster extra is not installed")
    with loopback_cluster() as running:
        yield running


@pytest.mark.thorough
def test_a_cluster_gives_the_local_marks_when_a_worker_is_killed_midway(exam, fill, cluster):
    address, worker = cluster
    pause = "import time\ntime.sleep(0.1)"
    files = [
        with_cell(fill(mean_of=["", WRONG, LOOPS][i % 3]), f"{pause} # {i}", "mean_of")
        for i in range(12)
    ]
    submissions = [Submission(f"s{i}", (upload(content),)) for i, content in enumerate(files)]
    results = grade(exam, submissions, WorkerOptions(scheduler=address))
    first = next(results)
    time.sleep(0.2)
    os.kill(worker, 9)
    assert markings([first, *results]) == markings(grade_all(exam, files))

    with pytest.MonkeyPatch.context() as patch, pytest.raises(GraderError, match="another version"):
        patch.setattr(workers, "code_version", lambda _: "newer")
        grade_all(exam, files, WorkerOptions(scheduler=address))
