"""Synthetic submissions, made from a lab's own right answers and mistakes."""

import copy
import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from grader.build.notebooks import Build, Version
from grader.labs.content import Content
from grader.labs.declarations import Variant
from grader.labs.reading import read_lab
from grader.runtime.binding import method
from grader.viva.variants import as_handed_in

Notebook = dict[str, Any]


@cache
def build_of(lab: str) -> Build:
    return Build(read_lab(Content(), lab))


@cache
def released(lab: str, version: Version) -> Notebook:
    return build_of(lab).notebook(version)


def solution(lab: str, function: str) -> str:
    return build_of(lab).lab.exercise(function).solution.clean


def variants(lab: str) -> list[Variant]:
    build = build_of(lab)
    return [variant for name in build.lab.functions for variant in build.suite.variants(name)]


def variant(lab: str, name: str, of: str = "") -> str:
    """A mistake or another right answer, as it would be handed in: whole, under the graded name."""
    [found] = [v for v in variants(lab) if v.name == name and of in ("", v.of)]
    code, own = as_handed_in(build_of(lab).lab, found), method(found.of)
    if not own:
        return code
    steps = [solution(lab, found.of), f"my_{own} = {found.of}", code, f"{found.of} = {own}"]
    return "\n\n".join(steps)


def notebook(lab: str, answers: Mapping[str, str], version: Version = "graded") -> Notebook:
    """The released notebook, with these answers typed into their cells."""
    filled = copy.deepcopy(released(lab, version))
    for cell in filled["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return filled


def solved(lab: str, version: Version = "graded", **changes: str) -> Notebook:
    answers = {e.solution.name: e.solution.clean for e in build_of(lab).lab.exercises}
    return notebook(lab, answers | changes, version)


def solved_otherwise(lab: str) -> Iterator[Notebook]:
    """Between them, they hold every right answer that the exercises list."""
    rights = [v for v in variants(lab) if v.right]
    choices = {v.of: [w.name for w in rights if w.of == v.of] for v in rights}
    for turn in range(max(map(len, choices.values()))):
        answers = {f: variant(lab, names[turn % len(names)], f) for f, names in choices.items()}
        yield solved(lab, "graded", **answers)


def save(path: Path, submission: Notebook) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(submission, indent=1), encoding="utf-8")
    return path
