# SPDX-License-Identifier: GPL-2.0
"""Perl scripts: `script -s`, `-g` and `--list`."""
import json
import random
import shutil
from pathlib import Path

import pytest

from perfabi import Feature, Record, Sample, Type
from perfdata import BASIC, Event, Recording, padded, write_profile
from runner import BINARY

PLUGIN = BINARY.with_name("perfdelta-perl.so")
MILLISECOND = 1_000_000
CONTEXT_USER = 2**64 - 512
PRELUDE = """use strict;
use warnings;
use lib "$ENV{PERF_EXEC_PATH}/scripts/perl/Perf-Trace-Util/lib";
use Perf::Trace::Context ':all';
use Perf::Trace::Core;
use Perf::Trace::Util ':all';
use JSON::PP;
sub emit { print encode_json([@_]), "\\n" }
"""
FORMAT = """name: pick
ID: 300
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;
\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:int delta;\toffset:8;\tsize:4;\tsigned:1;
\tfield:unsigned short mode;\toffset:12;\tsize:2;\tsigned:0;
\tfield:unsigned short kind;\toffset:14;\tsize:2;\tsigned:0;
\tfield:char context[4];\toffset:16;\tsize:4;\tsigned:1;
\tfield:__data_loc char[] next;\toffset:20;\tsize:4;\tsigned:1;

print fmt: "%s %s", REC->mode ? __print_flags(REC->mode, "|", { 1, "R" }, { 2, "W" }) : "none", \
__print_symbolic(REC->kind, { 0, "IDLE" }, { 0x10, "BUSY" })
"""


@pytest.fixture
def script(perfdelta, home):
    """script(ARG...) is `perfdelta script`."""
    if not PLUGIN.exists():
        pytest.skip("built without libperl")
    # Perl leaves its own memory to the end of the process.
    (home / "leaks").write_text("leak:libperl\n")
    env = {"LSAN_OPTIONS": f"suppressions={home / 'leaks'}:print_suppressions=0"}
    return lambda *args, **options: perfdelta("script", "-q", *args, env=env, **options)


@pytest.fixture
def perl(script):
    """perl(SOURCE, ARG...) runs it on perf.data."""
    def run(source, *args, **options):
        Path("test.pl").write_text(PRELUDE + source)
        return script("-s", "test.pl", *args, **options)
    write_profile("perf.data", {"parse": 2, "emit": 1})
    return run


