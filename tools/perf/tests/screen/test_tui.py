# SPDX-License-Identifier: GPL-2.0
"""The terminal browser, driven in tmux."""
import os
import signal
from pathlib import Path

import calls
import pytest
from perfdata import Event, Recording, write_profile
from tmux import DIFF, HELP_LINE, PROMPT, browse

RED, GREEN, BOLD, REVERSE = 31, 32, 1, 7


def names(lines):
    return [line.partition("[.] ")[2].rstrip(" ▐") for line in lines if "[.] " in line]


def expect_names(term, *wanted):
    term.until(lambda lines: names(lines) == list(wanted), wanted)


def write_many(count):
    Path("many.folded").write_text("".join(f"f{i:06} {count - i}\n" for i in range(count)))
    return "perfdelta report -s symbol -i many.folded"


def test_first_screen(term):
    browse(term)
    term.expect("""
 perf.data.old vs perf.data: cpu-clock, delta-abs                           1/4
 Total: 1.00 ms (1000 samples) -> 1.00 ms (0%, 1000 samples)
  Baseline  Delta Abs▼ Symbol
    50.00%    +20.00%  [.] parse
    30.00%    -18.00%  [.] hash
    19.00%     -2.00%  [.] emit
     1.00%     +0.00%  [.] idle
 ? help  q quit  a annotate  / search  s sort  m menu  c method  d binary
""")


def test_a_narrow_screen_hides_columns_for_the_names_and_says_so(term):
    name = "a_function_with_a_long_name"
    Path("old").write_text(f"main;{name} 3\nmain;f 1\n")
    Path("new").write_text(f"main;{name} 1\nmain;f 1\n")
    browse(term, "perfdelta diff --tui --children old new")
    term.wait(name, "1 more column →")
    assert "".join(term.press("Right").wait("Symbol", without="more column")).count("Delta") == 2


def test_colour_follows_direction_and_size(term):
    browse(term)
    term.press("End").wait("4/4")
    assert term.style_of("+20.00%") >= {RED, BOLD}
    assert term.style_of("-18.00%") >= {GREEN, BOLD}
    assert term.style_of("50.00%") & {RED, GREEN} == set()
    assert term.style_of("-2.00%") & {RED, GREEN, BOLD} == {GREEN}


def test_no_color_keeps_only_the_cursor_and_emphasis(term):
    browse(term, f"NO_COLOR=1 {DIFF}")
    screen = "\n".join(term.lines("-e"))
    assert f"[{REVERSE}m" in screen or f";{REVERSE}m" in screen
    assert not any(f"[{code}m" in screen for code in [*range(30, 38), *range(40, 48)])


def test_sorting_by_menu_and_in_reverse(term):
    browse(term)
    term.press("s").wait("Sort by")
    term.press("End", "Enter").wait("Symbol▲")
    expect_names(term, "emit", "hash", "idle", "parse")
    term.press("R").wait("Symbol▼")
    expect_names(term, "parse", "idle", "hash", "emit")


def test_search_can_be_corrected_and_ended(term):
    browse(term)
    term.press("/", "H", "A", "é", "BSpace", "Enter")
    expect_names(term, "hash")
    term.press("/").type("nothing").wait("No row matches the search")
    term.press("Escape")
    expect_names(term, "parse", "hash", "emit", "idle")


def test_method_is_switched(term):
    browse(term)
    term.press("c", "c").wait("Ratio", "1.400000")


def test_tab_switches_events(term):
    first, second = Event(), Event("page-faults", config=2)
    rec = Recording(first, second)
    rec.run({"spin": 3}, event=first).run({"touch": 2}, event=second).write()
    browse(term, "perfdelta report")
    expect_names(term, "spin")
    term.press("Tab").wait("page-faults", "touch", without="spin")
    term.press("BTab").wait("cpu-clock", "spin")


def test_zoom_and_its_percentages(term):
    Recording().run({"main": 6}).run({"copy": 3, "fill": 1}, dso="lib.so").write()
    browse(term, "perfdelta report")
    term.press("Down", "d")
    expect_names(term, "copy", "fill")
    term.wait("30.00%")
    term.press("F").wait("75.00%")
    term.press("Escape")
    expect_names(term, "main", "copy", "fill")


def test_trees_fold_and_only_parents_are_marked(term):
    calls.write({"main;load;read": 6, "main;save;read": 2, "alone": 2}, "perf.data.old")
    calls.write({"main;load;read": 3, "main;save;read": 6, "alone": 1})
    folded = browse(term, f"{DIFF} -g --no-children")
    term.press("E").until(lambda lines: lines[3:10] == [
        "  Baseline       New  Delta Abs▼ Symbol",
        "-   80.00%    90.00%    +10.00%  [.] read",
        "-   60.00%    30.00%    -30.00%  ├─ load",
        "    60.00%    30.00%    -30.00%  │  main",
        "-   20.00%    60.00%    +40.00%  └─ save",
        "    20.00%    60.00%    +40.00%     main",
        "    20.00%    10.00%    -10.00%  [.] alone"])
    term.press("C").expect("\n".join(folded))
    term.press("+").wait("load", without="main")


