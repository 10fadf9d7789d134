"""Lab 0's reports. Colab, its Secrets, the GPU and the failed downloads are all simulated."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.kernel import started
from benchmarks.labs import execute
from grader.labs.content import Content
from grader.labs.reading import read_lab
from grader.runtime.views import GOOD
from tests.support import LABS, build_of, reference

SECRET = "hunter2-not-for-print"
STAND_IN = f"""\
import sys, types
def _get(name):
    print("asked for", name)
    {{}}("{SECRET}")
sys.modules["google.colab"] = types.SimpleNamespace(userdata=types.SimpleNamespace(get=_get))
"""


def code_cell(source):
    return {"cell_type": "code", "id": "added", "metadata": {}, "source": source} | {
        "execution_count": None,
        "outputs": [],
    }


def outputs_of(run):
    return json.dumps([cell.get("outputs") for cell in run.notebook.cells], ensure_ascii=False)


def closing(run):
    """The closing cell's card, and the last line that it prints."""
    [outputs] = [c.outputs for c in run.notebook.cells if "checkpoint.summary(problems" in c.source]
    [card] = [output.data["text/html"] for output in outputs if "data" in output]
    return card, "".join(output.get("text", "") for output in outputs).splitlines()[-1]


@pytest.fixture
def lab():
    lab = build_of("lab00").lab
    return lab.importer().load(lab.folder / "provided.py")


def test_it_checks_every_data_set_that_a_lab_uses(lab):
    used = {name for other in LABS for name in read_lab(Content(), other).datasets}
    listed = {name for name, data in Content().datasets().items() if not data.model}
    assert set(lab["DATA_SETS"]) == used == listed - {"arxiv"}


def test_it_checks_every_library_at_colabs_version(lab):
    report = lab["check_runtime"]()
    for name, version in Content().colab_libraries().items():
        assert f"✓ {name} {version}" in report


def test_a_library_is_as_tested_different_or_missing(lab):
    check = lab["check_library"]
    assert check("pytest", pytest.__version__) == f"✓ pytest {pytest.__version__}"
    assert check("pytest", "0.1") == f"! pytest {pytest.__version__} (tested: 0.1)"
    assert check("no-such-library", "1").startswith("✗ no-such-library is missing")


@pytest.mark.parametrize(("minor", "sign"), [(10, "!"), (11, "✓"), (13, "✓"), (14, "!")])
def test_an_untested_python_is_pointed_out(lab, minor, sign):
    lab["sys"] = SimpleNamespace(version_info=(3, minor, 0))
    assert lab["check_python"]().startswith(f"{sign} Python 3.{minor}.0")


@pytest.mark.parametrize(("gigabytes", "sign"), [(1.5, "!"), (12, "✓")])
def test_too_little_memory_is_pointed_out(lab, gigabytes, sign, monkeypatch):
    memory = SimpleNamespace(available=gigabytes * 2**30)
    monkeypatch.setattr("psutil.virtual_memory", lambda: memory)
    assert lab["check_memory"]().startswith(f"{sign} memory: {gigabytes:.1f} GB")


@pytest.mark.parametrize(
    ("script", "word"), [("echo GPU 0: T4", "present"), ("exit 9", "absent"), (None, "absent")]
)
def test_a_gpu_is_present_only_if_its_driver_lists_one(lab, tmp_path, monkeypatch, script, word):
    if script:
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert f"GPU: {word}" in lab["check_gpu"]()


def test_a_file_with_the_wrong_hash_is_reported(lab, tmp_path, monkeypatch):
    data = Content().datasets()["shakespeare"]
    (tmp_path / data.file).write_bytes(b"damaged")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path / "cache"))
    report = lab["check_data_set"]("shakespeare")
    assert report.startswith("✗ shakespeare")
    assert "does not have the recorded SHA-256" in report


def test_one_missing_data_set_does_not_hide_the_others(lab):
    sets = Content().datasets()
    sets["reviews"] = replace(sets["reviews"], file="absent.whl", wheel="")
    lab["dataset"] = sets.get
    assert [line[0] for line in lab["check_data_sets"]()] == list("✓✗✓✓✓")


def test_outside_colab_the_secrets_are_absent(lab, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", None)
    assert "absent, since this is not Colab" in lab["check_secrets"]()


@pytest.mark.thorough
@pytest.mark.parametrize(("action", "word"), [("return ", "present"), ("raise OSError", "absent")])
def test_no_output_holds_a_secret_even_if_an_error_quotes_it(action, word):
    notebook = build_of("lab00").notebook("workshop")
    notebook["cells"].insert(0, code_cell(STAND_IN.format(action)))
    outputs = outputs_of(execute(notebook))
    assert f"LAB_PRACTICE is {word}" in outputs
    assert outputs.count("asked for") == outputs.count("asked for LAB_PRACTICE") == 1
    assert SECRET not in outputs


@pytest.mark.thorough
def test_when_no_download_works_the_notebook_says_so_and_reaches_its_end(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    run = execute(build_of("lab00").notebook("instructor"))
    outputs = outputs_of(run)
    for name, data in build_of("lab00").lab.datasets.items():
        assert f"✗ {name}: {data.title} could not be downloaded" in outputs
    assert "The text did not arrive" in outputs
    assert "Traceback" not in outputs and "u001b" not in outputs
    card, last = closing(run)
    assert last.startswith("✗ Not ready") and "You are ready" not in outputs
    assert "could not be downloaded" in card and GOOD not in card
    assert run.statuses == {"count_different_words": "passed"}


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text("aAb,é \t\n", max_size=30))
def test_the_count_agrees_with_scikit_learn(text):
    words = CountVectorizer(token_pattern=r"\S+").build_analyzer()(text)
    assert reference("lab00")["count_different_words"](text) == len(set(words))


@pytest.mark.thorough
@pytest.mark.parametrize(("version", "last"), [("instructor", "✓ You are ready"), ("graded", "○")])
def test_it_says_ready_only_once_all_is_done(version, last):
    assert closing(execute(build_of("lab00").notebook(version)))[-1].startswith(last)


@pytest.mark.thorough
def test_without_scipy_it_runs_to_its_end_and_says_what_to_install():
    notebook = build_of("lab00").notebook("instructor")
    notebook["cells"].insert(0, code_cell("import sys; sys.modules['scipy'] = None"))
    card, last = closing(execute(notebook))
    assert "%pip install scipy" in card
    assert last.startswith("✗ Not ready")


def test_a_setup_cell_that_lacks_a_library_gives_advice_and_no_traceback():
    [setup] = [c for c in build_of("lab01").notebook("graded")["cells"] if c["id"] == "setup"]
    with started() as kernel:
        kernel.run(code_cell("import sys; sys.modules['scipy'] = None"))
        [said] = kernel.run(setup).splitlines()
    assert said.endswith("run %pip install scipy in a new cell, then restart")
