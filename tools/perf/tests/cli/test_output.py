# SPDX-License-Identifier: GPL-2.0
"""Where results go: files that are whole or as they were, full disks and readers that leave."""
import ctypes
import os
import resource
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from perfdata import write_profile
from runner import BINARY, TIMEOUT

PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1

FORMATS = "stdio", "json", "markdown", "folded", "svg", "html"
WITH_OUTPUT = [*(f"diff --format={name}" for name in FORMATS), "report", "annotate parse",
               "annotate parse --format=json", "convert --format=folded", "convert --format=pprof"]
TO_STDOUT = [*(f"{command} --output=-" for command in WITH_OUTPUT),
             "diff -D", "diff -h", "--version", "script", "script -D"]


@pytest.fixture(autouse=True)
def pair(home):
    write_profile("perf.data.old", {"parse": 3, "emit": 1})
    write_profile("perf.data", {"parse": 3, "emit": 9})


def run(command, **options):
    """The exit status, and the messages that are no warnings."""
    done = subprocess.run([BINARY, *command.split()], stderr=subprocess.PIPE, text=True,
                          timeout=TIMEOUT, check=False, **options)
    return done.returncode, "".join(line for line in done.stderr.splitlines(True)
                                    if not line.startswith("perfdelta: warning: "))


def limit_file_size(size=10):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def obey_permissions():
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


def block_sigpipe():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])


@contextmanager
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        yield pipe


@contextmanager
def nothing_changes():
    def files():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before = files()
    yield
    assert files() == before


# Files

@pytest.mark.parametrize("command", WITH_OUTPUT)
def test_a_file_gets_what_standard_output_would(command):
    with open("expected", "wb") as expected:
        assert run(f"{command} --output=-", stdout=expected) == (0, "")
    assert run(f"{command} --output=out") == (0, "")
    assert Path("out").read_bytes() == Path("expected").read_bytes() != b""


def test_a_file_is_replaced_and_keeps_its_mode_owner_and_links(perfdelta):
    Path("out").write_text("before")
    Path("out").chmod(0o640)
    with suppress(OSError):
        os.chown("out", 12, 34)
    Path("link").symlink_to("out")
    files, before = set(os.listdir()), os.stat("out")
    assert perfdelta("diff", "--output", "link").stdout == ""
    after = os.stat("out")
    assert Path("out").read_text() == perfdelta("diff").stdout
    assert (after.st_mode, after.st_uid, after.st_gid) == \
        (before.st_mode, before.st_uid, before.st_gid)
    assert Path("link").is_symlink()
    assert set(os.listdir()) == files


def test_a_new_file_follows_the_umask():
    run("diff --output out", umask=0o027)
    assert Path("out").stat().st_mode & 0o777 == 0o640


@pytest.mark.limits_file_size
def test_a_link_to_nothing_gets_a_whole_file_or_none():
    os.mkdir("folder")
    os.symlink("out", "folder/inner")
    os.symlink("folder/inner", "link")
    with nothing_changes():
        assert run("diff --output=link", preexec_fn=limit_file_size)[0] == 2
    assert run("diff --output=link") == (0, "")
    assert "parse" in Path("folder/out").read_text()


@pytest.mark.parametrize("command", WITH_OUTPUT)
@pytest.mark.limits_file_size
def test_a_failed_write_leaves_the_file_as_it_was(command):
    Path("out").write_text("before")
    with nothing_changes():
        assert run(f"{command} --output=out", preexec_fn=limit_file_size) == \
            (2, "perfdelta: out: File too large\n")


@pytest.mark.parametrize("target", ["old", "new"])
def test_a_failed_load_leaves_the_file_as_it_was(target):
    Path("old").write_text("before")
    with nothing_changes():
        assert run(f"diff absent --output={target}")[0] == 2


@pytest.mark.limits_file_size
def test_a_generated_script_is_whole_or_absent():
    with nothing_changes():
        assert run("script -g perl", preexec_fn=limit_file_size) == \
            (2, "perfdelta: perf-script.pl: File too large\n")


