# SPDX-License-Identifier: GPL-2.0
"""Stacks from DWARF stack dumps: made by hand for both processors, and of real programs."""
import platform
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from folding import CUT, stacks_of
from perfabi import CONTEXT_KERNEL, CONTEXT_USER, Mode, Sample
from perfdata import BASIC, KERNEL_START, Event, Recording
from programs import compress_sections

BASE, JIT, SP = 0x550000000000, 0x7e0000000000, 0x7ffd00000000
X86_REGS = "ax bx cx dx si di fp sp pc flags cs ss r8 r9 r10 r11 r12 r13 r14 r15".split()
ARM_REGS = [f"x{number}" for number in range(29)] + ["fp", "lr", "sp", "pc"]

# A function's name and its CFI. Each has 16 bytes of code, and no instruction matters.
X86 = {
    "start": "undefined rip",
    "main": "def_cfa_offset 16",
    "leaf": "",
    "framed": "def_cfa rbp, 16; offset rbp, -16",
    "saver": "def_cfa_offset 24; offset rbx, -16; offset rbp, -24",
    "by_rbx": "def_cfa rbx, 8",
    "popped": "offset rbp, -16",
    "realigned": "escape 0x0f, 3, 0x76, 0x78, 0x06",  # The CFA is saved at rbp - 8.
    "restorer": "signal_frame; def_cfa_offset 16; offset rip, -16",
    "stuck": "def_cfa_offset 0; offset rip, 0",
    "endless": "signal_frame; def_cfa_offset 0; offset rip, 0",
    "bare": None,
}
ARM = {
    "start": "undefined x30",
    "main": "def_cfa_offset 32; offset x29, -32; offset x30, -24",
    "leaf": "",
    "signed": "negate_ra_state; def_cfa_offset 16; offset x29, -16; offset x30, -8",
    "bare": None,
    "__kernel_rt_sigreturn": None,
}


class Process:
    """Links `functions` for `arch`, and writes samples of it. A name stands for an address."""

    def __init__(self, arch, functions, section=".eh_frame", recorded_arch=None, more=""):
        if not (shutil.which("clang") and shutil.which("ld.lld")):
            pytest.skip("clang and lld are not installed")
        self.regs, mask = (X86_REGS, 0xff0fff) if arch == "x86_64" else (ARM_REGS, 2**33 - 1)
        self.path = Path("app").resolve()
        self.addresses = {name: BASE + 0x1000 + 16 * i + 4 for i, name in enumerate(functions)}
        source = f".cfi_sections {section}\n.text\n"
        for name, cfi in functions.items():
            steps = [] if cfi is None else ["startproc", *filter(None, cfi.split("; ")), "endproc"]
            lines = [f".cfi_{step}" for step in steps]
            lines.insert(-1, ".zero 16")
            source += "\n".join([f".type {name}, %function\n{name}:", *lines,
                                 f".size {name}, 16\n"])
        subprocess.run(["clang", f"--target={arch}-linux-gnu", "-fuse-ld=lld", "-nostdlib",
                        "-shared", "-Wl,-z,separate-code,-z,max-page-size=4096,--build-id=0x" +
                        "ab" * 20, "-x", "assembler", "-", "-o", self.path],
                       input=(source + more).encode(), check=True)
        parts = Sample.CALLCHAIN | Sample.REGS_USER | Sample.STACK_USER
        self.rec = Recording(Event(sample_type=BASIC | parts, regs_user=mask),
                             big_endian=arch.endswith("_be"), arch=recorded_arch or arch)
        self.rec.kernel_mmap()
        self.rec.mmap2(self.path, BASE, 0x2000)
        self.rec.build_id(self.path, b"\xab" * 20)
        self.rec.mmap2("//anon", JIT, 0x1000)

    def values(self, words):
        return [self.addresses.get(word, word) for word in words]

    def sample(self, pc, stack, ip=None, callchain=(), mode=Mode.USER, **regs):
        regs = dict(regs, pc=pc, sp=SP)
        self.rec.sample(ip or self.addresses.get(pc, pc), mode=mode,
                        callchain=self.values(callchain),
                        regs_user=self.values(regs.get(name, 0) for name in self.regs),
                        stack_user=self.rec.words(*self.values(stack)))

    def stack(self, perfdelta):
        """The one stack, and its warning or None."""
        (stack,), warnings = stacks_of(perfdelta, self.rec.write())
        return stack, "\n".join(warnings) or None


