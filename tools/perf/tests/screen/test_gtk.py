# SPDX-License-Identifier: GPL-2.0
"""The window, on a display of its own."""
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from desktop import Desktop, wait_for
from perfdata import Event, Recording, write_profile
from runner import BINARY

PLUGIN = BINARY.with_name("perfdelta-gtk.so")
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "absent", "XDG_RUNTIME_DIR": "/nonexistent"}

needs_plugin = pytest.mark.skipif(not PLUGIN.exists(), reason="built without GTK")


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    if not PLUGIN.exists():
        pytest.skip("built without GTK")
    with Desktop(tmp_path_factory.mktemp("desktop")) as started:
        started.start()
        yield started


def folded(path, text):
    Path(path).write_bytes(text)
    return path


def pair():
    return ("-s", "symbol", folded("old", b"main;parse 5\nmain;hash 3\nmain;emit 2\n"),
            folded("new", b"main;parse 2\nmain;hash 7\nmain;emit 1\n"))


def rows(window):
    """The texts of the lines, from the top."""
    lines = [row for row in window.look().all("list")[0].all("row") if row.height]
    return [[text for cell in sorted(row.children, key=lambda cell: cell.x) for text in cell.texts]
            for row in sorted(lines, key=lambda row: row.y)]


def names(window):
    return [row[-1].removeprefix("[.] ") for row in rows(window)]


def expect_names(window, *expected):
    wait_for(lambda: names(window), list(expected))


def expect_clean_end(window):
    assert window.ended() == (0, "", "")


def quit(window):
    window.press("ctrl+q")
    expect_clean_end(window)


def test_it_shows_the_cells_of_the_table(desktop):
    with desktop.open("diff", "--gtk", *pair()) as window:
        wait_for(lambda: rows(window), [["30.00%", "70.00%", "+40.00%", "[.] hash"],
                                        ["50.00%", "20.00%", "-30.00%", "[.] parse"],
                                        ["20.00%", "10.00%", "-10.00%", "[.] emit"]])
        assert window.title().startswith("perfdelta: old vs new")
        quit(window)


def test_a_header_sorts_and_then_reverses(desktop):
    with desktop.open("diff", "--gtk", *pair()) as window:
        window.click("Baseline")
        expect_names(window, "parse", "hash", "emit")
        window.click("Baseline")
        expect_names(window, "emit", "hash", "parse")
        window.press("R")
        expect_names(window, "parse", "hash", "emit")
        quit(window)


def test_a_click_on_a_header_waits_for_the_sorting_before_it(desktop):
    many = folded("many", b"".join(b"f%06d %d\n" % (i, i % 997 + 1) for i in range(300000)))
    with desktop.open("report", "--gtk", "-s", "symbol", "-i", many) as window:
        window.click("Symbol", times=2)
        wait_for(lambda: names(window)[0], "f299999")
        quit(window)


def test_search_keeps_the_rows_that_match_and_takes_the_keys_of_actions(desktop):
    with desktop.open("diff", "--gtk", *pair()) as window:
        expect_names(window, "hash", "parse", "emit")
        window.type("/E")
        expect_names(window, "parse", "emit")
        window.press("Return", "R")
        expect_names(window, "emit", "parse")
        window.type("R/q")
        expect_names(window)
        wait_for(lambda: window.shows("No row matches"))
        window.press("Escape")
        expect_names(window, "hash", "parse", "emit")
        quit(window)


def test_another_method_brings_its_own_columns(desktop):
    with desktop.open("diff", "--gtk", "-c", "delta", *pair()) as window:
        window.click("Method")
        wait_for(lambda: window.shows("Ratio") and not window.shows("Delta"))
        wait_for(lambda: ["30.00%", "70.00%", "2.333333", "[.] hash"] in rows(window))
        quit(window)


def test_call_trees_unfold_by_mouse_and_by_key(desktop):
    stacks = folded("in", b"main;a;leaf 3\nmain;b;leaf 1\n")
    with desktop.open("report", "--gtk", "--no-children", "-g", "callers", "-s", "symbol",
                      stacks) as window:
        expect_names(window, "leaf")
        window.click("Unfold")
        wait_for(lambda: {"leaf", "a", "b"} <= set(names(window)))
        window.press("Left")
        expect_names(window, "leaf")
        window.press("E")
        expect_names(window, "leaf", "a", "main", "b", "main")
        wait_for(lambda: [row[0] for row in rows(window)],
                 ["100.00%", *["75.00%"] * 2, *["25.00%"] * 2])
        quit(window)


def test_each_event_has_a_tab(desktop):
    first, second = Event("first"), Event("second", config=1)
    Recording(first, second).run({"f": 1}, event=first).run({"g": 1}, event=second).write()
    with desktop.open("report", "--gtk") as window:
        expect_names(window, "f")
        window.click("second")
        expect_names(window, "g")
        window.press("ctrl+Page_Up")
        expect_names(window, "f")
        quit(window)


