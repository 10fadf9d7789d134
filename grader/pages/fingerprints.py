"""An answer's structure, without its names, comments or layout."""

import ast
import warnings
from functools import lru_cache

import numpy as np
from copydetect.utils import filter_code, hashed_kgrams

RUN = 15  # characters of structure in a fingerprint, where a name is one: about a short line
LONGEST = 10_000  # characters of an answer that are compared


class Bare(ast.NodeTransformer):
    """Drops what can be added or removed without changing an answer."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_Import(self, node: ast.AST) -> None:
        return None

    visit_ImportFrom = visit_Pass = visit_Import

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.Assign([node.target], node.value, lineno=node.lineno)


def bare(code: str) -> str:
    """Also without the `def` lines, which the lab dictates. Empty if Python cannot read it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = Bare().visit(ast.parse(code))
        bodies = (node.body if isinstance(node, ast.FunctionDef) else [node] for node in tree.body)
        return "\n".join(ast.unparse(statement) for body in bodies for statement in body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""


@lru_cache(maxsize=10_000)  # a class writes the same lines again and again
def structure(line: str) -> str:
    return str(filter_code(line, "", "python")[0])


def fingerprints(code: str) -> np.ndarray:
    """Every run is kept. Winnowing suits long files, and would make short answers a lottery."""
    text = "".join(map(structure, bare(code)[:LONGEST].split("\n")))
    return np.unique(hashed_kgrams(text, RUN)).astype(np.int64)


def lines_beside(code: str, other: str, stub: str) -> list[tuple[str, bool]]:
    """An answer without the stub's docstring, and for each line whether the other has its like."""
    docstring = stub[stub.find('"""') : stub.rfind('"""') + 3]

    def lines(source: str) -> list[str]:
        shortened = source.replace(docstring, '"""…"""') if docstring else source
        return shortened[:LONGEST].splitlines()

    shared = set(map(structure, lines(other))) - {"", *map(structure, lines(stub))}
    return [(line, structure(line) in shared) for line in lines(code)]
