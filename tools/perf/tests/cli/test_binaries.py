# SPDX-License-Identifier: GPL-2.0
"""Finding the binary that was recorded, and refusing any other."""
import gzip
import http.server
import lzma
import os
import random
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from lookup import BASE, ID, MODULE_START, OTHER_ID, PROGRAM, offset_of, tool
from perfabi import Feature, Mode
from perfdata import KERNEL_START, Recording
from tinyelf import TEXT_START, write_elf

pytest_plugins = ["lookup"]

# The two functions differ in their code, or they would pair as one that was renamed.
SPIN = """
    #include <time.h>
    enum { old_work_turns = 500000, new_work_turns = 500001 };
    #define JOIN(a, b) a##b
    #define TURNS(name) JOIN(name, _turns)
    static void __attribute__((noinline)) NAME(void) {
        for (volatile int i = 0; i < TURNS(NAME); i++);
    }
    int main(void) { while (clock() < CLOCKS_PER_SEC / 20) NAME(); }
    """
WITH_ID, WITHOUT_ID = f"-Wl,--build-id=0x{ID.hex()}", "-Wl,--build-id=none"


def named(result, side):
    return {name for name, count in result.samples(side).items()
            if count and name in ("old_work", "new_work")}


@pytest.fixture
def two_builds(compile_c, record):
    """Records old_work and new_work as one path, and keeps the first build as kept/app."""
    def run(link="-Wl,--build-id", options=(), overwrite=False, pipe=False):
        app = compile_c(SPIN, "app", "-DNAME=old_work", link)
        Path("kept").mkdir()
        shutil.copy(app, "kept")
        old = record([app], "old.data", *options, pipe=pipe)
        built = compile_c(SPIN, "next" if overwrite else "app", "-DNAME=new_work", link)
        if overwrite:
            shutil.copy(built, app)
        return old, record([app], "new.data", *options, pipe=pipe)
    return run


# Trust

def test_program_rebuilt_in_place_is_named_on_both_sides(perfdelta, two_builds):
    result = perfdelta.diff(*two_builds())
    assert (named(result, 0), named(result, 1)) == ({"old_work"}, {"new_work"})


@pytest.mark.parametrize("how, cause", [
    ({"options": ["-N"]}, "has build-id"),
    ({"options": ["-N", "--buildid-mmap"]}, "has build-id"),
    ({"overwrite": True}, "cache has been overwritten"),
    ({"link": WITHOUT_ID}, "modified after the recording"),
    ({"link": WITHOUT_ID, "overwrite": True}, "modified after the recording"),
    ({"pipe": True}, "modified after the recording")],
    ids=["no cache", "MMAP2", "spoiled cache", "no build-id", "same inode", "saved pipe"])
def test_lost_build_stays_unnamed_until_the_user_steps_in(perfdelta, two_builds, home, how, cause):
    inputs = two_builds(**how)
    if "cache" in cause and home.stat().st_dev != Path().stat().st_dev:
        pytest.skip("perf cannot link into its cache here")
    result = perfdelta.diff(*inputs)
    assert (named(result, 0), named(result, 1)) == (set(), {"new_work"})
    assert re.search(rf"old.data: [\d.]+% .*{cause}.*--symbol-path", result.stderr)

    result = perfdelta.diff(*inputs, "--symbol-path", ".")
    assert (named(result, 0), named(result, 1)) == ({"old_work"}, {"new_work"})
    assert named(perfdelta.diff(*inputs, "--trust-binaries"), 0) == {"new_work"}


def test_recorded_build_outranks_trust(file_names):
    write_elf(Path("app"), ["rebuilt"], OTHER_ID)
    write_elf(Path("kept/other-name"), ["recorded"], ID)
    assert file_names("app", [TEXT_START], "--trust-binaries", "--symbol-path", "kept",
                      build_id=ID) == ["recorded"]


def test_inode_counts_at_the_recorded_path_but_not_in_a_copy(names):
    app = Path("app").absolute()
    write_elf(app, ["here"])
    write_elf(Path(f"root{app}"), ["copied"])

    def look_up(inode, *options):
        rec = Recording()
        rec.mmap2(app, BASE, 0x10000, inode=inode)
        return names(rec, [BASE + TEXT_START], *options)

    inode = app.stat().st_ino
    assert look_up(inode) == ["here"]
    assert look_up(inode + 1) == look_up(inode + 1, "--symfs", "/") == [None]
    assert look_up(inode + 1, "--symfs", "root") == ["copied"]


@pytest.mark.parametrize("age, name", [(5, None), (500, "work"), (-500, "work")])
def test_header_build_id_of_a_file_replaced_meanwhile_is_not_believed(names, age, name):
    app = Path("app").absolute()
    write_elf(app, ["work"], ID)
    os.utime(app, (0, app.stat().st_mtime - age))
    rec = Recording()
    rec.features |= {Feature.HOSTNAME: rec.string(os.uname().nodename),
                     Feature.OSRELEASE: rec.string(os.uname().release),
                     Feature.SAMPLE_TIME: rec.words(0, 100 * 10**9)}
    rec.mmap2(app, BASE, 0x10000, inode=app.stat().st_ino + 1)
    rec.build_id(app, ID)
    found = names(rec, [BASE + TEXT_START])
    assert found == [name] and ("--buildid-mmap" in found.warnings) == (not name)


