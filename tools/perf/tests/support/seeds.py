# SPDX-License-Identifier: GPL-2.0
"""Keeps what the tests give the program, in a folder for each target of fuzz/targets.c."""
import hashlib
import os
import re
from pathlib import Path

# A target's inputs grow to the size of its largest seed, and small ones run faster.
LARGEST_FILE, LARGEST_RECORDING, LARGEST_OTHER = 32 << 10, 16 << 10, 4 << 10
MAGICS = (b"PERFILE2", b"2ELIFREP", b"PERFFILE")
NAMED_BY_SUFFIX = ("perf-script", "cpuprofile", "speedscope", "callgrind", "bpftrace")


def target_of(name, data, words):
    if data.startswith(MAGICS):
        return "perf-pipe" if 16 in (data[8:9] + data[15:16]) else "perf-file"
    for target, fits in [
            ("list", any(word.endswith(name) and "file://" in word for word in words)),
            ("config", name.endswith("config")),
            ("jit-map", name.endswith(".map")),
            ("jitdump", name.startswith("jit-") and name.endswith(".dump")),
            *[(suffix, f".{suffix}" in name) for suffix in NAMED_BY_SUFFIX],
            ("kallsyms", re.match(rb"\s*[0-9a-f]{16} \w ", data)),
            ("pprof", ".pb" in name),
            ("folded", name == "-" or name.endswith(".folded"))]:
        if fits:
            return target
    return None


def small_files(*folders):
    return [(path.name, path.read_bytes()) for folder in folders for path in folder.rglob("*")
            if path.is_file() and os.access(path, os.R_OK) and path.stat().st_size <= LARGEST_FILE]


def keep(folder, words, stdin):
    """Call it before each run. A recording is also kept with each binary that it mentions."""
    files = small_files(Path(), Path.home()) + [("-", stdin)]
    seeds = [(target_of(name, data, words), data) for name, data in files]
    joint = "unwind" if "test_unwind" in os.environ["PYTEST_CURRENT_TEST"] else "elf"
    seeds += [(joint, recording + data) for target, recording in seeds if target == "perf-file"
              for name, data in files
              if data.startswith(b"\x7fELF") and os.fsencode(f"/{name}\0") in recording]
    seeds.append(("options", os.fsencode("\n".join(re.sub("^/.*/", "", word) for word in words))))

    for target, data in seeds:
        if target != joint:
            data = data[:LARGEST_RECORDING if data.startswith(MAGICS) else LARGEST_OTHER]
        if target and data:
            path = Path(folder, target, hashlib.sha1(data).hexdigest())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
