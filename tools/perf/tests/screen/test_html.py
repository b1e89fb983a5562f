# SPDX-License-Identifier: GPL-2.0
"""--format=html, in a browser."""
import re
import shutil
from pathlib import Path

import pytest

from calls import write
from chromium import Chromium
from flames import AWKWARD, OLD, write_awkward, write_folded, write_pair
from perfdata import Event, Recording

PAGE = Path("page.html")
PHONE = 375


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
    return [name.removeprefix("[.] ") for name in page.each("#table td:last-child")]


def text(page, selector):
    """What a reader sees of it."""
    return "\n".join(page.each(selector, 'e.checkVisibility() ? e.innerText : ""'))


def figures(page, name):
    page.point("#graph g", name)
    return dict(zip(page.each("#tooltip dt"), page.each("#tooltip dd")))


def zoomed(page):
    return frames(page, "g:not(.outer)")[0][:2]


def fits_the_width(page, selector):
    return all(page.each(selector, f"e.getBoundingClientRect().right <= {PHONE}") or [False])


def write_regression():
    """Five runs a side, in which parse triples."""
    old, new = ([write_folded({"main;parse": cost + i, "main;emit": 5001 - i}, f"{cost}.{i}")
                 for i in range(5)] for cost in (1000, 3000))
    return *old, "--vs", *new


def write_events(*names):
    """The first event has no samples, and each other has some in f and g."""
    events = [Event(name=name, config=i) for i, name in enumerate(names)]
    rec = Recording(*events)
    rec.comm("app")
    at = rec.map_functions(["f", "g"])
    for event in events[1:]:
        for name in "ffg":
            rec.sample(at[name], event=event)
    return rec.write("perf.data")


def test_the_table_is_that_of_the_terminal(show, perfdelta):
    args = "--children", "-c", "change", *write_pair()
    expected = perfdelta("diff", "-s", "symbol", "-v", *args).table()
    cells = show(*args).each("#table tbody tr", "[...e.cells].map(c => c.textContent)")
    assert [" ".join(row).split() for row in cells] == expected


def test_the_gate_the_summary_and_the_warnings_are_shown(show):
    inputs = [write_folded({"main;f": cost}, name) for name, cost in (("a", 1001), ("b", 9001))]
    page = show("--fail-above=5", "--rename", "absent=other", *inputs, status=1)
    assert text(page, "#gate").startswith("Gate failed: ")
    assert "Total" in text(page, "#summary") and "absent" in text(page, "#warnings")


def test_the_top_says_what_got_slower_by_how_much_and_what_to_do(show):
    page = show("--fail-above=5", *write_regression(), status=1)
    assert re.match(r"Gate failed: parse.* from 1.00 k to 3.00 k.*\+(200|199\.\d)%",
                    text(page, "#gate h2"))
    assert "from 6.00 k to 8.00 k" in text(page, "#findings")
    assert "Start with parse" in text(page, "#steps") and "bisect" in text(page, "#steps")
    assert figures(page, "all")["All samples"].endswith(", more")

    page = show("--fail-above=50", *write_regression())
    assert text(page, "#gate h2").startswith("Gate passed: the total went from 6.00 k to 8.00 k")


def test_the_next_step_is_a_command_that_works(show, perfdelta):
    page = show("-c", "change", write({"main;parse": 1000, "main;emit": 5000}, "old.data"),
                write({"main;parse": 9000, "main;emit": 5000}, "new.data"))
    program, *args = page.each("#steps code")[0].split()
    assert program == "perfdelta" and "parse" in args and "parse" in perfdelta(*args).stdout


def test_an_improvement_is_no_place_to_start(show):
    runs = write_regression()
    page = show("-c", "change", *runs[6:], "--vs", *runs[:5])
    assert "Nothing clearly costs more" in text(page, "#steps")


def test_a_plain_diff_names_what_grew_in_cost_and_not_in_share(show):
    page = show(write_folded({"a": 900, "b": 100, "c": 10}, "old"),
                write_folded({"a": 100, "b": 90, "c": 15}, "new"))
    assert "increase is in c: 10 → 15, +50.0%" in text(page, "#findings")
    assert "decrease is in a: 900 → 100" in text(page, "#findings")
    assert "-c change" in text(page, "#steps")


