"""A course with a tiny lab of its own, synthetic work for it, and the command line."""

import contextlib
import csv
import html
import io
import json
import re
import shutil
import sqlite3
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from grader.cli import main
from grader.course.creating import create_course
from grader.course.deriving import mark_sheet
from grader.course.folder import open_course
from grader.course.gradebook import read_ledger

KEPT = Path(__file__).parent / "format_1"
LAB, FILE = "lab21", "lab21_tiny_sums.ipynb"
MORE_LABS = "lab22", "lab23"


def work(double="2 * x", square="x * x", why="Both are four."):
    def cell(kind, id, source):
        return {"cell_type": kind, "source": source, "metadata": {"nbgrader": {"grade_id": id}}}

    cells = [
        cell("code", "double", f"def double(x):\n    return {double}"),
        cell("code", "double_checkpoint", 'checkpoint("double")'),
        cell("code", "square", f"def square(x):\n    return {square}"),
        cell("code", "square_checkpoint", 'checkpoint("square")'),
        cell("markdown", "why", why),
    ]
    return json.dumps({"cells": cells})


TEN, SIX, FOUR, ZERO = work(), work(square="x + x"), work(double="x"), work("x", "x + x")
CUT_SHORT = TEN[:90]
NEEDS_A_MODULE = work(double="__import__('no_such_module').double(x)")
OTHER_LAB = json.dumps({"cells": [{"cell_type": "code", "source": "def tokenize(text): ..."}]})
# The run kills itself at the nth change to a file or the gradebook.
KILLED = """
import os, pathlib, sqlite3, sys
from grader.cli import main
left = int(sys.argv.pop(1))
def step(statement="INSERT"):
    global left
    left -= not statement.lstrip().startswith(("SELECT", "CREATE"))
    if left == 0:
        os.kill(os.getpid(), 9)
connect, replace = sqlite3.connect, pathlib.Path.replace
def traced(*args, **options):
    db = connect(*args, **options)
    db.execute("PRAGMA cache_size = 1")  # so that half-made changes reach the disk
    db.set_trace_callback(step)
    return db
sqlite3.connect, pathlib.Path.replace = traced, lambda *paths: (step(), replace(*paths))[1]
main()
"""


def zipped(path, files, day=1):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2026, 3, day, 12, 0, 0)), text)
    return path


def blackboard(username, time="2026-02-05-12-00-00", name=FILE):
    return f"Lab 21_{username}_attempt_{time}_{name}"


def moodle(name, id):
    return f"{name}_{id}_assignsubmission_file/{FILE}"


def worksheet(*rows):
    """Each row has an ID, a name, a group and a time."""
    lines = ['Identifier,Full name,Group,Grade,Maximum Grade,"Last modified (submission)"']
    lines += [
        f'Participant {id},"{name}","{group}",,10.00,"{time}"' for id, name, group, time in rows
    ]
    return "\n".join(lines) + "\n"


def text_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", page)).split())


def read_marks(course, lab):
    """It lists no move, so the next command still does."""
    return mark_sheet(course, read_ledger(course, lab))


@dataclass
class Said:
    status: int
    out: str
    err: str


