# SPDX-License-Identifier: GPL-2.0
"""-c cycles, --cycles-hist and --stream, with made-up branch records over real builds."""
import re
from pathlib import Path

import pytest

from lookup import BASE, tool
from perfdata import BASIC, Event, Feature, Recording, Sample, write_profile
from programs import addresses, build
from runner import SHARED

ANY, ANY_CALL = 1 << 3, 1 << 4
SOURCE = """\
volatile int a, b, c, d;
__attribute__((noinline)) void work(void)
{
    a = 1;
    b = 2;
    c = 3;
    d = 4;
}
int main(void)
{
    a = 5;
    work();
    return 0;
}
"""
MOVED = "int pad(int x)\n{\n    return x * x;\n}\n" + SOURCE.replace("a = 1", "a = b + c")


class Program:
    """Its places are line numbers: the last instruction of each."""

    def __init__(self, folder="old", source=SOURCE, *flags):
        self.path = build(folder, {"app.c": source}, *flags)
        found = addresses(self.path, "^(work|main)$")
        lines = tool("addr2line", "-e", self.path, *map(hex, found)).splitlines()
        self.places = {int(re.search(r":(\d+)", line)[1]): BASE + address
                       for line, address in zip(lines, found)}

    def record(self, name, *runs, kinds=ANY, sampled=4):
        """A run is a sample's branches, the oldest first, each as (from, to, cycles)."""
        rec = Recording(Event(sample_type=BASIC | Sample.BRANCH_STACK, branch_sample_type=kinds))
        rec.features[Feature.BRANCH_STACK] = b""
        rec.comm("app")
        rec.mmap2(self.path, BASE, 0x1000000)
        for run in runs:
            rec.sample(self.places[sampled], branch_stack=[
                (self.places[source], self.places[target], cycles << 4)
                for source, target, cycles in reversed(run)])
        return rec.write(name)


def block(start, end, cycles):
    """Its first branch has no count, as stock perf would take that for another block's."""
    return [(12, start, 0), (end, 14, cycles)]


def blocks(result):
    return [(found[1], found[2]) for found in
            re.finditer(r"(\[[^]]+ -> [^]]+\]) +(\S+)", result.stdout)]


@pytest.fixture
def app():
    return Program()


@pytest.fixture
def pair(app):
    return (app.record("old.data", *(block(4, 5, n) for n in (10, 20, 30)), block(6, 7, 50),
                       block(4, 4, 3)),
            app.record("new.data", *(block(4, 5, n) for n in (11, 26, 38)), block(6, 7, 30),
                       block(8, 8, 3)))


def test_blocks_show_their_change_with_the_largest_first(perfdelta, pair):
    assert blocks(perfdelta("diff", "-c", "cycles", *pair)) == [
        ("[app.c:6 -> app.c:7]", "-20"), ("[app.c:4 -> app.c:5]", "5"),
        ("[app.c:4 -> app.c:4]", "gone"), ("[app.c:8 -> app.c:8]", "new")]
    assert len(blocks(perfdelta("diff", "-c", "cycles", "-b", *pair))) == 2


def test_blocks_and_their_noise_agree_with_stock_perf(perfdelta, pair):
    """These are perf 6.3.10's figures. perf 6.1 crashes or hangs on -c cycles, so it is not run."""
    text = perfdelta("diff", "-c", "cycles", "--cycles-hist", *pair).stdout
    assert re.findall(r"(\[[^]]+\]) +(-?\d+) +(± *[\d.]+% \S+)?", text) == [
        ("[app.c:6 -> app.c:7]", "-20", ""), ("[app.c:4 -> app.c:5]", "5", "± 41.6% ▁▆█")]


def test_blocks_in_json_and_separated_fields(perfdelta, pair):
    found = perfdelta.diff("-c", "cycles", "--cycles-hist", *pair).rows()["work"]["blocks"]
    assert [(side["count"], side["cycles"], side["start"]["srcline"])
            for side in found[1]["sides"]] == [(3, 20, "app.c:4"), (3, 25, "app.c:4")]
    assert found[1]["comparisons"][0]["hist"] == [1, 6, 8]
    assert found[2]["comparisons"][0]["cycles"] is None
    assert perfdelta("diff", "-c", "cycles", "-t", ",", *pair).table(",")[0] == [
        "100.00", "[app.c:6 -> app.c:7]  -20", "app", "[.] work"]


def test_blocks_and_streams_pair_after_code_and_lines_moved(perfdelta, app):
    old = app.record("old.data", block(5, 7, 10))
    new = Program("new", MOVED).record("new.data", [(16, 9, 0), (11, 18, 14)], sampled=8)
    assert blocks(perfdelta("diff", "-c", "cycles", old, new)) == [("[app.c:9 -> app.c:11]", "4")]
    stream, = perfdelta.diff("--stream", old, new).json["events"][0]["streams"]
    assert [side["cycles"] for side in stream["sides"]] == [10, 14]


def test_a_block_that_grew_pairs_by_its_lines(perfdelta, app):
    grown = Program("new", SOURCE.replace("b = 2", "b = a * c + d"))
    files = app.record("old.data", block(4, 6, 10)), grown.record("new.data", block(4, 6, 19))
    assert blocks(perfdelta("diff", "-c", "cycles", *files)) == [("[app.c:4 -> app.c:6]", "9")]


def test_blocks_pair_by_offset_when_a_side_has_no_lines(perfdelta, app):
    old, bare = app.record("old.data", block(4, 5, 10)), Program("new")
    tool("strip", "-g", "-R", ".note.gnu.build-id", bare.path)
    size = app.places[5] - app.places[4]
    assert blocks(perfdelta("diff", "-c", "cycles", old, bare.record("n", block(4, 5, 17)))) == [
        (f"[{0:7x} -> {size:7x}]", "7")]


