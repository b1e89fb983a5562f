# SPDX-License-Identifier: GPL-2.0
"""What must hold for any recording, tried on random ones. A seed gives the same ones each time."""
import random
from collections import Counter
from pathlib import Path

import pytest

from perfabi import CONTEXT_USER, Record, Sample
from perfdata import BASIC, Event, Recording
from tinyelf import TEXT_START, write_elf

pytestmark = pytest.mark.slow

KEYS = "comm,dso,symbol"
VIEWS = [("-s", KEYS), ("-s", "pid,cpu"), ("-s", "symbol", "--children", "-g")]


class World:
    """Processes that fork, change their names and map libraries over each other as they run."""

    def __init__(self, seed, steps=None, **container):
        self.rng = rng = random.Random(seed)
        self.rec = Recording(*[Event(name, config=config, sample_type=BASIC | Sample.CALLCHAIN)
                               for config, name in enumerate(["cpu-clock", "task-clock"])],
                             **container)
        self.expected = [Counter(), Counter()]
        self.processes = {100: {"comm": "init", "slots": {}}}
        self.rec.comm("init")
        self.map(100)
        for _ in range(steps or rng.randint(200, 400)):
            step, = rng.choices([self.sample, self.map, self.rename, self.fork, self.round],
                                [4000 if steps else 40, 3, 1, 1, 1])
            step(rng.choice(list(self.processes)))

    def map(self, pid):
        number, start = self.rng.randrange(5), self.rng.randint(1, 3) << 20
        path, build_id = Path(f"lib{'abcde'[number]}.so").absolute(), bytes([number + 1]) * 20
        offsets = write_elf(path, [f"f{i}" for i in range(number, number + 8)], build_id)
        self.rec.mmap2(path, start, 2 * TEXT_START, pid=pid, build_id=build_id)
        self.processes[pid]["slots"][start] = [(path.name, name, start + offset + 1)
                                               for name, offset in offsets.items()]

    def rename(self, pid):
        self.processes[pid]["comm"] = self.rng.choice(["web", "db", "cache"])
        self.rec.comm(self.processes[pid]["comm"], pid=pid)

    def fork(self, pid):
        child, parent = max(self.processes) + 1, self.processes[pid]
        self.processes[child] = parent | {"slots": dict(parent["slots"])}
        self.rec.fork(child, ppid=pid)

    def round(self, pid):
        self.rec.round()

    def sample(self, pid):
        rng, process = self.rng, self.processes[pid]
        stack = rng.choices(sum(process["slots"].values(), []), k=rng.randint(1, 6))
        event, period, (dso, name, ip) = rng.randrange(2), rng.randint(1, 10**6), stack[0]
        self.rec.sample(ip, period, pid=pid, cpu=rng.randrange(3), event=self.rec.events[event],
                        callchain=[CONTEXT_USER] + [address for _, _, address in stack])
        self.expected[event][process["comm"], dso, name] += period


@pytest.fixture(params=range(6))
def seeds(request):
    """For the old side and the new."""
    return 2 * request.param, 2 * request.param + 1


def write(seeds):
    return [World(seed).rec.write(f"{seed}.data") for seed in seeds]


@pytest.fixture
def views(perfdelta):
    """The tables of a diff, in each of several views."""
    def show(*args, **options):
        return [perfdelta("diff", "--format=json", *args, *view, **options).json["events"]
                for view in VIEWS]
    return show


def test_every_sample_is_charged_to_the_code_that_ran(perfdelta, seeds):
    result = perfdelta.diff(*write(seeds), "--match=exact", sort=KEYS)
    for side, seed in enumerate(seeds):
        for event, expected in enumerate(World(seed).expected):
            assert +Counter(result.periods(side, event)) == expected


