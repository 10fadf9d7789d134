"""A course's own text and documents, in place of ours."""

import csv
import hashlib
import http.server
import io
import json
import random
import threading
from functools import partial

import pytest

from benchmarks.labs import execute
from grader.build.notebooks import Build
from grader.course.contents import content_to_grade
from grader.course.creating import create_course
from grader.course.folder import open_course
from grader.course.own_data import prepare_data
from grader.course.own_text import corpus
from grader.course.own_topics import documents
from grader.course.releasing import release
from grader.course.settings import OwnTable
from grader.errors import UsageError
from grader.labs import measuring
from grader.labs.reading import read_lab
from grader.marking.exam import load_exam
from grader.runtime.judging import Check
from grader.runtime.probes import Probe
from tests.marking.support import graded
from tests.support import ROOT

STAND_IN = ROOT.parent / "shared/data/arxiv_topics_rebuild.csv.gz"
OWN = OwnTable(file="mine.csv", text="Body", label="Kind")
WORDS = {"Soups": "broth leek simmer ladle", "Cakes": "sugar crème whisk oven"}


def synthetic_rows(count=120):
    rng, common = random.Random(0), "the a with and of, for it is very".split()
    kinds = [list(WORDS)[i % 2] for i in range(count)]
    return [
        [str(i), " ".join(rng.choices(WORDS[k].split() + common, k=14)), k]
        for i, k in enumerate(kinds)
    ]


def as_csv(rows, header=("Id", "Body", "Kind"), before=(), **options):
    csv.writer(text := io.StringIO(), **options).writerows([*before, header, *rows])
    return text.getvalue()


def synthetic_text():
    rng, words = (
        random.Random(0),
        [f"{a}{b}{c}" for a in "bdkmt" for b in "aeiou" for c in ("", "l", "rn", "st")],
    )
    sentences = (
        " ".join(rng.choices(words, range(100, 0, -1), k=7)).capitalize() for _ in range(900)
    )
    return ".\n".join(sentences)


def read(tmp_path, content):
    (path := tmp_path / "mine.csv").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return documents(path, OWN)


ROWS = synthetic_rows()


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS, delimiter=";"),
        as_csv(ROWS, delimiter="\t").encode("utf-16"),
        as_csv(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        as_csv(ROWS).encode("cp1252"),
        as_csv(ROWS).replace(" ", "\u00a0").replace("è", "e\u0300"),
        as_csv(ROWS, header=("id", " BODY ", "kind"), before=[["Recipes, 2027"], []]),
        as_csv([*ROWS[::-1], [], ["", "", ""], ["Id", "Body", "Kind"], ROWS[0]]),
        as_csv([[*ROWS[0][:2], " soups "], *ROWS[1:]]),
    ],
    ids=range(8),
)
def test_a_table_as_people_save_it_gives_the_same_documents(tmp_path, content):
    clean = read(tmp_path, as_csv(ROWS))
    assert [split for _, _, split in clean].count("train") == 84
    assert read(tmp_path, content) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (as_csv(ROWS[:20]), "too few rows: 20"),
        (as_csv(synthetic_rows(200)[::2]), "only one class"),
        (as_csv([*ROWS, ["", "pie", "Pies"]]), "the class 'Pies' has too few rows"),
        (as_csv([[i, text, i] for i, text, _ in ROWS]), "120 classes"),
        (as_csv(ROWS, header=("Id", "Text", "Kind")), "no column 'Body'. .* 'Id', 'Text', 'Kind'"),
        (as_csv([*ROWS[:3], ["9", "leek", " broth", "Soups"], *ROWS]), "line 5, has more cells"),
        (b"PK\x03\x04", "not plain text"),
    ],
    ids=range(7),
)
def test_a_table_that_will_not_do_gets_a_message_that_names_the_cause(tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, content)


def test_a_text_is_the_same_from_any_editor_and_must_be_long_enough(tmp_path):
    text, path = f"Café — {synthetic_text()}\n", tmp_path / "mine.txt"
    for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
        path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert corpus(path) == text
    path.write_text("Too short.")
    with pytest.raises(UsageError, match="10 characters"):
        corpus(path)


def course_with(folder, settings):
    path = create_course(folder).folder / "course.toml"
    path.write_text(f"{settings}\n{path.read_text()}")
    prepare_data(course := open_course(folder))
    return course


def test_time_limits_on_the_real_data_grow_with_a_larger_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "mine.txt").write_text("Three words more.\n" * 170_000)
    lab = read_lab(course_with(tmp_path, 'corpus = "mine.txt"').content, "lab01")
    check = Check("f", [], [], seconds=5, growth=lab.growth)
    assert [check.limit(Probe("", "", figure=figure)) for figure in ("", "real")] == [5, 15]


@pytest.mark.thorough
def test_lab01_runs_and_grades_on_a_courses_own_data_and_says_nothing_of_ours(tmp_path):
    (tmp_path / "mine.csv").write_text(as_csv(ROWS), "utf-8")
    (tmp_path / "mine.txt").write_text(synthetic_text())
    topics = 'topics = { file = "mine.csv", text = "Body", label = "Kind" }'
    course = course_with(tmp_path, f'corpus = "mine.txt"\n{topics}')
    _, *data = release(course, "lab01", workshop=True, data=False).files
    assert sorted(path.suffix for path in data) == [".json", ".txt"]

    recorded = json.loads((tmp_path / "data/baselines.json").read_text())["lab01"]
    assert recorded["documents"]["value"] == [84, 12, 24]
    build = Build(read_lab(course.content, "lab01"))
    prose = " ".join(
        c["source"] for c in build.notebook("workshop")["cells"] if c["cell_type"] == "markdown"
    )
    assert [
        w for w in ("Shakespeare", "Jackets", "review", "225,598", "12.09", "6,463") if w in prose
    ] == []
    assert set(execute(build.notebook("instructor"), strict=True).figures) == set(recorded)
    exam = load_exam(content_to_grade(course, "lab01"), "lab01", course.seed)
    assert graded(exam, build.text("instructor"))["score"] == 10

    settings = tmp_path / "course.toml"
    settings.write_text(settings.read_text().split("\n", 2)[2])
    content = content_to_grade(open_course(tmp_path), None)
    assert content.datasets()["reviews"].title.startswith("Women's")


@pytest.mark.skipif(not STAND_IN.exists(), reason="the arXiv stand-in is not beside the checkout")
def test_arxiv_from_a_loopback_server_gives_the_stand_ins_figures(tmp_path, monkeypatch):
    digest = hashlib.sha256(STAND_IN.read_bytes()).hexdigest()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("TEXT_AS_DATA_CACHE", str(tmp_path / "cache"))
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=STAND_IN.parent)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "data").mkdir()
        (tmp_path / "data/datasets.toml").write_text(
            f'[arxiv]\ntitle = "arXiv"\nfile = "arxiv.csv.gz"\nsha256 = "{digest}"\n'
            f'url = "http://127.0.0.1:{server.server_port}/{STAND_IN.name}"'
        )
        lab = read_lab(course_with(tmp_path, 'topics = "arxiv"').content, "lab01")
        found = {name: figure["value"] for name, figure in measuring.measure(lab).items()}
        server.shutdown()
    assert (found["documents"], found["features"], found["best_C"]) == ([4800, 600, 1600], 13421, 1)
    assert found["logistic"] + found["naive_bayes"] == pytest.approx(
        [0.881, 0.881, 0.869, 0.869], abs=0.005
    )
