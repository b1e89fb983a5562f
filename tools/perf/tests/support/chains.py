# SPDX-License-Identifier: GPL-2.0
"""The parts of a recording with call chains."""
from perfabi import Mode, Sample
from perfdata import BASIC, KERNEL_START, Event, Recording

CONTEXT_USER_DEFERRED = 2**64 - 640
CALLCHAIN_DEFERRED = 22
SYSCALL, READ = KERNEL_START + 0x100, KERNEL_START + 0x200


def program(big_endian=False, parts=Sample.CALLCHAIN, **event):
    """A recording, and an address within each of its functions."""
    rec = Recording(Event(sample_type=BASIC | parts, **event), big_endian=big_endian)
    rec.comm("app")
    rec.kernel_mmap()
    starts = rec.map_functions(["main", "outer", "inner", "leaf"])
    return rec, *(start + 4 for start in starts.values())


def late_chain(rec, cookie, chain, **where):
    rec.side_band(CALLCHAIN_DEFERRED, rec.words(cookie, len(chain), *chain), Mode.USER, **where)
