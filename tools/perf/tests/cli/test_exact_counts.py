# SPDX-License-Identifier: GPL-2.0
"""Counted events: one run a side decides, and calls tell "called more" from "slower"."""
from pathlib import Path

import pytest

from repeated import total

# name: (instructions, calls, caller)
PROGRAM = {"main": (100_000, 0, None), "parse": (400_000, 1000, "main"),
           "emit": (300_000, 500, "main"), "hash": (199_990, 2000, "parse"),
           "tiny": (10, 1, "main")}
LIBC = {"snprintf", "vfprintf", "qsort"}


def callgrind(path, *, misses=None, calls=True, **edits):
    """PROGRAM, where an edit replaces a function or removes it with None."""
    functions = {name: own for name, own in {**PROGRAM, **edits}.items() if own}

    def callees(caller):
        return [name for name, own in functions.items() if own[2] == caller]

    def inclusive(name):
        return functions[name][0] + sum(map(inclusive, callees(name)))

    def dso(name):
        return "/usr/lib/libc.so.6" if name in LIBC else "/src/app"

    lines = ["version: 1", "cmd: app", "events: Ir" + (" D1mr" if misses else "")]
    for name, (cost, _, _) in functions.items():
        lines += [f"ob={dso(name)}", "fl=app.c", f"fn={name}",
                  f"1 {cost} {(misses or {}).get(name, '')}"]
        for callee in callees(name) if calls else ():
            lines += [f"cob={dso(callee)}", f"cfn={callee}", f"calls={functions[callee][1]} 1",
                      f"1 {inclusive(callee)}"]
    Path(path).write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture
def compare(perfdelta):
    def run(*options, status=0, calls=True, **edits):
        return perfdelta("diff", "-c", "change", *options, callgrind("old", calls=calls),
                         callgrind("new", calls=calls, **edits), status=status)
    return run


def row(result, symbol):
    return next(own for own in result.json["events"][0]["rows"] if own["key"]["symbol"] == symbol)


def change(result, symbol):
    return row(result, symbol)["comparisons"][0]


def findings(result):
    return [finding["text"] for finding in result.json["findings"]]


JSON = "--format=json"
CALLED_MORE = {"parse": (800_000, 2000, "main")}
SLOWER = {"parse": (800_000, 1000, "main")}
INLINED = {"parse": (590_000, 1000, "main"), "hash": None}
EXTRACTED = {"emit": (100_000, 500, "main"), "escape": (201_000, 500, "emit")}


def test_the_interval_of_one_run_a_side_is_the_point(compare):
    result = compare(JSON, **SLOWER, tiny=(11, 1, "main"))
    parse, emit = change(result, "parse"), change(result, "emit")
    assert (parse["change"], parse["low"], parse["high"], parse["verdict"]) == (1, 1, 1, "more")
    assert (emit["change"], emit["low"], emit["high"], emit["verdict"]) == (0, 0, 0, "same")
    assert change(result, "tiny")["verdict"] == "more"
    assert total(result)["low"] == total(result)["high"] == pytest.approx(0.400001)
    assert result.json["events"][0]["exact"]


@pytest.mark.parametrize("options", [("-c", "change"), ("-c", "change", "--format=markdown"),
                                     ("-c", "change", "--fail-above=50"), ()])
def test_nothing_speaks_of_samples_or_noise(perfdelta, options):
    text = perfdelta("diff", *options, callgrind("old"), callgrind("new", **SLOWER)).stdout
    assert "parse" in text
    for word in "sample", "noise", "unclear", "interval", "more runs", "machine":
        assert word not in text.lower()


def test_equal_runs_in_unequal_numbers_are_the_same(perfdelta):
    old = [callgrind(f"old{run}") for run in range(7)]
    result = perfdelta("diff", JSON, *old, "--vs", callgrind("new"), "--fail-above=0")
    assert {change(result, name)["verdict"] for name in PROGRAM} == {"same"}
    assert row(result, "parse")["sides"][0]["calls"] == 1000


def test_a_change_of_all_rows_is_not_taken_for_the_machine(perfdelta):
    def side(name, cost):
        return [callgrind(f"{name}{run}", **{f"f{i}": (cost + run * 900 + i, 1, "main")
                                             for i in range(20)}) for run in range(5)]
    result = perfdelta("diff", JSON, *side("old", 10_000), "--vs", *side("new", 11_000))
    assert change(result, "f0")["change"] == pytest.approx(1000 / 11_800)


def test_the_spread_between_runs_counts(perfdelta):
    def side(name, costs):
        return [callgrind(f"{name}{cost}", parse=(cost, 1000, "main")) for cost in costs]
    result = perfdelta("diff", JSON, *side("old", (300_000, 400_000, 500_000)), "--vs",
                       *side("new", (320_000, 420_000, 520_000)), "--fail-above=1", status=3)
    parse = change(result, "parse")
    assert parse["verdict"] == "unclear"
    assert parse["high"] == pytest.approx((20_000 + 2.776445 * 100_000 * (2 / 3) ** .5) / 400_000)
    assert change(result, "emit")["verdict"] == "same"


