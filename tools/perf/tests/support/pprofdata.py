# SPDX-License-Identifier: GPL-2.0
"""Writes pprof profiles as other tools do, and reads the fields that we add."""
import gzip
import struct
from pathlib import Path

CPU = [("samples", "count"), ("cpu", "nanoseconds")]


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(tag, value):
    if isinstance(value, int):
        return varint(tag << 3) + varint(value)
    if isinstance(value, float):
        return varint(tag << 3 | 1) + struct.pack("<d", value)
    return varint(tag << 3 | 2) + varint(len(value)) + value


def message(*fields):
    return b"".join(field(tag, value) for tag, value in fields)


def take_varint(stream):
    byte = next(stream)
    return byte if byte < 128 else byte & 127 | take_varint(stream) << 7


def parse(data):
    """The reverse of message(), as {tag: [values]}."""
    stream, fields = iter(data), {}
    while stream.__length_hint__():
        tag, kind = divmod(take_varint(stream), 8)
        value = 8 if kind == 1 else take_varint(stream)
        if kind:
            value = bytes(next(stream) for _ in range(value))
        fields.setdefault(tag, []).append(struct.unpack("<d", value)[0] if kind == 1 else value)
    return fields


def pprof(samples, types=CPU, extra=b"", path="in.pb"):
    """samples is {"leaf caller": values}; "inner@outer" is an inlined function."""
    strings, parts, ids = {"": 0}, [], {}

    def text(string):
        return strings.setdefault(string, len(strings))

    def function(name):
        if name not in strings:
            parts.append((5, message((1, text(name)), (2, text(name)), (4, text("a.go")))))
        return text(name)

    def location(frame):
        if frame not in ids:
            ids[frame] = 1000 + len(ids)
            lines = [(4, message((1, function(name)), (2, 7))) for name in frame.split("@")]
            parts.append((4, message((1, ids[frame]), (2, 9), *lines)))
        return ids[frame]

    parts += [(1, message((1, text(name)), (2, text(unit)))) for name, unit in types]
    parts.append((3, message((1, 9), (5, text("/opt/app")))))
    for stack, values in samples.items():
        parts.append((2, message(*[(1, location(frame)) for frame in stack.split()],
                                 *[(2, value) for value in values])))
    Path(path).write_bytes(message(*parts, *[(6, string.encode()) for string in strings]) + extra)
    return Path(path)


RUN_FIELDS = {"lost_samples": 4, "host": 7, "nr_summed": 8, "first_time": 9, "last_time": 10,
              "wall": 11, "user": 12, "system": 13}
EVENT_FIELDS = {"sampled": 12, "lost": 13, "throttled": 14, "multiplexed": 15, "period_factor": 16,
                "rate": 17}


def stored(path, samples, period, lacks=(), date=0, **coverage):
    """One of our own files, with so many samples of cpu-clock in f."""
    strings = ["", "cpu-clock", "nanoseconds", "samples", "count", "f", coverage.get("host", ""),
               *lacks]
    if "host" in coverage:
        coverage["host"] = 6
    event = message((1, 1), (2, 1), (3, 2), (5, 2), (6, 1), *[
        (tag, float(coverage[name])) for name, tag in EVENT_FIELDS.items() if name in coverage])
    run = message((1, 1), (2, event), *[(6, 7 + i) for i in range(len(lacks))],
                  *[(tag, coverage[name]) for name, tag in RUN_FIELDS.items() if name in coverage])
    sample = message((1, 1), (2, samples), (2, samples * period * coverage.get("period_factor", 1)),
                     (1003, samples * period * ("period_factor" in coverage)))
    Path(path).write_bytes(message(
        (1, message((1, 3), (2, 4))), (1, message((1, 1), (2, 2))), (2, sample),
        (4, message((1, 1), (4, message((1, 1))), (1000, ord(".")))),
        (5, message((1, 1), (2, 5), (3, 5))), *[(6, string.encode()) for string in strings],
        (9, date), (1000, run)))
    return path


def stored_coverage(path, event=0):
    """What a file that we wrote has of the arguments of stored()."""
    profile = parse(gzip.decompress(Path(path).read_bytes()))
    run = parse(profile[1000][0])
    found = {name: fields[tag][0] for name, fields, tag in [
        ("date", profile, 9), *[(name, run, tag) for name, tag in RUN_FIELDS.items()],
        *[(name, parse(run[2][event]), tag) for name, tag in EVENT_FIELDS.items()]]
        if tag in fields}
    if 14 in run:  # The date is only a guess, for other tools.
        del found["date"]
    if "host" in found:
        found["host"] = profile[6][found["host"]].decode()
    return found
