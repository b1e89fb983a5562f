# SPDX-License-Identifier: GPL-2.0
"""Names that are easily guessed or lost: JIT maps, containers, moved code and stripped Go."""
import os
import random
import struct
import time
from pathlib import Path

import pytest

from lookup import BASE, ID, OTHER_ID, offset_of, tool
from perfdata import PID, Recording
from tinyelf import TEXT_START, write_elf

pytest_plugins = ["lookup"]

DAY = 86400
HUGE = 2 << 20


def write_map(text=f"{BASE:x} 10 jitted\n", age=0):
    path = Path(f"root/tmp/perf-{PID}.map")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if age:
        os.utime(path, (time.time() - age,) * 2)
    return path


def jit_recording(path="//anon", starts=False, ends=False):
    rec = Recording()
    rec.comm("node", exec=starts)
    rec.mmap2(path, BASE, 0x10000)
    rec.sample(BASE)
    if ends:
        rec.exit()
    return rec.write()


def is_named(perfdelta, path, *options):
    result = perfdelta.report(path, "--symfs", "root", *options)
    named = "jitted" in result.rows()
    assert named != ("may be another process's" in result.stderr)
    return named


@pytest.mark.parametrize("delay, named", [(5, True), (DAY, False)])
def test_a_map_that_is_made_long_after_the_recording_names_nothing(perfdelta, delay, named):
    path = jit_recording()
    os.utime(path, (time.time() - delay,) * 2)
    write_map()
    assert is_named(perfdelta, path) == named
    assert is_named(perfdelta, path, "--trust-binaries")


@pytest.mark.parametrize("ends", [False, True])
def test_only_a_process_that_outlives_the_recording_may_go_on_writing(perfdelta, ends):
    write_map(age=-5)
    assert is_named(perfdelta, jit_recording(ends=ends)) != ends


@pytest.mark.parametrize("starts", [False, True])
def test_a_map_is_no_older_than_its_process(perfdelta, starts):
    write_map(age=DAY)
    assert is_named(perfdelta, jit_recording(starts=starts)) != starts


def test_a_map_is_used_unless_it_is_another_users(perfdelta):
    path = write_map()
    assert is_named(perfdelta, jit_recording())
    if os.getuid() == 0:
        os.chown(path, 65534, 65534)
        assert not is_named(perfdelta, jit_recording())


def test_code_in_a_memfd_is_named_from_the_map(perfdelta):
    write_map()
    assert is_named(perfdelta, jit_recording("/memfd:doublemapper (deleted)"))


@pytest.mark.parametrize("excess, named", [(0, True), (1 << 40, False)])
def test_a_recording_may_hold_its_map(perfdelta, excess, named):
    path, text = jit_recording(), f"{BASE:x} 10 stored\n".encode()
    maps = struct.pack("<QQ", PID, len(text) + excess) + text
    path.write_bytes(path.read_bytes() + maps + struct.pack("<Q", len(maps)) + b"PERFDELTA-JITMAP" +
                     struct.pack("<3Q", 1, 1, 1) + b"PERFDELTA-TIMES1")
    assert ("stored" in perfdelta.report(path).rows()) == named


@pytest.mark.slow
def test_run_takes_each_map_before_the_next_run(perfdelta, system_perf, compile_c):
    app = compile_c(r"""#include <stdio.h>
        #include <string.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
            char path[64], *code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            sprintf(path, "/tmp/perf-%d.map", getpid());
            fprintf(fopen(path, "w"), "%lx 6 jitted\n", (long)code);
            fprintf(fopen("maps", "a"), "%s\n", path);
        }""")
    # A stack dump might hold the text of the map too, which would spoil the count below.
    perfdelta("run", "-e", "cpu-clock:u", "--runs=1", "--warmup=0", "--keep=kept", "--no-stacks",
              "--no-waits", "--prepare", "touch maps; xargs rm -f <maps", app, app, status=None)
    for path in Path("maps").read_text().split():
        Path(path).unlink(missing_ok=True)
    for side in "old", "new":
        assert Path(f"kept/{side}-1.data").read_bytes().count(b" 6 jitted\n") == 1


@pytest.mark.parametrize("is_program, start, size, listed, name", [
    (True, TEXT_START, 0x1000, False, "moved"),
    (True, TEXT_START, 0x1000, True, "jitted"),
    (True, TEXT_START, 4 * HUGE, False, None),
    (False, TEXT_START, 0x1000, False, None),
    (False, 0, HUGE, False, "moved"),
    (False, 0, HUGE, True, "jitted")])