def test_two_ways_into_one_branch_are_two_blocks(perfdelta, app):
    short, long = block(6, 7, 5), block(4, 7, 50)
    files = app.record("old.data", short, short, long), app.record("new.data", short, long, long)
    assert [diff for _, diff in blocks(perfdelta("diff", "-c", "cycles", *files))] == ["0", "0"]


def test_a_function_without_samples_has_blocks_and_obeys_filters(perfdelta, app):
    files = [app.record(name, block(11, 12, n), block(4, 5, 1), block(4, 12, 1))
             for name, n in (("old.data", 4), ("new.data", 6))]
    rows = perfdelta.diff("-c", "cycles", *files).rows()
    assert {key: len(row["blocks"]) for key, row in rows.items()} == {"work": 1, "main": 1}
    assert blocks(perfdelta("diff", "-c", "cycles", "-S", "main", *files)) == [
        ("[app.c:11 -> app.c:12]", "2")]


def test_streams_agree_with_stock_perf(perfdelta, app):
    """The streams of a side differ in their first step: perf leaves out those that they share."""
    files = (app.record("old.data", *[block(4, 5, 10)] * 3, [(12, 5, 3), (6, 11, 4)]),
             app.record("new.data", block(4, 5, 12), [(12, 6, 1), (7, 12, 8)]))
    ours = perfdelta("diff", "-q", "--stream", *files).stdout
    assert "cycles: 10, hits: 75.00%\t           cycles: 12, hits: 50.00%" in ours
    assert ours == tool("perf", "diff", "--stream", *files)


def test_a_stream_keeps_one_turn_of_a_loop(perfdelta, app):
    files = [app.record(name, [(12, 4, 1)] + [(5, 6, 2), (7, 4, 3)] * turns)
             for name, turns in (("old.data", 2), ("new.data", 5))]
    assert perfdelta("diff", "--stream", "-t", ",", *files).table(",") == [[
        "matched", "6", "100.00", "6", "100.00", "work app.c:4", "work app.c:7", "work app.c:6",
        "work app.c:5", "work app.c:4", "main app.c:12"]]


def test_a_stream_that_cooled_is_not_gone(perfdelta, app):
    hotter = [block(5, line, 1) for line in (4, 5, 6, 7, 8, 11)] * 2 + [block(5, 12, 1)]
    files = app.record("old.data", block(4, 5, 1)), app.record("new.data", *hotter, block(4, 5, 1))
    assert [row[0] for row in perfdelta("diff", "--stream", "-t", ",", *files).table(",")] == [
        "matched"] + ["new"] * 5


@pytest.mark.parametrize("mode", [("-c", "cycles"), ("--stream",)])
def test_a_recording_without_branches_is_refused(perfdelta, pair, mode):
    message = perfdelta("diff", *mode, pair[0], write_profile("flat", {"f": 1}), status=2).stderr
    assert "flat: no sample has a branch stack" in message and "perf record -b" in message


def test_blocks_need_cycles_and_every_branch_but_streams_do_not(perfdelta, app):
    untimed = app.record("untimed", block(4, 5, 0))
    calls = app.record("calls", block(4, 5, 9), kinds=ANY_CALL)
    for path, cause in ((untimed, "no cycle counts"), (calls, "only some kinds")):
        assert cause in perfdelta("diff", "-c", "cycles", path, path, status=2).stderr
    assert "cycles: N/A, hits: 100.00%" in perfdelta("diff", "--stream", untimed, calls).stdout


def test_other_formats_are_refused_in_and_out(perfdelta, pair):
    Path("folded").write_text("main;work 3\n")
    assert "perf record -b" in perfdelta("diff", "--stream", "folded", pair[1], status=2).stderr
    assert "or json" in perfdelta("diff", "--stream", "--format=folded", *pair, status=2).stderr


def test_cycles_hist_needs_its_method(perfdelta):
    assert "only with -c cycles" in perfdelta("diff", "--cycles-hist", status=2).stderr


def test_real_blocks_are_those_that_perf_script_shows(perfdelta):
    path = Path(SHARED, "corpus/perf/autofdo-propeller-sample-1-1.data")
    if not path.exists():
        pytest.skip("the corpus is absent")
    runs = {}
    for line in tool("perf", "script", "-f", "-F", "brstack", "-i", path).splitlines():
        records = [word.split("/") for word in line.split()]
        for last, before in zip(records, records[1:]):
            runs.setdefault((int(before[1], 16), int(last[0], 16)), []).append(int(last[5]))
    theirs = {(end - start, len(cycles), round(sum(cycles) / len(cycles), 6))
              for (start, end), cycles in runs.items() if len(cycles) > 100 and start <= end}
    sides = [each["sides"][0] for row in perfdelta.diff("-f", "-c", "cycles", path, path).rows()
             .values() for each in row["blocks"]]
    assert theirs and theirs == {
        (side["end"]["offset"] - side["start"]["offset"], side["count"], round(side["cycles"], 6))
        for side in sides if side["count"] > 100}


def test_a_real_recording_does_not_differ_from_itself(perfdelta):
    path = Path(SHARED, "corpus/perf/quipper-branch-4.14.data")
    if not path.exists():
        pytest.skip("the corpus is absent")
    found = blocks(perfdelta("diff", "-f", "-c", "cycles", path, path))
    assert {diff for _, diff in found} == {"0"}
