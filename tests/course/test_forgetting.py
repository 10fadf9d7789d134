"""`forget` withdraws exactly one delivery."""

import pytest

from tests.course.week import FILE, FOUR, LAB, OTHER_LAB, SIX, TEN, ZERO, moodle


def test_forgetting_a_cumulative_download_leaves_the_state_before_it(week):
    week.grade({"ann.ipynb": TEN, "bo.ipynb": SIX})
    before = week.rows(), week.pages()
    week.grade({"ann.ipynb": TEN, "bo.ipynb": ZERO, "cy.ipynb": OTHER_LAB}, day=2)
    said = week.forget(2)
    assert "bo: 0 -> 6" in said.out and "cy: no mark -> no work" in said.out
    assert (week.rows(), week.pages()) == before


def test_forgetting_twice_takes_no_second_delivery_and_grading_again_brings_it_back(week):
    week.grade({"ann.ipynb": TEN})
    for _ in range(2):
        week.grade({"ann.ipynb": TEN, "bo.ipynb": SIX}, day=2)
    assert [week.forget(2).status for _ in range(2)] == [0, 2]
    assert week.marks() == {"ann": 10}
    week.grade({"ann.ipynb": TEN, "bo.ipynb": SIX}, day=2)
    assert week.marks() == {"ann": 10, "bo": 6}


def test_an_earlier_delivery_that_never_counted_is_graded_when_it_comes_to(week):
    week.grade({"ann.ipynb": TEN}, day=2)
    week.grade({"ann.ipynb": FOUR}, day=1)
    assert "ann: 10 -> 4" in week.forget(2).out


@pytest.mark.parametrize("name", ["sent.ipynb", FILE])
def test_a_file_given_to_the_wrong_student_is_taken_back(week, tmp_path, name):
    week.grade({"a_4711_1_x.ipynb": FOUR, "b_4712_2_x.ipynb": SIX})
    (file := tmp_path / name).write_text(TEN)
    for student in ("4711", "4712"):
        week.run("grade", file, "--student", student, "--no-sandbox")
    assert "4712 (b): 10 -> 6" in week.run("forget", file).out
    week.run("grade", file, "--student", "4712", "--no-sandbox")
    week.run("forget", file, "--student", "4711")
    assert week.marks() == {"4711": 4, "4712": 10}


def test_an_older_moodle_download_with_fresh_dates_can_be_undone(week):
    for day, text in enumerate((SIX, TEN, SIX), 1):
        said = week.grade({moodle("Ann Doe", 12): text}, day=day)
    assert "10 -> 6" in said.out
    week.forget(3)
    assert week.marks() == {"12": 10}


def test_a_delivery_is_found_when_it_has_moved_changed_or_gone(week, tmp_path):
    for day, text in enumerate((TEN, SIX, FOUR, ZERO), 1):
        week.grade({"ann.ipynb": text}, day=day)
    (tmp_path / "download4.zip").unlink()
    (tmp_path / "download3.zip").write_text("another download")
    moved = (tmp_path / "download2.zip").rename(tmp_path / "moved.zip")
    for said, mark in ((week.forget(4), 4), (week.forget(3), 6), (week.run("forget", moved), 10)):
        assert f"-> {mark} " in said.out


def test_one_file_of_a_folder_can_be_forgotten(week, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name in ("ann", "bo"):
        (folder / f"{name}.ipynb").write_text(TEN)
    week.run("grade", folder, "--no-sandbox")
    week.run("forget", folder / "bo.ipynb")
    assert week.marks() == {"ann": 10}
    week.run("grade", folder, "--no-sandbox")
    assert week.marks() == {"ann": 10, "bo": 10}


def test_a_hand_mark_on_a_forgotten_file_is_flagged_on_the_next(week):
    week.configure(f"[labs.{LAB}]\npoints = {{why = 2}}")
    week.grade({"ann.ipynb": SIX, "bo.ipynb": SIX})
    week.type_in("ann", "square_checkpoint", 2)
    week.run("override", "bo", 9, "--reason", "Explained")
    week.forget(1)
    said = week.grade({"ann.ipynb": FOUR, "bo.ipynb": FOUR}, day=2)
    assert said.status == 1 and "look again: square" in said.out and "Override it again" in said.out


def test_a_forgotten_student_leaves_the_pages_the_zip_and_nbgrader(week):
    week.grade({"a_1_11_x.ipynb": TEN})
    week.grade({"b_2_12_x.ipynb": SIX}, day=2)
    week.pages()
    week.forget(2)
    assert [path.name for path in (week.folder / "feedback").iterdir()] == ["1"]
    assert not list(week.folder.glob("[as]*[de]d/2"))
    assert week.sql("SELECT id FROM student") == [("1",)]
    assert "Forgot" in week.run("history", "2").out


def test_an_old_download_that_is_graded_again_by_a_slip_is_withdrawn_once(week):
    week.grade({"ann.ipynb": SIX, "bo.ipynb": SIX})
    week.grade({"ann.ipynb": TEN}, day=2)
    week.grade({"ann.ipynb": SIX, "bo.ipynb": SIX})
    assert "still counts. To withdraw it, run" in week.forget(1).out
    assert week.marks() == {"ann": 10, "bo": 6}


def test_the_advice_on_two_downloads_of_one_name_works(week):
    for files in ({"ann.ipynb": SIX}, {"bo.ipynb": TEN}):
        week.grade(files)
    assert "move that file away and run this again" in week.forget(1).out
    (week.folder.parent / "download1.zip").unlink()
    assert "ann: 6 -> no work" in week.forget(1).out
