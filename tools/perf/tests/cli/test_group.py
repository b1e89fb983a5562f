# SPDX-License-Identifier: GPL-2.0
"""--group shows the other events on the rows of the first."""
import pytest

from perfabi import Type
from perfdata import Event, Recording


def write(path, parse_instructions):
    cycles, instructions = (Event(name, Type.HARDWARE, config)
                            for config, name in enumerate(("cycles", "instructions")))
    made = Recording(cycles, instructions)
    at = made.map_functions(["parse", "emit", "idle"])
    for name, count in ("parse", 500), ("emit", 300), ("idle", 200):
        made.sample(at[name], count=count, event=cycles)
    made.sample(at["parse"], count=parse_instructions, event=instructions)
    made.sample(at["emit"], count=300, event=instructions)
    return made.write(path)


def first_row(result, name):
    line = next(line for line in result.stdout.splitlines() if line.rstrip().endswith(name))
    return [cell.strip() for cell in line.split(",")]


def test_a_report_has_a_column_for_each_event(perfdelta):
    result = perfdelta("report", "--group", "-t,", "-s", "symbol", "-i", write("one", 100))
    assert "instructions Overhead" in result.stdout
    assert first_row(result, "parse")[:2] == ["50.00%", "25.00%"]
    assert first_row(result, "idle")[:2] == ["20.00%", ""]


def test_a_change_has_the_verdict_of_each_event(perfdelta):
    result = perfdelta("diff", "--group", "-t,", "-s", "symbol",
                       *(write(f"old{i}", 300) for i in range(5)), "--vs",
                       *(write(f"new{i}", 600) for i in range(5)))
    assert first_row(result, "parse")[-3:-1] == ["+100%", "more"]


@pytest.mark.parametrize("form", ["stdio", "markdown", "html"])
def test_the_columns_come_on_request_in_every_format(perfdelta, form):
    arguments = ["diff", f"--format={form}", write("old", 100), write("new", 300)]
    assert "instructions Baseline" in perfdelta(*arguments, "--group").stdout
    assert "instructions Baseline" not in perfdelta(*arguments).stdout
