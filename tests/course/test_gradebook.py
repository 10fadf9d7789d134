"""Stock nbgrader on our course folder."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.course.week import FILE, LAB, SIX, TEN, blackboard

BIN = Path(sys.executable).parent
POLICY = f"""[late]
policy = "percent_per_day"
percent_per_day = 10
[labs.{LAB}]
due = 2026-02-04
"""


def environment(folder):
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    private = dict.fromkeys(homes, str(folder.parent / "jupyter"))
    return os.environ | private | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def nbgrader_export(week):
    command = [BIN / "nbgrader", "export"]
    subprocess.run(command, cwd=week.folder, env=environment(week.folder), check=True)
    with (week.folder / "grades.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}


@pytest.mark.thorough
def test_stock_autograde_and_export_work_beside_ours(week):
    week.configure(POLICY)
    files = {blackboard(name): SIX for name in ("late", "extended", "overridden")}
    week.grade(files | {'Doe, "Ann"_7_assignsubmission_file/lab.ipynb': TEN})
    week.run("extend", "extended", "2026-02-06")
    week.run("override", "overridden", 9, "--reason", "Explained in person")

    notebook = json.loads((week.folder / "release" / LAB / FILE).read_text())
    [answer] = [cell for cell in notebook["cells"] if cell["id"] == "square"]
    answer["source"] = "def square(x):\n    return x**2"
    (folder := week.folder / "submitted/stock" / LAB).mkdir(parents=True)
    (folder / FILE).write_text(json.dumps(notebook))
    command = [BIN / "nbgrader", "autograde", LAB, "--student", "stock"]
    subprocess.run(command, cwd=week.folder, env=environment(week.folder), check=True)

    ours = {"7": 10, "extended": 6, "late": 5, "overridden": 9}
    assert nbgrader_export(week) == ours | {"stock": 4}
    assert week.marks() == ours
    week.grade({"stock.ipynb": TEN})
    assert week.sql("SELECT count(*), sum(auto_score) FROM grade") == [(15, 38)]