TOP = ["main", 0, "start"]


@pytest.mark.parametrize("section", [".eh_frame", ".debug_frame"])
@pytest.mark.parametrize("pc, stack, regs, expected", [
    ("leaf", TOP, {}, "leaf"),
    ("leaf", ["framed", 0, 0, *TOP], {"fp": SP + 16}, "framed;leaf"),
    ("saver", [SP + 32, 0, "framed", 0, 0, *TOP], {"fp": 1}, "framed;saver"),
    ("saver", [0, SP + 40, "leaf", "by_rbx", 0, *TOP], {"bx": 1}, "by_rbx;leaf;saver"),
    ("popped", ["framed", 0, *TOP], {"fp": SP + 8}, "framed;popped"),
    ("realigned", [SP + 32, 0, 0, *TOP], {"fp": SP + 8}, "realigned"),
    ("bare", [0, 0, *TOP], {"fp": SP + 8}, "bare"),
], ids=["leaf", "cfa in rbp", "saved rbp", "cfa in a saved rbx", "epilogue", "expression",
        "frame pointer"])
def test_x86_frames_are_unwound_to_the_outermost(perfdelta, section, pc, stack, regs, expected):
    process = Process("x86_64", X86, section)
    process.sample(pc, stack, **regs)
    assert process.stack(perfdelta) == ("start;main;" + expected, None)


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_debug_frame_may_be_compressed(perfdelta, method):
    process = Process("x86_64", X86, ".debug_frame")
    compress_sections(process.path, method)
    process.sample("leaf", TOP)
    assert process.stack(perfdelta) == ("start;main;leaf", None)


@pytest.mark.parametrize("arch, functions, stack", [("x86_64", X86, TOP),
                                                    ("aarch64", ARM, [0, "start", 0, 0])])
def test_a_plt_stub_needs_no_cfi(perfdelta, arch, functions, stack):
    process = Process(arch, functions, more='.section .plt, "ax"\n.zero 16\n')
    process.sample(BASE + 0x1000 + 16 * len(functions), stack, lr="main")
    found, warning = process.stack(perfdelta)
    assert (found.split(";")[:-1], warning) == (["start", "main"], None)


def test_the_registers_tell_the_processor_of_an_unfinished_recording(perfdelta):
    process = Process("x86_64", X86)
    process.sample("leaf", TOP)
    path = process.rec.write(finished=False)
    assert stacks_of(perfdelta, path, "--trust-binaries")[0] == {"start;main;leaf": 1}


def test_a_signal_interrupts_at_an_exact_address(perfdelta):
    process = Process("x86_64", X86)
    process.sample("leaf", ["restorer", process.addresses["leaf"] - 4, 0, *TOP])
    assert process.stack(perfdelta) == ("start;main;leaf;restorer;leaf", None)


def test_compiled_code_is_left_by_its_frame_pointer(perfdelta):
    process = Process("x86_64", X86)
    process.sample("leaf", [JIT + 8, SP + 24, JIT + 40, 0, *TOP], fp=SP + 8)
    stack, warning = process.stack(perfdelta)
    assert (stack.split(";")[:2], stack.count(";"), warning) == (["start", "main"], 4, None)


def test_the_kernel_part_comes_from_the_chain(perfdelta):
    process = Process("x86_64", X86)
    process.sample("leaf", TOP, KERNEL_START, [CONTEXT_KERNEL, KERNEL_START, KERNEL_START + 9],
                   Mode.KERNEL)
    assert process.stack(perfdelta)[0].split(";")[:-2] == ["start", "main", "leaf"]


def test_a_user_chain_beside_a_dump_counts_once(perfdelta):
    process = Process("x86_64", X86)
    process.sample("leaf", TOP, callchain=[CONTEXT_USER, "leaf", "main", "start"])
    assert process.stack(perfdelta) == ("start;main;leaf", None)


