# SPDX-License-Identifier: GPL-2.0
"""bpftrace's maps of stacks."""
import gzip
import re
from collections import Counter
from pathlib import Path

import pytest

from runner import SHARED

KERNEL = "    vfs_read+142\n    entry_SYSCALL_64_after_hwframe+61\n"
USER = "    read+13\n    operator+(a, b)+7\n    main+40\n"
WHOLE = "main;operator+(a, b);read;entry_SYSCALL_64_after_hwframe_[k];vfs_read_[k]"


def saved(text):
    Path("in.bpftrace").write_bytes(text.encode())
    return "in.bpftrace"


def stacks(perfdelta, path, *options):
    text = perfdelta("report", path, "--format=folded", "--match=exact", *options).stdout
    return {stack: int(count) for stack, count in re.findall(r"(.*) (\d+)\n", text)}


@pytest.mark.parametrize("text", [
    f"Attaching 1 probe...\n^C\n\n@[\n{KERNEL}, \n{USER}, cat]: 3\n",
    f"@[cat, 41, \n{USER}, \n{KERNEL}]: 3",
    f"\ufeff@cpu[\n{KERNEL}, \n{USER}]: 3\n@start[41]: 9\n@total: 5\n".replace("\n", "\r\n\r\n")])
def test_the_kernel_is_innermost_in_any_order_of_keys(perfdelta, text):
    assert stacks(perfdelta, saved(text)) == {WHOLE: 3}


def test_a_text_key_is_the_command(perfdelta):
    path = saved(f"@[, , 7, idle]: 1\n@[, \n{USER}, 8, my app]: 2\n@[\n{KERNEL}, , 9, cat]: 4\n")
    assert perfdelta.report(path, "--no-children", sort="comm,symbol").periods() == {
        ("idle", "[unknown]"): 1, ("my app", "read"): 2, ("cat", "vfs_read"): 4}


def test_offsets_and_addresses_do_not_split_a_row(perfdelta):
    path = saved("@[\n f+1\n 0x7f10\n]: 1\n@[\n\t401136 f+9 (/bin/app)\n\t0x7f20\n]: 2\n")
    assert stacks(perfdelta, path) == {"[unknown];f": 3}


def test_each_map_is_an_event(perfdelta):
    path = saved("@bytes[\n f+1\n]: 70\n\n@calls[\n g+1\n]: 2\n")
    piped = gzip.compress(b"@calls[\n g+5\n]: 3\n@bytes[\n f\n]: 9")
    result = perfdelta.diff(path, "-", stdin=piped)
    assert [result.periods(side, event) for event in (0, 1) for side in (0, 1)] == [
        {"f": 70}, {"f": 9}, {"g": 2}, {"g": 3}]


@pytest.mark.parametrize("text, warning", [
    ("@[\n f\n]: 1\n@[\n g\n", "ends within a stack"),
    ("@[\n f\n]: 2\n@[\n f\n]: 1\n", "printed more than once")])
def test_what_may_be_wrong_is_said(perfdelta, text, warning):
    assert warning in perfdelta.report(saved(text)).stderr


@pytest.mark.parametrize("text, cause", [
    ("@[\n f\n]:\n[0] 3 |@@@|\n", "count()"), ("@[\n f\n]: -4\n", "line 3"),
    ("@[\n f\n", "first stack"), ("@[\n f\n@[\n g\n]: 1\n", "no end"),
    ("@[\n f\n]: 99999999999999999999\n", "2^63")])
def test_bad_maps_are_refused(perfdelta, text, cause):
    assert cause in perfdelta.report(saved(text), status=2).stderr


@pytest.mark.skipif(not (SHARED / "corpus").is_dir(), reason="there is no ../shared/corpus")
@pytest.mark.parametrize("name", ["1", "2"])
def test_public_files_give_the_stacks_that_their_source_expects(perfdelta, name):
    folder, expected = SHARED / "corpus/formats/bpftrace", Counter()
    for line in (folder / f"expected/{name}.orig.folded").read_text().splitlines():
        stack, count = line.rsplit(" ", 1)
        expected[re.sub(r"\+\d+| |;@\[", "", stack)] += int(count)
    found = stacks(perfdelta, folder / f"{name}.trace", "-f")
    # Their source drops the samples with an empty stack, and once takes "@[" for a frame.
    found.pop("[unknown]", None)
    assert {stack.replace("_[k]", ""): count for stack, count in found.items()} == expected
