# SPDX-License-Identifier: GPL-2.0
"""script without a script: samples as text, in order."""
import gzip
import os
import random
import re
import select
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from chains import CONTEXT_USER_DEFERRED, READ, late_chain, program
from perfabi import CONTEXT_KERNEL, CONTEXT_USER, Mode, Sample, Type
from perfdata import BASIC, Event, Recording, write_profile
from runner import BINARY, SHARED, TIMEOUT
from terminal import MARKING_PAGER, Terminal

SECOND = 10**9


def words(result):
    return result.stdout.split()


def stacks(perfdelta, rec, *args):
    """The functions of each sample, innermost first."""
    text = perfdelta("script", rec.write(), "-F", "ip,sym", *args).stdout
    return [entry.split()[1::2] for entry in text.split("\n\n") if entry]


def collapse(text):
    """{folded stack: period}, read as stackcollapse-perf.pl's header describes its input."""
    folded = Counter()
    for entry in text.split("\n\n")[:-1]:
        head, *lines = [line for line in entry.split("\n") if not line.startswith("#")]
        comm, tid = re.match(r"(\S.+?)\s+(\d+)\s", head).groups()
        period = int(re.search(r":\s*(\d+)\s+\S+:\s*$", head)[1])
        names = [re.fullmatch(r"\s+[0-9a-f]+ (.+?)(\+0x[0-9a-f]+)? \(\S*\)", line)[1]
                 for line in reversed(lines)]
        frames = [f"{comm.strip()}-{tid}"] + [name.replace(";", ":") for name in names]
        folded[";".join(frames)] += period
    return folded


# Layout

def test_a_sample_takes_a_line_and_a_stack_one_for_each_frame(perfdelta):
    rec, main, outer, inner, leaf = program()
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf, main], time=12 * SECOND + 345678, cpu=3)
    path, = Path.cwd().glob("bin-*/app")
    head = "app   100 [003]    12.000345:       1000 cpu-clock: "
    assert perfdelta("script", rec.write()).stdout == (
        f"{head}\n\t{leaf - 0x400000:16x} leaf+0x4 ({path})\n"
        f"\t{main - 0x400000:16x} main+0x4 ({path})\n\n")
    assert perfdelta("script", "-G").stdout == f"{'':13}{head} {leaf:16x} leaf+0x4 ({path})\n"
    assert words(perfdelta("script", "-F", "time,pid,tid", "--ns")) == ["100/100", "12.000345678:"]
    assert stacks(perfdelta, rec, "--max-stack", 1) == [["leaf"]]


def test_fields_are_chosen_for_each_type_of_event(perfdelta):
    clock, cycles = Event(), Event("cycles", Type.HARDWARE)
    rec = Recording(clock, cycles)
    rec.sample(event=clock, period=5)
    rec.sample(event=cycles, period=7)
    rec.write()
    assert words(perfdelta("script", "-F", "event", "-F", "hw:+period")) == [
        "cpu-clock:", "7", "cycles:"]
    assert words(perfdelta("script", "-F", "period", "-F", "sw:")) == ["7"]
    assert words(perfdelta("script", "-F", "period", "--event", "cycles")) == ["7"]


def test_data_addresses_and_branches_are_printed(perfdelta):
    rec = Recording(Event(sample_type=BASIC | Sample.ADDR | Sample.BRANCH_STACK))
    rec.sample(addr=0xda7a, branch_stack=[(0x10, 0x20, 1 | 9 << 4), (0x30, 0x40, 2 | 4 | 8)])
    assert words(perfdelta("script", rec.write(), "-F", "addr,brstack")) == [
        "da7a", "0x10/0x20/M/-/-/9/", "0x30/0x40/P/X/A/0/"]


@pytest.mark.parametrize("args, cause", [
    (["-F", "+cpu"], "no cpu; take it out of -F, or record with --sample-cpu"),
    (["-F", "addr"], "no addr"), (["-F", "sym"], "need ip"), (["-F", "ip,symoff"], "needs sym"),
    (["-F", "colour"], "unknown field 'colour'"), (["-F", "gpu:ip"], "unknown type"),
    (["-F", ""], "no field"), (["--cpu", 0], "lack what --cpu needs"),
    (["--event", "cycles"], "no event 'cycles', only cpu-clock")])
