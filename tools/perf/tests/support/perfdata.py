# SPDX-License-Identifier: GPL-2.0
"""Writes perf.data, so that a test builds its own input.

    write_profile("old.data", {"parse": 30, "emit": 10})      # named functions, in one line

    rec = Recording()                                         # or record by record
    rec.comm("server")
    rec.mmap2("/lib/libz.so", 0x1000, 0x1000)
    rec.sample(0x1800, period=5, count=3)
    rec.write("perf.data")

Each record takes pid (PID by default), tid (the pid), cpu (0), event (the first) and time (one
TICK after the latest so far).
"""
import itertools
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

import perfabi as abi
from perfabi import Feature, Flag, Mode, Read, Record, Sample, Type
from tinyelf import FUNCTION_SIZE, TEXT_START, write_elf
from zstdstream import ZstdStream

PID = 100
TICK = 1000
PERIOD = 1000
KERNEL_START = 0xffffffff81000000
BASIC = Sample.IP | Sample.TID | Sample.TIME | Sample.CPU | Sample.PERIOD | Sample.IDENTIFIER

SAMPLE_ORDER = """identifier ip tid time addr id stream_id cpu period read callchain raw
    branch_stack regs_user stack_user weight weight_struct data_src transaction regs_intr phys_addr
    cgroup data_page_size code_page_size aux""".split()
TRAILER_ORDER = "tid time id stream_id cpu identifier".split()


@dataclass
class Event:
    """A perf_event_attr. With name=None the recording stores no name for it."""
    name: str = "cpu-clock"
    type: int = Type.SOFTWARE
    config: int = 0
    sample_type: int = BASIC
    period: int = PERIOD
    flags: int = Flag.SAMPLE_ID_ALL
    read_format: int = 0
    branch_sample_type: int = 0
    regs_user: int = 0
    regs_intr: int = 0
    max_stack: int = 0
    ids: tuple = None  # The recording gives it one by default.


def padded(data, alignment=8):
    return data + bytes(-len(data) % alignment)


def c_string(text, alignment=8):
    data = text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
    return padded(data + b"\0", alignment)


