# SPDX-License-Identifier: GPL-2.0
"""Reading perf.data: containers, layouts, events, and recordings that are cut short or damaged."""
import random
import re
from pathlib import Path

import pytest

import perfabi as abi
from perfabi import Feature, Flag, Read, Record, Sample, Type
from perfdata import BASIC, PID, Event, Recording

WEIGHTS = {"parse": 30, "emit": 10}
BUSY = """
int main(void) { for (volatile long i = 0; i < 100000000; i++); return 0; }
"""

either_container = pytest.mark.parametrize("pipe", [False, True], ids=["file", "pipe"])
either_order = pytest.mark.parametrize("big_endian", [False, True], ids=["little", "big"])
either_compression = pytest.mark.parametrize("kind", [Record.COMPRESSED, Record.COMPRESSED2])


def totals(result):
    return [(event["name"], *(event["totals"]["sides"][0][key] for key in ("samples", "period")))
            for event in result.json["events"]]


def assert_whole(result, weights=WEIGHTS):
    assert result.samples() == weights
    assert result.json["inputs"][0]["complete"] is True
    assert result.json["warnings"] == []


def assert_partial(result, weights):
    assert result.samples() == weights
    assert result.json["inputs"][0]["complete"] is False
    assert result.json["warnings"]
    assert "perf.data" in result.stderr


def assert_refused_at(perfdelta, data, offset=None):
    Path("bad.data").write_bytes(data)
    result = perfdelta.report("bad.data", status=2)
    where = "[0-9a-f]+" if offset is None else f"{offset:x}"
    assert re.search(rf"bad\.data: offset 0x{where}: \w+", result.stderr)
    assert not result.stdout


def end_of_records(rec):
    return rec.data_offset + sum(map(len, rec.records))


# Containers

@either_container
@either_order
def test_file_and_saved_pipe_are_read_in_either_byte_order(perfdelta, pipe, big_endian):
    path = Recording(big_endian=big_endian).run(WEIGHTS).write(pipe=pipe)
    assert_whole(perfdelta.report(path))


def test_dash_reads_a_pipe(perfdelta):
    assert_whole(perfdelta.report("-", stdin=Recording().run(WEIGHTS).pipe_bytes()))


@either_order
def test_features_of_a_32_bit_machine_are_found(perfdelta, big_endian):
    rec = Recording(Event("my-event"), big_endian=big_endian, arch="ppc").run(WEIGHTS)
    assert totals(perfdelta.report(rec.write(long_size=4))) == [("my-event", 40, 40000)]


@either_order
def test_v1_header_is_read(perfdelta, big_endian):
    rec = Recording(attr_size=64, big_endian=big_endian).run(WEIGHTS)
    assert_whole(perfdelta.report(rec.write(v1=True)))


@either_container
@pytest.mark.parametrize("size", [64, 72, 80, 96, 104, 112, 120, 128, 136, 144, 512])
def test_attr_may_have_any_size(perfdelta, size, pipe):
    assert_whole(perfdelta.report(Recording(attr_size=size).run(WEIGHTS).write(pipe=pipe)))


def test_threads_directory_sums_its_streams(perfdelta):
    rec = Recording()
    address = rec.map_functions(WEIGHTS)
    streams = [rec.take_records(), b""]
    for _ in range(10):
        rec.sample(address["parse"], count=3)
        rec.sample(address["emit"])
        streams.append(rec.take_records())
    assert_whole(perfdelta.report(rec.write_directory(streams=streams)))


def test_each_stream_of_a_directory_is_compressed_on_its_own(perfdelta):
    rec = Recording()
    streams = [rec.run({name: count}).compress().take_records() for name, count in WEIGHTS.items()]
    assert_whole(perfdelta.report(rec.write_directory(streams=streams)))


@either_container
@either_compression
@pytest.mark.parametrize("chunk", [7, 60000])
def test_one_zstd_stream_runs_across_chunks_and_rounds(perfdelta, kind, chunk, pipe):
    rec = Recording()
    for name, count in WEIGHTS.items():
        rec.run({name: count}).round()
    assert_whole(perfdelta.report(rec.compress(kind, chunk).write(pipe=pipe)))


@either_compression
def test_small_chunk_may_hold_megabytes(perfdelta, kind):
    weights = {"parse": 200000, "emit": 1}
    assert_whole(perfdelta.report(Recording().run(weights).compress(kind).write()), weights)


