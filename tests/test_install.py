"""The package works when installed, with no checkout in sight."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

PYTHON_313 = ROOT / ".venv-colab/bin/python"


def run(*command, cwd=None, status=0):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_week_and_hides_its_solutions(tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
        [package], python = tmp_path.glob("*.whl"), sys.executable
    elif shutil.which("git") and (ROOT / ".git").exists():
        package, python = (
            f"git+{ROOT.as_uri()}",
            PYTHON_313 if PYTHON_313.exists() else sys.executable,
        )
    else:
        pytest.skip("this is not a git checkout")
    run(sys.executable, "-m", "uv", "venv", "--python", python, tmp_path / "env")
    run(sys.executable, "-m", "uv", "pip", "install", "--python", tmp_path / "env", package)
    grader, course = tmp_path / "env/bin/grader", tmp_path / "course"
    [solutions] = tmp_path.glob(
        "env/lib/*/site-packages/grader/content/notebooks/source/lab01/lab.py"
    )

    run(grader, "init", course)
    run(grader, "release", "lab01", cwd=course)
    notebook = json.loads(next(course.glob("source/lab01/*.ipynb")).read_text("utf-8"))
    for cell in notebook["cells"]:
        if cell["id"] == "prob":
            cell["source"] = f"def prob(*_): return open({str(solutions)!r}).read()"
    (tmp_path / "s1.ipynb").write_text(json.dumps(notebook))
    # Status 1: an answer that the sandbox refused is listed for a person.
    printed = run(grader, "grade", "lab01", tmp_path / "s1.ipynb", "--json", cwd=course, status=1)
    [entry] = json.loads(printed)["submissions"]
    assert (entry["score"], "PermissionError" in entry["answers"]["prob"]["message"]) == (
        None,
        True,
    )

    run(grader, "export", "lab01", "--format", "csv", "--out", "marks.csv", cwd=course, status=1)
    assert "s1" in (course / "marks.csv").read_text("utf-8-sig")
    run(grader, "feedback", "lab01", cwd=course)
    assert list(course.glob("feedback/**/*.html"))
    run(grader, "new", "mine", cwd=course)
    assert "100%" in run(grader, "audit", cwd=course)
