import hashlib
import json
import shutil
from datetime import datetime

import pytest

from grader.build.notebooks import Build
from grader.course.folder import open_course
from grader.labs.reading import read_lab
from grader.text import spelled
from tests.course.week import FILE, LAB, grader


def test_the_graded_release_holds_no_solution_and_no_seed(week):
    week.configure(f"[labs.{LAB}]\npoints = {{double = 7}}")
    assert "11 points" in week.run("release").out
    text = (week.folder / "release" / LAB / FILE).read_text()
    assert '"points": 7.0' in text
    for secret in (
        "return 2 * x",
        "2 times 2",
        (week.folder / "secret-seed.txt").read_text().strip(),
    ):
        assert secret not in text
    assert "return 2 * x" in (week.folder / "source" / LAB / FILE).read_text()


def test_the_release_is_the_notebook_that_a_fresh_build_gives(week):
    week.run("release")
    build = Build(read_lab(open_course(week.folder).content, LAB))
    assert (week.folder / "release" / LAB / FILE).read_text() == build.text("graded")


def test_the_workshop_version_of_open_homework_gets_a_warning(week):
    week.configure(f"[labs.{LAB}]\ndue = 2999-01-01")
    assert "holds the solutions" in week.run("release", "--workshop").err
    assert "return 2 * x" in (week.folder / "release" / LAB / FILE).read_text()


@pytest.mark.parametrize(
    ("due", "extension", "warns"),
    [("", "", True), ("due = 2020-01-01", "2999-01-01", True), ("due = 2020-01-01", "", False)],
)
def test_the_workshop_version_replaces_homework_quietly_only_once_it_has_closed(
    week, due, extension, warns
):
    week.configure(f"[labs.{LAB}]\n{due}")
    if extension:
        week.run("extend", "ann", extension, "--no-sandbox")
    assert ("holds the solutions" in week.run("release", "--workshop").err) == warns


def test_data_goes_beside_the_notebook(week, tmp_path):
    for folder in (tmp_path / "cache", week.folder / "data"):
        folder.mkdir(exist_ok=True)
    (tmp_path / "cache/sums.txt").write_bytes(b"2 4")
    digest = hashlib.sha256(b"2 4").hexdigest()
    manifest = f'[sums]\ntitle = "Sums"\nfile = "sums.txt"\nsha256 = "{digest}"'
    (week.folder / "data/datasets.toml").write_text(manifest)
    week.edit_lab("lab.py", "#     slug:", "#     data: [sums]\n#     slug:")
    assert week.run("release", "--data").status == 0
    assert (week.folder / "release" / LAB / "sums.txt").read_bytes() == b"2 4"


def add_lab_that_borrows_double(week):
    source = week.folder / "notebooks/source"
    lab = shutil.copytree(source / LAB, source / "lab22") / "lab.py"
    (lab.parent / "exercises/double.py").rename(lab.parent / "exercises/twice.py")
    for path in lab.parent.rglob("*.py"):
        path.write_text(
            path.read_text().replace("double(", "twice(").replace('"double"', '"twice"')
        )
    borrowed = f"from notebooks.source.{LAB}.lab import double"
    lab.write_text(lab.read_text().replace("import math", borrowed))


@pytest.mark.parametrize(
    ("first", "second", "warns"),
    [
        ("2999-02-08", "2999-02-01", True),
        ("2999-02-08", "2999-02-08", True),
        ("2999-02-08", None, True),
        (None, "2999-02-08", True),
        ("2999-02-01", "2999-02-08", False),
        ("2020-02-01", None, False),
    ],
)
def test_handing_out_an_open_labs_answers_gets_a_warning(week, first, second, warns):
    add_lab_that_borrows_double(week)
    dates = {LAB: first, "lab22": second}
    week.configure("".join(f"[labs.{name}]\ndue = {due}\n" for name, due in dates.items() if due))
    for said in (grader("release", "lab22", "--course", week.folder), week.run("release")):
        assert said.status == 0
        assert (f"warning: lab22 hands out answers of {LAB}" in said.err) == warns


@pytest.mark.parametrize(
    ("allowance", "extension", "until"),
    [
        ("", "2999-02-10 12:00", "2999-02-10 12:00"),
        ("[students.bo]\nextra_days = 9", "", "2999-02-10 12:00"),
        ('[late]\npolicy = "cutoff"\nslip_days = 9', "", "2999-02-10 12:00"),
        ('[late]\npolicy = "cutoff"\n[students.bo]\nslip_days = 9', "", "2999-02-10 12:00"),
        ('[late]\npolicy = "cutoff"\nslip_days = 2', "2999-02-07 12:00", "2999-02-09 12:00"),
        ('[late]\npolicy = "cutoff"\ngrace_minutes = 60', "2999-02-08 11:30", "2999-02-08 12:30"),
        ('[late]\npolicy = "cutoff"\nslip_days = 9\nmax_slip_days = 2', "", None),
        ("[students.bo]\nextra_days = 2", "", None),
    ],
)
def test_a_lab_is_open_for_as_long_as_anyone_is_allowed(week, allowance, extension, until):
    add_lab_that_borrows_double(week)
    dates = f"[labs.{LAB}]\ndue = 2999-02-01 12:00:00\n[labs.lab22]\ndue = 2999-02-08 12:00:00"
    week.configure(f"{allowance}\n{dates}")
    if extension:
        week.run("extend", "bo", extension, "--no-sandbox")
    said = grader("release", "lab22", "--course", week.folder)
    assert said.status == 0
    assert ("warning: lab22 hands out" in said.err) == bool(until)
    if until:
        assert f"open until {spelled(datetime.fromisoformat(until))}" in said.err


@pytest.mark.parametrize(("setting", "off"), [("", True), ("ai_suggestions = true", None)])
def test_colabs_ai_suggestions_are_off_unless_the_course_allows_them(week, setting, off):
    week.configure(setting)
    week.run("release")
    notebook = json.loads((week.folder / "release" / LAB / FILE).read_text())
    assert notebook["metadata"]["colab"].get("generative_ai_disabled") == off
