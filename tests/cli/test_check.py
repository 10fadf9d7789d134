import json
import subprocess
import sys

from benchmarks.synthetic import save, solved, variant
from tests.support import ROOT


def grader(*arguments, cwd):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def test_json_exit_status_and_nothing_stored(tmp_path):
    save(tmp_path / "s017.ipynb", solved("lab01", prob=variant("lab01", "denominator_adds_k_once")))
    run = grader("check", "lab01", "s017.ipynb", "--json", cwd=tmp_path)
    [entry] = json.loads(run.stdout)["submissions"]
    assert run.returncode == 0
    assert {key: entry[key] for key in ("student", "file", "status", "score", "max_score")} == {
        "student": "s017",
        "file": "s017.ipynb",
        "status": "graded",
        "score": 9.0,
        "max_score": 10.0,
    }
    assert entry["answers"]["prob"]["mistake"] == "denominator_adds_k_once"
    assert entry["answers"]["bm25_scores"] == {
        "status": "passed",
        "score": 0.0,
        "max_score": 0.0,
        "mistake": None,
        "message": "",
    }
    assert [path.name for path in tmp_path.iterdir()] == ["s017.ipynb"]

    (tmp_path / "s018[red]\x1b.ipynb").write_text("{")
    run = grader("check", "lab01", ".", "--no-sandbox", cwd=tmp_path)
    assert run.returncode == 1
    for said in "9 / 10", "by how", "Needs a person", "s018[red]\\x1b.ipynb is cut short":
        assert said in run.stdout


def test_wrong_usage_exits_with_two_and_no_traceback(tmp_path):
    for arguments in (
        ["check", "lab99", "."],
        ["check", "lab01", "absent"],
        ["check"],
        ["build", "lab99"],
    ):
        run = grader(*arguments, cwd=tmp_path)
        assert (run.returncode, "Traceback" in run.stderr) == (2, False)


def test_help_imports_no_slow_library():
    slow = {"numpy", "nbformat", "nbgrader", "pydantic"}
    program = f"import sys, grader.cli; print({slow} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "set()\n"
    )


def test_an_answer_that_the_sandbox_refused_has_no_mark_and_asks_for_a_person(tmp_path):
    answer = "def prob(*args):\n    import subprocess\n    subprocess.run(['true'])"
    save(tmp_path / "s.ipynb", solved("lab01", prob=answer))
    run = grader("check", "lab01", "s.ipynb", cwd=tmp_path)
    assert run.returncode == 1
    assert "grader_error" in run.stdout and "prob has no mark" in run.stdout


def test_without_mutmut_only_the_audit_stops(tmp_path):
    program = "import sys; sys.modules['mutmut'] = None; from grader.cli import main; main()"
    for command, status in ("audit lab00", 1), ("build lab00 --check", 0):
        arguments = [sys.executable, "-c", program, *command.split()]
        run = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=False)
        assert (run.returncode, "needs mutmut" in run.stderr) == (status, bool(status))
