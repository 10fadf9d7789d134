"""No mark moves unannounced, and reading changes nothing."""

import json
import re
import zipfile

import pytest

from tests.course.week import (
    CUT_SHORT,
    FILE,
    LAB,
    NEEDS_A_MODULE,
    SIX,
    TEN,
    blackboard,
    moodle,
    work,
    worksheet,
)

DUE = f"[labs.{LAB}]\ndue = 2026-02-05\n[late]\n"
CUTOFF, DAILY = DUE + 'policy = "cutoff"', DUE + 'policy = "percent_per_day"\npercent_per_day = 10'
ON_TIME, LATE = "Thursday, 5 February 2026, 9:00 PM", "Sunday, 8 February 2026, 9:00 AM"
ANN = moodle("Ann Doe", 12)


def points(week, **chosen):
    pairs = ", ".join(f"{name} = {value}" for name, value in chosen.items())
    week.configure(f"[labs.{LAB}]\npoints = {{{pairs}}}")


def saved(week, time, name="sheet.csv"):
    (path := week.folder.parent / name).write_text(worksheet((12, "Ann Doe", "", time)))
    return path


@pytest.mark.parametrize("factor", [2, 0.5])
def test_a_hand_mark_keeps_its_share_when_the_points_change(week, factor):
    week.grade({"ann.ipynb": SIX, "bo.ipynb": SIX, "cy.ipynb": SIX})
    week.run("override", "ann", 10, "--reason", "Right after all")
    week.run("override", "bo", 4, "--answer", "square", "--reason", "Right after all")
    week.type_in("cy", "square_checkpoint", 2)
    points(week, double=6 * factor, square=4 * factor)
    assert f"ann: 10 / 10 -> {10 * factor:g} / {10 * factor:g}" in week.export()[0].out
    assert [row["score"] for row in week.rows("--out-of", 100)] == ["100", "100", "80"]


@pytest.mark.parametrize(
    "command", [["feedback"], ["report"], ["release"], ["extend", "bo", "2026-01-01"]], ids=str
)
def test_the_next_command_lists_what_an_edit_of_course_toml_moved(week, command):
    week.grade({blackboard("ann", "2026-02-07-12-00-00"): TEN, blackboard("bo"): SIX})
    week.configure(DAILY)
    assert "ann: 10 -> 8" in week.run(*command).out
    assert "->" not in week.run(*command).out


def test_grading_one_late_file_lists_everyone_whose_mark_moved(week):
    week.grade({"ann.ipynb": SIX})
    points(week, double=1)
    assert "ann: 6 / 10 -> 1 / 5" in week.grade({"bo.ipynb": TEN}, "--json", day=2).err


def test_an_export_with_a_newer_worksheet_changes_no_record(week):
    week.configure(CUTOFF)
    week.grade({ANN: SIX}, "--roster", saved(week, ON_TIME))
    before = week.facts()
    said, file = week.export(saved(week, LATE).read_text())
    assert said.status == 1 and "a change after the file" in said.out and b",6," in file
    week.pages(), week.run("report"), week.run("history", "12")
    assert week.facts() == before
    week.grade({ANN: TEN}, "--roster", saved(week, LATE), day=2)
    assert week.marks() == {"12": 6}
    assert "was handed in after the deadline" in week.pages()["12"]


@pytest.mark.parametrize("minute", ["00", "01"])
def test_a_worksheet_alone_gives_no_zero_to_a_file_dated_in_time(week, minute):
    week.configure(CUTOFF.replace("2026-02-05", "2026-03-05"))
    week.grade({ANN: SIX})
    said, file = week.export(saved(week, f"Friday, 6 March 2026, 12:{minute} AM").read_text())
    assert "a change after the file" in said.out and b",0," not in file


def test_without_recorded_times_a_newer_worksheet_still_costs_nothing_for_good(week):
    week.configure(CUTOFF)
    week.grade({ANN: SIX})
    before = week.facts()
    week.export(saved(week, LATE).read_text())
    assert week.facts() == before
    week.grade({ANN: TEN}, day=2)
    said, file = week.export(saved(week, LATE).read_text())
    assert b",6," in file and "its time is not known" in said.out