class Recording:
    """`records` is a list of bytes, and `features` maps a bit to its bytes: edit both at will."""

    def __init__(self, *events, big_endian=False, attr_size=128, arch="x86_64"):
        self.events = events or (Event(),)
        self.big_endian = big_endian
        self.attr_size = attr_size
        self.records = []
        self.features = {Feature.HOSTNAME: self.string("host"), Feature.ARCH: self.string(arch)}
        self.now = 0
        self.next_address = 0x400000
        for number, event in enumerate(self.events, 1):
            if event.ids is None:
                event.ids = (number,)
        if all(event.name for event in self.events):
            self.features[Feature.EVENT_DESC] = self._event_desc()

    def pack(self, layout, *values):
        return struct.pack((">" if self.big_endian else "<") + layout, *values)

    def words(self, *values):
        return self.pack(f"{len(values)}Q", *values)

    def string(self, text):
        """A string as header features hold it."""
        data = c_string(text, 64)
        return self.pack("I", len(data)) + data

    # Records

    def encode(self, kind, body=b"", misc=0):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def record(self, kind, body=b"", misc=0, payload=b""):
        """Any record. A payload follows it and is not counted in its size."""
        self.records.append(self.encode(kind, body, misc) + payload)

    def side_band(self, kind, body, misc=0, **where):
        """Any record of the kernel's, with the trailer that sample_id_all asks for."""
        event, fields = self._locate(**where)
        if event.flags & Flag.SAMPLE_ID_ALL:
            body += self._fields(event, TRAILER_ORDER, fields)
        self.record(kind, body, misc)

    def comm(self, name, pid=PID, tid=None, exec=False, **where):
        self.side_band(Record.COMM, self._task(pid, tid) + c_string(name),
                       abi.MISC_COMM_EXEC if exec else 0, pid=pid, tid=tid, **where)

    def fork(self, pid, tid=None, ppid=PID, ptid=None, misc=0, **where):
        self._task_record(Record.FORK, pid, tid, ppid, ptid, misc, **where)

    def exit(self, pid=PID, tid=None, **where):
        self._task_record(Record.EXIT, pid, tid, pid, None, 0, **where)

    def mmap(self, path, start, size, pgoff=0, pid=PID, tid=None, misc=Mode.USER, **where):
        body = self._task(pid, tid) + self.words(start, size, pgoff) + c_string(str(path))
        self.side_band(Record.MMAP, body, misc, pid=pid, tid=tid, **where)

    def mmap2(self, path, start, size, pgoff=0, pid=PID, tid=None, misc=Mode.USER, build_id=None,
              inode=0, device=(0, 0), prot=abi.PROT_READ | abi.PROT_EXEC, flags=abi.MAP_PRIVATE,
              **where):
        identity = self.pack("IIQQ", *device, inode, 0)
        if build_id:
            identity = self.pack("B3x20s", len(build_id), build_id)
            misc |= abi.MISC_MMAP_BUILD_ID
        body = (self._task(pid, tid) + self.words(start, size, pgoff) + identity +
                self.pack("II", prot, flags) + c_string(str(path)))
        self.side_band(Record.MMAP2, body, misc, pid=pid, tid=tid, **where)

    def kernel_mmap(self, path="[kernel.kallsyms]_text", start=KERNEL_START, size=0x1000000,
                    pgoff=None):
        """The kernel or a module. The kernel's pgoff is the address of the symbol in its name."""
        if pgoff is None:
            pgoff = start if path.startswith("[kernel") else 0
        self.mmap(path, start, size, pgoff, pid=-1, tid=0, misc=Mode.KERNEL, time=0)

    def ksymbol(self, name, start, size, unregister=False, **where):
        body = self.pack("QIHH", start, size, 1, unregister) + c_string(name)
        self.side_band(Record.KSYMBOL, body, **where)

    def lost(self, count, event=None, **where):
        body = self.words((event or self.events[0]).ids[0], count)
        self.side_band(Record.LOST, body, event=event, **where)

    def lost_samples(self, count, **where):
        self.side_band(Record.LOST_SAMPLES, self.words(count), **where)

    def throttle(self, time, stream=1, kind=Record.THROTTLE, event=None, **where):
        body = self.words(time, (event or self.events[0]).ids[0], stream)
        self.side_band(kind, body, time=time, event=event, **where)

    def unthrottle(self, time, stream=1, **where):
        self.throttle(time, stream, Record.UNTHROTTLE, **where)

    def read(self, counters, pid=PID, tid=None, **where):
        """What `perf record -s` gets when a thread exits. `counters` is as in sample()."""
        body = self._task(pid, tid) + self._read(self.events[0].read_format, counters)
        self.side_band(Record.READ, body, pid=pid, tid=tid, **where)

    def switch(self, misc=0, other=None, **where):
        """A thread gets a processor, or with MISC_SWITCH_OUT leaves it. A recording of whole
        processors also names the `other` thread."""
        if other is None:
            self.side_band(Record.SWITCH, b"", misc, **where)
        else:
            self.side_band(Record.SWITCH_CPU_WIDE, self._task(other, other), misc, **where)

    def round(self):
        self.record(Record.FINISHED_ROUND)

    def sample(self, ip=0, period=PERIOD, mode=Mode.USER, count=1, **given):
        """`count` equal samples. Fields go by their names in SAMPLE_ORDER; those left out are 0.

        callchain, regs_user and regs_intr are lists of numbers; raw, stack_user and aux are bytes;
        branch_stack holds (from, to, flags); read holds (id, value), and the first of those may
        go on with the times enabled and running.
        """
        event, fields = self._locate(ip=ip, period=period, **given)
        body = self._fields(event, SAMPLE_ORDER, fields)
        self.records += [self.encode(Record.SAMPLE, body, mode)] * count

    def map_functions(self, names, dso="app", build_id=b"", **where):
        """Writes an ELF file under the working folder, maps it, and returns {name: address}."""
        path = Path(tempfile.mkdtemp(prefix="bin-", dir=".")).resolve() / dso
        offsets = write_elf(path, names, build_id)
        start, size = self.next_address, TEXT_START + FUNCTION_SIZE * len(offsets)
        self.next_address += size + -size % 0x100000
        self.mmap2(path, start, size, build_id=build_id, **where)
        return {name: start + offset for name, offset in offsets.items()}

    def run(self, weights, comm="app", dso="app", period=PERIOD, **where):
        """A thread that takes weights[name] samples in each named function. May be chained."""
        self.comm(comm, **where)
        for name, address in self.map_functions(weights, dso, **where).items():
            self.sample(address, period, count=weights[name], **where)
        return self

    def build_id(self, path, build_id, mode=Mode.USER):
        """Adds a line to the header's table of build-ids."""
        body = self.pack("i20sB3x", -1, build_id, len(build_id)) + c_string(str(path), 64)
        line = self.encode(Record.HEADER_BUILD_ID, body, mode | abi.MISC_BUILD_ID_SIZE)
        self.features[Feature.BUILD_ID] = self.features.get(Feature.BUILD_ID, b"") + line

    def compress(self, kind=Record.COMPRESSED, chunk=60000):
        """Packs the kernel's records so far into one zstd stream, `chunk` bytes to a record."""
        stream, plain, self.records = ZstdStream(), self.records, []
        for from_kernel, group in itertools.groupby(plain, self._is_from_kernel):
            if not from_kernel:
                self.records += group
                continue
            data = stream.compress(b"".join(group))
            for at in range(0, len(data), chunk):
                piece = data[at:at + chunk]
                self.record(kind, piece if kind == Record.COMPRESSED else
                            self.words(len(piece)) + padded(piece))
        self.features[Feature.COMPRESSED] = self.pack("5I", 0, 1, 1, 1, 528384)
        return self

    def take_records(self):
        """Removes the records so far and returns them, as one stream for write_directory()."""
        taken, self.records = self.records, []
        return b"".join(taken)

    # Containers

    @property
    def data_offset(self):
        """Where the first record lies in file_bytes()."""
        return 104 + sum(8 * len(event.ids) + self.attr_size + 16 for event in self.events)

    def file_bytes(self, v1=False, finished=True, long_size=8):
        """An unfinished file is what a killed perf leaves: data size 0 and no feature sections."""
        ids = attrs = b""
        for event in self.events:
            attrs += self.attr(event) + self.words(104 + len(ids), 8 * len(event.ids))
            ids += self.words(*event.ids)
        data = b"".join(self.records)
        header = (b"PERFFILE" if v1 else self._magic()) + self.words(
            104, self.attr_size + 16, 104 + len(ids), len(attrs),
            self.data_offset, len(data) if finished else 0, 0, 0) + self._feature_bits(long_size)
        front = header + ids + attrs + data
        return front + self._feature_sections(len(front)) if finished else front

    def pipe_bytes(self):
        head = [self.encode(Record.HEADER_ATTR, self.attr(event) + self.words(*event.ids))
                for event in self.events]
        head += [data if bit == Feature.BUILD_ID else
                 self.encode(Record.HEADER_FEATURE, self.words(bit) + data)
                 for bit, data in sorted(self.features.items())]
        return self._magic() + self.words(16) + b"".join(head + self.records)

    def write(self, path="perf.data", pipe=False, **file_options):
        """Returns the path."""
        Path(path).write_bytes(self.pipe_bytes() if pipe else self.file_bytes(**file_options))
        return Path(path)

    def write_directory(self, path="perf.data", streams=()):
        """As `perf record --threads`: the records go in `data`, and each stream in a `data.N`."""
        path = Path(path)
        path.mkdir()
        self.features[Feature.DIR_FORMAT] = self.words(1)
        self.record(Record.FINISHED_INIT)  # With no record, the file would look unfinished.
        self.write(path / "data")
        for number, stream in enumerate(streams):
            (path / f"data.{number}").write_bytes(stream)
        return path

    def attr(self, event):
        flags = int(f"{event.flags:064b}"[::-1], 2) if self.big_endian else event.flags
        data = self.pack("II5Q24x2Q8xQ4xH", event.type, self.attr_size, event.config, event.period,
                         event.sample_type, event.read_format, flags, event.branch_sample_type,
                         event.regs_user, event.regs_intr, event.max_stack)
        return data.ljust(self.attr_size, b"\0")[:self.attr_size]

    # Encoding

    def _magic(self):
        return b"2ELIFREP" if self.big_endian else b"PERFILE2"

    def _is_from_kernel(self, record):
        kind = int.from_bytes(record[:4], "big" if self.big_endian else "little")
        return kind < abi.FIRST_USER_RECORD

    def _feature_bits(self, long_size):
        bits = sum(1 << bit for bit in self.features).to_bytes(32, "little")
        step = -1 if self.big_endian else 1
        return b"".join(bits[at:at + long_size][::step] for at in range(0, 32, long_size))

    def _feature_sections(self, offset):
        table = sections = b""
        for _, data in sorted(self.features.items()):
            table += self.words(offset + 16 * len(self.features) + len(sections), len(data))
            sections += data
        return table + sections

    def _event_desc(self):
        return self.pack("II", len(self.events), self.attr_size) + b"".join(
            self.attr(event) + self.pack("I", len(event.ids)) + self.string(event.name) +
            self.words(*event.ids) for event in self.events)

    def _task(self, pid, tid):
        return self.pack("ii", pid, pid if tid is None else tid)

    def _task_record(self, kind, pid, tid, ppid, ptid, misc, time=None, **where):
        time = self.now + TICK if time is None else time
        body = self.pack("4iQ", pid, ppid, pid if tid is None else tid,
                         ppid if ptid is None else ptid, time)
        self.side_band(kind, body, misc, pid=pid, tid=tid, time=time, **where)

    def _locate(self, event=None, pid=PID, tid=None, time=None, id=None, **fields):
        assert set(fields) <= set(SAMPLE_ORDER)
        event = event or self.events[0]
        time = self.now + TICK if time is None else time
        self.now = max(self.now, time)
        id = (event.ids or (0,))[0] if id is None else id
        return event, dict(fields, tid=(pid, tid), time=time, id=id, identifier=id)

    def _fields(self, event, order, values):
        return b"".join(self._field(event, name, values.get(name)) for name in order
                        if int(event.sample_type) & Sample[name.upper()].value)

    def _field(self, event, name, value):
        match name:
            case "tid":
                return self._task(*value)
            case "cpu":
                return self.pack("i4x", value or 0)
            case "read":
                return self._read(event.read_format, value or [(event.ids[0], 0)])
            case "callchain":
                return self.words(len(value or ()), *value or ())
            case "raw":
                data = padded(bytes(4) + (value or b""))[4:]
                return self.pack("I", len(data)) + data
            case "branch_stack":
                return self._branches(event.branch_sample_type, value or ())
            case "regs_user" | "regs_intr":
                return self.words(2, *value) if value else self.words(0)
            case "stack_user" | "aux":
                data = padded(value or b"")
                used = self.words(len(value)) if value and name == "stack_user" else b""
                return self.words(len(data)) + data + used
        return self.words(value or 0)

    def _read(self, layout, counters):
        given = zip((Read.TIME_ENABLED, Read.TIME_RUNNING), counters[0][2:] or (1, 1))
        times = [time for bit, time in given if layout & bit]
        members = [[value] + [id] * bool(layout & Read.ID) + [0] * bool(layout & Read.LOST)
                   for id, value, *_ in counters]
        if layout & Read.GROUP:
            return self.words(len(members), *times, *itertools.chain(*members))
        return self.words(members[0][0], *times, *members[0][1:])

    def _branches(self, layout, branches):
        index = [0] if layout & abi.BRANCH_HW_INDEX else []
        counters = [0] * len(branches) if layout & abi.BRANCH_COUNTERS else []
        return self.words(len(branches), *index, *itertools.chain(*branches), *counters)


def write_profile(path, weights, **run_options):
    """A recording with weights[name] samples in each function: see Recording.run()."""
    return Recording().run(weights, **run_options).write(path)
