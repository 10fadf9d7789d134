"""`python -m benchmarks.pages`: how many copies the report finds among 30 to 3,000 students.

`python -m benchmarks.pages DIR` grades a class of 120 into DIR, and takes the README's picture.
"""

import json
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import product
from pathlib import Path

from benchmarks.copying import LAB, PLANTS, planted_class
from benchmarks.meter import ours
from benchmarks.synthetic import notebook
from grader.course import runs, store
from grader.course.creating import create_course
from grader.course.facts import Delivery, File, Findings, Grading
from grader.course.gradebook import opened
from grader.course.lab_grader import Options
from grader.course.publishing import publish
from grader.course.releasing import release
from grader.marking.results import FileStatus, Marking
from grader.pages.similarity import Script
from grader.platforms.downloads import Receipt, Student

PICTURE = Path("docs/images/report.png")


def store_class(folder: Path, work: Mapping[str, Script]) -> None:
    """As `grader grade` would leave a course, without the wait."""
    course = create_course(folder)
    release(course, LAB, workshop=False, data=False)
    files, gradings = [], []
    every = [
        Findings(Marking(FileStatus.GRADED, tuple(script.marks.values())), script.written)
        for script in work.values()
    ]
    for id, findings in zip(work, every, strict=True):
        student, receipt = Student(id, "Synthetic", "canvas"), Receipt(f"synthetic_{id}_9{id}_")
        parts = "class.zip", f"{receipt.prefix}{LAB}.ipynb"
        digest = work[id].digest
        files.append(File(student, parts, "", "", digest, receipt, datetime.now(UTC)))
        stored = store.digest_of(store.as_json(findings))
        gradings.append(Grading(id, (digest,), digest, stored, "a key"))
    with opened(course) as db:
        store.add_folders(db, {id: id for id in work})
        store.add_findings(db, LAB, every)
        store.add(db, LAB, [Delivery("class.zip", tuple(files)), *gradings])
        publish(db, course, LAB)


def measure() -> None:
    for habits, (size, classes) in product((True, False), {30: 100, 200: 15, 3000: 1}.items()):
        every = [planted_class(size, seed, habits=habits).listed() for seed in range(classes)]
        listed = {plant: [one for plants, _ in every for one in plants[plant]] for plant in PLANTS}
        listed["honest"] = [one for _, honest in every for one in honest]
        counts = ", ".join(f"{kind} {sum(its)} of {len(its)}" for kind, its in listed.items())
        print(f"{classes} x {size}, {'own habits' if habits else 'variants alone'}: {counts}")
    with tempfile.TemporaryDirectory() as name:
        store_class(folder := Path(name), planted_class(3000).scripts)
        print(f"The report for 3,000: {ours(folder, 'report', LAB)}")


def picture(folder: Path) -> None:
    from PIL import Image
    from playwright.sync_api import sync_playwright

    course = create_course(folder, "A synthetic class")
    with zipfile.ZipFile(download := folder / "submissions.zip", "w") as archive:
        for id, script in planted_class(120).scripts.items():
            code = {name: mark.code for name, mark in script.marks.items() if mark.code}
            text = json.dumps(notebook(LAB, code | dict(script.written)))
            cut = 5000 if id == "1107" else None
            archive.writestr(f"synthetic_{id}_9{id}_{LAB}.ipynb", text[:cut])
    runs.grade(course, LAB, [download], Options())
    ours(folder, "report", LAB)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 1204})
        page.goto((folder / "reports" / f"{LAB}.html").resolve().as_uri())
        page.screenshot(path=PICTURE)
    Image.open(PICTURE).quantize(64, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    picture(Path(sys.argv[1])) if sys.argv[1:] else measure()
