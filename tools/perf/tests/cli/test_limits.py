# SPDX-License-Identifier: GPL-2.0
"""The limits of Documentation/limits.adoc: what is at one is read, and what is past it refused."""
import os
import subprocess
from pathlib import Path

import pytest

from perfabi import Record, Sample
from perfdata import BASIC, Event, Recording, write_profile
from pprofdata import message, pprof
from runner import BINARY, TIMEOUT, has_sanitizer

pytestmark = pytest.mark.slow

EVENTS, DEPTH, INLINE_DEPTH, NAME_SIZE, INPUTS = 16384, 65536, 1024, 1 << 20, 1024
# libdw puts 150 KiB on the stack, and the kernel ends a program whose stack cannot grow.
NO_ROOM_FOR_THE_STACK = 128 + 11
NOT_LOADED = 127  # By the dynamic linker.


def folded(text):
    Path("in.folded").write_text(text)
    return "in.folded"


@pytest.fixture
def confined(perfdelta):
    """Runs the program in so many MiB of address space, or freely if it has a sanitizer's."""
    def run(*args, mib=256, **options):
        limit = "unlimited" if has_sanitizer() else int(mib * 1024)
        return perfdelta("-c", f'ulimit -v {limit}; "$0" "$@"; exit', BINARY, *args, program="sh",
                         **options)
    return run


@pytest.mark.parametrize("limit, make", [
    (EVENTS, lambda size: Recording(*[Event(name=None) for _ in range(size)]).write(pipe=True)),
    (EVENTS, lambda size: pprof({"f": [1] * size}, [(f"e{i}", "bytes") for i in range(size)])),
    (DEPTH, lambda size: folded(";".join(["f"] * size) + " 1")),
    (DEPTH, lambda size: pprof({"f " * size: [1, 1]})),
    (INLINE_DEPTH, lambda size: pprof({"@".join(["f"] * size): [1, 1]})),
    (NAME_SIZE, lambda size: folded("f" * size + " 1")),
    (NAME_SIZE, lambda size: pprof({"f" * size: [1, 1]}))])
def test_an_input_is_read_up_to_a_limit_and_refused_past_it(confined, limit, make):
    assert confined("report", "--format=json", make(limit)).json["events"]
    path = make(limit + 1)
    refusal = confined("report", path, status=2).stderr
    assert str(path) in refusal and f" {limit} " in refusal


@pytest.mark.parametrize("command", [
    "diff first", "diff first --vs", "diff --tui -", "diff --gtk -", "annotate f first --vs"])
def test_too_many_inputs_are_refused_before_any_is_opened(confined, command):
    refusal = confined(*command.split(), *["missing"] * INPUTS, status=2).stderr
    assert f"more than the {INPUTS}" in refusal and "convert" in refusal


def test_convert_sums_more_inputs_than_can_be_compared(perfdelta):
    inputs = [folded("f 1\n")] * (INPUTS + 1)
    result = perfdelta("convert", *inputs, "--jobs=4", "--format=folded", "-o", "-")
    assert result.stdout.endswith(f"f {INPUTS + 1}\n")


