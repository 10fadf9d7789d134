"""The zip in Gradescope's layout. benchmarks/gradescope.py also runs the installing in setup.sh."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from grader.gradescope.packing import NOT_FOR_GRADING
from grader.sandbox.user import UNUSED_IDS

PYTHON = Path(f"/usr/bin/python3.{sys.version_info.minor}")
LIBRARIES = Path(sysconfig.get_path("purelib"))
pytestmark = pytest.mark.skipif(
    os.geteuid() != 0
    or not PYTHON.exists()
    or not all(folder.stat().st_mode & 0o001 for folder in LIBRARIES.resolve().parents),
    reason="it needs root, and a Python and libraries that other users can read",
)

# Runs a command as on a kernel that lacks Landlock and, if asked, seccomp.
OLD_KERNEL = """
import errno, os, sys, pyseccomp as s
rules = s.SyscallFilter(s.ALLOW)
rules.add_rule(s.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
if sys.argv[1] == "neither":
    rules.add_rule(s.ERRNO(errno.ENOSYS), "seccomp")
    rules.add_rule(s.ERRNO(errno.EINVAL), "prctl", s.Arg(0, s.EQ, 22))
rules.load()
os.execvp("bash", ["bash", sys.argv[2]])
"""
MEAN = "def mean_of(x):\n    import colorsys, tqdm\n    return sum(x) / len(x)\n"
VARIANCE = (
    "def variance_of(x):\n    m = mean_of(x)\n    return mean_of([(v - m) ** 2 for v in x])\n"
)


@pytest.fixture(scope="module")
def root(packed):
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder)).chmod(0o755)
        zipfile.ZipFile(packed[0]).extractall(root / "source")
        venv = root / "runtime" / "venv"
        subprocess.run([PYTHON, "-m", "venv", "--without-pip", venv], check=True)
        [packages] = venv.glob("lib/*/site-packages")
        absent = f"import sys; sys.modules.update(dict.fromkeys({NOT_FOR_GRADING}))"
        (packages / "libraries.pth").write_text(f"{LIBRARIES}\n{absent}\n")
        shutil.copytree(root / "source" / "grader", packages / "grader")
        shutil.copytree(LIBRARIES / "psutil", packages / "psutil")  # one that a test may lock
        prepare = [venv / "bin" / "python", "-I", "-m", "grader.gradescope", "prepare", root]
        subprocess.run(prepare, check=True)
        yield root


def submit(root, files, kernel="both"):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, text in files.items():
        (root / "submission" / name).write_text(text)
    start = ["bash"] if kernel == "both" else [sys.executable, "-c", OLD_KERNEL, kernel]
    run = subprocess.run(
        [*start, root / "source" / "run_autograder"],
        env=os.environ | {"AUTOGRADER_ROOT": str(root)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads((root / "results" / "results.json").read_text()), run.stdout


def test_each_function_gets_the_courses_points_and_a_diagnosis(root):
    [exam] = (root / "source" / "cache").rglob("*.pickle")
    warmed = exam.stat().st_mtime_ns
    work = "def mean_of(x):\n    return sum(x) // len(x)\n" + VARIANCE
    results, _ = submit(root, {"notes.pdf": "%PDF", "renamed.py": work})
    assert results["score"] == 3
    marks = [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]]
    assert marks == [("mean_of", 0, 1, "failed"), ("variance_of", 3, 3, "passed")]
    assert "The fraction is lost." in results["tests"][0]["output"]
    assert results["output_format"] == "text"  # Gradescope's default would render markup
    assert exam.stat().st_mtime_ns == warmed


@pytest.mark.parametrize(("kernel", "guards"), [("seccomp", "calls, user"), ("neither", "user")])
def test_without_landlock_the_sources_and_results_are_out_of_reach(root, kernel, guards):
    right_if_confined = f"""
def variance_of(x):
    import os, statistics
    for path, mode in [("source/assignment.json", "r"), ("results/results.json", "a"),
                       ("runtime/venv/pyvenv.cfg", "a")]:
        try:
            open("{root}/" + path, mode)
            return 0
        except PermissionError:
            pass
    return statistics.pvariance(x) * (os.geteuid() != 0)
"""
    results, log = submit(root, {"work.py": MEAN + right_if_confined}, kernel)
    assert f"Guards: {guards}\n" in log
    assert results["score"] == 4


def test_one_run_leaves_no_file_or_process_for_the_next(root):
    note = Path(f"/tmp/note-{root.name}")
    litter = f"""
import os, statistics, time
note = open("{note}", "x")  # fails if the run for `mean_of` has left it
if (stray := os.fork()) == 0:
    time.sleep(30)
    os._exit(0)
def variance_of(x):
    return statistics.pvariance(x) if note and stray else 0
"""
    results, _ = submit(root, {"work.py": MEAN + litter}, "neither")
    assert results["score"] == 4
    assert not note.exists()
    left = [p.info for p in psutil.process_iter(["uids", "cmdline"])]
    ours = [p for p in left if str(root) in "".join(p["cmdline"] or [])]
    assert not [p for p in ours if p["uids"].real in UNUSED_IDS]


def test_the_secret_inputs_are_shown_to_the_instructor_alone(root):
    wrong_for_six = "def mean_of(x):\n    return sum(x) / len(x) + 99 * (len(x) == 6 and x != {})\n"
    visible = submit(root, {"work.py": wrong_for_six.format([])})[0]["tests"][0]["output"]
    work = wrong_for_six.format(visible.split("For the values ")[1].split(":")[0])
    results, log = submit(root, {"work.py": work})
    assert "not new inputs" in results["tests"][0]["output"]
    assert "expected" not in str(results)
    assert "expected" in log
    assert {test["visibility"] for test in results["tests"]} == {"visible"}  # or no total is shown


@pytest.mark.parametrize(
    ("files", "status", "cause"),
    [
        ({}, "unreadable", "no files"),
        ({"cut.ipynb": '{"cells": ['}, "unreadable", "cut short"),
        ({"work.py": MEAN.replace("colorsys", "not_installed")}, "grader_error", "not_installed"),
    ],
)
def test_what_cannot_be_graded_says_so(root, files, status, cause):
    results, _ = submit(root, files)
    assert results["extra_data"] == {"status": status}
    assert results["output"].startswith("NOT GRADED")
    assert cause in results["output"]


def test_libraries_that_the_user_cannot_read_are_not_the_students_fault(root):
    (root / "runtime").chmod(0o700)
    try:
        results, log = submit(root, {"work.py": MEAN + VARIANCE}, "seccomp")
    finally:
        (root / "runtime").chmod(0o755)
    assert results["output"].startswith("NOT GRADED")
    assert "could not read" in log
