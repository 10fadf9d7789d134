import json

import pytest

from benchmarks.labs import execute
from benchmarks.synthetic import build_of
from grader.build.notebooks import Build
from grader.build.provided import Provided
from grader.course.folder import open_course
from grader.labs.skipping import skipping
from tests.course.week import FILE, FOUR, LAB, SIX, TEN
from tests.support import LABS


def handout(week):
    return (week.folder / "release" / LAB / FILE).read_text("utf-8")


def test_a_skipped_exercise_is_provided_and_has_no_marks(week):
    week.configure(f'[labs.{LAB}]\nskip = ["double", "why"]')
    assert week.run("release").status == 0
    text = handout(week)
    assert "return 2 * x" in text and "return x * x" not in text
    assert "double_checkpoint" not in text and "Why do the two" not in text
    uses_it = text.replace("raise NotImplementedError()", "return x * double(x) / 2")
    said = week.grade({"ann.ipynb": uses_it, "bo.ipynb": text}, "--json")
    ann, bo = json.loads(said.out)["submissions"]
    assert (ann["score"], ann["max_score"], list(ann["answers"])) == (4, 4, ["square"])
    assert bo["score"] == 0 and not any("double" in note for note in ann["notes"])
    assert "double" not in week.pages()["bo"].replace("double(", "")
    [checked] = json.loads(week.run("check", week.folder / "release", "--json").out)["submissions"]
    assert checked["max_score"] == 4

    week.configure("")  # students still hold the solution
    week.regrade()
    assert week.marks() == {"ann": 4, "bo": 0}
    assert "double is new" in week.run("release").out


def test_skipping_after_grading_lists_the_marks_that_move(week):
    builds_on_a_blank = TEN.replace("return 2 * x", "raise NotImplementedError()")
    builds_on_a_blank = builds_on_a_blank.replace("x * x", "x * double(x) / 2")
    week.grade({"ann.ipynb": SIX, "bo.ipynb": FOUR, "cy.ipynb": builds_on_a_blank})
    week.configure(f'[labs.{LAB}]\nskip = ["double"]')
    said = week.export()[0]
    assert "ann" in said.out + said.err
    assert week.marks() == {"ann": 0, "bo": 4, "cy": 4}
    week.regrade()
    assert week.marks() == {"ann": 0, "bo": 4, "cy": 4}


@pytest.mark.parametrize(
    "typed", ['"double, why"', '["double,why"]', '[" double ", "why", ""]', '["`double()`", "why"]']
)
def test_the_names_are_read_as_people_type_them(week, typed):
    week.configure(f"[labs.{LAB}]\nskip = {typed}")
    assert open_course(week.folder).skip(LAB) == ["double", "why"]


@pytest.mark.parametrize("typed", ["true", "[1, 2]", "{ double = true }"])
def test_what_is_no_list_of_names_is_refused(week, typed):
    week.configure(f"[labs.{LAB}]\nskip = {typed}")
    said = week.run("release")
    assert said.status == 2 and f"labs.{LAB}.skip: write a list of names" in said.err


def test_gradescope_is_not_asked_to_mark_a_question_that_the_handout_lacks(week):
    week.configure(f'[labs.{LAB}]\nskip = "why"')
    week.run("release")
    week.configure(f"[labs.{LAB}]\npoints.why = 2")
    said = week.run("gradescope")
    assert said.status == 0 and "manual grading" not in said.out


@pytest.mark.parametrize("command", ["release", "feedback", "gradescope"])
def test_a_misspelt_name_is_refused(week, command):
    week.grade({"ann.ipynb": TEN})
    week.configure(f'[labs.{LAB}]\nskip = ["dubble"]')
    said = week.run(command)
    assert said.status == 2 and "skip: dubble" in said.err and "double, square" in said.err


@pytest.mark.thorough
@pytest.mark.parametrize("name", LABS)
def test_no_cell_waits_for_an_exercise_that_is_skipped(name):
    lab = build_of(name).lab
    for exercise in lab.exercises:
        provided = Provided(skipping(lab, [exercise.name]))
        assert f"def {exercise.name}(" in provided.cells[exercise.line]
        assert not any(exercise.name in answers for answers in provided.made_with.values())


@pytest.mark.thorough
@pytest.mark.parametrize("parity", [0, 1])
@pytest.mark.parametrize("name", LABS)
def test_a_notebook_runs_to_its_end_with_every_other_exercise_skipped(name, parity):
    lab = build_of(name).lab
    build = Build(skipping(lab, lab.functions[parity::2]))
    solved = execute(build.notebook("instructor"), strict=True)
    assert solved.statuses == dict.fromkeys(build.lab.functions, "passed")
    shown = json.dumps([cell.get("outputs") for cell in solved.notebook.cells])
    assert "is waiting" not in shown and "not run" not in shown
    assert "passed" not in execute(build.notebook("graded")).statuses.values()
