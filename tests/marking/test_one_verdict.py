"""The same code in a real kernel and in the grader."""

import copy
import re

import pytest

from benchmarks import verdicts
from benchmarks.kernel import shown, started
from benchmarks.synthetic import notebook, solution, solved, variant
from benchmarks.verdicts import Agreement
from tests.marking.support import code, grade_all, graded, not_passed, position, with_cell

MEAN = "def mean_of(values):\n    return sum(values) / len(values)"
WRONG = MEAN.replace("/", "//")
HELPED = "def mean_of(values):\n    return total(values) / len(values)"
TOTAL, BROKEN = "def total(v): return sum(v)", "def total(v): return max(v)"


class Student:
    def __init__(self, kernel, work):
        self.kernel, self.work = kernel, copy.deepcopy(work)

    def cell(self, id):
        return self.work["cells"][position(self.work, id)]

    def run(self, id, source=None, before=None, **options):
        """A new ID makes a new cell."""
        if id not in [cell["id"] for cell in self.work["cells"]]:
            at = position(self.work, before) if before else -1
            self.work["cells"].insert(at, code("") | {"id": id})
        self.cell(id)["source"] = source or self.cell(id)["source"]
        return " ".join(self.kernel.run(self.cell(id), **options).split())

    def run_all(self, until=None):
        for cell in self.work["cells"][: position(self.work, until) + 1 if until else None]:
            if cell["cell_type"] == "code":
                self.kernel.run(cell)

    def close(self):
        return self.run(self.work["cells"][-1]["id"])

    def mark(self):
        return float(re.search(r"will earn ([\d.]+) of", self.close())[1])


@pytest.fixture(scope="module")
def kernels():
    with started() as with_ids, started(sends_ids=False) as without:
        yield {True: with_ids, False: without}


@pytest.fixture
def student(kernels):
    def sitting_down(work, ids=True):
        forget = "get_ipython().events.callbacks['pre_run_cell'].clear()\nget_ipython().reset()"
        kernels[ids].run(code(forget) | {"id": "restart"})
        (someone := Student(kernels[ids], work)).run("setup")
        return someone

    return sitting_down


def assert_one_verdict(exam, someone, name, status):
    """The checkpoint's saved card says all that the grader does."""
    answer = graded(exam, someone.work)["answers"][name]
    card = " ".join(shown(someone.cell(f"{name}_checkpoint")).split())
    assert answer["status"] == status
    assert card.startswith("✓") == (status == "passed")
    assert " ".join(answer["message"].split()) in card


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "old", "new", "status"),
    [
        (
            "build_vocab",
            "    counts =",
            "    print(len(tokens) / len(corpus.train))\n    counts =",
            "passed",
        ),
        (
            "ngram_counts",
            "    padded =",
            "    assert train_words[0] < len(word_vocab)\n    padded =",
            "passed",
        ),
        ("prob", "k * vocab_size", "k * len(word_vocab)", "wrong"),
        ("prob", "vocab_size: int", "vocab_size=len(word_vocab)", "passed"),
        ("prob", "k * vocab_size", "k * V", "crashed"),
        ("prob", "grams[(*context, w)]", "sum([grams[x] for x in [list(context)]])", "crashed"),
    ],
)
def test_an_answer_may_use_the_notebooks_variables(lab01, student, name, old, new, status):
    assert old in solution("lab01", name)
    someone = student(solved("lab01", **{name: solution("lab01", name).replace(old, new)}))
    someone.run_all(until=f"{name}_checkpoint")
    assert_one_verdict(lab01, someone, name, status)


def test_a_draw_with_the_raise_left_below_gets_the_checkpoints_words_and_its_code(lab01, student):
    draw = "text.append(int(rng.choice(vocab_size, p=probs)))"
    left = solution("lab01", "sample").replace(draw, f"{draw}\n        raise NotImplementedError()")
    someone = student(solved("lab01", sample=left))
    for id in ("prob", "sample", "sample_checkpoint"):
        someone.run(id)
    assert_one_verdict(lab01, someone, "sample", "not_attempted")
    [result] = grade_all(lab01, [someone.work])
    assert draw in result.marking.marks[5].code


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("perplexity", "mark", "status"),
    [
        (solution("lab01", "perplexity"), 9, "passed"),
        (solution("lab01", "perplexity").replace("len(ids))", "len(text))"), 7, "wrong"),
    ],
    ids=["right", "wrong"],
)
def test_a_wrong_helper_costs_once_in_the_notebook_too(lab01, student, perplexity, mark, status):
    prob = variant("lab01", "denominator_adds_k_once")
    someone = student(solved("lab01", prob=prob, perplexity=perplexity))
    for name in lab01.tasks:
        someone.run(name)
    someone.run("perplexity_checkpoint")
    assert someone.mark() == graded(lab01, someone.work)["score"] == mark
    assert_one_verdict(lab01, someone, "perplexity", status)


