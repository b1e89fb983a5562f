# SPDX-License-Identifier: GPL-2.0
"""Functions that their names do not identify pair by their machine code, or stay apart."""
import re
import shutil

import pytest

from lookup import BASE, tool
from perfdata import Recording
from programs import build

PRELUDE = """
#define FN __attribute__((noinline, used))
#define SPIN(n) for (volatile long i = 0; i < (n); i++) sink += i
volatile long sink;
"""
MAIN = "int main() { return 0; }\n"
PADDING = "long more[999] = { 1 }; FN long added(long x) { return more[x]++; }\n"


def spin(name, count=1000):
    return f"FN void {name}(void) {{ SPIN({count}); }}\n"


def record(side, source, samples, *flags, compiler="gcc", strip=False):
    """samples is {a pattern for a function's demangled name: its number of samples}."""
    name = "app.c" if compiler in ("gcc", "clang") else "app.cc"
    program = build(side, {name: PRELUDE + source}, *flags, compiler=compiler)
    symbols = tool("nm", "-C", program)
    headers = tool("readelf", "-lnW", program)
    offset, address = re.search(r"LOAD +(\w+) (\w+) .* R E", headers).groups()
    rec = Recording()
    rec.mmap2(program, BASE, 0x1000000,
              build_id=bytes.fromhex(re.search(r"Build ID: (\w+)", headers)[1]))
    for pattern, count in samples.items():
        start = re.search(rf"^(\w+) [tTW] .*{pattern}", symbols, re.MULTILINE)[1]
        rec.sample(BASE + int(start, 16) - int(address, 16) + int(offset, 16), count=count)
    if strip:
        tool("strip", program)
    rec.write(f"{side}.data")


@pytest.fixture(params=["recorded", "stored"])
def diff(request, perfdelta):
    """{symbol: (old samples, new samples, code)}, from the binaries or from what convert kept."""
    def run():
        inputs = ["old.data", "new.data"]
        if request.param == "stored":
            inputs = ["old.pb.gz", "new.pb.gz"]
            for side in "old", "new":
                perfdelta("convert", f"{side}.data", "-o", f"{side}.pb.gz")
                shutil.rmtree(side)
        return {key: (*(side["samples"] for side in row["sides"]), row["comparisons"][0]["code"])
                for key, row in perfdelta.diff(*inputs).rows().items()}
    return run


@pytest.mark.parametrize("flags", [[], ["-fno-pie", "-no-pie"]])
def test_a_renamed_function_pairs_though_it_and_its_data_moved(diff, flags):
    record("old", spin("before") + MAIN, {"before": 3}, *flags)
    record("new", PADDING + spin("after") + MAIN, {"after": 5}, *flags)
    assert diff() == {"after": (3, 5, "same")}


def test_a_rename_pairs_though_an_unsampled_wrapper_keeps_the_old_name(diff):
    record("old", spin("before") + MAIN, {"before": 3})
    record("new", spin("after") + "FN void before(void) { after(); }\n" + MAIN, {"after": 5})
    assert diff() == {"after": (3, 5, "same")}


def test_a_rename_pairs_among_functions_of_its_size_that_only_one_side_sampled(diff):
    rare = spin("rare_in_old", 1001) + spin("rare_in_new", 1002)
    record("old", spin("before") + rare + MAIN, {"before": 3, "rare_in_old": 1})
    record("new", spin("after") + rare + MAIN, {"after": 5, "rare_in_new": 2})
    assert diff() == {"after": (3, 5, "same"), "rare_in_old": (1, 0, None),
                      "rare_in_new": (0, 2, None)}


@pytest.mark.parametrize("old, new", [
    (spin("before"), spin("after", 1001)),
    (spin("before"), spin("after") + spin("unsampled_twin")),
    ("FN int before(int x) { return x + 1; }", "FN int after(int x) { return x + 1; }"),
], ids=["other constant", "twin", "trivial"])
def test_code_that_does_not_prove_a_rename_stays_apart(diff, old, new):
    record("old", old + MAIN, {"before": 3})
    record("new", new + MAIN, {"after": 5})
    assert diff() == {"before": (3, 0, None), "after": (0, 5, None)}


