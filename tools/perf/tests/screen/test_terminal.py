# SPDX-License-Identifier: GPL-2.0
"""Colour, the pager and the progress bar: on a terminal, and only there."""
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from perfdata import Recording, write_profile
from runner import TIMEOUT
from terminal import MARKING_PAGER, Terminal

COLOUR = re.compile(r"\x1b\[[\d;]*m")
ERASE_LINE = "\r\x1b[K"


def show(*args, status=0, **env):
    return Terminal("diff", *args, **env).finish(status)


@pytest.fixture(autouse=True)
def pair(home, monkeypatch):
    monkeypatch.setenv("PAGER", "cat")
    write_profile("perf.data.old", {"parse": 3, "emit": 1})
    write_profile("perf.data", {"parse": 3, "emit": 9})


def test_a_terminal_gets_the_same_table_in_colour(perfdelta):
    shown = show("-q")
    assert COLOUR.search(shown)
    assert COLOUR.sub("", shown) == perfdelta("diff", "-q").stdout


@pytest.mark.parametrize("args, env, coloured", [
    ([], {"NO_COLOR": "1"}, False),
    ([], {"NO_COLOR": ""}, True),
    ([], {"TERM": "dumb"}, False),
    (["--stdio-color=never"], {}, False),
    (["--stdio-color=always"], {"NO_COLOR": "1"}, True),
    (["--format=json"], {}, False),
], ids=str)
def test_colour_can_be_declined(args, env, coloured):
    assert bool(COLOUR.search(show(*args, **env))) == coloured


def test_a_file_gets_neither_colour_nor_pager(perfdelta):
    assert show("-q", "--output=out", PAGER=MARKING_PAGER) == ""
    assert Path("out").read_text() == perfdelta("diff", "-q", env={"PAGER": MARKING_PAGER}).stdout


@pytest.mark.parametrize("args, env, paged", [
    ([], {"PAGER": MARKING_PAGER}, True),
    ([], {"PERF_PAGER": MARKING_PAGER}, True),
    ([], {"PERF_PAGER": "", "PAGER": MARKING_PAGER}, False),
    (["--no-pager"], {"PAGER": MARKING_PAGER}, False),
], ids=str)
def test_the_user_chooses_the_pager(args, env, paged):
    shown = show(*args, **env)
    assert "parse" in shown
    assert ("paged:" in shown) == paged


def test_the_default_pager_is_less_with_our_flags_unless_the_user_has_some(monkeypatch):
    monkeypatch.delenv("PAGER")
    Path("less").write_text('#!/bin/sh\necho "less $LESS"\n')
    Path("less").chmod(0o755)
    assert show("-q", PATH=os.getcwd()) == "less FRSX\n"
    assert show("-q", PATH=os.getcwd(), LESS="i") == "less i\n"


def test_warnings_come_after_the_pager():
    shown = show("-S", "parse,emit,nowhere", PAGER=MARKING_PAGER)
    assert shown.splitlines()[-1].startswith("perfdelta: warning: ")


@pytest.mark.parametrize("command", ["diff", "script"])
def test_leaving_the_pager_early_is_no_error(command):
    write_profile("perf.data", {f"function_{number}": 1 for number in range(3000)})
    assert Terminal(command, "-q", PAGER="true").finish() == ""


@pytest.mark.parametrize("form", ["stdio", "json"])
def test_leaving_the_pager_ends_the_work(form):
    # Each of its rows has a tree of all the others, which makes gigabytes.
    Path("deep").write_text(";".join(f"f{depth}" for depth in range(4000)) + " 1\n")
    assert show("-qg", "--children", f"--format={form}", "deep", "deep", PAGER="true") == ""


def test_a_pager_that_cannot_be_run_is_an_error():
    assert "--no-pager" in show(PAGER="./absent", status=2)


def test_a_recording_is_not_awaited_from_the_keyboard():
    keyboard, device = pty.openpty()
    assert "is a terminal" in Terminal("diff", "-", stdin=device).finish(2)
    os.close(keyboard)
    os.close(device)


def test_a_long_load_shows_progress_and_erases_it():
    rec = Recording().run({"parse": 1})
    terminal = Terminal("diff", "-", stdin=subprocess.PIPE)
    with terminal.process.stdin as pipe:
        pipe.write(rec.pipe_bytes())
        sample = rec.records[-1]
        rec.round()
        for _ in range(TIMEOUT * 10):
            pipe.write(sample * 5000 + rec.records[-1])
            if terminal.read(0.1):
                break
    bars, _, table = terminal.finish().rpartition(ERASE_LINE)
    assert "Loading" in bars and "\n" not in bars
    assert table.startswith("#") and "parse" in table
