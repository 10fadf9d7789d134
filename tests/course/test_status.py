import json
import os

from tests.course.week import CUT_SHORT, SIX, TEN, grader


def status(week):
    labs = json.loads(week.on_the_course("status", "--json").out)["labs"]
    return {lab["lab"]: lab for lab in labs}


def stale(week):
    """The commands that it asks for."""
    return [line.partition(": grader ")[2] for line in status(week)[week.lab]["out_of_date"]]


def on_disk(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def test_status_shows_each_labs_stage_and_writes_nothing(weeks, tmp_path):
    one, two, _ = weeks
    one.grade({"ann.ipynb": TEN, "bo.ipynb": CUT_SHORT, "cy.ipynb": SIX})
    two.grade({"ann.ipynb": TEN})
    one.configure("[labs.lab22]\npoints = {why = 2}")
    before, labs = on_disk(tmp_path), status(one)
    said = one.on_the_course("status").out
    assert "No total: lab22 has no mark yet" in one.on_the_course("status", "--student", "ann").out
    assert on_disk(tmp_path) == before
    assert [labs[lab]["stage"] for lab in ("lab01", "lab23")] == ["not released", "released"]
    counts = [{k: n for k, n in labs[lab]["students"].items() if n} for lab in ("lab21", "lab22")]
    assert counts == [{"graded": 2, "ungraded": 1}, {"ungraded": 1, "missing": 2}]
    assert "lab22: ann: Written answers to mark" in said
    for out in (said, two.export()[0].out):  # so status has not used the announcement up
        assert "ann: 10 / 10 -> no mark" in out


def test_status_says_what_is_out_of_date_until_it_is_mended(week):
    week.grade({"ann.ipynb": SIX})
    week.export(), week.pages()
    assert stale(week) == []
    [page] = week.folder.glob("feedback/*/*/*.html")
    os.utime(page, (0, 0))
    week.run("override", "ann", 7, "--reason", "Appeal")
    week.edit_lab("lab.py", "return 2 * x", "return 3 * x")
    week.run("release")
    assert stale(week) == ["grade lab21", "feedback lab21", "export lab21"]
    week.regrade(), week.pages(), week.export(labs=())
    assert stale(week) == []


def test_status_notices_an_edit_to_the_courses_own_lab(weeks):
    one, two, _ = weeks
    one.edit_lab("lab.py", "return 2 * x", "return x + x")
    assert (stale(one), stale(two)) == (["release lab21"], [])
    one.grade({"ann.ipynb": TEN, "bo.ipynb": SIX})
    assert stale(one) == []
    one.edit_lab("lab.py", "return x + x", "return 3 * x")
    assert stale(one) == ["grade lab21"]
    one.run("grade", "--no-sandbox", "--accept-edits")
    assert stale(one) == []
    one.run("release")  # of the version that they were graded with
    assert stale(one) == []


def test_a_new_course_has_a_status(tmp_path):
    grader("init", tmp_path)
    before = on_disk(tmp_path)
    assert "Not released: lab00" in grader("status", "--course", tmp_path).out
    assert on_disk(tmp_path) == before


def test_the_version():
    assert grader("--version").out.startswith("grader 0.")
