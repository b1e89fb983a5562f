# SPDX-License-Identifier: GPL-2.0
"""What perfdelta run records and when it stops, with a stand-in perf that has fixed recordings."""
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import perfabi as abi
from perfabi import Flag
from perfdata import Event, Recording

pytestmark = pytest.mark.slow

MS = 10**6
FLAGS = Flag.SAMPLE_ID_ALL | Flag.INHERIT
COMMANDS = ("cp old.data next.data", "cp new.data next.data")
ROWS = ("--fail-on=rows", "--normalize=none")  # The commands' times are live, so none is judged.


def recording(path, samples=400, wait=0, lost=0, flags=FLAGS | Flag.FREQ, period=4000):
    clock = Event(period=period, flags=flags | Flag.CONTEXT_SWITCH)
    helper = Event("wait-stacks", config=3, period=1, flags=flags & ~Flag.FREQ)
    data = Recording(clock, *([helper] if wait else []))
    data.comm("app")
    work = data.map_functions(["work"])["work"]
    for _ in range(samples):
        data.sample(work, MS, time=data.now + MS)
    if wait:
        data.sample(work, 1, event=helper, count=1)
        data.switch(abi.MISC_SWITCH_OUT)
        data.switch(time=data.now + wait * MS)
    if lost:
        data.lost(lost)
    data.write(path)


@pytest.fixture(name="run")
def run_with_stand_in(perfdelta):
    """This perf logs its arguments, and records whatever the command has put in next.data."""
    Path("bin").mkdir()
    Path("bin/perf").write_text(
        '#!/bin/sh\necho "$@" >>arguments\n'
        'case "$*" in *${REFUSE:-nothing}*) exit 1;; esac\n'
        "echo >&9; read line <&9; cat next.data >&7\n")
    Path("bin/perf").chmod(0o755)
    for name in "old", "new", "next":
        recording(f"{name}.data")

    def run(*arguments, commands=COMMANDS, refuse="", **options):
        env = {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}", "REFUSE": refuse}
        return perfdelta("run", *arguments, *commands, env=env, **options)
    return run


def perf_arguments():
    """Those of the last pair of runs, which must agree."""
    old, new = (re.sub(r"--pid=\d+", "", line)
                for line in Path("arguments").read_text().splitlines()[-2:])
    assert old == new
    return new


def looks(result):
    return [int(count) for count in re.findall(r"^After (\d+) run", result.stderr, re.M)]


@pytest.mark.parametrize("options, present, absent", [
    ("", "--call-graph=dwarf --switch-events --freq= --event=cpu-clock period=1,name=wait", "-g"),
    ("--warmup=0", "--call-graph=dwarf --freq= context-switches/freq=", "period="),
    ("--no-stacks", "--switch-events", "--call-graph context-switches"),
    ("--no-stacks --children", "-g", "--call-graph"),
    ("--no-waits", "--call-graph=dwarf", "--switch-events context-switches"),
    ("--record-args=-F4000", "--call-graph=dwarf", "--freq"),
    ("-e task-clock", "--event=task-clock context-switches", "--event=cpu-clock")])
def test_stacks_and_waits_are_recorded_unless_turned_off(run, options, present, absent):
    run("--runs=1", *options.split())
    assert all(word in perf_arguments() for word in present.split())
    assert not any(re.search(f"(?<![\\w-]){word}", perf_arguments().replace("=context", " context"))
                   for word in absent.split())


def test_a_user_who_may_not_sample_the_kernel_gets_switches_without_their_stacks(run):
    recording("next.data", flags=FLAGS | Flag.FREQ | Flag.EXCLUDE_KERNEL)
    run("--runs=1")
    assert "--switch-events" in perf_arguments() and "context-switches" not in perf_arguments()


def test_a_densely_sampled_event_keeps_its_period_and_gets_no_dumps(run):
    recording("next.data", flags=FLAGS, period=20000)
    run("--runs=1")
    assert "--freq" not in perf_arguments() and "dwarf" not in perf_arguments()


def test_what_perf_refuses_is_left_out(run):
    run("--runs=1", refuse="context-switches")
    assert "dwarf" in perf_arguments() and "context-switches" not in perf_arguments()


def test_a_command_that_switches_often_gets_fewer_stack_dumps(run):
    """It switches over 40,000 times, which is more than any run has dumps for."""
    busy = f"{sys.executable} -c 'import time\nfor _ in range(40000): time.sleep(1e-5)'"
    result = run("--runs=1", commands=("true", f"[ -e warm ] || {busy}; touch warm"))
    assert "period=1," not in perf_arguments() and "switches threads" in result.stderr


