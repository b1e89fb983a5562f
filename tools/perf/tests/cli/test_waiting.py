# SPDX-License-Identifier: GPL-2.0
"""wall-clock and off-cpu, which are derived from switch records, and perf record --off-cpu."""
import random
import struct

import pytest

import perfabi as abi
from perfabi import Feature, Flag, Mode, Sample, Type
from perfdata import BASIC, KERNEL_START, PID, Event, Recording

MS = 10**6
START = 1000 * MS
FAKE_TIME = 2**64 - 2**32
MAIN, WORKER, IDLER = PID, PID + 1, PID + 2
FUNCTIONS = "main work other sleep lock join pause backoff".split()


class Program:
    """Writes what threads do. Times are in milliseconds, and stacks start with the innermost."""

    def __init__(self, user_only=False, cpu_wide=False, switch_event=None, **options):
        flags = Flag.SAMPLE_ID_ALL | Flag.CONTEXT_SWITCH
        self.clock = Event(sample_type=BASIC | Sample.CALLCHAIN, period=MS,
                           flags=flags | (Flag.EXCLUDE_KERNEL if user_only else 0))
        self.switches = switch_event or Event("context-switches", config=3)
        self.switches.sample_type = BASIC | Sample.CALLCHAIN
        self.other = 0 if cpu_wide else None
        self.rec = Recording(self.clock, *([] if user_only else [self.switches]), **options)
        self.rec.comm("app", exec=True, time=START)
        self.code = self.rec.map_functions(FUNCTIONS, time=START)

    def chain(self, stack):
        return [abi.CONTEXT_USER, *(self.code[name] + 1 for name in stack.split())]

    def switch(self, time, misc, tid=MAIN, **where):
        self.rec.switch(misc, self.other, time=START + int(time * MS), tid=tid, **where)

    def start(self, time, tid):
        self.rec.fork(PID, tid, time=START + time * MS)
        self.switch(time, 0, tid)

    def work(self, start, end, stack="work main", tid=MAIN, **where):
        chain = self.chain(stack)
        for time in range(start + 1, end + 1):
            self.rec.sample(chain[1], MS, callchain=chain, time=START + time * MS, tid=tid, **where)

    def wait(self, start, end, stack=None, tid=MAIN, misc=0, **where):
        if stack:
            chain = [abi.CONTEXT_KERNEL, KERNEL_START, KERNEL_START + 64, *self.chain(stack)]
            self.rec.sample(KERNEL_START, 1, Mode.KERNEL, event=self.switches, callchain=chain,
                            time=START + int(start * MS), tid=tid, **where)
        self.switch(start, abi.MISC_SWITCH_OUT | misc, tid, **where)
        if end:
            self.switch(end, 0, tid, **where)

    def preempt(self, start, end, tid=MAIN):
        self.wait(start, end, "work main", tid, abi.MISC_SWITCH_OUT_PREEMPT)

    def exit(self, time, tid=MAIN):
        self.rec.exit(PID, tid, time=START + int(time * MS))

    def write(self, end, path="perf.data", **options):
        self.exit(end)
        return self.rec.write(path, **options)


def index_of(result, name):
    return [event["name"] for event in result.json["events"]].index(name)


def times(result, name, field="period"):
    column = result.column(field, event=index_of(result, name))
    return {key: period / MS for key, period in column.items() if period}


def verdicts(result, name):
    return {key: row["comparisons"][0]["verdict"]
            for key, row in result.rows(index_of(result, name)).items()}


def sleeper(path="perf.data", pipe=False, **options):
    program = Program(**options)
    program.work(0, 10)
    program.wait(10, 40, "sleep backoff main")
    program.work(40, 45, "other main")
    program.preempt(45, 47)
    return program.write(47, path, pipe=pipe)


@pytest.mark.parametrize("options", [
    {}, {"cpu_wide": True}, {"big_endian": True}, {"pipe": True},
    {"switch_event": Event("sched:sched_switch", Type.TRACEPOINT, 300)}])
@pytest.mark.parametrize("stacks", ["--children", "--no-children"])
def test_a_wait_costs_its_innermost_user_frame(perfdelta, options, stacks):
    result = perfdelta.report(sleeper(**options), stacks)
    assert [(event["name"], event["unit"]) for event in result.json["events"][2:]] == [
        ("wall-clock", "nanoseconds"), ("off-cpu", "nanoseconds")]
    assert times(result, "wall-clock") == {"work": 10, "sleep": 30, "other": 5, "[preempted]": 2}
    assert times(result, "off-cpu") == {"sleep": 30}


