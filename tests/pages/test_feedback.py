import io
import zipfile
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from grader.course.facts import Extension
from grader.course.folder import open_course
from grader.course.gradebook import read_ledger
from grader.course.student_files import page_path
from grader.marking.results import Mark
from grader.pages.feedback import feedback_files, page, write_feedback
from tests.course.week import LAB, read_marks
from tests.pages.support import ON_TIME, answer, by_hand, passed, record, sheet_of, ungraded


def text_of(one):
    return page(sheet_of(one), one).decode()


def test_a_page_has_the_code_marks_diagnoses_and_comments():
    wrong = Mark("prob", "wrong", 0, "slip", "expected 0.45", "Look at `k`.", "def prob(): ...")
    written = answer("why", text="Zipf.", points=2, auto=None, manual=1.5, comment="Say more.")
    text = text_of(record("7", answer("prob", wrong), written, notes=("Renamed.",)))
    for part in ["2.5 / 6", "0 / 3", "1.5 / 2", "expected 0.45", "Look at <code>k</code>."]:
        assert part in text
    for part in ["def prob(): ...", "<strong>Why?</strong>", "Zipf.", "Say more.", "Renamed."]:
        assert part in text


@pytest.mark.parametrize("status", ["unreadable", "wrong_lab", "grader_error", "not_graded"])
def test_what_was_not_graded_is_not_shown_as_a_zero(status):
    text = text_of(ungraded("7", status))
    assert "No mark yet" in text
    assert "0 / " not in text


def test_a_written_answer_that_waits_holds_back_the_total():
    text = text_of(record("7", answer("why", points=2, auto=None)))
    assert "No mark yet" in text
    assert "3 / 3" in text


def test_a_late_penalty_is_explained():
    text = text_of(record("7", lateness=replace(ON_TIME, days=2, share=0.25)))
    assert "3 / 4" in text
    assert "earned 4, less 1 for being 2 days late" in text


def test_reasons_and_concerns_are_for_the_instructor_alone():
    text = text_of(
        record(
            "7",
            answer("prob", passed("prob"), manual=2, reason="PRIVATE"),
            override=by_hand(1.0, 4.0, "PRIVATE"),
            lateness=replace(ON_TIME, extension=Extension("7", None, "PRIVATE")),
            concerns=("PRIVATE",),
        )
    )
    assert "1 / 4" in text
    assert "The checks gave 3." in text
    assert "PRIVATE" not in text


def test_a_huge_or_broken_answer_makes_a_small_valid_page():
    assert len(text_of(record("7", answer("prob", passed("prob", "\ud800" * 10**6))))) < 50_000


@pytest.mark.parametrize(
    ("platform", "prefix", "name"),
    [
        ("canvas", "zoe_LATE_12_34_", "zoe_LATE_12_34_lab01_feedback.html"),
        (
            "moodle",
            "Zoë_12_assignsubmission_file",
            "Zoë_12_assignsubmission_file/lab01_feedback.html",
        ),
        ("brightspace", "1-2 - Zoë - Sep 20", "1-2 - Zoë - Sep 20/lab01_feedback.html"),
    ],
)
def test_the_zip_keeps_the_platforms_part_of_each_name(platform, prefix, name):
    others = record("8"), record("9", platform="blackboard", prefix="Lab_x_attempt")
    written = dict(feedback_files(sheet_of(record("7", platform=platform, prefix=prefix), *others)))
    archive = zipfile.ZipFile(
        io.BytesIO(written.pop(Path(f"course/feedback/lab01_for_{platform}.zip")))
    )
    assert archive.namelist() == [name]
    assert archive.read(name) == written[Path("course/feedback/f7/lab01/lab01_stem.html")]
    assert len(written) == 3


LATELY = date.today() - timedelta(3)
PAST = f"[labs.{LAB}]\ndue = 2020-01-01\n"


@pytest.mark.parametrize(
    ("settings", "extension", "hidden"),
    [
        ("", "", False),
        (PAST, "", False),
        (f"[labs.{LAB}]\ndue = 2999-01-01", "", True),
        (PAST, "2999-01-01", True),
        (f"[labs.{LAB}]\ndue = {LATELY}\n[students.bo]\nextra_days = 9", "", True),
    ],
)
def test_a_secret_input_waits_for_everyones_deadline(week, settings, extension, hidden):
    week.configure(settings)
    if extension:
        week.run("extend", "bo", extension, "--no-sandbox")
    evidence = "It fails on a fresh input.\ndouble(4321) gave 0"
    failed = record("ann", answer("prob", Mark("prob", "wrong", 0, None, evidence, secret=True)))
    sheet = replace(read_marks(open_course(week.folder), LAB), records=(failed,))
    assert bool(write_feedback(sheet, read_ledger(sheet.course, LAB))) == hidden
    text = page_path(sheet, failed.folder).read_text()
    assert "It fails on a fresh input." in text
    assert ("4321" not in text) == hidden
