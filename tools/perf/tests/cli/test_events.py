# SPDX-License-Identifier: GPL-2.0
"""Which events are compared, and tracepoint fields as sort keys."""
import random
import subprocess
from pathlib import Path

import pytest

from perfabi import Feature, Flag, Record, Sample, Type
from perfdata import BASIC, PERIOD, Event, Recording, padded
from pprofdata import pprof
from runner import SHARED

EXCLUDE_KERNEL = 1 << 5


def cycles(name="cycles", pmu=0, flags=0):
    return Event(name, Type.HARDWARE, pmu << 32, flags=Flag.SAMPLE_ID_ALL | flags)


def write(path, *events_and_weights):
    rec = Recording(*(event for event, _ in events_and_weights))
    for event, weights in events_and_weights:
        rec.run(weights, event=event)
    return rec.write(path)


def hybrid(path, core, atom):
    return write(path, (cycles("cpu_core/cycles/P", 4), core),
                 (cycles("cpu_atom/cycles/P", 10), atom))


def test_the_cores_of_a_hybrid_processor_are_summed_and_their_split_is_stated(perfdelta):
    old, new = hybrid("old", {"f": 3}, {"f": 1}), hybrid("new", {"f": 1}, {"f": 2, "g": 1})
    result = perfdelta.diff(old, new)
    assert [event["name"] for event in result.json["events"]] == ["cycles:P"]
    assert (result.samples(0), result.samples(1)) == ({"f": 4, "g": 0}, {"f": 3, "g": 1})
    assert ("# Cost by kind of core: cpu_core 75.00%, cpu_atom 25.00% -> "
            "cpu_core 25.00%, cpu_atom 75.00%"
            in perfdelta("diff", old, new).comments)
    assert perfdelta.report(old).samples() == {"f": 4}


def test_exact_matching_keeps_the_cores_apart(perfdelta):
    old, new = hybrid("old", {"f": 3}, {"f": 1}), hybrid("new", {"f": 1}, {"f": 2})
    result = perfdelta.diff(old, new, "--match=exact")
    assert [result.samples(1, event) for event in (0, 1)] == [{"f": 1}, {"f": 2}]


def test_a_hybrid_recording_pairs_with_a_plain_one(perfdelta):
    result = perfdelta.diff(write("old", (cycles(), {"f": 5})), hybrid("new", {"f": 1}, {"f": 2}))
    assert (result.samples(0), result.samples(1), result.stderr) == ({"f": 5}, {"f": 3}, "")


def test_the_suggested_pairing_compares_shares_only_if_the_units_differ(perfdelta):
    old = write("old", (cycles("cycles:P"), {"f": 1, "g": 3}))
    new = write("new", (Event(), {"f": 1, "g": 1}))
    assert "--pair-events 'cycles:P=cpu-clock'" in perfdelta.diff(old, new, status=2).stderr
    for pair in ("cycles:P=cpu-clock", "cycles=cpu-clock"):
        result = perfdelta.diff(old, new, "--pair-events", pair)
        assert result.rows()["f"]["comparisons"] == [{"delta": 25, "ratio": None, "code": None}]
        assert result.json["events"][0]["totals"]["comparisons"] == [{"ratio": None}]
    assert "shares only" in perfdelta("diff", old, new, "--pair-events=cycles=cpu-clock").stdout


def test_paired_events_of_one_unit_keep_their_ratio(perfdelta):
    old = write("old", (Event("minor-faults", config=5), {"f": 1}))
    new = write("new", (Event("page-faults", config=2), {"f": 2}))
    result = perfdelta.diff(old, new, "--pair-events", "minor-faults=page-faults")
    assert result.rows()["f"]["comparisons"][0]["ratio"] == 2


def task_clock():
    return Event("task-clock", config=1)


def test_task_clock_pairs_with_cpu_clock_and_with_pprofs_cpu(perfdelta):
    perfdelta("convert", write("task", (task_clock(), {"f": 1})), "-o", "task.pb.gz")
    for old in "task", "task.pb.gz":
        for new in write("cpu", (Event(), {"f": 2})), pprof({"f": [2, 2 * PERIOD]}):
            result = perfdelta.diff(old, new)
            assert (result.samples(0), result.samples(1), result.stderr) == ({"f": 1}, {"f": 2}, "")


def test_a_recording_with_both_clocks_keeps_them_apart(perfdelta):
    both = write("both", (Event(), {"f": 1}), (task_clock(), {"f": 2}))
    swapped = write("swapped", (task_clock(), {"f": 20}), (Event(), {"f": 10}))
    task = write("task", (task_clock(), {"f": 200}))
    assert [perfdelta.diff(both, swapped).samples(1, i) for i in (0, 1)] == [{"f": 10}, {"f": 20}]
    assert perfdelta.diff(task, both).samples(1) == {"f": 2}
    perfdelta("convert", task, both, swapped, "-o", "sum.pb.gz")
    assert [perfdelta.report("sum.pb.gz").samples(0, i) for i in (0, 1)] == [{"f": 222}, {"f": 11}]


