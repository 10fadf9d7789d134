"""Measuring a lab's figures with its reference solutions, for data/baselines.json."""

import contextlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.authoring import Figure
from grader.errors import SourceError
from grader.labs.content import BASELINES, BUNDLED, Content
from grader.labs.lab import Lab
from grader.labs.linking import blamed_on, definitions
from grader.runtime.values import difference, plain, rounded

Record = dict[str, Any]


@dataclass(frozen=True)
class Comparison:
    name: str
    recorded: Record | None
    measured: Record | None

    @property
    def problem(self) -> str:
        if self.recorded is None or self.measured is None:
            return "not recorded" if self.recorded is None else "not measured"
        if changed := [
            k for k, v in self.measured.items() if k != "value" and self.recorded.get(k) != v
        ]:
            return f"{changed[0]} changed"
        atol = self.measured["tolerance"]
        return (
            "differs"
            if difference(self.recorded.get("value"), self.measured["value"], atol=atol)
            else ""
        )


def measure(lab: Lab) -> dict[str, Record]:
    path = lab.content.find(f"baselines/{lab.name}.py")
    if path is None:
        return {}
    if "measure" not in definitions(path):
        raise SourceError(path, 1, "it needs a function `measure` that yields each Figure")
    with blamed_on(path):
        return {f.name: record(lab, f) for f in lab.load(path, ["measure"])["measure"]()}


def record(lab: Lab, figure: Figure) -> Record:
    data = {name: lab.dataset(name) for name in figure.data.split()}
    return {
        "label": figure.label,
        "value": rounded(plain(figure.value)),
        "tolerance": figure.tolerance,
        "data": {name: d.digest for name, d in data.items()},
        "settings": json.loads(json.dumps(figure.settings, default=plain)),
    }


def compare(lab: Lab, measured: dict[str, Record]) -> list[Comparison]:
    recorded = lab.content.baselines(lab.name)
    return [
        Comparison(name, recorded.get(name), measured.get(name)) for name in measured | recorded
    ]


def keep_current(lab: Lab) -> None:
    """In a course, measure a lab whose figures are missing, or are of other data than it has."""
    folder, recorded = lab.content.roots[0], lab.content.baselines(lab.name)
    used = {pair for figure in recorded.values() for pair in figure.get("data", {}).items()}
    ours = lab.folder.is_relative_to(BUNDLED / "notebooks")
    complete = bool(recorded) and not (
        ours and Content().baselines(lab.name).keys() - recorded.keys()
    )
    current = complete and used <= {(name, data.digest) for name, data in lab.datasets.items()}
    if not current and folder != BUNDLED and lab.content.find(f"baselines/{lab.name}.py"):
        with contextlib.redirect_stdout(sys.stderr):
            print(f"Measuring the baselines of {lab.name} into {folder / BASELINES}")
            write(folder / BASELINES, lab.name, measure(lab))


def write(path: Path, lab: str, measured: dict[str, Record]) -> None:
    """Replace one lab's figures. Each figure has a line of its own, so that a diff reads well."""
    labs = json.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    sections = [
        f" {json.dumps(name)}: {{\n"
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in figures.items())
        + "\n }"
        for name, figures in sorted((labs | {lab: measured}).items())
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8", newline="\n")
