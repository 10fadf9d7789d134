"""`python -m benchmarks.pages`: how many copies the report finds among 300 and 3,000 students.

`python -m benchmarks.pages DIR` grades a class of 120 into DIR, and takes the README's picture.
"""

import json
import random
import shutil
import sys
import tempfile
import zipfile
from datetime import datetime
from pathlib import Path

from benchmarks.classes import disguised, independent, rewritten
from benchmarks.meter import ours
from benchmarks.synthetic import notebook
from grader.course.folder import create_course
from grader.course.grading import grade_and_store
from grader.course.releasing import register
from grader.course.store import Attempt, Dossier, Folders, Graded, save, transaction
from grader.intake.platforms import Receipt, Student
from grader.marking.exam import load_exam
from grader.marking.grading import Settings
from grader.marking.results import FileStatus, Mark, Marking

LAB = "lab01"
PICTURE = Path("docs/images/report.png")


def synthetic_class(size: int) -> dict[str, dict[str, Mark]]:
    """No two have the same code, except that one in fifty copies the student before."""
    rng, work = random.Random(0), list[dict[str, Mark]]()
    for i in range(1, size + 1):
        work.append(rewritten(independent(LAB, rng), rng) if i % 50 else disguised(work[-1]))
    return {str(id): marks for id, marks in enumerate(work, 1001)}


def store_class(folder: Path, size: int) -> None:
    """As `grader grade` would leave a course, without the wait."""
    course, work = create_course(folder), synthetic_class(size)
    key = register(course, load_exam(course.content, LAB, "a seed")).key
    with transaction(course, write=True) as db:
        save(db, "", [("", Folders({id: id for id in work}))])
        for id, marks in work.items():
            receipt = Receipt(f"synthetic_{id}_9{id}_")
            attempt = Attempt(f"{receipt.prefix}{LAB}.ipynb", "", "", id, receipt, datetime.min, 0)
            graded = Graded((0,), 0, Marking(FileStatus.GRADED, tuple(marks.values())), {}, key)
            dossier = Dossier(Student(id, "Synthetic", "canvas"), (attempt,))
            save(db, LAB, [(id, dossier), (id, graded)])


def measure() -> None:
    for size in (300, 3000):
        with tempfile.TemporaryDirectory() as name:
            store_class(folder := Path(name), size)
            ours(folder, "report", LAB)
            page = (folder / "reports" / f"{LAB}.html").read_text(encoding="utf-8")
            listed = page.partition('href="#similar">')[2].partition(" ")[0]
            print(f"{size} students: {listed} pairs listed, {size // 50} copies made")


def picture(folder: Path) -> None:
    from PIL import Image
    from playwright.sync_api import sync_playwright

    course = create_course(folder, "A synthetic class")
    with zipfile.ZipFile(download := folder / "submissions.zip", "w") as archive:
        for id, marks in synthetic_class(120).items():
            text = json.dumps(notebook(LAB, {name: mark.code for name, mark in marks.items()}))
            cut = 5000 if id == "1007" else None
            archive.writestr(f"synthetic_{id}_9{id}_{LAB}.ipynb", text[:cut])
    grade_and_store(course, LAB, [download], Settings())
    ours(folder, "report", LAB)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 1180})
        page.goto((folder / "reports" / f"{LAB}.html").resolve().as_uri())
        page.screenshot(path=PICTURE)
    Image.open(PICTURE).quantize(64, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    picture(Path(sys.argv[1])) if sys.argv[1:] else measure()
