# SPDX-License-Identifier: GPL-2.0
"""The findings name the function to fix, once each, and only where something changed."""
import re
import shlex

import pytest

from perfabi import Type
from perfdata import Event, Recording
from programs import runs_with_stacks
from repeated import runs, total

PROGRAM = {
    "main;serve;parse": 1000,
    "main;serve;write_log": 20,
    "main;serve;write_log;snprintf;__vfprintf_internal": 300,
    "main;serve;write_log;malloc;_int_malloc": 100,
    "main;serve;render": 200,
    "main;serve;render;snprintf;__vfprintf_internal": 900,
    "main;serve;index_words;checksum": 500,
    "main;serve;verify;checksum": 500,
    "main;serve;dispatch;forward;relay;send_page;write;ksys_write_[k]": 400,
    "main;order;std::sort<int*>;std::__insertion_sort<int*>": 300,
    "main;order;qsort;compare_keys": 300,
}


def inputs(factors, **added):
    """`factors` multiplies the stacks that hold its keys."""
    new = {stack: cost * next((f for part, f in factors.items() if part in stack), 1)
           for stack, cost in PROGRAM.items()}
    return [*runs("old", program=PROGRAM), "--vs", *runs("new", program=new | added)]


def found(result):
    return [(finding["kind"], finding["symbol"]) for finding in result.json["findings"]]


@pytest.mark.parametrize("factors, finding, words", [
    ({"parse": 1.5}, ("self", "parse"), "more (+"),
    ({"write_log": 5}, ("callees", "write_log"), "nearly all in what it calls: snprintf, malloc."),
    ({"verify": 6}, ("callees", "verify"), "The other callers of checksum show no such change"),
    ({"checksum": 2}, ("self", "checksum"), "in its own code"),
    ({"send_page": 3}, ("callees", "send_page"), "calls: write."),
    ({"std::sort": 4}, ("callees", "order"), "std::sort"),
    ({"compare_keys": 4}, ("self", "compare_keys"), "in its own code"),
    ({"render": 0.3}, ("callees", "render"), "less (-")],
    ids=["own code", "the C library", "one caller of a helper", "every caller of a helper",
         "a chain into the kernel", "a template", "a callback", "an improvement"])
def test_one_change_is_one_finding(perfdelta, factors, finding, words):
    result = perfdelta.diff(*inputs(factors))
    assert found(result) == [finding]
    first = result.json["findings"][0]
    assert words in first["text"]
    assert first["difference"] == pytest.approx(total(result)["difference"], rel=0.15)
    assert first["low"] < first["change"] < first["high"]


def test_a_new_call_in_a_large_function_is_charged_to_that_function(perfdelta):
    result = perfdelta.diff(*inputs({}, **{"main;serve;checksum": 400}))
    assert found(result) == [("callees", "serve")]
    assert "(up from zero) in its calls of checksum" in result.json["findings"][0]["text"]


def test_several_new_calls_in_one_function_are_one_finding(perfdelta):
    added = {"main;serve;parse;malloc": 400, "main;serve;parse;free": 150}
    assert found(perfdelta.diff(*inputs({}, **added))) == [("callees", "parse")]


def test_a_new_use_of_an_old_helper_is_charged_to_the_edited_caller(perfdelta):
    source = """volatile long sink;
        __attribute__((noinline)) void helper(void) { sink++; }
        __attribute__((noinline)) void insert(void) { %s; sink--; }
        int main(void) { insert(); return 0; }"""
    same = {"main": 1000, "main;insert": 20}
    result = perfdelta.diff(
        *runs_with_stacks("old", source % "", same), "--vs",
        *runs_with_stacks("new", source % "helper()", same | {"main;insert;helper": 500}))
    assert found(result) == [("callees", "insert")]


