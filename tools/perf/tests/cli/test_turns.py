# SPDX-License-Identifier: GPL-2.0
"""How the two commands of perfdelta run --interleave take turns."""
import os
import resource
import shutil
import signal
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from perfdata import Event, Recording
from runner import BINARY, TIMEOUT

ONCE = ("run", "--interleave", "-e", "cpu-clock:u", "--runs=1", "--warmup=0")

PRELUDE = """
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
static long long now(clockid_t clock)
{
    struct timespec t;
    clock_gettime(clock, &t);
    return t.tv_sec * 1000000000LL + t.tv_nsec;
}
static void burn(long long microseconds)
{
    long long end = now(CLOCK_THREAD_CPUTIME_ID) + 1000 * microseconds;
    while (now(CLOCK_THREAD_CPUTIME_ID) < end);
}
"""
# Notes the time again and again: in two threads, in short-lived children, and in an orphan that
# has a session of its own and outlives the rest.
WITNESS = PRELUDE + """
static FILE *file;
static void note(void) { burn(300); dprintf(fileno(file), "%lld\\n", now(CLOCK_MONOTONIC)); }
static void *notes(void *count) { for (long i = 0; i < (long)count; i++) note(); return 0; }
int main(int argc, char **argv)
{
    pthread_t thread;
    file = fopen(argv[1], "a");
    if (!fork()) {
        setsid();
        if (!fork())
            notes((void *)500);
        return 0;
    }
    pthread_create(&thread, 0, notes, (void *)200);
    for (int i = 0; i < 100; i++) {
        if (!fork())
            note(), _exit(0);
        wait(0);
    }
    return pthread_join(thread, 0);
}
"""


def appendix(name, body):
    return body + struct.pack("<Q", len(body)) + b"PERFDELTA-" + name


def stopped_turns(path):
    data = Path(path).read_bytes()
    end = data.rindex(b"PERFDELTA-TURNS1") - 8
    size, = struct.unpack_from("<Q", data, end)
    return list(struct.iter_unpack("<2Q", data[end - size:end]))


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(pid):
    try:
        return Path("/proc", pid, "stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def lingering(side):
    """A command that is hard to end, and lists its processes and its keeper."""
    return ("trap '' INT TERM; setsid sleep 600 & escaped=$!; sleep 600 & "
            f"echo $escaped $! $$ $PPID >{side}.part; mv {side}.part {side}.pids; wait")


def survivors(*sides):
    return [pid for side in sides for pid in Path(f"{side}.pids").read_text().split()
            if is_alive(pid)]


@pytest.mark.slow
def test_nothing_of_a_command_runs_in_the_others_turn(perfdelta, compile_c, system_perf):
    app = compile_c(WITNESS, "app", "-pthread")
    start = time.monotonic_ns()
    perfdelta(*ONCE, "--keep=kept", f"{app} old", f"{app} new")
    for side, other in ("old", "new"), ("new", "old"):
        moments = [int(line) for line in Path(side).read_text().split()]
        stops = stopped_turns(f"kept/{other}-1.data")
        turns = [(before[1], after[0]) for before, after in zip(stops, stops[1:])]
        assert len(moments) == 800 and turns and start < turns[0][0] < max(moments)
        assert not [moment for moment in moments for begin, end in turns if begin < moment < end]


@pytest.mark.slow
def test_stopped_turns_are_no_wall_time(perfdelta, system_perf):
    """So the two wall times add up to less than the time that passed."""
    start = time.monotonic_ns()
    perfdelta(*ONCE, "--keep=kept", "sleep 1", "sleep 1")
    elapsed = time.monotonic_ns() - start
    walls = [struct.unpack("<Q", path.read_bytes()[-40:-32])[0] for path in Path("kept").iterdir()]
    assert len(walls) == 2 and sum(walls) < elapsed
    for side in "old", "new":
        assert stopped_turns(f"kept/{side}-1.data")


@pytest.mark.slow
@pytest.mark.parametrize("body", [
    pytest.param("""
        if (!fork())
            burn(150000), _exit(0);
        return waitpid(-1, &status, WUNTRACED) < 0 || !WIFEXITED(status);
        """, id="a parent never finds its child stopped"),
    pytest.param("""
        pid_t child = fork();
        if (!child)
            for (;;) pause();
        do {
            kill(child, SIGSTOP);
            burn(2000);
        } while (!waitpid(child, &status, WUNTRACED | WNOHANG));
        burn(150000);
        status = waitpid(child, 0, WCONTINUED | WNOHANG);
        return kill(child, SIGKILL) || status;
        """, id="a child that the command stopped stays so"),
    pytest.param("""
        cpu_set_t before, after;
        sched_getaffinity(0, sizeof(before), &before);
        burn(150000);
        status = 0;
        do
            sched_getaffinity(0, sizeof(after), &after);
        while (!CPU_EQUAL(&before, &after) && ++status < 1000 && !usleep(1000));
        return !CPU_EQUAL(&before, &after);
        """, id="a command keeps all its processors"),
])
def test_a_command_is_not_disturbed(perfdelta, compile_c, system_perf, body):
    app = compile_c(PRELUDE + "int main(void) { int status; %s }" % body)
    perfdelta(*ONCE, "--keep=kept", app, app)
    assert len(stopped_turns("kept/old-1.data")) > 1


@pytest.mark.slow
@pytest.mark.parametrize("lockable", [2**15 * os.cpu_count(), 2**20 * os.cpu_count()])
def test_two_recorders_fit_in_the_memory_that_an_ordinary_user_may_lock(system_perf, lockable):
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) > 2:
        pytest.skip("an ordinary user may not record here")
    nobody = {} if os.getuid() else {"user": 65534, "group": 65534, "extra_groups": []}
    limit = min(lockable, resource.getrlimit(resource.RLIMIT_MEMLOCK)[1] % 2**64)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        subprocess.run([shutil.copy(BINARY, folder), *ONCE, "--keep=.", "sleep .3", "sleep .3"],
                       cwd=folder, check=True, timeout=TIMEOUT, **nobody,
                       env=os.environ | {"HOME": folder, "TMPDIR": folder},
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_MEMLOCK, [limit] * 2))
        assert stopped_turns(f"{folder}/old-1.data")


