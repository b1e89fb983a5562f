# SPDX-License-Identifier: GPL-2.0
"""Which lines of an edited function pair, in -s srcline and annotate alike."""
import os
import re
import shutil
from pathlib import Path

import pytest

from programs import MAIN, build, sample

HEAD = "volatile unsigned long a, b, c;\n__attribute__((noinline)) void work(int n)\n{\n"
FIRST, SECOND, ADDED = "    a = n;\n", "    b += 3;\n", "    c = a / b + c / a + b / c;\n"
BEFORE = HEAD + FIRST + SECOND + "}\n"
AFTER = HEAD + ADDED + FIRST + SECOND + "}\n"
MOVED = "\n\n" + BEFORE


def version(folder, text, *flags):
    return sample(build(folder, {"app.c": text + MAIN}, *flags), "work")


def srcline_pairs(perfdelta, *args):
    """From each old line that has a partner, to that."""
    table = perfdelta("diff", "-s", "srcline", *args).stdout
    moved = {int(new): int(old) for new, old in re.findall(r":(\d+) \(was (\d+)\)", table)}
    rows = perfdelta.diff(*args, sort="srcline").rows()
    paired = [int(key.split(":")[1]) for key, row in rows.items()
              if all(side["samples"] for side in row["sides"])]
    return {moved.get(new, new): new for new in paired}


def source_lines(perfdelta, *args):
    lines = perfdelta("annotate", "--format=json", "work", *args).json["lines"]
    return [line for line in lines if line["kind"] == "source"]


def pairs(perfdelta, *args):
    """The two commands must agree."""
    found = {line["sides"][0]["line"]: line["sides"][1]["line"]
             for line in source_lines(perfdelta, *args)
             if all(side["samples"] for side in line["sides"])}
    assert found == srcline_pairs(perfdelta, *args)
    return found


def test_lines_below_an_added_one_keep_their_partners(perfdelta):
    assert pairs(perfdelta, version("old", BEFORE), version("new", AFTER)) == {4: 5, 5: 6, 6: 7}


def test_an_edited_line_pairs_with_none(perfdelta):
    files = version("old", BEFORE), version("new", BEFORE.replace(FIRST, ADDED))
    assert pairs(perfdelta, *files) == {5: 5, 6: 6}


def test_a_repeated_line_stays_with_its_case(perfdelta):
    def switch(*cases):
        return HEAD + "".join(f"    if (n == {n})\n        a += b;\n" for n in cases) + "}\n"

    found = pairs(perfdelta, version("old", switch(1, 2, 3), "-O0"),
                  version("new", switch(3, 4, 1), "-O0"))
    assert (found[5], found[9]) == (9, 5) and 7 not in found


def without_sources(old, new):
    files = version("old", old), version("new", new)
    os.remove("old/app.c"), os.remove("new/app.c")
    return files


def rebuilt_in_place(old, new):
    data = shutil.move(version("tree", old), "old.data")
    shutil.copytree("tree", "kept")
    return data, version("tree", new), "--symbol-path", "kept"


def stored(old, new, perfdelta):
    """They are stored only after the edit, so their age says nothing of it."""
    *files, option, folder = rebuilt_in_place(old, new)
    for data, name in zip(files, ("old.pb.gz", "new.pb.gz")):
        perfdelta("convert", data, option, folder, "-o", name)
    return "old.pb.gz", "new.pb.gz"


@pytest.fixture(params=["without sources", "rebuilt in place", "stored"])
def lose_source(request, perfdelta):
    return {"without sources": without_sources, "rebuilt in place": rebuilt_in_place,
            "stored": lambda old, new: stored(old, new, perfdelta)}[request.param]


def test_without_its_source_a_function_that_only_moved_pairs(perfdelta, lose_source):
    assert pairs(perfdelta, *lose_source(BEFORE, MOVED)) == {4: 6, 5: 7, 6: 8}


def test_without_its_source_an_edited_function_stays_apart(perfdelta, lose_source):
    args = lose_source(BEFORE, BEFORE.replace(FIRST, "    /* Why. */\n" + FIRST))
    assert not pairs(perfdelta, *args)
    assert "are left unpaired" in perfdelta("diff", "-s", "srcline", *args).stderr


def test_the_line_table_tells_of_an_edit_that_samples_do_not(perfdelta, lose_source):
    assert not pairs(perfdelta, *lose_source(BEFORE, AFTER))


def test_a_stored_profile_pairs_with_a_recording(perfdelta):
    old, new = without_sources(BEFORE, MOVED)
    perfdelta("convert", old, "-o", "old.pb.gz")
    os.remove("old/app")
    assert pairs(perfdelta, "old.pb.gz", new) == {4: 6, 5: 7, 6: 8}


def test_one_build_pairs_with_itself_without_its_source(perfdelta):
    data = version("v", BEFORE)
    os.remove("v/app.c")
    assert pairs(perfdelta, data, data) == {4: 4, 5: 5, 6: 6}


def test_each_of_three_builds_pairs_by_its_own_text(perfdelta):
    files = version("a", BEFORE), version("b", HEAD + ADDED + "}\n"), version("c", AFTER)
    rows = perfdelta.diff(*files, sort="srcline").rows()
    assert [[bool(side["samples"]) for side in rows[f"app.c:{line}"]["sides"]]
            for line in (4, 5)] == [[False, True, True], [True, False, True]]


def test_a_helper_s_line_outside_its_range_is_not_the_function_s_own(perfdelta):
    """The directive does what an optimizer does: it gives code of `work` a line of `help`."""
    def text(stray):
        return ("volatile unsigned long a, b, c;\n"
                "static inline __attribute__((always_inline)) void help(void)\n"
                "{\n    b += 3;\n    c ^= 5;\n}\n"
                "__attribute__((noinline)) void work(int n)\n{\n    help();\n"
                f'    asm(".loc 1 {stray}; nop");\n    b += 3;\n}}\n')

    for stray in 4, 1:
        files = version("old", text(stray)), version("new", text(stray))
        lines = source_lines(perfdelta, *files)
        numbers = [line["sides"][1]["line"] for line in lines]
        assert numbers == [7, 8, 9, 10, 11, 12] + [1] * (stray == 1)
        assert all(line["sides"][0]["line"] == line["sides"][1]["line"] for line in lines)


@pytest.mark.parametrize("old, new, expected", [
    ({5: 900, 6: 100}, {5: 10, 6: 990}, {5: 5, 6: 6}),
    ({5: 600, 6: 400}, {5: 500, 6: 490, 9: 10}, {5: 5, 6: 6}),
    ({5: 600, 6: 400}, {7: 500, 8: 500}, {5: 7, 6: 8}),
    ({5: 600, 6: 400}, {5: 600, 8: 400}, {}),
    ({5: 400, 6: 600}, {5: 400, 6: 1, 7: 600}, {}),
], ids=["same lines", "a rare line", "moved", "pushed apart", "a cheap line came between"])
def test_another_profiler_s_lines_pair_if_their_samples_agree(perfdelta, old, new, expected):
    for name, counts in ("old", old), ("new", new):
        Path(name).write_text("".join(f"work (job.py:{n}) {counts[n]}\n" for n in counts))
    assert srcline_pairs(perfdelta, "old", "new") == expected
