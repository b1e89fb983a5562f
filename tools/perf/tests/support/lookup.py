# SPDX-License-Identifier: GPL-2.0
"""Fixtures that ask the program for the names at some addresses. PYTEST_DONT_REWRITE"""
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from perfabi import Mode
from perfdata import KERNEL_START, Recording

BASE = 0x10000000
ID, OTHER_ID = bytes(range(1, 21)), bytes(range(2, 22))
MODULE_START = 0xffffffffc0100000
PROGRAM = "static int __attribute__((noinline)) helper(int x) { return x * x; }\n" \
          "int main(int argc, char **argv) { return helper(argc); }\n"


def tool(*command, stdin=None, cwd=None):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, text=True,
                          check=True).stdout


def file_offset(path, address):
    for fields in re.findall(r"LOAD +(\w+) +(\w+) +\w+ +(\w+)", tool("readelf", "-lW", path)):
        offset, start, size = (int(field, 16) for field in fields)
        if start <= address < start + size:
            return address - start + offset
    raise KeyError(address)


def offset_of(path, name):
    address = re.search(rf"^(\w+) . {name}$", tool("nm", path), re.M)[1]
    return file_offset(path, int(address, 16))


class Names(list):
    """The name at each address, or None where there is none."""
    warnings = ""


@pytest.fixture
def names(perfdelta):
    def look_up(rec, addresses, *options, mode=Mode.USER):
        for number, address in enumerate(addresses):
            rec.sample(address, mode=mode, cpu=number)
        result = perfdelta.report(rec.write(), *options, sort="cpu,symbol")
        rows = sorted((int(cpu), name) for cpu, name in result.rows())
        found = Names(None if re.match(r"0x|\[unknown", name) else name for _, name in rows)
        found.warnings = result.stderr
        return found
    return look_up


@pytest.fixture
def file_names(names):
    def look_up(path, offsets, *options, build_id=None):
        rec = Recording()
        rec.mmap2(Path(path).absolute(), BASE, 0x10000000, build_id=build_id)
        return names(rec, [BASE + offset for offset in offsets], *options)
    return look_up


@pytest.fixture
def kernel_names(names):
    def look_up(addresses, *options, start=KERNEL_START):
        rec = Recording()
        rec.kernel_mmap(start=start)
        rec.kernel_mmap("/lib/modules/6.1/snd-pcm.ko", MODULE_START, 0x4000)
        rec.build_id("[kernel.kallsyms]", ID, Mode.KERNEL)
        return names(rec, addresses, *options, mode=Mode.KERNEL)
    return look_up