def grader(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["grader", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as exit,
    ):
        main()
    return Said(exit.value.code, out.getvalue(), err.getvalue())


@dataclass
class Week:
    folder: Path
    lab: str = LAB

    def another(self, lab):
        """The same course, at a copy of the tiny lab."""
        sources = self.folder / "notebooks/source"
        if not (sources / lab).exists():
            shutil.copytree(sources / LAB, sources / lab)
        return Week(self.folder, lab)

    def run(self, command, *arguments):
        return grader(command, self.lab, *arguments, "--course", self.folder)

    def configure(self, text):
        (self.folder / "course.toml").write_text(f"format = 1\n{text}", encoding="utf-8")

    def grade(self, files, *options, day=1):
        download = zipped(self.folder.parent / f"download{day}.zip", files, day)
        return self.run("grade", download, "--no-sandbox", *options)

    def regrade(self):
        return self.run("grade", "--no-sandbox")

    def records(self):
        return {r.student.id: r for r in read_marks(open_course(self.folder), self.lab).records}

    def marks(self):
        return {id: record.final_mark() for id, record in self.records().items()}

    def export(self, roster=None, *options, labs=None):
        """What was said, and the file, if one was written."""
        out, path = self.folder.parent / "out.csv", self.folder.parent / "roster.csv"
        out.unlink(missing_ok=True)
        if roster is not None:
            path.write_bytes(roster.encode() if isinstance(roster, str) else roster)
            options = ("--roster", path, *options)
        said = self.on_the_course(
            "export", *([self.lab] if labs is None else labs), "--out", out, *options
        )
        return said, out.exists() and out.read_bytes()

    def term(self, *keys, labs=()):
        """The term's own export: by student, the cells of those columns."""
        rows = csv.DictReader(io.StringIO(self.export(labs=labs)[1].decode()))
        return {row["student"]: ",".join(row[key] for key in keys) for row in rows}

    def on_the_course(self, *arguments):
        return grader(*arguments, "--course", self.folder)

    def rows(self, *options):
        return list(csv.DictReader(io.StringIO(self.export(None, *options)[1].decode())))

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.folder / "gradebook.db")) as db, db:
            return db.execute(statement, values).fetchall()

    def forget(self, day, *options):
        return self.run(
            "forget", self.folder.parent / f"download{day}.zip", "--no-sandbox", *options
        )

    def pages(self):
        """Each student's feedback as text, by folder."""
        assert self.run("feedback").status == 0
        paths = self.folder.glob(f"feedback/*/{self.lab}/*.html")
        return {path.parts[-3]: text_of(path.read_text(encoding="utf-8")) for path in paths}

    def facts(self):
        return self.sql("SELECT * FROM grader_fact")

    def type_in(self, student, cell, score):
        """As formgrader saves a mark."""
        self.sql(
            """UPDATE grade SET manual_score = ?, needs_manual_grade = 0
            WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
                SELECT notebook.id FROM submitted_notebook notebook JOIN submitted_assignment whole
                ON whole.id = notebook.assignment_id WHERE student_id = ?)""",
            *(score, cell, student),
        )

    def edit_lab(self, file, old, new):
        path = self.folder / "notebooks/source" / LAB / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def record_roster(self, text):
        (path := self.folder.parent / "roster.csv").write_text(text, encoding="utf-8")
        return self.run("grade", "--roster", path, "--no-sandbox")

    def copy(self, folder):
        return Week(shutil.copytree(self.folder, folder / "course"))


def new_week(folder):
    shutil.copytree(KEPT / "notebooks", folder / "course/notebooks")
    return Week(create_course(folder / "course").folder)


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """Released, with the usual answers in its cache, so that most tests run no student's code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path_factory.mktemp("cache")))
        week = new_week(tmp_path_factory.mktemp("template"))
        assert week.run("release").status == 0
        other = week.copy(tmp_path_factory.mktemp("warm"))
        other.grade({f"s{i}.ipynb": text for i, text in enumerate([TEN, SIX, FOUR, ZERO])})
    shutil.copytree(other.folder / ".cache", week.folder / ".cache")
    return week


@pytest.fixture
def week(template, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path / "cache"))
    return template.copy(tmp_path)


@pytest.fixture(scope="session")
def term_template(template, tmp_path_factory):
    """With two more copies of the lab released, and the usual answers in their caches."""
    week = template.copy(tmp_path_factory.mktemp("term_template"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path_factory.mktemp("cache")))
        for lab in [week.another(name) for name in MORE_LABS]:
            assert lab.run("release").status == 0
        other = week.copy(tmp_path_factory.mktemp("warm"))
        for name in MORE_LABS:
            files = {f"s{i}.ipynb": text for i, text in enumerate([TEN, SIX, FOUR, ZERO])}
            other.another(name).grade(files)
    shutil.copytree(other.folder / ".cache", week.folder / ".cache", dirs_exist_ok=True)
    return week


@pytest.fixture
def weeks(term_template, tmp_path, monkeypatch):
    """Three labs of one course."""
    monkeypatch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path / "cache"))
    week = term_template.copy(tmp_path)
    return week, *map(week.another, MORE_LABS)
