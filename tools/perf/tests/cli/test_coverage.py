# SPDX-License-Identifier: GPL-2.0
"""What the reader finds that a recording's samples missed."""
import os

import pytest
from pytest import approx

import perfabi as abi
from perfabi import Feature, Flag, Mode, Read, Record, Sample, Type
from perfdata import BASIC, KERNEL_START, Event, Recording
from runner import SHARED

US, MS, SECOND = 10**3, 10**6, 10**9
STEP = 100 * US
FREQ = Flag.SAMPLE_ID_ALL | Flag.FREQ
BACKWARD = Flag.SAMPLE_ID_ALL | Flag.WRITE_BACKWARD
TIMES = Read.ID | Read.TIME_ENABLED | Read.TIME_RUNNING
GROUP_READ = dict(sample_type=BASIC | Sample.READ, read_format=Read.GROUP | Read.ID)


def cycles(**attr):
    return Event("cycles", Type.HARDWARE, **attr)


def work(rec, count, period=STEP, step=STEP, **where):
    for _ in range(count):
        rec.sample(period=period, time=rec.now + step, **where)
    return rec


def pause(rec, length, **where):
    """The kernel throttles the event where its next sample is due, and writes that sample."""
    start = rec.now + STEP
    rec.throttle(start, **where)
    rec.sample(period=STEP, time=start, event=where.get("event"))
    rec.unthrottle(start + length, **where)


@pytest.fixture
def coverage(perfdelta):
    """The coverage of a recording's input, or with `event` that of one of its events."""
    def read(rec, *args, event=0):
        path = rec.write() if isinstance(rec, Recording) else rec
        found = perfdelta.report(path, "-f", *args, sort="comm").json["inputs"][0]["coverage"]
        return found if event is None else found["events"][event]
    return read


# Lost samples

@pytest.mark.parametrize("lose", [Recording.lost, Recording.lost_samples])
def test_lost_samples_cost_as_much_as_those_that_came(coverage, lose):
    rec = work(Recording(), 75)
    lose(rec, 25)
    assert coverage(rec)["lost"] == approx(.25)


def test_loss_that_perf_reports_again_at_the_end_counts_once(coverage):
    rec = work(Recording(Event(read_format=Read.ID | Read.LOST)), 50)
    rec.lost(50)
    rec.lost_samples(50, time=0)
    assert coverage(rec)["scale"] == approx(2)


def test_events_share_what_their_buffer_lost(coverage):
    rec = Recording(Event(), cycles())
    work(work(rec, 30), 10, event=rec.events[1])
    rec.lost(40, event=rec.events[1])
    assert [coverage(rec, event=event)["scale"] for event in (0, 1)] == approx([2, 2])


def test_kernels_own_counts_say_which_event_lost(coverage):
    rec = Recording(Event(read_format=Read.LOST), cycles(read_format=Read.LOST))
    work(work(rec, 30), 10, event=rec.events[1])
    rec.lost(20)
    rec.lost_samples(20, event=rec.events[1], time=0)
    assert [coverage(rec, event=event)["scale"] for event in (0, 1)] == approx([1, 3])


def test_side_band_takes_its_share_of_the_loss(coverage):
    rec = work(Recording(), 50)
    for _ in range(50):
        rec.comm("busy")
        rec.comm("made up by perf", time=0)
    rec.lost(100)
    assert coverage(rec)["scale"] == approx(2)


def test_samples_that_a_filter_dropped_are_not_missing(coverage):
    rec = work(Recording(), 50)
    rec.lost_samples(50, misc=abi.MISC_LOST_SAMPLES_BPF)
    assert coverage(rec)["scale"] == 1


def test_counter_reading_already_includes_the_loss(coverage):
    rec = Recording(Event(**GROUP_READ))
    rec.sample(read=[(1, STEP)])
    rec.lost(8)
    rec.sample(read=[(1, 10 * STEP)])
    assert coverage(rec)["scale"] == 1


@pytest.mark.parametrize("option, scale", [
    ("--cpu=0", 1), ("--cpu=1", 3), ("--time=,0.00505", 1), ("--time=0.00505,", 3), ("--pid=7", 2)])
def test_filter_keeps_the_losses_of_its_time_and_processor(coverage, option, scale):
    rec = work(work(Recording(), 50, pid=7), 50, cpu=1)
    rec.lost(100, cpu=1)
    assert coverage(rec, option)["scale"] == approx(scale)


# Throttling

@pytest.mark.parametrize("event", [Event, cycles, lambda: cycles(flags=FREQ, period=10000)],
                         ids=["clock", "period", "frequency"])