def test_a_wait_counts_for_its_callers(perfdelta):
    result = perfdelta.report(sleeper(), "--children")
    assert times(result, "off-cpu", "children") == {"sleep": 30, "backoff": 30, "main": 30}


def test_nothing_is_derived_without_switch_records_or_for_the_figures_of_perf(perfdelta):
    plain = Recording()
    plain.run({"work": 3})
    assert len(perfdelta.report(plain.write("plain")).json["events"]) == 1
    assert len(perfdelta.report(sleeper(), "--match=exact").json["events"]) == 2
    named = perfdelta.report(sleeper(), "--match=exact", "--event=off-cpu")
    assert times(named, "off-cpu") == {"sleep": 30}


def threaded():
    program = Program()
    program.start(0, WORKER)
    program.start(0, IDLER)
    program.wait(0, None, "pause", IDLER)
    program.work(0, 10)
    program.work(0, 20, "other", WORKER, cpu=1)
    program.wait(10, 51, "join main")
    program.wait(20, 50, "lock", WORKER, cpu=1)
    program.exit(50, WORKER)
    return program.write(51)


def test_threads_share_an_instant_and_the_first_to_wake_takes_an_idle_one(perfdelta):
    result = perfdelta.report(threaded())
    assert times(result, "wall-clock") == {"work": 5, "other": 15, "lock": 30, "join": 1}
    assert times(result, "off-cpu") == {"pause": 51, "join": 41, "lock": 30}


def test_with_tid_the_time_is_that_of_the_chosen_threads(perfdelta):
    result = perfdelta.report(threaded(), "--tid", MAIN)
    assert times(result, "wall-clock") == {"work": 10, "join": 41}


def test_cpu_keeps_the_work_on_a_processor_and_the_waits_that_began_there(perfdelta):
    assert times(perfdelta.report(threaded(), "--cpu", 1), "off-cpu") == {"lock": 30}


def test_time_cuts_a_wait_and_keeps_its_stack(perfdelta):
    result = perfdelta.report(sleeper(), "--time", "1.020,1.043")
    assert times(result, "wall-clock") == pytest.approx({"sleep": 20, "other": 3}, abs=1e-5)
    assert not result.rows(index_of(result, "context-switches"))


def test_a_wait_without_a_sample_gets_no_stack_of_another(perfdelta):
    program = Program()
    program.wait(0, 10, "sleep")
    program.wait(10, 30)
    program.preempt(30, 31)
    program.wait(31, 35)
    assert times(perfdelta.report(program.write(35)), "off-cpu") == {"sleep": 10, "[blocked]": 24}


def test_an_ordinary_user_gets_times_by_thread(perfdelta):
    program = Program(user_only=True)
    program.start(0, WORKER)
    program.rec.comm("writer", tid=WORKER, time=START)
    program.wait(0, 30, tid=WORKER)
    program.exit(30, WORKER)
    program.wait(0, 31)
    program.work(40, 42)
    path = program.write(42)
    assert times(perfdelta.report(path, sort="comm,symbol"), "wall-clock") == {
        ("writer", "[blocked]"): 30, ("app", "[blocked]"): 1, ("app", "[unsampled]"): 9,
        ("app", "work"): 2}
    assert "kernel.perf_event_paranoid" in perfdelta("diff", path, path).stdout
    assert "kernel.perf_event_paranoid" not in perfdelta("report", sleeper()).stdout


def test_a_thread_that_has_ended_does_not_wait(perfdelta):
    program = Program(cpu_wide=True)
    program.start(0, WORKER)
    program.exit(1, WORKER)
    program.wait(2, None, tid=WORKER)
    program.work(0, 20)
    assert not times(perfdelta.report(program.write(20)), "off-cpu")


def test_a_wait_whose_end_was_lost_is_not_named(perfdelta):
    program = Program()
    program.wait(0, None, "sleep")
    program.work(10, 20)
    assert times(perfdelta.report(program.write(20)), "off-cpu") == {"[blocked]": 11}


@pytest.mark.parametrize("seed", range(10))
def test_wall_clock_is_the_time_that_passed_whatever_the_records_say(perfdelta, seed):
    rng, program = random.Random(seed), Program()
    for _ in range(300):
        time, tid = rng.randrange(1, 190), rng.choice([WORKER, IDLER, IDLER + 1])
        rng.choice([lambda: program.start(time, tid), lambda: program.exit(time, tid),
                    lambda: program.work(time, time + 2, tid=tid),
                    lambda: program.preempt(time, time + 1, tid),
                    lambda: program.wait(time, time + 3, "lock", tid)])()
    program.wait(0, 200, "join")
    result = perfdelta.report(program.write(200))
    assert sum(times(result, "wall-clock").values()) == pytest.approx(200, abs=1e-5)


