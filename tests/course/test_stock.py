"""An ordinary assignment, which nbgrader itself generates and grades in the course's folder."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.tests import create_grade_and_solution_cell, create_grade_cell, create_solution_cell

from tests.course.week import SIX, TEN

SOLUTION = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"


def nbgrader(week, *arguments):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command, environment = (
        [sys.executable, "-m", "nbgrader", *arguments],
        os.environ | {"PATH": path},
    )
    subprocess.run(command, cwd=week.folder, env=environment, check=True, capture_output=True)


def hand_in(week, student, code, essay=None):
    notebook = nbformat.read(week.folder / "release/ps1/one.ipynb", 4)
    notebook.cells[0].source = code
    notebook.cells[2].source = essay or notebook.cells[2].source
    (folder := week.folder / "submitted" / student / "ps1").mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / "one.ipynb")
    (folder / "timestamp.txt").write_text("2026-02-01 12:00:00.000000 UTC")


@pytest.mark.thorough
def test_status_reads_a_gradebook_that_only_nbgrader_has_written(week):
    path = week.folder / "gradebook.db"
    path.unlink()
    nbgrader(week, "db", "assignment", "add", "ps1", "--duedate", "2999-01-01 12:00:00 UTC")
    before, said = path.read_bytes(), week.on_the_course("status").out
    assert "ps1 nbgrader 2999-01-01 12:00 UTC" in " ".join(said.split())
    assert path.read_bytes() == before


@pytest.mark.thorough
def test_nbgraders_own_assignment_joins_the_term(week):
    week.grade({"ann.ipynb": TEN, "bo.ipynb": SIX, "cy.ipynb": TEN, "di.ipynb": TEN})
    cells = [
        create_solution_cell(SOLUTION, "code", "x"),
        create_grade_cell("assert x == 1", "code", "x_test", 3),
        create_grade_and_solution_cell("Because.", "markdown", "essay", 2),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (week.folder / "source/ps1").mkdir()
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    nbformat.write(notebook, week.folder / "source/ps1/one.ipynb")
    nbgrader(week, "generate_assignment", "ps1")
    hand_in(week, "ann", "x = 1", "It is one.")
    hand_in(week, "bo", "x = 2")
    nbgrader(week, "autograde", "ps1")
    hand_in(week, "cy", "x = 1")
    assert week.term("ps1", "total") == {
        "ann": "ungraded,",
        "bo": "0,40",
        "cy": "ungraded,",
        "di": "missing,66.67",
    }
    assert "cy: It waits for nbgrader autograde ps1" in week.on_the_course("status").out

    with Gradebook(f"sqlite:///{week.folder}/gradebook.db") as gradebook:
        grade = gradebook.find_grade("essay", "one", "ps1", "ann")
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = 1.5, 0.25, False
        grade.notebook.late_submission_penalty = 1
        gradebook.db.commit()
        theirs = gradebook.find_submission("ps1", "ann")
        assert theirs.score - theirs.late_submission_penalty == 3.75
    week.configure("labs.ps1.weight = 1\nlabs.lab21.weight = 1")
    assert week.term("ps1", "total")["ann"] == "3.75,87.5"
    roster = "Username,Lab 21 [Total Pts: 10 Score] |1,PS 1 [Total Pts: 20 Score] |2\nann,,\nbo,,\n"
    assert week.export(roster, labs=["ps1"])[1].endswith(b"ann,,15\nbo,,0\n")

    (week.folder / "submitted/bo/ps1/timestamp.txt").write_text("2026-02-02 12:00:00.000000 UTC")
    assert week.term("ps1")["bo"] == "ungraded"
    week.configure('labs.ps1.late.policy = "cutoff"')
    assert "labs.ps1.late: nbgrader grades ps1" in week.on_the_course("status").err