def test_zoom_follows_the_clicked_row(desktop):
    Recording().run({"f": 3}).run({"g": 2, "h": 1}, dso="lib.so").write()
    with desktop.open("report", "--gtk") as window:
        window.click("[.] g")
        wait_for(lambda: window.shows("Line 2 of 3"))
        window.click("Binary")
        expect_names(window, "g", "h")
        window.press("Escape")
        expect_names(window, "f", "g", "h")
        quit(window)


def test_the_end_of_a_long_table_is_a_key_away(desktop):
    stacks = folded("in", "".join(f"f{i} {i}\n" for i in range(1, 100001)).encode())
    with desktop.open("report", "--gtk", "--no-children", "-s", "symbol", stacks) as window:
        wait_for(lambda: "samples" in window.title())
        window.press("End")
        wait_for(lambda: "f1" in names(window))
        quit(window)


def test_names_stay_text(desktop):
    name = "<b>&x_y"
    stacks = folded(name, b"</script><b>&x 3\nbad\xff\x1b 2\n")
    with desktop.open("report", "--gtk", "--no-children", "-s", "symbol", stacks) as window:
        expect_names(window, "</script><b>&x", r"bad\xff\x1b")
        assert name in window.title()
        quit(window)


def test_enormous_names_are_shortened(desktop):
    Recording(Event("e" * 20000 + "_event")).run({"f" * 65000 + "_end": 1}).write()
    with desktop.open("report", "--gtk") as window:
        expect_names(window, "..." + "f" * 1993 + "_end")
        wait_for(lambda: window.shows("..." + "e" * 51 + "_event"))
        quit(window)


def test_warnings_are_folded_to_one_line_until_opened_or_dismissed(desktop, perfdelta):
    Recording().run({"f": 1}).write(finished=False)
    first, *_, last = warnings = perfdelta.report("perf.data", "-S", "f,g").json["warnings"]
    with desktop.open("report", "--gtk", "-S", "f,g") as window:
        summary = f"{len(warnings)} warnings: {first}"
        wait_for(lambda: window.shows(summary))
        assert not window.shows(last)
        window.click(summary)
        wait_for(lambda: window.shows(last))
        window.click("Dismiss")
        wait_for(lambda: window.shows(first), False)


def test_an_open_pipe_shows_progress_and_then_refreshes(desktop):
    with desktop.open("report", "--gtk", "-", stdin=subprocess.PIPE) as window:
        wait_for(lambda: window.look().all("progress bar"))
        recording = Recording().run({"f": 1})
        for send, expected in (recording.pipe_bytes, ["f"]), (recording.take_records, ["g", "f"]):
            recording.round()
            recording.round()
            window.process.stdin.write(send())
            window.process.stdin.flush()
            expect_names(window, *expected)
            recording.take_records()
            recording.run({"g": 2})
        quit(window)


@pytest.mark.parametrize("end", [lambda window: window.click("Close"),
                                 lambda window: window.process.send_signal(signal.SIGINT)],
                         ids=["close", "interrupt"])
@pytest.mark.parametrize("loaded", [True, False])
def test_it_ends_cleanly(desktop, end, loaded):
    source = write_profile("perf.data", {"f": 1}) if loaded else "-"
    with desktop.open("report", "--gtk", source, stdin=subprocess.PIPE) as window:
        if loaded:
            expect_names(window, "f")
        end(window)
        expect_clean_end(window)


def test_a_failed_load_closes_it_with_the_error(desktop, perfdelta):
    assert "absent.data" in perfdelta("report", "--gtk", "absent.data", env=desktop.env,
                                      status=2).stderr


def test_without_a_display_or_the_feature_it_says_so_and_prints_the_table(perfdelta):
    result = perfdelta("diff", "--gtk", *pair(), env=NO_DISPLAY)
    assert ("display" if PLUGIN.exists() else "GTK") in result.stderr
    assert result.stdout == perfdelta("diff", *pair()).stdout


@needs_plugin
def test_an_installed_copy_finds_its_plugin_or_says_where_to_put_it(perfdelta):
    options = {"program": shutil.copy(BINARY, Path.cwd()), "env": NO_DISPLAY}
    assert f"{Path.cwd()}/{PLUGIN.name}" in perfdelta("diff", "--gtk", *pair(), **options).stderr
    shutil.copy(PLUGIN, ".")
    assert "display" in perfdelta("diff", "--gtk", *pair(), **options).stderr


def test_the_program_itself_does_not_link_gtk():
    assert "gtk" not in subprocess.check_output(["readelf", "-d", BINARY], text=True)
