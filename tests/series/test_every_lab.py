"""What holds for every lab in the series."""

import ast
import doctest
import importlib
import json
import os
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

from benchmarks.labs import execute
from grader.audit.trial import audit
from grader.labs import measuring
from grader.labs.definitions import definitions
from grader.runtime.judging import judge
from grader.runtime.probing import observe_all
from grader.runtime.values import difference
from tests.support import EVERY_LAB, KERNELS, LABS, NEURAL, ROOT, SLOWLY, build_of

EACH = pytest.mark.parametrize("name", EVERY_LAB)
EACH_SLOWLY = pytest.mark.parametrize("name", SLOWLY)
PYTHONS = pytest.mark.parametrize("python", KERNELS)


@pytest.fixture(autouse=True)
def only_where_torch_is(name, request):
    if (
        name in NEURAL
        and request.node.callspec.params.get("python", sys.executable) != sys.executable
    ):
        pytest.skip("only the installed environment has PyTorch")


def committed(folder, name):
    return json.loads((ROOT / folder / f"{build_of(name).lab.stem}.ipynb").read_text("utf-8"))


@EACH
def test_the_committed_notebooks_are_not_stale(name):
    files = build_of(name).files()
    assert [path for path in files if (ROOT / path).read_bytes() != files[path].encode()] == []


@EACH
def test_setup_makes_the_first_optimizer_if_a_later_cell_makes_one(name):
    cells = {c["id"]: "".join(c["source"]) for c in committed("notebooks", name)["cells"]}
    made_early = "\ntorch.optim.SGD(" in cells.pop("setup")
    assert made_early == any("torch.optim." in text for text in cells.values())


@pytest.mark.thorough
@EACH
def test_the_measurements_reproduce_the_baselines(name):
    if name in NEURAL:
        pytest.skip("its instructor notebook proves the same, and takes minutes")
    lab = build_of(name).lab
    comparisons = measuring.compare(lab, measuring.measure(lab))
    assert comparisons
    assert {c.name: c.problem for c in comparisons if c.problem} == {}


@pytest.mark.thorough
@pytest.mark.parametrize("name", LABS)
def test_the_baselines_hold_on_a_processor_without_vector_instructions(name):
    """NumPy's default sort puts ties in another order for each set of instructions."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    env = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(found)}
    command = [sys.executable, "-m", "grader", "baselines", name]
    run = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@EACH
def test_every_module_imports_and_every_docstring_example_runs(name):
    folder, examples = build_of(name).lab.folder, 0
    for path in sorted(set(folder.rglob("*.py")) - {folder / "lab.py"}):
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        result = doctest.testmod(module, optionflags=doctest.NORMALIZE_WHITESPACE)
        assert result.failed == 0
        examples += result.attempted
    assert examples == sum(path.read_text("utf-8").count(">>> ") for path in folder.rglob("*.py"))


@PYTHONS
@EACH_SLOWLY
def test_the_instructor_notebook_passes_and_reproduces_every_baseline(name, python):
    solved = execute(committed("solutions", name), python, strict=True)
    baselines = build_of(name).lab.content.baselines(name)
    assert set(solved.statuses.values()) == {"passed"}
    assert set(solved.figures) == set(baselines)
    gaps = {
        k: difference(b["value"], solved.figures[k], atol=b["tolerance"])
        for k, b in baselines.items()
    }
    assert {key: gap for key, gap in gaps.items() if gap} == {}
    assert solved.peak_megabytes < (3072 if name in NEURAL else 2048)
    outputs = [output for cell in solved.notebook.cells for output in cell.get("outputs", [])]
    warnings = re.findall(r"\w+Warning", "".join(output.get("text", "") for output in outputs))
    # A newer library may announce a change that Colab's does not allow for yet.
    assert set(warnings) <= ({"FutureWarning"} if "newest" in python else set())


@PYTHONS
@EACH_SLOWLY
def test_an_untouched_notebook_runs_to_its_end_and_passes_nothing(name, python):
    for notebook in committed("notebooks", name), build_of(name).notebook("graded"):
        assert set(execute(notebook, python).statuses.values()) == {"not_attempted"}


@EACH_SLOWLY
def test_the_audit_finds_nothing(name):
    findings = audit(build_of(name).lab)
    assert [problem for finding in findings for problem in finding.problems] == []
    assert min(finding.mistakes.total for finding in findings) >= 6
    assert min(finding.right.total for finding in findings) >= 3  # the reference, and two others


@EACH
def test_the_graded_notebook_holds_no_solution_and_no_mistake(name):
    build = build_of(name)
    lab, notebook = build.lab, build.notebook("graded")
    text = "\n".join(cell["source"] for cell in notebook["cells"]) + json.dumps(notebook)
    squeezed = re.sub(r"\s", "", text)

    for exercise in lab.exercises:
        regions = re.findall(r"(?s)### BEGIN SOLUTION(.*?)### END", exercise.solution.source)
        assert all(re.sub(r"\s", "", region) not in squeezed for region in regions), exercise.name

    def bodies(source):
        functions = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef)]
        return [
            (f.name, ast.dump(ast.Module(f.body[bool(ast.get_docstring(f)) :], [])))
            for f in functions
        ]

    held = [
        pair for c in notebook["cells"] if c["cell_type"] == "code" for pair in bodies(c["source"])
    ]
    variants = [
        definitions(e.file)[v.name] for e in lab.exercises for v in build.suite.variants(e.name)
    ]
    secret = {bodies(d.source)[0][1] for d in variants}
    secret |= {dict(bodies(e.solution.source))[e.name.rpartition(".")[2]] for e in lab.exercises}
    assert [function for function, body in held if body in secret] == []
    assert {len(re.findall(rf"(?m)^ *(def|class) {n}\b", text)) for n in lab.cell_names} == {1}

    for mark in (
        "use_reference",
        "SOLUTION",
        "Hint 3",
        "After the lab",
        "Teaching note",
        "colab-badge",
    ):
        assert mark not in text


@pytest.mark.parametrize("container", [list, pd.DataFrame, np.matrix, csr_matrix])
@EACH
def test_a_right_matrix_passes_in_any_container(name, container):
    def contained(value):
        if isinstance(value, tuple):
            return tuple(map(contained, value))
        return container(value) if isinstance(value, np.ndarray) and value.ndim == 2 else value

    suite = build_of(name).suite
    for check in build_of(name).checks:
        if "ndarray" in str(suite.reference(check.name).__annotations__.get("return")):
            answer = partial(lambda f, *args: contained(f(*args)), suite.reference(check.name))
            outcomes = observe_all(answer, check.probes + check.real, suite.scope(check.name), 60)
            assert judge(check, outcomes).message == ""
