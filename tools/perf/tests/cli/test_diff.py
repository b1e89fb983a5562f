# SPDX-License-Identifier: GPL-2.0
"""perfdelta diff, option by option."""
import itertools
from pathlib import Path

import pytest
from perfabi import Type
from perfdata import Event, Recording, write_profile

SECOND = 10**9


@pytest.fixture(autouse=True)
def pair(home):
    """Shares go from 50, 30, 20 and none to 60, 25, none and 15; the total doubles."""
    write_profile("perf.data.old", {"parse": 50, "emit": 30, "warm": 20})
    write_profile("perf.data", {"parse": 120, "emit": 50, "added": 30})


@pytest.fixture
def threads(pair):
    """A server and two workers, each on a processor of its own."""
    for path, main, first, second in ("perf.data.old", 50, 30, 20), ("perf.data", 20, 20, 60):
        rec = Recording().run({"accept": main}, comm="server", dso="server", pid=10, cpu=0)
        rec.run({"deflate": first}, comm="worker-1", dso="libz.so", pid=20, cpu=1)
        rec.run({"inflate": second}, comm="worker-2", dso="libz.so", pid=20, tid=21, cpu=2)
        rec.write(path)


@pytest.fixture
def rows(perfdelta):
    """The lines of the table, with single spaces."""
    def run(*args, sort="symbol"):
        return [" ".join(cells) for cells in perfdelta("diff", "-s", sort, *args).table()]
    return run


def paths(result):
    return [side["path"] for side in result.json["inputs"]]


def test_without_files_the_last_two_recordings_are_compared(perfdelta):
    result = perfdelta("diff")
    assert result.table() == [["20.00%", "-20.00%", "app", "[.]", "warm"],
                              ["+15.00%", "app", "[.]", "added"],
                              ["50.00%", "+10.00%", "app", "[.]", "parse"],
                              ["30.00%", "-5.00%", "app", "[.]", "emit"]]
    assert "# Baseline Delta Abs Shared Object Symbol" in [" ".join(line.split())
                                                           for line in result.comments]
    assert result.stderr == ""


def test_a_single_file_is_compared_with_perf_data_old(perfdelta):
    write_profile("other", {"parse": 1})
    assert paths(perfdelta.diff("other")) == ["perf.data.old", "other"]


def test_standard_input_may_be_either_side(perfdelta):
    piped = Recording().run({"parse": 7}).pipe_bytes()
    assert perfdelta.diff("-", stdin=piped).samples(1)["parse"] == 7
    assert perfdelta.diff("-", "perf.data", stdin=piped).samples(0)["parse"] == 7


def test_json_has_both_sides_of_every_row(perfdelta):
    result = perfdelta.diff("--match=exact")
    assert result.json["version"] == 1
    assert result.json["warnings"] == []
    event, = result.json["events"]
    assert (event["name"], event["unit"]) == ("cpu-clock", "nanoseconds")
    assert [side["period"] for side in event["totals"]["sides"]] == [100000, 200000]
    assert event["totals"]["comparisons"][0]["ratio"] == 2
    assert result.samples(0) == {"parse": 50, "emit": 30, "warm": 20, "added": 0}
    assert result.column("percent", 1) == {"parse": 60, "emit": 25, "warm": 0, "added": 15}
    assert {name: (row["comparisons"][0]["delta"], row["comparisons"][0]["ratio"])
            for name, row in result.rows().items() if name != "emit"} == {
                "parse": (10, 2.4), "warm": (-20, 0), "added": (15, None)}


def test_a_comment_shows_a_program_that_got_uniformly_slower(perfdelta):
    write_profile("perf.data", {"parse": 150, "emit": 90, "warm": 60})
    assert any("100 samples" in line and "300 samples" in line and "+200.0%" in line
               for line in perfdelta("diff").comments)


def test_baseline_only_leaves_the_shares_as_they_were(rows):
    assert rows("-b") == ["50.00% +10.00% [.] parse", "30.00% -5.00% [.] emit"]


