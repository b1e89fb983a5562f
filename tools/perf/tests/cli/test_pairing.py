# SPDX-License-Identifier: GPL-2.0
"""Which rows of two different builds are one, and which stay apart."""
import fcntl
import os
import pty
import struct
import subprocess
import termios
from pathlib import Path

import pytest

from lookup import BASE, ID, PROGRAM, file_offset, offset_of, tool
from perfdata import Recording, write_profile
from runner import BINARY

RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))  # Before HOME changes.
OLD, NEW = "perf.data.old", "perf.data"


def costs(result):
    return {key: tuple(side["samples"] for side in row["sides"])
            for key, row in result.rows().items()}


@pytest.fixture
def diff(perfdelta):
    """{key: (old samples, new samples)}"""
    return lambda *args, **options: costs(perfdelta.diff(*args, **options))


def build(output, sources, *flags, compiler="gcc"):
    """Compiles {file name: text}."""
    folder = Path(output).absolute().parent
    folder.mkdir(exist_ok=True)
    for name, text in sources.items():
        (folder / name).write_text("#define KEEP __attribute__((noinline))\n" + text)
    tool(compiler, *flags, "-o", output, *(folder / name for name in sources))
    return Path(output).absolute()


def sample(path, binary, stem, weights=None):
    """Samples each function whose name has `stem`, by address. Returns their names."""
    symbols = [line.split() for line in tool("nm", "-n", "--defined-only", binary).splitlines()]
    found = [(int(at, 16), name) for at, kind, name in symbols if kind in "tTW" and stem in name]
    rec = Recording()
    rec.comm(binary.name)
    rec.mmap2(binary, BASE, 0x1000000)
    for (address, _), weight in zip(found, weights or [1] * len(found), strict=True):
        rec.sample(BASE + file_offset(binary, address), count=weight)
    rec.write(path)
    return [name for _, name in found]


def write_jit(path, pid, weights):
    Path("root/tmp").mkdir(parents=True, exist_ok=True)
    Path(f"root/tmp/perf-{pid}.map").write_text(
        "".join(f"{BASE + 64 * i:x} 40 {name}\n" for i, name in enumerate(weights)))
    rec = Recording()
    rec.mmap2("//anon", BASE, 0x10000, pid=pid)
    for i, weight in enumerate(weights.values()):
        rec.sample(BASE + 64 * i, count=weight, pid=pid)
    rec.write(path)


def write_dsos(path, dsos):
    rec = Recording()
    for dso, weights in dsos.items():
        rec.run(weights, dso=dso)
    rec.write(path)


def static_helper(caller):
    return f"static KEEP int helper(int x) {{ return x * x + {len(caller)}; }}\n" \
           f"int {caller}(int x) {{ return helper(x) + 1; }}\n"


NAMESAKES = {"a.c": static_helper("one"), "b.c": static_helper("three"),
             "main.c": "int one(int), three(int);\n"
                       "int main(int n, char **v) { return one(n) + three(n); }\n"}


# Functions

def test_clones_and_cold_parts_pair_with_their_origin(perfdelta):
    source = {"app.c": """#include <stdlib.h>
        static KEEP int work_a(int x, int y) { return x * y + rand(); }
        KEEP int work_b(int x) { if (rand() == x) abort(); return x; }
        int main(int n, char **v) { return work_a(n, 7) + work_b(n); }"""}
    sample(OLD, build("old/app", source, "-O0"), "work")
    names = sample(NEW, build("new/app", source, "-O3"), "work")
    if sorted(names) != ["work_a.constprop.0", "work_b", "work_b.cold"]:
        pytest.skip(f"this compiler made {names}")
    assert costs(perfdelta.diff()) == {"work_a": (1, 1), "work_b": (1, 2)}
    assert len(perfdelta.diff("--match=exact").rows()) == 4
    comments = perfdelta("diff", "-v").comments
    assert not any("does not have" in line for line in comments)
    assert "#  symbol work_b, by clone suffix: work_b -> work_b + work_b.cold" in comments