def test_the_most_inputs_are_compared_with_few_descriptors(perfdelta):
    runs = [write_profile("in", {"f": 3})] * (INPUTS // 2)
    result = perfdelta("-c", 'ulimit -n 64; exec "$0" "$@"', BINARY, "diff", "--format=json",
                       "--jobs=4", *runs, "--vs", *runs, program="sh")
    assert result.samples(1) == {("app", "f"): 3 * len(runs)}


def test_periods_that_would_wrap_round_are_refused(perfdelta):
    path = Recording().run({"f": 4}, period=1 << 62).write()
    assert "2^63" in perfdelta("report", path, status=2).stderr


def bomb(sample_type, count, **fields):
    rec = Recording(Event(sample_type=sample_type, regs_user=1))
    rec.sample(**fields)
    rec.records[0] *= count
    return rec.compress()


@pytest.mark.parametrize("command", ["report", "script"])
@pytest.mark.parametrize("pipe", [False, True])
def test_millions_of_records_in_a_few_bytes_are_refused(confined, command, pipe):
    rec = bomb(Sample.TIME, 4 << 20)
    result = confined(command, "-i", "-" if pipe else rec.write(), stdin=rec.pipe_bytes(), status=2)
    assert "unpacks to far more" in result.stderr


def test_stack_dumps_that_shrink_well_are_refused_only_if_they_must_be_held(confined):
    rec = bomb(BASIC | Sample.REGS_USER | Sample.STACK_USER, 4000, stack_user=bytes(60000))
    assert "unpacks to far more" in confined("report", "-", stdin=rec.pipe_bytes(), status=2).stderr
    result = confined("report", "--format=json", rec.write())
    assert sum(result.samples().values()) == 4000


@pytest.mark.parametrize("size", [1 << 31, 1 << 40, (1 << 64) - 1])
def test_no_size_that_a_small_file_claims_is_allocated(confined, size):
    whole = Recording().run({"f": 1}).file_bytes()
    for at in [*range(8, 72, 8), *range(104, len(whole) - 8, 44)]:
        Path("bad").write_bytes(whole[:at] + size.to_bytes(8, "little") + whole[at + 8:])
        result = confined("report", "--jobs=1", "bad", mib=64, status=None)
        assert result.status in (0, 2) and "out of memory" not in result.stderr


@pytest.mark.parametrize("part", [Sample.CALLCHAIN, Sample.RAW, Sample.BRANCH_STACK,
                                  Sample.REGS_USER | Sample.STACK_USER])
def test_a_sample_that_is_shorter_than_its_header_is_not_decoded(perfdelta, part):
    for size in range(8):
        rec = Recording(Event(sample_type=BASIC | part))
        rec.records.append(rec.pack("IHH", Record.SAMPLE, 0, size) + b"\xff" * 200)
        for command in "report", "script":
            assert "8-byte minimum" in perfdelta(command, "-i", rec.write(), status=2).stderr


def test_events_cannot_multiply_a_column(perfdelta):
    events = message(*[(2, message((5, 1)))] * 3)
    path = pprof({"f": [1, 1]}, extra=message((1000, events)))
    assert "does not fit" in perfdelta("report", path, status=2).stderr


def test_mappings_that_cover_thousands_of_others_take_little_memory(confined):
    rec = Recording()
    for page in range(4000):
        rec.mmap("/small", 0x1000 * page, 0x800)
    for turn in range(4000):
        rec.mmap(f"/large{turn % 2}", 0, 1 << 30)
        rec.sample(0x1000 * turn)
    result = confined("report", "--format=json", "-s", "dso", rec.write())
    assert result.samples() == {"large0": 2000, "large1": 2000}


def test_scarce_memory_gives_the_whole_result_or_none(confined, compile_c):
    if has_sanitizer():
        pytest.skip("a sanitizer needs terabytes of address space")
    app = compile_c("".join(f"int f{i}(int x) {{ return x * {i}; }}\n" for i in range(3000)) +
                    "int main(void) {}", "app", "-O0", "-gz")
    rec = Recording()
    rec.mmap2(app, 0, 1 << 20)
    for offset in range(0x1000, 0x10000, 16):
        rec.sample(offset)
    args = ["report", "--format=json", "--jobs=1", "-s", "srcline", "--inline", rec.write()]
    whole, statuses = confined(*args), []
    for quarters in range(40, 120):
        result = confined(*args, mib=quarters / 4, status=None)
        statuses.append(result.status)
        assert (result == whole or result.status in (NOT_LOADED, NO_ROOM_FOR_THE_STACK) or
                (result.status, result.stderr) == (2, "perfdelta: out of memory\n"))
    assert 2 in statuses and statuses.count(NO_ROOM_FOR_THE_STACK) <= 2


def test_a_recording_that_shrinks_while_it_is_read_is_cut_short():
    rec = Recording().run({"f": 1})
    for _ in range(100000):
        rec.record(Record.FINISHED_ROUND)
    # The dump fills the pipe, so that the reader stands still early in the file.
    with subprocess.Popen([BINARY, "report", "-D", rec.write()], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        os.truncate("perf.data", 1000)
        warnings = process.communicate(timeout=TIMEOUT)[1]
    assert process.returncode == 0 and "cut short" in warnings


def test_memory_grows_with_the_costs_and_not_with_rows_times_runs(confined):
    runs = [f"{run}.folded" for run in range(1000)]
    for run, path in enumerate(runs):
        Path(path).write_text(f"main;work {1000 if run < 500 else 2000}\n"
                              + "".join(f"main;only_{run}_{i} 1\n" for i in range(20)))
    result = confined("diff", "--children", "-g", "callees", *runs[:500], "--vs", *runs[500:])
    assert any("work" in line and "+100" in line for line in result.stdout.splitlines())
