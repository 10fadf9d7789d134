"""The readers take anything: a file gives work, or a reason."""

import ast
import contextlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.answers.cells import read_document
from grader.answers.identity import WrongLab
from grader.answers.release import Release
from grader.answers.statements import pieces, statements_of
from grader.answers.work import find_work
from grader.intake.uploads import Unreadable

[STUB] = statements_of('def f(x):\n    """The contract."""\n    raise NotImplementedError()')
RELEASE = Release("toy", {"toy": ("f",)}, {"f": STUB}, (), {}, {"why": "Why?"}, {"Why?": "why"})
VALID = [
    "def f(x):\n    return x",
    '@cache\n@other(\n1)\ndef g():\n    """Text\nat the margin: (\n"""',
    "table = [\n1,\n2,\n]",
    "if x:\n    pass\n# why (\nelse:\n    y = '('",
    "try:\n    import a\nexcept E:\n    pass\nfinally:\n    pass",
    "z = 1 + \\\n2",
    "é = 'é'",
]
BROKEN = ["def h(:", "x = = 1", "print 'a'", "y = 'open", "for", "!ls", "%who", "a b c"]
BITS = [
    *VALID,
    *BROKEN,
    "%%time",
    "'''",
    '"""',
    "(",
    "\\",
    " ",
    "\t",
    "\x0c",
    "\0",
    ";",
    "@",
    "?",
    ">>> ",
    "# %%x",
]
SOUP = st.lists(st.sampled_from([*BITS, "\n", "\n", "\n"]) | st.text(max_size=3), max_size=14).map(
    "".join
)
OUTPUT = ["outputs", "data", "text/plain", "execution_count"]
JSON = st.recursive(
    st.none() | st.integers() | SOUP | st.sampled_from(["code", "markdown", "why"]),
    lambda v: (
        st.lists(v, max_size=3)
        | st.dictionaries(
            st.sampled_from(["source", "cell_type", "metadata", "nbgrader", "grade_id", *OUTPUT]), v
        )
    ),
)


@given(st.lists(st.sampled_from(VALID), min_size=1))
def test_valid_code_splits_where_python_splits_it(parts):
    text = "\n".join(parts)
    assert [piece.strip() for piece in pieces(text)] == parts


@given(st.lists(st.sampled_from(VALID + BROKEN[1:]), max_size=6))
def test_a_syntax_error_takes_no_other_statement_with_it(parts):
    found = [s.source for s in statements_of("\n".join(parts)) if s.kind not in ("broken", "magic")]
    assert found == [part for part in parts if part in VALID]


@settings(max_examples=400)
@given(
    SOUP.map(str.encode)
    | st.binary()
    | st.lists(JSON).map(lambda c: json.dumps({"cells": c}).encode())
)
def test_no_file_gives_a_traceback(data):
    with contextlib.suppress(Unreadable, WrongLab):
        for statement in find_work(read_document(data), RELEASE).statements:
            assert statement.kind == "broken" or ast.parse(statement.source)
