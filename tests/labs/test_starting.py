import json

import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.errors import UsageError
from grader.labs.reading import read_lab
from grader.labs.starting import start_lab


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


def test_a_copy_of_our_lab_uses_its_own_files(toy):
    files = start_lab(toy, "mine", like="lab01")
    assert not any("lab01" in path.read_text("utf-8") for path in files)
    lab = read_lab(toy, "mine")
    assert (lab.functions, lab.reveals) == (read_lab(toy, "lab01").functions, {})


@pytest.mark.parametrize("name", ["toy", "lab01", "corpus", "../up", "Lab 7"])
def test_a_name_that_is_taken_or_unsafe_is_refused(toy, name):
    with pytest.raises(UsageError):
        start_lab(toy, name)
