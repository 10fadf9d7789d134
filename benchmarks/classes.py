"""Synthetic classes: answers drawn from a lab's variants, some of them copied."""

import ast
import json
import random
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks import synthetic
from benchmarks.synthetic import Notebook, build_of, notebook, solution, variant
from grader.marking.results import Mark
from grader.runtime.binding import owner
from grader.runtime.verdicts import Status

RIGHT = 0.8  # of answers
WORDS = "the a model counts words unseen context rare test train more less so but is of".split()


@cache
def styles(lab: str, function: str, right: bool) -> list[Mark]:
    """The lab's answers of one kind, with the marks that its audit shows them to earn."""
    found = [Mark(function, Status.PASSED, 1, code=solution(lab, function))] if right else []
    for v in synthetic.variants(lab):
        if v.of == function and v.right == right:
            wrong = Mark(function, Status.WRONG, 0, v.name, diagnosis=v.diagnosis)
            found.append(replace(found[0] if right else wrong, code=variant(lab, v.name, v.of)))
    return found


def independent(lab: str, rng: random.Random) -> dict[str, Mark]:
    """One student, who picks each answer afresh. The first of each kind is the likeliest."""
    marks = {}
    for name in build_of(lab).lab.functions:
        pool = styles(lab, name, rng.random() < RIGHT) or styles(lab, name, True)
        [marks[name]] = rng.choices(pool, [1 / rank for rank in range(1, len(pool) + 1)])
    return marks


def rewritten(marks: Mapping[str, Mark], rng: random.Random) -> dict[str, Mark]:
    """With habits of one's own: a few needless lines in each answer, which change no result."""
    shapes = "[{}] ({},0) {{0:{}}} str({}) [{}for(_)in'a'] ({})==0 not({}) ({})or(1)".split()

    def needless() -> ast.stmt:
        text = "(0)"
        for shape in rng.choices(shapes, k=5):
            text = f"({shape.format(text)})"
        return ast.parse(f"spare = {text}").body[0]

    def rewrite(code: str) -> str:
        tree = ast.parse(code)
        last = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)][-1:]
        for definition in last:  # a value has none
            for _ in range(2):
                first = isinstance(definition.body[0], ast.Expr)
                place = rng.randrange(first, max(len(definition.body), first + 1))
                definition.body.insert(place, needless())
        return ast.unparse(tree)

    return {name: replace(m, code=rewrite(m.code)) for name, m in marks.items()}


def disguised(marks: Mapping[str, Mark]) -> dict[str, Mark]:
    """A copy, with new names for its variables, a comment, and another layout."""

    def disguise(code: str) -> str:
        tree = ast.parse(code)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        arguments = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)} - arguments
        for node in names:
            node.id = f"my_{node.id}" if node.id in own else node.id
        return f"# My own work.\n{ast.unparse(tree)}"

    return {name: replace(m, code=disguise(m.code)) for name, m in marks.items()}


def synthetic_class(lab: str, size: int) -> dict[str, dict[str, Mark]]:
    """No two have the same code, except that one in fifty copies the student before."""
    rng, work = random.Random(0), list[dict[str, Mark]]()
    for i in range(1, size + 1):
        work.append(rewritten(independent(lab, rng), rng) if i % 50 else disguised(work[-1]))
    return {str(id): marks for id, marks in enumerate(work, 1001)}


def students(lab: str, size: int, seed: int = 0) -> Iterator[tuple[str, Notebook]]:
    """Each has different code and writing, and about one answer in five is wrong."""
    rng = random.Random(seed)
    for id in range(1001, 1001 + size):
        marks = rewritten(independent(lab, rng), rng)
        # Each answer to a method is a whole class. A wrong one is the one that is handed in.
        ranked = sorted(marks.values(), key=lambda mark: not mark.share)
        written = {
            question: " ".join(random.Random(f"{id} {question}").choices(WORDS, k=40))
            for question in build_of(lab).lab.questions
        }
        yield str(id), notebook(lab, {owner(m.name): m.code for m in ranked} | written)


def download(folder: Path, lab: str, size: int, changed: int = 0) -> None:
    """class.zip, as from Canvas. The first `changed` students have handed in again."""
    others = students(lab, changed, seed=1)
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for id, work in students(lab, size):
            again = next(others, None)
            name = f"synthetic_{id}_{9 if again else 8}{id}_{lab}.ipynb"
            file.writestr(name, json.dumps(again[1] if again else work))
