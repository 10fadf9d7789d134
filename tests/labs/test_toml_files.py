import re

import pytest

from grader.errors import GraderError
from grader.labs.content import FIGURES, MANIFEST, OWN_DATA
from grader.labs.figures import baselines_of
from grader.labs.reading import read_lab

TIDES = '[tides]\ntitle = "Sète"\nfile = "tides.csv"\n'
MEAN = 'mean = { label = "naïve mean", tolerance = 0.5 }\n'


def read(toy, file, text, encoding="utf-8"):
    folder = toy.folder("toy")
    (folder / "tides.csv").write_text("1,2")
    (folder / file).write_bytes(text.encode(encoding))
    lab = read_lab(toy, "toy")
    return lab.datasets, baselines_of(lab, {"mean": 20.0})


@pytest.mark.parametrize(("file", "text"), [(OWN_DATA, TIDES), (FIGURES, MEAN)])
def test_a_file_from_windows_is_read_the_same_or_its_encoding_is_named(toy, file, text):
    assert read(toy, file, text) == read(toy, file, text.replace("\n", "\r\n"), "utf-8-sig")
    for encoding in "utf-16", "cp1252":
        with pytest.raises(GraderError, match=f"{file} is not UTF-8 text"):
            read(toy, file, text, encoding)


@pytest.mark.parametrize("tolerance", ["0.5", '"2.5%"', '"2.5 %"'])
def test_a_tolerance_is_a_number_or_a_share(toy, tolerance):
    assert read(toy, FIGURES, MEAN.replace("0.5", tolerance))[1]["mean"]["tolerance"] == 0.5


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        (OWN_DATA, TIDES.replace('"Sète"', "“Sète”"), "Correct this line: title = “Sète”"),
        (OWN_DATA, TIDES + "members = [", "Correct this line: members = ["),
        (OWN_DATA, TIDES.replace("[tides]", ""), ":2: title is not a data set"),
        (OWN_DATA, TIDES.replace("[tides]", "[[tides]]"), "tides is not a data set"),
        (OWN_DATA, TIDES.replace('file = "tides.csv"', ""), "[tides] needs file"),
        (OWN_DATA, TIDES.replace('"tides.csv"', '["tides.csv"]'), "it is text in quotes"),
        (OWN_DATA, TIDES + 'private = "false"', "it is true or false"),
        (OWN_DATA, TIDES + 'megabytes = "2"', "it is a number"),
        (OWN_DATA, TIDES + 'members = "a.txt"', "it is a list of texts"),
        (OWN_DATA, TIDES + 'license = "MIT"', "unknown option 'license'"),
        (FIGURES, "mean = 0.5", "mean: this should be a table"),
        (FIGURES, MEAN.replace("label", "Label"), "there is no key 'Label'"),
        (FIGURES, MEAN.replace("0.5", "true"), "tolerance cannot hold True"),
        (FIGURES, MEAN.replace("0.5", "inf"), "tolerance cannot hold inf"),
        (FIGURES, MEAN.replace("0.5", "5%"), "Correct this line: mean ="),
        (FIGURES, 'mean = { data = ["tides"] }', "It is names in one text"),
        (FIGURES, 'mean = { settings = { n = "{{mean.n}}" } }', "is not a measured figure"),
    ],
)
def test_a_slip_is_named_with_its_file(toy, file, text, cause):
    with pytest.raises(GraderError, match=re.escape(cause)) as error:
        read(toy, file, text)
    assert file in str(error.value)


def test_a_courses_shared_data_sets_are_checked_too(toy):
    (toy.roots[0] / MANIFEST).write_text(TIDES + 'private = "no"', "utf-8")
    with pytest.raises(GraderError, match="it is true or false"):
        read_lab(toy, "toy")
