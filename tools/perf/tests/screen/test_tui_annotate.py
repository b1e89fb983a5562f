# SPDX-License-Identifier: GPL-2.0
"""The annotation browser, on chosen samples over a real program."""
import platform
import re
from pathlib import Path

import calls
import pytest
from lookup import BASE, tool
from perfdata import Recording
from programs import build
from tmux import browse

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="it reads x86-64 code")

SOURCE = """\
volatile long sink;
static inline __attribute__((always_inline)) void mix(void)
{
    sink ^= 0x111;
}
void leaf(void)
{
    sink = 0x222;
}
void work(int n)
{
    do {
        sink = 0x333;
        mix();
        leaf();
    } while (--n);
}
int main(int argc, char **argv)
{
    work(argc);
    __asm__("jmp leaf");
}
"""
EDITED = SOURCE.replace("        mix();", "        sink = 0x444;\n        mix();")
WEIGHTS = {"0x333": 30, "0x111": 50, "0x222": 10, "jne": 20}


def record(folder, source, weights):
    """Puts samples on the instruction of ours that matches each pattern."""
    program = build(folder, {"app.c": source}, "-O0")
    code = tool("objdump", "-d", "--no-show-raw-insn", program).partition("<leaf>:")[2]
    rec = Recording()
    build_id = re.search(r"Build ID: (\w+)", tool("readelf", "-n", program))[1]
    rec.mmap2(program, BASE, 0x1000000, build_id=bytes.fromhex(build_id))
    for pattern, count in weights.items():
        rec.sample(BASE + int(re.search(rf"(\w+):\t.*{pattern}", code)[1], 16), count=count)
    return rec.write(f"{folder}.data")


def selected(term):
    """The line in reverse video."""
    for styled, plain in zip(term.lines("-e"), term.lines()):
        if re.search(r"\x1b\[(\d+;)*7[;m]", styled):
            return plain
    return ""


def expect_cursor(term, *texts):
    term.until(lambda _: all(text in selected(term) for text in texts), f"on {texts}")
    return term.lines()  # The screen that was waited for may be newer than the one given to us.


def move_to(term, text):
    lines = term.press("Home").wait(" 1/")
    first = next(number for number, line in enumerate(lines) if "Share" in line) + 1
    term.press(*["Down"] * next(n for n, line in enumerate(lines[first:]) if text in line))
    return expect_cursor(term, text)


@pytest.fixture
def work(term):
    term.resize(100, 50)
    browse(term, f"perfdelta report -i {record('old', SOURCE, WEIGHTS)}")
    term.press("Enter").wait("work in app")
    return term


def test_tab_goes_from_the_hottest_line_down_and_round(work):
    expect_cursor(work, "50.00")
    work.press("a").wait(without="0x111")
    for key, text in [("Tab", "0x333"), ("Tab", "while"), ("Tab", "mix()"), ("BTab", "while")]:
        expect_cursor(work.press(key), text)


def test_source_and_instructions_are_toggled_around_the_cursor(work):
    move_to(work, "jne")
    work.press("s").wait(without="sink = ")
    expect_cursor(work, "jne")
    work.press("a").wait("sink = ", without="jne")
    expect_cursor(work, "while")


def test_inlined_code_is_expanded(work):
    work.wait("mix();  …", without="sink ^=")
    work.press("e").wait("sink ^= 0x111", without="mix();  …")
    work.press("e").wait(without="sink ^=")


def test_a_jump_has_an_arrow_and_is_followed_and_retraced(work):
    move_to(work, "jne")
    lines = work.wait("┌▶", "└─", "↑ jne")
    start, end = (next(n for n, line in enumerate(lines) if mark in line) for mark in ("┌▶", "└─"))
    assert "0x333" in lines[start] and "↑ jne" in lines[end]
    assert all("│" in line for line in lines[start + 1:end])
    expect_cursor(work.press("Enter"), "mov", "0x333")
    expect_cursor(work.press("Escape"), "jne")
    work.press("Escape").wait("Overhead")


def test_a_call_is_followed_and_retraced_and_q_closes_all(work):
    move_to(work, "→ call")
    work.press("Enter").wait("leaf in app", "0x222")
    expect_cursor(work.press("BSpace"), "call")
    work.press("Enter").wait("leaf in app")
    work.press("q").wait("Overhead")


def test_a_jump_out_of_the_function_has_no_arrow_and_is_not_followed(term):
    term.resize(100, 50)
    browse(term, f"perfdelta report -i {record('old', SOURCE, {'jmp.*<leaf>': 2, '0x222': 1})}")
    term.press("a").wait("main in app")
    move_to(term, "→ call")
    term.press("Enter").wait("work has no cost")
    assert not set("┌└│↑↓") & set("".join(move_to(term, "jmp ")))


@pytest.mark.parametrize("command, keys", [("diff --tui", ["a"]), ("annotate --tui work", [])])
def test_an_added_line_comes_first(term, command, keys):
    old, new = record("old", SOURCE, WEIGHTS), record("new", EDITED, WEIGHTS | {"0x444": 200})
    browse(term, f"perfdelta {command} {old} {new}; echo status $?")
    if keys:
        term.press("/").type("work").wait(without="leaf")
    term.press(*keys or ["C-l"]).wait("work in app")
    expect_cursor(term, "+  14", "sink = 0x444;")
    term.press("a").wait("old ", "new ", "$0x444")
    term.press("C-c").wait("status 0")


def test_the_side_is_chosen_among_three(term):
    old, new = record("old", SOURCE, WEIGHTS), record("new", EDITED, WEIGHTS | {"0x444": 200})
    browse(term, f"perfdelta diff --tui -S work {old} {old} {new}")
    term.press("a").wait("Compare the baseline with")
    expect_cursor(term.press("Down", "Enter"), "0x444")


def test_without_source_it_says_so(term):
    data = record("old", SOURCE, WEIGHTS)
    Path("old/app.c").unlink()
    browse(term.resize(400, 24), f"perfdelta annotate --tui work {data}")
    term.wait("No source", "/old/app.c", "0x111")


def test_source_stays_text(term):
    data = record("old", SOURCE.replace("0x333;", "0x333; // \x1b[2J"), WEIGHTS)
    browse(term, f"perfdelta annotate --tui work {data}")
    term.wait(r"0x333; // \x1b[2J")


def test_enter_folds_a_row_that_is_no_function(term):
    calls.write({"main;load": 2})
    browse(term, "perfdelta report --no-children -s dso")
    term.press("a").wait("No function is selected")
    term.press("Enter").wait("load")


def test_without_a_terminal_the_annotation_is_printed(perfdelta):
    result = perfdelta("annotate", "--tui", "work", record("old", SOURCE, WEIGHTS))
    assert "sink = 0x333;" in result.stdout
    assert "printing the result instead" in result.stderr
