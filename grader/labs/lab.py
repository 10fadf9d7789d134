"""A lab, as read from its source."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from grader.errors import GraderError
from grader.labs.content import EXERCISES, NOTEBOOK, OWN_DATA, Content, keep_in_cache
from grader.labs.definitions import Definition, definitions
from grader.labs.linking import NameInFile, link
from grader.labs.modules import Importer, PassiveCheckpoint
from grader.runtime.binding import owner
from grader.runtime.fetching import DataSet

VARIANTS = ("@mistake", "@right")


@dataclass(frozen=True)
class SourceCell:
    role: str
    text: str
    line: int  # of the cell's first line of text
    options: dict[str, Any]

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.text.count("\n") + 1)


@dataclass(frozen=True)
class ValueForm:
    choices: tuple[object, ...]
    tolerance: float | None


@dataclass(frozen=True)
class Exercise:
    """One answer that has marks of its own: a function, a value, or a method, `Class.method`."""

    name: str
    points: float
    stretch: bool
    parameters: tuple[str, ...]
    stub: str  # the cell that a student starts from
    solution: Definition  # for a method, the whole class
    line: int  # of its cell
    file: Path  # of its probes, mistakes and other right answers
    form: ValueForm | None  # if it is a value


@dataclass(frozen=True)
class Lab:
    name: str
    title: str
    stem: str  # of the generated notebooks' file names
    cells: tuple[SourceCell, ...]
    exercises: tuple[Exercise, ...]  # each calls only those before it
    datasets: dict[str, DataSet]
    megabytes: int  # of memory, for an answer in the grader
    folder: Path
    content: Content
    skipped: tuple[Exercise, ...] = ()  # whose solutions a course provides

    @property
    def source(self) -> Path:
        return self.folder / NOTEBOOK

    @property
    def functions(self) -> list[str]:
        return [exercise.name for exercise in self.exercises]

    @property
    def cell_names(self) -> list[str]:
        """What the answer cells define."""
        return list(dict.fromkeys(map(owner, self.functions)))

    @property
    def handed_out(self) -> dict[str, DataSet]:
        return {name: data for name, data in self.datasets.items() if not data.private}

    @cached_property
    def imports(self) -> set[str]:
        """What its files import, read from their text, which is quick."""
        files = set(self.folder.rglob("*.py"))
        files |= {d.path for d in self.link(definitions(self.source))}
        texts = (path.read_text(encoding="utf-8-sig") for path in files)
        pattern = r"(?m)^\s*(?:from ([\w.]+) import \(?\s*([\w, ]+)|import ([\w.]+))"
        return {
            whole or f"{module}.{name.strip()}"
            for text in texts
            for module, names, whole in re.findall(pattern, text)
            for name in names.split(",")
        }

    @property
    def extras(self) -> list[str]:
        """The libraries that it needs beyond those of every installation."""
        roots = {module.partition(".")[0] for module in self.imports}
        roots |= {"torch"} if "transformers" in roots else set()
        return [library for library in self.content.neural_libraries() if library in roots]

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
        withheld = [cell for cell in self.cells if cell.options.get("only") == "instructor"]
        revealed: dict[str, set[str]] = {}
        for path in [self.source, *sorted((self.folder / EXERCISES).glob("*.py"))]:
            shown = [
                name
                for name, d in definitions(path).items()
                if not d.source.startswith(VARIANTS)
                if not (path == self.source and any(d.line in cell.lines for cell in withheld))
            ]
            for d in self.link(shown, path):
                if d.is_solution and d.path.parent != self.folder:
                    revealed.setdefault(d.path.parent.name, set()).add(d.name)
        return {lab: sorted(names) for lab, names in sorted(revealed.items())}

    def exercise(self, name: str) -> Exercise:
        return self.exercises[self.functions.index(name)]

    def link(
        self, names: Iterable[str], path: Path | None = None, without: Collection[str] = ()
    ) -> list[Definition]:
        return link(self.content, [(path or self.source, name) for name in names], without)

    def functions_used(self, wanted: Iterable[NameInFile]) -> list[str]:
        """The graded functions that these definitions come to call, themselves included."""
        reached = {definition.name for definition in link(self.content, wanted)}
        return [name for name in self.functions if owner(name) in reached]

    def importer(self, checkpoint: PassiveCheckpoint | None = None) -> Importer:
        if missing := [library for library in self.extras if not find_spec(library)]:
            raise GraderError(
                f"{self.name} needs {' and '.join(missing)}, from the extra `neural`. In the "
                f'folder that you installed from, run pip install ".[neural]"; or else run '
                f"pip install {' '.join(missing)}"
            )
        supplied = {"dataset": self.dataset, "colab_versions": self.content.colab_versions()}
        return Importer(self.content, supplied | {"checkpoint": checkpoint or PassiveCheckpoint()})

    def keep_data_in_cache(self) -> None:
        """So that the lab's notebooks find its own files on this machine, in any folder."""
        for data in self.handed_out.values():
            if data.local and not data.model:
                keep_in_cache(data, data.path().read_bytes())

    def datasets_named(self, linked: Iterable[Definition]) -> dict[str, DataSet]:
        """Those whose names stand in quotes in code that opens a data set."""
        sources = [definition.source for definition in linked]
        named = re.findall(r"""["']([\w-]+)["']""", "".join(sources))
        opens = any("dataset(" in source for source in sources)
        return {name: data for name, data in self.datasets.items() if opens and name in named}

    def dataset(self, name: str) -> DataSet:
        if name not in self.datasets:
            raise LookupError(
                f"the lab has no data set {name!r}. Describe it in {self.folder / OWN_DATA}, or "
                f"add a shared one to `data` in the header. It has: {', '.join(self.datasets)}"
            )
        return self.datasets[name]
