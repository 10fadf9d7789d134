import json
import re

import pytest

from tests.hand_marking.support import hand_in, page_of
from tests.pages.support import MARKUP


def opened(context, page):
    tab = context.new_page()
    tab.on("pageerror", lambda error: pytest.fail(str(error)))
    tab.on("request", lambda request: request.url.startswith("http") and pytest.fail(request.url))
    tab.goto(page.as_uri())
    return tab


def saved(tab, folder):
    with tab.expect_download() as download:
        tab.keyboard.press("Control+s")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def mark_all(tab):
    """Each answer says what it deserves. Returns the number of keys pressed."""
    presses = 0
    while tab.inner_text("#place") != "Done":
        worth = re.search(r"worth (\d)", tab.inner_text("#answer"))
        tab.keyboard.press(worth[1] if worth else "0")
        presses += 1
    return presses


@pytest.mark.thorough
def test_two_markers_mark_a_hundred_students_with_a_key_each(week, browser, tmp_path):
    hand_in(week, {f"s{i}": f"Number {i} is worth {i % 3}." for i in range(100)})
    week.run("mark", "--markers", "one,two")
    tabs = [opened(browser.new_context(), page_of(week, marker)) for marker in ("one", "two")]
    assert [mark_all(tab) for tab in tabs] == [50, 50]
    said = week.run("mark", *(saved(tab, tmp_path) for tab in tabs))
    assert (said.status, said.out) == (0, "Marks recorded: 50 by one, 50 by two.\n")
    assert week.marks() == {f"s{i}": 10 + i % 3 for i in range(100)}


@pytest.fixture
def page(week):
    hand_in(week, {"a": "This is worth 1.", "b": "That is worth 2.", "c": "", "d": ""})
    week.run("mark", "--markers", "one")
    return page_of(week, "one")


def test_work_survives_a_closed_tab_and_two_tabs_keep_in_step(page, browser):
    tab = opened(context := browser.new_context(), page)
    tab.keyboard.type("cNothing here.\n0")
    tab.close()
    tab, other = opened(context, page), opened(context, page)
    tab.get_by_text("Answer 2 of 3").wait_for()  # the browser passes on the old tab's work in time
    tab.keyboard.press("1")
    other.get_by_text("why: 2 of 3 marked").wait_for()
    for key in ("ArrowLeft", "ArrowLeft", "Delete"):
        other.keyboard.press(key)
    assert other.input_value("#note") == "Nothing here."
    assert other.inner_text("#questions") == "why: 1 of 3 marked"


def test_a_rubric_line_is_reused_changed_for_all_and_carried_by_the_file(week, page, browser):
    tab = opened(browser.new_context(), page)
    tab.click("#add")
    tab.keyboard.type("0.5")
    tab.keyboard.press("Tab")
    tab.keyboard.type("Say why.\n0acAnd when.\na")
    points = tab.locator(".line input").last
    for typed in ("1.5", "7"):
        points.fill(typed)
        points.press("Enter")
    assert points.input_value() == "1.5"
    first = json.loads((file := saved(tab, week.folder)).read_text())

    elsewhere = opened(browser.new_context(), page)
    elsewhere.set_input_files("#file", file)
    elsewhere.get_by_text("3 of your marks").wait_for()
    assert json.loads(saved(elsewhere, week.folder).read_text())["questions"] == first["questions"]

    week.run("mark", "--markers", "two")
    colleague = opened(browser.new_context(), page_of(week, "two"))
    colleague.set_input_files("#file", file)
    colleague.get_by_text("the rubric alone").wait_for()
    assert colleague.locator(".line textarea").last.input_value() == "Say why."
    assert colleague.inner_text("#questions") == "why: 0 of 3 marked"

    week.run("mark", file)
    assert week.marks() == {"a": 11.5, "b": 11.5, "c": 10, "d": 10}
    comments = {r.answers["why"].by_hand.comment for r in week.records().values()}
    assert comments == {"", "Say why.", "Say why.\n\nAnd when."}


def test_a_held_key_marks_one_answer_and_a_browser_that_keeps_nothing_says_so(page, browser):
    context = browser.new_context()
    context.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    tab = opened(context, page)
    for _ in range(3):
        tab.keyboard.down("2")
    assert tab.inner_text("#questions") == "why: 1 of 3 marked"
    assert tab.is_visible("#no-storage")


def test_markup_stays_text_on_a_phone_and_a_name_is_asked_for(week, browser):
    hand_in(week, {"a": f"<!-- {MARKUP} {'w' * 300} $${'x+' * 200}y$$"})
    week.run("mark")
    tab = opened(browser.new_context(viewport={"width": 360, "height": 700}), page_of(week))
    assert MARKUP in tab.inner_text("#answer") and tab.locator("img").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.keyboard.press("1")
    tab.click("#save")
    tab.keyboard.type("Marker 2")
    assert "1 by Marker 2" in week.run("mark", saved(tab, week.folder)).out