@pytest.mark.parametrize("elsewhere", [0, 60], ids=["its only caller", "some stacks skip it"])
def test_a_renamed_caller_is_not_blamed_for_its_slower_callee(perfdelta, elsewhere):
    old = {"main;parse": 3000, "main;table": 50, "main;table;split": 20}
    new = {"main;parse": 3000, "main;read_table": 50, "main;read_table;split": 2000,
           "main;split": elsewhere}
    result = perfdelta.diff(*runs("old", program=old), "--vs", *runs("new", program=new))
    assert found(result)[0] == ("self", "split")


@pytest.mark.parametrize("name, is_own", [
    ("<json::object::Key as core::ops::drop::Drop>::drop", True),
    ("<&mut json::Writer as core::fmt::Write>::write_str", True),
    ("<alloc::vec::Vec<u8> as json::Encode>::encode", True),
    ("<json::Parser>::next", True),
    ("tree::node::insert", True),
    ("malloc_page", True),
    ("qsort_rows", True),
    ("memset_row", True),
    ("<alloc::vec::Vec<json::Node> as core::clone::Clone>::clone", False),
    ("<&T as core::fmt::Display>::fmt", False),
    ("<usize as core::fmt::Display>::fmt", False),
    ("<core::fmt::Formatter>::pad", False),
    ("<str>::to_lowercase", False),
    ("memset", False)])
def test_a_library_is_told_from_the_program_by_name(perfdelta, name, is_own):
    result = perfdelta.diff(*inputs({}, **{f"main;serve;render;{name}": 2000}))
    assert found(result) == [("self", name) if is_own else ("callees", "render")]


def test_regressions_come_first_by_size_and_do_not_overlap(perfdelta):
    arguments = inputs({"parse": 1.4, "write_log": 3, "render": 0.1})
    result = perfdelta.diff(*arguments)
    assert [symbol for _, symbol in found(result)] == ["write_log", "parse", "render"]
    lines = perfdelta("diff", *arguments).comments
    assert re.match(r"# 1\. write_log costs 8\d\d \w+ more \(\+[12]\d\d% \[", lines[0])
    rest = re.fullmatch(r"# Everything else together costs ([\d.]+) .*", lines[3])
    assert abs(float(rest[1])) < 100


def test_there_are_at_most_five(perfdelta):
    program = {f"main;f{i}": 1000 for i in range(40)}
    new = runs("new", {f"f{i}": 2 + i for i in range(8)}, program=program)
    result = perfdelta.diff(*runs("old", program=program), "--vs", *new)
    assert [symbol for _, symbol in found(result)] == ["f7", "f6", "f5", "f4", "f3"]


def test_unchanged_programs_seldom_have_a_finding(perfdelta):
    results = [perfdelta.diff(*runs(f"old{i}", program=PROGRAM, noise=0.05), "--vs",
                              *runs(f"new{i}", program=PROGRAM, noise=0.05)) for i in range(40)]
    assert sum(bool(found(result)) for result in results) <= 2


@pytest.mark.parametrize("arguments", [["-s", "symbol", "-b"], ["--children"], ["-S", "parse"]])
def test_the_keys_do_not_change_the_findings(perfdelta, arguments):
    result = perfdelta("diff", "--format=json", *inputs({"parse": 2}), *arguments)
    assert found(result) == [("self", "parse")]


def test_a_filter_narrows_them_and_other_methods_have_none(perfdelta):
    assert found(perfdelta.diff(*inputs({"parse": 2}), "-S", "checksum")) == []
    assert "findings" not in perfdelta.diff(*inputs({"parse": 2}), "-c", "ratio").json


@pytest.mark.parametrize("form", ["stdio", "markdown", "svg", "html"])
def test_every_format_has_them(perfdelta, form):
    assert "1. parse costs" in perfdelta("diff", *inputs({"parse": 2}), f"--format={form}").stdout


@pytest.mark.parametrize("instructions, words", [
    (2, "It runs more instructions (+100%"), (1, "about as many instructions")])
