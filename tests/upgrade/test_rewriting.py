"""Labs as version 0.1.0's `grader new` wrote them, from the archive of its sources."""

import json
import zipfile
from pathlib import Path

import pytest

from grader.audit.trial import audit
from grader.build.notebooks import Build
from grader.course.editions import keep_edition
from grader.course.folder import EDITIONS, open_course
from grader.labs import measuring
from grader.labs.content import BUNDLED, Content
from grader.labs.reading import read_lab
from grader.marking.assembling import assemble_exam
from grader.upgrade import rewriting
from tests.course.week import grader
from tests.marking.support import graded

OLD = zipfile.ZipFile(rewriting.ARCHIVE)
OLD_LABS = [f"lab0{n}" for n in range(7)]
# The figures that depended on the processor, so that each machine had to measure them.
BY_PROCESSOR = {
    "lab01": "mean_idf row_sum small_f1 bm25".split(),
    "lab05": "true_score confidence small_loss total_error gradient_length small_ece".split(),
}


def old_lab(course, name, like=None, measured=True):
    source = f"notebooks/source/{like}" if like else "notebooks/template"
    files = {f"notebooks/source/{name}/{f}.py": f"{source}/{f}.py" for f in ("lab", "checks")}
    files[f"notebooks/source/{name}/mistakes.py"] = f"{source}/mistakes.py"
    files[f"baselines/{name}.py"] = f"baselines/{like}.py" if like else f"{source}/baselines.py"
    own = f"baselines.{like} " if like else "notebooks.template.baselines "
    for target, original in files.items():
        text = OLD.read(original).decode().replace(own, f"baselines.{name} ")
        text = text.replace(f"{source.replace('/', '.')}.", f"notebooks.source.{name}.")
        (course / target).parent.mkdir(parents=True, exist_ok=True)
        (course / target).write_text(text, "utf-8")
    if like and measured:
        figures = json.loads(OLD.read("data/baselines.json"))[like]
        measuring.write(course / "data/baselines.json", name, figures)
    return course / "notebooks/source" / name


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def releases_and_grades(course, name):
    said = grader("release", name, "--course", course)
    assert said.status == 0, said.err
    said = grader(
        "grade", name, course / "source" / name, "--student", "s", "--json", "--course", course
    )
    [entry] = json.loads(said.out)["submissions"]
    assert {answer["status"] for answer in entry["answers"].values()} == {"passed"}


@pytest.fixture
def course(tmp_path):
    grader("init", tmp_path)
    return tmp_path


def test_a_new_lab_releases_grades_and_audits_and_its_old_files_are_kept(course):
    folder = old_lab(course, "stats")
    before = {
        p.relative_to(course).as_posix(): p.read_bytes() for p in course.glob("[nb]*/**/*.py")
    }
    releases_and_grades(course, "stats")
    assert {p.name for p in folder.glob("exercises/*")} == {"mean_of.py", "variance_of.py"}
    kept = zipfile.ZipFile(course / "labs.format-1.zip")
    assert {name: kept.read(name) for name in kept.namelist()} == before
    lab = read_lab(Content((course, BUNDLED)), "stats")
    assert [problem for finding in audit(lab) for problem in finding.problems] == []
    assert lab.content.baselines("stats")["mean"]["tolerance"] == 1e-4


def test_what_only_measure_knew_and_names_that_clash_survive(course):
    folder = old_lab(course, "stats")
    with (course / "baselines/stats.py").open("a") as file:
        file.write('    yield Figure("doubled", "twice it", mean_of([2, 6]) * 2, tolerance=0.5)\n')
    edit(folder / "lab.py", "The mean is", "Twice is {{doubled}}. The mean is")
    edit(folder / "mistakes.py", "rounds_down", "lists")
    releases_and_grades(course, "stats")
    [handout] = course.glob("release/stats/*.ipynb")
    assert "Twice is 8.0." in handout.read_text() and "measure()" not in handout.read_text()
    assert "The fraction is lost" in handout.read_text()


