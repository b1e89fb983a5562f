# SPDX-License-Identifier: GPL-2.0
"""Cost that only went from one function to another is one finding, and no regression."""
import pytest

from programs import APART, INLINED, PROGRAM, build, runs_with_stacks, sample
from repeated import runs

REST = {"main;parse": 3000, "main;emit": 2000}
WHOLE = {"main;lookup": 1200}
SPLIT = {"main;lookup": 200, "main;lookup;probe": 1000}


def inputs(old, new):
    return [*runs("old", program=REST | old), "--vs", *runs("new", program=REST | new)]


def found(result):
    return [(finding["kind"], finding["symbol"]) for finding in result.json["findings"]]


def gate(perfdelta, *arguments):
    return perfdelta("diff", "--format=json", "--fail-above=5", "--fail-on=rows", *arguments,
                     status=None).json["gate"]


MOVES = {
    "extraction": (WHOLE, SPLIT, "probe", "from lookup to probe"),
    "inlining": (SPLIT, WHOLE, "lookup", "from probe to lookup"),
    "callees move along": ({"main;lookup;hash": 700, "main;lookup;malloc": 500},
                           {"main;lookup;probe;hash": 700, "main;lookup;probe;malloc": 500},
                           "probe", "from lookup to probe"),
    "two callers": (WHOLE | {"main;insert": 600}, SPLIT | {"main;insert;probe": 600},
                    "probe", "from lookup and 1 more to probe"),
    "a rename": ({"main;lookup": 500, "main;lookup;hash": 700},
                 {"main;search": 500, "main;search;hash": 700},
                 "search", "from lookup to search, which takes its place"),
}


@pytest.mark.parametrize("old, new, receiver, words", MOVES.values(), ids=MOVES)
def test_a_move_is_one_finding_and_passes_the_gate(perfdelta, old, new, receiver, words):
    arguments = inputs(old, new)
    result = perfdelta.diff(*arguments)
    assert found(result) == [("moved", receiver)]
    assert words in result.json["findings"][0]["text"]
    assert abs(result.json["findings"][0]["change"]) < 0.08
    for options in [], ["--children"], ["-c", "ratio"]:
        assert gate(perfdelta, *arguments, *options)["outcome"] == "passed"


def test_of_several_renames_under_one_caller_each_finds_its_own(perfdelta):
    result = perfdelta.diff(*inputs({"main;copy": 900, "main;scan": 1000},
                                    {"main;copy_rec": 900, "main;scan_with_length": 1000}))
    assert sorted(found(result)) == [("moved", "copy_rec"), ("moved", "scan_with_length")]


def test_a_net_regression_is_still_found_and_fails_the_gate(perfdelta):
    arguments = inputs(WHOLE, SPLIT | {"main;lookup;probe": 2500})
    assert found(perfdelta.diff(*arguments)) == [("self", "lookup"), ("moved", "probe")]
    verdict = gate(perfdelta, *arguments)
    assert verdict["outcome"] == "failed"
    assert "apart from the cost that only moved" in verdict["reason"]


@pytest.mark.parametrize("old, new", [
    ({"main;lookup": 200, "main;lookup;hash": 1500},
     {"main;lookup": 200, "main;lookup;hash": 500, "main;lookup;probe": 1000}),
    ({"main;lookup": 9000}, {"main;lookup": 8900, "main;lookup;probe": 1500})],
    ids=["a sibling got faster", "the noise of a big caller"])
def test_a_new_function_is_no_move(perfdelta, old, new):
    arguments = inputs(old, new)
    assert "moved" not in dict(found(perfdelta.diff(*arguments)))
    assert gate(perfdelta, *arguments)["outcome"] == "failed"


@pytest.mark.parametrize("stored", [False, True])
def test_debug_information_shows_a_move_without_stacks(perfdelta, stored):
    apart = sample(build("old", {"app.c": PROGRAM}, APART))
    inlined = sample(build("new", {"app.c": PROGRAM}, INLINED), "work")
    if stored:
        perfdelta("convert", apart, "-o", "apart.pb.gz")
        perfdelta("convert", inlined, "-o", "inlined.pb.gz")
        apart, inlined = "apart.pb.gz", "inlined.pb.gz"
    text = perfdelta("diff", "-c", "change", apart, inlined).stdout
    assert "from mix to work, where it is now inlined" in text and "only inlined" not in text
    text = perfdelta("diff", "-c", "change", inlined, apart).stdout
    assert "from work to mix, which is no longer inlined" in text


WRAPPED = """volatile long sink;
    __attribute__((noinline)) void hash(void) { sink++; }
    static inline __attribute__((always_inline)) void slot(void) { sink ^= 5; hash(); sink--; }
    __attribute__((noinline)) void lookup(void) { slot(); sink *= 3; }
    int main(void) { lookup(); return 0; }"""
MERGED = """volatile long sink;
    __attribute__((noinline)) void slot(void) { sink ^= 5; sink++; sink--; }
    __attribute__((noinline)) void lookup(void) { slot(); sink *= 3; }
    int main(void) { lookup(); return 0; }"""


@pytest.mark.parametrize("cost", [950, 1050])
@pytest.mark.parametrize("backward", [False, True])
def test_a_helper_that_was_merged_into_its_inlined_wrapper_is_one_move(perfdelta, backward, cost):
    """The debug information has slot inlined in lookup, but the cost of slot was that of hash."""
    same = {"main": 3000, "main;lookup": 300}
    wrapped = runs_with_stacks("wrapped", WRAPPED, same | {"main;lookup;hash": 1000})
    merged = runs_with_stacks("merged", MERGED, same | {"main;lookup;slot": cost})
    old, new = (merged, wrapped) if backward else (wrapped, merged)
    result = perfdelta.diff(*old, "--vs", *new)
    assert found(result) == [("moved", "hash" if backward else "slot")]
    assert "which takes its place" in result.json["findings"][0]["text"]


def test_a_function_that_left_its_caller_does_not_replace_one_that_is_gone(perfdelta):
    old = {"main": 3000, "main;lookup": 1300, "main;lookup;hash": 900}
    new = {"main": 3000, "main;lookup": 300, "main;lookup;slot": 1000}
    result = perfdelta.diff(*runs_with_stacks("old", WRAPPED, old), "--vs",
                            *runs_with_stacks("new", MERGED, new))
    assert "from lookup to slot, which is no longer inlined" in result.json["findings"][-1]["text"]


def test_a_caller_that_cut_stacks_hid_is_not_blamed(perfdelta):
    arguments = inputs({"[truncated];format": 1500, "main;call": 100},
                       {"main;call;format": 1500, "main;call": 100})
    assert found(perfdelta.diff(*arguments)) == []