def test_other_events_tell_why(perfdelta, instructions, words):
    def write(path, *factors):
        events = [Event(name, Type.HARDWARE, config)
                  for config, name in enumerate(("cycles", "instructions"))]
        made = Recording(*events)
        for name, address in made.map_functions(["parse", "emit"]).items():
            for event, factor in zip(events, factors):
                made.sample(address, count=1000 * (factor if name == "parse" else 1), event=event)
        return made.write(path)

    result = perfdelta.diff(*(write(f"old{i}", 1, 1) for i in range(5)), "--vs",
                            *(write(f"new{i}", 2, instructions) for i in range(5)))
    assert words in result.json["findings"][0]["text"]


@pytest.mark.parametrize("stack, finding", [
    ("main;serve;[truncated];memcpy", ("self", "memcpy")),
    ("main;serve;[truncated];checksum", ("self", "checksum"))])
def test_nothing_is_charged_across_a_gap(perfdelta, stack, finding):
    def folded(name, stacks):
        with open(name, "w") as file:
            file.writelines(f"{frames} {count}\n" for frames, count in stacks.items())
        return name

    old = [folded(f"old{run}.folded", PROGRAM | {stack: 200}) for run in range(5)]
    new = [folded(f"new{run}.folded", PROGRAM | {stack: 2000}) for run in range(5)]
    assert found(perfdelta.diff(*old, "--vs", *new)) == [finding]


@pytest.mark.parametrize("shift, sampled_in", [(0, "old0"), (3, "old0 new2")])
def test_a_rarely_sampled_namesake_does_not_unpair_a_script(perfdelta, shift, sampled_in):
    names = [f"{side}{run}" for side in ("old", "new") for run in range(5)]
    for name in names:
        moved = shift * name.startswith("new")
        with open(name, "w") as out:
            for line, count in (10, 1001), (50, 500), (90, name in sampled_in):
                out.write(f"JS:*table /{name[:3]}/a.js:{line + moved}:8 {count:d}\n" * bool(count))
    result = perfdelta.diff(*names[:5], "--vs", *names[5:])
    assert found(result) == [] and min(result.json["events"][0]["paired"]) > 99


def test_a_frame_that_a_tail_call_takes_off_the_stack_is_no_finding(perfdelta):
    old = {"main;wrap;with_options;scan": 2000, "main;emit": 1001, "main;other": 3000}
    new = {"main;with_length;scan": 2000, "main;with_options;scan": 0, "main;emit": 1500,
           "main;other": 3000, "main;wrap": 20}
    result = perfdelta.diff(*runs("old", program=old), "--vs", *runs("new", program=new))
    assert [finding for finding in found(result) if finding[0] != "moved"] == [("self", "emit")]


@pytest.mark.parametrize("cost_now", [2000, 1500], ids=["as before", "and got faster"])
def test_a_library_call_that_only_has_another_caller_is_no_regression(perfdelta, cost_now):
    rest = {"main;emit": 3000, "main;grow": 500, "main;grow;allocator": 300}
    old = rest | {"main;grow;allocator;malloc": 2000}
    new = rest | {"main;create": 20, "main;create;malloc": cost_now}
    result = perfdelta.diff(*runs("old", program=old), "--vs", *runs("new", program=new))
    assert [finding["text"] for finding in result.json["findings"]
            if finding["kind"] != "moved" and abs(finding["difference"]) > 700] == []


def test_an_improvement_does_not_make_its_rerouted_rest_a_regression(perfdelta):
    rest = {"main;emit": 9000, "main;resize": 300, "main;append;grow": 500}
    old = rest | {"main;resize;grow;malloc": 2000, "main;append;grow;malloc": 4000}
    new = rest | {"main;resize;create;malloc": 2000, "main;resize;grow": 100}
    result = perfdelta.diff(*runs("old", program=old), "--vs", *runs("new", program=new))
    differences = [each["difference"] for each in result.json["findings"]
                   if each["kind"] != "moved"]
    assert differences and max(differences) < 200


