import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import synthetic
from benchmarks.synthetic import build_of
from grader.authoring import case
from grader.labs.freezing import check_of
from grader.runtime.judging import Check, judge
from grader.runtime.matching import SURPRISE_LIMIT, distance, passes, surprise
from grader.runtime.probes import Outcome, Probe
from grader.runtime.probing import arguments, observe_all
from grader.runtime.values import plain, tuple_depths

MATRIX = [[1.0, 2.0, 3.0], [4.0, 5.0, 7.0]]
DOUBLE = Check(
    "double", ["rows"], [Probe("For a matrix", f"np.array({MATRIX}) / 2", expected=MATRIX)]
)
ticks = itertools.count()


def in_place(rows):
    rows *= 2
    return rows


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (lambda rows: None, "returned_none"),
        (lambda rows: "rows", "wrong_type"),
        (lambda rows: (row for row in 2 * rows), "wrong_type"),
        (lambda rows: 2 * rows.ravel(), "wrong_shape"),
        (lambda rows: 2 * rows.T, "transposed"),
        (lambda rows: 2 * rows[::-1], "wrong_order"),
        (lambda rows: rows * math.nan, "not_finite"),
        (lambda rows: rows * 3, "constant_factor"),
        (lambda rows: rows * 2 + 1, "constant_offset"),
        (in_place, "argument_changed"),
        (lambda rows: rows * 2 + next(ticks), "not_repeatable"),
        (lambda rows: eval("misspelt"), "unknown_name"),
        (lambda rows: list(rows.tolist().sort()), "used_none"),
        (lambda rows: {rows: 1}, "list_as_key"),
        (lambda rows: math.log(rows), "array_as_number"),
        (lambda rows: rows * np.ones(2), "shapes_do_not_fit"),
        (lambda rows: np.max(0, rows), "not_an_axis"),
        (lambda rows: rows[np.array([])], "index_not_whole"),
        (lambda rows: rows[2], "past_the_end"),
        (lambda rows: rows**2, None),
    ],
)
def test_general_diagnoses_fit_any_function(answer, mistake):
    verdict = judge(DOUBLE, observe_all(answer, DOUBLE.probes, {}, 5))
    assert verdict.status != "passed"
    assert verdict.mistake == mistake


def test_a_wrong_set_is_shown_by_what_it_lacks_and_what_it_should_not_hold():
    check = Check("f", [], [Probe("For nothing", "", expected=plain({"a", "b"}))])
    verdict = judge(check, observe_all(lambda: {"b", "c"}, check.probes, {}, 5))
    assert verdict.evidence == "For nothing:\nyour set lacks 'a'\nit should not hold 'c'"


def lab01(name, answer):
    build = build_of("lab01")
    check = next(check for check in build.checks if check.name == name)
    return judge(check, build.suite.observe(name, answer, check.probes))


def test_a_mistake_is_recognised_in_a_students_own_spelling():
    def prob(word, history, tables, alpha, size):
        top = tables[0].get(history + (word,), 0) + alpha  # noqa: RUF005
        return np.float64(top) / (alpha + tables[1].get(history, 0))

    verdict = lab01("prob", prob)
    assert verdict.mistake == "denominator_adds_k_once"
    assert "expected 0.4545, got 0.7143" in verdict.evidence


def test_of_two_mistakes_at_once_the_first_to_show_is_named():
    verdict = lab01("tokenize", lambda text: text.split())
    assert verdict.mistake == "keeps_capitals"
    assert verdict.diagnosis.startswith("There may be more than one mistake")


def test_a_tally_of_very_few_draws_is_not_taken_for_a_known_mistake():
    probe = Probe("", "", expected=[[0.5, 0.5]], random=True)
    assert distance(probe, Outcome([[1, 0]]), Outcome([[900, 100]])) == 1
    assert distance(probe, Outcome([[890, 110]]), Outcome([[900, 100]])) < 1


def reseeded(sampler, seed):
    """The same sampler on other random numbers, still repeatable for each generator given."""

    def answer(*args):
        return sampler(*args[:-1], np.random.default_rng([seed, args[-1].integers(2**32)]))

    return answer


def quick_sampler(history, length, n, counts, k, size, rng):
    """Right, and quick enough to try a thousand times."""
    text, tables = list(history), {}
    for point in rng.random(length).tolist():
        context = tuple(text[len(text) - n + 1 :])
        if context not in tables:
            weights = [counts[0][*context, w] + k for w in range(size)]
            tables[context] = [end / sum(weights) for end in itertools.accumulate(weights)]
        text.append(sum(point >= end for end in tables[context][:-1]))
    return text[n - 1 :]


