# SPDX-License-Identifier: GPL-2.0
"""Writes pprof profiles as other tools do."""
from pathlib import Path

CPU = [("samples", "count"), ("cpu", "nanoseconds")]


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    return b"".join(varint(tag << 3) + varint(value) if isinstance(value, int)
                    else varint(tag << 3 | 2) + varint(len(value)) + value for tag, value in fields)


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
