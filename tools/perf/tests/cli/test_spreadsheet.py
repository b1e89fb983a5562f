# SPDX-License-Identifier: GPL-2.0
"""What a spreadsheet makes of the output of -t."""
import pytest

from flames import write_folded
from perfdata import write_profile
from pprofdata import pprof


@pytest.mark.parametrize("name, field", [
    *[(name, "'" + name) for name in ("=1+1", "+x", "-x", "@x", '"worker', "'x", " =1")],
    ("\t=1", "\\x09=1"), ("\r=1", "\\x0d=1"), ("a=1", "a=1")])
def test_a_name_stays_text_in_a_spreadsheet(perfdelta, name, field):
    path = write_profile("perf.data", {"f": 1}, comm=name, dso=name)
    for command in ["report", path], ["diff", path, path], ["diff", "-c", "change", path, path]:
        row, = perfdelta(*command, "-s", "comm,dso", "-t", ",").table(",")
        assert row[-2:] == [field, field]


def test_a_caller_stays_text_in_a_spreadsheet(perfdelta):
    path = write_folded({"=outer;=inner;leaf": 1})
    rows = perfdelta("report", "-g", "--no-children", "-t", ",", path).table(",")
    assert [row[-1] for row in rows] == ["[.] leaf", "└─ =inner", "'   =outer"]


def test_a_separated_column_has_one_unit_which_its_heading_names(perfdelta):
    old = pprof({"f": [400, 42400000], "g": [1300, 1300000000], "h": [50, 50]}, path="old")
    new = pprof({"f": [400, 42400000], "h": [50, 500000000]}, path="new")
    result = perfdelta("diff", "-c", "change", "-s", "symbol", "-t", "|", old, new)
    assert any(line.startswith("# Old (nanoseconds)|New (nanoseconds)|Difference (nanoseconds)|")
               for line in result.comments)
    rows = {row[-1][-1]: row for row in result.table("|")}
    assert {name: row[:3] for name, row in rows.items()} == {
        "f": ["42400000", "42400000", "0"], "g": ["1300000000", "0", "-1300000000"],
        "h": ["50", "500000000", "+499999950"]}
    assert rows["h"][3] == "+999999900%" and "x" not in rows["h"][4]
