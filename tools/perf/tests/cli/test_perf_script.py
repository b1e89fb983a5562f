# SPDX-License-Identifier: GPL-2.0
"""The text that perf script prints, as an input."""
import gzip
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from runner import SHARED

STACKS = """\
my app 2    41/42    [001]    10.000000:        300 cpu-clock:u:
\t            121a inner+0x2a (inlined)
\t            121a parse+0x2a (/opt/my app (deleted))
\t            10d3 main+0x63 (/opt/my app (deleted))

my app 2    41/43    [000]    11.000000:        100 cpu-clock:u:
\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])
\t            10e0 main+0x70 (/opt/my app (deleted))

dd    50/50    [000]    12.000000:         20 cpu-clock:u:
\t            2000 [unknown] (/usr/bin/dd)

"""
COSTS = {"parse": 300, "clear_page": 100, "[unknown]": 20}


def saved(text, path="in.perf-script"):
    Path(path).write_bytes(text.encode())
    return path


def self_costs(perfdelta, text, *args, sort="symbol"):
    return perfdelta.report(saved(text), "--no-children", *args, sort=sort).periods()


@pytest.mark.parametrize("text", [
    STACKS, "\ufeff" + STACKS.replace("\n", "\r\n"), STACKS.rstrip(), STACKS.replace("\n", " \n\n"),
    STACKS.replace("\n\n", "\n"), STACKS.replace("\t", "        "), STACKS.replace("\t", ""),
    "\t            10d3 main+0x63 (/opt/app)\n\n" + STACKS])
def test_text_gives_one_result_however_it_was_saved(perfdelta, text):
    assert self_costs(perfdelta, text) == COSTS


def test_a_gzipped_pipe_is_read(perfdelta):
    result = perfdelta.report("-", "--no-children", stdin=gzip.compress(STACKS.encode()))
    assert result.periods() == COSTS


@pytest.mark.parametrize("key, costs", [
    ("comm", {"my app 2": 400, "dd": 20}), ("cpu", {"1": 300, "0": 120}),
    ("dso", {"my app": 300, "[kernel.kallsyms]": 100, "dd": 20})])
def test_samples_are_sorted_by_their_fields(perfdelta, key, costs):
    assert self_costs(perfdelta, STACKS, sort=key) == costs


@pytest.mark.parametrize("option, total", [
    ("--time=10.5,11.5", 100), ("--time=0%-60%", 400), ("--cpu=0", 120), ("--pid=41", 400),
    ("--tid=43", 100), ("--event=cpu-clock", 420)])
def test_filters_apply(perfdelta, option, total):
    assert sum(self_costs(perfdelta, STACKS, option).values()) == total


@pytest.mark.parametrize("option, field", [
    ("--time=1,2", "time"), ("--time=10%", "time"), ("--cpu=0", "cpu"), ("--pid=41", "pid")])
def test_a_filter_on_a_missing_field_names_it(perfdelta, option, field):
    path = saved("app    42 cycles:\n\t            10d3 main (/app)\n")
    assert f"-F +{field}" in perfdelta.report(path, option, status=2).stderr


def test_inlined_functions_have_rows_only_on_request(perfdelta):
    assert self_costs(perfdelta, STACKS, "--inline")["inner"] == 300
    assert "inner" not in perfdelta.report(saved(STACKS), "--children").rows()


def test_source_lines_carry_the_inlined_mark(perfdelta):
    text = ("app    42    10.000000:          5 cycles:\n"
            "\t            121a inner+0x2a\n  my file.c:4 (inlined)\n"
            "\t            121a parse+0x2a (/app)\n  my file.c:6\n"
            "\t            1110 _start+0x20 (/app)\n  app[1110]\n")
    assert self_costs(perfdelta, text) == {"parse": 5}
    assert self_costs(perfdelta, text, sort="srcline") == {"my file.c:4": 5}
    assert not perfdelta.report(saved(text)).stderr


