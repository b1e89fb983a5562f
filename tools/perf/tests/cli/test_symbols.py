# SPDX-License-Identifier: GPL-2.0
"""Which name an address gets, and which files may supply it."""
import os
import re
from pathlib import Path

import pytest

from lookup import BASE, ID, MODULE_START, OTHER_ID, PROGRAM, file_offset, offset_of, tool
from perfabi import Mode
from perfdata import KERNEL_START, Recording
from runner import BINARY
from tinyelf import TEXT_START, write_elf

pytest_plugins = ["lookup"]


def cache_entry(home, build_id=ID):
    entry = home / ".debug/.build-id" / build_id[:1].hex() / build_id[1:].hex()
    entry.parent.mkdir(parents=True, exist_ok=True)
    return entry


@pytest.fixture
def jit_names(names):
    def look_up(text, offsets):
        Path("root/tmp").mkdir(parents=True)
        Path("root/tmp/perf-100.map").write_bytes(text)
        rec = Recording()
        rec.mmap2("//anon", BASE, 0x10000)
        return names(rec, [BASE + offset for offset in offsets], "--symfs", "root")
    return look_up


# ELF

@pytest.mark.parametrize("pie", ["-pie", "-no-pie"])
@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
def test_every_linkers_layout_is_understood(file_names, compile_c, linker, pie):
    tool(f"ld.{linker}", "--version")
    app = compile_c(PROGRAM, "app", f"-fuse-ld={linker}", "-fPIE", pie)
    assert file_names(app, [offset_of(app, "main"), offset_of(app, "helper") + 1]) == [
        "main", "helper"]


def test_stripped_library_keeps_its_exports_and_lends_them_to_nobody(file_names, compile_c):
    lib = compile_c(PROGRAM + "int last(void) { return 1; }", "lib.so", "-shared", "-fPIC")
    offsets = [offset_of(lib, name) for name in ("main", "helper", "_fini")]
    tool("strip", lib)
    assert file_names(lib, offsets) == ["main", None, None]


@pytest.mark.parametrize("loser, winner", [
    ("globl sizeless", "weak __w"), ("weak longer", "local __l"), ("local longer", "globl __g"),
    ("globl __longer", "globl _g"), ("globl g", "globl longer")])
@pytest.mark.parametrize("order", [1, -1])
def test_best_alias_wins(file_names, compile_c, loser, winner, order):
    source = ".text\n"
    for binding, name in [loser.split(), winner.split()][::order]:
        size = 0 if name == "sizeless" else 8
        source += f".{binding} {name}\n.type {name}, %function\n.size {name}, {size}\n{name}:\n"
    lib = compile_c(source + ".zero 8\n", "lib.so", "-shared", "-nostdlib", language="assembler")
    name = winner.split()[1]
    assert file_names(lib, [offset_of(lib, name)]) == [name]


def test_labels_end_at_the_next_symbol_their_function_or_their_section(file_names, compile_c):
    lib = compile_c("""
        .text
        first: .zero 16
        outer: .zero 4
        inner: .zero 8
        loop: .zero 4
        .size outer, 16
        .size inner, 4
        .zero 16
        last: .zero 16
        .section .other, "ax"
        .zero 16
        """, "lib.so", "-shared", "-nostdlib", language="assembler")
    start = offset_of(lib, "first")
    assert file_names(lib, [start + at for at in (15, 16, 20, 24, 31, 32, 63, 64)]) == [
        "first", "outer", "inner", "outer", "loop", None, "last", None]


CALLS = "void one(void), two(void); void caller(void) { one(); two(); two(); }"


@pytest.mark.parametrize("flags", [
    "", "-fuse-ld=lld", "-fuse-ld=gold", "-Wl,-z,now", "-Wl,-z,ibtplt", "-m32",
    "-m32 -Wl,-z,ibtplt"])
def test_x86_plt_stubs_are_named_as_objdump_names_them(file_names, compile_c, flags):
    if os.uname().machine != "x86_64":
        pytest.skip("needs an x86 toolchain")
    for linker in re.findall(r"-fuse-ld=(\w+)", flags):
        tool(f"ld.{linker}", "--version")
    source = CALLS + "void *address(void) { return one; }"  # That moves one to .plt.got.
    lib = compile_c(source, "lib.so", "-shared", "-fPIC", "-nostdlib", *flags.split())
    stubs = dict(re.findall(r"^(\w+) <(\w+@plt)>:", tool("objdump", "-d", lib), re.M))
    assert sorted(stubs.values()) == ["one@plt", "two@plt"]
    assert file_names(lib, [file_offset(lib, int(at, 16)) + 5 for at in stubs]) == [*stubs.values()]


