"""A student restarts, stops a cell, runs cells out of order, or reuses a name."""

import re

import pytest

from benchmarks import synthetic
from benchmarks.kernel import started
from benchmarks.synthetic import build_of
from grader.build.notebooks import Build
from grader.labs.reading import read_lab
from tests.support import EVERY_LAB, SLOWLY

# Stop is pressed this long after a provided cell has begun its work, if it is still at it.
TIMER = "__import__('signal').setitimer(0, {})"
ALARM = "import signal as _signal; _signal.signal(_signal.SIGALRM, _signal.default_int_handler)"
STOPPED = ["Stopped."]  # all that an interrupted checkpoint shows in place of a traceback


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def run(kernel, source, id="added"):
    cell = {"id": id, "source": source}
    said = kernel.run(cell)
    assert all(o.get("traceback", STOPPED) == STOPPED for o in cell["outputs"]), said
    return " ".join(said.split())


@pytest.mark.parametrize("name", SLOWLY)
def test_each_cell_alone_after_a_restart_says_what_to_run(name):
    cells = code_cells(synthetic.released(name, "workshop"))
    with started() as kernel:
        for cell in (cell for cell in cells if cell["id"] != "setup"):
            run(kernel, "%reset -f")
            said = run(kernel, cell["source"])
            assert "Run the Setup cell" in said or cell["id"] in build_of(name).lab.cell_names
            if cell["source"].startswith("#@title Solution"):
                assert "Run the Setup cell" in run(kernel, 'use_reference("any")')


@pytest.mark.thorough
@pytest.mark.parametrize("name", EVERY_LAB)
def test_cells_can_be_run_backwards_and_each_long_one_can_be_stopped(name):
    setup, *cells = code_cells(synthetic.solved(name))
    plan, stops = build_of(name).provided.plan, 0
    numbered = {int(m[1]): c for c in cells if (m := re.search(r"ready\((\d+)\)", c["source"]))}
    with started() as kernel:
        for cell in setup, {"source": ALARM, "id": "alarm"}, *cells[::-1]:
            run(kernel, cell["source"], cell["id"])
        for number, cell in numbered.items():
            timed = re.sub(r"(ready\(\d+\):\n)", rf"\1    {TIMER.format(0.1)}\n", cell["source"])
            timed = timed.replace("checkpoint.done()", f"{TIMER.format(0)}; checkpoint.done()")
            said = run(kernel, timed, cell["id"])
            if "You stopped this cell" in said or "You interrupted it" in said:
                stops += 1
                for later in (n for n in numbered if n > number):
                    if any(plan[later].needs.get(made) == number for made in plan[number].makes):
                        assert "is waiting" in run(kernel, numbered[later]["source"])
                said = run(kernel, cell["source"], cell["id"])
            assert "is waiting" not in said
    assert stops and "✗" not in said


@pytest.fixture
def cells(toy):
    """The template lab, solved, with two more provided cells."""
    source = toy.folder("toy") / "lab.py"
    more = (
        "# %%\nimport time\n\ntable = {'a': 1}\nprint('begun', flush=True)\ntime.sleep(pause)\n"
        "table['b'] = 2\n\n# %%\nprint('size', len(table), np.mean([1]))\n\n"
        "# %%\ncheckpoint.summary"
    )
    text = source.read_text("utf-8").replace("# %%\ncheckpoint.summary", more)
    source.write_text(text.replace("time.sleep(pause)", "time.sleep(globals().get('pause', 0))"))
    return [c["source"] for c in code_cells(Build(read_lab(toy, "toy")).notebook("instructor"))]


def test_a_stopped_cell_shows_no_traceback_and_no_later_cell_uses_its_work(cells):
    setup, *_, makes, uses, _ = cells
    with started() as kernel:
        for source in setup, makes, "pause = 60":
            run(kernel, source, source)
        cell = {"id": makes, "source": makes}
        assert "You stopped this cell" in kernel.run(cell, interrupt_on="begun")
        assert "error" not in [output["output_type"] for output in cell["outputs"]]
        assert "That cell did not finish" in run(kernel, uses, uses)
        own = {"id": "own", "source": "print('begun', flush=True)\nwhile True: pass"}
        assert "KeyboardInterrupt" in kernel.run(own, interrupt_on="begun")


@pytest.mark.parametrize(
    ("own", "name"),
    [
        ("table = {'x': 1}", "table"),
        ("table.clear()", "table"),
        ("np = 3", "np"),
        ("import numpy as np", ""),
    ],
)
def test_a_students_variable_never_changes_a_provided_cell_in_silence(cells, own, name):
    setup, *_, makes, uses, _ = cells
    with started() as kernel:
        for source in setup, makes, own:
            run(kernel, source, source)
        said = run(kernel, uses, uses)
        assert f"`{name}` as" in said and "another name" in said if name else said == "size 2 1.0"
        assert [run(kernel, s, s) for s in (setup, makes, uses)][-1] == "size 2 1.0"


def test_a_provided_cell_does_not_overwrite_a_helper_that_an_answer_uses(cells):
    setup, *_, makes, _, _ = cells
    answer = "def table(v): return sum(v)\ndef mean_of(v): return table(v) / len(v)"
    with started() as kernel:
        for source in setup, answer:
            run(kernel, source, source)
        for _ in range(2):
            assert "would replace your own `table`" in run(kernel, makes, makes)
        assert "passed" in run(kernel, 'checkpoint("mean_of")')


def test_a_provided_cell_says_when_its_import_has_replaced_a_helper(cells):
    setup, *_, makes, _, _ = cells
    answer = "def time(v): return sum(v)\ndef mean_of(v): return time(v) / len(v)"
    with started() as kernel:
        for source in setup, answer:
            run(kernel, source, source)
        assert "Your answer uses your own `time`" in run(kernel, makes, makes)
