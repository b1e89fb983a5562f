# SPDX-License-Identifier: GPL-2.0
"""The options that people know from perf report: those that we have, and the advice on the rest."""
from pathlib import Path

import pytest
from perfdata import Recording, write_profile

COMMAND_LINE, NR_CPUS = 11, 7


@pytest.fixture(autouse=True)
def recording(home):
    rec = Recording().run({"parse": 5, "_ZN2ns4emitEi": 2}, comm="server", dso="server", pid=10)
    rec.run({"deflate": 1}, comm="pool", dso="libz.so", pid=10, tid=11)
    rec.comm("other", pid=20)
    rec.sample(0x10, count=2, pid=20)
    rec.features[COMMAND_LINE] = rec.pack("I", 2) + rec.string("perf") + rec.string("record")
    rec.features[NR_CPUS] = rec.pack("II", 8, 4)
    rec.write()
    return rec


@pytest.mark.parametrize("options, first_row", [
    ("-F sample,overhead,dso", ["7", "70.00%", "server"]),
    ("-F comm,sample", ["other", "2"]),
    ("-F period,dso -s sym", ["5000", "server", "[.]", "parse"]),
    ("-F +sample -s dso", ["70.00%", "7", "server"]),
    ("-F sample", ["5", "server", "server", "[.]", "parse"]),
    ("-F sample,sample,dso,dso -n", ["7", "server"]),
    ("-F overhead_children,overhead,dso", ["70.00%", "server"]),
    ("-F comm,sample -g", ["2", "other"]),
    ("-F comm", ["other"]),
])
def test_fields_pick_the_columns_and_the_first_sorts_the_rows(perfdelta, options, first_row):
    assert perfdelta("report", *options.split()).table()[0] == first_row


def test_unresolved_code_can_be_hidden_whatever_the_keys(perfdelta):
    assert perfdelta("report", "-U", "-s", "comm").table() == [
        ["70.00%", "server"], ["10.00%", "pool"]]
    assert perfdelta("report", "-U", "-s", "comm", "--percentage", "relative").table() == [
        ["87.50%", "server"], ["12.50%", "pool"]]
    assert perfdelta.report("perf.data", "-U", "-S", "*n*").samples() == {"ns::emit": 2}


def test_names_can_stay_mangled(perfdelta):
    assert perfdelta.report("perf.data", "--no-demangle").samples()["_ZN2ns4emitEi"] == 2
    assert perfdelta.report("perf.data", "--no-demangle", "--demangle").samples()["ns::emit"] == 2


def test_tgid_sums_the_threads_of_a_process_under_its_main_thread(perfdelta):
    assert perfdelta("report", "-s", "tgid").table() == [
        ["80.00%", "10:server"], ["20.00%", "20:other"]]


def test_processes_pair_although_their_ids_differ(perfdelta):
    write_profile("new", {"parse": 1}, comm="server", dso="server", pid=77)
    rows = perfdelta("diff", "perf.data", "new", "-s", "tgid").table()
    assert ["80.00%", "+20.00%", "10:server"] in rows


def test_the_header_comes_before_the_table_or_alone(perfdelta, recording):
    header = perfdelta("report", "--header-only").stdout
    assert "# cmdline : perf record\n" in header and "# nrcpus online : 4\n" in header
    assert perfdelta("report", "--header").stdout == header + "#\n" + perfdelta("report").stdout
    piped = perfdelta("report", "--header-only", "-", stdin=recording.pipe_bytes())
    assert "# cmdline : perf record\n" in piped.stdout


def test_damage_to_what_is_only_shown_does_not_stop_a_report(perfdelta, recording):
    recording.features[COMMAND_LINE] = recording.pack("I", 0xffffffff)
    recording.write()
    assert perfdelta.report("perf.data").samples()["parse"] == 5


def test_stats_count_the_records_by_type(perfdelta, recording):
    lines = [line.split()[:3] for line in perfdelta("report", "--stats").stdout.splitlines()]
    assert ["TOTAL", "events:", str(len(recording.records))] in lines
    assert ["COMM", "events:", "3"] in lines
    assert lines.count(["SAMPLE", "events:", "10"]) == 2


@pytest.mark.parametrize("options, message", [
    ("-G", "no option -G. Use '-g callees'"),
    ("--symbol-filter=x", "no option --symbol-filter. Use -S"),
    ("--stitch-lbr", "nothing like it"),
    ("--no-branch-stack", "Leave it out"),
    ("-s socket", "'-s cpu'"),
    ("-s sample,dso", "-F sample,symbol"),
    ("-F overhead_sys,sym", "'-s dso'"),
    ("-F ,", "needs a list"),
    ("-F a,b,c,d,e,f,g,h,i,j,k", "at most 8 keys"),
    ("--header --format json", "leave out --format"),
    ("--header -", "save it to a file"),
    ("--stats stacks.folded", "stacks.folded: it is not a perf.data file"),
])
def test_a_refusal_says_what_to_do(perfdelta, options, message):
    Path("stacks.folded").write_text("main;f 1\n")
    assert message in perfdelta("report", *options.split(), status=2).stderr
