# SPDX-License-Identifier: GPL-2.0
"""The files of callgrind and cachegrind, and of the profilers that write their format."""
import gzip
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from runner import SHARED

# main calls parse twice, which calls itself, and emit once, which calls into a library.
APP = """# callgrind format
version: 1
creator: callgrind-3.19.0
pid: 7
cmd:  ./app input
part: 1
positions: instr line
events: Ir Dr
summary: 1000 50

ob=(1) /bin/app
fl=(1) /src/app.c
fn=(1) main
0x1000 10 60 20
cfn=(2) parse
calls=2 0x2000 20
+4 +1 640 30
cfn=(3) emit
calls=1 +0x2000 40
+4 +1 300
+4 * 0 0

fn=(2)
0x2000 20 100 30
jfi=(2) /src/list.h
jcnd=1/2 +8 5
* *
fi=(2)
+8 5 40
fe=(1)
-4 +16 0
cfn=(4) parse'2
calls=3 0x2000 20
* * 500

fn=(4)
0x2000 -1 500
cfn=(4)
calls=4 * *
* +1 900

fn=(3)
0x3000 40 100
cob=(2) /lib/libc.so.6
cfi=(3) ???
cfn=(5) write
calls=5 0x10 0
* * 200

ob=(2)
fl=(3)
fn=(5)
0x10 0 200

totals: 1000 50
"""
SELF = {"main": 60, "parse": 640, "emit": 100, "write": 200}
INCLUSIVE = {"main": 1000, "parse": 640, "emit": 300, "write": 200}
CACHEGRIND = """desc: I1 cache: 32768 B, 64 B, 8-way associative
cmd: ./app
events: Ir I1mr
fl=app.c
fn=main
3 10 .
fl=list.h
fn=main
5 7 2
summary: 17 2
"""


def write(text, name="in"):
    path = Path(f"{name}.callgrind")
    path.write_bytes(text.encode())
    return path


def inclusive(perfdelta, path, *args):
    return perfdelta.report(path, "--children", *args).column("children")


def graph(costs, calls):
    """A file from {function: self cost} and {(caller, callee): inclusive cost}."""
    text = "events: Ir\n"
    for name, cost in costs.items():
        text += f"fn={name}\n1 {cost}\n"
        text += "".join(f"cfn={callee}\ncalls=1 1\n1 {period}\n"
                        for (caller, callee), period in calls.items() if caller == name)
    return write(text)


@pytest.mark.parametrize("text", [
    APP, "\ufeff" + APP.replace("\n", "\r\n"), APP.replace("\n", " \n\n "), APP.rstrip(),
    APP.replace("totals: 1000 50\n", "")], ids=["clean", "windows", "blanks", "end", "totals"])
def test_every_event_has_its_self_costs_however_the_file_was_saved(perfdelta, text):
    result = perfdelta.report(write(text))
    assert result.periods() == SELF
    assert result.periods(event=1) == {"main": 20, "parse": 30}
    assert not result.stderr


def test_a_gzipped_pipe_is_read(perfdelta):
    assert perfdelta.report("-", stdin=gzip.compress(APP.encode())).periods() == SELF


def test_costs_have_their_lines_files_and_objects(perfdelta):
    lines = perfdelta.report(write(APP), sort="srcline").periods()
    assert {key: cost for key, cost in lines.items() if re.match("app.c:|list.h:", key)} == {
        "app.c:10": 60, "app.c:20": 600, "list.h:5": 40, "app.c:40": 100}
    assert perfdelta.report(write(APP), sort="comm,dso").periods() == {
        ("app", "app"): 800, ("app", "libc.so.6"): 200}


def test_inclusive_cost_counts_recursion_once(perfdelta):
    assert inclusive(perfdelta, write(APP)) == INCLUSIVE
    assert inclusive(perfdelta, write(APP), "-S", "emit") == {"emit": 300}


def test_marked_mutual_recursion_is_exact(perfdelta):
    path = graph({"f": 1, "g": 2, "f'2": 4, "g'2": 8},
                 {("f", "g"): 14, ("g", "f'2"): 12, ("f'2", "g'2"): 8})
    assert inclusive(perfdelta, path) == {"f": 15, "g": 14}


