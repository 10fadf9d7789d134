import random
from dataclasses import replace

import pytest

from benchmarks.classes import disguised, independent, rewritten
from benchmarks.copying import LAB, MODELS, planted_class
from benchmarks.copying import solved_by_the_lab as solutions
from benchmarks.synthetic import build_of
from grader.marking.results import Mark
from grader.pages.similarity import Degree, Script, resemblances
from tests.pages.support import ROUNDABOUT

QUESTION = next(iter(MODELS))
ESSAY = (
    "With words, nearly every triple that turns up in the held-out play is brand new, so the model "
    "shrugs and spreads its bets evenly, whereas letters repeat so often that two of them really "
    "do tell you which one is coming."
)
SHORT = [
    "return (counts[0][context + (w,)] + k) / (counts[1][context] + k * vocab_size)",
    "g, c = counts\n    return (g[context + (w,)] + k) / (c[context] + vocab_size * k)",
    "t = counts[0].get((*context, w), 0) + k\n    return t / (counts[1][context] + k * vocab_size)",
]


def found_in(work):
    scripts = {id: w if isinstance(w, Script) else Script(w) for id, w in work.items()}
    return resemblances(build_of(LAB).lab, scripts)


def listed(work):
    return [{*found.students, *[None] * found.to_solution} for found in found_in(work)]


def own_work(size):
    """Answers that are unlike the solution, and unlike each other."""
    rng = random.Random(0)
    return {f"s{i}": rewritten(independent(LAB, rng), rng) for i in range(size)}


@pytest.mark.parametrize("size", [0, 1, 12, 40])
def test_answers_picked_independently_are_not_listed(size):
    rng = random.Random(size)
    assert listed({f"s{i}": independent(LAB, rng) for i in range(size)}) == []


@pytest.mark.parametrize("size", [2, 4, 6, 30])
def test_short_right_answers_that_coincide_are_not_listed(size):
    codes = [f"def prob(w, context, counts, k, vocab_size):\n    {body}" for body in SHORT]
    marks = {
        f"s{i}": {"prob": Mark("prob", "passed", 1, code=codes[i // 2 % 3])} for i in range(size)
    }
    assert listed(marks) == []


@pytest.mark.parametrize("habits", [True, False])
@pytest.mark.parametrize("size", [30, 200, pytest.param(3000, marks=pytest.mark.thorough)])
def test_every_whole_copy_is_listed_and_under_one_in_a_hundred_honest_students(size, habits):
    plants, honest = planted_class(size, habits=habits).listed()
    whole = ["verbatim", "renamed", "the solution", *["one function changed"] * habits]
    assert [plant for plant in whole if not (plants[plant] and all(plants[plant]))] == []
    assert sum(honest) < len(honest) / 100


def test_the_solution_is_listed_even_if_everyone_has_pasted_it():
    work = {f"s{i}": solutions() for i in range(50)}
    del work["s0"][build_of(LAB).lab.functions[-1]]
    assert listed(work) == [{*work, None}]


def test_half_a_lab_in_the_very_same_file_is_listed_however_usual_its_answers():
    half = dict(list(solutions().items())[:4])
    work = {f"s{i}": Script(half, digest=str(i)) for i in range(20)}
    [found] = found_in(work | {"copy": work["s3"]})
    assert (found.students, found.degree) == (("s3", "copy"), Degree.SAME_FILE)


def test_blank_files_and_one_line_answers_are_not_listed_though_the_files_are_the_same():
    short = Script({"tokenize": solutions()["tokenize"]}, digest="short")
    assert listed({"a": short, "b": short} | dict.fromkeys("cd", Script({}, digest="blank"))) == []


def test_shared_rare_mistakes_count_though_the_code_differs():
    work = own_work(200)
    for id in ("s1", "s2"):
        for name in list(work[id])[:4]:
            work[id][name] = replace(work[id][name], mistake="a_rare_one")
    [found] = found_in(work)
    assert found.students == ("s1", "s2")
    assert list(found.shared.values()).count("the same mistake") >= 4


def test_a_shared_comment_counts_though_the_code_differs():
    work = own_work(40)
    for id in ("s1", "s2"):
        work[id]["prob"] = replace(work[id]["prob"], code=f"{work[id]['prob'].code}  # {ESSAY}")
    [found] = found_in(work)
    assert found.students == ("s1", "s2") and "comments" in found.shared


def test_a_written_answer_counts_if_it_is_a_classmates_or_the_labs_but_not_if_it_is_quoted():
    quoted = max((c.text for c in build_of(LAB).lab.cells if c.role == "prose"), key=len)
    texts = [ESSAY, ESSAY.upper(), MODELS[QUESTION], quoted, quoted, *["Sparse data."] * 25]
    marks = own_work(30).items()
    work = {id: Script(m, {QUESTION: text}) for (id, m), text in zip(marks, texts, strict=True)}
    assert sorted(listed(work), key=lambda ids: None in ids) == [{"s0", "s1"}, {"s2", None}]


def test_the_stub_is_not_listed():
    exercises = build_of(LAB).lab.exercises
    stubs = {e.name: Mark(e.name, "crashed", 0, code=e.stub) for e in exercises}
    assert listed(own_work(10) | {"a": stubs, "b": stubs}) == []


@pytest.mark.parametrize("size", [2, 10, 40])
def test_a_copy_with_renamed_variables_is_listed(size):
    marks = own_work(size)
    assert listed(marks | {"copy": disguised(marks["s1"])}) == [{"s1", "copy"}]


def test_one_long_and_unusual_function_is_enough():
    work = own_work(20)
    for id in ("s1", "s2"):
        work[id]["prob"] = Mark("prob", "passed", 1, code=ROUNDABOUT)
    [found] = found_in(work)
    assert found.students == ("s1", "s2") and "prob" in found.shared


def test_part_of_the_solution_is_listed_where_the_class_writes_otherwise():
    work = own_work(100)
    work["s1"] |= dict(list(solutions().items())[:4])
    assert listed(work) == [{"s1", None}]


def test_a_ring_of_any_size_is_one_entry():
    marks = own_work(30)
    copies = {f"copy{i}": disguised(marks["s0"]) for i in range(60)}
    assert listed(marks | copies) == [{"s0", *copies}]


@pytest.mark.parametrize("code", ["def prob(:", "\0", "# nothing", ""])
def test_scraps_of_code_match_nothing(code):
    broken = {name: replace(mark, code=code) for name, mark in solutions().items()}
    assert listed({"a": broken, "b": broken}) == []
