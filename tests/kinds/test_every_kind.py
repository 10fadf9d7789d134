"""Each template, from `grader new` to Gradescope."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from benchmarks.labs import execute
from benchmarks.synthetic import save
from tests.kinds.support import started

# An edit to one answer, the points that it leaves of the total, and what its feedback says.
KINDS = {
    "class": ("Scaler", "(self.high - self.low)", "self.high", 1, 3, "width of the range"),
    "torch": ("rms", "mean(", "sum(", 3, 4, "takes a mean"),
    "quiz": ("ten_or_more", "6 / 36", "3 / 11", 1, 3, "not equally likely"),
    "challenge": ("classify", ":7]", ":7] * 0", 0, 4, "The baseline has"),
}

MARKS = {"class": (), "torch": pytest.mark.neural}


@pytest.mark.parametrize(
    "kind", [pytest.param(k, marks=MARKS.get(k, pytest.mark.thorough)) for k in KINDS]
)
def test_a_new_lab_goes_all_the_way(tmp_path, kind):
    name, old, new, left, total, diagnosis = KINDS[kind]
    own = started(tmp_path / "course", kind)
    own.succeeds("build")
    assert "100%" in own.succeeds("audit")

    [instructors] = own.course.glob("solutions/*.ipynb")
    solved = execute(json.loads(instructors.read_text("utf-8")), strict=True)
    assert set(solved.statuses.values()) == {"passed"}
    [workshop] = own.course.glob("notebooks/*.ipynb")
    untouched = execute(json.loads(workshop.read_text("utf-8")))
    assert set(untouched.statuses.values()) == {"not_attempted"}

    wrong = own.filled(**{name: own.solution(name).replace(old, new)})
    blank = own.filled(**dict.fromkeys(own.lab.cell_names))
    for student, notebook in {"right": solved.notebook, "wrong": wrong, "blank": blank}.items():
        save(tmp_path / "class" / f"{student}.ipynb", notebook)
    entries = json.loads(own.succeeds("grade", tmp_path / "class", "--json"))["submissions"]
    assert {e["student"]: e["score"] for e in entries} == {
        "right": total,
        "wrong": left,
        "blank": 0,
    }
    assert not any(entry["needs_a_person"] for entry in entries)
    own.succeeds("feedback")
    own.succeeds("report")
    [page] = own.course.glob("feedback/wrong/own/*.html")
    assert diagnosis in page.read_text("utf-8")

    own.succeeds("gradescope")
    root = tmp_path / "autograder"
    zipfile.ZipFile(own.course / "gradescope/own.zip").extractall(root / "source")
    save(root / "submission/work.ipynb", wrong)
    for step in "prepare", "grade":
        command = [sys.executable, "-m", "grader.gradescope", step, root]
        subprocess.run(command, check=True, env=os.environ | {"HOME": str(tmp_path)})
    results = json.loads((root / "results/results.json").read_text())
    assert results["score"] == left
    assert [row["name"] for row in results["leaderboard"]] == ["classify: accuracy"] * (
        kind == "challenge"
    )
    held_back = {test["visibility"] == "after_published" for test in results["tests"]}
    assert held_back == {kind == "quiz"}
    assert ("torch==" in (root / "source/requirements.txt").read_text()) == (kind == "torch")


def test_a_lab_without_torch_never_imports_it(tmp_path):
    own = started(tmp_path, "class", release=False)
    script = (
        "import sys; from tests.course.week import grader\n"
        f"for step in ['release'], ['check', {str(tmp_path / 'source')!r}]:\n"
        f"    assert grader(step[0], 'own', *step[1:], '--course', {str(tmp_path)!r}).status == 0\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert own.exam.preload.modules == ()


def test_a_lab_that_needs_the_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.labs.lab.find_spec", lambda name: None)
    said = started(tmp_path, "torch", release=False).run("release")
    assert said.status == 1 and 'pip install ".[neural]"' in said.err