def test_an_inverted_frame_claims_no_cost_of_its_own(show):
    page = show(write_folded({"main;parse;lex": 60, "main;parse": 10, "main;emit": 30}),
                command="report")
    assert figures(page, "main") == {"This path, with callees": "100.00% of the total",
                                     "This path, own code": "none"}
    page.press("i")
    assert figures(page, "lex") == {"Its own code, from all callers": "60.00% of the total"}
    assert figures(page, "main") == {"Reached through this caller": "60.00% of the total"}
    assert "own code of lex" in text(page, "#tooltip")


def test_the_graph_and_the_table_round_alike(show):
    """The means of f are 87.35 k and 174.5 k, and its callee adds a little."""
    old, new = ([write_folded({"main;f": cost + i, "main;f;g": 60}, f"{cost}.{i}")
                 for i in (-7, 0, 7)] for cost in (87350, 174500))
    page = show("-c", "change", "--no-children", *old, "--vs", *new)
    page.press("/", "f")
    costs = " → ".join(page.each("#table td")[:2])
    assert figures(page, "f")["This path, own code"].startswith(costs)
    page.click("#invert")
    assert page.each("#graph .match .end")[0] == costs


def test_no_label_has_two_meanings_and_each_column_is_explained(show):
    page = show("--children", *write_pair())
    headings = page.each("#table th")
    assert headings == ["Children", "Delta Abs", "Self", "Self Delta Abs", "Symbol"]
    assert not set(figures(page, "parse")) & set(headings)
    assert page.each("#meanings dt") == headings
    assert len(set(text(page, "#meanings dd").split("\n"))) == len(headings)


def test_a_folded_run_does_not_lend_its_label_to_its_first_function(show):
    page = show(write_folded({"main;a;b;c;d;e;f;g": 60, "other;a": 40}), command="report")
    assert ("a", 2, 40) in frames(page) and ("[6 frames] a ... f", 2, 60) in frames(page)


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


def test_inversion_keeps_the_zoom_on_its_function(page):
    page.click("#graph g", "lex")
    page.press("i")
    assert zoomed(page) == ("lex", 1)
    page.press("i")
    assert zoomed(page) == ("lex", 3) and page.each("#graph .outer .name")[0] == "draw"


def test_a_search_filters_rows_and_highlights_frames(page):
    page.press("/", *"LEX")
    assert rows(page) == ["lex"] and page.each("#graph .match .name") == ["lex", "lex"]
    assert "70.00% → 65.00%" in text(page, "#found") and "2 frames" in text(page, "#found")
    page.press("Escape")
    assert len(rows(page)) == 4 and not frames(page, ".match")


def test_a_search_counts_the_paths_that_are_too_small_to_draw(show):
    stacks = {f"main;f{i};leaf": 1 for i in range(890)} | {"main;leaf": 570, "main": 8540}
    page = show("--children", write_folded(stacks), command="report")
    page.press("/", *"leaf")
    assert "14.60% of the total" in text(page, "#found") and "1 frame " in text(page, "#found")
    page.press("Escape", *"main")
    assert "85.40% of the total in its own code and 100.00% with callees" in text(page, "#found")


def test_a_search_is_literal_unless_asked(show):
    page = show(write_folded({"[unknown]": 4, "operator|": 3, "known": 2, "top": 1}),
                command="report")
    page.press("/")
    for query, name in ("[unknown]",) * 2, ("operator|",) * 2, ("[.] top", "top"):
        page.press(*query)
        assert rows(page) == [name] and len(page.each("#graph .match")) == 1
        page.press("Escape")
    page.press(*"^(k|t)")
    assert not rows(page) and "turn on Regex" in text(page, "#empty")
    page.click("#regex")
    assert rows(page) == ["known", "top"]
    page.press("/", "(")
    assert "Invalid regular expression" in text(page, "#empty")