@pytest.mark.parametrize("linker", ["lld", "mold"])
@pytest.mark.parametrize("target", ["x86_64", "i386", "aarch64", "armv7a", "thumbv7a"])
def test_code_and_plt_of_any_machine_are_named(file_names, target, linker):
    tool("clang", f"--target={target}-linux-gnu" + "eabi" * target.endswith("v7a"), "-fPIC", "-c",
         "-fno-unwind-tables", "-x", "c", "-", "-o", "lib.o", stdin=CALLS)
    tool(f"ld.{linker}", "-shared", "lib.o", "-o", "lib.so")
    sections = tool("readelf", "-SW", "lib.so")
    found = []
    for section in (".plt", ".text"):
        at, size = re.search(rf" \{section} +PROGBITS +\w+ (\w+) (\w+)", sections).groups()
        found += file_names("lib.so", range(int(at, 16), int(at, 16) + int(size, 16), 4))
    extras = {None, "one$thunk", "two$thunk"} if linker == "mold" else set()
    assert set(found) - extras == {".plt", "one@plt", "two@plt", "caller"}


def test_stub_of_an_ifunc_is_named_after_it(file_names, compile_c):
    lib = compile_c("""
        static int fast(void) { return 1; }
        static void *r(void) { return fast; }
        static int chosen(void) __attribute__((ifunc("r")));
        int caller(void) { return chosen() + 1; }
        """, "lib.so", "-shared", "-fPIC", "-nostdlib")
    at, size = re.search(r" \.plt +PROGBITS +\w+ (\w+) (\w+)", tool("readelf", "-SW", lib)).groups()
    assert file_names(lib, [int(at, 16) + int(size, 16) - 1]) == ["chosen@plt"]


@pytest.mark.parametrize("raw, shown", [
    ("_ZNK2ns3mixEi", "ns::mix"), ("_Z3addIiET_S0_", "add<int>"), ("_Z1fv@@V_1", "f"),
    ("_Z1fv@plt", "f@plt"), ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"),
    ("_RNvCs1234_7mycrate3foo", "mycrate::foo"), ("_D3app4workFiZv", "app.work(int)"),
    ("_Znonsense", "_Znonsense"), ("i", "i")])
def test_names_are_demangled(file_names, raw, shown):
    write_elf(Path("app"), [raw])
    assert file_names("app", [TEXT_START]) == [shown]


# Finding files

@pytest.mark.parametrize("file", ["elf", ""], ids=["folder", "old layout"])
def test_rebuilt_program_is_named_from_the_cache(file_names, home, file):
    write_elf(Path("app"), ["rebuilt"], OTHER_ID)
    write_elf(cache_entry(home) / file, ["recorded"], ID)
    assert file_names("app", [TEXT_START], build_id=ID) == ["recorded"]


def test_cache_may_be_elsewhere(file_names, monkeypatch):
    write_elf(cache_entry(Path("other")) / "elf", ["recorded"], ID)
    monkeypatch.setenv("PERF_BUILDID_DIR", "other/.debug")
    assert file_names("gone", [TEXT_START], build_id=ID) == ["recorded"]


def test_file_with_another_build_id_is_never_used(file_names, home):
    write_elf(Path("app"), ["rebuilt"], OTHER_ID)
    write_elf(cache_entry(home) / "elf", ["spoiled"], OTHER_ID)
    found = file_names("app", [TEXT_START], build_id=ID)
    assert found == [None]
    assert ID.hex() in found.warnings and OTHER_ID.hex() in found.warnings


def test_debug_file_is_found_by_build_id_under_symfs(file_names, compile_c):
    app = compile_c(PROGRAM, "root/bin/app", f"-Wl,--build-id=0x{ID.hex()}")
    offset = offset_of(app, "helper")
    debug = Path(f"root/usr/lib/debug/.build-id/01/{ID[1:].hex()}.debug")
    debug.parent.mkdir(parents=True)
    tool("objcopy", "--only-keep-debug", app, debug)
    tool("strip", app)
    assert file_names("/bin/app", [offset], "--symfs", "root") == ["helper"]


@pytest.mark.parametrize("make, cause", [
    (os.mkfifo, "not a regular file"), (os.mkdir, "not a regular file"),
    (lambda path: Path(path).write_text("#!/bin/sh\n"), "not an ELF file"),
    (lambda path: None, "No such file")])
def test_unusable_file_gets_a_warning(file_names, make, cause):
    make("app")
    found = file_names("app", [TEXT_START])
    assert found == [None] and cause in found.warnings


def test_cut_file_gives_no_wrong_name(file_names):
    write_elf(Path("app"), ["work"], ID)
    whole = Path("app").read_bytes()
    for size in [0, 20, 100, *range(TEXT_START, len(whole), 97)]:
        Path("app").write_bytes(whole[:size])
        assert file_names("app", [TEXT_START]) in ([None], ["work"])


def test_many_libraries_need_few_descriptors(perfdelta):
    rec = Recording()
    for number in range(100):
        rec.run({f"f{number}": 1}, dso=f"lib{number}.so")
    result = perfdelta("-c", 'ulimit -n 30; exec "$0" "$@"', BINARY, "report",
                       "-s", "symbol", "--format=json", "-i", rec.write(), program="sh")
    assert set(result.rows()) == {f"f{number}" for number in range(100)}