def emitted(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_tracepoints(system="sched", form="file"):
    """One sample, in leaf() called by main()."""
    event = Event(None, Type.TRACEPOINT, 300, BASIC | Sample.CPU | Sample.CALLCHAIN | Sample.RAW)
    rec = Recording(event, big_endian=form == "big-endian")
    data = (b"\x17\x08Dtracing0.6\0" + rec.pack("BBI", rec.big_endian, 8, 4096) +
            b"header_page\0" + bytes(8) + b"header_event\0" + bytes(8) + rec.pack("II", 0, 1) +
            system.encode() + b"\0" + rec.pack("IQ", 1, len(FORMAT)) + FORMAT.encode() + bytes(16))
    if form == "pipe":
        rec.record(Record.HEADER_TRACING_DATA, rec.pack("I4x", len(padded(data))),
                   payload=padded(data))
    else:
        rec.features[Feature.TRACING_DATA] = data
    rec.comm("app")
    at = rec.map_functions(["leaf", "main"])
    rec.sample(at["leaf"], time=5_000_000_007, cpu=3,
               callchain=[CONTEXT_USER, at["leaf"], at["main"] + 4],
               raw=rec.pack("HBBiiHH4sI3s", 300, 5, 2, 77, -9, 3, 16, b"full", 3 << 16 | 24, b"cc"))
    rec.write(pipe=form == "pipe")


@pytest.mark.skipif(PLUGIN.exists(), reason="built with libperl")
@pytest.mark.parametrize("args", [["-s", "timeline"], ["--list"]])
def test_a_build_without_perl_says_so(perfdelta, args):
    assert "make it again with libperl" in perfdelta("script", *args, status=2).stderr


def test_a_script_sees_every_sample_once_in_order(perl):
    rec, shuffle = Recording(), random.Random(7).shuffle
    rec.comm("app", time=1)
    for start in range(1000, 6000, 500):
        times = list(range(start, start + 500))
        shuffle(times)
        for time in times:
            rec.sample(time=time)
        rec.round()
    rec.write()
    result = perl("""sub trace_begin { emit 'begin' } sub trace_end { emit 'end' }
                     sub process_event { emit sample()->{time} } END { emit 'END' }""")
    assert sum(emitted(result), []) == ["begin", *range(1000, 6000), "end", "END"]


def test_a_recording_without_samples_still_begins_and_ends(perl):
    Recording().write()
    assert perl("sub trace_begin { print 'a' } sub trace_end { print 'b' }").stdout == "ab"


def test_an_unreadable_input_runs_nothing(perl):
    result = perl("print 'ran';", "-i", "absent", status=2)
    assert "absent" in result.stderr and not result.stdout


def test_a_plain_sample_has_its_names_and_stack(perl):
    rec = Recording(Event(sample_type=BASIC | Sample.CALLCHAIN))
    rec.comm("app")
    at = rec.map_functions(["leaf", "main"])
    rec.sample(at["leaf"], 42, time=10**12, callchain=[CONTEXT_USER, at["leaf"], at["main"] + 4])
    rec.write()
    result = perl("""sub process_event {
        emit @{sample()}{qw(event comm time period symbol)}, map $_->{sym}{name}, @{sample_stack()}
    }""")
    assert emitted(result) == [["cpu-clock", "app", 10**12, 42, "leaf", "leaf", "main"]]


@pytest.mark.parametrize("pipe", [False, True])
def test_process_event_gets_the_record_and_attr_as_recorded(perl, pipe):
    rec = Recording()
    rec.sample(0x1234, pid=8, tid=9, time=99)
    rec.write(pipe=pipe)
    result = perl("""sub process_event {
        emit unpack('H*', $_[0]), unpack('H128', $_[1]), unpack('QllQ', $_[2]), $_[3] }""")
    assert emitted(result) == [[rec.records[-1].hex(), rec.attr(rec.events[0])[:64].hex(),
                                0x1234, 8, 9, 99, ""]]


@pytest.mark.parametrize("form", ["file", "pipe", "big-endian"])
@pytest.mark.parametrize("handler", ["sched::pick", "trace_unhandled"])
def test_a_tracepoint_handler_gets_perfs_arguments(perl, handler, form):
    write_tracepoints(form=form)
    result = perl("sub %s { emit @_[0, 2..6], [map $_->{sym}{name}, @{$_[7]}], @_[8..$#_] }"
                  % handler)
    assert emitted(result) == [["sched::pick", 3, 5, 7, 77, "app", ["leaf", "main"],
                                -9, 3, 16, "full", "cc"]]


def test_flags_symbols_and_common_fields_have_names(perl):
    write_tracepoints()
    result = perl("""sub sched::pick {
        my ($event, $context) = @_;
        emit map(flag_str($event, 'mode', $_), 0, 2, 3), symbol_str($event, 'kind', 16),
            common_pc($context), trace_flag_str(common_flags($context)), common_lock_depth($context)
    }""")
    assert emitted(result) == [["none", "W", "R | W", "BUSY", 2, "IRQS_OFF | NEED_RESCHED", 0]]


@pytest.mark.parametrize("system", ["main", "Some::Module"])
def test_a_recording_cannot_name_a_sub_that_is_no_handler(perl, system):
    write_tracepoints(system)
    assert perl("sub %s::pick { die } sub trace_unhandled { print 1 }" % system).stdout == "1"


def test_operands_are_the_scripts_arguments(perl):
    assert emitted(perl("emit $0, @ARGV;", "a b", "--", "-x")) == [["test.pl", "a b", "-x"]]


def test_xs_modules_load(perl):
    result = perl("use POSIX 'floor'; use List::Util 'sum'; print floor(sum(1.5, 2));")
    assert result.stdout == "3"


PLACES = ["%s;", "BEGIN { %s }", "sub trace_begin { %s }", "sub process_event { %s }",
          "sub process_event { my @all = sort { eval { 1 }; %s } 1, 2 }", "sub trace_end { %s }",
          "END { %s }"]


@pytest.mark.parametrize("place", PLACES)
def test_a_script_that_dies_gives_its_message(perl, place):
    result = perl(place % "print 'so far'; die 'no luck'", status=2)
    assert result.stdout == "so far"
    assert result.stderr.count("no luck at test.pl") == 1 and "perfdelta: test.pl" in result.stderr


@pytest.mark.parametrize("status", [0, 5])
@pytest.mark.parametrize("place", PLACES)
def test_exit_ends_a_script_cleanly(perl, place, status):
    result = perl(place % f"print 'once'; exit {status}", status=status)
    assert (result.stdout, result.stderr) == ("once", "")


def test_a_caught_error_or_a_failed_command_is_not_the_scripts_failure(perl):
    assert perl("sub process_event { eval { die }; system 'false'; print 1 }").stdout == "111"


def test_a_script_that_does_not_compile_gives_its_message(perl):
    stderr = perl("sub {{", status=2).stderr
    assert "syntax error at test.pl" in stderr and "does not compile" in stderr


def test_there_is_no_sample_after_the_last(perl):
    assert "no sample outside" in perl("sub trace_end { sample() }", status=2).stderr


def test_an_unknown_script_is_refused(script):
    assert "absent: no such script" in script("-s", "absent", status=2).stderr


@pytest.mark.parametrize("system, fields", [
    ("sched", " delta=-9 mode=R | W kind=BUSY argument_11=full next=cc"),
    ("x{}print 'code';sub y", ""),
])
def test_the_starter_script_prints_a_tracepoint(script, system, fields):
    write_tracepoints(system)
    script("-g", "perl")
    result = script("-s", "perf-script.pl")
    first, caller = result.stdout.splitlines()
    assert first.endswith(f" {system}:pick{fields}") and caller.endswith(" main")
    assert not result.stderr and "'code'" not in Path("perf-script.pl").read_text()


def test_the_starter_script_prints_plain_samples_as_text(script):
    write_profile("perf.data", {"parse": 2}, comm="a\033[2J")
    script("-g", "perl")
    assert [(row[1], row[-1]) for row in script("-s", "perf-script.pl").table()] == [
        ("a\\x1b[2J", "parse")] * 2


def test_the_starter_script_overwrites_nothing(script):
    write_profile("perf.data", {"parse": 1})
    Path("perf-script.pl").write_text("mine")
    assert "exists already" in script("-g", "perl", status=2).stderr
    assert Path("perf-script.pl").read_text() == "mine"


def test_scripts_are_listed_from_beside_the_plugin(script):
    assert [row[0] for row in script("--list").table()] == ["gaps", "timeline"]
    home = Path("lib/perfdelta")
    (home / "scripts/perl").mkdir(parents=True)
    (home / "scripts/perl/mine.pl").write_bytes(b"#!perl\r\n# Description:  Does mine \r\n")
    shutil.copy(PLUGIN, home)
    listed = script("--list", program=shutil.copy(BINARY, home)).stdout
    assert listed.split(None, 1) == ["mine", "Does mine\n"]


def write_phases():
    rec = Recording()
    rec.comm("app")
    at = rec.map_functions(["parse", "emit"])
    for millisecond, name in enumerate(["parse"] * 3 + ["emit"]):
        rec.sample(at[name], time=(1000 + millisecond) * MILLISECOND)
    rec.sample(at["parse"], time=1253 * MILLISECOND)
    rec.write()


def test_timeline_names_the_hottest_function_of_each_interval(script):
    write_phases()
    assert script("-s", "timeline", "50").table()[1:] == [
        ["0.000", "4", "75.0%", "cpu-clock", "parse"],
        ["0.250", "1", "100.0%", "cpu-clock", "parse"]]
    assert "usage: timeline" in script("-s", "timeline", "0", status=2).stderr


def test_gaps_finds_where_a_thread_paused(script):
    write_phases()
    [row] = script("-s", "gaps").table()[1:]
    assert row[2:] == ["1", "250.0", "250.0", "0.003", "emit", "->", "parse"]


@pytest.mark.parametrize("option", ["-Fcomm", "-F-period", "-Ftrace:", "-G", "--ns"])
def test_an_option_for_the_text_is_refused_with_a_script(perl, option):
    assert "leave them out" in perl("", option, status=2).stderr