@pytest.mark.parametrize("old, new, shown", [
    ("f.isra.0.part.1", "f.constprop.2.isra.0.cold", "f"),
    ("f.lto_priv.0", "f.__uniq.1234.llvm.99", "f"),
    ("f.localalias", "f.cold.1", "f"),
    ("memcpy@@GLIBC_2.14", "memcpy", "memcpy"),
    ("_ZN2ns3mixEi.isra.0", "ns::mix(int) [clone .cold]", "ns::mix"),
    ("_ZN2ns3mixEi", "ns::mix", "ns::mix"),
    ("_ZN1a1f17h0123456789abcdefE.llvm.7", "a::f::hfedcba9876543210", "a::f"),
    ("_RNvCs1234_3app4work", "_RNvCs9zzz_3app4work", "app::work"),
])
def test_spellings_of_one_function_pair(diff, old, new, shown):
    write_profile(OLD, {old: 1})
    write_profile(NEW, {new: 2})
    assert diff() == {shown: (1, 2)}


def test_names_that_only_resemble_clones_stay_apart(diff):
    names = ["f", "f@plt", "f.colder", "f.part", "f.1", "main.(*T).run"]
    for path in OLD, NEW:
        write_profile(path, dict.fromkeys(names, 1))
    assert diff() == dict.fromkeys(names, (1, 1))


def test_overloads_show_their_signatures_on_both_sides(perfdelta, diff):
    source = {"app.cc": """KEEP int mix(int x) { return x; } KEEP int mix(double x) { return x; }
        template <class T> KEEP T mixer(T x) { return x; }
        int main(int n, char **) { return mixer(n) + mixer(1L); }"""}
    app = build("app", source, compiler="g++")
    sample(OLD, app, "mix", [1, 0, 3, 4])
    sample(NEW, app, "mix", [0, 2, 3, 4])
    overloads = {"mix(int)": (1, 0), "mix(double)": (0, 2)}
    assert diff() == overloads | {"mixer<int>": (3, 3), "mixer<long>": (4, 4)}
    assert diff("-S", "mix") == overloads
    assert diff("-S", "int mixer<int>(int)") == {"mixer<int>": (3, 3)}
    assert "int mixer<int>(int)" in diff("--full-names")
    assert "mix(double)" in perfdelta("diff", "-S", "mix").stdout


@pytest.mark.parametrize("old, new", [([1, 2], [3, 4]), ([1, 2], [0, 4]), ([1, 0], [0, 4])])
def test_static_namesakes_stay_apart_whichever_were_sampled(diff, old, new):
    sample(OLD, build("old/app", NAMESAKES, "-O0"), "helper", old)
    sample(NEW, build("new/app", NAMESAKES, "-O1"), "helper", new)
    assert diff() == {"helper (a.c)": (old[0], new[0]), "helper (b.c)": (old[1], new[1])}


def test_namesakes_stay_apart_after_lto(diff):
    app = build("app", NAMESAKES, "-O1", "-flto")
    sample(OLD, app, "helper", [1, 2])
    sample(NEW, app, "helper", [3, 4])
    assert sorted(diff().values()) == [(1, 3), (2, 4)]


@pytest.mark.parametrize("file, cut, flags", [
    ("moved.c", "", []), ("a.c", "static", []), ("a.c", "", ["-flto"])])
def test_a_static_function_with_a_unique_name_may_move(diff, file, cut, flags):
    text = static_helper("main")
    sample(OLD, build("old/app", {"a.c": text}), "helper")
    sample(NEW, build("new/app", {file: text.replace(cut, "")}, *flags), "helper")
    assert diff() == {"helper": (1, 1)}


@pytest.mark.parametrize("mangling", [[], ["-Csymbol-mangling-version=v0"]])
def test_rust_functions_pair_whatever_their_hashes(diff, mangling, monkeypatch):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    Path("app.rs").write_text("#[inline(never)] pub fn crunch(x: u64) -> u64 { x * x }")
    names = set()
    for path in OLD, NEW:
        tool("rustc", "--crate-type=lib", "--emit=obj", f"-Cmetadata={path}", *mangling, "app.rs")
        app = build(f"{path}.d/app", {"main.c": "int main(void) { return 0; }"}, "app.o", "-shared")
        names.update(sample(path, app, "crunch"))
    assert len(names) == 2
    assert diff() == {"app::crunch": (1, 1)}


