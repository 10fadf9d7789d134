"""What a student's page may quote: the baselines, its worked examples, and links to the labs.

The examples of briefings/module1.md are in briefings/module1.py.
"""

import importlib
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from grader.build import addresses, prose
from grader.build.filling import fill_in
from grader.errors import SourceError
from grader.labs.content import Content
from grader.labs.lab import Lab
from grader.labs.reading import read_lab
from grader.runtime.probes import Scope

DOCS = Path(__file__).resolve().parents[1]


def for_students(page: str) -> bool:
    return page == "index" or page.startswith("briefings/")


@cache
def labs() -> dict[str, Lab]:
    return {name: read_lab(Content(), name) for name in Content().labs()}


def measured(lab: str) -> dict[str, Any]:
    return prose.figures(labs()[lab])


def lab_of(page: str) -> Lab | None:
    briefings = {name: addresses.briefing(lab) for name, lab in labs().items()}
    return next((labs()[name] for name, b in briefings.items() if b and b.page == page), None)


@cache
def code_of(page: str) -> Scope:
    exists = (DOCS / f"{page}.py").exists()
    return vars(importlib.import_module(f"docs.{page.replace('/', '.')}")) if exists else {}


def ways_to_open(lab: Lab) -> str:
    download = f"{{download}}`Download </../notebooks/{lab.stem}.ipynb>`"
    colab = addresses.on_colab(lab)
    return f"[Open in Colab]({colab}) · {download}" if colab else download


def values_of(page: str) -> dict[str, Any]:
    """Its own lab's figures by name, another's as `lab03[katz]`, and each `example_...()`'s."""
    values: dict[str, Any] = {name: measured(name) for name in labs()}
    values["open"] = {name: ways_to_open(lab) for name, lab in labs().items()}
    if lab := lab_of(page):
        values |= measured(lab.name)
    for name, example in code_of(page).items():
        if name.startswith("example_"):
            found = example()
            if taken := sorted(found.keys() & values.keys()):
                line = example.__code__.co_firstlineno
                raise SourceError(DOCS / f"{page}.py", line, f"{taken[0]} is taken: rename it")
            values |= found
    return values


def fill(_app: Sphinx, page: str, source: list[str]) -> None:
    if for_students(page):
        source[0] = fill_in(source[0], values_of(page), DOCS / f"{page}.md")