def test_program_replaced_while_it_runs_does_not_get_its_successors_names(perfdelta, compile_c,
                                                                          record):
    compile_c(SPIN, "app", "-DNAME=old_work", "-Wl,--build-id")
    compile_c(SPIN, "next", "-DNAME=new_work", "-Wl,--build-id")
    data = record(["sh", "-c", "for i in 1 2 3 4 5 6; do ./app; done; cp next new; mv new app"])
    # On a busy machine perf may take longer to finish than the program ran.
    os.utime(data, ns=(0, Path("app").stat().st_mtime_ns + 10**7))
    result = perfdelta.report(data)
    assert not named(result, 0) and "replaced during the recording" in result.stderr


# Places that the user names

def test_symbol_path_survives_loops_and_fifos(file_names):
    write_elf(Path("elsewhere/any.name"), ["recorded"], ID)
    write_elf(Path("tree/gone"), ["namesake"], OTHER_ID)
    os.mkfifo("tree/fifo")
    for link, target in [("loop", "."), ("self", "self"), ("dead", "none"), ("z", "../elsewhere")]:
        Path("tree", link).symlink_to(target)
    for path in ("tree", "elsewhere/any.name"):
        assert file_names("gone", [TEXT_START], "--symbol-path", path, build_id=ID) == ["recorded"]


def test_two_namesakes_without_a_build_id_are_not_guessed_between(file_names):
    write_elf(Path("tree/a/app"), ["first"])
    Path("tree/link").symlink_to("a")
    assert file_names("app", [TEXT_START], "--symbol-path", "tree") == ["first"]
    write_elf(Path("tree/b/app"), ["second"])
    assert file_names("app", [TEXT_START], "--symbol-path", "tree") == [None]


def test_jit_map_is_found_in_the_symbol_path(names):
    Path("perf-100.map").write_text(f"{BASE:x} 10 jitted\n")
    rec = Recording()
    rec.mmap2("//anon", BASE, 0x1000)
    assert names(rec, [BASE], "--symbol-path", ".") == ["jitted"]


def test_each_input_may_have_its_own_symfs(perfdelta):
    rec = Recording()
    rec.mmap2("/bin/perfdelta-test", BASE, 0x10000)
    rec.sample(BASE + TEXT_START)
    for side in ("old", "new"):
        write_elf(Path(side, "bin/perfdelta-test"), [f"{side}_work"])
    inputs = [rec.write()] * 2
    result = perfdelta.diff(*inputs, "--symfs", "old", "--symfs", "new")
    assert (named(result, 0), named(result, 1)) == ({"old_work"}, {"new_work"})
    assert "3 times for 2 inputs" in perfdelta.diff(*inputs, *["--symfs=old"] * 3, status=2).stderr


@pytest.mark.parametrize("option", ["--symbol-path", "--vmlinux"])
def test_misspelt_path_is_refused(perfdelta, option):
    result = perfdelta.report(Recording().write(), option, "absent", status=2)
    assert f"{option} absent: No such file" in result.stderr


# Stripped binaries

@pytest.fixture
def stripped(compile_c):
    """Strips app, leaves its symbols in app.dbg, and returns the offset of a static function."""
    def build(link):
        offset = offset_of(compile_c(PROGRAM, "app", link), "helper")
        tool("objcopy", "--only-keep-debug", "app", "app.dbg")
        tool("strip", "app")
        return offset
    return build


@pytest.mark.parametrize("link", [WITH_ID, WITHOUT_ID])
@pytest.mark.parametrize("folder", [".", ".debug", "named"])
def test_debug_link_is_followed_and_checked(file_names, stripped, compile_c, link, folder):
    offset, options = stripped(link), ["--symbol-path", folder] * (folder == "named")
    tool("objcopy", "--add-gnu-debuglink=app.dbg", "app")
    os.renames("app.dbg", f"{folder}/app.dbg")
    assert file_names("app", [offset], *options) == ["helper"]
    compile_c(PROGRAM, f"{folder}/app.dbg", "-Dhelper=impostor")
    assert "impostor" not in file_names("app", [offset], *options)


@pytest.mark.parametrize("cut", [None, -20])
def test_mini_debug_info_is_read_if_it_is_whole(file_names, stripped, cut):
    offset = stripped(WITHOUT_ID)
    Path("mini").write_bytes(lzma.compress(Path("app.dbg").read_bytes())[:cut])
    tool("objcopy", "--add-section", ".gnu_debugdata=mini", "app")
    assert (file_names("app", [offset]) == ["helper"]) == (not cut)


def test_library_warns_once_much_of_it_is_unnamed(file_names, compile_c):
    lib = compile_c(".text\n.globl shown\nshown: .zero 8\n.size shown, 8\nhidden: .zero 64\n",
                    "lib.so", "-shared", "-nostdlib", language="assembler")
    start = offset_of(lib, "hidden")
    tool("strip", lib)
    assert not file_names(lib, [start]).warnings
    assert "only what it exports" in file_names(lib, range(start, start + 16)).warnings


