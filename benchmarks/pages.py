"""`python -m benchmarks.pages`: how many copies the report finds among 300 and 3,000 students.

`python -m benchmarks.pages DIR` grades a class of 120 into DIR, and takes the README's picture.
"""

import json
import random
import shutil
import sys
import tempfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.classes import disguised, independent, rewritten
from benchmarks.meter import ours
from benchmarks.synthetic import notebook
from grader.course import runs, store
from grader.course.creating import create_course
from grader.course.facts import Delivery, File, Findings, Grading
from grader.course.gradebook import opened
from grader.course.lab_grader import Options
from grader.course.publishing import publish
from grader.course.releasing import release
from grader.marking.results import FileStatus, Mark, Marking
from grader.platforms.downloads import Receipt, Student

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
    release(course, LAB, workshop=False, data=False)
    files, gradings = [], []
    every = [Findings(Marking(FileStatus.GRADED, tuple(m.values())), {}) for m in work.values()]
    for id, findings in zip(work, every, strict=True):
        student, receipt = Student(id, "Synthetic", "canvas"), Receipt(f"synthetic_{id}_9{id}_")
        parts = "class.zip", f"{receipt.prefix}{LAB}.ipynb"
        files.append(File(student, parts, "", "", id, receipt, datetime.now(UTC)))
        gradings.append(Grading(id, (id,), id, store.digest_of(store.as_json(findings)), "a key"))
    with opened(course) as db:
        store.add_folders(db, {id: id for id in work})
        store.add_findings(db, LAB, every)
        store.add(db, LAB, [Delivery("class.zip", tuple(files)), *gradings])
        publish(db, course, LAB)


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
    runs.grade(course, LAB, [download], Options())
    ours(folder, "report", LAB)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 1180})
        page.goto((folder / "reports" / f"{LAB}.html").resolve().as_uri())
        page.screenshot(path=PICTURE)
    Image.open(PICTURE).quantize(64, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    picture(Path(sys.argv[1])) if sys.argv[1:] else measure()