def test_moved_code_keeps_its_names_and_jit_code_gets_none_of_them(names, is_program, start, size,
                                                                   listed, name):
    write_elf(Path("root/app"), ["moved"])
    write_map(f"{BASE + (TEXT_START if listed else 8 * HUGE):x} 10 jitted\n")
    rec = Recording()
    if not is_program:
        rec.mmap2("/program", 0x400000, 0x1000)
    rec.mmap2("/app", BASE, 2 * HUGE)
    rec.mmap2("//anon", BASE + start, size)
    assert names(rec, [BASE + TEXT_START], "--symfs", "root") == [name]


@pytest.mark.parametrize("listed, other", [
    ([], None), ([ID], None), ([OTHER_ID, ID], None), ([ID, ID], "here")])
def test_files_at_one_path_are_told_apart_by_device(names, listed, other):
    path = Path("app").absolute()
    write_elf(path, ["here"], ID)
    status, rec = path.stat(), Recording()
    rec.mmap2(path, BASE, 0x10000, inode=status.st_ino,
              device=(os.major(status.st_dev), os.minor(status.st_dev)))
    rec.mmap2(path, 2 * BASE, 0x10000, inode=status.st_ino, device=(999, 1))
    for build_id in listed:
        rec.build_id(path, build_id)
    assert names(rec, [BASE + TEXT_START, 2 * BASE + TEXT_START]) == ["here", other]


@pytest.mark.parametrize("layout, name", [("flat", "work"), ("hierarchy", None)])
def test_a_flat_symfs_has_no_folders(file_names, layout, name):
    write_elf(Path("a,b/app"), ["work"])
    assert file_names("/opt/x/app", [TEXT_START], "--symfs", f"a,b,{layout}") == [name]


@pytest.mark.parametrize("at, patch", [(56, b"\0\0"), (96, struct.pack("<Q", 0x40))])
def test_an_older_perf_injects_files_are_read_by_their_sections(file_names, at, patch):
    path = Path("jitted-1-1.so")
    write_elf(path, ["work"])
    data = path.read_bytes()
    path.write_bytes(data[:at] + patch + data[at + len(patch):])
    assert file_names(path, [TEXT_START]) == ["work"]


def go_table(magic, text):
    """One function, main.work, of 16 bytes at the address `text`."""
    head, name = struct.pack("<I2xBBQ", magic, 1, 8, 1), b"\0main.work".ljust(16, b"\0")
    if magic == 0xfffffffb:
        return head + struct.pack("<5Q", text, 40, text + 16, text, 57) + name
    if magic == 0xfffffffa:
        return (head + struct.pack("<6Q", 0, 64, 0, 0, 0, 80) + name +
                struct.pack("<5Q", text, 24, text + 16, text, 1))
    return (head + struct.pack("<7Q", 0, text, 72, 0, 0, 0, 88) + name +
            struct.pack("<5I", 0, 12, 16, 0, 1))


@pytest.mark.parametrize("magic", [0xfffffffb, 0xfffffffa, 0xfffffff0, 0xfffffff1])
def test_each_version_of_gos_table_is_read_and_damage_is_survived(file_names, magic):
    write_elf(Path("plain"), ["unused"])
    Path("table").write_bytes(table := go_table(magic, TEXT_START))
    tool("objcopy", "--strip-all", "--add-section=.gopclntab=table", "plain", "app")
    offset = int(tool("objdump", "-hj.text", "app").split(".text")[1].split()[3], 16)
    assert file_names("app", [offset, offset + 16]) == ["main.work", None]
    whole, rng = Path("app").read_bytes(), random.Random(magic)
    for at in rng.sample(range(4, len(table), 4), 8):
        Path("app").write_bytes(whole.replace(table, table[:at] + b"\xff" * 4 + table[at + 4:]))
        assert len(file_names("app", [offset])) == 1


@pytest.mark.slow
def test_a_stripped_go_program_is_named(file_names, monkeypatch):
    monkeypatch.setenv("CGO_ENABLED", "0")
    Path("main.go").write_text("package main\nfunc main() { println(1) }\n")
    tool("go", "build", "-o", "full", "main.go")
    tool("strip", "-o", "app", "full")
    assert file_names("app", [offset_of("full", "main.main")]) == ["main.main"]
