import re
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.intake.submissions import find_sent, gather
from grader.platforms.downloads import Download
from grader.platforms.recognising import recognise

LAB = "lab01_text_as_data"
AT = "_attempt_2026-02-05-22-35-00"


@pytest.fixture
def download(tmp_path):
    def read(*names, called="download.zip", texts=None):
        with zipfile.ZipFile(tmp_path / called, "w") as archive:
            for name in (*names, *(texts or {})):
                archive.writestr(name, (texts or {}).get(name, "{}"))
        return {s.student: s for s in gather([tmp_path / called], LAB)}

    return read


def receipts(submission):
    """Latest first."""
    sent = find_sent([Path(submission.uploads[0].parts[0])], LAB)
    return [one.receipt for one in reversed(sent) if one.student.id == submission.student]


def first_receipt(submission):
    return receipts(submission)[0]


@pytest.mark.parametrize(
    ("path", "platform", "id", "name", "time"),
    [
        ("doeann_12_345_lab.ipynb", "canvas", "12", "doeann", None),
        ("o_neil-díaz_LATE_12_345_my_1_2_lab-1.ipynb", "canvas", "12", "o_neil-díaz", None),
        ("_12_345_lab.ipynb", "canvas", "12", "", None),
        ("unzipped/doeann_12_345_lab", "canvas", "12", "doeann", None),
        ("doeann_12_text.html", "canvas", "12", "doeann", None),
        ("LATE_anon_x7Qz2_345_lab.ipynb", "canvas", "anon_x7Qz2", "", None),
        ("李 明_7_assignsubmission_file/a_1_2_b.ipynb", "moodle", "7", "李 明", None),
        ("A_2 O'B_7_assignsubmission_file_/lab.ipynb", "moodle", "7", "A_2 O'B", None),
        ("Zoe\u0308 B_7_assignsubmission_file_lab.ipynb", "moodle", "7", "Zoë B", None),
        (f"Lab 1_adoe{AT}_lab.ipynb", "blackboard", "adoe", "", "02-05 22:35"),
        (f"NLP_Lab_1_a_doe{AT}_lab.ipynb", "blackboard", "a_doe", "", "02-05 22:35"),
        (f"Lab_1_20417{AT}_x_1_2_y.ipynb", "blackboard", "20417", "", "02-05 22:35"),
        (
            "5-9 - Ann Doe - Feb 5, 2026 1035 PM/lab.ipynb",
            "brightspace",
            "5",
            "Ann Doe",
            "02-05 22:35",
        ),
        (
            "5-9 - adoe Ann Doe - Feb 5, 2026 1205 AM - x.py",
            "brightspace",
            "5",
            "Ann Doe",
            "02-05 00:05",
        ),
        (
            "5-9 - A B-C 1004 - Sept 5, 2026 1205 PM/x.py",
            "brightspace",
            "5",
            "A B-C",
            "09-05 12:05",
        ),
        (
            "5-9 - de la Cruz - 5 February 2026 905 AM/x.py",
            "brightspace",
            "5",
            "de la Cruz",
            "02-05 09:05",
        ),
        ("5-9 - Ann_Mae Doe - 5 maja 2026 2235/x.py", "brightspace", "5", "Ann_Mae Doe", None),
        (
            "5-9 - a_doe Ann Doe - 5 mai 2026 2235/x.py",
            "brightspace",
            "5",
            "Ann Doe",
            "05-05 22:35",
        ),
        ("5-9 - Ann Doe - 5 févr. 2026 2235/x.py", "brightspace", "5", "Ann Doe", "02-05 22:35"),
    ],
)
def test_a_name_gives_the_student_and_the_time(download, path, platform, id, name, time):
    [submission] = download(path).values()
    sender, submitted = submission.sender, first_receipt(submission).submitted
    assert (sender.platform, sender.id, sender.name) == (platform, id, name)
    assert (submitted and f"{submitted:%m-%d %H:%M}") == time


def test_a_single_file_or_folder_of_a_download_is_recognised(tmp_path):
    (folder := tmp_path / "Ann Doe_7_assignsubmission_file").mkdir()
    for path in (folder / "lab.ipynb", tmp_path / "doeann_7_345_lab.ipynb"):
        path.write_text("{}")
        assert [s.student for s in gather([path], LAB)] == ["7"]
    assert [s.student for s in gather([folder], LAB)] == ["7"]


@pytest.mark.parametrize(
    "names",
    [
        ["ana_2026_10_lab.ipynb", "bo_2026_10_lab.ipynb"],
        ["lab01_2026_10_ana.ipynb", "lab01_2026_11_bo.ipynb"],
        ["ana.ipynb", "bo.ipynb"],
        ["ana.ipynb", "bo.ipynb", "cy_2026_10_lab.ipynb"],
    ],
)
def test_names_that_only_look_like_canvas_keep_their_stems(download, names):
    found = download(*names, called="nlp_224_2026_work.zip")
    assert list(found) == [name.removesuffix(".ipynb") for name in names]


def test_canvas_orders_files_by_number_and_keeps_late_with_its_file(download):
    [ann] = download("doe_12_999_b.ipynb", "doe_LATE_12_1000_a.ipynb").values()
    assert [receipt.marked_late for receipt in receipts(ann)] == [True, False]