@pytest.mark.parametrize(
    "variance",
    [
        "M = mean_of\ndef variance_of(v): return M([(x - M(v)) ** 2 for x in v])",
        "def variance_of(v, m=mean_of): return m([(x - m(v)) ** 2 for x in v])",
        "def variance_of(v) -> Unheard: return np.var(v)",
    ],
)
def test_however_the_answer_holds_its_helper(exam, fill, student, variance):
    someone = student(fill(mean_of=WRONG, variance_of=variance))
    someone.run_all()
    assert someone.mark() == graded(exam, someone.work)["score"] == 2


def test_a_variable_that_waits_for_a_wrong_answer_leaves_its_user_undecided(exam, fill, student):
    someone = student(
        fill(mean_of=WRONG, variance_of="def variance_of(v): return roots and np.var(v)")
    )
    someone.run_all()
    assert "between 0 and 2" in someone.close()
    assert graded(exam, someone.work)["score"] == 2


@pytest.mark.thorough
def test_a_pass_that_never_reached_the_real_data_does_not_hold_up_a_half_mark(lab01, student):
    slow = solution("lab01", "build_vocab").replace(
        "Counter(tokens)", "{t: tokens.count(t) for t in set(tokens)}"
    )
    someone = student(
        solved("lab01", tokenize="def tokenize(t): return t.split()", build_vocab=slow)
    )
    someone.run_all(until="build_vocab_checkpoint")
    assert "Not yet run on the real data, as the grader will: `build_vocab`" in someone.close()
    entry = graded(lab01, someone.work)
    assert (entry["score"], entry["needs_a_person"]) == (8.5, False)


def test_a_list_that_a_later_cell_adds_to_counts_as_it_stood(exam, fill, student):
    someone = student(fill(mean_of="ONES = [1]\ndef mean_of(v): return len(ONES) * np.mean(v)"))
    someone.run_all(until="variance_of_checkpoint")
    someone.run("later", "ONES.append(1)")
    assert someone.mark() == graded(exam, someone.work)["score"] == 3


def test_where_the_notebook_cannot_tell_it_gives_a_range(exam, fill, student):
    variance = "def variance_of(v): return mean_of([(x - mean_of(v)) ** 2 + 7 for x in v]) - 7"
    someone = student(fill(mean_of=WRONG, variance_of=variance))
    someone.run_all()
    assert "will earn between 0 and 2 of 3" in someone.close()
    assert graded(exam, someone.work)["score"] == 2


@pytest.mark.thorough
@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize(("first", "then", "mark"), [(TOTAL, BROKEN, 2), (BROKEN, TOTAL, 3)])
def test_the_closing_cell_sees_an_edited_helper(exam, fill, student, ids, first, then, mark):
    someone = student(fill(mean_of=HELPED), ids)
    someone.run("helper", first, before="mean_of")
    someone.run_all()
    someone.run("helper", then)
    assert someone.mark() == graded(exam, someone.work)["score"] == mark
    assert ("✓ mean of the roots" in someone.close()) == (mark == 3)
    assert not graded(exam, someone.work)["needs_a_person"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("later", "ids"),
    [(later, True) for later in (BROKEN, WRONG, "mean_of = 3.5")]
    + [(later, False) for later in ("mean_of = mean_of([1])", "total = 0", "sum = 0")],
)
def test_what_a_later_cell_overwrites_counts_in_both(exam, fill, student, later, ids):
    someone = student(fill(mean_of=f"{TOTAL}\n{HELPED}"), ids)
    someone.run_all(until="variance_of_checkpoint")
    someone.run("later", later)
    assert someone.mark() == graded(exam, someone.work)["score"] == 3


@pytest.mark.parametrize("cell", [MEAN, f"print(unknown)\n{MEAN}", f"```python\n{MEAN}\n```"])
def test_an_answer_that_is_not_in_place_counts_in_both(exam, fill, student, cell):
    someone = student(fill(mean_of=""))
    someone.run("mine", cell, before="mean_of")
    someone.run_all()
    assert "Your own `mean_of` is in another cell" in someone.run("mean_of_checkpoint")
    assert someone.mark() == graded(exam, someone.work)["score"] == 3


def test_a_folded_solution_counts_in_neither(exam, fill, student):
    someone = student(fill(mean_of="", variance_of=""))
    someone.run_all()
    assert someone.mark() == graded(exam, someone.work)["score"] == 0


def test_a_syntax_error_reads_the_same_in_both(exam, fill, student):
    someone = student(fill(mean_of="def mean_of(v):\n    total =\n    return total"))
    someone.run_all()
    assert_one_verdict(exam, someone, "mean_of", "crashed")


def test_a_helper_that_no_cell_makes_any_more_fails_in_both(exam, fill, student):
    someone = student(fill(mean_of=f"{TOTAL}\n{HELPED}"))
    someone.run("mean_of")
    someone.run("mean_of", HELPED)
    assert "No cell makes `total` any more" in someone.run("mean_of_checkpoint")
    assert_one_verdict(exam, someone, "mean_of", "crashed")


def test_cells_count_in_the_order_that_they_were_run(exam, fill, student):
    someone = student(fill(mean_of=HELPED))
    someone.run("first", BROKEN, before="mean_of")
    someone.run("second", TOTAL, before="first")
    for id in ("mean_of", "mean_of_checkpoint"):
        someone.run(id)
    assert_one_verdict(exam, someone, "mean_of", "passed")


