import pytest

from grader.course.decisions import WrittenMark, add_written_marks
from grader.course.folder import open_course
from grader.errors import UsageError
from tests.course.week import CUT_SHORT, FOUR, LAB, SIX, TEN, blackboard

DUE = f'timezone = "America/Chicago"\n[labs.{LAB}]\ndue = 2026-03-07 23:59:00\n'
DAILY = '[late]\npolicy = "percent_per_day"\npercent_per_day = 10\ngrace_minutes = 15'
CUTOFF = '[late]\npolicy = "cutoff"'
TIMES = {
    "same_minute": "2026-03-07-23-59-59",
    "in_grace": "2026-03-08-00-14-00",
    "past_grace": "2026-03-08-00-15-00",
    "short_day": "2026-03-09-00-59-00",  # 24 hours late, since the clocks went forward
    "second_day": "2026-03-09-01-00-00",
    "month": "2026-04-09-00-00-00",
}


@pytest.mark.parametrize(
    ("policy", "marks"),
    [("", [6] * 6), (DAILY, [6, 6, 5, 5, 4, 0]), (CUTOFF, [6, 0, 0, 0, 0, 0])],
)
def test_each_late_policy(week, policy, marks):
    week.configure(DUE + policy)
    week.grade({blackboard(name, time): SIX for name, time in TIMES.items()})
    assert week.marks() == dict(zip(TIMES, marks, strict=True))


def test_a_penalty_follows_every_change_of_deadline(week):
    def mark_and_stored_penalty():
        [row] = week.rows()
        return row["score"], *week.sql("SELECT late_submission_penalty FROM submitted_notebook")[0]

    week.configure(DUE + DAILY)
    week.grade({blackboard("ann", "2026-03-10-12-00-00"): TEN})
    assert mark_and_stored_penalty() == ("7", 3)
    assert "ann: 7 -> 9" in week.run("extend", "ann", "2026-03-09").out
    assert mark_and_stored_penalty() == ("9", 1)
    week.run("extend", "ann", "--remove")
    assert mark_and_stored_penalty() == ("7", 3)
    week.run("extend", "ann", "2026-03-09")
    week.configure(DUE.replace("03-07", "03-10") + DAILY)
    assert mark_and_stored_penalty() == ("10", 0)


def test_an_extension_can_come_before_the_work(week):
    (week.folder / "gradebook.db").unlink()
    week.configure(DUE + CUTOFF)
    for student in ("ann", "typo"):
        assert "no work from" in week.run("extend", student, "2026-03-10 12:00").err
    said = week.grade({blackboard("ann", "2026-03-10-12-00-00"): TEN})
    assert week.marks() == {"ann": 10} and "no work under that ID: typo" in said.out


@pytest.mark.parametrize("policy", [CUTOFF, DAILY])
def test_an_extension_sets_no_deadline_where_the_class_has_none(week, policy):
    week.configure(policy)
    week.grade({blackboard(name, TIMES["month"]): TEN for name in ("ann", "bo")})
    assert "no due date" in week.run("extend", "ann", "2026-03-10").err
    assert week.marks() == {"ann": 10, "bo": 10}


def test_a_brightspace_date_is_read_in_other_languages_or_holds_the_mark(week):
    week.configure(DUE + CUTOFF)
    dates = {1: "20 avr. 2026", 2: "5 févr. 2026", 3: "5 marraskuuta 2026"}
    said = week.grade({f"{id}-9 - Ann Doe - {d} 2235/x.ipynb": TEN for id, d in dates.items()})
    assert said.status == 1 and "2026 2235” cannot be read" in said.out
    assert "--roster" not in said.out
    assert week.term("lab21") == {"1": "0", "2": "10", "3": "ungraded"}
    assert "10 / 10" not in week.pages()["3"]
    week.run("handed-in", "3", "2026-03-01 22:35")
    assert week.term("lab21")["3"] == "10" and week.export()[0].status == 0


def test_feedback_names_canvas_work_that_is_late_until_it_has_a_time(week):
    week.configure(DUE + DAILY)
    week.grade({"doeann_LATE_11_901_x.ipynb": TEN, "roebo_12_902_x.ipynb": TEN})
    assert "`grader handed-in`: 11 (doeann)." in week.run("feedback").out
    week.run("handed-in", "11", "2026-03-01 22:35")
    assert "LATE" not in week.run("feedback").out


def test_under_a_cutoff_the_attempt_that_was_on_time_counts(week):
    week.configure(DUE + CUTOFF)
    week.grade({blackboard("ann"): SIX, blackboard("ann", TIMES["month"]): TEN})
    assert week.marks() == {"ann": 6}
    assert "ann: 6 -> 10" in week.run("extend", "ann", "2026-05-01").out
    assert "ann: 10 -> 6" in week.run("extend", "ann", "--remove").out
    week.configure(DUE.replace("03-07", "05-01") + CUTOFF)
    assert "ann: 6 -> 10" in week.export()[0].out


