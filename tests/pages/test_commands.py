import html
import json
import zipfile

from typer.testing import CliRunner

from benchmarks.synthetic import build_of, notebook, variant
from grader.cli import app
from grader.course.creating import create_course
from tests.course.week import read_marks

LAB = "lab00"


def test_a_canvas_download_comes_back_as_pages_with_no_solution_or_seed(tmp_path):
    course, build = create_course(tmp_path), build_of(LAB)
    slip = next(v for v in build.suite.variants(build.lab.functions[0]) if not v.right)
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        work = notebook(LAB, {slip.of: variant(LAB, slip.name, slip.of)})
        archive.writestr("synthetic_11_901_work.ipynb", json.dumps(work))
        # The workshop version holds the solution, folded.
        archive.writestr("synthetic_12_902_work.ipynb", json.dumps(notebook(LAB, {}, "workshop")))

    def grader(command, *arguments):
        line = [command, LAB, *arguments, "--course", str(tmp_path)]
        run = CliRunner().invoke(app, line, catch_exceptions=False)
        assert run.exit_code == 0
        return run.output

    grader("grade", str(tmp_path / "in.zip"), "--no-sandbox")
    before = read_marks(course, LAB)
    upload, report = tmp_path / "feedback/lab00_for_canvas.zip", tmp_path / "reports/lab00.html"
    assert str(upload) in grader("feedback")
    assert str(report) in grader("report")
    assert read_marks(course, LAB) == before

    assert "<b>1</b> of 2" in report.read_text(encoding="utf-8")
    archive = zipfile.ZipFile(upload)
    assert archive.namelist() == [
        f"synthetic_{ids}_lab00_feedback.html" for ids in ("11_901", "12_902")
    ]
    pages = html.unescape("".join(archive.read(name).decode() for name in archive.namelist()))
    assert slip.diagnosis.partition("`")[0] in pages
    assert course.seed not in pages
    assert build.lab.exercises[0].solution.clean.splitlines()[-1].strip() not in pages
