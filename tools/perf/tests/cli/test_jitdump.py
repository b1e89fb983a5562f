# SPDX-License-Identifier: GPL-2.0
"""Names and source lines from the jit-PID.dump that a recording maps."""
import os
import struct
import time
from pathlib import Path

import pytest

from perfabi import Flag
from perfdata import PID, Event, Recording

CODE = 0x7f0000000000
NAME = f"jit-{PID}.dump"
USE_CLOCKID, CLOCKID_OFFSET = 1 << 25, 92


class Dump:
    def __init__(self, order="<", flags=0):
        self.order, self.index = order, 0
        self.data = self.pack("6I2Q", 0x4A695444, 1, 48, 62, 0, PID, 0, flags) + bytes(8)

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def record(self, kind, time, body):
        body += bytes(-len(body) % 8)
        self.data += self.pack("IIQ", kind, 16 + len(body), time) + body
        return self

    def load(self, name, at=0, time=10, size=256):
        self.index += 1
        fields = self.pack("II4Q", PID, PID, CODE + at, CODE + at, size, self.index)
        return self.record(0, time, fields + name.encode() + bytes(1 + size))

    def move(self, index, to, time):
        return self.record(1, time, self.pack("II5Q", PID, PID, CODE + to, 0, CODE + to, 0, index))

    def lines(self, at, *entries):
        return self.record(2, 0, self.pack("QQ", CODE + at, len(entries)) + b"".join(
            self.pack("QII", CODE + at + position, line, 0) + file + b"\0"
            for position, file, line in entries))

    def write(self, path=NAME):
        Path(path).write_bytes(self.data)


class Monotonic(Recording):
    def __init__(self, **options):
        super().__init__(Event(flags=Flag.SAMPLE_ID_ALL | USE_CLOCKID), **options)

    def attr(self, event):
        data = bytearray(super().attr(event))
        data[CLOCKID_OFFSET:CLOCKID_OFFSET + 4] = self.pack("I", time.CLOCK_MONOTONIC)
        return bytes(data)


def start(kind=Monotonic, folder=None, **options):
    recording = kind(**options)
    recording.mmap2(Path(folder or Path.cwd(), NAME), 0x1000, 0x1000, time=1)
    recording.mmap2("//anon", CODE, 1 << 28, time=2)
    return recording


def sample(recording, *samples, path="perf.data"):
    for at, when in samples:
        recording.sample(CODE + at, time=when)
    recording.write(path)
    return path


def named(result):
    return {name: count for name, count in result.samples().items() if name != "[unknown]"}


@pytest.mark.parametrize("order", "<>")
def test_code_is_named_by_its_time(perfdelta, order):
    dump = Dump(order).load("first").record(9, 11, b"unknown").load("second", 128, time=100)
    dump.move(1, 4096, time=200).write()
    path = sample(start(big_endian=order == ">"), (130, 99), (130, 100), (130, 300), (4100, 200))
    result = perfdelta.report(path)
    assert (result.samples(), result.stderr) == ({"first": 2, "second": 2}, "")
    assert [line.split()[-1] for line in perfdelta(
        "script", "-i", path, "-F", "ip,sym").stdout.splitlines()] == [
            "first", "second", "first", "second"]
    perfdelta("convert", "-o", "stored.pb.gz", path)
    assert perfdelta.report("stored.pb.gz").samples() == result.samples()


def test_code_stays_when_its_memory_is_mapped_again_but_not_under_a_file(perfdelta):
    Dump().load("kept").write()
    recording = start()
    recording.mmap2("//anon", CODE, 4096, time=20)
    recording.mmap2("/missing/lib.so", CODE, 4096, time=40)
    assert named(perfdelta.report(sample(recording, (0, 30), (0, 50)))) == {"kept": 1}


def test_a_child_has_the_code_of_the_time_of_its_fork(perfdelta):
    Dump().load("before").load("after", time=100).write()
    recording = start()
    recording.fork(PID + 1, time=50)
    recording.sample(CODE, pid=PID + 1, time=200)
    assert perfdelta.report(sample(recording)).samples() == {"before": 1}


