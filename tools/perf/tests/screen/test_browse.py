# SPDX-License-Identifier: GPL-2.0
"""When a browser is asked for, but the result has to be printed."""
import pytest
from perfdata import write_profile


@pytest.fixture(autouse=True)
def pair(home, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)
    write_profile("perf.data.old", {"parse": 300, "emit": 100})
    write_profile("perf.data", {"parse": 300, "emit": 900})


@pytest.mark.parametrize("browser", ["--tui", "--gtk"])
@pytest.mark.parametrize("others", [(), ("--format=json",)])
def test_a_browser_without_a_screen_says_so_and_prints(perfdelta, browser, others):
    run = perfdelta("diff", browser, *others)
    assert "printing the result instead" in run.stderr
    assert run.stdout == perfdelta("diff", *others).stdout


def test_the_last_of_tui_and_stdio_wins(perfdelta):
    assert "instead" not in perfdelta("diff", "--tui", "--stdio").stderr


def test_report_into_a_pipe_prints_without_remark(perfdelta):
    run = perfdelta("report")
    assert "emit" in run.stdout and "instead" not in run.stderr