def test_a_file_dated_on_time_gets_no_zero_on_a_later_worksheets_word(week):
    week.configure(CUTOFF)
    with zipfile.ZipFile(download := week.folder.parent / "early.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo(ANN, (2026, 2, 4, 12, 0, 0)), SIX)
    week.run("grade", download, "--no-sandbox")
    said, file = week.export(saved(week, LATE).read_text())
    assert said.status == 1 and b",6," in file and "shows a change after" in said.out


def test_a_downloads_own_worksheet_corrects_a_time_from_a_later_one(week):
    week.configure(CUTOFF)
    week.grade({ANN: SIX})
    week.run("grade", "--roster", saved(week, LATE))
    assert (
        "`grader forget` the roster"
        in week.grade({ANN: TEN}, "--roster", saved(week, LATE), day=2).out
    )
    week.grade({ANN: SIX}, "--roster", saved(week, ON_TIME, "first.csv"))
    week.grade({ANN: TEN}, "--roster", saved(week, LATE), day=2)
    assert week.marks() == {"12": 6}
    told = [line for line in week.run("history", 12).out.splitlines() if "first.csv" in line]
    assert told and all("2026-02-05 21:00" in line for line in told)


def test_grading_a_file_under_an_override_is_no_move(week):
    week.grade({"ann.ipynb": CUT_SHORT})
    week.run("override", "ann", 4, "--reason", "From a printout")
    assert "4 -> 4" not in week.grade({"ann.ipynb": TEN}, day=2).out


def test_a_damaged_file_before_a_late_one_is_one_concern(week):
    week.configure(CUTOFF)
    week.grade({blackboard("ann"): CUT_SHORT, blackboard("ann", "2026-02-09-12-00-00"): TEN})
    [concern] = week.records()["ann"].concerns
    assert concern.startswith("A late file was graded")


def test_a_worksheets_times_put_an_older_download_in_its_place(week):
    week.configure(DAILY)
    week.grade({ANN: TEN}, "--roster", saved(week, LATE))
    week.grade({ANN: SIX}, "--roster", saved(week, ON_TIME, "older.csv"), day=2)
    assert week.marks() == {"12": 7}


def test_a_worksheet_is_forgotten_alone_or_with_its_download(week):
    week.configure(DAILY)
    week.grade({ANN: TEN})
    week.grade({ANN: TEN}, "--roster", saved(week, LATE), day=2)
    assert "7 -> 10" in week.forget(2).out
    assert "10 -> 7" in week.run("grade", "--roster", saved(week, LATE)).out
    assert "7 -> 10" in week.run("forget", saved(week, LATE)).out
    for day in (2, 3):
        week.grade({ANN: TEN}, "--roster", saved(week, LATE), day=day)
    assert "No mark changed" in week.forget(2).out


def test_a_moodle_page_has_no_total_until_its_time_is_on_record(week):
    week.configure(DAILY)
    week.grade({ANN: TEN})
    assert b",7," in week.export(saved(week, LATE).read_text())[1]
    assert "No mark yet" in week.pages()["12"] and "10 / 10" not in week.pages()["12"]
    assert "12 (Ann Doe): 10 -> 7" in week.run("grade", "--roster", saved(week, LATE)).out
    assert "7 / 10" in week.pages()["12"]


def test_there_is_one_rounding(week):
    points(week, double=6.125, square=3.875)
    said = week.grade({"ann.ipynb": SIX}, "--json")
    assert json.loads(said.out)["submissions"][0]["final_score"] == 6.13
    assert week.rows()[0]["score"] == "6.13" and "6.13 / 10" in week.pages()["ann"]
    assert week.rows("--out-of", 100)[0]["score"] == "61.25"
    week.run("report")
    assert "Median 6.13" in (week.folder / f"reports/{LAB}.html").read_text()
    assert "6.13 / 10 " in week.regrade().out and "*" not in week.regrade().out


def test_removing_an_override_uncovers_the_mark_from_formgrader(week):
    points(week, why=1)
    week.grade({"ann.ipynb": TEN})
    week.type_in("ann", "why", 0.5)
    week.run("override", "ann", 1, "--answer", "why", "--reason", "Generous")
    for _ in range(2):
        week.run("override", "ann", "--remove", "--answer", "why", "--reason", "Too generous")
        assert week.marks() == {"ann": 10.5}
    assert week.sql("SELECT sum(manual_score) FROM grade") == [(0.5,)]


def test_only_an_answer_that_changed_is_to_be_looked_at_again(week):
    points(week, why=2)
    week.grade({"ann.ipynb": SIX})
    week.type_in("ann", "why", 2)
    assert week.grade({"ann.ipynb": TEN}, day=2).status == 0
    assert "look again: why" in week.grade({"ann.ipynb": work(why="No idea.")}, day=3).out
    week.type_in("ann", "why", 2)  # Resolve
    assert week.export()[0].status == 0


def test_a_mark_out_of_no_points_is_no_zero_once_there_are_some(week):
    week.grade({"ann.ipynb": TEN})
    week.type_in("ann", "why", 0)
    points(week, why=2)
    said = week.export()[0]
    assert said.status == 1 and "ann: 10 / 10 -> no mark" in said.out


def test_an_undecided_answer_holds_the_mark_until_a_person_gives_it(week):
    assert week.grade({"ann.ipynb": NEEDS_A_MODULE}).status == 1
    [row], page = week.rows(), week.pages()["ann"]
    assert (row["status"], row["score"], row["double"], row["square"]) == (
        "grader_error",
        "",
        "",
        "4",
    )
    assert "No mark yet" in page and "waits for your instructor" in page and "4 / 4" in page
    week.run("override", "ann", 5, "--answer", "double", "--reason", "Read it")
    said = week.run("grade", "--json", "--no-sandbox")
    [ann] = json.loads(said.out)["submissions"]
    assert (said.status, ann["status"], ann["final_score"]) == (0, "graded", 9)
    assert not ann["needs_a_person"] and "9 / 10" in week.pages()["ann"]


def test_an_undecided_answer_with_no_points_holds_nothing_up(week):
    points(week, double=0)
    assert week.grade({"ann.ipynb": NEEDS_A_MODULE}).status == 0 and week.marks() == {"ann": 4}


def test_a_page_says_which_file_counted_and_why(week):
    week.grade({"ann/first.ipynb": SIX})
    said = week.grade({"ann/second.ipynb": CUT_SHORT}, day=2)
    assert said.status == 1 and "since second.ipynb is cut short" in said.out
    page = week.pages()["ann"]
    assert "first.ipynb counts" in page and "second.ipynb is cut short" in page
    assert "latest" not in page


def test_history_tells_how_a_mark_came_about(week):
    week.configure(DAILY.replace("[late]", "points = {why = 2}\n[late]"))
    week.grade({blackboard("ann", "2026-02-07-12-00-00"): SIX, blackboard("bo"): TEN})
    week.type_in("ann", "why", 1.5)
    week.run("override", "ann", 2, "--answer", "square", "--reason", "Right idea")
    week.run("extend", "ann", "2026-02-06", "--reason", "Ill")
    told = week.run("history", "ann").out
    steps = ["Received", "square wrong", "why 1.5 / 2", "square 2 / 4: Right idea", "7.1 / 12"]
    steps += ["until 2026-02-06 23:59 UTC: Ill", "Late penalty: 1.2"]
    assert sorted(steps, key=told.index) == steps and told.endswith("Final mark: 8.3 / 12\n")
    assert "_bo_" not in told and re.search(r"\d{4}-\d\d-\d\d \d\d:\d\d UTC  By hand", told)
    assert week.run("history", "nobody").status == 2


def test_an_override_does_not_hide_a_file_that_comes_after_it(week):
    week.grade({"ann.ipynb": SIX})
    week.run("override", "ann", 7, "--reason", "Explained")
    assert "is cut short" in week.grade({"ann.ipynb": CUT_SHORT}, day=2).out.split("a person")[1]
    week.run("override", "ann", 7, "--reason", "Still stands")
    assert week.export()[0].status == 0


def test_a_later_untouched_copy_is_passed_over_and_a_person_is_told(week):
    week.grade({"ann.ipynb": SIX})
    blank = (week.folder / "release" / LAB / FILE).read_text()
    said = week.grade({"ann.ipynb": blank}, day=2)
    assert said.status == 1 and "since ann.ipynb is an untouched copy" in said.out
    assert week.marks() == {"ann": 6} and "ann: 6 -> 0" in week.forget(1).out


def test_a_time_that_cannot_be_read_is_never_taken_for_on_time_in_silence(week):
    week.configure(DAILY)
    said = week.grade({ANN: TEN}, "--roster", saved(week, "08/02/2026 09:00"))
    assert said.status == 1 and "no time for it that can be read" in said.out
    assert "10 -> 7" in week.run("grade", "--roster", saved(week, "2026-02-08 09:00")).out
