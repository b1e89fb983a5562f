# SPDX-License-Identifier: GPL-2.0
"""perfdelta run, with the system's perf and with stand-ins that fail as it does."""
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from runner import BINARY, TIMEOUT

PROGRAM = """
#define SPIN(name) __attribute__((noipa)) void name(void) \\
    { for (volatile int i = 0; i < 30000000; i++); }
SPIN(steady) SPIN(added)
int main(int argc, char **argv) { steady(); if (argc > 1) added(); return 0; }
"""
CLOCK = ("-e", "cpu-clock:u")


def fake_perf(script):
    Path("bin").mkdir()
    Path("bin/perf").write_text(f"#!/bin/sh\n{script}\n")
    Path("bin/perf").chmod(0o755)
    return {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def test_two_commands_come_to_a_verdict(perfdelta, compile_c, system_perf):
    app = compile_c(PROGRAM)
    result = perfdelta("run", *CLOCK, "--runs=3", "--format=json", "-s", "symbol", "--keep=kept",
                       app, f"{app} more")
    assert result.rows()["added"]["comparisons"][0]["verdict"] == "new"
    assert "8/8 Recording the new command" in result.stderr
    again = perfdelta.diff(*sorted(Path("kept").glob("old-*")), "--vs",
                           *sorted(Path("kept").glob("new-*")))
    assert again.samples(1) == result.samples(1)
    assert "old-1.data exists" in perfdelta("run", "--keep=kept", app, app, status=2).stderr


def test_runs_alternate_after_a_warm_up_and_each_is_prepared(perfdelta, system_perf):
    perfdelta("run", *CLOCK, "--runs=4", "--prepare", "printf . >>log", "--prepare",
              "printf , >>log", "printf o >>log", "printf n >>log")
    assert Path("log").read_text() == ".o,n" + ".o,n,n.o" * 2


def test_wall_time_is_the_commands_own(perfdelta, system_perf):
    result = perfdelta("run", *CLOCK, "--runs=1", "--warmup=0", "sleep 1", "exit")
    assert re.search(r"# Wall time: \d+\.\d+ s -> [\d.]+ [um]s, -[\d.]+%", result.stdout)


def test_output_is_shown_only_on_request_and_never_among_the_results(perfdelta, system_perf):
    arguments = ("run", *CLOCK, "--runs=1", "echo hello", "true")
    assert "hello" not in perfdelta(*arguments).stderr
    result = perfdelta(*arguments, "--show-output")
    assert result.stderr.count("hello") == 2 and "hello" not in result.stdout


def test_record_arguments_reach_perf_as_words(perfdelta):
    env = fake_perf('printf "%s|" "$@" >arguments; exit 1')
    perfdelta("run", "-e", "a,b", "-g", "--record-args", "-F 99 --filter 'x > 1'", "true", "true",
              env=env, status=2)
    assert "|-g|--event=a,b|-F|99|--filter|x > 1|--|" in Path("arguments").read_text()


@pytest.mark.parametrize("warmup", [0, 1])
def test_a_failing_command_is_quoted(perfdelta, system_perf, warmup):
    result = perfdelta("run", *CLOCK, f"--warmup={warmup}", "--keep=kept", "true",
                       "echo no input >&2; exit 42", status=2)
    assert re.search("the new command.* status 42.*It said: no input", result.stderr)
    assert not list(Path("kept").glob("new-*"))


def test_a_missing_or_forbidden_perf_gets_its_remedy(perfdelta):
    assert "linux-perf" in perfdelta("run", "true", "true", env={"PATH": "/none"}, status=2).stderr
    env = fake_perf("echo Consider adjusting /proc/sys/kernel/perf_event_paranoid >&2; exit 255")
    assert "sysctl kernel.perf_event_paranoid" in perfdelta("run", "true", "true", env=env,
                                                            status=2).stderr


def test_an_event_that_perf_refuses_is_reported_before_any_run(perfdelta, system_perf):
    result = perfdelta("run", "-e", "no-such-event", "touch ran", "true", status=2)
    assert "perf record failed" in result.stderr and "no-such-event" in result.stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process_and_no_file(system_perf, number):
    Path("tmp").mkdir()
    command = ("trap '' INT TERM; setsid sleep 60 & escaped=$!; sleep 60 & "
               "echo $escaped $! $$ $PPID >pids.part; mv pids.part pids; wait")
    process = subprocess.Popen([BINARY, "run", *CLOCK, "--warmup=0", command, "true"],
                               env=os.environ | {"TMPDIR": "tmp"}, stderr=subprocess.DEVNULL,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    deadline = time.monotonic() + TIMEOUT
    while not Path("pids").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    process.send_signal(number)
    assert process.wait(TIMEOUT) == -number
    assert not [pid for pid in Path("pids").read_text().split() if Path("/proc", pid).exists()]
    assert not list(Path("tmp").iterdir())
