# SPDX-License-Identifier: GPL-2.0
"""The terminal browser's way to scripts."""
import fcntl
import os
from pathlib import Path

import pytest
from perfdata import Recording, write_profile
from tmux import HELP_LINE, browse


@pytest.fixture
def script(perfdelta):
    """script(PERL) writes my.pl."""
    Path("my.pl").write_text("")
    Recording().run({"main": 1}).write("trial.data")
    if perfdelta("script", "-i", "trial.data", "-s", "my.pl", status=None).status:
        pytest.skip("built without Perl")
    return Path("my.pl").write_text


def choose(term, title, *keys):
    term.wait(f"─ {title} ")
    return term.press(*keys, "Enter")


def list_samples(term, scope=0):
    choose(term.resize(160, 24), "Scripts")
    return choose(term, "Take the samples of", *["Down"] * scope)


def run_my_script(term):
    browse(term, "perfdelta report")
    choose(term.press("r"), "Scripts", "End").wait("The script's file")
    return choose(term.type("my.pl"), "Take the samples of")


def count(lines, text):
    return sum(text in line for line in lines[1:])


def test_samples_are_listed_and_scroll(term):
    table = browse(term.resize(160, 24), "perfdelta report")
    list_samples(term.press("r")).wait("22/1000", "parse", without="running")
    term.press("End").wait("1000/1000", "idle", without="parse")
    term.press("q").expect("\n".join(table))


def test_long_lines_scroll_sideways(term):
    browse(term, "perfdelta report")
    list_samples(term.press("r")).resize(40, 24).wait("22/1000", without="parse")
    term.press(*["Right"] * 8).wait("parse")


def test_the_input_is_chosen_and_the_symbol_goes_by_its_name_there(term):
    write_profile("perf.data.old", {"parse.isra.0": 5, "parse.cold": 2, "hash": 1})
    write_profile("perf.data", {"parse": 3, "hash": 1})
    browse(term, "perfdelta diff --tui -s symbol -o 0")
    list_samples(choose(term.press("r"), "Run a script on", "Home"), scope=2)
    lines = term.wait("perf.data.old, symbol parse", " 7/7", without="running")
    assert (count(lines, "parse.isra.0"), count(lines, "parse.cold")) == (5, 2)


@pytest.mark.parametrize("comm, scope", [("app", "thread 77"), ("helper", "command helper")])
def test_the_row_gives_the_thread(term, comm, scope):
    Recording().run({"idle": 2}).run({"spin": 3}, comm=comm, pid=77).write()
    browse(term, "perfdelta report")
    lines = list_samples(term.press("r"), scope=1).wait(scope, " 3/3", without="running")
    assert count(lines, "spin") == 3


def test_symbol_options_are_passed_on(term):
    for folder in Path.cwd().glob("bin-*"):
        os.renames(folder, f"root{folder}")
    browse(term, "perfdelta report --symfs root")
    list_samples(term.press("r")).wait("22/1000", "parse")


def test_a_file_on_standard_input_is_read_again(term):
    browse(term, "perfdelta report -i - <perf.data")
    list_samples(term.press("r")).wait("22/1000", "parse")


def test_a_pipe_is_not_read_again(term):
    Recording().run({"main": 1}).write(pipe=True)
    browse(term, "cat perf.data | perfdelta report -i -")
    term.press("r").wait("A pipe cannot be read again")


def test_no_shell_sees_the_names(term):
    os.rename("perf.data", "-$(>planted) x")
    browse(term, "perfdelta report --input='-$(>planted) x'")
    list_samples(term.press("r")).wait("22/1000")
    assert not Path("planted").exists()


def test_installed_scripts_are_offered_and_run(term, perfdelta, script):
    name = perfdelta("script", "--list").stdout.split()[0]
    first = perfdelta("script", "-s", name).stdout.strip().splitlines()[0]
    browse(term, "perfdelta report")
    term.press("r").wait(name)
    choose(choose(term, "Scripts", "Down"), "Take the samples of")
    term.wait(f"perf.data, {name}", first[:40].rstrip())


def test_output_stays_text_and_a_failure_is_told(term, script):
    script(r'sub trace_end { print "a\e[2J\0b\n\tc"; die "no luck\n" }')
    lines = run_my_script(term).wait("failed with status 2", "no luck")
    assert lines[1:3] == [r"a\x1b[2J\x00b", "        c"]


@pytest.mark.parametrize("text", [r'"y\n"', '"y" x 999'])
def test_endless_output_is_cut_short(term, script, text):
    script(f"sub trace_end {{ print {text} while 1 }}")
    run_my_script(term).wait("cut short")


@pytest.mark.parametrize("key, then", [("C-c", "stopped"), ("q", "Overhead")])
def test_a_script_and_its_children_are_stopped(term, script, key, then):
    script(r'sub trace_end { open L, ">lock"; flock L, 2; $| = 1; fork or print "on\n"; sleep 99 }')
    run_my_script(term).until(lambda lines: lines[1] == "on")
    term.press(key).wait(then, HELP_LINE)
    with open("lock") as lock:
        term.until(lambda _: is_free(lock))


def is_free(lock):
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
