"""The right file, and all of its text."""

import itertools

import pytest

from benchmarks.synthetic import notebook, solution, solved
from grader.intake.submissions import Submission
from grader.marking.choosing import choose
from tests.marking.support import code, colab_script, position, stripped, upload, with_cell

SAID = "Most trigrams were never seen."
QUESTION = "why_trigrams_lose"


def chosen(exam, *files):
    uploads = tuple(upload(file, f"{i}.ipynb") for i, file in enumerate(files))
    return choose(exam, Submission("s", uploads))


def bare(*sources):
    return {"cells": list(map(code, sources))}


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


@pytest.mark.parametrize(
    "foreign",
    [
        bare("sample = [1, 2, 3]"),
        bare("prob = 0.5", "tfidf = vectorizer.fit_transform(texts)", "perplexity = 30"),
        bare("from model import Model", "def tokenize(text):\n    return Model().split(text)"),
        bare("def tokenize(text): ...", "def build_vocab(tokens, min_count): ..."),
        bare(
            *(
                f"def {name}(a, b, c, d, e, f, g, h): ..."
                for name in ["tokenize", "build_vocab", "prob", "perplexity", "sample", "tfidf"]
            )
        ),
        bare("from random import sample", "from nltk import tokenize"),
    ],
)
def test_another_courses_notebook_is_not_this_lab(lab01, foreign):
    assert chosen(lab01, foreign).marking.status == "wrong_lab"
    assert chosen(lab01, foreign, solved("lab01")).upload.name == "1.ipynb"


@pytest.mark.parametrize(
    "own",
    [
        bare(solution("lab01", "tokenize")),
        bare("def tokenize(text): ...", "checkpoint('tokenize')"),
        bare(
            "def tokenize(text): ...", "def idf_weights(counts): ...", "def tfidf(counts, idf): ..."
        ),
    ],
)
def test_answers_that_were_copied_out_of_the_notebook_are_this_lab(lab01, own):
    assert chosen(lab01, own).marking.status == "graded"


def test_an_untouched_copy_never_beats_a_worked_one(lab01):
    worked = notebook("lab01", {"tokenize": "def tokenize(text): return text.split()"})
    blanks = [
        notebook("lab01", {}),
        colab_script(notebook("lab01", {}, "workshop")),
        with_cell(notebook("lab01", {QUESTION: SAID}), "name = 'synthetic'"),
    ]
    for files in itertools.permutations([worked, *blanks], 3):
        if worked in files:
            choice = chosen(lab01, *files)
            assert choice.upload.name == f"{files.index(worked)}.ipynb"
            assert len(choice.passed_over) == files.index(worked)
    assert "Of 2 files, 1.ipynb counts. 0.ipynb is an untouched copy." in (
        chosen(lab01, blanks[0], worked).marking.notes
    )


@pytest.mark.parametrize("day", [1, 2])
@pytest.mark.parametrize(
    "draft",
    [
        with_cell(notebook("lab01", {}), "from random import sample\nprob = corpus.train[:100]"),
        notebook("lab01", {"tokenize": "def tokenize(text):\n    pass"}),
        notebook("lab01", {"tokenize": solution("lab01", "tokenize")}),
    ],
)
def test_nor_does_a_copy_that_was_barely_begun(lab01, draft, day):
    uploads = upload(draft, "draft.ipynb", day), upload(solved("lab01"), "done.ipynb")
    assert choose(lab01, Submission("s", uploads)).upload.name == "done.ipynb"


@pytest.mark.parametrize(("day", "counts"), [(1, "done.ipynb"), (2, "later.ipynb")])
def test_a_later_file_with_less_in_it_counts_but_not_in_silence(lab01, day, counts):
    fewer = notebook("lab01", {name: solution("lab01", name) for name in list(lab01.tasks)[:6]})
    uploads = upload(fewer, "later.ipynb", day), upload(solved("lab01"), "done.ipynb")
    choice = choose(lab01, Submission("s", uploads))
    assert (choice.upload.name, bool(choice.marking.concerns)) == (counts, day == 2)