def test_a_stack_of_thousands_of_frames_unfolds(term):
    Path("deep").write_text("main;" + "again;" * 3000 + "leaf 1\n")
    browse(term, "perfdelta report --no-children deep")
    term.press("+", "End").wait("3002/3002", "   main")


def test_unfolding_all_says_when_every_row_is_too_slight(term):
    calls.write({f"main;f{number}": 1 for number in range(250)})
    browse(term, "perfdelta report --no-children")
    term.press("E").wait("No row of 0.5% or more")


def test_print_says_where(term):
    browse(term)
    term.press("P").wait("perf.hist.0")
    assert "parse" in Path("perf.hist.0").read_text()


@pytest.mark.limits_file_size
def test_a_print_that_fails_leaves_no_file(term):
    browse(term, f"(ulimit -f 0; {DIFF})")
    term.press("P").wait("perf.hist.0: File too large")
    assert not Path("perf.hist.0").exists()


def test_help_scrolls_and_leaves_the_table_as_it_was(term):
    table = browse(term)
    term.press("?").wait("Keys", "Show these keys")
    term.press("End").wait("│ r  ")
    term.press("q").expect("\n".join(table))


def test_menu_acts(term):
    browse(term)
    term.press("m").wait("Actions")
    term.press("Down", "Enter").wait("Show the rows that contain")


def test_warnings_have_a_window(term):
    rec = Recording().run({"main": 10})
    rec.lost(500)
    rec.write()
    browse(term, "perfdelta report")
    term.wait("1 warning")
    term.press("w").wait("Warnings", "lost")


def test_names_stay_text(term):
    write_profile("perf.data", {"</script><b>&x": 3, "a\x1b[2J\tb": 2, "漢字e\u0301\u202ez": 1})
    lines = browse(term, "LC_ALL=C perfdelta report -s symbol,dso")
    assert [name.rstrip() for name in names(lines)] == [
        "</script><b>&x      app", "a\\x1b[2J\\x09b       app", "漢字e\u0301\\xe2\\x80\\xaez  app"]


def test_long_names_are_shortened_and_scroll_under_the_figures(term):
    name = "start_" + "漢x" * 40 + "_end"
    write_profile("perf.data", {name: 1})
    browse(term, "perfdelta report -s symbol")
    term.wait("100.00%", "_end", without="start_")
    term.press("Right").wait("100.00%", "start_", without="_end")
    term.press(*["Right"] * 20).wait("100.00%", "_end", without="start_")


def test_notes_that_have_no_room_end_in_an_ellipsis(term):
    lines = browse(term, f"{DIFF} {'perf.data ' * 9}")
    assert lines[1].startswith(" Total: ") and lines[3].endswith("…") and "Baseline/0" in lines[4]


def test_an_enormous_name_is_shortened_in_the_table_and_whole_in_a_window(term):
    Recording(Event("漢" * 20000 + " event_end")).run({"\x01" * 65000 + "_end": 1}).write()
    browse(term, "perfdelta report")
    term.wait("100.00%", "\\x01_end")
    term.press("i", "End").wait(" event_end  ", "Total: ")


def test_wide_figures_push_out_other_keys_before_the_last(term):
    calls.write({"main;lib:a_long_function_name": 6}, "perf.data.old")
    calls.write({"main;lib:a_long_function_name": 3, "main": 1})
    browse(term, "perfdelta diff --tui -g --children -s comm,dso,symbol")
    term.wait("-25.00%", "function_name", without="Command")
    term.press("Right").wait("-25.00%", "Command", "lib.so")


def test_wider_ones_give_way_themselves_but_for_the_sort_column(term):
    write_profile("perf.data", {"a_long_function_name": 1})
    browse(term, f"{DIFF} -o 9 {'perf.data ' * 10}")
    term.wait("Baseline/0", "Abs/9▼", "function_name", without="Abs/8")
    term.press(*["Right"] * 8).wait("Abs/8")


def test_a_hundred_thousand_rows_scroll(term):
    browse(term, write_many(100000))
    term.press("End").wait("100000/100000", "f099999")
    term.press("Home", "PageDown", "PageUp", "Down", "Down", "Up").wait(" 2/100000", "f000000")


def test_keys_typed_during_long_work_follow_it_in_order(term):
    command = write_many(100000)
    with open("many.folded", "a") as file:
        file.write("quick 1\nquiet 2\n")
    browse(term, command)
    term.press("R", "R", "R", "/", "q", "u", "i", "Enter")
    expect_names(term, "quick", "quiet")