def test_matches_outside_the_zoom_are_told_and_a_key_goes_to_each(page):
    def cursor():
        return page.each("#graph .cursor .end")

    page.click("#graph g", "fresh")
    page.press("/", *"lex")
    assert "2 of them outside the zoom" in text(page, "#found")
    page.press("Enter")
    assert zoomed(page) == ("all", 0) and "outside" not in text(page, "#found")
    assert cursor() == ["500 ns → 500 ns"]
    page.click("#next")
    assert cursor() == ["200 ns → 800 ns"]
    page.press("m")
    assert cursor() == ["500 ns → 500 ns"]
    page.press("M")
    assert cursor() == ["200 ns → 800 ns"] and page.each("#tooltip b") == ["lex"]


def test_an_empty_table_gives_its_reason(show):
    page = show(*write_pair())
    page.press("/", *"absent")
    assert "No row matches “absent”" in text(page, "#empty")
    page.press("Escape", *"draw")
    assert "only in the graph" in text(page, "#empty")
    assert "filters" in text(show("--focus", "absent", *write_pair()), "#empty")
    assert "--percent-limit" in text(show("--percent-limit=99", *write_pair()), "#empty")


def test_the_largest_regressions_can_come_first(show):
    page = show(*write_pair())
    page.click("#regressions")
    assert rows(page)[::3] == ["fresh", "gone"]
    page = show("-c", "change", write_folded({"a": 9001, "b": 100, "c": 5000, "d": 10}, "old"),
                write_folded({"a": 100, "b": 500, "c": 6000, "d": 900}, "new"))
    assert rows(page)[0] == "a"
    page.press("r")
    assert rows(page) == ["d", "b", "c", "a"]  # That of c is the largest, but it is unclear.


def test_sorting_returns_to_the_top(show):
    page = show(write_folded({f"f{i}": i + 1 for i in range(100)}), command="report")
    page.click("#table td", "f0")
    assert page.each("#listing", "e.scrollTop") != [0]
    page.click("th", "Symbol")
    assert page.each("#listing", "e.scrollTop") == [0]


def test_a_link_gives_the_same_view(show):
    def view():
        return [text(page, "main"), page.each("select, input", "e.value"), frames(page),
                page.each("[aria-pressed=true], [aria-sort], [aria-selected=true]")]

    page = show(write_events("idle", "busy", "other"), command="report")
    first = view()
    page.evaluate('byId("event").focus()')
    page.press("ArrowDown")
    page.click("#invert")
    page.click("#graph g", "g")
    page.click("th", "Symbol")
    page.press("Enter", "/", *"f|g")
    page.click("#regex")
    page.click("#table td", "g")
    assert (page.each("#title"), zoomed(page), rows(page)) == (["other"], ("g", 1), ["g", "f"])
    chosen = view()
    page.visit(page.evaluate("location.href"))
    assert view() == chosen
    page.visit(f"{PAGE.resolve().as_uri()}#event=x&side=9&zoom=length&row=map&sort=%&widths=y")
    assert view() == first


def test_back_undoes_a_step_and_the_menus_follow(show):
    page = show(*write_pair(), write(OLD, "third.data"))
    page.click("#graph g", "parse")
    page.evaluate('byId("side").focus()')
    page.press("ArrowDown")
    page.click("#search")
    page.press(*"lex")
    page.back()
    assert page.each("#search, #side", "e.value") == ["old.data → third.data", ""]
    page.back()
    assert page.each("#side", "e.value") == ["old.data → new.data"]
    assert zoomed(page) == ("parse", 2)
    page.back()
    assert zoomed(page) == ("all", 0) and "fresh" in page.each("#graph .name")


def test_the_menus_agree_with_the_graph_on_return_from_another_page(show):
    page = show(*write_pair(), write(OLD, "third.data"))
    page.evaluate('byId("side").focus()')
    page.press("ArrowDown")
    assert "side=2" in page.evaluate("location.hash")
    page.leave_and_return()
    assert page.each("#side", "e.value") == ["old.data → third.data"]
    assert "fresh" not in page.each("#graph .name")


def test_an_event_that_was_recorded_twice_can_be_chosen(show):
    page = show(write_events("same", "same"), command="report")
    page.evaluate('byId("event").focus()')
    page.press("ArrowUp")
    assert not rows(page)
    page.press("ArrowDown")
    assert rows(page) == ["f", "g"]


