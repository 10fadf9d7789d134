"""The real labs, on the real data, through the grader."""

import pytest

from benchmarks import synthetic
from benchmarks.synthetic import notebook, solved, solved_otherwise, variant
from grader.labs.content import Content
from grader.marking.exam import load_exam
from tests.marking.support import colab_script, grade_all, graded, not_passed, stripped
from tests.support import LABS, ROOT, SLOWLY


@pytest.mark.parametrize("name", SLOWLY)
def test_the_instructor_earns_full_marks_the_untouched_none_and_other_labs_are_named(name):
    def committed(folder, lab):
        [path] = (ROOT / folder).glob(f"{lab}_*.ipynb")
        return path.read_bytes()

    exam = load_exam(Content(), name, "the tests' secret")
    assert not_passed(graded(exam, committed("solutions", name))) == {}
    assert set(not_passed(entry := graded(exam, committed("notebooks", name))).values()) == {
        "not_attempted"
    }
    assert (entry["score"], entry["max_score"] > 0) == (0, True)
    for other in set(LABS) - {name}:
        entry = graded(exam, committed("solutions", other))
        assert (entry["status"], entry["score"]) == ("wrong_lab", None)
        assert f"is {other}, not {name}" in entry["notes"][0]


@pytest.mark.thorough
@pytest.mark.parametrize("name", LABS)
def test_every_other_right_answer_passes_in_the_sandbox(name):
    exam = load_exam(Content(), name, "the tests' secret")
    for work in solved_otherwise(name):
        assert not_passed(graded(exam, work)) == {}


def test_a_wrong_function_loses_only_its_own_marks_with_the_notebooks_diagnosis(lab01):
    first = {v.of: v for v in reversed(synthetic.variants("lab01")) if not v.right}
    files = [solved("lab01", **{f: variant("lab01", v.name, v.of)}) for f, v in first.items()]
    for (function, wrong), result in zip(first.items(), grade_all(lab01, files), strict=True):
        entry = result.as_json(lab01.points)
        assert not_passed(entry) == {function: "wrong"}
        assert entry["answers"][function]["mistake"] == wrong.name
        assert entry["score"] == 10 - lab01.points[function]


@pytest.mark.parametrize("mangle", [stripped, colab_script])
def test_lab01_survives_a_round_trip(lab01, mangle):
    assert graded(lab01, mangle(solved("lab01", "workshop")))["score"] == 10
    assert graded(lab01, mangle(notebook("lab01", {}, "workshop")))["score"] == 0
