# SPDX-License-Identifier: GPL-2.0
"""The demo tells the same story whether or not perf may record."""
import os
from pathlib import Path

from runner import BINARY, ROOT


def run_demo(perfdelta, **options):
    result = perfdelta(BINARY, "out", program=ROOT / "demo/run", **options)
    rows = {cells[-1]: cells for cells in result.table()}
    assert "gone" in rows["fold_by_letter"]
    assert rows["count_word"][4].startswith("+")
    return result


def test_demo_records_both_versions(perfdelta, system_perf):
    assert "cannot record" not in run_demo(perfdelta).stderr


def test_demo_does_without_a_compiler(perfdelta):
    assert "cannot record" in run_demo(perfdelta, env={"CC": "absent"}).stderr


def test_demo_says_why_it_cannot_record_and_shows_the_shipped_pair(perfdelta):
    Path("perf").write_text("#!/bin/sh\necho 'access is limited' >&2\nexit 1\n")
    Path("perf").chmod(0o755)
    result = run_demo(perfdelta, env={"PATH": f"{Path.cwd()}:{os.environ['PATH']}"})
    assert "access is limited" in result.stderr
    assert "warning" not in result.stderr
