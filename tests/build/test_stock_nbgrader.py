import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.synthetic import build_of, save, solution
from tests.support import ROOT


def test_stock_nbgrader_releases_the_instructor_notebook_and_grades_it(tmp_path):
    from nbgrader.api import Gradebook

    def nbgrader(*arguments):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command = [sys.executable, "-m", "nbgrader", *arguments]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    lab = build_of("lab01").lab
    name = f"{lab.stem}.ipynb"
    (tmp_path / "source/lab01").mkdir(parents=True)
    shutil.copy(ROOT / "solutions" / name, tmp_path / "source/lab01")
    nbgrader("generate_assignment", "lab01")

    text = (tmp_path / "release/lab01" / name).read_text("utf-8")
    assert "Teaching note" not in text and "[a-z0-9']+|" not in text
    notebook = json.loads(text)
    save(tmp_path / "submitted/empty/lab01" / name, notebook)
    for cell in notebook["cells"]:
        if cell["id"] in lab.functions:
            cell["source"] = solution("lab01", cell["id"])
    save(tmp_path / "submitted/right/lab01" / name, notebook)
    nbgrader("autograde", "lab01", "--Execute.timeout=600")

    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        marks = {s.student_id: (s.score, s.max_score) for s in book.assignment_submissions("lab01")}
    assert marks == {"right": (10, 10), "empty": (0, 10)}