def test_a_function_marked_as_inlined_in_nothing_gets_its_dso(perfdelta):
    text = ("app    42    10.000000:          5 cycles:\n" +
            "\t           3f9c0 sort+0x60 (inlined)\n" * 2 +
            "\t            10b9 main+0x49 (/app)\n\t           27249 start+0x79 (/libc.so.6)\n")
    assert self_costs(perfdelta, text, sort="dso,symbol") == {("libc.so.6", "sort"): 5}


@pytest.mark.parametrize("comm", ["a", "dd", "77", "worker 2", "tmux: server", "k/[2]", "#1"])
def test_a_command_may_have_any_name(perfdelta, comm):
    for text in (f"{comm} {7:5} {1:12.6f}: {3:10} cycles: \n\t{16:16x} f (/app)\n",
                 f"{comm:>16} {7:5} {3:10} cycles:  {16:16x} f (/app)\n"):
        assert self_costs(perfdelta, text, sort="comm,symbol") == {(comm, "f"): 3}


@pytest.mark.parametrize("frame, dso, symbol", [
    ("f(int, g (*)(int)) const+0x4 (/a (x86)/b.so)", "b.so", "f(int, g (*)(int)) const"),
    ("RegExp: (a|b (/tmp/perf-7.map)", "[JIT] tid 7", "RegExp: (a|b"),
    ("_ZN3app5parseEv+0x1 (/app)", "app", "app::parse"),
    ("operator+ (/lib/snd-pcm.ko.xz)", "[snd_pcm]", "operator+"),
    ("base.odex[+41107f] (/base.odex)", "base.odex", "0x000000000041107f"),
    (" (/app)", "app", "0x0000000000000010")])
def test_a_frame_is_split_into_symbol_and_dso(perfdelta, frame, dso, symbol):
    text = f"app\t42 [007] 1.000000:\t\t3 task-clock:u:\n\t{16:16x} {frame}\n"
    assert self_costs(perfdelta, text, "--match=exact", sort="dso,symbol") == {(dso, symbol): 3}


@pytest.mark.parametrize("attr, period", [
    ("{ sample_period, sample_freq } = 1000, freq = 1", 10**6),
    ("{ sample_period, sample_freq } = 5000", 5000), ("type = 1", 1)])
def test_the_header_stands_in_for_missing_periods(perfdelta, attr, period):
    text = f"# event : name = cpu-clock, , {attr}\napp    42 cpu-clock:\n\t{16:16x} f (/app)\n"
    assert self_costs(perfdelta, text) == {"f": period}


def test_tracepoints_are_counted_without_frames(perfdelta):
    text = f"{'app':>16}    42 [001]    10.000000: raw_syscalls:sys_exit: NR 0 = 1\n" * 3
    assert self_costs(perfdelta, text, sort="comm") == {"app": 3}


@pytest.mark.parametrize("line", [
    f"{'my app':>16} {250000:10} ", f"{'app':>16} {42:5} ", f"{42:5} {250000:10} ",
    f"{'app':>16} {42:5} {1:12.6f}: {250000:10} ",
    f"{'app':>16} {42:5} {1:12.6f}: {250000:10} cycles:  {0x401234:16x}"])
def test_text_without_symbols_gets_the_fields_to_print(perfdelta, line):
    assert "perf script -F comm," in perfdelta.report(saved(f"{line}\n" * 3), status=2).stderr


@pytest.mark.parametrize("name", [
    "\tadd", "worker 17 cycles:", "app 42 1.000000: cycles:;f", "        sixteen!", "deadbeef f"])
def test_folded_stacks_stay_folded_stacks(perfdelta, name):
    assert sum(self_costs(perfdelta, f"# captured on Monday\n{name} 3\n").values()) == 3


@pytest.mark.parametrize("line", ["Warning:", "Processed 9 events and lost 1 chunks!", "```"])
def test_a_line_that_means_nothing_is_reported(perfdelta, line):
    result = perfdelta.report(saved(f"{line}\n{STACKS}{line}\n"), "--no-children")
    assert result.periods() == COSTS
    assert "line 1 is neither" in result.stderr and "(2 in all)" in result.stderr


