from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.totals import Component, best_mean, mean
from tests.course.synthetic_term import SyntheticTerm
from tests.course.week import CUT_SHORT, FOUR, SIX, TEN, ZERO

parts = st.tuples(
    st.integers(0, 24).map(lambda n: n / 20), st.sampled_from([0.1, 1, 2.5, 24, 100]), st.booleans()
)


@given(st.lists(parts, min_size=1, max_size=7), st.integers(0, 8))
def test_no_other_choice_of_drops_gives_a_higher_mean(parts, drops):
    every = [Component(str(number), *part) for number, part in enumerate(parts)]
    droppable = [c for c in every if c.droppable]
    choices = (c for n in range(min(drops, len(every) - 1) + 1) for c in combinations(droppable, n))
    best, dropped = best_mean(every, drops)
    assert best == pytest.approx(max(mean([c for c in every if c not in its]) for its in choices))
    assert best == pytest.approx(mean([c for c in every if c.name not in dropped]))
    assert len(dropped) <= drops and set(dropped) <= {c.name for c in droppable}


def test_the_lowest_share_is_not_always_the_one_to_drop():
    marks = [Component("a", 1, 50), Component("b", 0.65, 100), Component("c", 0.5, 24)]
    assert best_mean(marks, 1) == (pytest.approx(62 / 74), ["b"])


def test_a_synthetic_term_matches_an_independent_calculation(week):
    term = SyntheticTerm(students=45, labs=5, seed=1)
    assert term.play(week) == term.expected()


def test_missing_ungraded_excused_not_due_and_zero_stay_distinct(weeks):
    one, two, three = weeks
    one.configure(
        "[labs.lab21]\ndue = 2026-02-05\n[labs.lab23]\ndue = 2999-01-01\n"
        '[students.ill]\nexcused = ["lab21"]\n[students.joiner]\njoined = 2026-02-06'
    )
    one.grade({"zero.ipynb": ZERO, "cut.ipynb": CUT_SHORT, "ill.ipynb": FOUR})
    two.grade({f"{name}.ipynb": SIX for name in "zero cut ill joiner absent later".split()})
    one.run("extend", "later", "2999-01-01")
    three.grade({"zero.ipynb": SIX})
    assert one.term("lab21", "lab23", "total") == {
        "zero": "0,6,40",
        "absent": "missing,not due,30",
        "cut": "ungraded,not due,",
        "ill": "excused,not due,60",
        "joiner": "excused,not due,60",
        "later": "not due,not due,60",
    }
    assert "ill is excused" in one.run("history", "ill").out
    said = one.export(labs=())[0]
    assert said.status == 1 and "cut: No total was written: lab21 has no mark yet" in said.out
    assert one.term("total", labs=["lab22", "lab23"])["cut"] == "60"


def test_a_change_of_weights_lists_the_totals_that_move(weeks):
    one, two, _ = weeks
    one.grade({"ann.ipynb": TEN, "bo.ipynb": SIX})
    two.grade({"ann.ipynb": FOUR, "bo.ipynb": SIX})
    assert one.term("total") == {"ann": "70", "bo": "60"}
    one.configure("labs.lab21.weight = 3\nlabs.lab22.weight = 1")
    assert "total: ann: 70 -> 85" in one.on_the_course("status").out
    said = one.export(labs=())[0].out
    assert "ann: 70 -> 85" in said and "bo" not in said
    assert "->" not in one.export(labs=())[0].out


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("labs.lab21.weight = 30", "lab22 has none"),
        ("labs.lab23.due = 2026-01-01", "lab23 is past due, and nothing is graded"),
        ("labs.lab01.due = 2026-01-01", "lab01 is past due, and nothing is graded"),
        ("labs.lab22 = {weight = 1, points = {double = 0, square = 0}}", "but no points"),
    ],
)
def test_every_total_is_withheld_while_a_lab_cannot_be_counted(weeks, settings, cause):
    one, two, _ = weeks
    one.grade({"ann.ipynb": TEN})
    two.grade({"ann.ipynb": FOUR})
    one.configure(settings)
    said = one.export(labs=())[0]
    assert said.status == 1 and cause in said.out and one.term("total") == {"ann": ""}


def test_a_lab_with_no_weight_holds_no_total_back(weeks):
    one, two, _ = weeks
    one.configure("labs.lab22.weight = 0\nlabs.lab23 = {weight = 0, due = 2026-01-01}")
    one.grade({"ann.ipynb": SIX})
    two.grade({"ann.ipynb": CUT_SHORT})
    assert one.term("lab22", "total") == {"ann": "ungraded,60"}


def test_a_student_with_no_file_can_be_given_a_mark(weeks):
    one, two, _ = weeks
    one.grade({"ann.ipynb": TEN, "bo.ipynb": TEN})
    two.grade({"ann.ipynb": TEN})
    assert "bo: 7, with no file" in two.run("override", "bo", 7, "--reason", "Viva").out
    assert "--no-file" in two.run("override", "cy", 5, "--reason", "Viva").err
    two.run("override", "cy", 5, "--reason", "Viva", "--no-file")
    assert two.regrade().status == 0 and "7 / 10" in two.pages()["bo"]
    assert [row["status"] for row in two.rows()] == ["graded", "no_file", "no_file"]
    assert one.term("lab22", "total") == {"ann": "10,100", "bo": "7,85", "cy": "5,25"}
    assert "Resubmitted since" in two.grade({"bo.ipynb": SIX}, day=2).out
    assert "cy: 5 -> no work" in two.run("override", "cy", "--remove", "--reason", "Slip").out
    assert two.marks() == {"ann": 10, "bo": 7}


@pytest.mark.parametrize("options", [[], ["--student", "ann"]])
def test_one_early_file_makes_nobody_missing(weeks, tmp_path, options):
    one, two, _ = weeks
    one.grade({f"{name}.ipynb": TEN for name in ("ann", "bo", "cy")})
    for name in ("ann", "cy"):
        (tmp_path / f"{name}.ipynb").write_text(SIX)
    two.run("grade", tmp_path / "ann.ipynb", "--no-sandbox", *options)
    two.run("extend", "bo", "2026-01-01")
    assert one.term("lab22", "total") == {"ann": "6,80", "bo": "not due,100", "cy": "not due,100"}
    one.configure("labs.lab22.due = 2026-01-01")
    assert one.term("lab22", "total")["bo"] == "ungraded,"
    one.configure("")
    two.run("grade", tmp_path / "cy.ipynb", "--no-sandbox")
    assert one.term("lab22", "total")["bo"] == "missing,50"
    two.run("extend", "bo", "2999-01-01")
    assert one.term("lab22", "total")["bo"] == "not due,100"
