# SPDX-License-Identifier: GPL-2.0
"""Small programs to build, and recordings with one sample on each of their instructions."""
import re
from pathlib import Path

import pytest

from lookup import BASE, tool
from perfabi import Sample
from perfdata import Event, Recording

MIX = """\
static HINT unsigned long mix(unsigned long x)
{
    x *= 0x9e3779b97f4a7c15;
    x ^= x >> 29;
    return x * 77 + 5;
}
"""
WORK = """\
volatile unsigned long sink;
__attribute__((noinline)) void work(int n)
{
    for (int i = 0; i < n; i++)
        sink = mix(sink);
}
"""
MAIN = """\
int main(int argc, char **argv)
{
    work(argc);
    return 0;
}
"""
PROGRAM = MIX + WORK + MAIN
APART, INLINED = "-DHINT=__attribute__((noinline))", "-DHINT=inline __attribute__((always_inline))"


def build(folder, files, *flags, compiler="gcc"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    units = [name for name in files if not name.endswith(".h")]
    tool(compiler, "-O1", "-g", "-pie", "-fPIE", "-Wl,--build-id", *flags, *units, "-o", "app",
         cwd=folder)
    return Path(folder, "app").absolute()


def addresses(program, functions):
    """These are file offsets too, as the programs are position-independent."""
    found, wanted = [], False
    for line in tool("objdump", "-dC", "--no-show-raw-insn", program).splitlines():
        if header := re.fullmatch(r"\w+ <(.*)>:", line):
            wanted = re.search(functions, header[1])
        elif wanted and re.match(r" +\w+:\t(?!.*(nop|xchg +%ax|int3))", line):
            found.append(int(line.split(":")[0], 16))
    assert found
    return found


def sample(program, functions="mix|work"):
    rec = Recording()
    build_id = re.search(r"Build ID: (\w+)", tool("readelf", "-n", program))[1]
    rec.mmap2(program, BASE, 0x1000000, build_id=bytes.fromhex(build_id))
    for address in addresses(program, functions):
        rec.sample(BASE + address)
    return rec.write(f"{program}.data")


def runs_with_stacks(folder, source, stacks):
    """Builds `source`, and writes five equal recordings with the counts of `stacks`."""
    # Unwind tables would show gaps in these made-up chains.
    program = build(folder, {"app.c": source}, "-fno-asynchronous-unwind-tables")
    symbols = re.findall(r"(\w+) T (\w+)", tool("nm", program))
    headers = tool("readelf", "-lnW", program)
    offset, address = re.search(r"LOAD +(\w+) (\w+) .* R E", headers).groups()
    bias = BASE + int(offset, 16) - int(address, 16)
    made = Recording(Event("cycles", sample_type=Event().sample_type | Sample.CALLCHAIN))
    made.mmap2(program, BASE, 0x1000000,
               build_id=bytes.fromhex(re.search(r"Build ID: (\w+)", headers)[1]))
    starts = {name: bias + int(start, 16) for start, name in symbols}
    for stack, count in stacks.items():
        chain = [starts[name] + 1 for name in reversed(stack.split(";"))]
        made.sample(chain[0], count=count, callchain=[2 ** 64 - 512, *chain])
    return [made.write(f"{folder}-{run}.data") for run in range(5)]


def compress_sections(path, method):
    if method not in tool("objcopy", "--help"):
        pytest.skip(f"objcopy has no {method}")
    tool("objcopy", f"--compress-debug-sections={method}", path)