@pytest.mark.parametrize("helper", ["checksum", "malloc"])
def test_noise_in_its_other_callers_does_not_hide_a_new_use_of_a_helper(perfdelta, helper):
    def side(name, elsewhere, added):
        return [runs(f"{name}{i}", count=1, program={
            f"main;verify;{helper}": cost, "main;parse": 3000, f"main;parse;{helper}": added,
            **{f"main;f{j}": 1000 for j in range(8)}})[0] for i, cost in enumerate(elsewhere)]

    result = perfdelta.diff(*side("old", [9000, 14000, 7000, 12000, 10000], 0), "--vs",
                            *side("new", [8000, 13000, 7000, 11000, 9000], 600))
    assert found(result) == [("callees", "parse")]


def test_a_new_call_is_told_with_the_call_that_it_may_replace(perfdelta):
    def first(new_cost):
        rest = {"main;intern": 90000, "main;emit": 3000, "main;other;resize": 1000}
        new = {"main;intern;memset": 2400, "main;intern;resize": new_cost}
        return perfdelta.diff(*runs("old", program=rest | {"main;intern;resize": 2000}), "--vs",
                              *runs("new", program=rest | new)).json["findings"][0]["text"]

    assert re.search(r"in its calls of memset\. Its calls of resize cost 1\.[56]\d k counts less",
                     first(400))
    assert first(2000).endswith("in its calls of memset.")


def test_new_library_calls_in_a_costly_function_are_one_finding(perfdelta):
    """Among so many parts, the change of parse as a whole is not clear."""
    old = {f"main;f{i}": 100 for i in range(60)} | {"main;parse;strtod": 6000}
    new = old | {"main;parse;free": 100, "main;parse;malloc": 80}
    result = perfdelta.diff(*runs("old", program=old), "--vs", *runs("new", program=new))
    assert found(result) == [("callees", "parse")]
    assert "free, malloc" in result.json["findings"][0]["text"]


def test_a_finding_names_the_moved_function_that_it_includes(perfdelta):
    old = {"main;parse": 3000, "main;lookup": 3000}
    new = {"main;parse": 3000, "main;lookup": 500, "main;lookup;probe": 1000}
    result = perfdelta.diff(*runs("old", program=old), "--vs", *runs("new", program=new))
    assert found(result)[0] == ("self", "lookup")
    assert "These figures include probe, which" in result.json["findings"][0]["text"]


def next_step(result):
    return next((shlex.split(line)[2:] for line in result.comments
                 if line.startswith("#   perfdelta ")), None)


def test_the_next_step_repeats_the_options_that_names_depend_on(perfdelta):
    options = ["--rename", "write_log=log", "--full-names", "--match", "exact"]
    new = {stack.replace("write_log", "log"): cost * (5 if "write_log" in stack else 1)
           for stack, cost in PROGRAM.items()}
    result = perfdelta("diff", *options, *runs("old", program=PROGRAM), "--vs",
                       *runs("new", program=new))
    assert next_step(result)[:6] == ["diff", *options]


def recordings(side, parse):
    """Two commands run parse, and only in the server does it cost `parse`."""
    for run in range(4):
        recording = Recording()
        recording.run({"parse": parse + run, "emit": 500 - run}, comm="server", pid=7)
        recording.run({"parse": 300 + run}, comm="client", pid=8)
        yield recording.write(f"{side}-{run}.data")


@pytest.mark.parametrize("options", [["-C", "server"], ["--pid", "7"], ["--time", "0%-100%"]])
def test_the_next_step_repeats_the_options_that_choose_samples(perfdelta, options):
    result = perfdelta("diff", *options, *recordings("old", 200), "--vs", *recordings("new", 600))
    assert next_step(result)[1:3] == options


def test_no_next_step_is_given_if_an_option_has_a_value_for_each_run(perfdelta):
    assert next_step(perfdelta("diff", *["--symfs", "."] * 2, *inputs({"write_log": 5})))
    files = inputs({"write_log": 5})
    assert not next_step(perfdelta("diff", *["--symfs", "."] * (len(files) - 1), *files))