def test_v8_tiers_and_positions_pair_but_namesakes_do_not(diff):
    write_jit(OLD, 41, {"JS:~fib /a/x.js:1:13": 1, "JS:*fib /a/x.js:1:13": 2,
                        "JS:*run /a/x.js:9:1": 4, "JS:*run /a/x.js:20:1": 5})
    write_jit(NEW, 97, {"LazyCompile:^fib /b/x.js:12:13": 6,
                        "JS:^run /b/x.js:20:1": 7, "JS:*run /b/x.js:31:1": 8})
    assert diff("--symfs", "root", sort="dso,symbol") == {
        ("[JIT]", "JS:fib"): (3, 6), ("[JIT]", "JS:run (/a/x.js:9:1)"): (4, 7),
        ("[JIT]", "JS:run (/a/x.js:20:1)"): (5, 8)}


def test_anonymous_functions_pair_by_column_when_one_side_has_more(diff):
    write_jit(OLD, 41, {"JS:~ /x.js:1:1": 1, "JS:* /x.js:3:8": 2})
    write_jit(NEW, 97, {"JS:* /x.js:5:8": 3})
    assert diff("--symfs", "root") == {"JS: (/x.js:1:1)": (1, 0), "JS: (/x.js:3:8)": (2, 3)}


def test_jvm_counters_pair_but_overloads_do_not(diff):
    for path, pid, n in (OLD, 41, 1), (NEW, 97, 2):
        write_jit(path, pid, {f"long A$$Lambda${n}/0x0000000800c0{n}000.get(long)": 1,
                              f"long A.lambda$main${n}(long)": 2, f"int A.access${n}00(A)": 3,
                              "int A.mix(int)": 4, "int A.mix(long)": 5})
    assert diff("--symfs", "root") == {
        "A$$Lambda.get": (1, 1), "A.lambda$main": (2, 2), "A.access": (3, 3),
        "int A.mix(int)": (4, 4), "int A.mix(long)": (5, 5)}


def test_code_without_names_is_one_row_for_each_dso(diff):
    for path, offset in (OLD, 0), (NEW, 64):
        rec = Recording()
        for i, dso in enumerate(["/gone/liba.so", "/gone/libb.so"], 1):
            rec.mmap2(dso, i * BASE, 0x1000)
            rec.sample(i * BASE + offset)
            rec.sample(i * BASE + offset + 1)
        rec.write(path)
    assert diff(sort="dso,symbol") == {("liba.so", "[unknown]"): (2, 2),
                                       ("libb.so", "[unknown]"): (2, 2)}
    assert set(diff()) == {"[unknown] (liba.so)", "[unknown] (libb.so)"}
    assert len(diff("--match=exact", sort="dso,symbol")) == 8


# Binaries and threads

@pytest.mark.parametrize("old, new, shown", [
    ("libz.so.1.2.11", "libz.so.1.3", "libz.so"), ("libc-2.31.so", "libc.so.6", "libc.so"),
    ("app", "app (deleted)", "app"), ("jitted-41-7.so", "jitted-97-12.so", "[JIT]"),
    ("libz.so.1", "libz.so.1", "libz.so.1")])
def test_versions_of_one_library_pair(diff, old, new, shown):
    write_dsos(OLD, {old: {"f": 1}})
    write_dsos(NEW, {new: {"g": 2}})
    assert diff(sort="dso") == {shown: (1, 2)}
    assert diff("-d", new, sort="dso") == {shown: (1, 2)}


def test_two_versions_in_one_run_stay_apart(diff):
    write_dsos(OLD, {"libz.so.1": {"f": 1}, "libz.so.2": {"f": 2}})
    write_dsos(NEW, {"libz.so.2": {"f": 3}})
    assert diff(sort="dso") == {"libz.so.1": (1, 0), "libz.so.2": (2, 3)}


def test_a_renamed_program_pairs_with_its_command(diff):
    sample(OLD, build("app-old", NAMESAKES), "e")
    sample(NEW, build("app-new", NAMESAKES, "-O1"), "e")
    for key in "dso", "comm":
        assert list(diff(sort=key)) == ["app-old"]


@pytest.mark.parametrize("key", ["dso", "comm", "pid"])
def test_a_renamed_program_shows_both_names(perfdelta, key):
    sample(OLD, build("app-old", NAMESAKES), "e")
    sample(NEW, build("app-new", NAMESAKES, "-O1"), "e")
    assert perfdelta("diff", "-s", key).table()[0][-2:] == ["->", "app-new"]


