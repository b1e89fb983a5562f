# SPDX-License-Identifier: GPL-2.0
"""convert: a profile that stands in for its recording, and sums of many."""
import gzip
from pathlib import Path

import pytest

from perfabi import Flag, Mode, Type
from perfdata import PERIOD, Event, Recording, write_profile

PROGRAM = """
volatile unsigned long sink;
static %s void mix(void) { for (int i = 0; i < 20000; i++) sink += i; }
__attribute__((noinline)) void work(void) { mix(); for (int i = 0; i < 9000; i++) sink ^= i; }
int main(void) { for (int i = 0; i < 2500; i++) work(); return 0; }
"""
VIEWS = ["", "--match=exact", "--inline", "--children", "--children --inline", "-s comm,pid,cpu",
         "-s srcline", "-s srcfile,sym --inline", "-s srcline --match=exact", "-P -s dso"]


def test_converted_recordings_give_the_same_diff_without_their_binaries(perfdelta, compile_c,
                                                                        record):
    for side, attribute in ("old", "noinline"), ("new", "always_inline"):
        program = compile_c(PROGRAM % f"__attribute__(({attribute}))", f"app-{side}",
                            "-fno-omit-frame-pointer")
        record([program], side, "-g", "-N", "--sample-cpu")
        perfdelta("convert", side, "-o", f"{side}.pb.gz")
    command = ["diff", "-p", "-d", "app-*", "old", "new"]
    before = [perfdelta(*command, *view.split()).stdout for view in VIEWS]
    for side in "old", "new":
        Path(f"app-{side}").unlink()
        Path(f"{side}.pb.gz").replace(side)
    assert "mix seems to be gone" in before[0]
    assert before == [perfdelta(*command, *view.split()).stdout for view in VIEWS]


def test_events_and_health_are_kept(perfdelta):
    events = [Event(f"cpu_{kind}/cycles/u", Type.HARDWARE, pmu << 32,
                    flags=Flag.SAMPLE_ID_ALL | 1 << 5) for kind, pmu in (("core", 4), ("atom", 10))]
    rec = Recording(*events, Event("page-faults", Type.SOFTWARE, 2))
    rec.run({"f": 3}, event=events[0]).run({"f": 1, "g": 2}, event=events[1], period=7)
    rec.lost(5)
    rec.write("in")
    perfdelta("convert", "in", "-o", "out.pb.gz")
    for match in "--match=smart", "--match=exact":
        result = perfdelta("diff", "-p", "in", "out.pb.gz", match)
        assert result.stdout == perfdelta("diff", "-p", "in", "in", match).stdout
        assert "out.pb.gz: 5 samples were lost" in result.stderr
    perfdelta("convert", Recording().run({"f": 1}).write("cut", finished=False), "-o", "cut.pb.gz")
    assert not perfdelta.report("cut.pb.gz").json["inputs"][0]["complete"]


def test_a_name_that_is_not_utf8_still_pairs(perfdelta):
    path = write_profile("in", {"f": 1}, comm="cafe")
    Path(path).write_bytes(Path(path).read_bytes().replace(b"cafe", b"caf\xc3"))
    perfdelta("convert", "in", "-o", "out.pb.gz")
    assert len(perfdelta.diff("in", "out.pb.gz", sort="comm").rows()) == 1


def test_thread_filters_work_on_a_converted_profile(perfdelta):
    Recording().run({"f": 1}, pid=5).run({"g": 2}, pid=6).write()
    perfdelta("convert", "-o", "out.pb.gz")
    assert perfdelta.report("out.pb.gz", "--pid", 6).samples() == {"g": 2}
    assert "--time" in perfdelta.report("out.pb.gz", "--time", "10%", status=2).stderr


def test_the_same_input_gives_the_same_bytes(perfdelta):
    write_profile("in", {"f": 3, "g": 1})
    perfdelta("convert", "in", "-o", "a.pb.gz")
    perfdelta("convert", "in", "--jobs=1", "--format=pprof", "-o", "b")
    assert Path("a.pb.gz").read_bytes() == Path("b").read_bytes()


def test_hosts_add_up_without_growing(perfdelta):
    for host in range(20):
        rec = Recording()
        rec.comm("app", pid=100 + host)
        code = rec.map_functions(["f", "g"], build_id=b"b" * 20, pid=100 + host)
        rec.sample(code["f"], count=2, pid=100 + host)
        rec.sample(code["g"], pid=100 + host)
        start = 0xffffffffc0000000 + host * 0x1000
        rec.ksymbol("bpf_prog", start, 0x100)
        rec.sample(start, mode=Mode.KERNEL, pid=100 + host)
        perfdelta("convert", rec.write("in"), "-o", f"{host}.pb.gz")
    for count in 2, 20:
        perfdelta("convert", *[f"{host}.pb.gz" for host in range(count)], "-o", f"sum{count}.pb.gz")
    assert perfdelta.report("sum20.pb.gz").samples() == {"f": 40, "g": 20, "bpf_prog": 20}
    sizes = [len(gzip.decompress(Path(f"sum{count}.pb.gz").read_bytes())) for count in (2, 20)]
    assert sizes[1] < sizes[0] + 10
    total = perfdelta("convert", "sum2.pb.gz", "in", "--format=folded", "-o", "-").stdout
    assert f"f {6 * PERIOD}\n" in total


def test_fractions_add_up_and_pass_through_pprof(perfdelta):
    Path("a").write_text("m;f 2\n")
    Path("b").write_text("m;f 0.25\n")
    perfdelta("convert", "a", "b", "a", "-o", "sum.pb.gz")
    assert perfdelta("report", "sum.pb.gz", "--format=folded").stdout.endswith("\nm;f 4.25\n")


@pytest.mark.parametrize("args, cause", [
    ("in", "-o FILE"), ("in -o out.txt", ".pb.gz or .folded"),
    ("kept.folded -o ./kept.folded", "destroy"), ("in missing -o kept.folded", "missing"),
    ("in kept.folded -o out.pb.gz", "nothing to sum"),
    ("in --format=pprof -o /dev/full", "No space")])
def test_a_failure_leaves_everything_as_it_was(perfdelta, args, cause):
    write_profile("in", {"f": 1})
    Path("kept.folded").write_text("f 1\n")
    before = sorted(Path().iterdir())
    assert cause in perfdelta("convert", *args.split(), status=2).stderr
    assert (sorted(Path().iterdir()), Path("kept.folded").read_text()) == (before, "f 1\n")
