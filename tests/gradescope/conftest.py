"""A course with the toy lab, a data file for it and its autograder zip."""

import shutil

import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.course.creating import create_course

MANIFEST = """
[numbers]
title = "Numbers"
file = "numbers.txt"
sha256 = "a665a45920422f9d417e4867efdc4fb8a04a1f3fff1fa07e998e86f7f7a27ae3"
"""


@pytest.fixture(scope="package")
def course(shared_toy, tmp_path_factory):
    folder = shutil.copytree(shared_toy.roots[0], tmp_path_factory.mktemp("course") / "course")
    create_course(folder)
    lab = "notebooks/source/toy/lab.py"
    files = {
        lab: (folder / lab)
        .read_text()
        .replace("#     slug:", "#     data: [numbers]\n#     slug:"),
        "data/datasets.toml": MANIFEST,
        "numbers.txt": "123",
        "submitted/synthetic/toy/work.py": "a student's work",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    with (folder / "course.toml").open("a") as settings:
        settings.write("\n[labs.toy.points]\nvariance_of = 3\nshifting = 2\n")
    return folder


@pytest.fixture(scope="package")
def packed(course, tmp_path_factory):
    """The zip's path, and what the command printed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course)
        patch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path_factory.mktemp("cache")))
        run = CliRunner().invoke(app, ["gradescope", "toy"], catch_exceptions=False)
    return course / "gradescope" / "toy.zip", run.output