@pytest.mark.thorough
def test_a_right_sampler_passes_under_a_thousand_seeds():
    build = build_of("lab01")
    probes = [p for c in build.checks if c.name == "sample" for p in c.probes if p.random]
    inputs = [arguments(probe, {})[:-1] for probe in probes]
    for seed, (probe, args) in itertools.product(range(1000), zip(probes, inputs, strict=True)):
        tally = build.suite.scope("sample")[probe.via](
            quick_sampler, *args, np.random.default_rng(seed)
        )
        assert passes(probe, Outcome(tally)), (seed, probe.story)


@pytest.mark.parametrize(
    "name",
    [
        "draws_uniformly",
        "takes_the_likeliest",
        "context_is_stuck",
        "smooths_too_much",
        "smooths_twice",
    ],
)
def test_a_wrong_sampler_fails_under_other_seeds_too(name):
    [wrong] = [v.function for v in synthetic.variants("lab01") if v.name == name]
    assert {lab01("sample", reseeded(wrong, seed)).status for seed in range(4)} == {"wrong"}


def test_the_chance_of_refusing_a_right_sampler_is_under_one_in_a_million():
    """Chernoff's bound, over every cell and every total that a row could have."""
    check = check_of(build_of("lab01").suite, "sample", "secret")
    cells = sum(len(row) for probe in check.probes if probe.random for row in probe.expected)
    assert cells * 3000 * 2 * math.exp(-SURPRISE_LIMIT) < 1e-6
    assert surprise([60, 40], [0.5, 0.5]) == pytest.approx(60 * math.log(1.2) + 40 * math.log(0.8))
    assert surprise([99, 1], [1, 0]) == math.inf


def diagnosed(answer, reference, *cases):
    probes = [
        replace(
            c.probe, expected=plain(r := reference(*arguments(c.probe, {}))), tuples=tuple_depths(r)
        )
        for c in cases
    ]
    return judge(Check("f", ["x"], probes), observe_all(answer, probes, {}, 5))


def test_an_edge_case_is_named_only_when_the_ordinary_ones_pass():
    cases = [case("", [3, 5]), case("", [2, 1]), case("", [-2, -1], edge="negative")]
    verdict = diagnosed(lambda x: max(0, *x), max, *cases)
    assert verdict.mistake == "edge_negative" and "starts at 0" in verdict.diagnosis
    assert diagnosed(min, max, *cases[::-1]).mistake is None


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        (lambda x: round(x / 7, 3), "rounded"),
        (lambda x: x / (7 + 1e-3), "nearly_right"),
        (lambda x: x // 7, "truncated"),
        (lambda x: 7 / x, "is_the_reciprocal"),
        (lambda x: (x)(7), "not_a_function"),
        (lambda x: round(x, places=2), "unknown_keyword"),
        (lambda x: x / 7 if x < 20 else 0, None),
    ],
)
def test_slips_that_belong_to_no_lab_are_named(answer, name):
    cases = [case("", x) for x in (10, 12, 25, 90)]
    assert diagnosed(answer, lambda x: x / 7, *cases).mistake == name


def test_tuples_are_shown_as_tuples_and_long_lists_where_they_differ():
    said = diagnosed(lambda x: [[x]], lambda x: [(x, x)], case("", 1)).evidence
    assert "expected [(1, 1)], got [[1]]" in said
    said = diagnosed(lambda n: [*range(n - 2), n], lambda n: [*range(n)], case("", 500)).evidence
    assert "500 items were expected, and you gave 499" in said
    assert "497, 498, 499]" in said and "497, 500]" in said


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("raise NotImplementedError()", "not_attempted"),
        ("raise NotImplementedError('later')", "not_attempted"),
        ("return csr_matrix(rows) + 1", "crashed"),
        pytest.param("return torch.ones(2) & True", "crashed", marks=pytest.mark.neural),
    ],
)
def test_a_librarys_not_implemented_error_is_not_taken_for_a_stub(body, status):
    imports = "import torch" if "torch" in body else "from scipy.sparse import csr_matrix"
    exec(f"{imports}\ndef double(rows): {body}", notebook := {"checkpoint": None})
    outcomes = observe_all(notebook["double"], DOUBLE.probes, {"np": np}, 5)
    assert judge(DOUBLE, outcomes).status == status
