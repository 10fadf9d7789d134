import os
import zipfile
import zlib
from dataclasses import replace

import pytest

from grader.course.copies import Copies
from grader.course.creating import create_course
from grader.intake.uploads import find_uploads

# Of one length and one CRC-32, so a zip's directory cannot tell them apart.
ONE, OTHER = (b"#" * 200 + word for word in (b"plumless", b"buckeroo"))


@pytest.fixture
def course(tmp_path):
    return create_course(tmp_path / "course")


def zipped(course, data):
    path = course.folder.parent / "class.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo("ann.py"), data, zipfile.ZIP_DEFLATED)
    return path


def keep(course, path, **changes):
    """As one run does."""
    [upload], copies = find_uploads(path), Copies(course, "lab01")
    copy = copies.keep(replace(upload, **changes), "ann")
    copies.save_index()
    return copy


def test_a_file_that_the_course_has_is_not_unpacked_again(course):
    path = zipped(course, ONE)
    assert keep(course, path) == keep(course, path, open=lambda: pytest.fail("It was unpacked."))


def test_a_changed_file_with_the_same_name_date_size_and_checksum_is_new(course):
    assert zlib.crc32(ONE) == zlib.crc32(OTHER)
    copies = [keep(course, zipped(course, data)) for data in (ONE, OTHER, ONE)]
    assert [(course.folder / copy.path).read_bytes() for copy in copies] == [ONE, OTHER, ONE]


def test_a_copy_that_is_lost_or_damaged_is_written_again(course):
    path = zipped(course, ONE)
    kept = course.folder / keep(course, path).path
    kept.unlink()
    keep(course, path)
    assert kept.read_bytes() == ONE
    kept.write_bytes(OTHER)
    os.utime(kept, (0, 0))
    keep(course, path)
    assert kept.read_bytes() == ONE


@pytest.mark.parametrize("place", [lambda data: 40, lambda data: data.index(b"PK\1\2") + 16])
def test_damage_to_the_packed_bytes_or_their_checksum_is_still_found(course, place):
    keep(course, path := zipped(course, ONE))
    data = bytearray(path.read_bytes())
    data[place(data)] ^= 1
    path.write_bytes(data)
    assert keep(course, path).problem.startswith("could not be opened")


def test_a_damaged_index_is_as_good_as_none(course):
    first = keep(course, path := zipped(course, ONE))
    Copies(course, "lab01").index.write_bytes(b"[")
    assert keep(course, path) == first