def test_a_stray_sample_does_not_keep_a_small_renamed_program_from_pairing(diff):
    write_dsos(OLD, {"app-old": {"mix": 140, "work": 40}})
    write_dsos(NEW, {"app-new": {"work": 330, "main": 1}})
    assert diff(sort="dso") == {"app-old": (180, 331)}


def test_programs_that_share_only_a_hot_main_do_not_pair(diff):
    write_dsos(OLD, {"cat": {"main": 90, "copy": 5, "open": 5}})
    write_dsos(NEW, {"ls": {"main": 90, "list": 5, "sort": 5}})
    assert diff(sort="dso") == {"cat": (100, 0), "ls": (0, 100)}


def test_different_programs_do_not_pair(diff):
    write_dsos(OLD, {"cat": {"main": 1, "copy": 1, "open": 1}})
    write_dsos(NEW, {"ls": {"main": 1, "list": 1, "sort": 1}})
    assert diff(sort="dso") == {"cat": (3, 0), "ls": (0, 3)}


def test_threads_pair_by_command_and_order_of_appearance(diff):
    for path, pid, tids in (OLD, 10, [11, 12]), (NEW, 20, [25, 23, 24]):
        rec = Recording().run({"f": 9}, comm="server", pid=pid)
        for weight, tid in enumerate(tids, 1):
            rec.run({"f": weight}, comm="worker", pid=pid, tid=tid)
        rec.write(path)
    assert diff(sort="pid") == {"10:server": (9, 9), "11:worker": (1, 1), "12:worker": (2, 2),
                                "24:worker": (0, 3)}
    assert len(diff("--match=exact", sort="pid")) == 7


# --rename

def test_renames_come_from_options_and_files(perfdelta):
    write_dsos(OLD, {"liba.so": {"parse.cold": 1, "_Z3mixi": 2, "_Z3mixd": 3, "_ZN1AaSEi": 4}})
    write_dsos(NEW, {"libb.so": {"scan": 1, "_Z4stiri": 2, "_Z4stird": 3, "set": 4}})
    Path("list").write_bytes(b"\xef\xbb\xbfparse = scan\r\n\r\n# C++\r\nmix=stir\r\n")
    result = perfdelta.diff("--rename=file://list", "--rename=liba.so=libb.so", "--rename=no=yes",
                            "--rename=A::operator=(int)=set", sort="dso,symbol")
    assert costs(result) == {("libb.so", name): (weight, weight) for weight, name in
                             enumerate(["scan", "stir(int)", "stir(double)", "set"], 1)}
    assert result.stderr.count("--rename") == 1 and "'no'" in result.stderr
    assert {"key": "dso", "name": "libb.so", "rules": ["--rename"],
            "sides": [["liba.so"], ["libb.so"]]} in result.json["pairs"]


@pytest.mark.parametrize("renames", [
    ["a"], ["operator"], ["a="], ["=b"], ["a=b", "a=c"], ["file://missing"]])
def test_a_bad_rename_is_refused(perfdelta, renames):
    assert "--rename" in perfdelta("diff", *(f"--rename={r}" for r in renames), status=2).stderr


def test_long_names_are_shortened_only_on_a_terminal(perfdelta):
    name = "ns::table<std::pair<std::basic_string<char, traits>, std::vector<int, alloc>>>::insert"
    write_profile(NEW, {name: 1})
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
    for options, shown in ([], "ns::table<std::pair<...>>::insert"), (["-t", ";"], name):
        subprocess.run([BINARY, "report", "-q", "--no-pager", "-s", "sym", *options],
                       stdout=theirs, check=True)
        text = b""
        while b"\n" not in text:
            text += os.read(ours, 4096)
        assert shown in text.decode()
    os.close(ours)
    os.close(theirs)
    assert name in perfdelta("report").stdout


def test_a_side_that_never_ran_a_library_says_nothing_of_its_build(perfdelta, compile_c):
    lib = compile_c(PROGRAM, "lib.so", "-shared", "-fPIC", f"-Wl,--build-id=0x{ID.hex()}")
    helper = offset_of(lib, "helper")
    tool("strip", lib)
    old, new = Recording().run({"f": 1}), Recording().run({"f": 1})
    for rec in old, new:
        rec.mmap2(lib, BASE, 0x10000)
    new.sample(BASE + helper)
    new.build_id(lib, ID)
    assert set(perfdelta.diff(old.write(OLD), new.write(NEW)).rows()) == {"f", f"0x{helper:016x}"}