def test_throttled_time_costs_what_sampled_time_does(coverage, event):
    rec = Recording(event())
    for _ in range(10):
        pause(work(rec, 9), 3 * MS)
    assert coverage(rec)["throttled"] == approx(.75)


def test_throttles_pair_up_by_stream(coverage):
    rec = work(Recording(), 50)
    rec.throttle(10 * MS, stream=1)
    rec.throttle(11 * MS, stream=2)
    rec.unthrottle(12 * MS, stream=1)
    rec.unthrottle(13 * MS, stream=3)
    rec.unthrottle(14 * MS, stream=2)
    assert coverage(rec)["scale"] == approx(2)


@pytest.mark.parametrize("sleep", [3 * MS, SECOND])
def test_sleep_while_throttled_is_not_cost(coverage, sleep):
    rec = Recording()
    for length in (500 * US, 500 * US, sleep, 500 * US):
        pause(work(rec, 4), length)
    assert coverage(rec)["scale"] == approx(2)


def test_throttle_without_an_end_is_of_the_usual_length(coverage):
    rec = Recording()
    pause(work(rec, 19), MS)
    rec.throttle(rec.now + MS)
    assert coverage(rec)["scale"] == approx(2)


@pytest.mark.parametrize("length, scale", [(50 * MS, 1.5), (60 * SECOND, 2)])
def test_throttles_longer_than_any_tick_at_most_double_the_cost(coverage, length, scale):
    rec = Recording()
    pause(work(rec, 999), length)
    assert coverage(rec)["scale"] == approx(scale)


def test_throttles_may_come_newest_first(coverage):
    rec = Recording(Event(flags=BACKWARD))
    for _ in range(5):
        pause(work(rec, 9), 2 * MS)
    rec.records.reverse()
    assert coverage(rec)["scale"] == approx(3)


@pytest.mark.parametrize("release, scale", [("6.8.0-31-generic", 1), ("6.16.2", 2), ("7.0", 2)])
def test_newer_kernels_throttle_a_group_with_its_leader(coverage, release, scale):
    rec = Recording(Event(), cycles())
    rec.features[Feature.OSRELEASE] = rec.string(release)
    rec.features[Feature.GROUP_DESC] = rec.pack("I", 1) + rec.string("") + rec.pack("II", 0, 2)
    pause(work(work(rec, 5, event=rec.events[1]), 9), MS)
    assert [coverage(rec, event=event)["scale"] for event in (0, 1)] == approx([2, scale])


@pytest.mark.parametrize("side, share", [("old", .49), ("new", .21)])
def test_public_recording_is_throttled_for_its_share_of_the_time(coverage, side, share):
    path = SHARED / f"corpus/perf/po2-5.10.{side}.data"
    if not path.exists():
        pytest.skip("there is no ../shared/corpus")
    assert coverage(path)["throttled"] == approx(share, abs=.015)


# Multiplexing

@pytest.mark.parametrize("readings, scale", [
    ([(1, 7, 40, 10)], 4),
    ([(1, 7, 10, 10), (2, 7, 40, 30)], 1),
    ([(1, 7, 20, 5), (2, 7, 40, 15)], 2),
    ([(1, 7, 20, 10), (1, 8, 40, 20), (2, 7, 20, 10), (2, 8, 40, 20)], 2),
], ids=["one counter", "thread that moves", "both", "counters of processors"])
def test_time_without_a_counter_is_missing(coverage, readings, scale):
    rec = Recording(cycles(sample_type=BASIC | Sample.READ, read_format=TIMES, ids=(1, 2)))
    for id, tid, enabled, running in readings:
        rec.sample(id=id, tid=tid, read=[(id, 1000 * running, enabled * MS, running * MS)])
    assert coverage(rec)["scale"] == approx(scale)


def test_time_on_another_kind_of_core_is_not_missing(coverage):
    rec = Recording(Event("cpu_atom/cycles/", Type.HARDWARE, sample_type=BASIC | Sample.READ,
                          read_format=TIMES))
    rec.sample(read=[(1, 1000, 40 * MS, 10 * MS)])
    assert coverage(rec)["scale"] == 1


def test_read_records_tell_of_multiplexing(coverage):
    rec = work(Recording(cycles(read_format=TIMES, flags=Flag.SAMPLE_ID_ALL | Flag.INHERIT)), 10)
    rec.read([(1, 0, 10 * MS, 10 * MS)], tid=7)
    rec.read([(1, 0, 30 * MS, 10 * MS)], tid=8)
    assert coverage(rec)["multiplexed"] == approx(.5)