def test_unmarked_recursion_is_capped_by_its_cycle(perfdelta):
    path = graph({"main": 100, "f": 5, "g": 10},
                 {("main", "f"): 15, ("f", "g"): 22, ("g", "f"): 12, ("g", "g"): 3})
    assert inclusive(perfdelta, path) == {"main": 115, "f": 15, "g": 15}
    assert inclusive(perfdelta, path, "-S", "f") == {"f": 15}
    assert "upper bound" in perfdelta.report(path, "--children").stderr


def test_a_function_whose_call_was_lost_costs_what_its_caller_says(perfdelta):
    path = graph({"main": 1, "f": 2, "g": 4}, {("main", "f"): 6})
    assert inclusive(perfdelta, path) == {"main": 7, "f": 6, "g": 4}


def test_a_function_and_its_part_count_once(perfdelta):
    path = graph({"main": 100, "f": 1, "f.part.0": 9}, {("main", "f"): 10, ("f", "f.part.0"): 9})
    assert inclusive(perfdelta, path) == {"main": 110, "f": 10}


def test_separate_callers_are_one_function_but_a_lifetime_is_part_of_a_name(perfdelta):
    names = ["f'main", "f'g'main", "f'2'f", "<T<'a> as U<&'b V>>::run'main"]
    text = "creator: callgrind-3.19.0\nevents: Ir\n" + "".join(f"fn={n}\n1 1\n" for n in names)
    assert perfdelta.report(write(text + "totals: 4\n")).periods() == {
        "f": 3, "<T<'a> as U<&'b V>>::run": 1}


def test_namesakes_stay_apart_but_a_function_may_start_in_another_file(perfdelta):
    text = "version: 1\nevents: Ir\nob=app\nfl=a.c\nfn=init\n1 3\nfl=b.c\nfn=init\n1 5\n"
    text += "fl=???\nfn=???\n0 1\nfl={}\nfn=f\n1 7\n"
    result = perfdelta.diff(write(text.format("f.c"), "old"), write(text.format("list.h"), "new"))
    assert result.periods(0) == result.periods(1) == {
        "init (a.c)": 3, "init (b.c)": 5, "[unknown]": 1, "f": 7}


def test_parts_are_summed_and_keep_their_threads(perfdelta):
    path = write("creator: callgrind-3.19.0\npid: 7\ncmd: app\n"
                 "part: 1\nthread: 1\nevents: Ir Dr\nfn=(1) f\n1 5 1\ntotals: 5 1\n"
                 "part: 2\nthread: 2\nevents: Dr Ir\nfn=(1)\n1 2 7\ntotals: 2 7\n")
    result = perfdelta.report(path)
    assert (result.periods(), result.periods(event=1), result.stderr) == ({"f": 12}, {"f": 3}, "")
    assert perfdelta.report(path, "--tid", "2").periods() == {"f": 7}


def test_cachegrind_has_one_function_across_its_inlined_files(perfdelta):
    assert perfdelta.report(write(CACHEGRIND)).periods() == {"main": 17}
    assert "--tool=callgrind" in perfdelta.report(write(CACHEGRIND), "--children", status=2).stderr


def test_xdebug_has_units_and_callees_without_files(perfdelta):
    path = write("version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.7)\ncmd: /a.php\npositions: line\n"
                 "events: Time_(10ns) Memory_(bytes)\nfl=(1) php:internal\nfn=(1) php::md5\n"
                 "3 20 64\nfl=(2) /a.php\nfn=(2) {main}\n1 5 0\ncfn=(1)\ncalls=1 0 0\n3 20 64\n"
                 "summary: 40 9000\n")
    assert inclusive(perfdelta, path) == {"{main}": 250, "php::md5": 200}
    assert [event["unit"] for event in perfdelta.report(path).json["events"]] == [
        "nanoseconds", "bytes"]


@pytest.mark.parametrize("text", [APP[:APP.index(end)] for end in (
    "fn=(3)\n0x3", "* * 500", "3) ???")] + [CACHEGRIND[:CACHEGRIND.index("summary")]],
    ids=["function", "call", "name", "cachegrind"])
def test_a_file_that_was_cut_short_says_so(perfdelta, text):
    assert "cut short" in perfdelta.report(write(text)).stderr


def test_totals_are_checked(perfdelta):
    result = perfdelta.report(write(APP.replace("0x10 0 200\n", "")))
    assert "1000 as the total of Ir, but the costs add up to 800" in result.stderr


