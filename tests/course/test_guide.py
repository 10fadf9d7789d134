"""The instructor's guide is true, and its commands run. tests/test_install.py runs them too."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import zipfile
from itertools import groupby
from pathlib import Path

import pytest

from benchmarks.synthetic import build_of, solved, variant
from grader.runtime.fetching import cache_folder
from tests.support import LABS, NEURAL, ROOT

GUIDE = (ROOT / "docs/instructors-guide.md").read_text(encoding="utf-8")
# A block, or a command in the text that has no PLACEHOLDER.
CODE = re.compile(r"(?s)```(sh|toml)\n(.*?)```|`(grader [a-z-]+ lab01[^`A-Z]*)`")


def steps():
    """The guide as shell commands, in its order. The first installs the grader."""
    for language, block, command in CODE.findall(GUIDE):
        if language == "toml":  # it takes the place of the table [late], which is the file's last
            above = r"$(sed '/^\[late\]/,$d' course.toml)"
            yield f"printf '%s\\n' \"{above}\" {shlex.quote(block)} > course.toml"
        else:
            yield from (block or command).splitlines()


INSTALL, *WEEK = (step for step, _ in groupby(steps()))  # less any immediate repeat


def shell(commands, home, programs):
    """In one bash, with `~` at `home`. Status 1 may ask for a person, but may not be an error."""
    inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    downloads = {
        "TEXT_AS_DATA_CACHE": str(cache_folder()),
        "XDG_CACHE_HOME": str(Path.home() / ".cache"),  # pip's, as is the next
        "XDG_CONFIG_HOME": str(Path.home() / ".config"),
    }
    own = {"HOME": str(home), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    script = "".join(
        f"echo {shlex.quote(f'$ {command}')} >&2\n{command}\n"
        f"[ $? -le {int(command.startswith('grader'))} ] || exit 2\n"
        for command in commands
    )
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=home,
        env=downloads | inherited | own,
        capture_output=True,
        text=True,
    )
    failed = done.returncode or re.search(r"(?m)^(error: |Traceback)", done.stderr)
    assert not failed, done.stdout + done.stderr
    return done.stdout


def write_downloads(folder):
    """What Canvas would give for two students, the first of whom has one mistake."""
    folder.mkdir()
    mistaken = solved("lab01", prob=variant("lab01", "denominator_adds_k_once"))
    with zipfile.ZipFile(folder / "submissions.zip", "w") as archive:
        archive.writestr("doeann_4711_901_lab01.ipynb", json.dumps(mistaken))
        archive.writestr("roeben_4712_902_lab01.ipynb", json.dumps(solved("lab01")))
    (folder / "gradebook.csv").write_text(
        "Student,ID,Section,Lab 1 (501)\nPoints Possible,,,10\nAnn Doe,4711,A,\nBen Roe,4712,A,\n"
    )


def follow_the_guide(home, programs):
    """All of it but the installation. `programs` is the folder that has `grader`."""
    write_downloads(home / "Downloads")
    printed, course = shell(WEEK, home, programs), home / "nlp"

    with (course / "grades.csv").open(encoding="utf-8") as file:
        marks = {row["ID"]: row["Lab 1 (501)"] for row in csv.DictReader(file)}
    assert (marks["4711"], marks["4712"]) == ("9", "10")
    assert "Final mark: 8.5 / 12, by an override" in printed
    for made in (
        "release/lab01/*.ipynb",
        "feedback/lab01_for_canvas.zip",
        "reports/lab01.html",
        "marking/lab01.html",
        "reports/viva/lab01_key.html",
    ):
        assert list(course.glob(made)), made


@pytest.mark.thorough
def test_the_guides_commands_run_as_written(tmp_path):
    follow_the_guide(tmp_path, Path(sys.executable).parent)


def test_the_guide_says_which_labs_hand_out_which_answers():
    rows = [
        f"| {lab} | {'; '.join(f'{of}: ' + ', '.join(names) for of, names in reveals.items())} |"
        for lab in LABS + NEURAL
        if (reveals := build_of(lab).lab.reveals)
    ]
    assert re.findall(r"(?m)^\| lab\d+ \|.*", GUIDE) == rows
