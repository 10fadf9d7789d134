import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.tables import readings, written
from grader.text import number

CELLS = st.text('ab,;\t"\r\n é=', max_size=5)


@settings(max_examples=150)
@given(
    st.lists(st.lists(CELLS, min_size=2, max_size=4), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.integers(0, 4),
)
def test_filling_a_cell_changes_no_other(tmp_path_factory, rows, delimiter, quoting, codec, column):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(text.getvalue().encode(codec))
    table = next(table for table in readings(path) if table.delimiter == delimiter)
    assert table.filled(column, {}) == path.read_bytes()

    filled = table.filled(column, {len(rows) - 1: "7,5"}).decode(codec)
    rows[-1] += [""] * (column + 1 - len(rows[-1]))
    rows[-1][column] = "7,5"
    assert list(csv.reader(io.StringIO(filled, newline=""), delimiter=delimiter)) == rows


def test_text_never_starts_a_formula():
    row = ["=1+1", " @x", "\t-2", "a;+b", "a-b", 1.5, None]
    assert written([row]) == b"'=1+1,' @x,\\t-2,a;'+b,a-b,1.5,\r\n"


def test_marks_are_rounded_as_people_round():
    assert [
        number(x) for x in (0, 10, 100.0, 2 / 3, 1.125, 2.675)
    ] == "0 10 100 0.67 1.13 2.68".split()
