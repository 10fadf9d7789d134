"""Each platform's download and roster, in its own format, through to the file that it imports."""

import re

import pytest

from grader.platforms.rosters import is_about
from tests.course.week import CUT_SHORT, FILE, FOUR, LAB, SIX, TEN, ZERO, blackboard

STRAYS = {"__MACOSX/._x.ipynb": "", ".DS_Store": "", "index.html": "<html>"}
# In each: two students with one name, the first of whom resubmits; a name with accents; a damaged
# file; and a student who hands in nothing. The {} are the cells that should be filled.
CANVAS = {
    f"leekim_11_901_{FILE}": ZERO,
    "leekim_11_950_lab-1.ipynb": TEN,
    "leekim_11_951_notes.pdf": "%PDF",
    f"leekim_12_902_{FILE}": SIX,
    f"o'néill-ruizzoë_13_903_{FILE}": FOUR,
    f"cut_14_904_{FILE}": CUT_SHORT,
}
CANVAS_ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (70),Lab 21 (71),Lab 210 (72),Labs Final Score
,,,,,,Manual Posting,,
    Points Possible,,,,,10.00,20.00,5.00,(read only)
"Lee, Kim",12,0011,kl2,A,7.50,{1},,75.00
"Lee, Kim",11,12,kl1,A,,{0},EX,
"O'Néill-Ruiz, Zoë",13,0013,zo,"A, B",,{2},,
"Cut, Short",14,0014,cs,A,,,,
"Absent, Synthetic",15,0015,ab,A,,,,
"Student, Test",99,,x,A,,,,
"""
MOODLE = {
    "Kim Lee_11_assignsubmission_file_/lab.ipynb": ZERO,
    "Kim Lee_11_assignsubmission_file_/lab (1).ipynb": TEN,
    "Kim Lee_11_assignsubmission_onlinetext_/onlinetext.html": "<p>Done</p>",
    f"Kim Lee_12_assignsubmission_file/{FILE}": SIX,
    f"Zoë O'Néill-Ruiz_13_assignsubmission_file_{FILE}": FOUR,
    f"Cut Short_14_assignsubmission_file/{FILE}": CUT_SHORT,
}
MOODLE_ROSTER = """\
\ufeffIdentifier,"Full name",Grade,"Maximum Grade","Last modified (submission)",\
"Last modified (grade)","Feedback comments"
"Participant 12","Kim Lee",{1},20.00,"Thursday, 5 February 2026, 11:59 PM",-,"Two
lines"
"Participant 11","Kim Lee",{0},20.00,"Friday, 6 February 2026, 12:05 AM",-,
"Participant 13","Zoë O'Néill-Ruiz",{2},20.00,"Saturday, February 7, 2026, 13:00",-,
"Participant 14","Cut Short",,20.00,-,-,
"Participant 15","Synthetic Absent",,20.00,-,-,
"""
BLACKBOARD = {
    blackboard("lee", "2026-02-05-09-00-00"): ZERO,
    blackboard("lee"): TEN,
    "Lab 21_lee_attempt_2026-02-05-12-00-00.txt": "Name: Kim Lee (lee)\n",
    blackboard("k_lee"): SIX,
    blackboard("zoë.o"): FOUR,
    blackboard("cut"): CUT_SHORT,
}
BLACKBOARD_ROSTER = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 30 Score] |1"\t\
"Tiny Sums [Total Pts: 20 Score] |71"\r
"Lee"\t"Kim"\t"k_lee"\t"3.00"\t"{1}"\r
"Lee"\t"Kim"\t"LEE"\t""\t"{0}"\r
"O'Néill-Ruiz"\t"Zoë"\t"zoë.o"\t""\t"{2}"\r
"Short"\t"Cut"\t"cut"\t""\t"Needs Grading"\r
"Absent"\t"Synthetic"\t"absent"\t""\t""\r
"""
BRIGHTSPACE = {
    f"11-5 - kl1 Kim Lee - Feb 5, 2026 935 AM/{FILE}": ZERO,
    f"11-5 - kl1 Kim Lee - Feb 5, 2026 135 PM/{FILE}": TEN,
    f"12-5 - kim Kim Lee - Feb 5, 2026 135 PM - {FILE}": SIX,
    f"13-5 - Zoë O'Néill-Ruiz - Feb 5, 2026 135 PM/{FILE}": FOUR,
    f"14-5 - Cut Short 0014 - Feb 5, 2026 135 PM/{FILE}": CUT_SHORT,
}
BRIGHTSPACE_ROSTER = """\
OrgDefinedId,Username,Last Name,First Name,\
lab21 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#0011,#kim,Lee,Kim,{1},#
#0012,#kl1,Lee,Kim,{0},#
#0015,#zo,O'Néill-Ruiz,Zoë,{2},#
#0014,#cs,Short,Cut,,#
#0013,#ab,Absent,Synthetic,,#
"""
BLANK = ("", "", "")