@pytest.mark.parametrize("method, expected", [
    ("delta", ["+15.00% [.] added", "50.00% +10.00% [.] parse", "30.00% -5.00% [.] emit",
               "20.00% -20.00% [.] warm"]),
    ("ratio", ["50.00% 2.400000 [.] parse", "30.00% 1.666667 [.] emit",
               "20.00% 0.000000 [.] warm", "N/A [.] added"]),
    ("wdiff:2,1", ["50.00% 20000 [.] parse", "30.00% -10000 [.] emit",
                   "20.00% -40000 [.] warm", "N/A [.] added"]),
])
def test_each_method_computes_and_sorts(rows, method, expected):
    assert rows("-c", method) == expected
    assert rows("-o", "0", "-c", "+" + method) == expected


def test_order_picks_the_file_that_sorts(perfdelta):
    write_profile("third", {"parse": 45, "emit": 55})
    files = "perf.data.old", "perf.data", "third"
    assert list(perfdelta.diff(*files, "-o", 0).rows()) == ["parse", "emit", "warm", "added"]
    assert list(perfdelta.diff(*files).rows()) == ["warm", "added", "parse", "emit"]
    assert list(perfdelta.diff(*files, "-o", 2).rows()) == ["emit", "warm", "parse", "added"]
    assert perfdelta("diff", *files, "-o", 3, status=2).stdout == ""


def test_period_and_formula_add_columns(rows):
    assert rows("-p", "-S", "parse,emit")[0] == "50.00% 50000 +10.00% 120000 [.] parse"
    assert "(120000 * 100 / 200000) - (50000 * 100 / 100000)" in rows("-F", "-b")[0]


def test_displacement_counts_the_places_that_a_row_moved(rows):
    write_profile("perf.data", {"warm": 70, "parse": 20, "emit": 10})
    assert rows("--displacement") == ["20.00% +50.00% -2 [.] warm", "50.00% -30.00% +1 [.] parse",
                                      "30.00% -20.00% +1 [.] emit"]


def test_events_pair_by_what_they_count(perfdelta):
    for path, order in ("perf.data.old", 1), ("perf.data", -1):
        clock, faults = Event("cpu-clock"), Event("page-faults", config=2)
        rec = Recording(*[clock, faults][::order])
        rec.run({"spin": 3}, event=clock).run({"touch": 5}, event=faults).write(path)
    result = perfdelta.diff()
    assert [result.samples(1, event) for event in (0, 1)] == [{"spin": 3}, {"touch": 5}]


def test_an_event_without_a_partner_is_reported(perfdelta):
    clock, faults = Event("cpu-clock"), Event("page-faults", config=2)
    Recording(clock, faults).run({"parse": 3}).run({"touch": 5}, event=faults).write()
    assert "page-faults" in perfdelta("diff").stderr
    assert perfdelta("diff", "-q").stderr == ""


def test_if_no_event_pairs_those_of_each_file_are_named(perfdelta):
    Recording(Event("cycles", Type.HARDWARE)).run({"parse": 1}).write()
    result = perfdelta("diff", "-q", status=2)
    assert result.stdout == ""
    assert all(word in result.stderr for word in ("perf.data.old", "cpu-clock", "cycles"))


@pytest.mark.parametrize("keys", [*itertools.permutations(["pid", "comm", "symbol", "cpu"], 2),
                                  ("cpu", "symbol", "dso", "comm", "pid")], ids=",".join)
def test_rows_pair_under_any_keys(perfdelta, threads, keys):
    result = perfdelta.diff(sort=",".join(keys))
    assert {tuple(row["key"]) for row in result.rows().values()} == {keys}
    assert list(zip(result.samples(0).values(), result.samples(1).values())) == [
        (20, 60), (50, 20), (30, 20)]


@pytest.mark.parametrize("args, expected", [
    (["-C", "worker-*"], {"deflate", "inflate"}),
    (["-C", "server,worker-2"], {"accept", "inflate"}),
    (["-C", "server", "--comms=worker-2"], {"accept", "inflate"}),
    (["-d", "libz.so"], {"deflate", "inflate"}),
    (["-d", "libz.so", "-S", "accept,inflate"], {"inflate"}),
    (["-S", "file://names"], {"accept", "deflate"}),
    (["--cpu", "0,2-3"], {"accept", "inflate"}),
    (["--pid", "20"], {"deflate", "inflate"}),
    (["--tid", "10", "--tid", "21"], {"accept", "inflate"}),
], ids=str)
def test_filters_keep_what_they_name(perfdelta, threads, args, expected):
    Path("names").write_bytes(b"\xef\xbb\xbfaccept\r\n\r\n def* \r\n")
    assert set(perfdelta.diff(*args).rows()) == expected


