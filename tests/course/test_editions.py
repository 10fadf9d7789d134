"""A release is fixed."""

import shutil

import pytest

from grader.course import editions
from grader.labs import content
from grader.upgrade.rewriting import upgrade_labs
from tests.course.week import FILE, KEPT, LAB, SIX, TEN, Week, grader, work

CUBE = work(square="x * x * x")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def ours(tmp_path, monkeypatch):
    """A course that has released a bundled lab, and that lab's source, for an upgrade to change."""
    bundle = tmp_path / "bundle"
    shutil.copytree(KEPT / "notebooks", bundle / "notebooks")
    upgrade_labs(bundle)
    for name in ("notebooks/source/series.toml", "data/colab.toml"):
        (bundle / name).parent.mkdir(exist_ok=True)
        shutil.copy(content.BUNDLED / name, bundle / name)
    for module in ("folder", "editions", "contents", "releasing", "lab_grader", "edits"):
        monkeypatch.setattr(f"grader.course.{module}.BUNDLED", bundle)
    monkeypatch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path / "cache"))
    grader("init", tmp_path / "course")
    week = Week(tmp_path / "course")
    week.run("release")
    week.grade({"ann.ipynb": SIX})
    return week, bundle / f"notebooks/source/{LAB}/lab.py"


def test_an_upgrade_moves_no_mark_until_the_lab_is_released_again(ours):
    week, source = ours
    edit(source, "points=6", "points=1")
    edit(source, "return x * x", "return x * x * x")
    assert "Marks that changed" not in week.grade({"bo.ipynb": TEN}, day=2).out + week.regrade().out
    assert week.marks() == {"ann": 6, "bo": 10}
    checked = week.run("check", week.folder.parent / "download2.zip", "--no-sandbox")
    assert "10 / 10" in checked.out

    said = week.run("release")
    assert (
        "double has 1 point in the lab, and had 6" in said.out
        and "ann: 6 / 10 -> 1 / 5" in said.out
    )
    assert "checkpoint of square" in said.out and "students hold another version" in said.err
    assert "bo: 5 -> 1" in week.regrade().out


def test_a_lab_that_an_upgrade_drops_is_still_graded(ours):
    week, source = ours
    week.configure(f"[labs.{LAB}]\ndue = 2026-01-01")
    shutil.rmtree(source.parent)
    assert week.grade({"bo.ipynb": TEN}, day=2).status == 0 and week.run("report").status == 0


def test_a_lost_copy_is_made_again_or_else_named(ours):
    week, source = ours
    shutil.rmtree(week.folder / editions.EDITIONS)
    assert week.regrade().status == 0
    shutil.rmtree(week.folder / editions.EDITIONS)
    edit(source, "points=6", "points=1")
    assert "as it was handed out, and is missing" in week.regrade().err
    assert week.marks() == {"ann": 6}


def test_an_edit_that_fails_work_right_for_the_handout_is_told_before_any_mark_moves(week):
    week.grade({"ann.ipynb": TEN, "bo.ipynb": SIX})
    week.edit_lab("lab.py", "return x * x", "return x * x * x")
    for said, student in ((week.regrade(), "ann"), (week.grade({"cy.ipynb": TEN}, day=2), "cy")):
        assert said.status == 1 and "Students hold another version" in said.err
        assert f"\n  {student}: square\nNo mark was changed" in said.err
    assert week.marks() == {"ann": 10, "bo": 6}
    assert "ann: 10 -> 6" in week.run("grade", "--no-sandbox", "--accept-edits").out
    assert week.grade({"cy.ipynb": TEN, "di.ipynb": CUBE}, day=2).status == 0
    assert week.marks() == {"ann": 6, "bo": 6, "cy": 6, "di": 10}


def test_releasing_an_edit_keeps_the_handout_that_students_hold(week):
    handout = (week.folder / "release" / LAB / FILE).read_bytes()
    assert "another version" not in week.run("release").err
    week.edit_lab("lab.py", "return x * x", "return x * x * x")
    assert "students hold another version" in week.run("release").err
    assert [path.read_bytes() for path in week.folder.glob("editions/handouts/*")] == [handout]
    assert len(list((week.folder / "release" / LAB).iterdir())) == 1


def test_forgetting_after_a_regrade_marks_the_earlier_file_by_todays_lab(week):
    for day, text in enumerate((CUBE, SIX), 1):
        week.grade({"ann.ipynb": text}, day=day)
    week.edit_lab("lab.py", "return x * x", "return x * x * x")
    week.regrade()
    assert "ann: 6 -> 10" in week.forget(2).out
