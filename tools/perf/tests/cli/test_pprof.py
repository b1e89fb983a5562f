# SPDX-License-Identifier: GPL-2.0
"""Reading other tools' pprof profiles, and being read by the real pprof."""
import gzip
import random
import re
import shutil
import subprocess
import zlib
from pathlib import Path

import pytest

from perfdata import PERIOD, Recording, write_profile
from pprofdata import CPU, message, parse, pprof, stored
from runner import SHARED, TIMEOUT


def test_a_count_and_its_value_are_one_event(perfdelta):
    path = pprof({"f main": [3, 30], "g@f main": [1, 10]})
    result = perfdelta.report("-", "--no-children", stdin=gzip.compress(path.read_bytes()))
    assert [(each["name"], each["unit"]) for each in result.json["events"]] == [CPU[1]]
    assert (result.samples(), result.periods()) == ({"f": 4}, {"f": 40})
    assert perfdelta.report(path, "--no-children", "--inline").periods() == {"f": 30, "g": 10}
    assert perfdelta.report(path).column("children") == {"f": 40, "main": 40}


def test_other_sample_types_are_an_event_each(perfdelta):
    path = pprof({"f": [2, 64]}, [("alloc_objects", "count"), ("alloc_space", "bytes")])
    assert [perfdelta.report(path).periods(event=i) for i in (0, 1)] == [{"f": 2}, {"f": 64}]
    written = perfdelta("report", path, "--format=folded", "--event", "alloc_space")
    assert (written.stdout, written.stderr) == ("f 64\n", "")


def test_a_negative_sample_type_is_left_out_alone(perfdelta):
    path = pprof({"f": [64, -8]}, [("alloc_space", "bytes"), ("inuse_space", "bytes")])
    result = perfdelta("report", path, "--format=folded")
    assert result.stdout == "f 64\n" and "'inuse_space' is left out" in result.stderr
    assert not perfdelta("report", path, "--event=alloc_space").stderr
    assert "negative" in perfdelta("report", path, "--event=inuse_space", status=2).stderr


@pytest.mark.parametrize("extra, value", [(b"", 64), (message((14, 1)), 2)])
def test_one_sample_type_is_the_default_or_the_last(perfdelta, extra, value):
    path = pprof({"f": [2, 64]}, [("alloc_objects", "count"), ("alloc_space", "bytes")], extra)
    perfdelta("convert", path, "-o", "stored.pb.gz")
    Path("new").write_text("f 5\n")
    for each in path, "stored.pb.gz":
        assert perfdelta("report", each, "--format=folded").stdout == f"f {value}\n"
        assert perfdelta.diff(each, "new").periods(0) == {"f": value}


def test_what_we_write_has_what_parca_needs(perfdelta):
    recording = Recording()
    recording.comm("app")
    recording.mmap2("/lib/libc.so.6", 0x10000, 0x1000)
    recording.mmap2("/opt/app", 0x20000, 0x1000)
    recording.sample(0x10010, count=5)
    recording.sample(0x20010)
    recording.write("in")
    perfdelta("convert", "in", "-o", "out.pb.gz")
    fields = parse(gzip.decompress(Path("out.pb.gz").read_bytes()))
    assert fields[6][parse(fields[3][0])[5][0]] == b"/opt/app"
    assert fields[9][0] > 0 and fields[11] == fields[1][-1:] and fields[12] == [PERIOD]


def test_a_sample_type_loses_its_colon_and_the_event_keeps_it(perfdelta):
    perfdelta("convert", pprof({"f": [2]}, [("cycles:u", "events")]), "-o", "out.pb.gz")
    fields = parse(gzip.decompress(Path("out.pb.gz").read_bytes()))
    assert fields[6][parse(fields[1][-1])[1][0]] == fields[6][fields[14][0]] == b"cycles_u"
    assert perfdelta.report("out.pb.gz").json["events"][0]["name"] == "cycles:u"


def test_cpu_time_pairs_with_a_recording_of_cpu_clock(perfdelta):
    result = perfdelta("diff", "--format=json", pprof({"f": [1, PERIOD]}),
                       write_profile("new", {"f": 2}))
    assert result.rows()["app", "f"]["comparisons"][0]["ratio"] == 2
    assert not result.stderr


@pytest.mark.parametrize("values, extra, cause", [
    ([1], b"", "1 values for 2"), ([1, -5], b"", "negative"),
    ([1, 1], message((2, message((1, 5), (2, 1), (2, 1)))), "location is missing"),
    ([1, 1], message((3, message((1, 4), (5, 99)))), "string is missing"),
    ([1, 1], message((1000, message((1, 2)))), "newer perfdelta"),
    ([1, 1], b"\x12\x7f", "damaged")])
def test_a_bad_profile_is_refused(perfdelta, values, extra, cause):
    assert cause in perfdelta("report", pprof({"f": values}, extra=extra), status=2).stderr


@pytest.mark.parametrize("make, cause", [
    (lambda: gzip.compress(b"f 1\n" * (10 << 20)), "unzips to more"),
    (lambda: gzip.compress(b"\x22\0" * (4 << 20)), "in memory"),
    (lambda: gzip.compress(b"f 1\n" * 99)[:-9], "cut short"),
    (lambda: bytes(8) + b"\3" + bytes(31), "gperftools")])
def test_bombs_stumps_and_legacy_profiles_are_named(perfdelta, make, cause):
    assert cause in perfdelta("report", "-", stdin=make(), status=2).stderr