def test_the_diff_of_a_file_with_itself_is_zero(views, seeds):
    path = write(seeds)[0]
    rows = [row for events in views(path, path) for event in events for row in event["rows"]]
    assert rows and all(row["sides"][0] == row["sides"][1] for row in rows)
    assert {row["comparisons"][0]["delta"] for row in rows} == {0}


def test_swapping_the_sides_negates_every_delta(perfdelta, seeds):
    def deltas(*args):
        return {key: row["comparisons"][0]["delta"]
                for key, row in perfdelta.diff(*args, sort=KEYS).rows().items()}

    old, new = write(seeds)
    for options in [], ["--children"]:
        there, back = deltas(old, new, *options), deltas(new, old, *options)
        assert any(there.values()) and there == {key: -delta for key, delta in back.items()}


def test_shares_add_up_to_the_whole(views, seeds):
    for events in views(*write(seeds))[:2]:
        for event in events:
            for side, total in enumerate(event["totals"]["sides"]):
                cells = [row["sides"][side] for row in event["rows"]]
                assert sum(cell["percent"] for cell in cells) == pytest.approx(100, abs=1e-3)
                assert sum(cell["period"] for cell in cells) == total["period"]


def test_the_number_of_threads_changes_nothing(views, seeds):
    old, new = write(seeds)
    for inputs in [old, new], [old, new, old, "--vs", new, new, old]:
        assert views(*inputs, "--jobs=1") == views(*inputs, "--jobs=7")


def in_three_files(rec):
    streams = [b"".join(rec.records[first::3]) for first in range(3)]
    rec.records = []
    rec.write_directory("large", streams)


@pytest.mark.parametrize("write_large", [
    lambda rec: rec.write("large"), lambda rec: rec.write("large", pipe=True),
    lambda rec: rec.compress(chunk=50000).write("large"), in_three_files],
    ids=["file", "pipe form", "zstd", "directory"])
def test_threads_that_share_one_recording_give_the_result_of_one(perfdelta, write_large):
    world = World(1, steps=30000)
    write_large(world.rec)
    result = perfdelta.report("large", "--jobs=7", "--children", "--match=exact", sort=KEYS)
    for event, expected in enumerate(world.expected):
        assert +Counter(result.periods(0, event)) == expected
    for command in (["report", "--format=json", "--no-children", "-s", KEYS, "--cpu=1"],
                    ["report", "--format=json", "--children", "-s", "pid,symbol"],
                    ["convert", "--format=pprof", "-o", "-"]):
        assert len({perfdelta(*command, "large", f"--jobs={jobs}").stdout
                    for jobs in (1, 2, 7)}) == 1


@pytest.mark.parametrize("form", [
    lambda seed: World(seed).rec.compress(chunk=100 + seed).write("other"),
    lambda seed: World(seed).rec.compress(Record.COMPRESSED2).write("other", pipe=True),
    lambda seed: World(seed, big_endian=True).rec.write("other"),
    lambda seed: World(seed, big_endian=True).rec.write("other", pipe=True)],
    ids=["zstd", "zstd pipe", "big-endian", "big-endian pipe"])
def test_the_form_of_a_recording_changes_nothing(views, seeds, form):
    old, new = write(seeds)
    other = form(seeds[1])
    assert views(old, new) == views(old, other) == views(old, "-", stdin=other.read_bytes())


def test_converting_and_reading_back_changes_nothing(perfdelta, views, seeds):
    old, new = write(seeds)
    for path in old, new:
        perfdelta("convert", path, "-o", f"{path}.pb.gz")
    assert views(old, new) == views(f"{old}.pb.gz", new) == views(f"{old}.pb.gz", f"{new}.pb.gz")

    perfdelta("convert", old, "--event=cpu-clock", "-o", "once.folded")
    perfdelta("convert", "once.folded", "-o", "twice.folded")
    assert Path("once.folded").read_text() == Path("twice.folded").read_text()
    assert (perfdelta.report("once.folded").column("children") ==
            perfdelta.report(old).column("children"))