def test_vdso_of_another_kernel_comes_only_from_the_cache(names, home):
    def look_up():
        rec = Recording()
        rec.mmap2("[vdso]", BASE, 0x2000)
        rec.build_id("[vdso]", ID)
        return names(rec, [BASE + TEXT_START])

    assert look_up() == [None]
    write_elf(cache_entry(home) / "vdso", ["__vdso_time"], ID)
    assert look_up() == ["__vdso_time"]


# The kernel

def kallsyms(path, start=KERNEL_START, module=MODULE_START):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{0:016x} A fixed_percpu_data\n{start:x} T _text\n" +
                    "".join(f"{start + 0x100 * i:x} t alias{i}\n{start + 0x100 * i:x} t f{i}\n"
                            for i in range(1, 500)) +
                    f"{module + 0x80:x} t pcm_write\t[snd_pcm]\n"
                    f"{module:x} t pcm_read\t[snd_pcm]\n")
    return path


@pytest.mark.parametrize("source", ["cache", "option"])
def test_kernel_of_another_boot_is_relocated(kernel_names, home, source):
    start = KERNEL_START + 0x2a00000
    path = kallsyms(cache_entry(home) / "kallsyms" if source == "cache" else Path("list"))
    addresses = [start + 0x100 * i + at for i in range(1, 500) for at in (0, 0xff)]
    found = kernel_names(addresses + [start + 0x800000], start=start,
                         *["--kallsyms", path] * (source == "option"))
    assert found == [f"f{i}" for i in range(1, 500) for _ in range(2)] + [None]


def test_running_kernel_does_not_name_another(kernel_names):
    found = kernel_names([KERNEL_START + 0x1000])
    assert found == [None] and "--kallsyms" in found.warnings


def test_hidden_kernel_addresses_are_reported(kernel_names):
    Path("list").write_text("0000000000000000 T _text\n0000000000000000 T schedule\n")
    found = kernel_names([KERNEL_START], "--kallsyms", "list")
    assert found == [None] and "every address is zero" in found.warnings


def test_the_last_kernel_symbol_does_not_wrap_round_the_address_space(names):
    top = 2**64 - 0x80
    Path("list").write_text(f"{top - 0x80:x} T _text\n{top:x} T last\n")
    rec = Recording()
    rec.kernel_mmap(start=top - 0x80, size=0xff)
    assert names(rec, [top + 1], "--kallsyms", "list", mode=Mode.KERNEL) == ["last"]


def test_module_that_moved_is_named_only_on_request(kernel_names):
    addresses = [MODULE_START + 0x7f, MODULE_START + 0x80]
    same, moved = kallsyms(Path("same")), kallsyms(Path("moved"), module=MODULE_START + 0x9000)
    assert kernel_names(addresses, "--kallsyms", same) == ["pcm_read", "pcm_write"]
    assert kernel_names(addresses, "--kallsyms", moved) == [None, None]
    assert kernel_names(addresses, "--kallsyms", moved, "-m") == ["pcm_read", "pcm_write"]


def test_bpf_program_is_one_symbol(names):
    rec = Recording()
    rec.ksymbol("bpf_prog_1234_filter", MODULE_START, 0x100)
    assert names(rec, [MODULE_START + 0x42], mode=Mode.KERNEL) == ["bpf_prog_1234_filter"]


# JIT maps

def test_later_jit_entry_wins_where_entries_overlap(jit_names):
    text = (b"10000010 10 buried\n10000000 100 wide\n10000040 10 narrow\n"
            b"10000200 40 first\n10000200 20 Lazy:*second /a b.js:1\n10000300 1")
    assert jit_names(text, [0x10, 0x40, 0x50, 0x100, 0x200, 0x220, 0x300]) == [
        "wide", "narrow", "wide", None, "Lazy:*second /a b.js:1", "first", None]


@pytest.mark.parametrize("text", [
    b"\xef\xbb\xbf100000a0 10 f\r\n\r\n100000b0 10 g\r\n", b"100000a0 10 f\r100000b0 10 g",
    b" 0x00000000100000A0\t0x10  f \n\n0X100000B0 10\tg"])
def test_jit_map_may_be_saved_in_any_way(jit_names, text):
    assert jit_names(text, [0xa0, 0xb0]) == ["f", "g"]


@pytest.mark.parametrize("text, cause", [
    ("10000000 10 f\n".encode("utf-16"), "UTF-16"), (b"x" * (17 << 20), "longer than"),
    (b"hello\n", "START SIZE NAME")], ids=["UTF-16", "long line", "prose"])
def test_unreadable_jit_map_gets_a_warning(jit_names, text, cause):
    found = jit_names(text, [0])
    assert found == [None] and cause in found.warnings
