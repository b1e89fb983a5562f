# SPDX-License-Identifier: GPL-2.0
"""-c change, several runs a side, --work and Markdown, from outside."""
import re
from pathlib import Path

import pytest

from perfdata import Recording, write_profile
from repeated import PROGRAM, changes, claims, runs, total, versus


def test_every_kind_of_change_gets_its_verdict_and_the_largest_comes_first(perfdelta):
    new = runs("new", {"f1": 2, "f2": 0.5, "f3": 0}, program=PROGRAM | {"main;added": 300})
    result = perfdelta.diff(*runs("old"), "--vs", *new)
    assert list(claims(result).items()) == [
        ("f1", "more"), ("f3", "gone"), ("f2", "less"), ("added", "new")]
    found = changes(result)
    assert found["f1"]["low"] < 1 < found["f1"]["high"] and found["f1"]["q"] < 0.001
    assert found["f3"]["change"] == -1
    assert [found["added"][field] for field in ("change", "low", "high")] == [None] * 3
    assert [entry["side"] for entry in result.json["inputs"]] == [0] * 5 + [1] * 5


def test_a_slower_machine_is_corrected_for_and_the_figures_on_a_line_agree(perfdelta):
    inputs = [*runs("old", noise=0.12), "--vs", *runs("new", {"f2": 1.3}, noise=0.12, speed=1.15)]
    result = perfdelta.diff(*inputs)
    assert claims(result) == {"f2": "more"}
    assert changes(result)["f2"]["change"] == pytest.approx(0.3, abs=0.05)
    for change in changes(result).values():
        assert change["new"] / change["old"] - 1 == pytest.approx(change["change"])
    assert total(result)["change"] == pytest.approx(total(result)["ratio"] - 1)
    assert re.search(r"The machine ran about 1[456]% slower", result.stdout)
    for name, row in result.rows().items():
        measured = changes(result)[name]
        assert measured["measured_new"] == pytest.approx(row["sides"][1]["period"] / 5)
        assert measured["difference"] == pytest.approx(measured["measured_new"] - measured["old"])
    table = perfdelta("diff", *inputs)
    assert re.search(r"Old +New +Difference +Adjusted +Interval", table.stdout)
    assert float(table.table()[0][2]) * 1000 == pytest.approx(
        changes(result)["f2"]["measured_new"], rel=0.01)
    assert "Adjusted" not in perfdelta("diff", *inputs, "--normalize=none").stdout
    plain = perfdelta.diff(*inputs, "--normalize=none")
    assert changes(plain)["f2"]["change"] == pytest.approx(1.3 * 1.15 - 1, abs=0.05)


def test_a_change_in_everything_is_stated_and_not_corrected(perfdelta):
    inputs = [*runs("old"), "--vs", *runs("new", speed=1.5)]
    result = perfdelta.diff(*inputs)
    assert total(result)["verdict"] == "more" and len(claims(result)) == len(PROGRAM)
    assert "clearly more than the machine varies" in result.stdout
    shares = perfdelta.diff(*inputs, "--normalize=total")
    assert not claims(shares)
    assert changes(shares)["f0"]["measured_new"] == pytest.approx(changes(result)["f0"]["new"])


@pytest.mark.parametrize("count", [1, 5])
def test_when_one_of_two_loops_quadruples_the_other_is_not_faster(perfdelta, count):
    result = perfdelta.diff(*versus({"a": 4}, count=count, program={"a": 1001, "b": 1001}))
    assert claims(result) == {"a": "more"}
    assert abs(changes(result)["b"]["change"]) < 0.1
    assert ("too few runs" in result.stdout) == (count == 1)


def test_the_table_shows_costs_in_their_unit_and_counts_the_unclear_rows(perfdelta):
    for side, parse in (("old", 364), ("new", 1092)):
        for run in range(5):
            weights = {f"f{i}": 100 + i for i in range(20)} | {"parse": parse}
            write_profile(f"{side}{run}", weights, period=250000)
    inputs = [f"old{run}" for run in range(5)] + ["--vs"] + [f"new{run}" for run in range(5)]
    result = perfdelta("diff", *inputs)
    assert result.comments[2:4] == ["# To see parse line by line, type:",
                                    "#   perfdelta annotate parse old* --vs new*"]
    assert result.comments[5] == "# Event 'cpu-clock', 5 runs a side"
    assert result.comments[6].startswith("# Total: 638 ms -> 820 ms, +2")
    assert re.fullmatch(r"91.0 ms 273 ms \+182 ms \+200% \[\+18\d%, \+21\d%\] "
                        r"more app \[\.\] parse",
                        " ".join(result.table()[0]))
    assert len(result.table()) == 6
    assert result.comments[-1] == "# 15 more rows have no clear change; -v lists them"
    assert len(perfdelta("diff", "-v", *inputs).table()) == 21