@pytest.mark.parametrize("like", OLD_LABS)
def test_a_copied_lab_builds_with_all_its_mistakes(course, like):
    folder = old_lab(course, "mine", like)
    count = (folder / "mistakes.py").read_text("utf-8").count("\n@mistake(")
    edit(folder / "lab.py", '    """Return', '    """Give')
    rewriting.upgrade_labs(course)
    build = Build(read_lab(Content((course, BUNDLED)), "mine"))
    assert sum(len(check.mistakes) for check in build.checks) == count
    assert '"""Give' in build.text("graded").replace("\\", "")


@pytest.mark.thorough
@pytest.mark.parametrize(("name", "like"), [*(("mine", lab) for lab in OLD_LABS), ("lab01",) * 2])
def test_a_copied_lab_releases_grades_and_measures_as_it_did(course, name, like):
    old_lab(course, name, like)
    if like in BY_PROCESSOR:
        then = Content((course,)).baselines(name)
        assert grader("baselines", name, "--write", "--course", course).status == 0
        here = {key: Content((course,)).baselines(name)[key] for key in BY_PROCESSOR[like]}
        measuring.write(course / "data/baselines.json", name, then | here)
    releases_and_grades(course, name)
    if like < "lab03":  # the later ones are rewritten in the same way, and take minutes
        lab = read_lab(Content((course, BUNDLED)), name)
        problems = {c.name: c.problem for c in measuring.compare(lab, measuring.measure(lab))}
        assert set(problems.values()) == {""}


def test_a_run_that_is_stopped_is_finished_by_the_next(tmp_path, monkeypatch):
    def files(course):
        return {p.relative_to(course): p.read_bytes() for p in course.rglob("*.py")}

    old_lab(tmp_path / "whole", "stats")
    rewriting.upgrade_labs(tmp_path / "whole")
    for stop in range(1, 8):
        old_lab(course := tmp_path / str(stop), "stats")
        left, real = iter(range(stop - 1)), Path.replace
        with monkeypatch.context() as patch, pytest.raises(StopIteration):
            patch.setattr(Path, "replace", lambda *a, left=left, f=real: (next(left), f(*a))[1])
            rewriting.upgrade_labs(course)
        rewriting.upgrade_labs(course)
        assert files(course) == files(tmp_path / "whole")


def test_a_lab_that_cannot_be_read_is_named_and_left_as_it_is(course):
    folder = old_lab(course, "stats")
    edit(folder / "checks.py", "def lists(", "def lists((")
    said = grader("release", "stats", "--course", course)
    assert said.status == 1 and f"{folder / 'checks.py'}:" in said.err
    assert len(list(folder.iterdir())) == 3
    assert grader("release", "lab00", "--course", course).status == 0


@pytest.mark.thorough
def test_the_labs_of_that_version_can_still_grade_its_handouts():
    with rewriting.archived_labs() as folder:
        content = Content((folder, BUNDLED))
        assert Content((folder,)).labs() == OLD_LABS
        exam = assemble_exam(content, "lab02", "seed")
        lab = read_lab(content, "lab02")
        script = "\n\n".join(exercise.solution.clean for exercise in lab.exercises)
        assert graded(exam, script)["score"] == sum(exam.points.values())
        assert all(d.path.is_relative_to(folder) for d in lab.link(["tokenize", "load_corpus"]))


@pytest.mark.thorough
def test_a_lab_of_that_version_is_graded_where_its_reference_gives_other_figures(course):
    """As its Lab 1 does on another processor. No processor gives the figure that is put here."""
    with rewriting.archived_labs() as folder:
        figures = Content((folder,)).baselines("lab01")
        figures["mean_idf"]["value"] += 1
        measuring.write(folder / "data/baselines.json", "lab01", figures)
        edition = course / EDITIONS / keep_edition(open_course(course), folder)
    content = Content((course, edition, BUNDLED))
    exam = assemble_exam(content, "lab01", "seed")
    script = "\n\n".join(e.solution.clean for e in read_lab(content, "lab01").exercises)
    assert graded(exam, script)["score"] == sum(exam.points.values())

    script += """
right_idf = idf_weights
def idf_weights(counts):
    return right_idf(counts) + (counts.shape[0] == 500)
"""
    assert graded(exam, script)["answers"]["idf_weights"]["status"] == "wrong"
