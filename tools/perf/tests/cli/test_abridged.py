# SPDX-License-Identifier: GPL-2.0
"""What is left out or reworded for a reader, and stays whole for a script."""
from pathlib import Path

import pytest

import calls

START = "main;s1;s2;s3;s4;s5;loop"


def folded(name, stacks):
    Path(name).write_text("".join(f"{stack} {count}\n" for stack, count in stacks.items()))
    return name


def runs(old, new):
    return [*(calls.write(old, f"old{i}.data") for i in range(4)), "--vs",
            *(calls.write(new, f"new{i}.data") for i in range(4))]


@pytest.fixture
def deep():
    return calls.write({f"{START};lex": 60, f"{START};parse": 40})


def test_rows_that_only_pass_cost_on_are_left_out(perfdelta, deep):
    result = perfdelta("report", "--children", deep)
    assert [row[-1] for row in result.table()] == ["loop", "lex", "parse"]
    assert "6 rows are hidden because another row" in result.stdout
    assert len(perfdelta.report(deep, "--children").rows()) == 9


def test_last_function_before_a_library_keeps_its_row(perfdelta):
    path = calls.write({f"{START};lib:a;lib:b": 60})
    assert "loop" in [row[-1] for row in perfdelta("report", "--children", path).table()]


@pytest.mark.parametrize("options", [["--children", "-g"], ["--format=svg"]])
def test_trees_fold_frames_that_only_pass_cost_on(perfdelta, options):
    path = calls.write({f"{START};lex": 60, f"{START};parse": 40, "main": 9, "idle": 9})
    if "-g" in options:
        options = [*options, "-S", "main"]
    text = perfdelta("report", path, *options).stdout
    assert "[4 frames] s2 ... s5" in text and "parse" in text
    assert " s3" not in text and ">s3" not in text
    assert "frames]" not in perfdelta("report", path, "-v", *options).stdout


def test_separated_output_has_every_frame(perfdelta, deep):
    text = perfdelta("report", "--children", "-g", "-t,", deep).stdout
    assert "frames]" not in text and "[.] s3" in text


def test_tree_of_one_symbol_names_its_root(perfdelta, deep):
    assert perfdelta("report", "-g", "-S", "lex", deep).table()[0][-1] == "lex"


def test_steady_row_reads_differently_and_stray_samples_are_left_out(perfdelta):
    stacks = {"large": 20000, "small": 10}
    files = runs(stacks, stacks)
    calls.write(stacks | {"stray": 1}, "new0.data")
    result = perfdelta("diff", *files)
    assert {row[-1]: row[-4] for row in result.table()} == {"large": "steady", "small": "unclear"}
    assert "'steady' means" in result.stdout
    text = perfdelta("diff", "-t,", *files).stdout
    assert "stray" in text and "steady" not in text


@pytest.mark.parametrize("typed, meant", [("memcpy", "__memmove_avx_unaligned_erms"),
                                          ("prase_line", "parse_line"), ("Parse", "parse_line")])
def test_filter_suggests_the_nearest_name(perfdelta, typed, meant):
    path = calls.write({"__memmove_avx_unaligned_erms": 1, "parse_line": 1})
    assert f"did you mean '{meant}'?" in perfdelta("report", "-S", typed, path).stderr


def test_markdown_fits_in_a_comment(perfdelta):
    stacks = {f"f{number}" + "_|" * 55: 5 for number in range(20)}
    files = [folded(f"{side}.folded", stacks) for side in range(2)]
    text = perfdelta("diff", "--format=markdown", *files * 200).stdout
    assert 60000 < len(text) < 65536 and "The rest is left out" in text


def test_interval_that_excludes_zero_has_a_reason_beside_it(perfdelta):
    quiet = {f"f{number}": 50 for number in range(200)}
    result = perfdelta("diff", *runs(quiet | {"odd": 50}, quiet | {"odd": 68}))
    assert {row[-1]: row[-4] for row in result.table()}["odd"] == "chance?"
    assert "'chance?' means" in result.stdout
