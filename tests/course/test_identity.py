"""No mark lands on the wrong student."""

import csv
import io
import zipfile

import pytest

from tests.course.week import FILE, FOUR, LAB, SIX, TEN, ZERO, moodle, worksheet, zipped

TEAMS = {moodle("Team A", 12): TEN, moodle("The Owls", 13): SIX}
MEMBERS = worksheet(
    (12, "Ann Doe", "Team C", "-"),
    (13, "Bo Roe", "The Owls", "-"),
    (21, "Cy Poe", "Team A", "-"),
    (22, "Di Loe", "Team A", "-"),
    (23, "Ed Moe", "The Owls", "-"),
)


def filled(file, column="Grade"):
    rows = csv.DictReader(io.StringIO(file.decode()))
    return [row[column] for row in rows]


def zipped_pages(week, platform="moodle"):
    """The total on each page of the zip, by the number that the platform reads in its name."""
    week.run("feedback")
    if not (path := week.folder / f"feedback/{LAB}_for_{platform}.zip").exists():
        return {}
    with zipfile.ZipFile(path) as archive:
        texts = {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}
    return {id: text.split('class="total">')[1].split(" ")[0] for id, text in texts.items()}


def test_a_moodle_groups_mark_and_page_reach_every_member_and_no_stranger(week):
    week.grade(TEAMS)
    assert not zipped_pages(week)
    said, file = week.export(MEMBERS)
    assert said.status == 0 and filled(file) == ["", "6", "10", "10", "6"]
    assert zipped_pages(week) == {"13": "6", "21": "10", "22": "10", "23": "6"}
    assert week.run("history", "Di Loe").out.startswith("12 (Team A)")
    rows = week.rows("--format", "moodle")
    assert {row["Identifier"][-2:]: row["Grade"] for row in rows} == zipped_pages(week)


def test_a_group_that_no_worksheet_has_explained_gets_no_participants_row(week):
    week.grade(TEAMS)
    said, file = week.export(None, "--format", "moodle")
    assert said.status == 1 and not filled(file, "Identifier")


def test_a_listed_groups_page_goes_to_no_participants_number(week):
    week.configure(f'labs.{LAB}.groups = "t"\n[groups.t]\n"Red Pandas" = ["ann", "bo"]')
    week.grade({moodle("Red Pandas", 12): TEN})
    assert not zipped_pages(week)


def test_names_that_could_be_groups_come_with_a_caution(week):
    week.grade({moodle("Red Pandas", 12): TEN})
    for said in week.export(None, "--format", "moodle")[0], week.run("feedback"):
        assert "If this is a group assignment" in said.out


def test_other_members_are_listed_and_an_export_never_records_them(week, tmp_path):
    (roster := tmp_path / "members.csv").write_text(MEMBERS)
    week.grade(TEAMS, "--roster", roster)
    pages = zipped_pages(week)
    roster.write_text(worksheet((90, "Fy Noe", "Team A", "-")))
    change = "gives the work to 90 (Fy Noe), not to 21 (Cy Poe), 22 (Di Loe)"
    assert change in week.export(roster.read_text())[0].out and zipped_pages(week) == pages
    assert change in week.run("grade", "--roster", roster).out and "90" in zipped_pages(week)


def test_a_member_is_not_taken_for_their_group_or_for_a_new_student(week, tmp_path):
    (roster := tmp_path / "members.csv").write_text(MEMBERS)
    week.grade(TEAMS, "--roster", roster)
    for said in (
        week.run("override", 21, 3, "--reason", "Absent"),
        week.run("extend", "Cy Poe", "2027-01-01"),
        week.grade({FILE: ZERO}, "--student", "Cy Poe", day=2),
    ):
        assert said.status == 2 and "Give its ID, 12." in said.err


def test_one_moodle_number_is_not_two_people(week):
    week.grade({moodle("Ann Doe", 1): TEN})
    said = week.grade({moodle("Bo Li", 1): ZERO}, day=2)
    assert said.status == 2 and "Ann Doe in one download and Bo Li" in said.err
    week.grade({moodle("Ann Roe", 1): SIX}, day=3)
    week.grade({moodle("Participant", 1): FOUR}, day=4)
    assert week.marks() == {"1": 4}


def test_groups_are_found_in_a_translated_worksheet_and_under_a_cleaned_name(week):
    week.grade({moodle("RD 1", 12): TEN, f"Standardgruppe_assignsubmission_file/{FILE}": SIX})
    roster = (
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung\n"
        "Teilnehmer/in12,Ann Doe,-,Standardgruppe,{},10\nTeilnehmer/in13,Bo Roe,-,R/D_1,{},10\n"
    )
    file = week.export(roster.format("", ""), "--column", "Bewertung")[1]
    assert file.decode() == roster.format(6, 10)


