"""The notebook's own checkpoint, run from the built cells as a student would run them."""

import linecache
import signal
from dataclasses import replace

import IPython.display
import pytest

from benchmarks.synthetic import build_of
from grader.build.notebooks import Build
from grader.labs.reading import read_lab

MEAN = "def mean_of(values):\n    return sum(values) / len(values)"
VARIANCE = "def variance_of(v):\n    return mean_of([(x - mean_of(v)) ** 2 for x in v])"


class Notebook:
    def __init__(self, cells, shown):
        self.cells, self.shown, self.scope = cells, shown, {"__name__": "__main__"}

    def run(self, source):
        self.shown.clear()
        name = f"cell {hash(source)}"
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
        exec(compile(source, name, "exec"), self.scope)
        return " ".join(" ".join(map(repr, self.shown)).split())

    def run_cell(self, holding):
        return self.run([text for text in self.cells if holding in text][-1])

    def check(self, source, name="mean_of"):
        return self.run(f"{source}\ncheckpoint({name!r})")


@pytest.fixture
def notebook(shared_toy, monkeypatch):
    shown = []
    monkeypatch.setattr(IPython.display, "display", shown.append)
    cells = Build(read_lab(shared_toy, "toy")).notebook("workshop")["cells"]
    notebook = Notebook([cell["source"] for cell in cells if cell["cell_type"] == "code"], shown)
    notebook.run_cell("#@title Setup")
    return notebook


def test_not_attempted_wrong_crashed_and_passed_are_told_apart(notebook):
    notebook.run_cell("TODO: the mean")
    assert notebook.check("").startswith("○ mean_of: not attempted")
    assert notebook.check(MEAN.replace("/", "//")) == (
        "✗ mean_of: not yet For the values [1, 2, 7]: expected 3.333, got 3. The fraction is lost. "
        "Which of Python's two divisions do you use? Try it in a cell: mean_of([1, 2, 7])"
    )
    assert notebook.check("def mean_of(values): return values[9]").startswith("✗ mean_of: crashed")
    assert notebook.check(MEAN).startswith("✓ mean_of: passed")


def test_a_crash_shows_only_the_students_own_lines(notebook):
    said = notebook.check(
        "import json\ndef load(v):\n    return json.loads('{')\ndef mean_of(v):\n    return load(v)"
    )
    assert "(char 1) in mean_of: return load(v) in load: return json.loads('{') Try it" in said


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="this system has no such timer")
def test_an_endless_loop_says_which_input_it_was_on(notebook):
    checks = notebook.scope["checkpoint"].checks
    checks["mean_of"] = replace(checks["mean_of"], seconds=0.2)
    assert "[1, 2, 7]: still running after 0.2 s" in notebook.check(
        "def mean_of(v):\n    while True: pass"
    )


def test_an_answer_that_calls_a_wrong_one_says_so_first_and_is_judged_apart_from_it(notebook):
    said = notebook.check(f"{MEAN.replace('/', '//')}\n{VARIANCE}", "variance_of")
    assert said.startswith("✓ variance_of: passed `variance_of` builds on `mean_of`, which must")


def test_a_stub_runs_after_a_restart():
    for cell in build_of("lab01").notebook("graded")["cells"]:
        if cell["cell_type"] == "code" and cell["id"] != "setup":
            exec(cell["source"], {})


def test_a_provided_cell_waits_for_its_answer_without_a_checkpoint_being_run(notebook, capsys):
    assert "It needs `mean_of` to pass first" in notebook.run_cell("np.median")
    notebook.run(MEAN)
    assert notebook.run_cell("np.median") == ""
    assert "mean 21.10" in capsys.readouterr().out


def test_after_a_restart_cells_say_what_to_run(notebook, capsys):
    notebook.scope.clear()
    for holding in ("np.median", 'checkpoint("mean_of")', "checkpoint.summary()"):
        notebook.run_cell(holding)
        assert "Run the Setup cell" in capsys.readouterr().out


def test_a_folded_solution_never_replaces_an_answer(notebook):
    notebook.run(MEAN.replace("/", "//"))
    notebook.run_cell("Solution: mean_of")
    assert "not yet" in notebook.check("")


def test_the_reference_is_announced_at_each_use_and_is_not_a_pass(notebook):
    assert "earns no marks" in notebook.run('use_reference("mean_of")')
    assert "uses the reference for `mean_of`" in notebook.run_cell("np.median")
    assert "uses the reference for `mean_of`" in notebook.check(VARIANCE, "variance_of")
    notebook.run_cell("#@title Setup")
    assert notebook.run("checkpoint.summary()").startswith("Your functions will earn 2 of 3")
    assert "passed" in notebook.check(MEAN)


def test_a_students_variables_cannot_disturb_the_checkpoint(notebook):
    clobber = "max = min = list = isinstance = np = plain = judge = measurements = 0"
    assert "✓ mean_of: passed" in notebook.check(f"{MEAN}\n{clobber}")


def test_the_closing_table_has_the_figures_and_the_reminder(notebook):
    said = notebook.run(f"{MEAN}\ncheckpoint.summary()")
    assert "✓ mean of the roots 21.1 21.1" in said
    assert "Save before you download" in said


def test_only_under_nbgrader_does_a_failure_raise_and_a_pass_is_silent(
    notebook, monkeypatch, capsys
):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(AssertionError, match="not_attempted"):
        notebook.check("")
    notebook.check(
        "import sys\ndef mean_of(v):\n    print(v, file=sys.stderr)\n    return sum(v) / len(v)"
    )
    assert capsys.readouterr().err == ""


def test_markup_in_a_result_stays_text(notebook):
    notebook.check("def mean_of(v): return '<script>alert(1)</script>'")
    assert "&lt;script&gt;" in notebook.shown[0]._repr_html_()
    assert "<script>" not in notebook.shown[0]._repr_html_()
