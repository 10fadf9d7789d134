"""Stock nbgrader on our course folder."""

import contextlib
import csv
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.course.week import FILE, LAB, SIX, TEN, blackboard, work

BIN = Path(sys.executable).parent
MARKUP = "<img src=x onerror=window.ran=1>"
POLICY = f"""[late]
policy = "percent_per_day"
percent_per_day = 10
[labs.{LAB}]
due = 2026-02-04
"""


def environment(folder):
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    private = dict.fromkeys(homes, str(folder.parent / "jupyter"))
    return os.environ | private | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def nbgrader_export(week):
    command = [BIN / "nbgrader", "export"]
    subprocess.run(command, cwd=week.folder, env=environment(week.folder), check=True)
    with (week.folder / "grades.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}


def test_stock_autograde_and_export_work_beside_ours(week):
    week.configure(POLICY)
    files = {blackboard(name): SIX for name in ("late", "extended", "overridden")}
    week.grade(files | {'Doe, "Ann"_7_assignsubmission_file/lab.ipynb': TEN})
    week.run("extend", "extended", "2026-02-06")
    week.run("override", "overridden", 9, "--reason", "Explained in person")

    notebook = json.loads((week.folder / "release" / LAB / FILE).read_text())
    [answer] = [cell for cell in notebook["cells"] if cell["id"] == "square"]
    answer["source"] = "def square(x):\n    return x**2"
    (folder := week.folder / "submitted/stock" / LAB).mkdir(parents=True)
    (folder / FILE).write_text(json.dumps(notebook))
    command = [BIN / "nbgrader", "autograde", LAB, "--student", "stock"]
    subprocess.run(command, cwd=week.folder, env=environment(week.folder), check=True)

    ours = {"7": 10, "extended": 6, "late": 5, "overridden": 9}
    assert nbgrader_export(week) == ours | {"stock": 4}
    assert week.marks() == ours
    week.grade({"stock.ipynb": TEN})
    assert week.sql("SELECT count(*), sum(auto_score) FROM grade") == [(15, 38)]


@contextlib.contextmanager
def formgrader(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--ip=127.0.0.1 --port={port} --allow-root --IdentityProvider.token=test"
    command = [BIN / "jupyter-server", *options.split(), "--ServerApp.port_retries=0"]
    server = subprocess.Popen(command, cwd=folder, env=environment(folder))
    try:
        while server.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_mark_typed_in_formgrader_reaches_the_export_and_markup_stays_text(week):
    from playwright.sync_api import expect, sync_playwright

    week.configure(f"{POLICY}points = {{why = 2}}")
    answer = f"</pre>\n\n{MARKUP}\n\n```\n$x$ <script>window.ran=1</script> [a](javascript:1)"
    marked_up = work(square=f"int('{MARKUP}')", why=answer)
    name = f"{MARKUP} Doe_7_assignsubmission_file/lab.ipynb"
    week.grade({name: marked_up, blackboard("late"): TEN})

    with formgrader(week.folder) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        expect.set_options(timeout=30_000)

        def visit(path, showing):
            page.goto(f"{address}/formgrader/{path}?token=test")
            expect(page.locator("body")).to_contain_text(showing)
            assert page.locator("img[src=x], a[href^='javascript:1']").count() == 0
            assert page.evaluate("window.ran") is None

        visit("manage_students", "Doe")
        visit(f"manage_submissions/{LAB}", "2026-02-05 12:00:00")
        assert "needs autograding" not in page.inner_text("body")
        visit(f"gradebook/{LAB}/{Path(FILE).stem}", "Submission #2")
        links = page.locator("tr", has_text="Doe").locator("a.name-hidden")
        visit(links.get_attribute("href").split("/formgrader/")[1].split("?")[0], "ValueError")
        assert page.locator(".rendered_html pre").last.text_content() == answer
        assert MARKUP in page.locator(".output_stream").last.inner_text()
        expect(page.locator("#double_checkpoint")).to_have_attribute("placeholder", "6")
        for box, typed in (("#why", "1.5"), ("#why-comment", "Say why.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(box, typed)
                page.locator(box).blur()

    assert [(row["student"], row["score"]) for row in week.rows()] == [("7", "7.5"), ("late", "")]
    week.regrade()
    why = week.records()["7"].answers["why"]
    assert (why.score, why.by_hand.comment) == (1.5, "Say why.")