@pytest.mark.parametrize("wait, tables", [(50, ["cpu-clock"]),
                                          (900, ["cpu-clock", "wall-clock", "off-cpu"])])
def test_waits_get_a_table_only_for_a_clear_change(run, wait, tables):
    recording("old.data", wait=50)
    recording("new.data", wait=wait)
    assert re.findall("# Event '(.*)'", run().stdout) == tables
    assert re.findall("# Event '(.*)'", run("-v", "--runs=2").stdout) == [
        "cpu-clock", "wall-clock", "off-cpu"]


def test_wall_clock_gets_no_table_that_repeats_the_cpu_time(run):
    recording("old.data", wait=1)
    recording("new.data", samples=800, wait=1)
    assert re.findall("# Event '(.*)'", run().stdout) == ["cpu-clock"]


def test_a_warning_is_given_once_for_all_runs(run):
    recording("old.data", lost=100)
    recording("new.data", lost=120)
    warnings = re.findall("warning: .*lost.*", run("--runs=3").stderr)
    assert len(warnings) == 1 and "all 6 inputs: " in warnings[0]


@pytest.mark.parametrize("samples, status", [(400, 0), (800, 1)])
def test_a_clear_gate_stops_at_the_first_look(run, samples, status):
    recording("new.data", samples)
    assert looks(run("--fail-above=40", *ROWS, status=status)) == [5]


def test_an_undecided_gate_runs_on_until_it_is_decided(run):
    result = run("--fail-above=7", *ROWS, "--keep=kept")
    counts = looks(result)
    assert len(counts) > 1 and counts == [5, 7, 10, 14, 20, 28, 40][:len(counts)]
    assert result.stderr.count("gate undecided") == len(counts) - 1
    assert len(os.listdir("kept")) == 2 * counts[-1]


@pytest.mark.parametrize("limit, counts", [("--max-runs=8", [5, 7, 8]), ("--max-time=1e-3", [1])])
def test_a_limit_that_ends_the_runs_is_named(run, limit, counts):
    result = run("--fail-above=0.1", *ROWS, limit, status=3)
    assert looks(result) == counts
    assert f"{limit.split('=')[0]} ended the comparison after {counts[-1]} run" in result.stderr


def test_a_given_number_of_runs_is_not_exceeded(run):
    result = run("--fail-above=0.1", *ROWS, "--runs=5", status=3)
    assert not looks(result) and "5 runs a side" in result.stdout


def test_precision_adds_runs_until_the_interval_is_narrow(run):
    result = run("--precision=0.3", "--format=json")
    total = result.json["events"][0]["totals"]["comparisons"][0]
    assert len(looks(result)) > 1 and total["high"] - total["low"] <= 0.006


@pytest.mark.parametrize("options, message", [
    ("--runs=0", "from 1 to 400"), ("--precision=0", "above 0"), ("--max-time=x", "above 0"),
    ("--runs=3 --precision=1", "leave out --precision"), ("--max-runs=9", "use --runs"),
    ("--precision=1 -c delta", "only with -c change"),
    ("--precision=1 --work=1,2,3,4", "for each side"),
    ("--interleave --prepare=a --prepare=b", "the same thing"),
    ("--interleave --fail-above=1 --fail-on=wall", "cannot rule out")])
def test_options_that_conflict_are_refused_before_any_run(run, options, message):
    assert message in run(*options.split(), commands=("true", "true"), status=2).stderr
    assert not Path("arguments").exists()


def test_a_binary_that_prepare_replaces_keeps_its_names_and_code(perfdelta, compile_c, system_perf):
    """Every page fault is a sample, so neither function can go unseen."""
    source = """char pages[1 << 20];
        __attribute__((noipa)) void NAME(void) { pages[1 << 18] = 1; }
        __attribute__((noipa)) void edited(void) { pages[1 << 19] = VALUE; }
        int main(void) { NAME(); edited(); }"""
    for name, value in ("before", "1"), ("after", "pages[1 << 18] * 77"):
        compile_c(source, name, f"-DNAME={name}", f"-DVALUE={value}", "-Wl,--build-id")
    shutil.copy("before", "app")
    result = perfdelta("run", "-e", "page-faults/period=1/u", "--runs=2", "--format=json", "-s",
                       "symbol", "--prepare=cp before app", "--prepare=cp after app", "./app",
                       "./app")
    assert "before" in result.stdout and "after" in result.stdout
    assert result.rows()["edited"]["comparisons"][0]["code"] == "changed"
