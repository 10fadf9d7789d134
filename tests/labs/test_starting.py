import json
import re

import pytest
from typer.testing import CliRunner

from grader.authoring import dataset
from grader.build.notebooks import Build
from grader.cli import app
from grader.errors import UsageError
from grader.labs import measuring
from grader.labs.content import BASELINES
from grader.labs.reading import read_lab
from grader.labs.starting import start_lab
from tests.support import SLOWLY


def test_a_new_lab_is_built_audited_released_and_graded_like_ours(tmp_path, monkeypatch):
    def grader(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    monkeypatch.chdir(tmp_path)
    grader("init", ".")
    grader("new", "stats")
    assert "solutions/stats_centre_and_spread.ipynb" in grader("build")
    assert "stats: 100%" in grader("audit")
    grader("release", "stats")
    for folder, score in ("release/stats", 0), ("solutions", 3):
        [entry] = json.loads(grader("check", "stats", folder, "--json"))["submissions"]
        assert entry["score"] == score
    graded = grader("grade", "stats", "solutions", "--student", "synthetic", "--json")
    assert json.loads(graded)["submissions"][0]["score"] == 3


@pytest.mark.parametrize("like", SLOWLY)
def test_a_copy_of_our_lab_can_be_edited_and_shows_its_own_code(toy, like):
    for path in start_lab(toy, "mine", like=like):
        text = path.read_text("utf-8")
        assert f"source.{like}" not in text
        path.write_text(re.sub(r'(:\n +r?""")', r"\1Edited. ", text), "utf-8")
    measuring.write(toy.roots[0] / BASELINES, "mine", toy.baselines(like))
    lab, ours = read_lab(toy, "mine"), read_lab(toy, like)
    assert (lab.functions, lab.reveals) == (ours.functions, ours.reveals)
    cells = {cell["id"]: cell["source"] for cell in Build(lab).notebook("graded")["cells"]}
    assert all("Edited. " in cells[name] for name in lab.cell_names)


def test_a_copy_under_our_name_replaces_that_lab_alone(toy):
    start_lab(toy, "lab01", like="lab01")
    solutions = toy.folder("lab01") / "solutions.py"
    solutions.write_text(solutions.read_text("utf-8").replace("Lowercase `text`", "Fold"), "utf-8")
    assert "Fold" in read_lab(toy, "lab01").link(["tokenize"])[-1].source
    assert "Fold" not in read_lab(toy, "lab02").link(["tokenize"])[-1].source


@pytest.mark.parametrize("name", ["toy", "lab01", "../up", "Lab 7"])
def test_a_name_that_is_taken_or_unsafe_is_refused(toy, name):
    with pytest.raises(UsageError):
        start_lab(toy, name)


def test_a_plain_import_finds_a_labs_own_data_set():
    assert dataset("distilgpt2").model == "distilbert/distilgpt2"