@pytest.mark.parametrize("pipe", [False, True])
def test_what_cannot_be_done_is_refused_before_any_output(perfdelta, args, cause, pipe):
    rec = Recording(Event(sample_type=BASIC & ~Sample.CPU)).run({"f": 2})
    result = perfdelta("script", rec.write(pipe=pipe), *args, status=2)
    assert cause in result.stderr and not result.stdout


@pytest.mark.parametrize("comm, read", [
    ("a;b", r"a\x3bb"), ("a\nb", r"a\x0ab"), ("Web Content", "Web Content"), ("X", "X"),
    ("pool 7 io", r"pool\x207 io"), ("#1", r"\x231"), (" a", r"\x20a"), ("", "[unknown]")])
def test_odd_names_do_not_mislead_a_reader(perfdelta, comm, read):
    rec = Recording(Event(sample_type=BASIC | Sample.CALLCHAIN))
    rec.comm(comm, pid=123456)
    names = ["La;.run (x)", "two\nlines"]
    outer, leaf = rec.map_functions(names, "my app (1)", pid=123456).values()
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf, outer + 4], pid=123456, count=2)
    assert collapse(perfdelta("script", rec.write()).stdout) == {
        rf"{read}-123456;La:.run (x);two\x0alines": 2000}


# Filters

@pytest.mark.parametrize("args, periods", [
    (["-S", "parse"], "1 2"), (["-S", "parse.part.0"], "2"), (["-S", "p*,emit"], "1 2 5"),
    (["-S", "ns::mix"], "3 4"), (["-S", "ns::mix(int)"], "3"), (["-S", "[unknown]"], "6"),
    (["-d", "libz.so"], "5"), (["-d", "lib*"], "5"), (["-c", "work*"], "5"),
    (["-c", "app", "-S", "emit,parse"], "1 2"), (["--tid", 101], "5"), (["--cpu", "1-2"], "5"),
    (["--time", "2,3"], "2 3"), (["--time", "50%/2"], "4 5 6")])
def test_filters_select_samples(perfdelta, args, periods):
    rec = Recording()
    rec.comm("app")
    rec.comm("worker", tid=101)
    own = rec.map_functions(["parse", "parse.part.0", "_ZN2ns3mixEi", "_ZN2ns3mixEd"])
    for period, address in enumerate(own.values(), 1):
        rec.sample(address, period, time=period * SECOND)
    emit = rec.map_functions(["emit"], "libz.so.1.3")["emit"]
    rec.sample(emit, 5, time=5 * SECOND, tid=101, cpu=2)
    rec.sample(1, 6, time=6 * SECOND)
    result = perfdelta("script", "-", "-F", "period", *args, stdin=rec.pipe_bytes())
    assert (words(result), result.stderr) == (periods.split(), "")


def test_warnings_tell_of_lost_samples_and_of_filters_that_keep_nothing(perfdelta):
    rec = Recording().run({"f": 3})
    rec.lost(1)
    assert "(25.00%) were lost" in perfdelta("script", rec.write()).stderr
    assert "no symbol matches 'g'" in perfdelta("script", "-S", "f,g").stderr
    assert "none of its 3 samples" in perfdelta("script", "--pid", 1).stderr
    assert not perfdelta("script", "-q").stderr


def test_records_can_be_dumped(perfdelta):
    write_profile("perf.data", {"f": 3})
    assert perfdelta("script", "-D").stdout.count("SAMPLE") == 3


# Order