def test_either_clock_is_summed_with_the_other(perfdelta):
    inputs = write("task", (task_clock(), {"f": 1})), write("cpu", (Event(), {"f": 2}))
    perfdelta("convert", *inputs, pprof({"f": [4, 4 * PERIOD]}), "-o", "sum.pb.gz")
    result = perfdelta.report("sum.pb.gz")
    assert (len(result.json["events"]), result.samples()) == (1, {"f": 7})


@pytest.mark.parametrize("pair, complaint", [
    ("cpu-clock=cycles", "old has 'cycles'; new has 'cpu-clock'"), ("cycles", "OLD=NEW")])
def test_a_pairing_that_cannot_hold_is_refused(perfdelta, pair, complaint):
    old, new = write("old", (cycles(), {"f": 1})), write("new", (Event(), {"f": 1}))
    assert complaint in perfdelta.diff(old, new, "--pair-events", pair, status=2).stderr


def test_events_that_exclude_different_things_pair_with_a_warning(perfdelta):
    old = write("old", (cycles(), {"f": 1}))
    new = write("new", (cycles("cycles:u", flags=EXCLUDE_KERNEL), {"f": 2}))
    result = perfdelta.diff(old, new)
    assert result.samples(1) == {"f": 2}
    assert "'cycles:u' counts user code only" in result.stderr


FORMAT = """name: pick
ID: {id}
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:unsigned short common_flags;\toffset:2;\tsize:2;\tsigned:0;

\tfield:int state;\toffset:4;\tsize:4;\tsigned:1;
\tfield:int pid;\toffset:8;\tsize:4;\tsigned:1;
\tfield:__data_loc char[] next_comm;\toffset:12;\tsize:4;\tsigned:1;

print fmt: "state=%s next_comm=%s", REC->state ? "S" : "R", __get_str(next_comm)
"""


def traced(path, tracepoint_id, picks, form="file", name_length=None, layout=FORMAT):
    event = Event(None, Type.TRACEPOINT, tracepoint_id, BASIC | Sample.RAW)
    rec = Recording(event, big_endian=form == "big-endian")
    text = layout.format(id=tracepoint_id).encode()
    data = (b"\x17\x08Dtracing0.6\0" + rec.pack("BBI", rec.big_endian, 8, 4096) +
            b"header_page\0" + bytes(8) + b"header_event\0" + bytes(8) + rec.pack("II", 0, 1) +
            b"sched\0" + rec.pack("IQ", 1, len(text)) + text + bytes(16))
    if form == "pipe":
        rec.record(Record.HEADER_TRACING_DATA, rec.pack("I4x", len(padded(data))),
                   payload=padded(data))
    else:
        rec.features[Feature.TRACING_DATA] = data
    for state, comm in picks:
        place = (name_length or len(comm) + 1) << 16 | 16
        rec.sample(raw=rec.pack("HHiiI", tracepoint_id, 0, state, 7, place) + comm.encode() + b"\0")
    return rec.write(path, pipe=form == "pipe")


PICKS = [(0, "Web Content"), (1, "Web Content"), (1, "cc")]


@pytest.mark.parametrize("form", ["file", "pipe", "big-endian"])
@pytest.mark.parametrize("keys, expected", [
    ("next_comm", {"Web Content": 2, "cc": 1}),
    ("state", {"S": 2, "R": 1}),
    ("state/raw", {"1": 2, "0": 1}),
    ("pick.pid", {"7": 3}),
    ("state,next_comm", {("R", "Web Content"): 1, ("S", "Web Content"): 1, ("S", "cc"): 1}),
    ("trace", {"state=R next_comm=Web Content": 1, "state=S next_comm=Web Content": 1,
               "state=S next_comm=cc": 1}),
])
def test_tracepoint_fields_are_sort_keys(perfdelta, form, keys, expected):
    assert perfdelta.report(traced("data", 300, PICKS, form), sort=keys).samples() == expected


def test_tracepoints_pair_by_name_and_not_by_id(perfdelta):
    result = perfdelta.diff(traced("old", 300, PICKS), traced("new", 17, [(1, "cc")] * 4),
                            sort="next_comm")
    assert result.json["events"][0]["name"] == "sched:pick"
    assert result.samples(1) == {"Web Content": 0, "cc": 4}


def test_an_unknown_key_is_refused_with_the_fields_that_there_are(perfdelta):
    message = perfdelta.report(traced("data", 300, PICKS), sort="next", status=2).stderr
    assert "unknown sort key 'next'" in message and "state, pid, next_comm" in message


def test_a_field_that_points_outside_its_sample_is_not_read(perfdelta):
    result = perfdelta.report(traced("data", 300, PICKS, name_length=60000), sort="trace")
    assert result.samples() == {"N/A": 3}
    assert "does not fit the recorded format" in result.stderr