@pytest.mark.parametrize("line, cause", [
    ("fn=(9)", "no earlier line"), ("1 2 3", "more costs"), ("1 2x", "whole number"),
    ("what", "not a line"), ("calls=1 1", "no cfn="), (f"1 {2**63}", "more than 2^63"),
    (f"1 {2**64}", "64 bits"), ("events: A A", "twice"), ("version: 2", "newer"),
    ("events: " + " ".join(f"E{i}" for i in range(64)), "more than 64")], ids=range(10))
def test_a_bad_line_is_named(perfdelta, line, cause):
    message = perfdelta.report(write(f"events: Ir\nfn=f\n{line}\n1 1\n"), status=2).stderr
    assert "in.callgrind: line 3" in message and cause in message


@pytest.mark.parametrize("args", [
    "report -g", "report --format=svg", "report --format=folded", "convert -o out.folded",
    "report --focus parse", "report -s parent", "report --children -s dso"])
def test_what_needs_stacks_is_refused(perfdelta, args):
    assert "no call stacks" in perfdelta(*args.split(), write(APP), status=2).stderr


def test_the_page_has_its_table_and_no_graph(perfdelta):
    page = perfdelta("diff", "--format=html", write(APP), write(APP)).stdout
    assert '"graphs":null' in page and "parse" in page


def test_a_stored_profile_gives_the_same_answers(perfdelta):
    perfdelta("convert", write(APP), "-o", "stored.pb.gz")
    for args in [], ["--children"], ["-c", "change"]:
        stored, direct = (perfdelta.diff(path, write(APP), *args).json["events"]
                          for path in ("stored.pb.gz", write(APP)))
        assert [event["rows"] for event in stored] == [event["rows"] for event in direct]
    assert "no call stacks" in perfdelta.report("stored.pb.gz", "-g", status=2).stderr


def test_runs_are_summed_with_their_calls(perfdelta):
    perfdelta("convert", write(APP), write(APP), "-o", "sum.pb.gz")
    assert inclusive(perfdelta, "sum.pb.gz") == {key: 2 * n for key, n in INCLUSIVE.items()}


def annotated(path, *args):
    """The first event's cost by function, as callgrind_annotate gives it."""
    text = subprocess.run(["callgrind_annotate", "--threshold=100", "--auto=no", *args, path],
                          check=True, capture_output=True, text=True).stdout
    return [(name, int(cost.replace(",", ""))) for cost, name in
            re.findall(r"^ *([\d,]+) .*?[^:]:([\w']+)(?: \[.*\])?$", text, re.M)]


@pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not installed")
@pytest.mark.parametrize("flags", ["", "--dump-instr=yes --collect-jumps=yes --cache-sim=yes"])
def test_a_live_run_agrees_with_callgrind_annotate(perfdelta, flags):
    Path("app.c").write_text(
        "int odd(int n); int even(int n) { return n ? odd(n - 1) : 1; }\n"
        "int odd(int n) { return n ? even(n - 1) : 0; }\n"
        "int fib(int n) { return n < 2 ? even(n + 6) : fib(n - 1) + fib(n - 2); }\n"
        "int main(void) { return !fib(15); }\n")
    subprocess.run("cc -gdwarf-4 -o app app.c && valgrind -q --tool=callgrind "
                   f"--callgrind-out-file=live.callgrind {flags} ./app", shell=True, check=True)
    own = Counter()
    for name, cost in annotated("live.callgrind"):
        own[name.split("'")[0]] += cost
    outermost = dict(annotated("live.callgrind", "--inclusive=yes"))
    result = perfdelta.report("live.callgrind")
    assert not result.stderr
    for name in "main", "fib", "even", "odd":
        assert result.periods()[name] == own[name]
        assert inclusive(perfdelta, "live.callgrind")[name] == outermost[name]


@pytest.mark.parametrize("path", sorted(SHARED.glob("corpus/formats/callgrind/*")) or [
    pytest.param(None, marks=pytest.mark.skip(reason="there is no ../shared/corpus"))], ids=str)
def test_a_public_file_has_the_totals_that_it_states(perfdelta, path):
    stated = re.search(r"^summary: (.*)", path.read_text(), re.M)[1].split()
    events = perfdelta.report(path, "-f").json["events"]
    assert [event["totals"]["sides"][0]["period"] for event in events] == list(map(int, stated))
