"""The grader takes a built notebook's checks only where freezing them again would give the same."""

import json

import pytest

from grader.build import reusing
from grader.build.notebooks import Build
from grader.build.setup_cell import lean
from grader.labs.freezing import freeze
from grader.labs.reading import read_lab
from grader.labs.suite import Suite


@pytest.fixture
def notebook(toy):
    [(relative, text), _] = Build(read_lab(toy, "toy")).files().items()
    (path := toy.roots[0] / relative).write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def frozen_again(toy, monkeypatch):
    """The answers whose checks are not taken from the notebook. Either way they are the same."""

    def names():
        suite, again, real = Suite(read_lab(toy, "toy")), [], reusing.check_of
        monkeypatch.setattr(reusing, "check_of", lambda s, n: again.append(n) or real(s, n))
        checks = reusing.visible_checks(suite, freeze(suite, "a secret"))
        assert json.dumps(lean(checks)) == json.dumps(lean(freeze(suite)))
        return again

    return names


def test_a_current_notebook_saves_running_the_mistakes(notebook, frozen_again):
    assert frozen_again() == []


def test_an_edit_to_a_mistake_is_not_missed(toy, notebook, frozen_again):
    with (toy.folder("toy") / "exercises/mean_of.py").open("a") as file:
        file.write('\n\n@mistake\ndef gives_nine(values):\n    """Nine."""\n    return 9\n')
    assert frozen_again() == ["mean_of", "variance_of"]


def test_a_result_that_differs_on_this_machine_is_not_taken(notebook, frozen_again):
    text = notebook.read_text("utf-8")
    notebook.write_text(text.replace('\\"expected\\": ', '\\"expected\\": 1', 1), "utf-8")
    assert frozen_again() == ["mean_of"]


@pytest.mark.parametrize("contents", ["", "[]", "{}", '{"metadata": {"text_as_data": {}}}'])
def test_a_damaged_notebook_costs_only_time(notebook, frozen_again, contents):
    notebook.write_text(contents)
    assert frozen_again() == ["mean_of", "variance_of"]
