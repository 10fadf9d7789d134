"""Stock formgrader on our course folder, in Chromium."""

import contextlib
import json
import re
import shutil
import socket
import subprocess
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect, sync_playwright

from tests.course.test_gradebook import BIN, POLICY, environment, nbgrader_export
from tests.course.week import FILE, LAB, NEEDS_A_MODULE, SIX, TEN, blackboard, work

MARKUP = "<img src=x onerror=window.ran=1>"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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


@dataclass
class Marker:
    page: Page
    address: str
    notebooks: dict

    def open(self, student):
        address = f"{self.address}/formgrader/submissions/{self.notebooks[student]}/?index=0"
        self.page.goto(address)
        expect(self.page.locator("#square_checkpoint")).to_have_attribute(
            "placeholder", re.compile(r"\d")
        )

    def saving(self):
        return self.page.expect_response(lambda response: response.request.method == "PUT")

    def type(self, box, mark):
        with self.saving():
            self.page.fill(f"#{box}", str(mark))
            self.page.locator(f"#{box}").blur()

    def press(self, button, box):
        with self.saving():
            self.page.locator(f".panel-heading:has(#{box}) .{button}").click()


@contextlib.contextmanager
def marking(week, browser):
    notebooks = week.sql(
        """SELECT student_id, notebook.id FROM submitted_notebook notebook
        JOIN submitted_assignment whole ON whole.id = notebook.assignment_id"""
    )
    with formgrader(week.folder) as address, browser.new_page() as page:
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/formgrader/gradebook?token=test")
        yield Marker(page, address, dict(notebooks))


def give_points(week, points):
    week.configure(f"[labs.{LAB}]\npoints = {{why = {points}}}")


@pytest.mark.thorough
def test_formgrader_follows_a_change_of_points(week, browser):
    week.grade({f"{id}.ipynb": TEN for id in ("ann", "bo", "cy")})
    with marking(week, browser) as marker:
        marker.open("ann")
        give_points(week, 2)  # and no command is run
        marker.open("ann")
        expect(marker.page.locator(".panel-heading:has(#why)")).to_contain_text("/ 2")
        marker.press("full-credit", "why")
        assert week.marks() == {"ann": 12, "bo": None, "cy": None}

        marker.open("bo")
        give_points(week, 3)
        week.regrade()
        marker.open("bo")
        marker.type("why", 2.5)
        assert week.marks() == {"ann": 13, "bo": 12.5, "cy": None}

        marker.open("cy")
        give_points(week, 6)  # and the page is not loaded again
        marker.type("why", 5)
        expect(marker.page.locator("#why")).to_have_value("")
        assert week.marks()["cy"] is None and "cy: Marked on other points" in week.export()[0].out
        marker.open("cy")
        marker.type("why", 5)
    assert week.marks() == nbgrader_export(week) == {"ann": 16, "bo": 15, "cy": 15}


@pytest.mark.thorough
def test_formgrader_loses_no_mark_to_a_command_that_runs_while_it_is_open(week, browser):
    give_points(week, 1)
    week.grade({"ann.ipynb": SIX, "bo.ipynb": TEN, "cy.ipynb": NEEDS_A_MODULE})
    with marking(week, browser) as marker:
        marker.open("ann")
        marker.type("why", 0.5)
        week.run("override", "ann", 1, "--answer", "why", "--reason", "Generous")
        marker.open("ann")
        expect(marker.page.locator("#why")).to_have_value("1")
        week.run("override", "ann", "--remove", "--answer", "why", "--reason", "Too generous")
        assert week.grade({"ann.ipynb": TEN}, day=2).status == 0  # with the same written answer
        assert week.marks()["ann"] == 10.5

        marker.open("bo")
        week.grade({"bo.ipynb": work(why="Something else.")}, day=3)
        marker.type("why", 1)  # for the text that is still on the screen
        assert "look again: why" in week.records()["bo"].concerns[0]
        marker.open("bo")
        marker.press("mark-graded", "why")

        marker.open("cy")
        marker.type("double_checkpoint", 5)
        marker.press("no-credit", "why")
    assert week.export()[0].status == 0 and week.marks() == {"ann": 10.5, "bo": 11, "cy": 9}


@pytest.mark.thorough
def test_an_old_page_saves_only_what_the_marker_changed(week, browser):
    give_points(week, 2)
    week.grade({"ann.ipynb": SIX, "bo.ipynb": TEN})
    for student in ("ann", "bo"):
        week.type_in(student, "why", 1)
    week.grade({f"{id}.ipynb": work(square="x + x", why="New.") for id in ("ann", "bo")}, day=2)
    with marking(week, browser) as marker:
        marker.open("ann")
        week.run("override", "ann", 2, "--answer", "why", "--reason", "Better now")
        week.run("override", "ann", 3, "--answer", "square", "--reason", "Nearly")
        marker.press("mark-graded", "why")
        marker.type("square_checkpoint_extra_credit", 0.25)
        expect(marker.page.locator("#square_checkpoint")).to_have_value("3")
        assert week.marks()["ann"] == 11.25

        marker.open("bo")
        give_points(week, 4)
        marker.press("mark-graded", "why")
        marker.type("why_extra_credit", 0.5)
    assert week.marks()["bo"] == 8.5 and not week.records()["bo"].concerns


def test_a_mark_typed_in_formgrader_reaches_the_export_and_markup_stays_text(week, browser):
    week.configure(f"{POLICY}points = {{why = 2}}")
    answer = f"</pre>\n\n{MARKUP}\n\n```\n$x$ <script>window.ran=1</script> [a](javascript:1)"
    marked_up = work(square=f"int('{MARKUP}')", why=answer)
    name = f"{MARKUP} Doe_7_assignsubmission_file/lab.ipynb"
    week.grade({name: marked_up, blackboard("late"): TEN})

    with marking(week, browser) as marker:
        page, address = marker.page, marker.address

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


@pytest.mark.thorough
def test_generate_and_autograde_refuse_our_labs_alone(week):
    week.grade({"ann.ipynb": TEN})
    shutil.copytree(week.folder / "source" / LAB, week.folder / "source/ps1")
    handout = week.folder / "release" / LAB / FILE
    before = handout.read_bytes()

    def press(button):
        url, token = f"{address}/formgrader/api/{button}", {"Authorization": "token test"}
        with urllib.request.urlopen(urllib.request.Request(url, b"", token)) as reply:
            return json.load(reply)

    with formgrader(week.folder) as address:
        assert press("assignment/ps1/assign")["success"]
        assert "grader grade" not in press("submission/ps1/ann/autograde").get("error", "")
        for settings in ("", "not toml"):
            week.configure(settings)
            assert f"grader release {LAB}" in press(f"assignment/{LAB}/assign")["error"]
            assert f"grader grade {LAB}" in press(f"submission/{LAB}/ann/autograde")["error"]
    assert handout.read_bytes() == before