@pytest.mark.parametrize("kind, flags", [(Recording, 0), (Monotonic, 1)])
def test_on_another_clock_only_unambiguous_code_is_named(perfdelta, kind, flags):
    dump = Dump(flags=flags).load("first").load("second", 128, time=100)
    dump.load("alone", 4096, time=999).load("alone", 4096, time=9999).write()
    result = perfdelta.report(sample(start(kind), (130, 50), (4100, 60)))
    assert named(result) == {"alone": 1}
    assert "50.00% of the samples" in result.stderr and "record with -k mono" in result.stderr


@pytest.mark.parametrize("shift", [0, 64])
def test_source_lines_with_or_without_the_size_of_an_elf_header(perfdelta, shift):
    dump = Dump().lines(0, (shift, b"a.js", 3), (shift + 100, b"\xff", 4))
    dump.lines(4096, (shift + 8, b"b.js", 7)).load("f").load("g", 4096).write()
    path = sample(start(), (99, 20), (100, 21), (255, 22), (4104, 23))
    assert perfdelta.report(path, sort="srcline").samples() == {
        "a.js:3": 1, "a.js:4": 2, "b.js:7": 1}
    assert perfdelta("script", "-i", path, "-F", "ip,sym,srcline").stdout.count("a.js:4") == 2


def test_a_file_name_that_node_has_garbled_comes_from_the_function(perfdelta):
    garbled = b"\x18\xfd\x02\0\0\0\0\0\x80\x11\x22"
    dump = Dump().lines(0, (64, garbled, 3), (80, garbled, 4))
    dump.load("JS:*f /srv/app.js:3:1").write()
    assert perfdelta.report(sample(start(), (16, 20)), sort="srcline").samples() == {"app.js:4": 1}


@pytest.mark.parametrize("cut", [1, 300, 310])
def test_a_dump_that_was_cut_short_keeps_its_whole_records(perfdelta, cut):
    Path(NAME).write_bytes(Dump().load("whole").load("cut", 4096).data[:-cut])
    result = perfdelta.report(sample(start(), (0, 20), (4096, 21)))
    assert named(result) == {"whole": 1} and f"{NAME} lists no code" in result.stderr


@pytest.mark.parametrize("data, cause", [
    (None, "put that dump beside the recording"), (b"", "does not begin with a jitdump's header"),
    (Dump().data + struct.pack("<IIQ", 0, 8, 1), "record size 8"),
    (Dump().record(0, 1, b"short").data, "is damaged")],
    ids=["missing", "empty", "size", "short"])
def test_a_dump_that_cannot_be_read_is_explained(perfdelta, data, cause):
    if data is not None:
        Path(NAME).write_bytes(data)
    result = perfdelta.report(sample(start(), (0, 20)))
    assert not named(result) and NAME in result.stderr and cause in result.stderr


def test_the_map_names_what_the_dump_does_not(perfdelta):
    Dump().load("dumped").write()
    Path(f"perf-{PID}.map").write_text(f"{CODE:x} 2000 mapped\n")
    result = perfdelta.report(sample(start(), (0, 20), (4096, 21)), "--symbol-path=.")
    assert result.samples() == {"dumped": 1, "mapped": 1}


def test_each_moved_recording_has_its_dump_beside_it(perfdelta):
    for side, at in ("old", 0), ("new", 4096):
        os.mkdir(side)
        Dump().load("parse", at).write(f"{side}/{NAME}")
        sample(start(folder="/gone"), (at, 20), path=f"{side}/perf.data")
    result = perfdelta.diff("old/perf.data", "new/perf.data")
    assert result.samples(0) == result.samples(1) == {"parse": 1}


def test_a_dump_that_a_later_process_has_written_is_not_trusted(perfdelta):
    Dump().load("other").write()
    recording = start()
    recording.exit(time=30)
    path = sample(recording, (0, 20))
    os.utime(NAME, (time.time() + 5,) * 2)
    result = perfdelta.report(path)
    assert not named(result) and "was written after the recording" in result.stderr
    assert perfdelta.report(path, "--trust-binaries").samples() == {"other": 1}