def test_stripped_builds_get_a_row_for_each_unchanged_function(diff):
    record("old", spin("kept") + spin("edited", 2000) + MAIN, {"kept": 3, "edited": 1}, strip=True)
    record("new", PADDING + spin("kept") + spin("edited", 3000) + MAIN, {"kept": 5, "edited": 2},
           strip=True)
    rows = diff()
    assert rows.pop("[unknown]") == (1, 2, None)
    assert [(key[:2], row) for key, row in rows.items()] == [("0x", (3, 5, "same"))]


def test_code_says_whether_instructions_or_callees_changed(diff):
    common = spin("a") + spin("b", 7) + "FN void caller(void) { %s(); sink++; }\n" + MAIN
    samples = {r"\ba$": 1, "caller": 1, "edited": 1}
    record("old", common % "a" + spin("edited", 2000), samples)
    record("new", PADDING + common % "b" + spin("edited", 3000), samples)
    assert diff() == {"a": (1, 1, "same"), "caller": (1, 1, "changed"), "edited": (1, 1, "changed")}


def lambdas(compiler, side, counts, samples):
    """A lambda that spins for each count. samples is {its position: its number of samples}."""
    body = "".join(f"[](int n) FN {{ SPIN(n + {count}); }}(c);\n" for count in counts)
    spelling = r"#%d}::operator" if compiler == "g++" else r"\$_%d::operator"
    record(side, f"int main(int c, char **) {{ {body} }}",
           {spelling % (i + (compiler == "g++")): n for i, n in samples.items()},
           compiler=compiler)


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_renumbered_lambdas_pair_by_code_and_then_by_order(diff, compiler):
    lambdas(compiler, "old", [10, 20], {0: 1, 1: 2})
    lambdas(compiler, "new", [5, 10, 21], {0: 7, 1: 3, 2: 4})
    assert set(diff().values()) == {(0, 7, None), (1, 3, "same"), (2, 4, "changed")}


def test_an_edited_lambda_beside_a_new_one_stays_unpaired(diff):
    lambdas("g++", "old", [10], {0: 1})
    lambdas("g++", "new", [5, 11], {0: 7})
    assert diff() == {"main::{lambda(int)#1}::operator() (old)": (1, 0, None),
                      "main::{lambda(int)#1}::operator()": (0, 7, None)}


@pytest.mark.parametrize("old, new, count", [
    ("camlApp.scan_270", "camlApp.scan_273", 2000), ("main.main.func1", "main.main.func2", 1000)])
def test_stamps_and_closure_numbers_are_no_identity(diff, old, new, count):
    source = 'FN void f(void) asm("%s");\n%s' + MAIN
    record("old", source % (old, spin("f")), {old[-5:]: 3})
    record("new", source % (new, spin("f", count)), {new[-5:]: 5})
    assert [row[:2] for row in diff().values()] == [(3, 5)]


def test_folded_functions_take_a_name_that_both_builds_have(diff):
    alias = 'void %s(void) __attribute__((alias("work")));\n'
    record("old", spin("work") + alias % "a_long_old_name" + MAIN, {"work": 3})
    record("new", spin("work", 9) + alias % "a_long_new_name" + MAIN, {"work": 5})
    assert diff() == {"work": (3, 5, "changed")}


def test_aarch64_code_pairs_wherever_its_data_is(diff):
    flags = "--target=aarch64-linux-gnu", "-nostdlib", "-fuse-ld=lld", "-Wl,-e,main"
    record("old", spin("before") + spin("edited", 7) + MAIN, {"before": 3, "edited": 1}, *flags,
           compiler="clang")
    record("new", PADDING + spin("after") + spin("edited", 8) + MAIN, {"after": 5, "edited": 1},
           *flags, compiler="clang")
    assert diff() == {"after": (3, 5, "same"), "edited": (1, 1, "changed")}