@pytest.mark.parametrize("head", ["", "dd ", "kworker/0:1 ", "cycles: ", "app    42 "])
def test_stacks_need_no_more_than_a_blank_line_between_them(perfdelta, head):
    text = f"{head}\n\t{16:16x} f\n  f.c:1\n\t{32:16x} main\n  f.c:9\n\n" * 3
    assert self_costs(perfdelta, text) == {"f": 3}
    assert self_costs(perfdelta, "Title\n" + text.lstrip("\n")) == {"f": 3}


def test_empty_stacks_are_reported(perfdelta):
    empty = "app    42    13.000000:          5 cpu-clock:u: \n\n"
    assert "25.00% of the samples have no frame" in perfdelta.report(saved(STACKS + empty)).stderr
    assert "add -G" in perfdelta.report(saved(empty), status=2).stderr


def test_periods_beyond_the_limit_are_refused(perfdelta):
    text = f"app    42    10.000000: {2**62} cycles:\n\t{16:16x} f (/app)\n" * 2
    assert "2^63" in perfdelta.report(saved(text), status=2).stderr


def test_text_can_be_converted_and_printed(perfdelta):
    perfdelta("convert", saved(STACKS), "-o", "out.pb.gz")
    assert perfdelta.report("out.pb.gz", "--no-children").periods() == COSTS
    assert self_costs(perfdelta, perfdelta("script", "-i", saved(STACKS)).stdout) == COSTS


def test_printed_folded_stacks_keep_their_fractions(perfdelta):
    text = perfdelta("script", "-i", saved("main;f 3\nmain;g 1.25\n", "folded")).stdout
    assert self_costs(perfdelta, text) == {"f": 3, "g": 1.25}


APP = """
static inline __attribute__((always_inline)) void spin(long n)
{
    for (volatile long i = 0; i < n; i++);
}
__attribute__((noinline)) void parse(void) { spin(30000000); }
__attribute__((noinline)) void emit(void) { spin(10000000); }
int main(void) { parse(); emit(); return 0; }
"""


@pytest.mark.parametrize("options", [[], ["-g"], ["--call-graph", "dwarf,1024"]])
def test_text_equals_its_recording(perfdelta, compile_c, record, options):
    record([compile_c(APP, "my app 2", "-fno-omit-frame-pointer")], "perf.data", "-F999", *options)
    texts = [subprocess.check_output(["perf", "script", *fields.split()], text=True) for fields in (
        "", "--header --ns --show-task-events --show-mmap-events -F +pid,+misc,+srcline",
        "-F comm,period,event,ip,sym,dso", "--header -F -time,-period")]
    for text in *texts, perfdelta("script").stdout:
        result = perfdelta.diff("--no-children", "perf.data", saved(text), sort="comm,dso,symbol")
        old, new = result.periods(0), result.periods(1)
        assert sum(old.values()) == sum(new.values())
        for name in "parse", "emit":
            assert old["my app 2", "my app 2", name] == new["my app 2", "my app 2", name] > 0


CORPUS = SHARED / "corpus/formats/perf-script"
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="there is no ../shared/corpus"))


@pytest.mark.slow
@pytest.mark.parametrize("expected", sorted(CORPUS.glob("expected/*.txt")) or [ABSENT], ids=str)
def test_public_text_agrees_with_its_folded_stacks(perfdelta, expected):
    """Those keep one event, and weigh a sample without a period as 1."""
    text = (CORPUS / (expected.name.split("-collapsed")[0] + ".txt")).read_text()
    costs = Counter()
    for line in expected.read_text().splitlines():
        costs[line.split(";")[0]] += int(line.rpartition(" ")[2])
    if expected.name.startswith("perf-"):  # FlameGraph needs a blank line after the last sample.
        text = text[:text.rindex("\n\n")]
    result = perfdelta.report(saved(text.replace("cycles:u:", "cycles:")), sort="comm")
    assert not result.stderr
    columns = [result.column(field, event=event) for field in ("period", "samples")
               for event in range(len(result.json["events"]))]
    assert costs in [{comm.replace(" ", "_"): cost for comm, cost in column.items()}
                     for column in columns]
