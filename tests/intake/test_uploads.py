import io
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.intake import uploads
from grader.intake.submissions import gather
from grader.intake.uploads import Unreadable, find_uploads

LAB = "lab01_text_as_data"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def contents(path):
    """Each file's bytes, or the reason that it is refused."""

    def read(upload):
        try:
            return upload.read()
        except Unreadable as error:
            return str(error)

    return {"/".join(upload.parts[1:]): read(upload) for upload in find_uploads(path)}


def saved(tmp_path, data):
    (tmp_path / "class.zip").write_bytes(data)
    return tmp_path / "class.zip"


def test_junk_is_ignored_and_students_own_zips_are_opened(tmp_path):
    junk = [
        "__MACOSX/._a.ipynb",
        ".DS_Store",
        "a/.ipynb_checkpoints/a-checkpoint.ipynb",
        "Thumbs.db",
    ]
    files = dict.fromkeys(junk, "") | {"a.ipynb": "A", "b.zip": zipped({"work\\é.ipynb": "B"})}
    assert contents(saved(tmp_path, zipped(files))) == {"a.ipynb": b"A", "b.zip/work/é.ipynb": b"B"}


def test_a_path_in_a_zip_cannot_leave_its_folder(tmp_path):
    path = saved(tmp_path, zipped({"../../up.ipynb": "A", "/etc/root.ipynb": "B"}))
    assert contents(path) == {"up.ipynb": b"A", "etc/root.ipynb": b"B"}
    assert list(tmp_path.iterdir()) == [path]


def test_each_limit_refuses_that_file_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "FILE_LIMIT", uploads.MB)
    monkeypatch.setattr(uploads, "INNER_ZIP_LIMITS", (20, 2 * uploads.MB))
    deep = b"text"
    for _ in range(6):
        deep = zipped({"in.zip": deep})
    files = {
        "fine.ipynb": "fine",
        "large.ipynb": "x" * 3 * uploads.MB,
        "many.zip": zipped({str(i): "" for i in range(21)}),
        "bomb.zip": zipped({str(i): "x" * 900_000 for i in range(3)}),
        "deep.zip": deep,
        "cut.zip": zipped({"a": "a"})[:40],
        "odd.zip": zipped({"a.ipynb": "a"}, zipfile.ZIP_BZIP2),
    }
    found = {
        name.split("/")[0]: said for name, said in contents(saved(tmp_path, zipped(files))).items()
    }
    assert found.pop("fine.ipynb") == b"fine"
    causes = [
        "limit of 1 MB",
        "limit of 20 files",
        "2 MB unpacked",
        "more than 3",
        "damaged zip",
        "unusual method",
    ]
    for said, cause in zip(found.values(), causes, strict=True):
        assert cause in said


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_a_link_or_a_pipe_is_not_followed(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "solution.ipynb").write_text("secret")
    (tmp_path / "in/link.ipynb").symlink_to(tmp_path / "solution.ipynb")
    os.mkfifo(tmp_path / "in/pipe.ipynb")
    assert set(contents(tmp_path / "in").values()) == {"is a link or a device, not a file"}


def test_a_missing_path_or_an_empty_folder_is_wrong_usage(tmp_path):
    for path in tmp_path / "absent", tmp_path:
        with pytest.raises(UsageError):
            gather([path], LAB)


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["s1.ipynb", "s2.ipynb.txt", "s3", "j.doe.py"], ["j.doe", "s1", "s2", "s3"]),
        (["s1.ipynb", "s1.py"], ["s1"]),
        (["s1/lab01.ipynb", "s2/renamed.ipynb", "s2/draft.ipynb"], ["s1", "s2"]),
        (["s1/lab01/lab01.ipynb", "s2/lab01/lab01.ipynb"], ["s1", "s2"]),
        (["s1/lab01.ipynb", "s1/Copy of lab01 (1).ipynb"], ["s1"]),
        (["week/s1.ipynb", "week/s2.ipynb"], ["s1", "s2"]),
        (["Section A/s1.ipynb", "Section A/s2.ipynb", "Section B/s3.ipynb"], ["s1", "s2", "s3"]),
        (["Tuesday 2pm/s1/lab01.ipynb", "sec001/s2/a.ipynb", "sec001/s2/b.ipynb"], ["s1", "s2"]),
        (["s1.ipynb", "late/s2.ipynb", "late/s3.ipynb"], ["s1", "s2", "s3"]),
        (["ann_sec2/one.ipynb", "ann_sec2/two.ipynb", "Mark/try.ipynb"], ["Mark", "ann_sec2"]),
        (["4711_late/one.ipynb", "4711_late/two.ipynb", "4712/try.ipynb"], ["4711_late", "4712"]),
        (["week/s1/lab01.ipynb", "week/s2/lab01.ipynb"], ["s1", "s2"]),
        (
            [f"{g}/{g}{i}.ipynb" for g in "ab" for i in range(5)],
            [f"{g}{i}" for g in "ab" for i in range(5)],
        ),
    ],
)
def test_a_student_is_named_by_their_file_or_their_folder(tmp_path, files, students):
    for name in files:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text("{}")
    for path in tmp_path / "in", saved(tmp_path, zipped(dict.fromkeys(files, "{}"))):
        assert [submission.student for submission in gather([path], LAB)] == students


def test_files_of_one_name_from_many_folders_are_not_one_students(tmp_path):
    paths = [tmp_path / student / "answers-mine.ipynb" for student in ("s1", "s2", "s3")]
    for path in paths:
        path.parent.mkdir()
        path.write_text("{}")
    assert [submission.student for submission in gather(paths, LAB)] == ["s1", "s2", "s3"]


def test_a_folder_that_may_hold_two_students_is_pointed_out(tmp_path, capsys):
    names = ["a/s1.ipynb", "a/s2.ipynb", "b/s3.ipynb", "b/s3 (1).ipynb", "b/draft.ipynb"]
    gather([saved(tmp_path, zipped(dict.fromkeys(names, "{}")))], LAB)
    [warning] = capsys.readouterr().err.splitlines()
    assert "s1, s2 are taken for attempts by one student, a" in warning


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), max_size=6), st.integers(0, 900)
)
def test_a_damaged_zip_never_raises(tmp_path_factory, changes, cut):
    data = bytearray(
        zipped({"a.ipynb": "text " * 30, "b.zip": zipped({"c.py": "x"}, zipfile.ZIP_STORED)})
    )
    for at, byte in changes:
        data[at % len(data)] = byte
    assert contents(saved(tmp_path_factory.mktemp("zip"), bytes(data[: 900 - cut // 2])))
