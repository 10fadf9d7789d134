"""One student under different IDs in different labs."""

import pytest

from tests.course.week import FOUR, SIX, TEN, moodle, worksheet

CANVAS = {"doeann_11_901_x.ipynb": TEN, "roebo_12_902_x.ipynb": SIX}
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
"Doe, Ann",11,s1,adoe1,A
"Roe, Bo",12,s2,broe2,A
"Poe, Cy",13,s3,cpoe3,A
"""


def with_emails(*rows):
    lines = worksheet(*((id, name, group, "-") for id, name, group, _ in rows)).splitlines()
    cells = ["Email address", *(email for *_, email in rows)]
    return "".join(f"{line},{cell}\n" for line, cell in zip(lines, cells, strict=True))


def test_an_id_from_elsewhere_withholds_the_totals_that_it_could_raise(weeks):
    one, two, _ = weeks
    one.grade(CANVAS)
    two.grade({"adoe1.ipynb": FOUR, "12.ipynb": SIX})
    assert one.term("lab22", "total") == {"11": "ungraded,", "12": "6,60", "adoe1": "4,"}
    assert "adoe1: Who this is" in one.on_the_course("status").out
    one.configure('[students.11]\nalso = ["adoe1"]')
    assert one.term("lab22", "total") == {"11": "4,70", "12": "6,60"}


def test_a_roster_tells_the_course_everyones_ids(weeks):
    one, two, three = weeks
    one.grade(CANVAS)
    one.record_roster(ROSTER)
    two.grade({"adoe1.ipynb": FOUR, "s2.ipynb": SIX, "cpoe3.ipynb": TEN})
    three.grade({"poecy_13_903_x.ipynb": TEN})
    assert one.term("lab21", "lab22") == {"11": "10,4", "12": "6,6", "13": "missing,10"}
    facts = one.facts()
    one.record_roster(ROSTER)
    assert one.facts() == facts


def test_a_name_that_only_one_student_has_links_two_platforms(weeks):
    one, two, _ = weeks
    one.grade(CANVAS)
    two.grade({"Ann Doe.ipynb": FOUR, "roe_bo.ipynb": SIX})
    assert one.term("total") == {"11": "70", "12": "60"}


def test_moodles_numbers_link_nobody_and_its_namesakes_need_their_addresses(weeks):
    one, two, _ = weeks
    one.grade({moodle("Ann Doe", 1): TEN, moodle("Kim Lee", 2): SIX, moodle("Kim Lee", 3): FOUR})
    two.grade({moodle("Ann Doe", 3): SIX, moodle("Kim Lee", 1): TEN, moodle("Kim Lee", 2): FOUR})
    totals = one.term("total")
    assert totals.pop("Ann Doe") == "80" and list(totals.values()) == [""] * 4
    emails = [f"{name}@example.edu" for name in ("ann", "kim1", "kim2")]
    names = ["Ann Doe", "Kim Lee", "Kim Lee"]
    for week, ids in ((one, [1, 2, 3]), (two, [3, 2, 1])):
        week.record_roster(with_emails(*zip(ids, names, [""] * 3, emails, strict=True)))
    assert one.term("total") == dict(zip(emails, ["80", "50", "70"], strict=True))


def test_a_platforms_group_holds_totals_back_until_its_members_are_known(weeks):
    one, two, _ = weeks
    one.configure('[students."Ann Doe"]\nextra_days = 1')
    one.grade({moodle("Ann Doe", 1): TEN, moodle("Bo Roe", 2): SIX})
    two.grade({moodle("Team A", 1): FOUR})
    assert one.term("lab22", "total") == {"Ann Doe": "ungraded,", "Bo Roe": "ungraded,"}
    two.record_roster(worksheet((7, "Ann Doe", "Team A", "-"), (8, "Bo Roe", "Team A", "-")))
    assert one.term("lab22", "total") == {"Ann Doe": "4,70", "Bo Roe": "4,50"}


def test_two_pieces_of_work_for_one_lab_are_not_chosen_between(weeks):
    one = weeks[0]
    one.configure('[students.ann]\nalso = ["a1"]')
    one.grade({"ann.ipynb": TEN, "a1.ipynb": SIX})
    assert "under both a1 and ann" in one.export(labs=())[0].out
    one.configure('[students.ann]\nalso = ["a1"]\n[students.a1]')
    assert "are one student" in one.on_the_course("status").err


def test_a_mistyped_student_is_listed(week):
    week.configure("[students.anne]\nextra_days = 2")
    week.grade({"ann.ipynb": TEN})
    assert "anne: course.toml names them, but no work" in week.on_the_course("status").out


def test_a_student_number_that_is_anothers_canvas_id_joins_nobody(weeks):
    one, two, _ = weeks
    one.configure("[students.12]\nextra_days = 1")
    one.grade(CANVAS)
    one.record_roster(ROSTER.replace("s1", "12").replace("s3", "11"))
    two.grade({"adoe1.ipynb": FOUR})
    assert one.term("total") == {"11": "70", "12": "30"}


def test_a_changed_surname_is_not_taken_for_a_group(weeks):
    one, two, _ = weeks
    one.grade(CANVAS)
    two.grade({"smithann_11_903_x.ipynb": FOUR})
    assert one.term("total") == {"11": "70", "12": "30"}


@pytest.mark.parametrize("group", ["Project Group 1", "Red Pandas"])
def test_canvas_groups_members_are_not_taken_for_missing(weeks, group):
    one, two, _ = weeks
    one.grade(CANVAS)
    two.grade({f"{group.replace(' ', '').lower()}_11_903_x.ipynb": FOUR})
    assert one.term("total") == {"11": "", "12": ""}
    members = ["canvas_user_id,name,sections,group_name"]
    members += [f"{row},A,{group}" for row in ("11,Ann Doe", "12,Bo Roe")]
    two.record_roster("\n".join(members))
    assert one.term("total") == {"11": "70", "12": "50"}