# Real time

@pytest.mark.parametrize("attr, period, step, scale", [
    (dict(period=1000, sample_type=BASIC & ~Sample.PERIOD), None, 10 * US, 10),
    (dict(period=500000, flags=FREQ), 2000, 10 * US, 5),
    (dict(period=1000, flags=FREQ, sample_type=BASIC & ~Sample.PERIOD), None, MS, 1000),
    (dict(period=1000, flags=FREQ), 1, MS, MS),
    (dict(period=4000, flags=FREQ), 250 * US, 250 * US, 1),
    (dict(period=1000), 1000, 1000, 1),
], ids=["-c 1000", "-F 500000", "--no-period", "old kernel", "-F 4000", "no limit"])
def test_clock_is_scaled_to_real_time(coverage, attr, period, step, scale):
    found = coverage(work(Recording(Event(**attr)), 100, period, step))
    assert (found["scale"], found["rate"]) == approx((scale, SECOND / step))


def test_rate_of_a_fixed_period_is_measured_while_the_thread_runs(coverage):
    rec = Recording(cycles())
    for _ in range(50):
        work(rec, 20).now += SECOND
    assert coverage(rec)["rate"] == approx(SECOND / STEP)


def test_counts_without_periods_are_warned_of(perfdelta):
    rec = work(Recording(cycles(flags=FREQ, sample_type=BASIC & ~Sample.PERIOD)), 3)
    assert "--no-period" in perfdelta.report(rec.write()).stderr


@pytest.mark.parametrize("overwritten", [0, 97])
def test_group_reads_may_come_newest_first(perfdelta, coverage, overwritten):
    rec = Recording(Event(flags=BACKWARD, **GROUP_READ),
                    Event("page-faults", config=2, flags=BACKWARD, **GROUP_READ))
    places = rec.map_functions("fgh")
    side_band = rec.take_records()
    for steps, (name, faults) in enumerate(zip("fgh", (1, 11, 111)), overwritten + 1):
        rec.sample(places[name], STEP, read=[(1, steps * STEP), (2, faults)])
    rec.records = [side_band, *reversed(rec.records)]
    oldest = {} if overwritten else {"f": 1}
    assert perfdelta.report(rec.write()).periods(event=1) == oldest | {"g": 10, "h": 100}
    assert coverage(rec)["scale"] == approx(50 if overwritten else 1)


# Guests

def test_guests_have_one_row_unless_matching_is_exact(perfdelta):
    rec = Recording().run({"f": 1})
    rec.sample(KERNEL_START, mode=Mode.GUEST_KERNEL, count=2)
    rec.sample(0x400000, mode=Mode.GUEST_USER, count=3)
    assert perfdelta.report(rec.write()).samples() == {"f": 1, "[guest]": 5}
    assert perfdelta.report(rec.write(), "--match=exact").samples() == {"f": 1}


# Where and when

def test_date_is_when_the_file_was_written_less_its_duration(coverage):
    path = work(Recording(), 11, step=SECOND).write()
    os.utime(path, (0, 1700000010))
    found = coverage(path, event=None)
    assert (found["host"], found["date"]) == ("host", 1700000000)


def test_date_comes_from_the_recordings_clock_if_it_has_one(coverage):
    rec = work(Recording(), 2, step=5 * SECOND)
    rec.features[Feature.CLOCK_DATA] = rec.pack("IIQQ", 1, 1, 1600000000 * SECOND, 2 * SECOND)
    assert coverage(rec, event=None)["date"] == 1600000003


@pytest.mark.parametrize("pipe", [False, True])
def test_pipe_has_no_date(perfdelta, pipe):
    rec = work(Recording(), 2)
    result = perfdelta.report("-", stdin=rec.pipe_bytes() if pipe else rec.file_bytes())
    assert result.json["inputs"][0]["coverage"]["date"] is None


def test_records_about_gaps_may_be_cut_or_come_before_any_event(perfdelta):
    rec = work(Recording(Event(read_format=TIMES | Read.GROUP)), 2)
    for kind in (Record.LOST, Record.THROTTLE, Record.UNTHROTTLE, Record.READ, Record.LOST_SAMPLES):
        rec.record(kind)
    whole, early = rec.pipe_bytes(), b"".join(rec.records[2:])
    result = perfdelta.report("-", stdin=whole[:16] + early + whole[16:], sort="dso")
    assert result.samples() == {"[unknown]": 2}