@pytest.mark.parametrize("options", [
    "", "-g", "-z", "--threads", "--call-graph dwarf", "--buildid-mmap", "-d --sample-cpu -T", "-o-"
])
def test_what_the_systems_perf_records_is_read(perfdelta, compile_c, record, options):
    pipe = options == "-o-"
    path = record([compile_c(BUSY)], "perf.data", *([] if pipe else options.split()), pipe=pipe,
                  kernel=True)
    result = perfdelta.report(path, "--no-children", sort="comm,dso,symbol")
    assert ("app", "app", "main") in result.rows()
    assert result.json["inputs"][0]["complete"] is True


# Samples and events

EVERY_FIELD = dict(
    addr=1, stream_id=2, cpu=3, callchain=[abi.CONTEXT_USER, 4, 5], raw=b"raw data", weight=6,
    branch_stack=[(7, 8, 0), (9, 10, 0)], regs_user=[11, 12], stack_user=b"stack" * 9,
    regs_intr=[13], aux=b"aux")


@pytest.mark.parametrize("field", Sample, ids=lambda field: field.name)
def test_each_sample_field_is_stepped_over(perfdelta, field):
    rec = Recording(Event(sample_type=Sample.IP | Sample.TID | Sample.PERIOD | field,
                          regs_user=0b101, regs_intr=0b10, read_format=Read.ID))
    rec.comm("server")
    rec.sample(rec.map_functions(["f"])["f"], period=7, read=[(1, 7)], **EVERY_FIELD)
    result = perfdelta.report(rec.write(), "--no-children", sort="comm,symbol")
    assert result.periods() == {("server", "f"): 7}


@either_order
def test_sample_may_have_every_field_at_once(perfdelta, big_endian):
    event = Event(sample_type=sum(Sample) - Sample.WEIGHT_STRUCT, regs_user=0b101, regs_intr=0b10,
                  read_format=sum(Read), branch_sample_type=abi.BRANCH_HW_INDEX)
    rec = Recording(event, big_endian=big_endian)
    rec.sample(rec.map_functions(["f"])["f"], period=7, read=[(1, 7)], **EVERY_FIELD)
    result = perfdelta.report(rec.write(), "--no-children", sort="cpu,symbol")
    (cpu, symbol), period = result.periods().popitem()
    assert (int(cpu), symbol, period) == (3, "f", 7)


@pytest.mark.parametrize("flags", [0, Flag.FREQ])
def test_sample_without_a_period_counts_the_attrs(perfdelta, flags):
    rec = Recording(Event(sample_type=BASIC & ~Sample.PERIOD, period=99, flags=flags)).run(WEIGHTS)
    assert perfdelta.report(rec.write()).periods() == {"parse": 2970, "emit": 990}


def test_periods_are_summed_exactly(perfdelta):
    rec = Recording().run({"f": 3}, period=2**53 + 1)
    assert perfdelta.report(rec.write()).periods() == {"f": 3 * (2**53 + 1)}


@either_container
@pytest.mark.parametrize("id_field", [Sample.ID, Sample.IDENTIFIER], ids=["id", "identifier"])
def test_samples_go_to_the_event_that_owns_their_id(perfdelta, id_field, pipe):
    layout = BASIC & ~Sample.IDENTIFIER | id_field
    events = [Event(name, Type.HARDWARE, config, layout, ids=(10 + config, 20 + config))
              for config, name in enumerate(["cycles", "instructions", "cache-references"])]
    rec = Recording(*events)
    for id, period in [(22, 1), (10, 2), (20, 4)]:
        rec.sample(period=period, id=id)
    assert totals(perfdelta.report(rec.write(pipe=pipe))) == [
        ("cycles", 2, 6), ("instructions", 0, 0), ("cache-references", 1, 1)]


def test_events_may_differ_in_layout(perfdelta):
    lean = Event("page-faults", config=2, sample_type=BASIC & ~Sample.CPU | Sample.ADDR)
    rec = Recording(Event(sample_type=BASIC | Sample.CALLCHAIN), lean)
    result = perfdelta.report(rec.run({"f": 1}).run({"g": 2}, event=lean, period=5).write())
    assert [result.periods(event=0), result.periods(event=1)] == [{"f": 1000}, {"g": 10}]


