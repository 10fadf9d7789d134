from dataclasses import replace

import pytest

from grader.build import prose
from grader.errors import GraderError
from grader.labs import measuring
from grader.labs.content import BASELINES, SCOREBOARD
from grader.labs.reading import read_lab
from grader.labs.starting import start_lab

FIRST = (
    'columns = ["model", "error"]\nrows = [["line", "{{error:.1f}}"]]\nnote = "Lower is better."'
)
SECOND = 'continues = "first"\nrows = [["tree", "{{error}}, not {{first[error]}}"]]'


def add(content, name, board, error, like=None, data=None):
    start_lab(content, name, like)
    if board:
        (content.folder(name) / SCOREBOARD).write_text(board, "utf-8")
    measuring.write(
        content.roots[0] / BASELINES, name, {"error": {"value": error, "data": data or {}}}
    )
    return read_lab(content, name)


def shown(lab):
    return prose.figures(lab)["scoreboard"].split("\n")


def test_a_lab_shows_the_rows_up_to_its_own(toy):
    first, second = add(toy, "first", FIRST, 3), add(toy, "second", SECOND, 2)
    top = ["| model | error |", "| :-- | --: |", "| line | 3.0 |"]
    assert shown(first) == [*top, "", "Lower is better."]
    assert shown(second) == [*top, "| tree | 2, not 3 |", "", "Lower is better."]


def test_a_copy_shows_its_own_figures_after_the_earlier_rows(toy):
    add(toy, "first", FIRST, 3), add(toy, "second", SECOND, 2)
    copy = add(toy, "mine", None, 1, like="second")
    assert shown(copy)[2:4] == ["| line | 3.0 |", "| tree | 1, not 3 |"]


def test_a_row_that_was_measured_on_other_data_is_left_out(toy):
    add(toy, "first", FIRST, 3, data={"shakespeare": "another text's hash"})
    second = add(toy, "second", SECOND.replace("]]", '], ["forest", "{{error}}"]]'), 2)
    second = replace(second, datasets={"shakespeare": toy.dataset("shakespeare")})
    assert shown(second)[2:-2] == ["| forest | 2 |"]


def test_a_bar_or_a_new_line_stays_in_its_cell(toy):
    board = 'columns = ["P(w | c)"]\nrows = [["""two\nlines"""]]'
    assert shown(add(toy, "first", board, 3))[::2] == [r"| P(w \| c) |", "| two lines |"]


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ('continues = "toy"\nrows = []', "continues toy, which has no scoreboard.toml"),
        ('continues = "first"\nrows = []', "leads back here"),
        ('columns = ["a"]\nrow = []', "there is no key 'row'"),
        ('columns = ["a"]\nrows = [["b", "c"]]', "needs a cell for each"),
        ('columns = ["a"]\nrows = [["{{eror}}"]]', "scoreboard.toml:2: cannot fill in"),
        ('columns = ["a"]\nrows = [[3]]', "rows cannot hold 3. It is a list of rows of texts"),
        ('columns = ["a"]', "rows is missing"),
        ('rows = [["b"]]', "give `columns` for a new table"),
        ('continues = "toy"\ncolumns = ["a"]\nrows = []', "and not both"),
    ],
)
def test_a_fault_in_the_file_is_named(toy, board, message):
    with pytest.raises(GraderError, match=message):
        shown(add(toy, "first", board, 3))