@pytest.mark.parametrize("container", ["rounds", "no rounds", "pipe", "directory", "gzip"])
def test_samples_come_in_the_order_of_time(perfdelta, container):
    rec, rng, streams = Recording(), random.Random(1), []
    for start in range(1, 5000, 1000):
        # A round overlaps the next, as when a buffer is emptied while the others fill.
        times = [time + 600 * (time % 2) for time in range(start, start + 1000)]
        for time in rng.sample(times, len(times)):
            rec.sample(period=time, time=time)
        if container != "no rounds":
            rec.round()
        if container == "directory":
            streams.insert(0, rec.take_records())
    path = rec.write_directory(streams=streams) if streams else rec.write(pipe=container == "pipe")
    if container == "gzip":
        path.write_bytes(gzip.compress(path.read_bytes()))
    times = [int(word) for word in words(perfdelta("script", "-F", "period"))]
    assert len(times) == 5000 and times == sorted(times)


def test_a_side_band_without_times_keeps_the_order_of_the_file(perfdelta):
    rec = Recording(Event(flags=0))
    for comm, times in ("sh", [9, 8]), ("cc", [2, 1]):
        rec.comm(comm)
        for time in times:
            rec.sample(period=time, time=time)
    assert words(perfdelta("script", rec.write(), "-F", "comm,period")) == (
        "sh 9 sh 8 cc 2 cc 1".split())


def test_deferred_chains_are_merged_and_the_order_is_kept(perfdelta):
    rec, main, outer, inner, leaf = program()
    deferred = [CONTEXT_USER, CONTEXT_USER_DEFERRED]
    rec.sample(leaf, callchain=deferred + [7])
    rec.sample(outer, callchain=deferred + [7], tid=101)  # Its chain never comes.
    for _ in range(3):
        rec.round()
    rec.sample(inner, callchain=[CONTEXT_USER, inner, main], tid=102)
    rec.sample(READ, mode=Mode.KERNEL, callchain=[CONTEXT_KERNEL, READ] + deferred + [7])
    late_chain(rec, 7, [leaf, outer, main])
    rec.sample(leaf, callchain=deferred + [7])
    whole = ["leaf", "outer", "main"]
    assert stacks(perfdelta, rec, "--kallsyms", os.devnull) == [
        whole, ["outer"], ["inner", "main"], ["[unknown]"] + whole, whole]
    assert "20.00% of the stacks (1) are cut" in perfdelta("script").stderr


def test_an_open_pipe_is_printed_as_it_comes():
    rec = Recording()
    rec.sample(period=7)
    rec.round()
    rec.round()
    with subprocess.Popen([BINARY, "script", "-", "-F", "period"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0) as script:
        script.stdin.write(rec.pipe_bytes())
        assert select.select([script.stdout], [], [], TIMEOUT)[0]
        assert script.stdout.readline().split() == [b"7"]


def test_a_terminal_gets_the_pager_which_may_leave_early():
    write_profile("perf.data", {"f": 20000})
    assert Terminal("script", PAGER=MARKING_PAGER).finish().count("paged:") == 20000
    assert Terminal("script", PAGER="head -1").finish().count("\n") == 1
    assert "paged:" not in Terminal("script", "--no-pager", PAGER=MARKING_PAGER).finish()


# Other formats

def test_folded_stacks_give_an_entry_each(perfdelta):
    folded = b"main;parse 40\nmain;emit 1.5\n"
    result = perfdelta("script", "-", "-F", "-dso", stdin=folded)
    assert [float(word) for word in re.findall(r"(\S+) samples:", result.stdout)] == [40, 1.5]
    assert re.findall(r"\t +0 (.*)", result.stdout) == ["parse", "main", "emit", "main"]
    assert words(perfdelta("script", "-", "-GS", "emit", "-F", "ip,sym", stdin=folded)) == [
        "0", "emit"]
    for args in ["-F", "+time"], ["--time", "10%"], ["-c", "app"], ["-d", "app"], ["--pid", 1]:
        assert not perfdelta("script", "-", *args, stdin=folded, status=2).stdout


def test_a_pprof_profile_keeps_its_threads_and_stacks(perfdelta):
    rec, main, outer, inner, leaf = program()
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf, main], count=3)
    rec.sample(inner, callchain=[CONTEXT_USER, inner], tid=101)
    perfdelta("convert", rec.write(), "-o", "app.pb.gz")
    found = words(perfdelta("script", "app.pb.gz", "--tid", 100, "-F", "comm,tid,period,ip,sym"))
    assert found[:3] + found[4::2] == ["app", "100", "3000", "leaf", "main"]


