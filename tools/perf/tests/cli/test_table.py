# SPDX-License-Identifier: GPL-2.0
"""Names that would break the shape of a printed table."""
from pathlib import Path

import pytest
from flames import write_folded
from perfdata import write_profile


@pytest.mark.parametrize("separator, name, field", [
    ("||", "operator||", "operator."),
    ("||", "operator|", "operator."),
    ("\t", "a\tb", "a.b"),
    ("\\", "a\x01", "a.x01"),
    ("x", "a\x01", "a\\.01"),
])
def test_no_field_holds_the_separator_or_part_of_it(perfdelta, separator, name, field):
    path = write_profile("perf.data", {name: 1})
    assert perfdelta("report", "-q", "-s", "symbol,dso", "-t", separator, path).table(separator) \
        == [["100.00%", f"[.] {field}", "app"]]


def test_one_enormous_name_is_whole_but_does_not_pad_every_row(perfdelta):
    path = write_profile("perf.data", {"f" * 65000: 2, "g": 1})
    result = perfdelta("report", "-s", "symbol,dso", path)
    assert [row[2:] for row in result.table()] == [["f" * 65000, "app"], ["g", "app"]]
    assert sum(len(line) > 5000 for line in result.stdout.splitlines()) == 1


def test_markdown_shortens_a_name_as_the_terminal_does(perfdelta):
    path = write_folded({"list<" + "long, " * 50 + "int>::sort": 1})
    assert "[.] list&#60;...>::sort<" in perfdelta("report", "--format=markdown", path).stdout


def test_a_deep_tree_grows_wider_only_where_it_forks(perfdelta):
    chain = "again;" * 3000
    path = write_folded({f"one;{chain}leaf": 2, f"two;{chain}leaf": 1})
    rows = perfdelta("report", "-q", "-g", "--no-children", "-t", ",", path).table(",")
    assert [row[-1] for row in rows] == [
        "[.] leaf", "└─ again", *["   again"] * 2999, "   ├─ one", "   └─ two"]


def test_in_a_pipe_a_long_name_pads_no_other_line(perfdelta):
    Path("stacks").write_text(f"short 2\n{'x' * 600} 1\n")
    lines = perfdelta("report", "--stdio", "-i", "stacks").stdout.splitlines()
    assert [len(line) > 120 for line in lines] == ["xxx" in line for line in lines]