def test_a_canvas_groups_members_are_those_of_its_group_set(week, tmp_path):
    (groups := tmp_path / "groups.csv").write_text(
        "name,canvas_user_id,user_id,login_id,sections,group_name\n"
        '"Doe, Ann",11,,ad,A,Team A\n"Roe, Bo",12,,br,A,Team A\n"Poe, Cy",13,,cp,A,Team B\n'
    )
    roster = 'Student,ID,Lab 21 (5)\n"Doe, Ann",11,{}\n"Roe, Bo",12,{}\n"Poe, Cy",13,\n'
    week.grade({f"teama_11_901_{FILE}": SIX}, "--roster", groups)
    week.export(roster.replace('"Roe, Bo",12,{}\n', "").format(""))  # one section's
    assert week.export(roster.format("", ""))[1].decode() == roster.format(6, 6)


def test_a_canvas_groups_latest_file_counts_whichever_member_it_is_named_for(week, tmp_path):
    (groups := tmp_path / "groups.csv").write_text(
        "name,canvas_user_id,sections,group_name\nAnn Doe,11,A,Team A\nBo Roe,12,A,Team A\n"
    )
    week.grade({f"teama_12_901_{FILE}": SIX}, "--roster", groups)
    week.grade({f"teama_11_950_{FILE}": TEN}, "--roster", groups, day=2)
    roster = 'Student,ID,Lab 21 (5)\n"Doe, Ann",11,{}\n"Roe, Bo",12,{}\n'
    said, file = week.export(roster.format("", ""))
    assert file.decode() == roster.format(10, 10) and "later file came under another" in said.out


def test_an_id_whose_name_disagrees_gets_neither_the_row_nor_the_page(week):
    week.grade({moodle("Ann Doe", 12): TEN, moodle("Bo Roe", 13): SIX})
    said, file = week.export(worksheet((12, "Ann Poe", "", "-"), (13, "Roe, Bo", "", "-")))
    assert said.status == 1 and filled(file) == ["", "6"]
    assert "has the ID of 12 (Ann Poe), but another name. Their mark: 10" in said.out
    assert zipped_pages(week) == {"13": "6"}
    week.export(worksheet((12, "Ann Doe", "", "-")))
    assert zipped_pages(week) == {"12": "10", "13": "6"}


def test_anonymous_marking_has_no_name_to_disagree(week):
    week.grade({moodle("Participant", 12): TEN})
    assert filled(week.export(worksheet((12, "Ann Doe", "", "-")))[1]) == ["10"]


@pytest.mark.parametrize(
    "name",
    [
        FILE,
        "Copy of lab21 (1).ipynb",
        "Kopie van lab21.ipynb",
        f"{FILE} 的副本.ipynb",
        "fixed.ipynb",
    ],
)
def test_folders_that_each_hold_the_handouts_name_are_their_students(week, tmp_path, name):
    for student, text in (("ana", TEN), ("ben", ZERO)):
        (folder := tmp_path / student).mkdir()
        (folder / name).write_text(text)
        (folder / "notes.pdf").write_text("%PDF")
        assert week.run("grade", folder, "--no-sandbox").status == 0
    week.run("grade", zipped(tmp_path / "cy.zip", {name: FOUR}), "--no-sandbox")
    assert week.marks() == {"ana": 10, "ben": 0, "cy": 4}


def test_a_file_with_nobodys_name_is_a_question(week, tmp_path):
    (folder := tmp_path / "Downloads").mkdir()
    (folder / FILE).write_text(TEN)
    for path in (folder, folder / FILE):
        said = week.run("grade", path, "--no-sandbox")
        assert said.status == 2 and "--student" in said.err
    said = week.grade({FILE: TEN, "ann.ipynb": SIX, "lab21_4711.ipynb": FOUR})
    assert said.status == 1 and f"{FILE}: Any student might" in said.out
    week.run("grade", folder, "--no-sandbox", "--student", "bo")
    assert week.marks() == {"ann": 6, "bo": 10, "lab21_4711": 4}


@pytest.mark.parametrize("serial", [901, 950])
def test_a_surname_that_changed_between_two_canvas_downloads_is_one_student(week, serial):
    week.grade({f"a/doeann_11_901_{FILE}": TEN, f"b/roeann_11_{serial}_{FILE}": TEN})
    assert week.marks() == {"11": 10}
    for name in ("Doe, Ann", "Roe, Ann"):
        assert week.export(f'Student,ID,Lab 21 (5)\n"{name}",11,\n')[0].status == 0


@pytest.mark.parametrize("word", ["poging", "Versuch", "tentative", "尝试", "lần thử"])
def test_blackboard_is_read_in_any_language(week, word):
    files = {}
    for login, text in (("ann", TEN), ("b_roe", SIX)):
        start = f"Lab 21_{login}_{word}_2026-02-05-12-00-00"
        files |= {f"{start}_{FILE}": text, f"{start}.txt": f"Naam: Synthetic ({login})\n"}
    assert week.grade(files).status == 0 and week.marks() == {"ann": 10, "b_roe": 6}


def test_own_names_that_end_in_a_time_are_not_blackboards(week):
    week.grade({f"{id}_nlp_saved_2026-02-05-12-00-00_x.ipynb": TEN for id in ("ann", "bo")})
    assert len(week.marks()) == 2