# Beside perf script

WORKLOAD = """#include <unistd.h>
volatile long sink;
__attribute__((noinline)) void leaf(void) { for (int i = 0; i < 20000000; i++) sink += i; }
__attribute__((noinline)) void outer(void) { leaf(); sink++; }
int main(void) { for (int i = 0; i < 4; i++) { outer(); usleep(1); } return 0; }
"""


def stock(path, *args):
    done = subprocess.run(["perf", "script", "-f", "--no-inline", "-i", path, *args], check=False,
                          capture_output=True, timeout=TIMEOUT)
    if done.returncode:
        pytest.skip("this perf cannot read it")
    return done.stdout.decode(errors="backslashreplace")


def comparable(text, app):
    """The words of each line. Of code, only the program's own: perf picks other aliases, and its
    versions differ in the addresses that they give."""
    lines = []
    for line in text.splitlines():
        head, place = re.match(r"(.*?)(?:\s+[0-9a-f]+ (\S+ \(\S+\)))?$", line).groups()
        is_own = place and place.endswith(f"({app})") and re.match("leaf|outer|main", place)
        if head or is_own:
            lines.append(head.split() + ([place] if is_own else []))
    return lines


@pytest.mark.parametrize("options", [
    "", "-g", "--call-graph dwarf", "-e page-faults -e task-clock --sample-cpu",
    "-e sched:sched_switch"])
def test_a_real_recording_reads_as_in_perf_script(perfdelta, record, compile_c, options):
    app = compile_c(WORKLOAD, "app", "-fno-omit-frame-pointer")
    if "sched" in options and not os.access("/sys/kernel/tracing/events/sched", os.R_OK):
        pytest.skip("tracepoints may not be read here")
    path = record([app], "perf.data", "-N", *options.split(), kernel=True)
    # perf's plugin for the scheduler has a layout of its own.
    args = ["-F", "trace:comm,tid,cpu,time,event"]
    ours = perfdelta("script", *args).stdout
    assert "leaf+0x" in ours
    assert comparable(ours, app) == comparable(stock(path, *args), app)
    if "sched" in options:
        assert "sched:sched_switch: prev_comm=app prev_pid=" in perfdelta("script").stdout


def test_source_lines_follow_their_addresses(perfdelta, record, compile_c):
    record([compile_c(WORKLOAD)], "perf.data", "-N")
    assert set(words(perfdelta("script", "-S", "leaf", "-F", "ip,srcline"))[1::2]) == {"<stdin>:3"}


@pytest.mark.parametrize("name", [
    "cros-callgraph-next.data", "quipper-forkexit-3.8.data", "quipper-group-desc-4.14.data",
    "quipper-piped-hw-and-sw-3.4.data", "simpleperf-two-event-types.data"])
def test_a_public_recording_has_the_samples_that_perf_script_shows(perfdelta, system_perf, name):
    path, args = SHARED / "corpus/perf" / name, ["-G", "-F", "comm,tid,time,period,event,ip"]
    if not path.exists():
        pytest.skip("there is no ../shared/corpus")
    assert words(perfdelta("script", "-f", path, *args)) == stock(path, *args).split()


def test_a_tracepoint_names_the_kernel_functions_in_its_fields(perfdelta, record):
    if not os.access("/sys/kernel/tracing/events/kmem/kmalloc", os.R_OK):
        pytest.skip("tracepoints may not be read here")
    path = record(["sleep", "0"], "perf.data", "-N", "-e", "kmem:kmalloc", kernel=True)
    ours, theirs = (re.findall(r"call_site=\w+", text)
                    for text in (perfdelta("script").stdout, stock(path)))
    assert ours and ours == theirs