@pytest.mark.parametrize(
    "inner", ["x_99_1_lab.ipynb", "B_99_assignsubmission_file/a.ipynb", f"L_99{AT}_a.ipynb"]
)
@pytest.mark.parametrize("outer", ["doe_12_345_w.zip", "Doe_12_assignsubmission_file/w.zip"])
def test_a_name_inside_a_students_zip_cannot_claim_a_classmate(download, tmp_path, outer, inner):
    download(inner, called="inner.zip")
    other = outer.replace("12", "13").replace(".zip", ".ipynb")
    assert list(download(other, texts={outer: (tmp_path / "inner.zip").read_bytes()})) == [
        "12",
        "13",
    ]


def test_strays_are_dropped_unless_they_could_be_work(download):
    names = "doe_12_345_lab.ipynb", "index.html", "notes.pdf", "__MACOSX/._x", "emailed.ipynb"
    assert list(download(*names)) == ["12", "emailed"]


def test_blackboards_receipt_settles_the_username_and_is_not_work(download):
    texts = {
        f"Week_two_a_doe{AT}.txt": "Name: Ann Doe (a_doe)\r\nAssignment: Week_two\r\n",
        f"Week_two_cy{AT}.txt": "Name: Cy Doe (cy)\n",
    }
    found = download(f"Week_two_a_doe{AT}_lab.ipynb", f"Week_two_b_roe{AT}_lab.ipynb", texts=texts)
    assert {id: (s.sender.name, len(s.uploads)) for id, s in found.items()} == {
        "a_doe": ("Ann Doe", 1),
        "b_roe": ("", 1),
        "cy": ("Cy Doe", 1),
    }


def test_brightspace_students_who_share_the_first_number_stay_apart(download):
    found = download(
        *(f"9-{n} - {w} - Feb 5, 2026 1035 PM/a.py" for n, w in enumerate(["A B", "C D"]))
    )
    assert list(found) == ["9-0", "9-1"]


GRADESCOPE = """\
submission_1:
  :submitters:
  - :name: Ann Doe
    :sid: 007
    :email: ann@example.com
  - :name: Bo Roe
    :sid:
    :email: bo@example.com
  :created_at: 2026-02-05 22:35:00.123456000 -08:00
  :history: !ruby/object:Array []
"""


def test_gradescope_gives_each_member_of_a_group_its_files(download):
    found = download("e/submission_1/lab.ipynb", texts={"e/submission_metadata.yml": GRADESCOPE})
    assert list(found) == ["007", "bo@example.com"]
    assert first_receipt(found["007"]).submitted == datetime(2026, 2, 6, 6, 35, 0, 123456, UTC)


def test_damaged_gradescope_metadata_is_named(download):
    with pytest.raises(UsageError, match=r"submission_metadata\.yml cannot be read"):
        download("submission_1/lab.ipynb", texts={"submission_metadata.yml": "[: oops"})


def test_two_platforms_with_one_id_are_not_taken_for_one_student(download):
    with pytest.raises(UsageError, match="may be two people"):
        download("doe_12_345_lab.ipynb", "Roe_12_assignsubmission_file/lab.ipynb")


@settings(max_examples=60)
@given(
    st.text(st.characters(categories=["L"], include_characters=" '-_"), min_size=1, max_size=20),
    st.integers(1, 10**9),
    st.text(st.characters(categories=["L", "N"], include_characters=" ()-_"), max_size=20),
    st.sampled_from(
        [
            "{name}_{id}_77_{file}",
            "{name}_{id}_assignsubmission_file_{file}",
            "{id}-3 - {name} - Feb 5, 2026 1035 PM - {file}",
        ]
    ),
)
def test_the_id_is_found_whatever_the_student_and_the_file_are_called(name, id, file, pattern):
    parts = "d.zip", pattern.format(name=name, id=id, file=f"{file}.ipynb")
    [sent] = recognise(Download({parts: bytes}, lambda n: bool(re.match(r"lab\d", n))))
    assert sent.student.id == str(id)


def test_a_file_named_as_by_another_platform_is_still_its_senders(download):
    names = [f"doe_12_345_Lab_x{AT}_lab.ipynb", "roe_13_346_lab.ipynb"]
    assert list(download(*names)) == ["12", "13"]


def test_a_name_in_lower_case_is_no_username_where_the_others_have_none(download):
    names = ["kim lee Jr.", "Ann Doe", "Zoë Ruiz"]
    found = download(*(f"{i}-9 - {n} - Feb 5, 2026 905 AM/x.py" for i, n in enumerate(names)))
    assert [(s.sender.name, s.sender.username) for s in found.values()] == [(n, "") for n in names]


@pytest.mark.parametrize(
    ("date", "read"),
    [
        ("20 déc. 2026 2235", "2026-12-20 22:35"),
        ("5 juil. 2026 0935", "2026-07-05 09:35"),
        ("5. März 2026 2235", "2026-03-05 22:35"),
        ("5 de ene. de 2026 1035 p. m.", "2026-01-05 22:35"),
        ("20.12.2026 2235", "2026-12-20 22:35"),
        ("05.12.2026 2235", None),
        ("5 jui 2026 2235", None),
        ("5. marraskuuta 2026 2235", None),
    ],
)
def test_a_brightspace_date_is_read_only_if_it_has_one_meaning(download, date, read):
    [ann] = download(f"4711-987 - Ann Doe - {date}/lab.ipynb").values()
    [time] = [receipt.submitted for receipt in receipts(ann)]
    assert (time and f"{time:%Y-%m-%d %H:%M}") == read