@pytest.mark.parametrize("extra", [0, Read.TIME_ENABLED | Read.TIME_RUNNING, Read.LOST])
def test_group_read_gives_each_member_its_rise_since_that_ids_last_read(perfdelta, extra):
    layout = dict(sample_type=BASIC | Sample.READ, read_format=Read.GROUP | Read.ID | extra)
    rec = Recording(Event(ids=(1, 3), **layout),
                    Event("page-faults", config=2, ids=(2, 4), **layout))
    rec.sample(id=1, read=[(1, 100), (2, 5)])
    rec.sample(id=3, read=[(3, 30), (4, 1)])
    rec.sample(id=1, read=[(1, 250), (2, 5)])
    assert totals(perfdelta.report(rec.write())) == [("cpu-clock", 3, 280), ("page-faults", 2, 6)]


def test_event_without_a_stored_name_is_named_from_its_attr(perfdelta):
    rec = Recording(Event(None, Type.HARDWARE, 0))
    rec.sample()
    assert totals(perfdelta.report(rec.write())) == [("cycles:HG", 1, 1000)]


def test_pipe_may_name_its_event_in_an_update(perfdelta):
    rec = Recording(Event(None))
    rec.record(Record.EVENT_UPDATE, rec.words(2, 1) + b"my-name\0")
    rec.sample()
    assert totals(perfdelta.report(rec.write(pipe=True))) == [("my-name", 1, 1000)]


# What is skipped

@either_container
@pytest.mark.parametrize("kind", [50, 200, 32769])
def test_unknown_record_is_skipped(perfdelta, kind, pipe):
    rec = Recording()
    rec.record(kind, b"\xff" * 24)
    rec.record(kind)
    assert perfdelta.report(rec.run(WEIGHTS).write(pipe=pipe)).samples() == WEIGHTS


@either_container
def test_unknown_feature_is_skipped(perfdelta, pipe):
    rec = Recording().run(WEIGHTS)
    rec.features |= {60: b"\xff" * 40, 255: b""}
    assert_whole(perfdelta.report(rec.write(pipe=pipe)))


@either_container
def test_aux_payload_is_not_taken_for_records(perfdelta, pipe):
    rec = Recording()
    rec.sample(count=100000)
    payload = rec.take_records()
    rec.record(Record.AUXTRACE, rec.words(len(payload), 0, 0, 0, 0), payload=payload)
    assert_whole(perfdelta.report(rec.run(WEIGHTS).write(pipe=pipe)))


def test_tracing_data_in_a_pipe_is_not_taken_for_records(perfdelta):
    rec = Recording()
    rec.record(Record.HEADER_TRACING_DATA, rec.pack("II", 64, 0), payload=bytes(64))
    assert perfdelta.report("-", stdin=rec.run(WEIGHTS).pipe_bytes()).samples() == WEIGHTS


# Recordings that hold less than they should

def test_unfinished_recording_gives_what_it_holds(perfdelta):
    assert_partial(perfdelta.report(Recording().run(WEIGHTS).write(finished=False)), WEIGHTS)


def test_unfinished_compressed_recording_gives_what_it_holds(perfdelta):
    path = Recording().run(WEIGHTS).compress().write(finished=False)
    assert_partial(perfdelta.report(path), WEIGHTS)


@either_container
@pytest.mark.parametrize("into_next", [1, 7, 8, 9, 55])
def test_recording_cut_within_a_record_gives_the_samples_before_it(perfdelta, into_next, pipe):
    rec = Recording().run({"f": 10})
    data = rec.pipe_bytes() if pipe else rec.file_bytes()
    sample = rec.records[-1]
    Path("perf.data").write_bytes(data[:data.index(sample) + 4 * len(sample) + into_next])
    assert_partial(perfdelta.report("perf.data"), {"f": 4})


def test_file_cut_anywhere_is_refused_or_marked_incomplete(perfdelta):
    rec = Recording().run({"f": 5})
    data, sample = rec.file_bytes(), rec.records[-1]
    for size in [*range(0, len(data), 17), rec.data_offset, end_of_records(rec), len(data) - 1]:
        Path("perf.data").write_bytes(data[:size])
        result = perfdelta.report("perf.data", status=0 if size >= rec.data_offset else 2)
        assert "perf.data" in result.stderr, size
        if result.status == 0:
            assert result.json["inputs"][0]["complete"] is False, size
            assert totals(result)[0][1] == data[:size].count(sample), size


