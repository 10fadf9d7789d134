"""The same submissions through stock nbgrader and through Otter."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.meter import Cost, Marks, metered
from benchmarks.synthetic import Notebook, build_of, save
from grader.names import checkpoint_id
from grader.runtime.binding import owner

Class = Mapping[str, Notebook]
OTTER_TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = "{name}"
points = {points}


@test_case()
def test_passes(checkpoint):
    assert checkpoint.verdict("{name}").status == "passed"
"""


@dataclass(frozen=True)
class Run:
    cost: Cost
    marks: Marks
    students: int
    start: float = 0  # the seconds that it takes with nothing to grade

    def seconds_for(self, students: int) -> float:
        return self.start + (self.cost.wall - self.start) * students / self.students


def cut_down(notebook: Notebook, lab: str, *, checkpoints: bool = True) -> Notebook:
    """A peer's best case: only the setup, the answers and their checkpoints."""
    functions = build_of(lab).lab.functions
    kept = {
        "setup",
        *map(owner, functions),
        *(map(checkpoint_id, functions) if checkpoints else ()),
    }
    return notebook | {"cells": [cell for cell in notebook["cells"] if cell["id"] in kept]}


def nbgrader(folder: Path, lab: str, students: Class, *, best_case: bool) -> Run:
    """At its best it has two courses of half the class each, graded side by side."""
    from nbgrader.api import Gradebook

    build = build_of(lab)
    name, source = f"{build.lab.stem}.ipynb", build.notebook("instructor")
    courses = [folder / f"course{i}" for i in range(min(1 + best_case, len(students)))]
    for i, course in enumerate(courses):
        save(course / "source" / lab / name, cut_down(source, lab) if best_case else source)
        metered([["nbgrader", "generate_assignment", lab]], course)
        for student in list(students)[i :: len(courses)]:
            work = cut_down(students[student], lab) if best_case else students[student]
            save(course / "submitted" / student / lab / name, work)
    commands = [
        ["nbgrader", "autograde", lab, f"--CourseDirectory.root={course}", "--Execute.timeout=300"]
        for course in courses
    ]
    threads = {"OMP_NUM_THREADS": "1"} if best_case else {}
    cost, marks = metered(commands, folder, len(courses), **threads), Marks()
    start = metered(commands, folder, len(courses), **threads).wall  # it skips what it has graded
    for course in courses:
        with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
            for entry in book.notebook_submissions(build.lab.stem, lab):
                scores = {grade.name: grade.score for grade in entry.grades}
                for function in build.lab.functions:
                    marks[entry.student.id, function] = scores[checkpoint_id(function)]
    shutil.rmtree(folder)
    return Run(cost, marks, len(students), start)


def otter(folder: Path, lab: str, students: Class) -> Run:
    """`otter run` on two cut-down notebooks at a time, with no container to start."""
    (folder / "tests").mkdir(parents=True)
    for exercise in build_of(lab).lab.exercises:
        test = OTTER_TEST.format(name=exercise.name, points=exercise.points)
        (folder / "tests" / f"{exercise.name}.py").write_text(test)
    metered([["otter", "generate", "--tests-dir", "tests"]], folder)
    commands = []
    for student, work in students.items():
        path = save(folder / student / "work.ipynb", cut_down(work, lab, checkpoints=False))
        commands.append(["otter", "run", "-a", "autograder.zip", "-o", student, "--no-logo", path])
    cost = metered(commands, folder, 2, OMP_NUM_THREADS="1")
    results = {s: json.loads((folder / s / "results.json").read_text()) for s in students}
    shutil.rmtree(folder)
    tests = [(s, test) for s, result in results.items() for test in result["tests"]]
    marks = {(s, test["name"]): test["score"] for s, test in tests if "score" in test}
    return Run(cost, marks, len(students))