def test_callers_and_tree_nodes_are_judged_by_inclusive_cost(perfdelta):
    result = perfdelta.diff(*versus({"f0": 2}), "--children", "-g", "callees")
    assert claims(result) == {"main": "more", "f0": "more"}
    assert changes(result)["main"]["self"]["verdict"] == "unclear"
    nodes = result.rows()["main"]["callees"]
    assert [node["key"]["symbol"] for node in nodes
            if node["comparisons"][0]["verdict"] == "more"] == ["f0"]


def test_unequal_numbers_of_runs_are_no_change(perfdelta):
    inputs = [*runs("old", count=3), "--vs", *runs("new", count=6)]
    assert not claims(perfdelta.diff(*inputs))
    assert total(perfdelta.diff(*inputs, "-c", "ratio"))["ratio"] == pytest.approx(1, abs=0.02)
    assert "3 against 6 runs" in perfdelta("diff", *inputs).comments[0]


def test_work_turns_equal_windows_into_cost_per_request(perfdelta):
    for name in ("old", "new"):
        write_profile(name, {"serve": 4000}, period=250000)
    result = perfdelta("diff", "old", "new", "--work", "76336,25000", "--unit", "request")
    assert "# Total: 13.1 -> 40.0 us/request, +205%" in result.stdout
    assert result.table()[0][:4] == ["13.1", "us", "40.0", "us"]


def test_work_may_differ_from_run_to_run(perfdelta):
    inputs = [*runs("old", count=3, noise=0.5), "--vs", *runs("new", count=3, noise=0.5)]
    change = total(perfdelta.diff(*inputs, "--work", "1,2,3,0.8,1.6,2.4"))
    assert change["verdict"] == "more" and 0.2 < change["low"] < 0.25 < change["high"] < 0.3


@pytest.mark.parametrize("gap, said", [(250000, False), (500000, True)])
def test_a_program_that_waits_more_is_pointed_out(perfdelta, gap, said):
    for name, step in (("old", 250000), ("new", gap)):
        rec = Recording()
        address = rec.map_functions(["serve"])["serve"]
        for i in range(400):
            rec.sample(address, 250000, time=10**9 + i * step)
        rec.write(name)
    text = perfdelta("diff", "-c", "change", "old", "new").stdout
    assert ("CPU busy: 100% -> 50% of the elapsed time" in text) == said


@pytest.mark.parametrize("arguments, complaint", [
    ("a --vs", "files on both sides"), ("--vs a", "files on both sides"),
    ("a a --work 1,2,3", "but got 3"), ("a a --work 1,0", "numbers above 0"),
    ("a a --unit request", "give that too"), ("a a --work 1,2 -c delta", "only with -c change"),
    ("a a --fail-above much", "not a percentage"), ("a a --fail-on rows", "give that too"),
    ("a a --fail-above 5 --fail-on rows,all", "not a list of total, rows and wall")])
def test_options_that_cannot_work_are_refused(perfdelta, arguments, complaint):
    write_profile("a", {"f": 1})
    assert complaint in perfdelta("diff", *arguments.split(), status=2).stderr


def test_names_stay_text_in_markdown(perfdelta):
    name = "a|b`</table>*c*[x](http://y)"
    inputs = versus({name: 3}, program={name: 1001, "other": 1001})
    text = perfdelta("diff", *inputs, "--format=markdown", "--fail-above=1", status=1).stdout
    assert len({line.count("|") for line in text.splitlines() if "|" in line}) == 1
    assert not re.search(r"</table|\*c|\]\(|://|b`", text)
    assert text.count("a&#124;b&#96;&#60;/table>") == 3


def test_runs_whose_periods_add_up_beyond_64_bits_are_refused(perfdelta):
    Path("huge").write_text("main 9000000000000000000\n")
    assert perfdelta.diff("huge", "--vs", "huge", "huge").periods(1) == {"main": 18 * 10**18}
    message = perfdelta.diff("huge", "--vs", "huge", "huge", "huge", status=2).stderr
    assert "huge: with the other runs of its side" in message


def test_an_enormous_change_is_a_factor_at_both_ends_of_its_interval(perfdelta):
    for name, count in ("a", 20), ("b", 22), ("c", 3600), ("d", 3750):
        Path(name).write_text(f"parse {count}\nother 5000\n")
    text = perfdelta("diff", "--normalize=none", "a", "b", "--vs", "c", "d").stdout
    assert re.search(r" 175x +\[[\d.]+x, \d+x\] .* parse", text)
