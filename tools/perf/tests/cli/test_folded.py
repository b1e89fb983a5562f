# SPDX-License-Identifier: GPL-2.0
"""Folded stacks, read and written."""
import gzip
from pathlib import Path

import pytest

from perfabi import Mode
from perfdata import PERIOD, Recording, write_profile


def folded(text, path="in"):
    Path(path).write_bytes(text.encode())
    return path


def self_costs(perfdelta, text, *args):
    return perfdelta.report(folded(text), "--no-children", *args).periods()


@pytest.mark.parametrize("text", [
    "main;f 3\nmain 2\n", "\ufeffmain;f 3\r\n\r\nmain 2", " main ; f\t 3 \rmain\t2\r",
    "# by hand 1\nmain;f 1\nmain;f; 2.0\nmain 2e0\nunused 0\n"])
def test_text_gives_one_result_however_it_was_saved(perfdelta, text):
    assert self_costs(perfdelta, text) == {"f": 3, "main": 2}


def test_a_frame_is_its_whole_text(perfdelta):
    names = ["worker 17", "f<[u8; 4]>", "g<[[u8; 4]; 2]>", "[unknown]", "#<Class>.new", "a b"]
    text = "".join(f"{name} 1\njvm([B)V;{name} 2\n" for name in names)
    assert self_costs(perfdelta, text) == dict.fromkeys(names, 3)


def test_marks_give_the_level_and_leave_the_name(perfdelta):
    table = perfdelta("report", "--no-children", folded("a;read_[k] 3\na;run_[j] 1\n")).table()
    assert table == [["75.00%", "[k]", "read"], ["25.00%", "[.]", "run"]]


def test_a_gzipped_pipe_is_read(perfdelta):
    assert perfdelta.report("-", stdin=gzip.compress(b"f 3\n")).periods() == {"f": 3}


def test_two_counts_are_two_sides(perfdelta):
    text = "f 1 4\nworker 17 2 0\n"
    for result in perfdelta.diff(folded(text)), perfdelta.diff("-", stdin=text.encode()):
        assert result.periods(0) == {"f": 1, "worker 17": 2}
        assert result.periods(1) == {"f": 4, "worker 17": 0}
    assert self_costs(perfdelta, text) == {"f": 4}


def test_one_file_with_one_count_is_compared_with_the_default_baseline(perfdelta):
    folded("f 1\n", "perf.data.old")
    result = perfdelta.diff(folded("f 2\n"))
    assert (result.periods(0), result.periods(1)) == ({"f": 1}, {"f": 2})


def test_names_that_all_end_in_numbers_get_a_warning_and_an_option(perfdelta):
    path = folded("worker 17 40\nworker 18 2\n")
    among_others = perfdelta.diff(path, path)
    assert among_others.periods() == {"worker 17": 40, "worker 18": 2}
    assert "--counts=1" in among_others.stderr and "--counts=1" in perfdelta.report(path).stderr
    told = perfdelta.report(path, "--counts=1")
    assert (told.periods(), told.stderr) == (among_others.periods(), "")


def test_fractions_are_exact_and_share_a_scale(perfdelta):
    paths = folded("f 0.1\nf 0.2\ng 1.125\n", "old"), folded("f 3\ng 1\n", "new")
    result = perfdelta.diff(*paths, "-c", "wdiff:1,1")
    assert (result.periods(0), result.periods(1)) == ({"f": 0.3, "g": 1.125}, {"f": 3, "g": 1})
    change = result.rows()["f"]["comparisons"][0]
    assert (change["ratio"], change["wdiff"]) == (10, 2.7)
    assert perfdelta("diff", "--format=folded", *paths).stdout == "f 0.3 3\ng 1.125 1\n"
    assert "1.125" in perfdelta("diff", "-q", "-p", *paths).stdout.split()


def test_periods_are_not_taken_for_samples(perfdelta):
    assert perfdelta.report(folded("f 750000\ng 500000\n")).samples() == {"f": 3, "g": 2}
    assert "(about 5 samples)" in perfdelta("report", "in").stdout
    assert perfdelta.report(folded("f 3000\ng 2000\n")).samples() == {"f": 3000, "g": 2000}


@pytest.mark.parametrize("text, cause", [
    ("f 1\ng\n", "line 2"), ("f 1\ng 1,5\n", "line 2"), ("f 1\ng -1\n", "line 2"),
    ("f 1e99999\n", "2^63"), ("\n\n", "empty"), ("hello, world\n", "none of the formats")])
def test_bad_text_is_refused(perfdelta, text, cause):
    assert cause in perfdelta("report", folded(text), status=2).stderr


@pytest.mark.parametrize("args", ["--time 10%/1", "--cpu 0", "--pid 1", "-s srcline", "-s dso",
                                  "-s comm", "-s pid", "-d app", "-s prev_state"])
def test_what_the_format_cannot_serve_is_refused(perfdelta, args):
    assert "stacks.txt" in perfdelta("report", folded("f 1\n", "stacks.txt"), *args.split(),
                                     status=2).stderr


def test_it_pairs_with_a_recording_by_shares(perfdelta):
    rec = Recording().run({"f": 2})
    rec.ksymbol("do_read", 0xffffffffc0000000, 0x100)
    rec.sample(0xffffffffc0000000, mode=Mode.KERNEL, count=2)
    result = perfdelta("diff", folded("f.part.0 3\nf;do_read 1\n"), rec.write())
    assert sorted(result.table()) == [["25.00%", "+25.00%", "[k]", "do_read"],
                                      ["75.00%", "-25.00%", "[.]", "f"]]
    assert "shares only" in result.stdout and not result.stderr


def test_any_name_survives_being_written(perfdelta):
    names = ["a;b", "x_[k]", "#1 2", "back\\x3b", "tab\there", "open[", "close]"]
    perfdelta("convert", write_profile("in", dict.fromkeys(names, 1)), "-o", "out.folded")
    assert perfdelta.report("out.folded").periods() == dict.fromkeys(names, PERIOD)
    for text in "open[;close\\x5d;new\\x0aline 1\n", "worker\\x2017 40\n":
        assert perfdelta("report", "--format=folded", folded(text)).stdout == text


@pytest.mark.parametrize("args, expected", [
    ("", "main;a;b 1 2\nmain;c_[k] 3 0\n"), ("--focus ^a$", "main;a;b 1 2\n"),
    ("--ignore ^a$", "main;c_[k] 3 0\n"), ("--max-stack 2", "a;b 1 2\nmain;c_[k] 3 0\n")])
def test_diff_writes_two_counts_under_canonical_names(perfdelta, args, expected):
    paths = folded("main;c_[k] 3\nmain;a.isra.0;b 1\n", "old"), folded("main;a;b 2\n", "new")
    assert perfdelta("diff", "--format=folded", *paths, *args.split()).stdout == expected


def test_three_sides_do_not_fit(perfdelta):
    paths = [folded("f 1\n")] * 3
    assert "two sides" in perfdelta("diff", "--format=folded", *paths, status=2).stderr


def test_a_control_character_in_the_first_name_does_not_hide_the_format(perfdelta):
    with open("stacks", "w") as out:
        out.write("main;a\x01b 3\nmain;c 1\n")
    assert perfdelta.report("stacks", "--no-children").periods() == {"a\x01b": 3, "c": 1}
