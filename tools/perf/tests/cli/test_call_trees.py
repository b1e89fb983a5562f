# SPDX-License-Identifier: GPL-2.0
"""-g: the tree under each row. Every period is 1."""
import random
from collections import Counter

import pytest

import calls

OLD = {"main;parse;lex": 4, "main;cache;lex": 2, "main;emit;lib:write": 4}
NEW = {"main;parse;lex": 5, "main;parse;check": 1, "main;emit;lib:write": 4}


@pytest.fixture(autouse=True)
def pair(home):
    calls.write(OLD, "perf.data.old")
    calls.write(NEW)


def paths(node, member, above=()):
    """{path: [inclusive cost of each side]} of all that is below a row."""
    found = {}
    for child in node[member]:
        path = (*above, child["key"]["symbol"])
        found[path] = [side["children"] for side in child["sides"]]
        found |= paths(child, member, path)
    return found


def test_a_tree_has_both_sides_with_new_and_vanished_paths(perfdelta):
    text = perfdelta("diff", "-g", "callees", "-s", "symbol", "-S", "main", "-q").stdout
    assert text.splitlines() == [
        "   100.00%   100.00%     +0.00%     0.00%     +0.00%  [.] main",
        "    40.00%    60.00%    +20.00%     0.00%     +0.00%  ├─ parse",
        "    40.00%    50.00%    +10.00%    40.00%    +10.00%  │  ├─ lex",
        "              10.00%    +10.00%              +10.00%  │  └─ check",
        "    40.00%    40.00%     +0.00%     0.00%     +0.00%  ├─ emit",
        "    40.00%    40.00%     +0.00%    40.00%     +0.00%  │  write",
        "    20.00%              -20.00%     0.00%     +0.00%  └─ cache",
        "    20.00%              -20.00%    20.00%    -20.00%     lex",
        ""]


@pytest.mark.parametrize("args, member", [
    (["-g"], "callers"), (["-g", "--children"], "callees"), (["-g", "callee"], "callers"),
    (["-g", "caller"], "callees"), (["--call-graph=graph,0.5,caller"], "callees"),
    (["-g", "perf.data.old", "perf.data"], "callers"), (["-g", "none"], None),
    (["-gcaller"], "callees"), (["-qg0.5,caller"], "callees"), (["--call-graph"], "callers")])
def test_the_spellings_of_perf_choose_the_tree(perfdelta, args, member):
    row = perfdelta.diff(*args).rows()["lex"]
    assert {"callers", "callees"} & set(row) == {member} - {None}


def test_a_file_is_never_taken_for_the_kind_of_tree(perfdelta):
    calls.write(OLD, "none")
    assert perfdelta.diff("-g", "none", "perf.data").json["inputs"][0]["path"] == "none"


def test_a_kind_of_tree_that_we_lack_is_refused(perfdelta):
    assert "choose from callers" in perfdelta("diff", "-g", "fractal,5", status=2).stderr


def test_a_node_is_kept_if_any_side_reaches_the_limit(perfdelta):
    row = perfdelta.diff("-g", "callees", "--percent-limit=45").rows()["main"]
    assert paths(row, "callees") == {("parse",): [4, 6], ("parse", "lex"): [4, 5]}


def test_a_row_that_names_no_function_starts_with_its_own(perfdelta):
    row = perfdelta.diff("-g", "--max-stack=2", sort="dso").rows()["lib.so"]
    assert paths(row, "callers") == {("write",): [4, 4], ("write", "emit"): [4, 4]}


def test_without_children_the_calls_lead_down_to_the_row(perfdelta):
    row = perfdelta.diff("-g", "caller", "--no-children").rows()["check"]
    assert list(paths(row, "callees"))[-1] == ("main", "parse", "check")


@pytest.mark.parametrize("member", ["callers", "callees"])
def test_random_trees_add_up_their_stacks(perfdelta, member):
    sides = [calls.random_stacks(random.Random(seed)) for seed in (1, 2)]
    files = [calls.write(stacks, f"{side}.data") for side, stacks in enumerate(sides)]
    for name, row in perfdelta.diff("--children", "-g", f"{member},0", *files).rows().items():
        wanted = [Counter(), Counter()]
        for counter, stacks in zip(wanted, sides):
            for stack, count in stacks.items():
                frames = stack.split(";")[::-1 if member == "callers" else 1]
                rest = frames[frames.index(name) + 1:] if name in frames else []
                counter.update({tuple(rest[:end + 1]): count for end in range(len(rest))})
        assert paths(row, member) == {path: [wanted[0][path], wanted[1][path]]
                                      for path in wanted[0] + wanted[1]}


def test_a_very_deep_stack_stays_narrow(perfdelta):
    data = calls.write({";".join(["f", "g"] * 4000): 1})
    lines = perfdelta("report", "-g", "-q", "-S", "f", data).stdout.splitlines()
    assert len(lines) == 8001 and max(map(len, lines)) < 80
