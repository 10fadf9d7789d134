"""A lab, as read from its source."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.labs.content import Content
from grader.labs.linking import Definition, definitions, link, run
from grader.runtime.fetching import DataSet
from grader.runtime.probing import Scope


@dataclass(frozen=True)
class Cell:
    role: str
    text: str
    line: int  # of the cell's first line of text
    options: dict[str, Any]


@dataclass(frozen=True)
class Exercise:
    """One graded function."""

    name: str
    points: float
    stretch: bool
    parameters: tuple[str, ...]
    stub: str  # the cell that a student starts from
    solution: Definition


@dataclass(frozen=True)
class Lab:
    name: str
    title: str
    stem: str  # of the generated notebooks' file names
    cells: tuple[Cell, ...]
    exercises: tuple[Exercise, ...]  # each calls only those before it
    datasets: dict[str, DataSet]
    megabytes: int  # of memory, for an answer in the grader
    folder: Path
    content: Content

    @property
    def source(self) -> Path:
        return self.folder / "lab.py"

    @property
    def functions(self) -> list[str]:
        return [exercise.name for exercise in self.exercises]

    @property
    def points(self) -> dict[str, float]:
        return {exercise.name: exercise.points for exercise in self.exercises}

    @property
    def questions(self) -> list[str]:
        """The names of the written questions."""
        return [cell.options["name"] for cell in self.cells if cell.role == "written"]

    @property
    def growth(self) -> int:
        """Limits on the real data are set for about a megabyte, and grow with a course's own."""
        own = [self.datasets[name] for name in self.content.swapped() & set(self.datasets)]
        return max([1, *(round(data.megabytes) for data in own)])

    @property
    def reveals(self) -> dict[str, list[str]]:
        """The answers of other labs that this one's notebooks hand out, by lab."""
        revealed: dict[str, set[str]] = {}
        checks = self.folder / "checks.py"
        for path in (self.source, checks):
            for d in self.link(definitions(path), path):
                if d.is_solution and d.path != self.source:
                    revealed.setdefault(d.path.parent.name, set()).add(d.name)
        return {lab: sorted(names) for lab, names in sorted(revealed.items())}

    def link(
        self, names: Iterable[str], path: Path | None = None, without: Collection[str] = ()
    ) -> list[Definition]:
        return link(self.content, path or self.source, names, without)

    def functions_used(self, names: Iterable[str], path: Path | None = None) -> list[str]:
        """The graded functions that these definitions come to call, themselves included."""
        reached = {definition.name for definition in self.link(names, path)}
        return [name for name in self.functions if name in reached]

    def load(self, path: Path, names: Iterable[str] | None = None) -> Scope:
        """Run a file's definitions, with the reference solutions in place."""
        linked = self.link(definitions(path) if names is None else names, path)
        supplied = {"dataset": self.dataset, "colab_versions": self.content.colab_versions()}
        return run(linked, {"__name__": "__main__", **supplied})

    def dataset(self, name: str) -> DataSet:
        if name not in self.datasets:
            raise LookupError(f"add {name!r} to `data` in the header of {self.source}")
        return self.datasets[name]