@pytest.mark.parametrize("stack, expected, cause", [
    (["main", 0], "main;leaf", "dump is too small"),
    ([], "leaf", "could not copy"),
    (["bare", 0, 0], "bare;leaf", "no frame pointer that leads further (all in app)"),
    (["main", 0, 0x1234], "main;leaf", "no known code"),
    (["main", 0, BASE + 8], "main;leaf", "no known code"),
    (["stuck", "stuck"], "stuck;leaf", "no known code"),
])
def test_a_stack_that_stops_early_is_kept_and_its_cause_named(perfdelta, stack, expected, cause):
    process = Process("x86_64", X86)
    process.sample("leaf", stack)
    found, warning = process.stack(perfdelta)
    assert found == f"{CUT};{expected}"
    assert "100.00%" in warning and cause in warning


def test_signal_frames_in_a_circle_come_to_an_end(perfdelta):
    process = Process("x86_64", X86)
    process.sample("endless", ["endless"])
    assert process.stack(perfdelta)[0].startswith(CUT + ";endless;endless")


def test_another_build_of_a_binary_is_not_used(perfdelta):
    process = Process("x86_64", X86)
    process.sample("leaf", TOP)
    process.path.write_bytes(process.path.read_bytes().replace(b"\xab" * 20, b"\xcd" * 20))
    stack, warning = process.stack(perfdelta)
    assert stack.startswith(CUT) and stack.count(";") == 1
    assert "binary is missing (all in app)" in warning and "--symbol-path" in warning


@pytest.mark.parametrize("arch, abi", [("ppc64le", 2), ("x86_64", 1)])
def test_other_processes_get_a_warning_and_no_frames(perfdelta, arch, abi):
    process = Process("x86_64", X86, recorded_arch=arch)
    process.sample("leaf", TOP, ax=0xfeed)
    rec = process.rec
    rec.records[-1] = rec.records[-1].replace(rec.words(2, 0xfeed), rec.words(abi, 0))
    stack, warning = process.stack(perfdelta)
    assert stack == f"{CUT};leaf" and "--call-graph fp" in warning


@pytest.mark.parametrize("arch", ["aarch64", "aarch64_be"])
@pytest.mark.parametrize("section", [".eh_frame", ".debug_frame"])
def test_arm_frames_use_the_link_register_and_may_be_signed(perfdelta, arch, section):
    process = Process(arch, ARM, section)
    process.sample("leaf", [0, process.addresses["main"] | 0x2b << 48, 0, "start", 0, 0],
                   lr="signed")
    assert process.stack(perfdelta) == ("start;main;signed;leaf", None)


def test_an_arm_frame_record_may_lie_anywhere_in_its_frame(perfdelta):
    process = Process("aarch64", ARM)
    process.sample("bare", [SP + 48, "main", 1, 1, 1, 1, 0, "start", 0, 0], fp=SP)
    assert process.stack(perfdelta) == ("start;main;bare", None)


def test_the_link_register_is_of_no_use_above_the_leaf(perfdelta):
    process = Process("aarch64", ARM)
    process.sample("leaf", [0] * 8, lr="leaf")
    assert process.stack(perfdelta)[0] == f"{CUT};leaf;leaf"


def test_an_arm_signal_frame_needs_no_cfi(perfdelta, home):
    process = Process("aarch64", ARM)
    cached = home / ".debug/.build-id/ab" / ("ab" * 19) / "vdso"
    cached.parent.mkdir(parents=True)
    shutil.copy(process.path, cached)
    process.rec.mmap2("[vdso]", BASE, 0x2000, build_id=b"\xab" * 20)
    context = [0] * 39 + [0] * 30 + ["main", SP + 8 * 72, "leaf"]
    process.sample("leaf", context + [0, "start", 0, 0],
                   lr=process.addresses["__kernel_rt_sigreturn"] - 4)
    assert process.stack(perfdelta) == ("start;main;leaf;__kernel_rt_sigreturn;leaf", None)


def test_the_link_register_completes_an_arm_chain(perfdelta):
    process = Process("aarch64", ARM)
    process.rec.events[0].sample_type &= ~Sample.STACK_USER
    process.rec.events[0].regs_user, process.regs = 1 << 30, ["lr"]
    process.sample("leaf", [], callchain=[CONTEXT_USER, "leaf", "start"], lr="main")
    process.sample("main", [], callchain=[CONTEXT_USER, "main", "start"], lr="leaf")
    assert stacks_of(perfdelta, process.rec.write())[0] == {"start;main;leaf": 1, "start;main": 1}