@pytest.mark.parametrize("name", ["added", "operator*", "operator[]"])
def test_a_name_matches_itself(perfdelta, name):
    write_profile("perf.data", {name: 4, "parse": 1})
    assert perfdelta.diff("-S", name).samples(1) == {name: 4}


def test_a_filter_with_one_value_hides_its_column(perfdelta, rows, threads):
    assert rows("-d", "server", sort="dso,symbol") == ["50.00% -30.00% [.] accept"]
    assert list(perfdelta.diff("-d", "server", sort="dso,symbol").rows()) == [("server", "accept")]


def test_a_filter_that_matches_nothing_warns(perfdelta):
    result = perfdelta("diff", "-S", "nowhere")
    assert result.table() == []
    assert "warning" in result.stderr and "nowhere" in result.stderr


def test_percentage_sets_what_a_filtered_share_is_of(rows, threads):
    assert rows("-d", "libz.so")[0] == "20.00% +40.00% [.] inflate"
    relative = "-d", "libz.so", "--percentage=relative"
    assert "40.00% +35.00% [.] inflate" in rows(*relative)
    assert "(60000 * 100 / 80000) - (20000 * 100 / 50000)" in " ".join(rows(*relative, "-F"))


@pytest.mark.parametrize("spans, old, new", [
    ("50%/1", "abc", "abc"),
    ("0%-10%,90%-100%", "af", "af"),
    ("11,12:24.5,", "bc", "f"),
    (",10 15,:21,21", "af", "b"),
])
def test_time_picks_samples_in_each_file(perfdelta, spans, old, new):
    for path, start in ("perf.data.old", 10), ("perf.data", 20):
        rec = Recording()
        for second, address in enumerate(rec.map_functions("abcdef").values(), start):
            rec.sample(address, time=second * SECOND)
        rec.write(path)
    result = perfdelta.diff("--time", spans)
    assert ["".join(sorted(name for name, count in result.samples(side).items() if count))
            for side in (0, 1)] == [old, new]


def test_a_separator_pads_nothing_and_never_shows_within_a_name(perfdelta):
    write_profile("perf.data.old", {"map<a,b>": 1, "f": 3})
    write_profile("perf.data", {"map<a,b>": 1, "f": 1})
    assert perfdelta("diff", "-t", ",", "-q", "-c", "delta").stdout.splitlines() == [
        "25.00,+25.00%,app,[.] map<a.b>", "75.00,-25.00%,app,[.] f"]


def test_full_paths_and_widths_shape_the_names(perfdelta, rows):
    assert all(f" {Path.cwd()}/bin-" in row for row in rows("-P", sort="dso"))
    assert rows("-b", "-w", "0,0,7") == ["50.00% +10.00% [.] par", "30.00% -5.00% [.] emi"]


def test_quiet_leaves_only_rows_and_verbose_names_the_files(perfdelta):
    assert "perf.data.old" in " ".join(perfdelta("diff", "-v").comments)
    assert perfdelta("diff", "-v", "-q").comments == []


def test_dump_lists_the_records(perfdelta):
    assert perfdelta("diff", "-D").stdout.count("SAMPLE") == 300


def test_the_number_of_jobs_changes_nothing(perfdelta):
    assert perfdelta("diff", "--jobs", 1).stdout == perfdelta("diff", "--jobs", 4).stdout


def test_control_characters_in_names_are_escaped(perfdelta):
    write_profile("perf.data", {"a\x1b[2Jb": 1})
    assert "a\\x1b[2Jb" in perfdelta("diff").stdout
    assert "a\x1b[2Jb" in perfdelta.diff().rows()


def test_a_warning_that_inputs_share_is_given_once_with_the_worst_figures(perfdelta):
    for name, lost in ("a", 10), ("b", 100), ("c", 0):
        recording = Recording().run({"parse": 100})
        if lost:
            recording.lost(lost)
        recording.write(name)
    for command in ("diff",), ("convert", "-o", "sum.pb.gz"):
        lines = [line for line in perfdelta(*command, "a", "b", "c").stderr.splitlines()
                 if "lost" in line]
        assert len(lines) == 1 and "warning: a and b: 100 samples (50.00%)" in lines[0]
        assert lines[0].endswith("(the figures are for b, the worst case)")
