# SPDX-License-Identifier: GPL-2.0
"""Binaries that are damaged, made to do harm, or rewritten while they are read."""
import lzma
import os
import random
import re
import struct
import zlib
from pathlib import Path

import pytest

from lookup import BASE, ID, MODULE_START, offset_of, tool
from perfabi import Mode, Sample
from perfdata import BASIC, Event, Recording
from programs import INLINED, PROGRAM, addresses, build, sample
from tinyelf import TEXT_START, write_elf

pytest_plugins = ["lookup"]

SECTION = struct.Struct("<IIQQQQIIQQ")
TYPE, FLAGS, OFFSET, SIZE = 1, 2, 4, 5
SHT_NOBITS, SHF_COMPRESSED = 8, 0x800
LONGEST_NAME = 64 << 10
MUTANTS = int(os.environ.get("PERFDELTA_MUTANTS", 8))


class Elf:
    """A 64-bit, little-endian file whose section headers may be changed."""

    def __init__(self, path):
        self.path, self.bytes = Path(path), bytearray(Path(path).read_bytes())
        self.table, count, names = struct.unpack_from("<Q12xHH", self.bytes, 40)
        self.sections = [list(SECTION.unpack_from(self.bytes, self.table + i * SECTION.size))
                         for i in range(count)]
        titles = self.bytes[self.sections[names][OFFSET]:]
        self.named = {titles[section[0]:].split(b"\0")[0].decode(): section
                      for section in self.sections}

    def replace(self, name, data, flags=0):
        self.bytes += bytes(-len(self.bytes) % 8)
        self.named[name][FLAGS] |= flags
        self.named[name][OFFSET:SIZE + 1] = len(self.bytes), len(data)
        self.bytes += data
        return self

    def write(self):
        self.bytes += bytes(-len(self.bytes) % 8)
        struct.pack_into("<Q", self.bytes, 40, len(self.bytes))
        struct.pack_into("<H", self.bytes, 60, len(self.sections))
        self.path.write_bytes(self.bytes + b"".join(SECTION.pack(*s) for s in self.sections))


def packed(data, claim=None):
    return struct.pack("<IIQQ", 1, 0, claim or len(data), 1) + zlib.compress(data)


def inlining_program(*flags):
    return build("v", {"app.c": PROGRAM}, INLINED, *flags)


# Headers and tables

def test_sections_that_overlap_are_refused(file_names):
    write_elf(Path("app"), ["work"])
    elf = Elf("app")
    elf.bytes += bytes(1 << 20)
    elf.sections += [[0, 7, 0, 0, 0, (1 << 20) - 4 * i, 0, 0, 4, 0] for i in range(2000)]
    elf.write()
    found = file_names("app", [TEXT_START])
    assert found == [None] and "its sections overlap" in found.warnings


@pytest.mark.parametrize("section, field, value, cause", [
    (".symtab", SIZE, 1 << 40, "symbol table of .* is corrupt"),
    (".symtab", FLAGS, SHF_COMPRESSED, "symbol table of .* is corrupt"),
    (".strtab", OFFSET, 1 << 40, "symbol table of .* is corrupt"),
    (".strtab", FLAGS, SHF_COMPRESSED, "names is compressed")])
def test_unreadable_symbol_table_gets_a_warning(file_names, section, field, value, cause):
    write_elf(Path("app"), ["work"])
    elf = Elf("app")
    elf.named[section][field] = value
    elf.write()
    found = file_names("app", [TEXT_START])
    assert found == [None] and re.search(cause, found.warnings)


def test_name_is_cut_at_the_limit(file_names):
    names = ["a" * LONGEST_NAME, "b" * (LONGEST_NAME + 1), "c" * 3 * LONGEST_NAME, "d"]
    offsets = write_elf(Path("app"), names)
    assert file_names("app", offsets.values()) == [name[:LONGEST_NAME] for name in names]