def test_counts_against_samples_are_not_exact(perfdelta):
    Path("new").write_text("main 10\nparse 44\nemit 30\nhash 20\n")
    result = perfdelta("diff", "-c", "change", JSON, callgrind("old", tiny=(500, 1, "main")), "new")
    assert {change(result, name)["verdict"] for name in PROGRAM} == {"unclear"}
    assert "exact" not in result.json["events"][0]


@pytest.mark.parametrize("cost, status", [(410_000, 0), (410_001, 1), (1, 0)])
def test_one_run_a_side_decides_the_gate(compare, cost, status):
    compare("--fail-above=1", parse=(cost, 1000, "main"), status=status)


@pytest.mark.parametrize("calls", [True, False])
def test_a_row_fails_though_another_pays_for_it(compare, calls):
    result = compare(JSON, "--fail-above=1", parse=(500_000, 1000, "main"),
                     emit=(200_000, 500, "main"), calls=calls, status=1)
    assert result.json["gate"]["reason"].startswith("parse in app grew by 10.0% of")


@pytest.mark.parametrize("calls", [True, False])
@pytest.mark.parametrize("edits", [
    {"tiny": (20, 1, "main")}, INLINED, EXTRACTED,
    {"emit": None, "write_all": (300_000, 500, "main")},
    {"parse": None, "hash": None, "main": (690_000, 0, None)},
], ids=["trifle", "inlined", "extracted", "renamed", "two inlined"])
def test_an_innocent_change_passes(compare, edits, calls):
    compare("--fail-above=1", calls=calls, **edits)


def test_inlining_does_not_hide_a_regression(compare):
    compare("--fail-above=1", parse=(700_000, 1000, "main"), hash=None, status=1)


def test_the_first_event_decides_unless_another_is_chosen(perfdelta):
    sides = callgrind("old", misses={"parse": 100}), callgrind("new", misses={"parse": 150})
    reason = perfdelta("diff", JSON, "--fail-above=1", *sides).json["gate"]["reason"]
    assert "Ir alone" in reason
    perfdelta("diff", "--fail-above=1", "--event=D1mr", *sides, status=1)


def test_findings_tell_called_more_from_slower(compare):
    result = compare(JSON, **CALLED_MORE)
    assert findings(result) == [
        "parse costs 400 k instructions more (+100.0%) in its own code. It is called more often "
        "(1000 -> 2000 times), and each call costs about the same (400 instructions)."]
    assert result.json["findings"][0]["calls"] == [1000, 2000]
    assert findings(compare(JSON, **SLOWER))[0].endswith(
        "as often as before (1000 times), and each call costs more (400 -> 800 instructions).")


def test_a_renamed_function_keeps_its_calls(compare):
    result = compare(JSON, emit=None, write_all=(400_000, 500, "main"))
    assert "called as often as before (500 times)" in findings(result)[0]


@pytest.mark.parametrize("edits, words", [(INLINED, "moved from hash to parse"),
                                          (EXTRACTED, "moved from emit to escape")])
def test_the_call_graph_shows_moves(compare, edits, words):
    assert any(words in text for text in findings(compare(JSON, **edits)))


def test_a_library_is_charged_to_its_caller(compare):
    result = compare(JSON, snprintf=(10_000, 500, "emit"), vfprintf=(490_000, 500, "snprintf"))
    [finding] = result.json["findings"]
    assert (finding["symbol"], finding["difference"]) == ("emit", 500_000)
    assert "snprintf is called more often (0 -> 500 times)" in finding["text"]


def test_calls_from_a_recursion_make_no_finding_of_a_library(perfdelta):
    def call(callee, count, cost):
        return f"cfn={callee}\ncalls={count} 1\n1 {cost}\n"
    head = ("version: 1\nevents: Ir\nfn=malloc\n1 5000\nfn=main\n1 100\n"
            + call("walk", 1, 9000) + "fn=walk\n1 1000\n" + call("walk'2", 1, 8000))
    Path("old").write_text(head + "fn=walk'2\n1 1000\n" + call("copy", 50, 7000)
                           + "fn=copy\n1 2000\n" + call("malloc", 50, 5000))
    Path("new").write_text(head + "fn=walk'2\n1 3000\n" + call("malloc", 50, 5000))
    result = perfdelta("diff", "-c", "change", JSON, "--fail-above=1", "old", "new")
    assert [(own["kind"], own["symbol"]) for own in result.json["findings"]] == [("moved", "walk")]


def test_a_callback_is_not_charged_twice(compare):
    result = compare(JSON, qsort=(50_000, 1, "emit"), by_name=(200_000, 900, "qsort"))
    assert {own["symbol"]: own["difference"] for own in result.json["findings"]} == {
        "by_name": 200_000, "qsort": 50_000}


def test_the_column_of_calls(perfdelta):
    def line(*args):
        return next(line for line in perfdelta(*args).stdout.splitlines()
                    if line.endswith("parse"))
    old, new = callgrind("old"), callgrind("new", **CALLED_MORE)
    assert " 1000 -> 2000 " in line("diff", old, new)
    assert " 2000 " in line("report", "--stdio", "-i", new)
    assert ",1000,2000," in line("diff", "-t,", old, new).replace(" ", "")
    assert "Calls" not in perfdelta("diff", "-s", "dso", old, new).stdout
    assert "Calls" not in perfdelta("diff", old, callgrind("plain", calls=False)).stdout