@pytest.mark.parametrize("flags", ["-pie", "-no-pie", "-static", "-fuse-ld=lld", "-fuse-ld=mold"])
def test_stripped_program_has_a_row_for_each_function(perfdelta, compile_c, flags):
    for linker in re.findall(r"-fuse-ld=(\w+)", flags):
        tool(f"ld.{linker}", "--version")
    app = compile_c(PROGRAM, "app", flags)
    rec = Recording()
    rec.mmap2(app, BASE, 0x10000000)
    for name, size in (("helper", 3), ("main", 5)):
        for at in range(size):
            rec.sample(BASE + offset_of(app, name) + at)
    tool("strip", app)
    assert sorted(perfdelta.report(rec.write()).samples().values()) == [3, 5]


def test_damaged_eh_frame_does_no_harm(file_names, stripped):
    offset = stripped(WITH_ID)
    where = re.search(r" \.eh_frame +\w+ +\w+ (\w+) (\w+)", tool("readelf", "-SW", "app"))
    start, size = (int(field, 16) for field in where.groups())
    whole, dice = Path("app").read_bytes(), random.Random(1)
    for at in range(start, start + size, 3):
        Path("app").write_bytes(whole[:at] + dice.randbytes(2) + whole[at + 2:])
        assert file_names("app", [offset]) == [None]


@pytest.fixture
def debuginfod(monkeypatch):
    """A loopback server. Returns its files by name, for the test to fill."""
    files = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(self.path.removeprefix(f"/buildid/{ID.hex()}/"), b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("DEBUGINFOD_URLS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield files
        server.shutdown()


def test_debuginfod_supplies_code_and_symbols(file_names, stripped, debuginfod):
    offset = stripped(WITH_ID)
    debuginfod.update(executable=Path("app").read_bytes(), debuginfo=Path("app.dbg").read_bytes())
    assert file_names("gone", [offset], build_id=ID) == ["helper"]


def test_debuginfod_is_not_believed_about_another_build(file_names, debuginfod):
    write_elf(Path("other"), ["impostor"], OTHER_ID)
    debuginfod["executable"] = Path("other").read_bytes()
    assert file_names("gone", [TEXT_START], build_id=ID) == [None]


# The kernel

def test_vmlinux_is_relocated_and_checked(kernel_names, compile_c):
    for name, build_id in (("vmlinux", ID), ("other", OTHER_ID)):
        compile_c(".text\n.globl _text\n_text: .zero 64\nschedule: .zero 64\n", name, "-nostdlib",
                  "-static", f"-Wl,-e,_text,--build-id=0x{build_id.hex()}", language="assembler")
    start = KERNEL_START + 0x2a00000
    for options in (["-k", "vmlinux"], ["--symbol-path", "."]):
        assert kernel_names([start + 63, start + 64], *options, start=start) == [
            "_text", "schedule"]
    found = kernel_names([start + 64], "-k", "other", start=start)
    assert found == [None] and OTHER_ID.hex() in found.warnings


def zstd(data):
    tool("zstd", "--version")
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("suffix, pack", [
    ("", bytes), (".gz", gzip.compress), (".xz", lzma.compress), (".zst", zstd)])
def test_module_is_named_from_its_file(names, compile_c, suffix, pack):
    built = compile_c("""
        .text
        pcm_read: .zero 20
        .section .init.text, "ax"
        pcm_init: .zero 256
        .section .text.unlikely, "ax"
        .balign 16
        pcm_fail: .zero 9000
        """, "built", "-r", "-nostdlib", WITH_ID, language="assembler")
    Path(f"pcm.ko{suffix}").write_bytes(pack(built.read_bytes()))
    built.unlink()
    rec = Recording()
    rec.kernel_mmap(f"/lib/modules/none/pcm.ko{suffix}", MODULE_START, 0x4000)
    rec.build_id(f"/lib/modules/none/pcm.ko{suffix}", ID, Mode.KERNEL)
    assert names(rec, [MODULE_START + at for at in (19, 20, 32)], "--symbol-path", ".",
                 mode=Mode.KERNEL) == ["pcm_read", None, "pcm_fail"]


# JIT code

def test_output_of_perf_inject_is_named(perfdelta, record):
    tool("node", "--version")
    script = "function hot() { let s = 0; for (let i = 0; i < 1e6; i++) s ^= i; return s; }" \
             "while (process.cpuUsage().user < 4e5) hot();"
    record(["node", "--perf-prof", "-e", script], "raw.data", "-k", "mono", "-N")
    tool("perf", "inject", "--jit", "-i", "raw.data", "-o", "jit.data")
    rows = perfdelta.report("jit.data").samples()
    assert any(re.search(r"\bhot\b", name) for name in rows)


def test_rebuild_is_noticed_in_a_recording_whose_time_is_lost(perfdelta, two_builds):
    old, new = two_builds(link=WITHOUT_ID)
    Path(old).touch()
    result = perfdelta.diff(old, new)
    assert (named(result, 0), named(result, 1)) == (set(), {"new_work"})
    assert "another inode" in result.stderr