def has_written(process):
    with suppress(FileNotFoundError):
        for fd in Path(f"/proc/{process.pid}/fd").iterdir():
            if not fd.stat().st_nlink and fd.stat().st_size and os.getcwd() in os.readlink(fd):
                return True
    return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_writing_and_leaves_nothing_behind(number):
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no files without a name")
    # Each of its rows has a tree of all the others, which makes gigabytes.
    Path("deep").write_text(";".join(f"f{depth}" for depth in range(4000)) + " 1\n")
    Path("out").write_text("before")
    with nothing_changes(), subprocess.Popen(
            [BINARY, "report", "deep", "-g", "--format=json", "--output=out"],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while process.poll() is None and not has_written(process):
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(TIMEOUT) == -number


# Targets that are refused

@pytest.mark.parametrize("command", ["diff", "report", "annotate parse", "convert --format=pprof"])
@pytest.mark.parametrize("target", ["./perf.data", "soft", "hard"])
def test_an_input_is_never_replaced(command, target):
    os.symlink("perf.data", "soft")
    os.link("perf.data", "hard")
    with nothing_changes():
        assert "destroy the input perf.data;" in run(f"{command} --output={target}")[1]


def test_neither_is_the_implied_baseline_or_standard_input():
    with nothing_changes(), open("perf.data", "rb") as recording:
        assert "destroy" in run("diff --output=perf.data.old")[1]
        assert "destroy" in run("diff - --output=perf.data", stdin=recording)[1]


@pytest.mark.parametrize("option", [
    "--symbols=main,file://list", "--dsos=file://list", "--comms=file://list",
    "--rename=file://list", "--kallsyms=list"])
def test_neither_is_a_file_that_an_option_reads(option):
    Path("list").write_text("a=b\n")
    with nothing_changes():
        assert "destroy" in run(f"diff {option} --output=./list")[1]


def test_neither_is_a_program_that_was_recorded():
    program = next(Path().glob("bin-*/app"))
    with nothing_changes():
        assert "destroy a program" in run(f"diff --output={program}")[1]


def test_neither_is_a_recording_that_is_yet_to_be_kept():
    os.mkdir("kept")
    with nothing_changes():
        assert "destroy" in run("run --keep=kept --output=./kept/old-1.data true true")[1]


@pytest.mark.parametrize("part", ["data", "data.0", "data.1"])
def test_a_recording_that_is_a_folder_neither_loses_a_part_nor_gains_one(part):
    os.mkdir("threads")
    shutil.copy("perf.data", "threads/data")
    Path("threads/data.0").touch()
    with nothing_changes():
        assert "destroy" in run(f"diff threads --output=threads/{part}")[1]


def test_a_result_among_the_symbols_can_be_replaced():
    for _ in range(2):
        assert run("diff --symbol-path=. --output=out") == (0, "")


@pytest.mark.parametrize("target, cause", [
    ("read-only", "Permission denied"),
    ("closed/new", "Permission denied"),
    ("closed/old", "cannot create a temporary file in its folder: Permission denied"),
    ("closed", "Is a directory"),
    ("absent/", "No such file or directory"),
    ("loop", "Too many levels of symbolic links"),
    ("n" * 300, "File name too long"),
    ("/dev/fd/9", "Bad file descriptor"),
], ids=lambda text: text[:12])
def test_a_target_that_cannot_be_written_is_refused_before_the_work(target, cause):
    os.mkdir("closed")
    os.symlink("loop", "loop")
    Path("closed/old").touch()
    Path("closed").chmod(0o555)
    Path("read-only").touch(0o444)
    if not subprocess.call(["test", "-w", "read-only"], preexec_fn=obey_permissions):
        pytest.skip("this user cannot be made to obey permissions")
    with nothing_changes():
        assert run(f"run --output={target} true true", preexec_fn=obey_permissions) == \
            (2, f"perfdelta: {target}: {cause}\n")


# Streams

def test_a_fifo_is_opened_once_and_written_to_directly(perfdelta):
    os.mkfifo("fifo")
    with subprocess.Popen(["cat", "fifo"], stdout=subprocess.PIPE, text=True) as reader:
        perfdelta("diff", "--output", "fifo")
        assert reader.stdout.read() == perfdelta("diff").stdout


@pytest.mark.parametrize("target", ["/dev/stdout", "/dev/fd/{}", "log"])
def test_a_file_of_the_shell_keeps_what_comes_before_and_after(perfdelta, target):
    with open("log", "wb", buffering=0) as log:
        log.write(b"before\n")
        run(f"diff --output={target.format(log.fileno())}", pass_fds=[log.fileno()],
            stdout=None if "fd" in target else log)
        log.write(b"after\n")
    assert Path("log").read_text() == f"before\n{perfdelta('diff').stdout}after\n"


def test_dev_stdout_may_be_a_socket(perfdelta):
    ours, theirs = socket.socketpair()
    with ours, ours.makefile() as received:
        with theirs:
            assert run("diff --output=/dev/stdout", stdout=theirs) == (0, "")
        assert received.read() == perfdelta("diff").stdout


@pytest.mark.parametrize("command", TO_STDOUT)
def test_a_full_disk_is_an_error(command):
    with open("/dev/full", "w") as full:
        assert run(command, stdout=full) == \
            (2, "perfdelta: standard output: No space left on device\n")


@pytest.mark.parametrize("command", WITH_OUTPUT)
def test_so_is_a_full_device(command):
    assert run(f"{command} --output=/dev/full") == \
        (2, "perfdelta: /dev/full: No space left on device\n")


@pytest.mark.parametrize("command", [*TO_STDOUT, "diff --output=/dev/stdout"])
def test_a_closed_pipe_is_quiet_even_if_the_parent_ignores_and_blocks_sigpipe(command):
    with closed_pipe() as pipe:
        assert run(command, stdout=pipe, restore_signals=False, preexec_fn=block_sigpipe) == \
            (-signal.SIGPIPE, "")


def assert_failed_writes_are_noticed(command):
    with open("/dev/full", "w") as full:
        status, message = run(command, stdout=full)
    assert status == 2 and "No space left on device" in message
    with closed_pipe() as pipe:
        assert run(command, stdout=pipe, restore_signals=False) == (-signal.SIGPIPE, "")


def test_the_same_holds_for_run(system_perf):
    assert_failed_writes_are_noticed(
        "run -q --format=json -e cpu-clock:u --runs=1 --warmup=0 true true")


@pytest.mark.parametrize("lines", [1, 100000])
def test_the_same_holds_for_what_a_script_prints(lines):
    if not BINARY.with_name("perfdelta-perl.so").exists():
        pytest.skip("built without Perl")
    Path("my.pl").write_text(f'sub trace_end {{ print "line\\n" for 1..{lines} }}')
    assert_failed_writes_are_noticed("script -s my.pl")