@pytest.mark.parametrize(
    ("platform", "download", "roster", "encoding"),
    [
        ("canvas", CANVAS, CANVAS_ROSTER, "cp1252"),
        ("moodle", MOODLE, MOODLE_ROSTER, "utf-8"),
        ("blackboard", BLACKBOARD, BLACKBOARD_ROSTER, "utf-16"),
        ("brightspace", BRIGHTSPACE, BRIGHTSPACE_ROSTER, "utf-8-sig"),
    ],
    ids=["canvas", "moodle", "blackboard", "brightspace"],
)
def test_one_column_is_filled_and_every_other_byte_kept(week, platform, download, roster, encoding):
    week.grade(download | STRAYS)
    for options in ([], ["--format", platform]):
        said, file = week.export(roster.format(*BLANK).encode(encoding), *options)
        assert file == roster.format(20, 12, 8).encode(encoding)
    assert said.status == 1 and "scaled from 10 points to 20" in said.out
    assert "No submission, so left as they were (1)" in said.out and "Absent" in said.out
    assert "No mark was written: unreadable" in said.out


@pytest.mark.parametrize(
    ("platform", "download", "header", "row"),
    [
        (
            "canvas",
            CANVAS,
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 21: Tiny sums",
            "leekim,12,,,,6",
        ),
        (
            "moodle",
            MOODLE,
            "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)",
            "Participant 12,Kim Lee,6,10,NOW",
        ),
        ("blackboard", BLACKBOARD, "Username,Lab 21: Tiny sums", "k_lee,6"),
        (
            "brightspace",
            BRIGHTSPACE,
            "Username,Lab 21: Tiny sums Points Grade,End-of-Line Indicator",
            "kl1,10,#",
        ),
    ],
)
def test_with_no_roster_the_file_has_the_platforms_columns(week, platform, download, header, row):
    week.grade(download)
    said, file = week.export(None, "--format", platform)
    lines = file.decode().splitlines()
    assert lines[0] == header and row in [re.sub(r"\d{4}-.* UTC$", "NOW", x) for x in lines]
    assert ("no ID for Brightspace" in said.out) == (platform == "brightspace")


def test_moodles_worksheet_gives_the_times_for_a_late_policy(week):
    policy = '[late]\npolicy = "percent_per_day"\npercent_per_day = 10'
    week.configure(f"{policy}\n[labs.{LAB}]\ndue = 2026-02-05")
    assert "Moodle's worksheet" in week.grade(MOODLE).out
    assert week.export(MOODLE_ROSTER.format(*BLANK))[1].decode() == MOODLE_ROSTER.format(18, 12, 4)
    week.grade(MOODLE, "--roster", week.folder.parent / "roster.csv", day=2)
    assert week.marks() == {"11": 9, "12": 6, "13": 2, "14": None}


def test_a_translated_worksheet_takes_its_column_by_name(week):
    week.grade(MOODLE)
    roster = 'ID;Name;Bewertung;Bestwertung\nTeilnehmer/in12;Kim Lee;{};"12,50"\n'
    options = roster.format(""), "--format", "moodle"
    assert "Bewertung" in week.export(*options)[0].err
    assert week.export(*options, "--column", "Bewertung")[1].decode() == roster.format("7,5")


def test_a_shared_name_with_no_id_is_never_guessed(week):
    time = "Feb 5, 2026 135 PM/lab.ipynb"
    names = ["Kim Lee", "Kim Lee", "Cut Short", "Cut Short", "dropped Synthetic Absent"]
    week.grade({f"{id}-5 - {name} - {time}": TEN for id, name in enumerate(names, 1)})
    said, file = week.export(BRIGHTSPACE_ROSTER.format(*BLANK))
    assert said.status == 1 and file.decode() == BRIGHTSPACE_ROSTER.format(*BLANK)
    assert "could be kim (Kim Lee) or kl1 (Kim Lee)" in said.out and "one of 2 who fit" in said.out


def test_files_named_by_login_find_their_rows(week):
    week.grade({"kl1.ipynb": TEN, "0013.ipynb": FOUR, "nobody.ipynb": SIX, "12.ipynb": SIX})
    said, file = week.export(CANVAS_ROSTER.format(*BLANK))
    assert file.decode() == CANVAS_ROSTER.format(20, "", 8)
    assert "nobody: Left out, since this student is not in the roster. Their mark: 6" in said.out
    assert "12: Left out, since this student could be" in said.out


def test_an_excuse_stays_and_a_replaced_mark_is_counted(week):
    week.grade(CANVAS)
    said, file = week.export(CANVAS_ROSTER.format("EX", "3.00", "8.00"))
    assert file.decode() == CANVAS_ROSTER.format("EX", 12, 8)
    assert "1 of these replace a different mark" in said.out