def test_stubs_do_not_multiply_a_long_name(file_names, compile_c):
    name = "f" * 20000
    lib = compile_c(f"""
        .section .plt.sec, "ax"
        stubs:
        .rept 5000
        jmp *slot(%rip)
        .balign 8
        .endr
        .data
        slot: .quad {name}
        """, "lib.so", "-shared", "-nostdlib", "--target=x86_64-linux-gnu", "-fuse-ld=lld",
                    compiler="clang", language="assembler")
    start = offset_of(lib, "stubs")
    assert file_names(lib, [start, start + 8 * 4999]) == [f"{name}@plt", ".plt.sec"]


def base(number, digits):
    return (base(number // len(digits), digits) if number >= len(digits) else "") + \
        digits[number % len(digits)]


def doubling_cplusplus():
    earlier = [f"S{base(i, '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ')}_E" for i in range(1, 60)]
    return "_Z1fI1AI" + "S0_I" * len(earlier) + "iiE" + "".join(earlier) + "Evv"


def doubling_rust():
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    name, start = "INvC1a1fTuuE", 8
    for _ in range(60):
        name, start = name + "T" + f"B{base(start - 1, digits)}_" * 2 + "E", len(name)
    return f"_R{name}E"


@pytest.mark.parametrize("name", [
    doubling_cplusplus(), doubling_rust(), "_D1fF" + "P" * 60000 + "iZv"],
    ids=["C++", "Rust", "deep D"])
def test_name_that_stands_for_endless_text_stays_mangled(file_names, name):
    write_elf(Path("app"), [name])
    assert file_names("app", [TEXT_START]) == [name]


# Compression

@pytest.mark.parametrize("sections", [
    {".debug_info": packed(bytes(2000), claim=1 << 25)},
    {".debug_info": packed(bytes(15 << 20)), ".debug_str": packed(bytes(15 << 20))}],
    ids=["claimed", "in sum"])
def test_sections_do_not_unpack_to_far_more_than_their_file(perfdelta, sections):
    program = inlining_program()
    data, elf = sample(program), Elf(program)
    for name, content in sections.items():
        elf.replace(name, content, SHF_COMPRESSED)
    elf.write()
    result = perfdelta.report(data, sort="srcline")
    assert list(result.rows()) == ["work"] and "far more than its size" in result.stderr


@pytest.mark.parametrize("padding, name", [(8 << 20, "work"), (24 << 20, None)])
def test_mini_debug_info_does_not_unpack_to_far_more_than_its_size(file_names, compile_c,
                                                                   padding, name):
    app = compile_c("int work(void) { return 1; } int main(void) {}")
    offset = offset_of(app, "work")
    Path("mini").write_bytes(lzma.compress(app.read_bytes() + bytes(padding), preset=0))
    tool("strip", app)
    tool("objcopy", "--add-section", ".gnu_debugdata=mini", app)
    assert file_names(app, [offset]) == [name]


@pytest.mark.parametrize("padding, name", [(8 << 20, "work"), (24 << 20, None)])
def test_module_does_not_unpack_to_far_more_than_its_size(names, compile_c, padding, name):
    built = compile_c(".text\nwork: .zero 8\n", "built", "-r", "-nostdlib",
                      f"-Wl,--build-id=0x{ID.hex()}", language="assembler")
    module = Path("pcm.ko.xz").absolute()
    module.write_bytes(lzma.compress(built.read_bytes() + bytes(padding), preset=0))
    rec = Recording()
    rec.kernel_mmap(str(module), MODULE_START, 0x4000)
    rec.build_id(module, ID, Mode.KERNEL)
    assert names(rec, [MODULE_START], mode=Mode.KERNEL) == [name]


# DWARF

UNIT, BLOCK, LINKED_BLOCK, FUNCTION, CALL, RANGED, NAMED, BY_RANGES = range(1, 9)
ABBREVIATIONS = bytes([
    UNIT, 0x11, 1, 0x11, 0x01, 0x12, 0x07, 0, 0,  # low_pc, high_pc
    BLOCK, 0x0b, 1, 0, 0,
    LINKED_BLOCK, 0x0b, 1, 0x01, 0x13, 0, 0,  # sibling
    FUNCTION, 0x2e, 1, 0x11, 0x01, 0x12, 0x07, 0, 0,  # low_pc, high_pc
    CALL, 0x1d, 0, 0x11, 0x01, 0x12, 0x07, 0x31, 0x13, 0, 0,  # and abstract_origin
    RANGED, 0x2e, 0, 0x55, 0x17, 0, 0,  # ranges
    NAMED, 0x2e, 0, 0x03, 0x0e, 0, 0,  # name, in .debug_str
    BY_RANGES, 0x11, 0, 0x55, 0x17, 0, 0,  # ranges
    0])
ALL_CODE = struct.pack("<QQ", 1, 1 << 20)
FIRST_CHILD = 12 + len(ALL_CODE)
LONG_LIST = b"".join(struct.pack("<QQ", 2 * i + 1, 2 * i + 2) for i in range(1000)) + bytes(16)


def unit_of(entry):
    return struct.pack("<IHIB", 7 + len(entry), 4, 0, 8) + entry


def unit(children):
    return unit_of(bytes([UNIT]) + ALL_CODE + children + b"\0")


def call_of(origin):
    return bytes([FUNCTION]) + ALL_CODE + bytes([CALL]) + ALL_CODE + struct.pack("<IB", origin, 0)


def siblings_among_children(depth):
    return b"".join(struct.pack("<BI", LINKED_BLOCK, FIRST_CHILD + 5 * (i + 1))
                    for i in range(depth)) + bytes([BLOCK]) + bytes(depth + 1)


@pytest.fixture
def with_dwarf(perfdelta):
    """The report of a program that has these contents in its .debug_ sections."""
    def report(**sections):
        program = inlining_program("-gdwarf-4", "-ffunction-sections")
        data, elf = sample(program), Elf(program)
        for topic, content in dict(sections, abbrev=ABBREVIATIONS, aranges=b"").items():
            elf.replace(f".debug_{topic}", content)
        elf.write()
        return perfdelta.report(data, "--inline")
    return report


@pytest.mark.parametrize("info, cause", [
    (unit(bytes([BLOCK]) * 500000 + bytes(500000)), "nest too deeply"),
    (unit(siblings_among_children(60)), "entries overlap"),
    (unit(struct.pack("<BI", RANGED, 0) * 100000), "functions have too many ranges"),
    (unit_of(struct.pack("<BI", BY_RANGES, 0)) * 20000, "units have too many ranges")],
    ids=["depth", "siblings", "ranges of functions", "ranges of units"])
def test_entries_that_multiply_the_work_are_called_corrupt(with_dwarf, info, cause):
    result = with_dwarf(info=info, ranges=LONG_LIST)
    assert list(result.rows()) == ["work"] and cause in result.stderr


def test_call_that_is_its_own_origin_has_no_name(with_dwarf):
    result = with_dwarf(info=unit(call_of(FIRST_CHILD + 1 + len(ALL_CODE))))
    assert list(result.rows()) == ["{unnamed}::{unnamed}"]


def test_last_string_ends_with_its_section(with_dwarf):
    result = with_dwarf(info=unit(struct.pack("<BI", NAMED, 0) + call_of(FIRST_CHILD)),
                        str=b"unended!")
    assert list(result.rows()) == ["unended"]


def test_dwo_does_not_lead_on_to_a_fifo(perfdelta):
    data = sample(inlining_program("-gsplit-dwarf"))
    dwo, = Path("v").glob("*.dwo")
    os.mkfifo("fifo")
    Path("link").write_bytes(bytes(Path("fifo").absolute()) + b"\0" + ID)
    tool("objcopy", "--add-section", ".gnu_debugaltlink.dwo=link", dwo)
    assert f"{dwo.name} is missing, unreadable" in perfdelta.report(data, "--inline").stderr


# Files that shrink

@pytest.fixture
def shrink_after(compile_c, monkeypatch):
    """Has the program empty a file as soon as it has called a function of libdw."""
    def arrange(function, path):
        shim = compile_c(f"""
            #include <dlfcn.h>
            #include <unistd.h>
            long {function}(long a, long b, long c) {{
                long (*real)(long, long, long) = dlsym(RTLD_NEXT, "{function}");
                long result = real(a, b, c);
                return truncate("{Path(path).absolute()}", 0) ?: result;
            }}""", "shim.so", "-D_GNU_SOURCE", "-shared", "-fPIC", "-ldl")
        monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0")
        monkeypatch.setenv("LD_PRELOAD", str(shim))
    return arrange


def test_binary_that_shrinks_while_it_is_read_gets_a_warning(file_names, shrink_after):
    write_elf(Path("app"), ["work"])
    shrink_after("dwelf_elf_gnu_build_id", "app")
    found = file_names("app", [TEXT_START])
    assert found == [None] and "changed while it was being read" in found.warnings


@pytest.mark.parametrize("flag, pattern", [("-g", "app"), ("-gsplit-dwarf", "*.dwo")])
def test_debug_information_outlasts_its_file(perfdelta, shrink_after, flag, pattern):
    data = sample(inlining_program(flag))
    path, = Path("v").glob(pattern)
    shrink_after("dwarf_child", path)
    assert set(perfdelta.report(data, "--inline").rows()) == {"mix", "work"}
    assert not path.stat().st_size


# Random damage. PERFDELTA_MUTANTS sets the number of copies.

def with_stack_dumps(program):
    """Each instruction gets a sample, whose stack holds the addresses of others."""
    places = [BASE + address for address in addresses(program, "work|main|plt")]
    parts = Sample.CALLCHAIN | Sample.REGS_USER | Sample.STACK_USER
    rec = Recording(Event(sample_type=BASIC | parts, regs_user=0x1c0), arch="x86_64")
    rec.mmap2(program, BASE, 0x1000000)
    for place in places:
        rec.sample(place, callchain=[], regs_user=[0x7010, 0x7000, place],
                   stack_user=rec.words(*places[:16]))
    return rec.write(), len(places)


def mutate(elf, dice):
    parts = [(0, 64), (64, 56 * 8), (elf.table, SECTION.size * len(elf.sections))] * 2
    parts += [section[OFFSET:SIZE + 1] for name, section in elf.named.items()
              if re.match(r"\.(z?debug|eh_frame|plt|rela|symtab|dyns|text|note|shstr)", name)
              and section[SIZE] and section[TYPE] != SHT_NOBITS]
    mutant = bytearray(elf.bytes)
    for start, size in dice.sample(parts, dice.randint(1, 2)):
        for _ in range(dice.randint(1, 6)):
            at = start + dice.randrange(size)
            mutant[at] = dice.choice([0, 0xff, dice.randrange(256), mutant[at] ^ 1,
                                      mutant[at] ^ 1 << dice.randrange(8)])
    return mutant


@pytest.mark.parametrize("flags, pattern", [
    ("-gdwarf-4 -O2 -fno-asynchronous-unwind-tables", "app"), ("-gdwarf-5 -O2", "app"),
    ("-gz", "app"), ("-gsplit-dwarf", "app"), ("-gsplit-dwarf", "*.dwo")])
def test_no_sample_is_lost_to_random_damage(perfdelta, monkeypatch, flags, pattern):
    # libelf loses the sections that it has read if it must then search the file for .eh_frame.
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    source = "#include <stdio.h>\n" + PROGRAM.replace("return 0", "return puts(*argv)")
    program = build("v", {"app.c": source}, INLINED, *flags.split())
    data, count = with_stack_dumps(program)
    elf = Elf(*Path("v").glob(pattern))
    for seed in range(MUTANTS):
        elf.path.write_bytes(mutate(elf, random.Random(f"{flags} {seed}")))
        result = perfdelta.report(data, "--inline", "--children", "--trust-binaries",
                                  sort="symbol,srcline")
        assert sum(result.samples().values()) == count, seed
        assert perfdelta("annotate", "work", data, "--inline", "--trust-binaries",
                         status=None).status in (0, 2), seed
