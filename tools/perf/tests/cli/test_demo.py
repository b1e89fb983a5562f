# SPDX-License-Identifier: GPL-2.0
"""The demo records its program, or else compares the recordings that come with it."""
import os
from pathlib import Path

import pytest

from runner import BINARY, ROOT

pytestmark = pytest.mark.slow


def run_demo(perfdelta, **options):
    return perfdelta(BINARY, "out", program=ROOT / "demo/run", **options)


def show_shipped_pair(perfdelta, **options):
    result = run_demo(perfdelta, **options)
    rows = {cells[-1]: cells for cells in result.table()}
    assert "gone" in rows["fold_by_letter"]
    assert rows["count_word"][4].startswith("+")
    return result


def test_demo_records_both_versions(perfdelta, system_perf):
    result = run_demo(perfdelta)
    assert "cannot record" not in result.stderr
    assert "Recording the new command" in result.stderr and result.table()


def test_demo_does_without_a_compiler(perfdelta):
    assert "cannot record" in show_shipped_pair(perfdelta, env={"CC": "absent"}).stderr


def test_demo_says_why_it_cannot_record_and_shows_the_shipped_pair(perfdelta):
    Path("perf").write_text("#!/bin/sh\necho 'access is limited' >&2\nexit 1\n")
    Path("perf").chmod(0o755)
    result = show_shipped_pair(perfdelta, env={"PATH": f"{Path.cwd()}:{os.environ['PATH']}"})
    assert "access is limited" in result.stderr
    assert "warning" not in result.stderr