@pytest.mark.slow
def test_a_failing_command_ends_the_other(perfdelta, system_perf):
    result = perfdelta(*ONCE, lingering("old"), "until [ -e old.pids ]; do :; done; exit 7",
                       status=2)
    assert "failed with status 7" in result.stderr
    assert not survivors("old")


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_process(system_perf, number):
    process = subprocess.Popen([BINARY, *ONCE, "-q", lingering("old"), lingering("new")],
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: Path("old.pids").exists() and Path("new.pids").exists())
    process.send_signal(number)
    assert process.wait(TIMEOUT) == -number
    wait_until(lambda: not survivors("old", "new"))


@pytest.mark.slow
def test_the_pair_runs_to_its_end_while_perfdelta_is_suspended(system_perf):
    commands = [f": >{side}.began; until [ -e go ]; do sleep .01; done; : >{side}.ended"
                for side in ("old", "new")]
    process = subprocess.Popen([BINARY, *ONCE, "-q", *commands], stdout=subprocess.DEVNULL,
                               start_new_session=True)
    wait_until(Path("new.began").exists)
    os.killpg(process.pid, signal.SIGSTOP)
    Path("go").touch()
    wait_until(lambda: Path("old.ended").exists() and Path("new.ended").exists())
    os.killpg(process.pid, signal.SIGCONT)
    assert process.wait(TIMEOUT) == 0


@pytest.mark.parametrize("appendices, is_interleaved", [
    (b"", False),
    (appendix(b"TURNS1", b""), True),
    (appendix(b"TURNS1", struct.pack("<4Q", 1, 2, 3, 4)) + appendix(b"JITMAP", b""), True),
    (appendix(b"TURNS1", struct.pack("<3Q", 1, 2, 3)), False),
    (appendix(b"TURNS1", struct.pack("<4Q", 1, 3, 2, 4)), False),
    (struct.pack("<Q", 2**63) + b"PERFDELTA-TURNS1", False),
], ids=["none", "no stop", "before JIT maps", "cut", "overlapping", "too large"])
def test_a_recording_says_that_it_took_turns_also_once_converted(perfdelta, appendices,
                                                                 is_interleaved):
    for name in "abcd":
        recording = Recording(Event(period=250000))
        recording.comm("app")
        recording.sample(recording.map_functions(["work"])["work"], 250000, count=ord(name))
        recording.write(name)
        with open(name, "ab") as file:
            file.write(appendices + struct.pack("<3Q", 10**8, 10**7, 0) + b"PERFDELTA-TIMES1")
        perfdelta("convert", name, "-o", f"{name}.pb.gz")
    for suffix in "", ".pb.gz":
        a, b, c, d = (name + suffix for name in "abcd")
        assert ("# Interleaved" in perfdelta("diff", a, b, "--vs", c, d).stdout) == is_interleaved
