# SPDX-License-Identifier: GPL-2.0
"""What stored profiles and their sums keep of the runs that they were made from."""
from pathlib import Path

import pytest

from perfdata import Event, Recording
from pprofdata import message, pprof, stored, stored_coverage

MS = 10**6
EVERYTHING = dict(sampled=8 * MS, lost=MS, throttled=2 * MS, multiplexed=3 * MS, period_factor=10,
                  rate=1e5, host="ci-7", nr_summed=2, first_time=50, last_time=90, date=10**18,
                  wall=7, user=5, system=1)


def converted(perfdelta, *args, event=0):
    perfdelta("convert", *args, "-o", "out.pb.gz")
    return stored_coverage("out.pb.gz", event)


def as_folded(perfdelta, *args):
    return perfdelta("convert", *args, "--format=folded", "-o", "-").stdout


def test_all_of_the_coverage_is_read_and_stored_again(perfdelta):
    assert converted(perfdelta, stored("in", 800, 1000, **EVERYTHING)) == EVERYTHING


def test_a_bare_count_of_lost_samples_becomes_lost_cost(perfdelta):
    assert converted(perfdelta, stored("in", 40, MS, lost_samples=10)) == dict(
        lost_samples=10, sampled=40 * MS, lost=10 * MS, rate=1000)


def test_other_tools_files_give_their_date_and_rate(perfdelta):
    nanoseconds = 4  # In the string table.
    extra = message((9, 10**18), (11, message((2, nanoseconds))), (12, 10 * MS))
    assert converted(perfdelta, pprof({"f": [3, 30 * MS]}, extra=extra)) == dict(date=10**18,
                                                                                 rate=100)


@pytest.mark.parametrize("value", [-1, float("nan"), float("inf")])
def test_impossible_coverage_is_refused(perfdelta, value):
    assert "out of range" in perfdelta("report", stored("in", 1, MS, lost=value), status=2).stderr


def test_a_sum_of_one_hosts_runs_adds_up_and_spans_them(perfdelta):
    later = EVERYTHING | dict(first_time=100, last_time=140, date=10**18 + 50, nr_summed=3)
    inputs = stored("b", 800, 1000, **later), stored("a", 800, 1000, **EVERYTHING)
    added = "sampled", "lost", "throttled", "multiplexed", "wall", "user", "system"
    assert converted(perfdelta, *inputs) == EVERYTHING | dict(
        {name: 2 * EVERYTHING[name] for name in added}, nr_summed=5, last_time=140)


def test_a_sum_drops_what_its_parts_do_not_share(perfdelta):
    inputs = (stored("a", 800, 1000, **EVERYTHING),
              stored("b", 8, MS, host="ci-8", first_time=1, last_time=2))
    found = converted(perfdelta, *inputs, inputs[0])
    assert not found.keys() & {"host", "first_time", "last_time", "wall", "user", "system"}
    assert (found["nr_summed"], found["date"]) == (5, 10**18)


def test_periods_with_different_factors_are_summed_in_real_time(perfdelta):
    inputs = stored("a", 800, 1000, **EVERYTHING), stored("b", 4, MS)
    for order in inputs, inputs[::-1]:
        found = converted(perfdelta, *order)
        assert (found["sampled"], found["lost"]) == (12 * MS, MS) and "period_factor" not in found
        assert perfdelta.report("out.pb.gz").periods() == {"f": 12 * MS}


def test_a_part_that_does_not_know_its_coverage_still_counts_as_sampled(perfdelta):
    found = converted(perfdelta, stored("a", 4, MS, lost_samples=4), pprof({"f": [4, 4 * MS]}))
    assert (found["sampled"], found["lost"]) == (8 * MS, 4 * MS)


def test_an_event_that_some_runs_lack_is_known_to_be_missing_from_them(perfdelta):
    faults = Event("page-faults", config=2, period=1)
    both = Recording(Event(period=MS), faults).run({"f": 1}, period=MS)
    both.run({"f": 6}, period=1, event=faults).write("both")
    found = converted(perfdelta, "both", stored("a", 1, MS), "a", event=1)
    assert (found["nr_summed"], found["sampled"], found["multiplexed"]) == (3, 6, 12)


