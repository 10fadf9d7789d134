"""Installed by pip as the guide says, with no checkout in sight, the package runs the guide.

Each source and each Python is tried at least once. EVERY_INSTALL=1 tries all six pairs.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from itertools import cycle, product
from pathlib import Path

import pytest

from benchmarks.synthetic import save, solved
from tests.course.test_guide import INSTALL, follow_the_guide, shell
from tests.support import ROOT

pytestmark = pytest.mark.install

PYTHONS, SOURCES = ("3.11", "3.12", "3.13"), ("wheel", "git")
EVERY = os.environ.get("EVERY_INSTALL")
PAIRS = list(product(PYTHONS, SOURCES) if EVERY else zip(PYTHONS, cycle(SOURCES)))


def find_python(number):
    """On the path, or among pyenv's. A shim of pyenv's may be on the path and not run."""
    name = f"python{number}"
    of_pyenv = Path.home().glob(f".pyenv/versions/{number}.*/bin/{name}")
    for program in filter(None, [shutil.which(name), *of_pyenv]):
        asked = [program, "-c", "import ensurepip, sys; print(sys.executable)"]
        if found := subprocess.run(asked, capture_output=True, text=True).stdout.strip():
            return found
    pytest.skip(f"there is no {name} that can make a venv, on the path or in ~/.pyenv/versions")


def address_of(source, folder):
    """A wheel has the working tree, and a git URL the last commit."""
    if source == "wheel":
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
        subprocess.run(build, cwd=ROOT, check=True)
        return next(folder.glob("*.whl")).as_uri()
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


def install(home, python, *requirements):
    """The guide's own line, with these in place of its dot. Returns the folder of `grader`."""
    assert INSTALL.startswith("python3 ") and INSTALL.endswith(" pip install .")
    rest = INSTALL.removeprefix("python3").removesuffix(".")
    line = f"{shlex.quote(python)}{rest}{shlex.join(requirements)} --no-compile"  # it is quicker
    shell([line], home, Path(python).parent)
    return home / "grader/bin"


def checked(lab, submission, home, programs):
    save(home / "ann.ipynb", submission)
    printed = shell([f"grader check {lab} ann.ipynb --json"], home, programs)
    [entry] = json.loads(printed)["submissions"]
    return entry


@pytest.mark.parametrize(("python", "source"), PAIRS)
def test_an_installed_copy_runs_the_guide_and_hides_its_solutions(tmp_path, python, source):
    programs = install(tmp_path, find_python(python), address_of(source, tmp_path))
    follow_the_guide(tmp_path, programs)

    labs = programs.parent / f"lib/python{python}/site-packages/grader/content/notebooks/source"
    solutions = labs / "lab01/solutions.py"
    assert solutions.exists()
    prying = solved("lab01", prob=f"def prob(*_): return open({str(solutions)!r}).read()")
    entry = checked("lab01", prying, tmp_path, programs)
    assert entry["score"] is None and "PermissionError" in entry["answers"]["prob"]["message"]

    assert "100%" in shell(["cd ~/nlp", "grader new mine", "grader audit"], tmp_path, programs)


@pytest.mark.neural
def test_with_the_neural_extra_lab_8_grades(tmp_path):
    """With this environment's Python and PyTorch, so that pip finds the same build of it."""
    package = f"text-as-data-labs[neural] @ {address_of('wheel', tmp_path)}"
    torch = f"torch=={version('torch').partition('+')[0]}"
    programs = install(tmp_path, sys.executable, package, torch)

    entry = checked("lab08", solved("lab08"), tmp_path, programs)
    assert {answer["status"] for answer in entry["answers"].values()} == {"passed"}
    assert entry["score"] == entry["max_score"] > 0