@either_compression
def test_compressed_file_cut_short_gives_its_whole_chunks(perfdelta, kind):
    rec = Recording().run({"f": 3})
    rec.round()
    rec.run({"g": 5}).compress(kind)
    Path("perf.data").write_bytes(rec.file_bytes()[:end_of_records(rec) - 20])
    assert_partial(perfdelta.report("perf.data"), {"f": 3})


def test_directory_with_a_stream_cut_short_is_incomplete(perfdelta):
    rec = Recording()
    streams = [rec.run({"f": 3}).take_records()[:-9], rec.run({"g": 5}).take_records()]
    assert_partial(perfdelta.report(rec.write_directory(streams=streams)), {"f": 2, "g": 5})


@pytest.mark.parametrize("lose", [Recording.lost, Recording.lost_samples])
def test_lost_samples_are_warned_of_with_their_share(perfdelta, lose):
    rec = Recording().run({"f": 75})
    lose(rec, 25)
    result = perfdelta.report(rec.write())
    assert result.samples() == {"f": 75}
    for text in (result.stderr, *result.json["warnings"]):
        assert "lost" in text.lower() and re.search(r"\b25(\.0+)?%", text)


# Recordings that cannot be read

@pytest.mark.parametrize("content", [None, b"", b"\x7fELF" + bytes(200)])
def test_what_is_no_recording_is_refused_by_name(perfdelta, content):
    if content is not None:
        Path("other").write_bytes(content)
    assert "other: " in perfdelta.report("other", status=2).stderr


def test_folder_without_a_recording_is_refused_by_name(perfdelta):
    Path("folder").mkdir()
    assert "folder" in perfdelta.report("folder", status=2).stderr


@pytest.mark.parametrize("size", [0, 4])
def test_record_smaller_than_its_header_is_refused(perfdelta, size):
    rec = Recording().run(WEIGHTS)
    offset = end_of_records(rec)
    rec.records.append(rec.pack("IHH", Record.SAMPLE, 0, size))
    assert_refused_at(perfdelta, rec.run(WEIGHTS).file_bytes(), offset)


@pytest.mark.parametrize("kind", [Record.SAMPLE, Record.MMAP, Record.MMAP2, Record.FORK])
def test_record_too_short_for_its_fields_is_refused(perfdelta, kind):
    rec = Recording().run(WEIGHTS)
    offset = end_of_records(rec)
    rec.record(kind, rec.words(1))
    assert_refused_at(perfdelta, rec.run(WEIGHTS).file_bytes(), offset)


def test_group_read_with_more_members_than_bytes_is_refused(perfdelta):
    rec = Recording(Event(sample_type=Sample.TID | Sample.READ, read_format=Read.GROUP | Read.ID))
    rec.record(Record.SAMPLE, rec.pack("ii", PID, PID) + rec.words(2**60 + 1, 5, 1), abi.Mode.USER)
    assert_refused_at(perfdelta, rec.file_bytes(), rec.data_offset)


@pytest.mark.parametrize("at, value", [(16, 0), (16, 40), (24, 2**62), (32, 2**62)],
                         ids=["no-attr-size", "small-attr", "attrs-at", "attrs-size"])
def test_impossible_header_field_is_refused(perfdelta, at, value):
    rec = Recording().run(WEIGHTS)
    data = rec.file_bytes()
    assert_refused_at(perfdelta, data[:at] + rec.words(value) + data[at + 8:])


def test_chunk_that_is_not_zstd_is_refused(perfdelta):
    rec = Recording()
    rec.features[Feature.COMPRESSED] = rec.pack("5I", 0, 1, 1, 1, 528384)
    rec.record(Record.COMPRESSED, b"not zstd" * 4)
    assert_refused_at(perfdelta, rec.file_bytes(), rec.data_offset)


@either_container
def test_damaged_bytes_never_crash_the_reader(perfdelta, pipe):
    rng = random.Random(1)
    rec = Recording(Event(), Event("page-faults", config=2)).run({"f": 3})
    rec.fork(200)
    rec.kernel_mmap()
    rec.build_id("/bin/app", b"x" * 20)
    rec.lost(1)
    whole = rec.pipe_bytes() if pipe else rec.file_bytes()
    for _ in range(100):
        data = bytearray(whole)
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.choice([0, 1, 0x80, 0xff])
        Path("bad.data").write_bytes(data)
        result = perfdelta.report("bad.data", sort="comm,dso,symbol", status=None)
        assert result.json if result.status == 0 else "bad.data" in result.stderr