def test_an_unsure_column_lists_the_candidates(week):
    week.grade(CANVAS)
    roster = CANVAS_ROSTER.replace("Lab 210", "Lab 21 quiz")
    said, file = week.export(roster.format(*BLANK))
    assert (said.status, file) == (2, False)
    assert said.err.endswith("--column:\n  Lab 21 (71)\n  Lab 21 quiz (72)\n")
    for column in ("lab 21", "71", "Lab 21 (71)"):
        file = week.export(roster.format(*BLANK), "--column", column)[1]
        assert file.decode() == roster.format(20, 12, 8)


def test_a_roster_that_does_not_fit_writes_nothing(week):
    week.grade(CANVAS)
    roster = CANVAS_ROSTER.format(*BLANK)
    for text, options, complaint in [
        ("", [], "no header"),
        (b"PK\x03\x04", [], "as CSV"),
        (MOODLE_ROSTER, ["--format", "canvas"], "looks like --format moodle"),
        (MOODLE_ROSTER, [], "none of the students"),
        (roster, ["--column", "ID"], "--column"),
        (roster.replace("20.00", "0.00"), [], "--out-of"),
        (roster.replace("20.00", '"1,000"'), [], "--out-of"),
        (roster.replace('"Lee, Kim",12', "Lee, Kim,12"), [], "more cells than the header"),
        (roster[: roster.index("Ruiz")], [], "line 6"),
    ]:
        said, file = week.export(text, *options)
        assert (said.status, file) == (2, False) and complaint in said.err


def test_nothing_a_student_typed_becomes_a_formula(week):
    week.grade({"=1+1.ipynb": TEN, "@cmd_7_assignsubmission_file/+x.ipynb": CUT_SHORT})
    for format in ("csv", "canvas", "moodle", "blackboard", "brightspace"):
        cells = [cell for row in week.rows("--format", format) for cell in row.values()]
        assert {"'=1+1", "'@cmd"} & set(cells)
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize(
    "heading",
    ["Lab 1", "LAB01", "Lab #1 - n-grams", "Week 2: lab_1", "Text As Data", "HW 3: text as data"],
)
def test_a_column_is_found_by_number_or_title(heading):
    assert is_about(heading, "lab01", "Text as data")


@pytest.mark.parametrize(
    "heading",
    [
        "Lab 10",
        "Lab 11",
        "Lab 1.5",
        "Lab 1b",
        "Pre-lab 1",
        "Quiz 1",
        "Collab 1",
        "Text as Data exam",
        "",
    ],
)
def test_another_column_is_not(heading):
    assert not is_about(heading, "lab01", "Text as data")


def test_without_receipts_a_username_is_never_cut_down_to_a_classmates(week):
    names = ["k_lee", "zoë.o"]
    week.grade({blackboard(name).replace("Lab 21", "Week_two"): FOUR for name in names})
    roster = BLACKBOARD_ROSTER.replace("k_lee", "other")
    said, file = week.export(roster.format(*BLANK))
    assert file.decode() == roster.format("", "", 8) and "not in the roster" in said.out


def test_the_points_are_found_in_any_order_of_columns(week):
    week.grade(CANVAS)
    roster = "Lab 21 (71),ID,Student\n20,,Points Possible\n{},12,Kim\n"
    assert week.export(roster.format(""))[1].decode() == roster.format(12)


@pytest.mark.parametrize(
    ("numbers", "marks"), [((12, 11, 15), (20, 12, 8)), ((10, 11, 14), ("", "", 8))]
)
def test_brightspaces_numbers_tell_namesakes_apart_only_if_most_are_the_rosters(
    week, numbers, marks
):
    class_ = zip(numbers, ["Kim Lee", "Kim Lee", "Zoë O'Néill-Ruiz"], [TEN, SIX, FOUR], strict=True)
    week.grade({f"{n}-5 - {name} - Feb 5, 2026 135 PM/{FILE}": work for n, name, work in class_})
    file = week.export(BRIGHTSPACE_ROSTER.format(*BLANK))[1]
    assert file.decode() == BRIGHTSPACE_ROSTER.format(*marks)


def test_a_first_name_is_not_taken_for_a_classmates_username(week):
    week.grade({f"7-5 - kim de Ruiz - Feb 5, 2026 135 PM/{FILE}": FOUR})
    roster = BRIGHTSPACE_ROSTER.replace("O'Néill-Ruiz,Zoë", "de Ruiz,kim")
    assert week.export(roster.format(*BLANK))[1].decode() == roster.format("", "", 8)


def test_a_file_sent_again_may_name_its_student_as_an_override_does(week):
    week.grade(BRIGHTSPACE)
    again = {"again.ipynb": TEN}
    assert "could be 11 (Kim Lee) or 12" in week.grade(again, "--student", "Kim Lee", day=2).err
    week.grade(again, "--student", "cut short", day=2)
    week.grade(again, "--student", "kim", day=2)
    assert week.marks() == {"11": 10, "12": 10, "13": 4, "14": 10}
    assert "as a new student's work" in week.grade(again, "--student", "41", day=2).err
