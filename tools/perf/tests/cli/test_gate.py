# SPDX-License-Identifier: GPL-2.0
"""--fail-above: no regression passes, no innocent change fails, and broken input is refused."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from perfabi import Feature, Flag, Mode, Type
from perfdata import KERNEL_START, Event, Recording, write_profile
from repeated import PROGRAM, changes, claims, runs, total, versus
from runner import BINARY, ROOT, TIMEOUT

PERIOD = 250000
DAY = 86400 * 10**9
USER_ONLY = Flag.SAMPLE_ID_ALL | Flag.EXCLUDE_KERNEL


def recording(factor=1, *, event=None, start=0, period=PERIOD, **factors):
    """Ten functions of a thousand samples, each of which may be multiplied."""
    made = Recording(event or Event(period=period))
    made.now = start
    return made.run({f"f{i}": round(1000 * factor * factors.get(f"f{i}", 1)) for i in range(10)},
                    period=period)


def lossy(factor, lost):
    made = recording(factor)
    made.lost(lost)
    return made


def sides(old=recording, new=recording):
    """Five runs of each, as the arguments of a gate at 5%."""
    paths = [[make().write(f"{name}{run}") for run in range(5)]
             for name, make in (("old", old), ("new", new))]
    return [*paths[0], "--vs", *paths[1], "--fail-above=5"]


def refusal(perfdelta, *arguments):
    result = perfdelta.diff(*arguments, status=2)
    assert result.json["gate"]["outcome"] == "refused"
    assert result.json["gate"]["reason"] in result.stderr
    return result.stderr


@pytest.mark.parametrize("factors, noise, status, reason", [
    ({}, 0.005, 0, "nothing grew"),
    ({"f20": 1.5}, 0.005, 0, "nothing grew"),
    ({"f0": 2}, 0.005, 1, "f0 grew by at least 1"),
    ({"f0": 2, "f1": 0, "f2": 0.5}, 0.005, 1, "f0 grew"),
    ({f"f{i}": 1.1 for i in range(24)}, 0.005, 1, "the total grew"),
    ({}, 0.1, 3, "runs a side to tell")],
    ids=["same", "small", "one row", "hidden in the total", "spread thin", "noisy"])
def test_the_gate(perfdelta, factors, noise, status, reason):
    result = perfdelta.diff(*versus(factors, noise=noise), "--fail-above", "5", status=status)
    assert reason in result.json["gate"]["reason"]
    assert (reason in result.stderr) == bool(status)
    assert ((result.json["gate"]["runs_needed"] or 0) > 5) == (status == 3)


def test_the_gate_sees_rows_that_are_not_shown(perfdelta):
    new = runs("new", {"f0": 0.1}, program=PROGRAM | {"main;added": 1800})
    result = perfdelta("diff", *runs("old"), "--vs", *new, "-b", "-c", "delta", "--fail-above=5%",
                       status=1)
    assert result.comments[-1].startswith("# Gate failed: added grew")


def test_single_runs_leave_the_gate_undecided(perfdelta):
    inputs = versus(count=1)
    assert "at least 5 runs" in perfdelta("diff", *inputs, "--fail-above=5", status=3).stdout


def test_a_stored_baseline_gates_new_recordings(perfdelta):
    for run in range(3):
        perfdelta("convert", write_profile("run", {"f": 900 + run, "g": 900}), "-o", f"{run}.pb.gz")
        write_profile(f"new{run}", {"f": 900 - run, "g": 1400})
    perfdelta("diff", "0.pb.gz", "1.pb.gz", "2.pb.gz", "--vs", "new0", "new1", "new2",
              "--fail-above", "5", "--format=markdown", "--output", "summary.md", status=1)
    text = Path("summary.md").read_text()
    assert text.startswith("**Gate failed:** g in app grew")
    assert "| **more** | `app` | `[.] g` |" in text


def test_lost_samples_are_made_up_for_and_widen_the_interval(perfdelta):
    whole = total(perfdelta.diff(*sides()))
    doubled = perfdelta.diff(*sides(new=lambda: lossy(1, 10000)), status=1)
    assert total(doubled)["change"] == pytest.approx(1, abs=0.001)
    assert "missed 50% of the new cost (samples were lost)" in doubled.stdout
    event = doubled.json["inputs"][5]["coverage"]["events"][0]
    assert event["lost"] == pytest.approx(0.5, abs=0.001)

    result = perfdelta.diff(*sides(old=lambda: lossy(0.5, 5000)), status=3)
    assert total(result)["change"] == pytest.approx(0, abs=0.001) and not claims(result)
    assert total(result)["high"] > 3 * whole["high"]
    assert "more runs will not tell" in result.stderr
    assert result.json["gate"]["runs_needed"] is None
    assert total(result)["ratio"] == 2


def test_a_summed_baseline_counts_as_its_average_run(perfdelta):
    inputs = sides(new=lambda: recording(2))
    perfdelta("convert", *inputs[:5], "-o", "sum.pb.gz")
    result = perfdelta.diff("sum.pb.gz", *inputs[5:], status=1)
    assert total(result)["change"] == pytest.approx(1)
    assert "sum.pb.gz is the sum of 5 runs" in result.stdout


@pytest.mark.parametrize("factor, status", [(1, 0), (1.4, 1)])
def test_sides_that_exclude_different_levels_are_compared_on_what_both_sampled(perfdelta, factor,
                                                                               status):
    def with_kernel():
        made = recording()
        made.sample(KERNEL_START + 16, PERIOD, mode=Mode.KERNEL, count=5000)
        return made

    inputs = sides(with_kernel, lambda: recording(
        factor, event=Event("cpu-clock:u", period=PERIOD, flags=USER_ONLY)))
    result = perfdelta.diff(*inputs, "-g", status=status)
    assert total(result)["change"] == pytest.approx(factor - 1)
    assert len(result.rows()) == 10 and "Left out: the kernel" in result.stdout
    assert "even if nothing changed" not in result.stderr
    assert "Use -c change" in refusal(perfdelta, *inputs, "-c", "delta")


@pytest.mark.parametrize("old, new", [
    (("cycles", "instructions"), ("instructions",)),
    (("instructions",), ("cycles", "instructions"))])
def test_an_event_that_a_side_lacks_is_refused(perfdelta, old, new):
    def events(names):
        made = Recording(*[Event(name, Type.HARDWARE, ("cycles", "instructions").index(name))
                           for name in names])
        for event in made.events:
            made.run({"f": 5000}, event=event)
        return made

    inputs = sides(lambda: events(old), lambda: events(new))
    assert "'cycles'" in refusal(perfdelta, *inputs)
    perfdelta.diff(*inputs, "--event=instructions")


@pytest.mark.parametrize("victim", ["old2", "new2"])
@pytest.mark.parametrize("spoil, cause", [
    (lambda path: os.truncate(path, 30000), "is incomplete"),
    (lambda path: recording(2).write(path, finished=False), "is incomplete"),
    (lambda path: recording(0).write(path), "has no samples"),
    (lambda path: lossy(0.02, 9800).write(path), "missed nearly all"),
    (lambda path: recording(0.002).write(path), "has only 0.2")],
    ids=["cut", "unfinished", "empty", "lost", "died at once"])
def test_one_broken_run_is_refused(perfdelta, victim, spoil, cause):
    inputs = sides()
    spoil(victim)
    assert f"{victim} {cause}" in refusal(perfdelta, *inputs)


def test_a_tenfold_speed_up_passes(perfdelta):
    perfdelta.diff(*sides(new=lambda: recording(0.1)))


def test_a_file_on_both_sides_is_refused_under_any_name(perfdelta):
    inputs = sides()
    os.symlink("new0", "link")
    assert "new0 is on both sides" in perfdelta.diff("link", *inputs, status=2).stderr
    perfdelta.diff("link", *inputs[:-1])


def test_filters_scope_the_gate(perfdelta):
    inputs = sides(new=lambda: recording(f0=3))
    passed = perfdelta.diff(*inputs, "-S", "f1").json["gate"]["reason"]
    assert passed.endswith("checked the total that passes the filters and each row")
    perfdelta.diff(*inputs, "-S", "f0", status=1)
    perfdelta.diff(*inputs, "-d", "app", "--fail-on=total", status=1)
    assert "no sample passes" in refusal(perfdelta, *inputs, "-S", "typo")


@pytest.mark.parametrize("factors, by_total, by_rows", [
    ({"f0": 1.8, "f1": 0.2}, 0, 1), ({f"f{i}": 1.2 for i in range(10)}, 1, 0)])
def test_fail_on_chooses_what_is_judged(perfdelta, factors, by_total, by_rows):
    inputs = sides(new=lambda: recording(**factors))
    perfdelta.diff(*inputs, status=1)
    assert "checked the total\"" in perfdelta.diff(*inputs, "--fail-on=total",
                                                   status=by_total).stdout
    assert "checked each row\"" in perfdelta.diff(*inputs, "--fail-on", "Rows, wall",
                                                  status=by_rows).stdout
    assert "needs wall times" in refusal(perfdelta, *inputs, "--fail-on=wall")


@pytest.mark.parametrize("arguments", [[], ["--children"]])
@pytest.mark.parametrize("name", ["renamed", "[unknown]"])
@pytest.mark.parametrize("cost, status", [(2000, 0), (4000, 1)])
def test_cost_that_only_changed_its_name_is_no_growth(perfdelta, arguments, name, cost, status):
    program = {stack.replace("main", "start"): mean for stack, mean in PROGRAM.items()}
    new = runs("new", {"f0": 0}, noise=0.002, program=program | {f"start;{name}": cost})
    result = perfdelta.diff(*runs("old", noise=0.002), "--vs", *new, *arguments, "--fail-above=5",
                            "--fail-on=rows", status=status)
    scope = ("apart from the cost that only moved" if name == "renamed"
             else "with the other rows that only one side has")
    assert (f"{name}, {scope}, grew" in result.stderr) == bool(status)


def test_a_row_that_grew_only_by_the_correction_does_not_fail(perfdelta):
    inputs = [*runs("old", noise=0.15), "--vs",
              *runs("new", {"f0": 1.2}, noise=0.15, speed=0.8), "--fail-above=0.5"]
    result = perfdelta.diff(*inputs, status=3)
    assert claims(result) == {"f0": "more"} and changes(result)["f0"]["difference"] < 0


def on_another_host(factor=1, **factors):
    made = recording(factor, **factors)
    made.features[Feature.HOSTNAME] = made.string("another")
    return made


@pytest.mark.parametrize("later, said", [
    (lambda *factor, **factors: recording(*factor, start=DAY, **factors), "24 hours apart"),
    (on_another_host, "on different hosts")], ids=["a day later", "another host"])
def test_sides_that_were_recorded_apart_allow_for_drift(perfdelta, later, said):
    result = perfdelta.diff(*sides(new=lambda: later(1.08)), status=3)
    assert said in result.stdout and not claims(result)
    assert "record both sides in alternation" in result.stderr
    assert claims(perfdelta.diff(*sides(new=lambda: later(1.08, f0=4)), status=1)) == {"f0": "more"}


def test_dates_show_drift_where_the_clock_started_again(perfdelta):
    inputs = sides(new=lambda: recording(1.08))
    assert "Drift" not in perfdelta.diff(*inputs, status=1).stdout
    for path in [*inputs[:5], *Path().glob("bin-*/app")]:
        os.utime(path, ns=(0, path.stat().st_mtime_ns - 3 * DAY))
    assert "3 days apart" in perfdelta.diff(*inputs, status=3).stdout


def test_runs_in_alternation_need_no_allowance_for_drift(perfdelta):
    starts = [iter(range(first * DAY, 10 * DAY, 2 * DAY)) for first in (0, 1)]
    inputs = sides(lambda: recording(start=next(starts[0])),
                   lambda: recording(1.08, start=next(starts[1])))
    assert "Drift" not in perfdelta.diff(*inputs, status=1).stdout


def test_runs_that_were_neighbours_in_time_are_compared_in_pairs(perfdelta):
    def inputs(new_starts):
        speeds = (0.8, 1.2, 1, 0.9, 1.1)
        old, new = zip(speeds, (1, 4, 5, 8, 9)), zip(reversed(speeds), reversed(new_starts))
        return sides(*(lambda runs=runs, factor=factor: next(
            recording(speed * factor, start=start * 10**9) for speed, start in runs)
            for runs, factor in ((old, 1), (new, 1.1))))

    assert total(perfdelta.diff(*inputs((2, 3, 6, 7, 10)), status=1))["verdict"] == "more"
    assert total(perfdelta.diff(*inputs((2, 3, 6, 11, 10)), status=3))["verdict"] == "unclear"


def test_a_faster_sampling_rate_is_not_taken_for_a_regression(perfdelta):
    inputs = sides(lambda: recording(0.2, period=10**6), lambda: recording(6, period=40000))
    result = perfdelta.diff(*inputs, status=3)
    assert total(result)["change"] == pytest.approx(0.2)
    assert "Sampling rate: 1000 Hz -> 25000 Hz" in result.stdout


def test_either_clock_may_be_named_with_event(perfdelta):
    inputs = sides(new=lambda: recording(2, event=Event("task-clock", config=1, period=PERIOD)))
    perfdelta.diff(*inputs, "--event=cpu-clock", status=1)


def timed(wall, user, system, flags=Flag.SAMPLE_ID_ALL):
    """A recording of 2.5 s of samples, as `perfdelta run` keeps it. The times are in seconds."""
    class Kept(Recording):
        def file_bytes(self):
            times = (round(seconds * 1e9) for seconds in (wall, user, system))
            return super().file_bytes() + self.words(*times) + b"PERFDELTA-TIMES1"

    return lambda: Kept(Event(period=PERIOD, flags=flags)).run(
        {f"f{i}": 1000 for i in range(10)}, period=PERIOD)


@pytest.mark.parametrize("times, subject, remark", [
    ((5, 2.5, 0), "wall", "CPU busy: 100% -> 50%"),
    ((2.5, 4, 0), "total", "Not sampled: 0 ns -> 1.50 s of CPU time that has no row"),
    ((2.5, 2.5, 1), "rows", "Not sampled: 0 ns -> 1.00 s of system time")],
    ids=["waiting", "short threads", "the kernel"])
def test_the_times_of_run_catch_what_samples_miss(perfdelta, times, subject, remark):
    inputs = sides(timed(2.5, 2.5, 0, USER_ONLY), timed(*times, USER_ONLY))
    result = perfdelta.diff(*inputs, status=1)
    assert remark in result.stdout and not claims(result)
    assert [result.json["times"][0][name]["new"] / 1e9
            for name in ("wall", "user", "system")] == pytest.approx(times)
    perfdelta.diff(*inputs, f"--fail-on={subject}", status=1)
    perfdelta.diff(*inputs, "-S", "f1")


def test_kernel_time_is_not_blamed_on_waiting(perfdelta):
    inputs = sides(timed(2.5, 2.5, 0, USER_ONLY), timed(5, 2.5, 2.5, USER_ONLY))
    assert "waiting" not in perfdelta.diff(*inputs, status=1).stdout


def recipes():
    """The shell blocks of the manual's section on continuous integration."""
    page = (ROOT / "Documentation/gate.adoc").read_text()
    return re.findall(r"^----\n(.*?)^----$", page.split("== IN CONTINUOUS INTEGRATION")[1],
                      re.DOTALL | re.MULTILINE)


@pytest.mark.slow
def test_the_manuals_recipes_reach_the_gate(system_perf, compile_c):
    def follow(recipe):
        return subprocess.run(["bash", "-e", "-c", recipe], capture_output=True, text=True,
                              timeout=5 * TIMEOUT, check=False,
                              env=os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"})

    def assert_is_judged(recipe):
        """The samples are live, so any verdict will do."""
        done = follow(recipe)
        assert Path("summary.md").read_text().startswith("**Gate "), done.stderr
        Path("summary.md").unlink()

    source = "int main(void) { for (volatile long i = 0; i < 50000000; i++); }"
    Path("bench.c").write_text(source)
    Path("Makefile").write_text("bench: bench.c\n\tcc -O1 -o bench bench.c\n")
    assert not follow("git init -q; git add -A; git -c user.name=t -c user.email=t@example.org"
                      " commit -qm one; git update-ref refs/remotes/origin/main HEAD").returncode
    compile_c(source, "bench")
    in_one_job, store, compare = recipes()
    assert_is_judged(in_one_job.replace("--fail-above", "--max-time 5 --fail-above"))
    assert follow(store).returncode == 0
    assert_is_judged(compare)