def test_a_format_that_would_crash_the_parser_costs_only_the_fields(perfdelta):
    path = traced("data", 300, PICKS, layout=FORMAT.replace("int pid;", "int pid[\x01\x01\x01"))
    result = perfdelta.report(path, sort="cpu")
    assert result.samples() == {"0": 3} and "formats are damaged" in result.stderr
    assert "no tracepoint fields" in perfdelta.report(path, sort="trace", status=2).stderr


def printing(line):
    return FORMAT.split("print fmt")[0] + f"print fmt: {line}\n"


@pytest.mark.parametrize("line, good, text, bad", [
    ('"%d", REC->pid / REC->state', 2, "3", 0),
    ('"%d", REC->pid % (char)REC->state', 4, "3", 256),
    ('"%d", REC->state ? 1 : (REC->pid / REC->state)', 5, "1", 0),
    ('"%s", __print_hex(__get_dynamic_array(next_comm), REC->state)', 2, "63 63", 1 << 30),
    ('"%s", __print_array(REC->pid, REC->state, 4)', 1, "7", 1 << 28),
    ('"%d", REC->pid[REC->state]', 0, "7", 1 << 29),
    ('"%.*s", REC->state, __get_str(next_comm)', 1, "c", -1),
    ('"%*d", REC->state, REC->pid', 1, "7", 2_000_000_000),
])
def test_a_sample_that_its_print_format_fails_on_shows_its_fields(perfdelta, line, good, text, bad):
    path = traced("data", 300, [(good, "cc"), (bad, "cc"), (good, "cc")], layout=printing(line))
    fields = f"[FAILED TO PARSE] state={bad} pid=7 next_comm=cc"
    first, second, third = perfdelta("script", path, "-F", "trace").stdout.splitlines()
    assert text in first and "FAILED" not in first and (second, third) == (fields, first)
    assert perfdelta.report(path, sort="trace").samples() == {first: 2, fields: 1}
    assert perfdelta.report(path, sort="pick.pid/raw").samples() == {"7": 3}


@pytest.mark.parametrize("line", [
    '"%d", REC->pid / 0', '"%ls", __get_str(next_comm)', '"%999999999d", REC->pid',
    '"%s", __print_hex(1, 1)', '"%s", __get_str(pid)',
    '"%d", ' + "1 + (" * 1000 + "REC->pid" + ")" * 1000],
    ids=lambda line: line[:30])
def test_a_print_format_that_fails_on_any_sample_leaves_the_fields(perfdelta, line):
    path = traced("data", 300, [(1, "cc")], layout=printing(line))
    assert perfdelta.report(path, sort="trace").samples() == {
        "[FAILED TO PARSE] state=1 pid=7 next_comm=cc": 1}


def test_a_text_field_stays_text_after_a_name_outside_ascii(perfdelta):
    path = traced("data", 300, [(0, "b\u00e4r"), (0, "cc")])
    assert perfdelta.report(path, sort="next_comm").samples() == {"b\u00e4r": 1, "cc": 1}


@pytest.mark.parametrize("seed", range(40))
def test_no_damage_to_a_tracepoint_is_fatal(perfdelta, seed, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # libtraceevent loses a bad token.
    rng = random.Random(seed)
    layout = printing('"%d %.*s %s %d", REC->pid / REC->state, REC->state, __get_str(next_comm), '
                      "__print_hex(REC->pid, REC->state), REC->state ? REC->pid[REC->state] : 1")
    path = traced("data", 300, [(rng.choice([0, 1, -1, 1 << 30]), "cc") for _ in range(20)],
                  layout=layout)
    data = bytearray(Path(path).read_bytes())
    for _ in range(rng.randint(1, 4)):
        data[rng.randrange(data.index(b"cc"), len(data))] = rng.choice(b"\0\xff019%*/[(,:?")
    Path(path).write_bytes(data)
    for args in (["script"], ["report", "-s", "trace,state,next_comm"]):
        assert perfdelta(*args, "-i", path, status=None).status in (0, 2)


@pytest.mark.skipif(not (SHARED / "corpus").is_dir(), reason="../shared/corpus is absent")
def test_a_real_recording_has_the_trace_lines_that_perf_prints(perfdelta, system_perf):
    path = SHARED / "corpus/perf/perfparser-probe-file.data"
    stock = subprocess.run([system_perf, "report", "-f", "-q", "--stdio", "-F", "sample,trace",
                            "-s", "trace", "-w", "20,200", "-i", path],
                           capture_output=True, text=True, check=True)
    rows = (line.split(None, 1) for line in stock.stdout.splitlines() if line.strip())
    assert perfdelta.report(path, "-f", sort="trace").samples() == {
        text.strip(): int(count) for count, text in rows}