def test_convert_keeps_and_sums_both_events(perfdelta):
    perfdelta("convert", sleeper("a"), sleeper("b"), "-o", "sum.pb.gz")
    assert times(perfdelta.report("sum.pb.gz"), "off-cpu") == {"sleep": 60}
    plain = Recording()
    plain.run({"work": 3})
    warnings = perfdelta.diff("sum.pb.gz", plain.write("plain")).stderr
    assert "plain: it lacks the context-switch" in warnings and "'off-cpu'" not in warnings


def test_folded_stacks_hold_the_recorded_event_unless_another_is_named(perfdelta):
    path = sleeper(user_only=True)
    assert "blocked" not in perfdelta("report", "--format=folded", path).stdout
    named = perfdelta("report", "--format=folded", "--event=off-cpu", sleeper()).stdout
    assert f"main;backoff;sleep {30 * MS}\n" in named


def runs(name, waits, preempted=1):
    for run in range(5):
        program, time = Program(), 50
        program.work(0, time)
        for stack, length in waits.items():
            program.wait(time, time + length + run / 100, stack)
            time += length + 1
        program.preempt(time, time + preempted)
        yield program.write(time + preempted, f"{name}{run}")


def test_one_short_wait_in_every_run_is_new_but_preemption_is_no_change(perfdelta):
    files = [*runs("old", {"lock": 5}), "--vs", *runs("new", {"lock": 5, "sleep": 1}, preempted=40)]
    found = verdicts(perfdelta.diff(*files), "wall-clock")
    assert (found["sleep"], found["lock"], found["[preempted]"]) == ("new", "unclear", "unclear")
    assert verdicts(perfdelta.diff(*files, sort="dso"), "wall-clock")["[preempted]"] == "unclear"


@pytest.mark.parametrize("in_raw_data", [False, True])
@pytest.mark.parametrize("big_endian", [False, True])
def test_perf_record_off_cpu_is_read(perfdelta, in_raw_data, big_endian):
    field = Sample.RAW if in_raw_data else Sample.CALLCHAIN
    event = Event("offcpu-time", config=10, sample_type=BASIC | field, period=1)
    rec = Recording(Event(), event, big_endian=big_endian)
    rec.comm("app")
    code = rec.map_functions(FUNCTIONS)
    rec.sample(code["work"], time=START)
    rec.sample(code["other"], time=START + 10 * MS)
    chain = [abi.CONTEXT_USER, code["lock"], code["main"] + 1]
    if in_raw_data:
        raw = rec.pack("ii", PID, PID) + rec.words(7 * MS, len(chain), *chain, 0)
        rec.sample(0, 0, Mode.KERNEL, event=event, pid=0, time=FAKE_TIME, raw=raw)
    else:
        rec.sample(code["lock"], 7 * MS, event=event, time=FAKE_TIME, callchain=chain)
    rec.features[Feature.SAMPLE_TIME] = rec.words(START, FAKE_TIME)
    path = rec.write()

    result = perfdelta.report(path, "--children", sort="comm,symbol")
    assert result.json["events"][1]["unit"] == "nanoseconds"
    assert times(result, "offcpu-time", "children") == {("app", "lock"): 7, ("app", "main"): 7}
    late = perfdelta.report(path, "--time", "50%-100%")
    assert late.samples() == {"other": 1} and "--time leaves out the waits" in late.stderr


def test_a_stopped_turn_is_neither_waiting_nor_wall_time(perfdelta):
    program = Program()
    program.work(0, 10)
    program.wait(10, 31, "work main")
    program.wait(31, 40, "sleep")
    path = program.write(40)
    with open(path, "ab") as file:
        file.write(struct.pack("<3Q", START + 10 * MS, START + 30 * MS, 16) + b"PERFDELTA-TURNS1")
        file.write(struct.pack("<3Q", 20 * MS, 10 * MS, 0) + b"PERFDELTA-TIMES1")
    result = perfdelta.report(path)
    assert times(result, "wall-clock") == {"work": 10, "[preempted]": 1, "sleep": 9}
    assert times(result, "off-cpu") == {"sleep": 9}