@pytest.mark.parametrize("before", ["mean_of", "mean_of_checkpoint", None])
def test_a_constant_whose_import_comes_later_passes(exam, fill, before):
    constant = "DIGITS = set(string.digits)\nDIGITS.add('.')\nONE = len(DIGITS) - 10"
    work = with_cell(fill(mean_of="def mean_of(v): return ONE * np.mean(v)"), constant, "mean_of")
    assert graded(exam, with_cell(work, "import string", before))["score"] == 3


def test_a_provided_cell_that_was_deleted_still_gives_its_variable(exam, fill):
    work = fill(variance_of="def variance_of(v): return np.var(v) * len(roots) / 1000")
    work["cells"] = [cell for cell in work["cells"] if "[roots]" not in cell["source"]]
    assert graded(exam, work)["score"] == 3


def test_the_checkpoint_says_what_the_grader_will_not_have(exam, fill, student):
    someone = student(fill(mean_of="def mean_of(v): return ONE * np.mean(v)"))
    someone.run("upload", "!echo 1 > one.txt", before="mean_of")
    someone.run(
        "read", "import pytest\nONE = int(open('one.txt').read()) * bool(pytest)", "mean_of"
    )
    someone.run("mean_of")
    assert "⚠ `mean_of` uses `open` and `pytest`" in someone.run("mean_of_checkpoint")
    entry = graded(exam, someone.work)
    assert (entry["score"], entry["needs_a_person"]) == (None, True)


def test_a_variable_that_is_made_with_the_answer_itself_is_pointed_out(lab01, student):
    someone = student(solved("lab01"))
    someone.run_all(until="ngram_counts")
    nosy = solution("lab01", "tokenize").replace("    return", "    len(train_tokens)\n    return")
    someone.run("tokenize", nosy)
    assert "which a later cell makes with `tokenize`" in someone.run("tokenize_checkpoint")
    assert not_passed(graded(lab01, someone.work)) == {"tokenize": "undecided"}


@pytest.mark.parametrize(
    ("changed", "score"),
    [(WRONG, 2), ("", 2), (HELPED, None), ("def mean_of(v):\n    while 1: pass", None)],
)
def test_a_saved_pass_that_is_not_repeated_earns_nothing_and_a_person_is_told(
    exam, fill, student, changed, score
):
    someone = student(fill())
    someone.run_all()
    someone.cell("mean_of")["source"] = changed
    entry = graded(exam, someone.work)
    assert (entry["score"], entry["needs_a_person"]) == (score, True)
    assert "saved output shows that mean_of passed" in entry["notes"][0]


def test_stop_gives_no_verdict_and_stops_run_all(fill, student):
    waiting = """def mean_of(v):
    import os, time
    if len(v) > 500 and not os.environ.get("GO_ON"):
        os.kill(os.getpid(), 2)
        time.sleep(60)
    return np.mean(v)"""
    someone = student(fill(mean_of=waiting))
    someone.run("mean_of")
    for said in someone.run("mean_of_checkpoint"), someone.close():
        assert said.startswith("You interrupted it") and said.endswith("Stopped.")
        assert "half marks" not in said
    assert someone.cell("mean_of_checkpoint")["outputs"][-1]["output_type"] == "error"
    someone.run("go", "%env GO_ON=1")
    assert "passed" in someone.run("mean_of_checkpoint")
    someone.run("go", "%env GO_ON=")


def test_printing_costs_no_time_in_either(exam, fill, student):
    slow = "class Slow:\n    def __str__(self): raise TimeoutError\n"
    someone = student(fill(mean_of=f"{slow}def mean_of(v): return print(Slow()) or np.mean(v)"))
    someone.run_all()
    assert_one_verdict(exam, someone, "mean_of", "passed")


def test_the_references_figures_are_not_shown_as_the_students(student):
    someone = student(notebook("lab00", {}, "workshop"))
    someone.run(
        "borrow", 'use_reference("count_different_words")', "count_different_words_checkpoint"
    )
    [plot] = [cell["id"] for cell in someone.work["cells"] if "opening_text()[0]" in cell["source"]]
    [report] = [c["id"] for c in someone.work["cells"] if "data_report = " in c["source"]]
    someone.run(report), someone.run(plot)
    said = someone.run("closing", "checkpoint.summary()")
    assert (said.count("the reference's"), said.count("✓")) == (2, 0)


def test_the_closing_cell_mentions_written_answers_and_a_restart(fill, student):
    said = student(fill()).close()
    assert "YOUR ANSWER HERE (`shifting`)" in said
    assert "Restart and run all before you hand in" in said


@pytest.mark.colab
@pytest.mark.parametrize("name", list(verdicts.habits())[4::16])
def test_the_closing_cell_on_colabs_versions_agrees_with_the_grader(name, tmp_path):
    assert verdicts.compare([name], tmp_path)[name] in (Agreement.SAME, Agreement.PERSON)