@pytest.mark.parametrize("key", ["q", "C-c"])
def test_quitting_during_long_work_restores_the_terminal(term, key):
    modes = term.modes()
    browse(term, f"{write_many(100000)}; echo status $?")
    term.press(">", ">", "Down", key).wait("status 0", without=HELP_LINE)
    assert term.modes() == modes


def test_quitting_lets_a_print_finish(term):
    browse(term, f"{write_many(100000)}; echo status $?")
    term.press("R", "P", "q").wait("status 0")
    assert Path("perf.hist.0").read_text().count("[.] f") == 100000


def test_a_callgrind_file_has_inclusive_costs_but_no_trees(term):
    Path("app.callgrind").write_text("events: Ir\nfn=main\n1 10\ncfn=work\ncalls=1 2\n1 90\n"
                                     "fn=work\n2 90\n")
    browse(term, "perfdelta report -s symbol -i app.callgrind")
    term.press("I").wait("inclusive", "100.00%")
    expect_names(term, "main", "work")
    for key, message in ("+", "Call trees need call stacks"), ("r", "Scripts cannot read"):
        assert "sample" not in "\n".join(term.press(key).wait(message))
    term.press("I").wait("self")
    expect_names(term, "work", "main")


def test_unknown_sequences_are_not_taken_for_keys(term):
    browse(term)
    term.press("C-Right")
    term.until(lambda _: term.press("End") and "4/4" in term.lines()[0])
    assert HELP_LINE in term.lines()[-1]


def test_resizing_keeps_windows_and_the_selection(term):
    browse(term, write_many(100))
    before = term.press("End", "?").wait("100/100", "Keys", "Esc close")
    for size in (1, 1), (5, 3), (200, 50):
        term.resize(*size)
    term.until(lambda lines: len(lines[0]) > 190 and "100/100" in lines[0])
    term.resize(80, 24).expect("\n".join(before))


@pytest.mark.parametrize("keys", [["q"], ["C-c"], ["/", "C-c"], ["Escape", "Enter"]])
def test_quitting_restores_the_terminal(term, keys):
    modes = term.modes()
    browse(term, f"{DIFF}; echo status $?")
    for key in keys:
        before = term.lines()
        term.press(key).until(lambda lines: lines != before)
    term.wait("status 0", without=HELP_LINE)
    assert term.modes() == modes


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_restores_the_terminal(term, number):
    modes = term.modes()
    # Unlike an interactive shell, this one does not put the modes back itself.
    browse(term, f"sh -c \"sh -c 'echo \\$\\$ >pid; exec {DIFF}'; echo status \\$?; read line\"")
    os.kill(int(Path("pid").read_text()), number)
    term.wait(f"status {128 + number}", without=HELP_LINE)
    assert term.modes() == modes


def test_suspending_gives_the_terminal_back_for_a_while(term):
    modes = term.modes()
    table = browse(term)
    term.press("C-z").wait("Stopped", PROMPT)
    assert term.modes() == modes
    term.type("fg").expect("\n".join(table))
    term.press("Down").wait("2/4")
    term.press("q").wait("Stopped")
    term.until(lambda _: term.modes() == modes)


def test_a_job_in_the_background_leaves_the_terminal_alone(term):
    modes = term.modes()
    term.type(f"{DIFF} & wait").wait("Stopped")
    assert term.modes() == modes
    table = term.type("clear; fg").wait(HELP_LINE)
    term.press("C-z").wait("Stopped")
    term.type("clear; bg; wait; echo status $?").wait("Stopped", "status 0", without=HELP_LINE)
    assert term.modes() == modes
    term.type("fg").expect("\n".join(table))


def test_a_failed_load_leaves_its_message(term):
    Path("perf.data").write_bytes(b"PERFILE2")
    modes = term.modes()
    term.type(f"{DIFF}; echo status $?").wait("perfdelta: perf.data", "status 2")
    assert term.modes() == modes


def test_an_unknown_terminal_gets_the_table(term):
    term.type(f"TERM=nonesuch {DIFF} --no-pager").wait("TERM=nonesuch names", "# Baseline")


def test_an_open_pipe_is_live_and_keys_come_from_the_terminal(term):
    os.mkfifo("fifo")
    term.type(f"cat fifo | {DIFF} perf.data.old -").wait("Loading")
    rec = Recording().run({"parse": 10})
    with open("fifo", "wb", buffering=0) as pipe:
        rec.round()
        rec.round()
        pipe.write(rec.pipe_bytes())
        rec.take_records()
        term.wait("live", "+50.00%")
        rec.run({"fresh": 30}).round()
        rec.round()
        pipe.write(rec.take_records())
        term.wait("fresh", "+75.00%")
        term.press("q").wait(without=HELP_LINE)