def test_damage_never_crashes(perfdelta):
    perfdelta("convert", pprof({"f main": [3, 30], "g@f main": [1, 10]}), "-o", "ours.pb.gz")
    whole, rng = gzip.decompress(Path("ours.pb.gz").read_bytes()), random.Random(1)
    for _ in range(150):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 3, 9, 127])
        Path("bad").write_bytes(data)
        for args in ("diff --inline --children -s sym,srcline ours.pb.gz bad",
                     "convert bad -o out.pb.gz"):
            assert perfdelta(*args.split(), status=None).status in (0, 2)


@pytest.fixture
def large(perfdelta):
    """Stacks that take several gzip members. Returns the self cost of each function."""
    rng, names = random.Random(1), [f"f{i}" for i in range(300)]
    stacks = [rng.choices(names, k=40) for _ in range(30000)]
    Path("in").write_text("".join(f"{';'.join(stack)} 3\n" for stack in stacks))
    perfdelta("convert", "in", "-o", "large.pb.gz")
    leaves = [stack[-1] for stack in stacks]
    return {name: 3 * leaves.count(name) for name in names}


def test_a_large_profile_is_the_same_however_it_is_zipped(perfdelta, large):
    ours = Path("large.pb.gz").read_bytes()
    plain = gzip.decompress(ours)
    children = perfdelta.report("in", "--children").column("children")
    mixed = b"".join(gzip.compress(part, 1) for part in (plain[:3], b"", plain[3:-9], plain[-9:]))
    for data in ours, plain, gzip.compress(plain, 1), mixed + bytes(9):
        assert perfdelta.report("-", "--no-children", stdin=data).periods() == large
        assert perfdelta.report("-", "--children", stdin=data).column("children") == children
    for jobs in 1, 5:
        perfdelta("convert", "in", f"--jobs={jobs}", "-o", "again.pb.gz")
        assert Path("again.pb.gz").read_bytes() == ours


def test_a_file_that_ends_between_members_is_refused(perfdelta, large):
    first = zlib.decompressobj(31).decompress(Path("large.pb.gz").read_bytes())
    assert "damaged" in perfdelta("report", "-", stdin=gzip.compress(first), status=2).stderr


@pytest.mark.parametrize("extra, cause", [
    (message((1003, 2)), "cut short"), (message((1003, 1), (6, b"")), "follows its samples"),
    (message((1003, 1), (2, message((1, 1000), (2, 1), (2, 1)))), "too many samples")])
def test_a_promised_number_of_samples_must_be_kept(perfdelta, extra, cause):
    assert cause in perfdelta("report", pprof({"f": [1, 1]}, extra=extra), status=2).stderr


def go_top(path, event, *args):
    """The total and the self cost of each function, as pprof has them."""
    if not shutil.which("go"):
        pytest.skip("go is not installed")
    unit = {"nanoseconds": "ns", "bytes": "B"}.get(event["unit"], "count")
    text = subprocess.run(
        ["go", "tool", "pprof", "-top", "-symbolize=none", "-nodefraction=0", f"-unit={unit}",
         f"-sample_index={event['name']}", *args, path],
        capture_output=True, text=True, timeout=TIMEOUT, check=True).stdout
    rows = re.findall(r"^ *([1-9]\d*)\w* +(?:\S+ +){4}(.*?)(?: \((?:partial-)?inline\))?$", text,
                      re.M)
    return int(re.search(r"of (\d+)\w* total", text)[1]), {name: int(cost) for cost, name in rows}


@pytest.mark.slow
def test_pprof_opens_a_converted_recording(perfdelta):
    perfdelta("convert", write_profile("in", {"_ZN2ns1fEi": 3, "g": 1}), "-o", "out.pb.gz")
    event = perfdelta.report("in").json["events"][0]
    assert go_top("out.pb.gz", event) == (4 * PERIOD, {"ns::f": 3 * PERIOD, "g": PERIOD})


@pytest.mark.slow
def test_pprof_reads_every_member(perfdelta, large):
    event = perfdelta.report("large.pb.gz").json["events"][0]
    assert go_top("large.pb.gz", event) == (sum(large.values()), large)


@pytest.mark.slow
def test_pprof_gets_real_time_where_we_keep_the_recorded_periods(perfdelta):
    perfdelta("convert", stored("in", 3, 1000, sampled=30000, period_factor=10), "-o", "out.pb.gz")
    result = perfdelta.report("out.pb.gz")
    assert result.periods() == {"f": 3000}
    assert go_top("out.pb.gz", result.json["events"][0]) == (30000, {"f": 30000})


@pytest.mark.parametrize("name", [
    "go-avg-in.pb", "go-cpu-small.pb.gz", "go-heap.pb.gz", "go-labels.pb.gz", "go-large-anon-in.pb",
    "pprof-large-cpu.pb.gz", "pprof-sample-cpu.pb.gz", "speedscope-simple.pb.gz"])
@pytest.mark.slow
def test_pprof_agrees_on_the_corpus_and_on_what_we_make_of_it(perfdelta, name):
    path = SHARED / "corpus/pprof" / name
    if not path.exists():
        pytest.skip("../shared is absent")
    perfdelta("convert", path, "-o", "out.pb.gz")
    for ours, theirs in ([], ["-noinlines"]), (["--inline"], []):
        result = perfdelta.report(path, "--no-children", "--match=exact", *ours)
        for index, event in enumerate(result.json["events"]):
            top = sorted(result.periods(event=index).items(), key=lambda row: -row[1])[:10]
            for file in path, "out.pb.gz":
                total, rows = go_top(file, event, *theirs)
                assert total == event["totals"]["sides"][0]["period"]
                assert top == [(symbol, rows.get(symbol)) for symbol, _ in top]
