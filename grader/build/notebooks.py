"""The three versions of a lab's notebook."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from grader.build import prose
from grader.build.guards import NO_SETUP, guarded
from grader.build.provided import Provided
from grader.build.setup_cell import lean, setup_cell
from grader.labs.exercises import instructors_cell
from grader.labs.freezing import check_of, freeze
from grader.labs.lab import Exercise, Lab, SourceCell
from grader.labs.suite import VISIBLE_SEED, Suite
from grader.names import checkpoint_id
from grader.runtime.binding import owner
from grader.runtime.judging import Check

Version = Literal["workshop", "graded", "instructor"]
VERSIONS: tuple[Version, ...] = ("workshop", "graded", "instructor")
FORMAT = 1
Json = dict[str, Any]

FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for JupyterLab
KEEP = (
    "# The next line keeps your own answer in place.\n"
    '@checkpoint.solution if "checkpoint" in globals() else lambda f: globals().get(f.__name__)'
)
NO_REFERENCE = '    use_reference = lambda name: print("Run the Setup cell first.")'
UNANSWERED = "YOUR ANSWER HERE"


def markdown(text: str, **metadata: Any) -> Json:
    return {"cell_type": "markdown", "metadata": metadata, "source": text}


def code(text: str, **metadata: Any) -> Json:
    text = re.sub(r"  # (type: ignore|noqa).*", "", text)
    return markdown(text, **metadata) | {
        "cell_type": "code",
        "execution_count": None,
        "outputs": [],
    }


def nbgrader(grade_id: str, *, solution: bool = False, points: float | None = None) -> Json:
    flags = {
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
    }
    marks = {} if points is None else {"points": points}
    return {"grade_id": grade_id, "schema_version": 3, **flags, **marks}


@dataclass(frozen=True)
class Build:
    lab: Lab
    points: Mapping[str, float] = field(default_factory=dict)  # a course's own, by name
    frozen: Sequence[Check] = ()  # the checks, where they have been worked out already
    ai_suggestions: bool = False  # whether Colab may suggest code in the graded version

    @cached_property
    def suite(self) -> Suite:
        return Suite(self.lab)

    @cached_property
    def checks(self) -> list[Check]:
        return list(self.frozen) or freeze(self.suite)

    @cached_property
    def provided(self) -> Provided:
        return Provided(self.lab)

    @property
    def marks(self) -> dict[str, float]:
        """The points of each function and written question."""
        own = self.lab.points | dict.fromkeys(self.lab.questions, 0.0)
        return {name: self.points.get(name, points) for name, points in own.items()}

    def notebook(self, version: Version) -> Json:
        cells = list(self.cells(version))
        for number, cell in enumerate(cells):
            cell["id"] = cell["metadata"].get("nbgrader", {}).get("grade_id", f"cell-{number}")[:64]
        # The instructor's version is also a source for nbgrader, which hands on its metadata.
        no_ai = version != "workshop" and not self.ai_suggestions
        colab: Json = {"generative_ai_disabled": True} if no_ai else {}
        sources = {"sources": self.suite.digest} if version == "workshop" else {}
        metadata = {
            "colab": colab | {"provenance": [], "toc_visible": True},
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
            "text_as_data": {"lab": self.lab.name, "format": FORMAT, **sources},
        }
        return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}

    def text(self, version: Version) -> str:
        import nbformat  # slow, and grading does without it

        notebook = nbformat.from_dict(self.notebook(version))
        nbformat.validate(notebook)
        return f"{nbformat.writes(notebook)}\n"

    def files(self) -> dict[Path, str]:
        """The notebooks that are committed, by their path in the repository."""
        name = f"{self.lab.stem}.ipynb"
        return {
            Path("notebooks", name): self.text("workshop"),
            Path("solutions", name): self.text("instructor"),
        }

    def cells(self, version: Version) -> Iterator[Json]:
        lab, workshop = self.lab, version == "workshop"
        audience = "workshop" if workshop else "graded"
        notes = {before.line: cell for before, cell in pairwise(lab.cells) if cell.role == "note"}
        for cell in lab.cells:
            later = [exercise for exercise in lab.exercises if exercise.line >= cell.line]
            match cell.role:
                case "prose" if cell is lab.cells[0]:
                    title, _, rest = prose.filled(lab, cell).partition("\n")
                    yield markdown(f"{title}\n\n{prose.links(lab, badge=workshop)}\n{rest}")
                case _ if cell.options.get("only", audience) not in (audience, version):
                    pass
                case "prose":
                    yield markdown(prose.filled(lab, cell))
                    # A cell of its own keeps the prose the same wherever the lab is hosted.
                    if sections := prose.to_sections(lab, cell):
                        yield markdown(sections)
                case "hints":
                    text, count = prose.filled(lab, cell), 3 if workshop else 2
                    yield markdown(prose.hints(text, owner(later[0].name), count))
                case "reveal":
                    summary = cell.options.get("summary", "What happened")
                    yield markdown(prose.folded(summary, prose.commentary(lab, cell)))
                case "written":
                    yield from self.written(cell, version)
                case "setup":
                    text = setup_cell(
                        self.suite, self.checks, self.provided, self.marks, workshop=workshop
                    )
                    yield code(text, nbgrader=nbgrader("setup"), **FOLDED)
                case "provided" if "folded" in cell.options:
                    title = cell.options["folded"]
                    yield code(f"#@title {title}\n{self.provided.cells[cell.line]}", **FOLDED)
                case "provided":
                    yield code(self.provided.cells[cell.line])
                case "answer":
                    note = prose.commentary(lab, notes[cell.line]) if cell.line in notes else ""
                    yield from self.answer([e for e in later if e.line == cell.line], note, version)

    def answer(self, exercises: list[Exercise], note: str, version: Version) -> Iterator[Json]:
        """The cell to fill in, a checkpoint for each exercise in it, and the folded solution."""
        first, name = exercises[0], owner(exercises[0].name)
        answer = instructors_cell(first) if version == "instructor" else first.stub
        yield code(self.provided.with_imports(answer), nbgrader=nbgrader(name, solution=True))

        for exercise in exercises:
            check = guarded(f'checkpoint("{exercise.name}")')
            remark = textwrap.fill(
                note and f"Teaching note: {note}", 90, initial_indent="# ", subsequent_indent="# "
            )
            kept_back = [remark * (exercise is first), self.hidden_cases(exercise.name)]
            if version == "instructor" and (text := "\n".join(filter(None, kept_back))):
                # In a hidden region, so that stock `nbgrader generate_assignment` removes it too.
                check += f"\n### BEGIN HIDDEN TESTS\n{text}\n### END HIDDEN TESTS"
            points = self.marks[exercise.name]
            yield code(check, nbgrader=nbgrader(checkpoint_id(exercise.name), points=points))

        if version == "workshop":
            yield code(f"#@title Solution: {name}\n{self.folded_solution(first)}", **FOLDED)

    def hidden_cases(self, name: str) -> str:
        """So that stock `nbgrader autograde` runs them too."""
        if not next(check for check in self.checks if check.name == name).hidden:
            return ""
        probes = [p for p in check_of(self.suite, name, VISIBLE_SEED).probes if p.hidden]
        return guarded(f"checkpoint.also({name!r}, {json.dumps(lean(probes))!r})")

    def folded_solution(self, exercise: Exercise) -> str:
        name, solution = owner(exercise.name), exercise.solution.clean
        if exercise.form:
            return textwrap.indent(solution, "# ")
        if name == exercise.name:
            solution = re.sub(r'(?s)\n +r?""".*?"""', "", solution, count=1)
        solution = self.provided.with_imports(f"{KEEP}\n{solution}")
        stuck = f'# To go on with it, for no marks, run use_reference("{name}") in a new cell.'
        return f"{stuck}\n{solution}\n\n\n{NO_SETUP}\n{NO_REFERENCE}"

    def written(self, cell: SourceCell, version: Version) -> Iterator[Json]:
        name, answer = cell.options["name"], prose.commentary(self.lab, cell)
        text = f"=== BEGIN SOLUTION ===\n\n{answer}\n\n=== END SOLUTION ==="
        marks = nbgrader(name, solution=True, points=self.marks[name])
        yield markdown(text if version == "instructor" else UNANSWERED, nbgrader=marks)
        if version == "workshop":
            yield markdown(prose.folded("After the lab: one good answer", answer))
