# SPDX-License-Identifier: GPL-2.0
"""perfdelta run, with the system's perf and with stand-ins that fail as it does."""
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from pprofdata import stored_coverage
from runner import BINARY, TIMEOUT

pytestmark = pytest.mark.slow

PROGRAM = """
#define SPIN(name) __attribute__((noipa)) void name(void) \\
    { for (volatile int i = 0; i < 30000000; i++); }
SPIN(steady) SPIN(added)
int main(int argc, char **argv) { steady(); if (argc > 1) added(); return 0; }
"""
CLOCK = ("-e", "cpu-clock:u")
ONCE = ("run", *CLOCK, "--runs=1", "--warmup=0")


def burn(seconds):
    """A command that uses this much CPU time, however fast the machine is."""
    return f"{sys.executable} -c 'while __import__(\"time\").process_time() < {seconds}: " \
        "sum(range(99999))'"


def times(path):
    *values, magic = struct.unpack("<3Q16s", Path(path).read_bytes()[-40:])
    assert magic == b"PERFDELTA-TIMES1"
    return {name: value / 1e9 for name, value in zip(("wall", "user", "system"), values)}


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path("/proc", str(pid), "stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def descendants(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return children + [further for child in children for further in descendants(child)]


def perf_says(*arguments):
    return subprocess.run(["perf", *arguments], capture_output=True, text=True, check=True).stdout


def fake_perf(script):
    Path("bin").mkdir()
    Path("bin/perf").write_text(f"#!/bin/sh\n{script}\n")
    Path("bin/perf").chmod(0o755)
    return {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def test_two_commands_are_recorded_and_compared(perfdelta, compile_c, system_perf):
    app = compile_c(PROGRAM)
    result = perfdelta("run", *CLOCK, "--runs=3", "--format=json", "-s", "symbol", "--keep=kept",
                       app, f"{app} more")
    assert not result.samples(0).get("added") and any(result.samples(1).values())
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
    """Before the new command's run, this perf burns a second of CPU time."""
    env = fake_perf(f"[ -e tried ] && [ -e once ] && {burn(1)}; [ -e tried ] && touch once\n"
                    f'touch tried; exec {system_perf} "$@"')
    start = time.monotonic()
    perfdelta(*ONCE, "--keep=kept", "sleep 1", "exit", env=env)
    assert times("kept/old-1.data")["wall"] >= 1
    new = times("kept/new-1.data")
    assert 0 < new["wall"] < time.monotonic() - start - 2
    assert new["user"] + new["system"] < 1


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
    wait_until(Path("pids").exists)
    process.send_signal(number)
    assert process.wait(TIMEOUT) == -number
    assert not [pid for pid in Path("pids").read_text().split() if Path("/proc", pid).exists()]
    assert not list(Path("tmp").iterdir())


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_sigkill_leaves_no_process(system_perf, kill):
    command = "trap '' INT TERM; (setsid sleep 600 &); sleep 600 & : >started; wait"
    process = subprocess.Popen([BINARY, *ONCE, "-q", "--prepare", "setsid sleep 600 &", command,
                                "true"], start_new_session=True)
    wait_until(Path("started").exists)
    started = descendants(process.pid)
    kill(process.pid, signal.SIGKILL)
    process.wait()
    assert len(started) >= 5
    wait_until(lambda: not any(map(is_running, started)))


@pytest.mark.parametrize("shape", ["{}", "{} | cat", "{} &", "setsid -f {}"])
def test_every_process_of_a_command_is_timed_and_sampled(perfdelta, system_perf, shape):
    perfdelta(*ONCE, "--keep=kept", "true", shape.format(burn(0.3)))
    new = times("kept/new-1.data")
    assert new["user"] + new["system"] > 0.29 and new["wall"] > 0.29
    assert sum(perfdelta.report("kept/new-1.data").samples().values()) > 0
    assert "python" in perf_says("script", "-F", "comm", "-i", "kept/new-1.data")
    assert sorted(os.listdir("kept")) == ["new-1.data", "old-1.data"]


def test_times_survive_a_pipe_and_a_new_name(perfdelta, system_perf):
    perfdelta(*ONCE, "--keep=kept", "true", "true")
    shutil.copy("kept/old-1.data", "copy")
    for path, stdin in ("copy", b""), ("-", Path("copy").read_bytes()):
        perfdelta("convert", path, "-o", "out.pb.gz", stdin=stdin)
        found = stored_coverage("out.pb.gz")
        assert {name: found.get(name, 0) / 1e9 for name in times("copy")} == times("copy")


def test_damaged_times_are_refused(perfdelta, system_perf):
    perfdelta(*ONCE, "--keep=kept", "true", "true")
    data = Path("kept/old-1.data").read_bytes()
    Path("bad").write_bytes(data[:-24] + b"\xff" * 8 + data[-16:])
    assert "times are damaged" in perfdelta("report", "-i", "bad", status=2).stderr


def test_a_process_that_never_ends_is_refused_by_name_and_ended(perfdelta, system_perf):
    result = perfdelta(*ONCE, "--keep=kept", "sleep 600 & echo $! >pid", "true", status=2)
    assert re.search("left 'sleep' running.*--prepare", result.stderr)
    assert not is_running(int(Path("pid").read_text())) and not os.listdir("kept")


def test_a_server_that_prepare_starts_stays_up_and_is_not_measured(perfdelta, system_perf):
    server = "[ -e pid ] || { sleep 600 & echo $! >pid; }"
    perfdelta(*ONCE, "--prepare", server, "kill -0 $(cat pid)", "kill -0 $(cat pid)")
    pid = int(Path("pid").read_text())
    assert is_running(pid)
    os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("command", [
    "cat /dev/null", "A='x;y' B=${HOME} cat \"/dev/null\" >out 2>&1\n", "exec cat /dev/nul*"])
def test_recording_starts_after_a_single_program_has_replaced_the_shell(perfdelta, system_perf,
                                                                        command):
    """Every page fault is a sample, so a shell could not go unseen."""
    perfdelta("run", "-e", "page-faults/period=1/u", "--runs=1", "--keep=kept", command, "true")
    assert list(perfdelta.report("kept/old-1.data", sort="comm").rows()) == ["cat"]


@pytest.mark.parametrize("command", [
    "A='a  b' printenv A >out", "echo 'a\\tb' >out", ">out A=1 printenv A", "A=1; echo $A >out",
    "A=${NONE:-a b} printenv A >out", "expr \"$(expr 1)\" >out", "expr 1 >out; expr 2 >>out",
    "expr 1 >out\nexpr 2 >>out", "! expr 0 >out", "expr \\; >out # it's", "$NONE >out",
    "expr '\\' >out && expr \"'\" >>out", "ls /proc/self/fd >out", "if true\nthen : >out\nfi"])
def test_a_command_means_what_it_means_to_the_shell(perfdelta, system_perf, command):
    subprocess.run(["/bin/sh", "-c", command], check=True)
    Path("out").rename("expected")
    perfdelta(*ONCE, command, "true")
    assert Path("out").read_text() == Path("expected").read_text()


@pytest.mark.parametrize("shape", ["{}", "{}; true"])
def test_code_that_was_mapped_during_perfs_delay_has_its_names(perfdelta, system_perf, shape):
    perfdelta(*ONCE, "--record-args=-D 100", "--keep=kept", shape.format(burn(0.3)), "true")
    records = perf_says("script", "--show-mmap-events", "-i", "kept/old-1.data")
    assert re.search(r"python.*PERF_RECORD_MMAP.*/libc\b", records)


def test_a_program_has_its_name_when_perf_describes_processes_last(perfdelta, system_perf):
    perfdelta("run", "-e", "page-faults/period=1/u", "--runs=1", "--record-args=--overwrite",
              "--keep=kept", "cat /dev/null", "true")
    assert "cat" in perfdelta.report("kept/old-1.data", sort="comm").rows()


def test_a_missing_program_is_reported(perfdelta, system_perf):
    result = perfdelta(*ONCE, "./missing", "true", status=2)
    assert re.search("status 127.*It said:.*missing", result.stderr)


@pytest.mark.parametrize("flag", ["--per-thread", "--no-inherit"])
def test_events_that_are_not_inherited_measure_the_program_or_refuse(perfdelta, system_perf, flag):
    arguments = ("run", "-e", "page-faults/period=1/u", "--record-args", flag, "--runs=1")
    perfdelta(*arguments, "--keep=kept", "cat /dev/null >out", "cd . && exec cat /dev/null")
    for path in Path("kept").iterdir():
        assert "cat" in perfdelta.report(path, sort="comm").rows()
    result = perfdelta(*arguments, "touch ran", "cat /dev/null | cat", status=2)
    assert "only the shell that runs 'cat /dev/null | cat'" in result.stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize("how", ["fp", "dwarf", "dwarf,4096", "lbr"])
def test_call_graph_takes_perf_records_methods(perfdelta, how):
    env = fake_perf('printf "%s|" "$@" >arguments; exit 1')
    perfdelta("run", "--call-graph", how, "--call-graph", "callers,1", "true", "true", env=env,
              status=2)
    assert f"|--call-graph={how}|--|" in Path("arguments").read_text()


def test_whole_processors_are_not_overridden_by_a_pid(perfdelta):
    env = fake_perf('printf "%s|" "$@" >arguments; exit 1')
    perfdelta("run", "--record-args", "-C 0", "true", "true", env=env, status=2)
    assert "--pid" not in Path("arguments").read_text()


@pytest.mark.parametrize("stacks", ["-g", "--call-graph=dwarf"])
def test_an_ordinary_user_records_stacks(system_perf, stacks):
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) > 2:
        pytest.skip("an ordinary user may not record here")
    nobody = {} if os.getuid() else {"user": 65534, "group": 65534, "extra_groups": []}
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        subprocess.run([shutil.copy(BINARY, folder), "run", stacks, "--runs=1", "--keep=.",
                        "true", "true"], cwd=folder, check=True, timeout=TIMEOUT,
                       env=os.environ | {"HOME": folder, "TMPDIR": folder}, **nobody)
        assert "CALLCHAIN" in perf_says("evlist", "-fv", "-i", f"{folder}/new-1.data")
