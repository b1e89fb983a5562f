# SPDX-License-Identifier: GPL-2.0
"""Files that are not read are called by their names."""
import cProfile
import gzip
from pathlib import Path

import pytest


@pytest.mark.parametrize("data, advice", [
    (b"FLR\0\0\2\0\0", "jfrconv"), (gzip.compress(b"FLR\0\0\2\0\0", mtime=0), "JFR"),
    (b"DTiJ\1\0\0\0(\0\0\0", "Give the perf.data"),
    (b"hello, world\n", "speedscope"), (b"\x89PNG\r\n\x1a\n\0\0\0\r", "speedscope")])
def test_a_refusal_says_what_to_do(perfdelta, data, advice):
    assert advice in perfdelta("report", "-", stdin=data, status=2).stderr


def test_a_file_of_cprofile_is_named(perfdelta):
    cProfile.run("sorted(range(9))", "out")
    assert Path("out").stat().st_size
    assert "pyprof2calltree" in perfdelta("report", "out", status=2).stderr
