# SPDX-License-Identifier: GPL-2.0
"""--format=html, in a browser."""
import shutil
from pathlib import Path

import pytest

from calls import write
from chromium import Chromium
from flames import AWKWARD, OLD, write_awkward, write_folded, write_pair
from perfdata import Event, Recording

PAGE = Path("page.html")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not installed")
    chromium = Chromium(program, tmp_path_factory.mktemp("chromium"))
    yield chromium
    chromium.close()


@pytest.fixture
def show(browser, perfdelta):
    """Opens a command's page. Whatever a test does, it must not complain or make a request."""
    def run(*args, command="diff", status=0):
        perfdelta(command, "--format=html", "--output", PAGE, "-s", "symbol", *args, status=status)
        browser.open(PAGE)
        return browser
    yield run
    assert browser.complaints() == []
    assert browser.requests() == [PAGE.resolve().as_uri()]


@pytest.fixture
def page(show):
    return show("-c", "ratio", *write_pair())


def frames(page, selector="g"):
    """(name, depth, percent of the graph's width) of each."""
    return [tuple(frame) for frame in page.each(f"#graph {selector}", """[
        e.querySelector(".name").textContent, e.firstChild.y.baseVal.value / ROW_HEIGHT,
        Math.round(100 * e.firstChild.width.baseVal.value / byId("viewport").clientWidth)]""")]


def rows(page):
    return [text.removeprefix("[.] ") for text in page.each("#table td:last-child")]


def test_the_table_is_that_of_the_terminal(show, perfdelta):
    args = "--children", "-c", "change", *write_pair()
    expected = perfdelta("diff", "-s", "symbol", "-v", *args).table()
    cells = show(*args).each("#table tbody tr", "[...e.cells].map(c => c.textContent)")
    assert [" ".join(row).split() for row in cells] == expected


def test_the_gate_the_summary_and_the_warnings_are_shown(show):
    inputs = [write_folded({"main;f": cost}, name) for name, cost in (("a", 1001), ("b", 9001))]
    page = show("--fail-above=5", "--rename", "absent=other", *inputs, status=1)
    text, = page.each("body", "e.innerText")
    assert "Gate failed: " in text and "Total" in text and "absent" in text


def test_a_heading_sorts_and_then_reverses(page):
    page.click("th", "Symbol")
    assert rows(page) == ["fresh", "gone", "lex", "parse"]
    page.press("Enter")
    assert rows(page) == ["parse", "lex", "gone", "fresh"]
    page.click("th", "Baseline")
    assert rows(page) == ["lex", "gone", "parse", "fresh"]
    assert page.each("th[aria-sort=descending]") == ["Baseline"]


def test_the_widths_switch_between_the_sides(page):
    def callees():
        return {name: width for name, depth, width in frames(page) if depth == 2}

    assert callees() == {"draw": 23, "parse": 41, "fresh": 27, "gone": 9}
    page.click("#old")
    assert callees() == {"draw": 50, "parse": 30, "gone": 20}
    page.press("n")
    assert callees() == {"draw": 25, "parse": 45, "fresh": 30}


def test_a_click_zooms_in_and_escape_out(page):
    whole = frames(page)
    page.click("#graph g", "parse")
    assert frames(page, "g:not(.outer)") == [("parse", 2, 100), ("lex", 3, 89)]
    page.press("Escape")
    assert frames(page) == whole


def test_a_zoom_backs_out_of_a_frame_that_the_side_lacks(page):
    page.click("#graph g", "gone")
    page.press("n")
    assert frames(page, ".outer") == [("all", 0, 100)]


def test_inversion_merges_a_leaf_from_all_its_callers(page):
    page.press("o", "i")
    assert frames(page)[:6] == [("all", 0, 100), ("lex", 1, 70), ("draw", 2, 50), ("main", 3, 50),
                                ("parse", 2, 20), ("main", 3, 20)]


@pytest.mark.parametrize("query", ["LEX|parse", "^(l|p)"])
def test_a_search_filters_rows_and_counts_nested_frames_once(page, query):
    page.press("/", *query)
    assert sorted(rows(page)) == ["lex", "parse"]
    assert page.each("#graph .match .name") == ["lex", "parse", "lex"]
    assert page.each("#found") == ["3 frames, 80.0% → 70.0%"]
    page.press("Escape")
    assert len(rows(page)) == 4 and not frames(page, ".match")


def test_a_row_highlights_its_frames(page):
    page.click("#table tr", "lex")
    assert page.each("#graph .match .name") == ["lex", "lex"]
    page.press("ArrowDown", "Enter")
    assert page.each("#graph .match .name") == ["parse"]
    page.press("Enter")
    assert not frames(page, ".match")


def test_the_graph_works_by_keyboard(page):
    page.press(*["Tab"] * 6, "ArrowDown", "ArrowDown", "ArrowRight")
    assert page.each("#tooltip b") == ["parse"]
    assert page.each("#tooltip dd") == ["30.00%", "3.000000"]
    page.press("Enter")
    assert ("parse", 2, 100) in frames(page)


def test_menus_choose_the_side_and_the_event(show):
    page = show(*write_pair(), write(OLD, "third.data"))
    page.press("Tab", "ArrowDown")
    assert "fresh" not in page.each("#graph .name")

    events = [Event(name=name, config=i) for i, name in enumerate(("idle", "busy"))]
    rec = Recording(*events)
    rec.comm("app")
    rec.sample(rec.map_functions(["f"])["f"], event=events[1])
    page = show(rec.write("perf.data"), command="report")
    assert (page.each("#title"), rows(page)) == (["busy"], ["f"])
    page.press("Tab", "ArrowUp")
    assert (page.each("#title"), rows(page)) == (["idle"], [])


def test_a_long_table_comes_in_parts_and_says_what_it_lacks(show):
    stacks = {f"main;f{i}": 1 for i in range(2500)} | {"main": 100000}
    page = show(write_folded(stacks), command="report")
    page.click("#more")
    assert len(rows(page)) == 400
    assert "501 rows below 0.01%" in page.each("#footer")[0]
    assert "below 0.02%" in page.each("#graph-notes")[0]


def test_the_theme_follows_the_system(page):
    assert page.each("body", "getComputedStyle(e).backgroundColor") == ["rgb(255, 255, 255)"]
    page.open(PAGE, "dark")
    assert page.each("body", "getComputedStyle(e).backgroundColor") == ["rgb(20, 24, 30)"]


def test_names_stay_text(show):
    path = write_awkward("<img src=x>.folded")
    page = show(path, path)
    assert set(rows(page)) == set(page.each("#graph .name")[1:]) == set(AWKWARD.values())
    page.point("#graph g", "</script>")
    assert page.each("b, img") == ["</script><b>&x"]  # The tooltip's own.


def test_no_later_script_can_run(page):
    page.evaluate('document.body.append(element("script", "", "window.ran = true"))')
    assert page.evaluate("window.ran") is None
    page.open(PAGE)  # Forgets the refusal in the console.