@pytest.mark.parametrize("arch, functions", [("x86_64", X86), ("aarch64", ARM)])
def test_no_sample_is_lost_to_a_random_stack(perfdelta, arch, functions):
    process, rng = Process(arch, functions), random.Random(1)
    words = [*functions, 0, JIT + 8, 2**64 - 1, *range(SP - 16, SP + 128, 12)]
    for _ in range(1000):
        process.sample(rng.choice(list(functions)), rng.choices(words, k=rng.randrange(16)),
                       **{name: rng.choice(words) for name in ("fp", "bx", "lr")})
    assert sum(stacks_of(perfdelta, process.rec.write())[0].values()) == 1000


REAL = r"""
#include <pthread.h>
#include <signal.h>
#include <time.h>
#define FUNCTION __attribute__((noinline)) void
volatile int sink;
FUNCTION ticks(void) {
    struct timespec now;
    for (int i = 0; i < 1000000; i++) clock_gettime(CLOCK_MONOTONIC, &now);
}
FUNCTION handler(int number) { ticks(); sink++; }
FUNCTION realigned(int size) {
    _Alignas(64) char fixed[64];
    char varying[size];
    __asm__ volatile("" : : "r"(fixed), "r"(varying) : "memory");
    raise(SIGUSR1);
    sink++;
}
void *worker(void *unused) { ticks(); return unused; }
int main(int argc, char **argv) {
    pthread_t thread;
    signal(SIGUSR1, handler);
    pthread_create(&thread, 0, worker, 0);
    realigned(argc * 100);
    return pthread_join(thread, 0);
}
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "aarch64"), reason="cannot be unwound")
@pytest.mark.parametrize("flags", [[], ["-fno-asynchronous-unwind-tables", "-fno-unwind-tables"]])
def test_a_real_program_is_unwound_through_signals_and_the_vdso(perfdelta, compile_c, record,
                                                                flags):
    app = compile_c(REAL, "app", "-pthread", "-fomit-frame-pointer", *flags)
    path = record([app], "perf.data", "--call-graph", "dwarf,32768", "-F", "2000")
    ours = {"_start", "main", "realigned", "handler", "worker", "ticks", CUT}
    paths = {tuple(name for name in stack.split(";") if name in ours)
             for stack in stacks_of(perfdelta, path)[0] if "ticks" in stack}
    assert paths == {("_start", "main", "realigned", "handler", "ticks"), ("worker", "ticks")}


def chained(chain, section=".eh_frame"):
    """A recording of one frame-pointer chain, which is given from the running code outward."""
    process = Process("x86_64", X86 | {"outer": X86["framed"]}, section)
    rec = Recording(Event(sample_type=BASIC | Sample.CALLCHAIN), arch="x86_64")
    rec.mmap2(process.path, BASE, 0x2000)
    rec.build_id(process.path, b"\xab" * 20)
    addresses = process.values(chain.split())
    rec.sample(addresses[0], callchain=[CONTEXT_USER, *addresses])
    return rec.write()


@pytest.mark.parametrize("chain, expected", [
    ("framed outer", "outer;framed"),
    ("realigned outer", "outer;realigned"),
    ("bare outer", "outer;bare"),
    ("leaf outer", f"outer;{CUT};leaf"),
    ("framed saver outer", f"outer;{CUT};saver;framed"),
    ("framed saver", f"{CUT};saver;framed"),
    ("leaf", f"{CUT};leaf"),
])
def test_code_without_a_frame_pointer_leaves_a_gap(perfdelta, chain, expected):
    path = chained(chain)
    assert list(stacks_of(perfdelta, path)[0]) == [expected]
    result = perfdelta.report(path, "--children")
    assert result.column("children_samples") == dict.fromkeys(chain.split(), 1)
    assert ("100.00% of the stacks lack a caller" in result.stderr) == (CUT in expected)


def test_gap_does_not_count_for_max_stack(perfdelta):
    result = perfdelta.report(chained("leaf framed outer"), "--children", "--max-stack=2")
    assert set(result.rows()) == {"leaf", "framed"}


def test_debug_frame_is_no_evidence_of_a_gap(perfdelta):
    """Go keeps frame pointers, but describes its frames by the stack pointer."""
    assert list(stacks_of(perfdelta, chained("leaf outer", ".debug_frame"))[0]) == ["outer;leaf"]