def test_a_draft_that_was_on_time_beats_finished_work_that_is_cut_off(lab01):
    late = upload(solved("lab01"), "late.ipynb", 2)
    for answers, counts in ({"prob": solution("lab01", "prob")}, "draft"), ({}, "late"):
        uploads = upload(notebook("lab01", answers), "draft.ipynb"), late
        choice = choose(lab01, Submission("s", uploads, cut_off=(late,)))
        assert (choice.upload.name, choice.marking.concerns) == (f"{counts}.ipynb", ())


def test_an_untouched_copy_beside_a_damaged_one_is_not_a_silent_zero(lab01):
    for files in itertools.permutations([notebook("lab01", {}), '{"cells": [']):
        assert "cut short" in chosen(lab01, *files).marking.concerns[0]


def appended(cells, at, separator):
    cells[at]["source"] += separator + SAID


PLACES = {
    "its own cell": lambda cells, at: cells[at].update(source=SAID),
    "after the placeholder": lambda cells, at: appended(cells, at, ": "),
    "the question's last line": lambda cells, at: appended(cells, at - 1, " "),
    "the question's cell": lambda cells, at: appended(cells, at - 1, "\n\n"),
    "a new cell": lambda cells, at: cells.insert(at, text(SAID)),
    "a comment": lambda cells, at: cells.insert(at + 1, code(f"# {SAID}")),
    "a comment beside code": lambda cells, at: cells.insert(at, code(f"x = 1  # {SAID}")),
    "a string": lambda cells, at: cells.insert(at, code(f'answer = """\n{SAID}\n"""')),
    "a print": lambda cells, at: cells.insert(at, code(f"print('{SAID}')")),
    "a code cell, bare": lambda cells, at: cells.insert(at, code(SAID)),
    "below scratch work": lambda cells, at: cells.__setitem__(
        slice(at + 1, at + 1), [code("by_order"), text(SAID)]
    ),
    "the provided cell above": lambda cells, at: appended(cells, at - 3, "\n# "),
    "an answer's cell": lambda cells, at: appended(
        cells, position({"cells": cells}, "perplexity"), "\n# Written question 1: "
    ),
    "the closing cell": lambda cells, at: appended(cells, -1, "\n# Q1: "),
    "a last variable": lambda cells, at: cells.append(code(f"q1 = '{SAID}'")),
    "where a pointer says": lambda cells, at: (
        cells[at].update(source="See the end."),
        cells.append(text(f"**Q1.** {SAID}")),
    ),
    "the end of the file": lambda cells, at: cells.append(text(SAID)),
    "above the question": lambda cells, at: cells.insert(at - 1, text(SAID)),
}


@pytest.mark.parametrize("mangle", [dict, stripped, colab_script])
@pytest.mark.parametrize("version", ["graded", "workshop"])
@pytest.mark.parametrize("place", PLACES)
def test_a_written_answer_is_found_wherever_it_was_typed(lab01, place, version, mangle):
    work = notebook("lab01", {"sorting_errors": "The first is ambiguous."}, version)
    PLACES[place](work["cells"], position(work, QUESTION))
    written = chosen(lab01, mangle(work)).work.written
    assert written["sorting_errors"] == "The first is ambiguous."
    assert SAID in written[QUESTION] and len(written[QUESTION]) < len(SAID) + 90


@pytest.mark.parametrize("mangle", [dict, stripped, colab_script])
@pytest.mark.parametrize("version", ["graded", "workshop"])
def test_the_handouts_own_text_and_scratch_work_are_no_answer(lab01, version, mangle):
    work = with_cell(solved("lab01", version), "for n in by_order:\n    print(n)", QUESTION)
    assert chosen(lab01, mangle(work)).work.written == {}
