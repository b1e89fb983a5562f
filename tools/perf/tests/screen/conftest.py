# SPDX-License-Identifier: GPL-2.0
"""The fixture that the tests of the terminal browser share."""
import shutil

import pytest

from perfdata import write_profile
from tmux import Tmux


@pytest.fixture
def term(perfdelta):
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    write_profile("perf.data.old", {"parse": 500, "hash": 300, "emit": 190, "idle": 10})
    write_profile("perf.data", {"parse": 700, "hash": 120, "emit": 170, "idle": 10})
    if "not in this build" in perfdelta("diff", "--tui").stderr:
        pytest.skip("built without the terminal browser")
    terminal = Tmux()
    yield terminal
    terminal.close()
