# SPDX-License-Identifier: GPL-2.0
"""Inclusive cost, and the keys and filters that look at a whole stack. Every period is 1."""
import random
import re
import subprocess
from collections import Counter

import pytest

import calls
from lookup import BASE
from perfdata import Recording
from programs import INLINED, PROGRAM, addresses, build

OLD = {"main;parse;lex": 3, "main;parse": 1, "main;emit;lib:write": 4, "main;lex": 2}
NEW = {"main;parse;lex": 12, "main;parse": 4, "main;emit;lib:write": 4}


@pytest.fixture(autouse=True)
def pair(home):
    calls.write(OLD, "perf.data.old")
    calls.write(NEW)


def children(result, side=0):
    return result.column("children", side)


def test_a_caller_costs_all_that_it_calls(perfdelta):
    result = perfdelta.diff("--children")
    assert children(result) == {"main": 10, "parse": 4, "lex": 5, "emit": 4, "write": 4}
    assert result.periods() == {"main": 0, "parse": 1, "lex": 5, "emit": 0, "write": 4}
    assert result.rows()["parse"]["comparisons"] == [
        {"delta": 40, "ratio": 4, "code": None, "self": {"delta": 10, "ratio": 4}}]


@pytest.mark.parametrize("method, inclusive, own", [
    ("delta", "+10.00%", "+10.00%"), ("ratio", "2.400000", "2.400000"), ("wdiff:2,1", "2", "2")])
def test_every_method_compares_both_costs(perfdelta, method, inclusive, own):
    table = perfdelta("diff", "--children", "-s", "symbol", "-c", method).table()
    assert ["50.00%", inclusive, "50.00%", own, "[.]", "lex"] in table


def test_it_is_the_default_only_for_a_report_with_stacks(perfdelta):
    flat = Recording().run({"main": 1}).write("flat.data")
    assert perfdelta("report", "-s", "symbol").table()[0] == ["100.00%", "0.00%", "[.]", "main"]
    for args in ["report", "--no-children"], ["report", flat], ["diff"]:
        result = perfdelta(*args)
        assert "Children" not in result.stdout and not result.stderr


def test_recursion_counts_once_even_through_a_clone(perfdelta):
    data = calls.write({"main;f;g;f;f.part.0": 3, "main;f.part.0": 1})
    assert children(perfdelta.report(data)) == {"main": 4, "f": 4, "g": 3}


def test_every_key_counts_a_sample_once(perfdelta):
    rec = calls.add_stacks(calls.new_recording(), OLD, "one", pid=1)
    data = calls.add_stacks(rec, NEW, "two", pid=2).write()
    assert children(perfdelta.report(data, sort="dso")) == {"app": 30, "lib.so": 8}
    both = children(perfdelta.report(data, sort="comm,symbol"))
    assert (both["one", "parse"], both["two", "parse"]) == (4, 16)


def test_a_filter_chooses_rows_and_leaves_their_cost_whole(perfdelta):
    assert perfdelta.report("perf.data.old", "-S", "parse").column("children_percent") == {
        "parse": 40}
    relative = perfdelta.report("perf.data.old", "-S", "parse,emit", "--percentage=relative")
    assert relative.column("children_percent") == {"parse": 50, "emit": 50}


def test_max_stack_keeps_the_innermost_frames(perfdelta):
    assert children(perfdelta.report("perf.data.old", "--max-stack=2"))["main"] == 3


def test_a_row_is_kept_if_any_side_reaches_the_limit(perfdelta):
    assert set(perfdelta.diff("--children", "--percent-limit=55").rows()) == {
        "main", "parse", "lex"}


def test_focus_keeps_stacks_and_ignore_drops_them(perfdelta):
    assert perfdelta.diff("--focus", "^(parse|emit)$").periods() == {
        "lex": 3, "parse": 1, "write": 4}
    assert perfdelta.diff("--focus=parse", "--ignore=lex").periods() == {"parse": 1}
    comments = perfdelta("diff", "--focus=parse").comments
    assert "# Only stacks through 'parse' count (--focus)" in comments


def test_a_pattern_that_is_bad_or_matches_nothing_is_named(perfdelta):
    assert "no function matches --ignore 'nope'" in perfdelta.diff("--ignore=nope").stderr
    assert "bad regular expression '('" in perfdelta.diff("--focus=(", status=2).stderr


def test_the_parent_is_the_innermost_match(perfdelta):
    assert perfdelta.diff("--parent=parse|main", sort="parent").periods() == {
        "parse": 4, "main": 6}
    assert perfdelta.diff("--parent=emit", sort="parent").periods() == {"emit": 4, "[other]": 6}
    assert perfdelta.diff("--parent=emit", "-x").periods() == {("write", "emit"): 4}


@pytest.mark.parametrize("option", ["--children", "-g", "--focus=main", "--sort=parent"])
def test_an_input_without_stacks_gets_the_remedy(perfdelta, option):
    Recording().run({"main": 1}).write()
    assert re.search("perf.data: it has no call stacks.*perf record -g",
                     perfdelta("diff", option).stderr)


def test_inlined_functions_become_frames(perfdelta):
    program = build("inlined", {"app.c": PROGRAM}, INLINED)
    rec = calls.new_recording()
    rec.mmap2(program, BASE, 0x1000000)
    caller = BASE + addresses(program, "^main$")[0] + 1
    work = addresses(program, "^work$")
    for address in work:
        rec.sample(BASE + address, 1, callchain=[BASE + address, caller])
    result = perfdelta.report(rec.write(), "--inline", "-g")
    mix = result.periods()["mix"]
    assert children(result) == {"main": len(work), "work": len(work), "mix": mix}
    assert [node["key"]["symbol"] for node in result.rows()["work"]["callees"]] == ["mix"]
    assert children(perfdelta.report("perf.data", "--inline", sort="srcline"))["app.c:11"] >= mix


def test_the_shares_are_those_of_perf_report(perfdelta, system_perf):
    data = calls.write(calls.random_stacks(random.Random(1)))
    stock = subprocess.run([system_perf, "report", "--children", "-g", "none", "-s", "symbol",
                            "-q", "--stdio"], capture_output=True, text=True, check=True).stdout
    ours = perfdelta("report", "-s", "symbol", data).table()
    assert sorted(ours) == sorted(line.split()[:4] for line in stock.splitlines() if line.strip())


def test_sums_that_are_split_among_threads_are_exact_and_the_same(perfdelta):
    """Each input has nearly 100,000 distinct stacks, which make several chunks."""
    rng, names = random.Random(2), [f"f{number}" for number in range(60)]
    expected = [Counter(), Counter()]
    for side, path in enumerate(["old.folded", "new.folded"]):
        with open(path, "w") as out:
            for number in range(100_000):
                stack = ["main", f"phase{number // 9000}", *rng.choices(names, k=4)]
                count = rng.randint(1, 9) * (1 + side * ("f7" in stack))
                expected[side].update(dict.fromkeys(stack, count))
                print(";".join(stack), count, file=out)
    result = perfdelta.diff("--children", "--jobs=7", "old.folded", "new.folded")
    assert [children(result, side) for side in (0, 1)] == expected
    for args in (["report", "--children", "old.folded"],
                 ["diff", "--children", "-c", "change", "old.folded", "new.folded"]):
        outputs = {perfdelta(*args, "--format=json", f"--jobs={jobs}").stdout for jobs in (1, 2, 7)}
        assert len(outputs) == 1
