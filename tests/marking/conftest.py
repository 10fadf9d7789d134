import pytest

from grader.build.notebooks import Build
from grader.labs.content import Content
from grader.labs.reading import read_lab
from grader.marking import replayer
from grader.marking.assembling import assemble_exam
from grader.marking.exam import load_exam
from tests.marking.support import limited


@pytest.fixture(autouse=True)
def short_statements(monkeypatch):
    monkeypatch.setattr(replayer, "SCRATCH_SECONDS", 1)
    monkeypatch.setattr(replayer, "NEEDED_SECONDS", 2)
    monkeypatch.setattr(replayer, "PAUSES", (0, 0))


@pytest.fixture
def plans(monkeypatch):
    """That of each try, as it is made."""
    seen, real = [], replayer.Replayer.run
    monkeypatch.setattr(replayer.Replayer, "run", lambda *args: seen.append(args[1]) or real(*args))
    return seen


@pytest.fixture(scope="session")
def lab01():
    return load_exam(Content(), "lab01", "the tests' secret")


@pytest.fixture(scope="session")
def exam(shared_toy):
    return limited(
        assemble_exam(shared_toy, "toy", "the tests' secret"), 0.5, megabytes=64
    )  # so that endless loops end soon


@pytest.fixture(scope="session")
def fill(shared_toy):
    """The toy lab's workshop notebook, with the given answers, or else the right ones."""
    build = Build(read_lab(shared_toy, "toy"))
    notebook = build.notebook("workshop")

    def filled(**answers):
        answers = {e.name: e.solution.clean for e in build.lab.exercises} | answers
        cells = [
            cell | {"source": answers.get(cell["id"]) or cell["source"]}
            for cell in notebook["cells"]
        ]
        return notebook | {"cells": cells}

    return filled