def test_a_phone_shows_names_with_figures_and_the_whole_legend(show):
    page = show("-c", "change", *write_pair())
    page.open(PAGE, width=PHONE)
    assert fits_the_width(page, "#table td, #table th, #legend rect, button")
    assert len(page.each("#legend rect")) == 9
    assert page.each("#table td", 'getComputedStyle(e, "::before").content')[0] == '"Old "'


def test_a_tap_shows_the_figures_and_a_second_zooms(page):
    page.open(PAGE, width=PHONE)
    page.tap("#graph g", "parse")
    assert "300 ns → 900 ns" in text(page, "#tooltip") and fits_the_width(page, "#tooltip")
    assert zoomed(page) == ("all", 0)
    page.tap("#graph g", "parse")
    assert zoomed(page) == ("parse", 2)


@pytest.mark.parametrize("blocked_by", ["the browser", "a policy"])
def test_the_answer_shows_without_scripts(show, blocked_by):
    page = show("--fail-above=5", *write_regression(), status=1)
    expected = text(page, "#gate, #findings, #steps"), page.each("#table td")
    assert not text(page, "#static")
    if blocked_by == "a policy":  # That of a CI host, which blocks the styles too.
        policy = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'">"""
        PAGE.write_text(PAGE.read_text().replace("<head>", f"<head>{policy}", 1))
    page.open(PAGE, scripts=blocked_by == "a policy")
    assert (text(page, "#gate, #findings, #steps"), page.each("#static td")) == expected
    assert "parse" in text(page, "#static table") and not text(page, "main")
    show(*write_pair())  # Forgets the refusals in the console.


def test_an_input_without_stacks_has_a_table_and_says_why_no_graph(show):
    for name, cost in ("old", 100), ("new", 300):
        Path(name).write_text(f"# callgrind format\nevents: Ir\nfl=a.c\nfn=parse\n1 {cost}\n")
    page = show("old", "new")
    assert "no call stacks" in text(page, "#no-graph") and not text(page, "#invert")
    page.press("i", "/", *"par", "Enter")
    assert rows(page) == ["parse"] and "frame" not in text(page, "#found")


def test_a_row_highlights_its_frames(page):
    page.click("#table tr", "lex")
    assert page.each("#graph .match .name") == ["lex", "lex"]
    page.press("ArrowDown", "Enter")
    assert page.each("#graph .match .name") == ["parse"]
    page.press("Enter")
    assert not frames(page, ".match")


def test_the_graph_works_by_keyboard(page):
    page.press(*["Tab"] * 7, "ArrowDown", "ArrowDown", "ArrowRight")
    assert page.each("#tooltip b") == ["parse"]
    assert page.each("#tooltip dd") == ["300 ns → 900 ns, +200.0%", "100 ns → 100 ns, +0.0%"]
    page.press("Enter")
    assert ("parse", 2, 100) in frames(page)


def test_menus_choose_the_side_and_the_event(show):
    page = show(*write_pair(), write(OLD, "third.data"))
    page.press("Tab", "ArrowDown")
    assert "fresh" not in page.each("#graph .name")

    page = show(write_events("idle", "busy"), command="report")
    assert (page.each("#title"), rows(page)) == (["busy"], ["f", "g"])
    page.evaluate('byId("event").focus()')
    page.press("ArrowUp")
    assert (page.each("#title"), rows(page)) == (["idle"], [])
    assert "no samples" in text(page, "#empty")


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

    page.press("/", *"<b>&x")
    page.visit(page.evaluate("location.href"))
    assert rows(page) == ["</script><b>&x"] and not page.each("b, img")

    page.open(PAGE, scripts=False)
    assert {name[4:] for name in page.each("#static .last")[1:]} == set(AWKWARD.values())
    assert not page.each("b, img") and "<img src=x>" in page.evaluate("document.title")


def test_names_stay_text_in_the_gate_and_the_findings(show):
    name = "</title></h2><img src=x>&amp"
    page = show("--fail-above=5", *(write_folded({name: cost, "f": 5001}, f"{cost}")
                                    for cost in (1001, 9001)), status=1)
    assert all(name in text(page, part) for part in ("#gate", "#findings", "#steps"))


def test_no_later_script_can_run(page):
    page.evaluate('document.body.append(element("script", "", "window.ran = true"))')
    assert page.evaluate("window.ran") is None
    page.open(PAGE)  # Forgets the refusal in the console.