def test_canvas_late_is_listed_and_costs_nothing(week):
    week.configure(DUE + CUTOFF)
    said = week.grade({"doe_LATE_12_99_lab.ipynb": TEN})
    assert said.status == 1 and "12 (doe): Canvas marks it LATE" in said.out
    assert week.marks() == {"12": 10}
    week.run("override", "doe", 8, "--reason", "Two days late")
    assert week.export()[0].status == 0


def test_work_with_no_time_is_not_passed_as_on_time_in_silence(week):
    week.configure(DUE + CUTOFF)
    assert "1 have no time of submission" in week.grade({"ann.ipynb": TEN}).out


def test_overrides_survive_grading_and_a_resubmission_flags_them(week):
    files = {"ann.ipynb": SIX, "bo.ipynb": SIX}
    week.grade(files)
    week.run("override", "ann", 2, "--answer", "square", "--reason", "Right idea")
    week.run("override", "bo", 9, "--reason", "Explained in person")
    assert week.grade(files, day=2).status == 0 and week.marks() == {"ann": 8, "bo": 9}
    assert [row["notes"] for row in week.rows()] == [
        "Override: square: Right idea",
        "Override: Explained in person",
    ]

    said = week.grade({"ann.ipynb": TEN, "bo.ipynb": FOUR}, day=3)
    assert said.status == 1 and said.out.count("Resubmitted since") == 2
    assert week.marks() == {"ann": 8, "bo": 9}
    week.run("override", "ann", "--remove", "--answer", "square", "--reason", "Now right")
    week.run("override", "bo", 9, "--reason", "Still stands")
    assert week.regrade().status == 0 and week.marks() == {"ann": 10, "bo": 9}


def test_unreadable_work_can_be_given_a_final_mark(week):
    week.grade({"ann.ipynb": CUT_SHORT})
    assert (
        "Leave out --answer"
        in week.run("override", "ann", 1, "--answer", "square", "--reason", "x").err
    )
    week.run("override", "ann", 7, "--reason", "From a printout")
    assert week.export()[0].status == 0 and week.marks() == {"ann": 7}
    week.run("override", "ann", "--remove", "--reason", "Wrong student")
    assert week.marks() == {"ann": None}
    assert week.sql("SELECT count(*) FROM submitted_assignment") == [(0,)]


def test_a_written_answer_with_points_holds_the_mark_until_it_is_marked(week):
    week.configure(f"[labs.{LAB}]\npoints = {{why = 2}}")
    said = week.grade({"ann.ipynb": TEN, "bo.ipynb": SIX})
    assert "2 students: Written answers to mark" in said.out and "10 so far" in said.out
    week.run("override", "ann", 1.5, "--answer", "why", "--reason", "Good")
    assert [row["score"] for row in week.rows()] == ["11.5", ""]


def test_a_batch_of_written_marks_is_stored_whole_with_who_gave_it(week):
    def give(*scores):
        def choose(sheet):
            for record, score in zip(sheet.records, scores, strict=True):
                yield WrittenMark(record, "why", score, "Say why", by="marker 1")

        return add_written_marks(open_course(week.folder), LAB, choose)

    week.configure(f"[labs.{LAB}]\npoints = {{why = 2}}")
    week.grade({"ann.ipynb": TEN, "bo.ipynb": SIX})
    with pytest.raises(UsageError, match="give 0 to 2"):
        give(1, 3)
    assert week.marks() == {"ann": None, "bo": None}
    assert give(1, 2).moves == [] and week.marks() == {"ann": 11, "bo": 8}
    assert [str(move) for move in give(1, 0).moves] == ["bo: 8 -> 6 (why 2 -> 0)"]
    told = week.run("history", "ann").out
    assert "By hand (marking page, marker 1), why 1 / 2" in told
    assert told.count("Comment on why by marker 1: Say why") == 1


def test_a_decision_that_does_not_fit_changes_nothing(week):
    week.grade({"doe_1_11_x.ipynb": SIX, "doe_2_12_x.ipynb": SIX})
    for arguments, complaint in [
        (["override", "doe", 5, "--reason", "x"], "could be 1 (doe) or 2 (doe)"),
        (["override", "does", 5, "--reason", "x"], "no work from does"),
        (["override", "1", 11, "--reason", "x"], "give 0 to 10"),
        (["override", "1", "nan", "--reason", "x"], "give 0 to 10"),
        (["override", "1", 5, "--reason", " "], "--reason"),
        (["override", "1", "--reason", "x"], "MARK or --remove"),
        (["override", "1", 1, "--answer", "cube", "--reason", "x"], "no answer cube"),
        (["extend", "1", "01/02/2026"], "not a date"),
    ]:
        said = week.run(*arguments)
        assert said.status == 2 and complaint in said.err
    assert week.marks() == {"1": 6, "2": 6}