def test_a_sum_without_a_count_of_runs_is_recognised_until_it_is_given_one(perfdelta):
    old_sum = stored("old", 5, MS, lacks=["thread", "cpu"])
    assert "--runs" in perfdelta.report(old_sum).stderr
    assert "nr_summed" not in converted(perfdelta, old_sum, stored("one", 1, MS))
    assert "--runs" in perfdelta.report("out.pb.gz").stderr
    assert converted(perfdelta, old_sum, "--runs=5")["nr_summed"] == 5
    assert not perfdelta.report("out.pb.gz").stderr + perfdelta.report("one").stderr


def test_the_pieces_of_one_run_can_be_summed_as_one(perfdelta):
    piece = stored("piece", 1, MS)
    assert converted(perfdelta, piece, piece, "--runs=1")["nr_summed"] == 1
    assert as_folded(perfdelta, piece, piece, "--runs=1") == f"f {2 * MS}\n"


def test_folded_stacks_have_real_time_and_a_note_of_the_rest(perfdelta):
    text = as_folded(perfdelta, stored("in", 800, 1000, **EVERYTHING))
    assert text == ("# perfdelta runs=2 lost=1000000 throttled=2000000 multiplexed=3000000 0\n"
                    "f 8000000\n")
    Path("twice").write_text(text + text)
    assert converted(perfdelta, "twice") == dict(
        nr_summed=4, sampled=16 * MS, lost=2 * MS, throttled=4 * MS, multiplexed=6 * MS)


def test_perfs_methods_write_periods_as_they_were_recorded(perfdelta):
    run = stored("in", 8, 1000, sampled=80000, period_factor=10)
    assert perfdelta("diff", "--format=folded", run, run).stdout == "f 8000 8000\n"
    assert perfdelta("diff", "--format=folded", run, "--vs", run).stdout == "f 80000 80000\n"


def test_a_recordings_lost_samples_and_true_period_are_stored(perfdelta):
    rec = Recording(Event(period=1000)).run({"f": 1})
    rec.lost_samples(3)
    found = converted(perfdelta, rec.write())
    assert (found["period_factor"], found["sampled"], found["lost"]) == (10, 10000, 30000)
    assert as_folded(perfdelta, "perf.data") == "# perfdelta runs=1 lost=30000 0\nf 10000\n"


@pytest.mark.parametrize("output", ["sum.pb.gz", "sum.folded"])
def test_a_summed_baseline_keeps_its_runs_through_another_sum(perfdelta, output):
    perfdelta("convert", *[stored("in", 1, MS)] * 5, "-o", output)
    assert converted(perfdelta, output, output)["nr_summed"] == 10


def test_the_total_of_a_summed_baseline_is_compared_by_the_run(perfdelta):
    perfdelta("convert", *[stored("in", 1, MS)] * 5, "-o", "sum.pb.gz")
    text = perfdelta("diff", "sum.pb.gz", stored("new", 2, MS)).stdout
    assert "(+100.0% per run" in text and "sum.pb.gz is the sum of 5 runs" in text


def test_each_side_of_folded_stacks_keeps_its_number_of_runs(perfdelta):
    run = stored("in", 1, MS)
    text = perfdelta("diff", "--format=folded", run, run, run, "--vs", run, run).stdout
    assert text == f"# perfdelta runs=3,2 0 0\nf {3 * MS} {2 * MS}\n"
    Path("pair").write_text(text)
    assert perfdelta("diff", "--format=folded", "pair").stdout == text


@pytest.mark.parametrize("note", ["runs=x", "runs=1.5", "runs=-1", "runs=1e10", "runs=2 lost=nan"])
def test_a_damaged_note_is_refused(perfdelta, note):
    Path("in").write_text(f"f 1\n# perfdelta {note} 0\n")
    assert "in: line 2" in perfdelta("report", "in", status=2).stderr
