"""A whole term: its totals against an independent calculation, and what its commands cost.

python -m benchmarks.term [totals | SIZE]...
"""

import argparse
import random
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.classes import synthetic_class
from benchmarks.meter import Cost, run_each
from grader.course import store
from grader.course.creating import create_course
from grader.course.facts import Delivery, File, Findings, Grading
from grader.course.folder import SETTINGS
from grader.course.gradebook import opened
from grader.course.releasing import release
from grader.marking.results import FileStatus, Marking
from grader.platforms.downloads import Receipt, Student
from tests.course.synthetic_term import SyntheticTerm
from tests.course.week import new_week

LAB = "lab01"
LABS = {
    f"copy{week:02}": datetime(2026, 1, 9, tzinfo=UTC) + timedelta(weeks=week) for week in range(12)
}
COMMANDS = [
    "export --out term.csv",
    "export --roster roster.csv --total-column Labs --out filled.csv",
    "status",
    f"override {LAB} 1001 5 --reason synthetic",
]


def check_totals(folder: Path) -> None:
    term = SyntheticTerm(students=180, labs=12)
    got, expected = term.play(new_week(folder)), term.expected()
    if got != expected:
        raise SystemExit(f"These differ: {[s for s in expected if got.get(s) != expected[s]]}")
    cells = Counter(row[lab.lab] for row in got.values() for lab in term.labs)
    totals = sum(bool(row["total"]) for row in got.values())
    late = sum(days > 0 for lab in term.labs for its in lab.files.values() for _, days, _ in its)
    print(f"  all {cells.total()} marks, {totals} totals and {len(got) - totals} withheld agree")
    print(
        f"  {late} late files, {sum(lab.in_groups for lab in term.labs)} labs in groups,", end=" "
    )
    print(f"{sum(len(lab.appeals) for lab in term.labs)} appeals,", end=" ")
    print(", ".join(f"{cells[state]} {state}" for state in ("missing", "ungraded", "excused")))


def store_term(folder: Path, size: int) -> None:
    """Twelve labs of Lab 1's size, as `grader grade` would leave them. A fifth of it is late."""
    course, work, rng = create_course(folder), synthetic_class(LAB, size), random.Random(0)
    outline = release(course, LAB, workshop=False, data=False).standing.sheet.outline
    every = {
        i: Findings(Marking(FileStatus.GRADED, tuple(m.values())), {}) for i, m in work.items()
    }
    digests = {id: store.digest_of(store.as_json(found)) for id, found in every.items()}
    lines = ["format = 1", "total.drop_lowest = 2", "late.slip_days = 3"]
    lines += ['late.policy = "percent_per_day"', "late.percent_per_day = 10"]
    with opened(course) as db:
        store.add_folders(db, {id: id for id in work})
        for lab, due in LABS.items():
            (folder / "source" / lab).mkdir()
            lines.append(
                f"labs.{lab} = {{ due = {due.isoformat()}, weight = {rng.randint(1, 4)} }}"
            )
            files = []
            for id in work:
                time, student = (
                    due + timedelta(days=rng.uniform(-8, 2)),
                    Student(id, "", "blackboard"),
                )
                files.append(File(student, ("class.zip", id), "", "", id, Receipt("", time), time))
            gradings = (Grading(id, (id,), id, digest, "a key") for id, digest in digests.items())
            store.add_findings(db, lab, every.values())
            delivery = Delivery("class.zip", tuple(files))
            store.add(db, lab, [replace(outline, title=lab), delivery, *gradings])
    (folder / SETTINGS).write_text("\n".join(lines), encoding="utf-8")
    heads = [f"{title} [Total Pts: 100 Score] |{n}" for n, title in enumerate([*LABS, "Labs"])]
    roster = "\n".join([",".join(["Username", *heads]), *work])
    (folder / "roster.csv").write_text(roster, encoding="utf-8")


def term_of(folder: Path, size: int) -> dict[str, Cost]:
    store_term(folder, size)
    return run_each(folder, COMMANDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["300", "3000", "totals"])
    for part in parser.parse_args().parts:
        print(part, flush=True)
        with tempfile.TemporaryDirectory() as name:
            if part == "totals":
                check_totals(Path(name))
            else:
                term_of(Path(name), int(part))


if __name__ == "__main__":
    main()
