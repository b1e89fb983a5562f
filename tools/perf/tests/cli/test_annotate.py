# SPDX-License-Identifier: GPL-2.0
"""annotate, on real builds. Unless it is recorded, each instruction gets one sample."""
import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from lookup import BASE, tool
from perfdata import KERNEL_START, Mode, Recording
from programs import APART, INLINED, MAIN, MIX, PROGRAM, addresses, build, sample

BEFORE = """\
volatile unsigned long a, b, c;
__attribute__((noinline)) void work(int n)
{
    a = n;
    b += 3;
    c ^= 5;
}
"""
ADDED = "    a = a / b + c / a + b / c;"
AFTER = "/* Two lines */\n/* further down. */\n" + BEFORE.replace("    c ^=", ADDED + "\n    c ^=")


def version(folder, text, *flags):
    return sample(build(folder, {"app.c": text + MAIN}, *flags), "work")


def annotate(perfdelta, *args, symbol="work"):
    return perfdelta("annotate", "--format=json", symbol, *args).json


def of_kind(document, kind):
    return [line for line in document["lines"] if line["kind"] == kind]


def by_text(document):
    return {line["text"].strip(): line for line in of_kind(document, "source")}


def numbers(line):
    return [side["line"] for side in line["sides"]]


def top(document):
    return document["lines"][document["hottest"][0]]


def notes(document):
    return "\n".join(document["notes"])


def touch_later(path):
    later = os.stat(path).st_mtime + 100
    os.utime(path, (later, later))


def test_added_line_is_on_top_and_moved_lines_show_no_change(perfdelta):
    files = version("old", BEFORE), version("new", AFTER)
    document = annotate(perfdelta, *files)
    assert (top(document)["text"], top(document)["edit"]) == (ADDED, "added")
    assert numbers(top(document)) == [None, 8]
    assert len(document["hottest"]) == 1 and not document["notes"]
    assert numbers(by_text(document)["c ^= 5;"]) == [6, 9]
    assert by_text(document)["c ^= 5;"]["sides"][0]["samples"]
    assert re.search(r" \+\d.* 8 \+ " + re.escape(ADDED),
                     perfdelta("annotate", "work", *files).stdout.split("Most changed")[1])

    back = annotate(perfdelta, *reversed(files))
    assert (top(back)["edit"], top(back)["change"]) == ("removed", -top(document)["change"])


def test_added_line_is_marked_in_a_real_recording(perfdelta, record):
    spin = "    for (a = 0; a < 200000000; a++) b += a;"
    quick = BEFORE.replace("a = n;", "for (a = 0; a < 5000000; a++) c += n;")
    files = [record([build(name, {"app.c": text + MAIN})], f"{name}.data")
             for name, text in (("old", quick), ("new", quick.replace("}", spin + "\n}")))]
    assert by_text(annotate(perfdelta, *files))[spin.strip()]["edit"] == "added"


def test_line_that_changed_places_keeps_its_partner(perfdelta):
    swapped = BEFORE.replace("    b += 3;\n    c ^= 5;\n", "    c ^= 5;\n    b += 3;\n")
    document = annotate(perfdelta, version("old", BEFORE), version("new", swapped))
    assert numbers(by_text(document)["b += 3;"]) == [5, 6]
    assert not document["hottest"]


def test_line_endings_and_indentation_are_no_edit(perfdelta):
    saved = "\ufeff" + BEFORE.replace("    ", "\t").replace("\n", " \r\n")
    document = annotate(perfdelta, version("old", BEFORE), version("new", saved))
    assert {line["edit"] for line in of_kind(document, "source")} == {"kept"}
    assert by_text(document)["b += 3;"]["text"] == " " * 8 + "b += 3;"


def rebuild_in_place(text):
    old = shutil.move(version("tree", BEFORE), "old.data")
    shutil.copytree("tree", "kept")
    return old, version("tree", text), "--symbol-path", "kept"


def test_without_the_old_source_lines_pair_by_offset(perfdelta):
    document = annotate(perfdelta, *rebuild_in_place("\n\n\n" + BEFORE))
    assert "old.data was built, so lines pair by their offset" in notes(document)
    assert numbers(by_text(document)["b += 3;"]) == [5, 8]
    assert not document["hottest"]


def test_source_path_twice_gives_each_side_its_tree(perfdelta):
    tree = Path("tree").absolute()
    document = annotate(perfdelta, *rebuild_in_place(AFTER), "--source-path", f"{tree}=kept",
                        "--source-path", f"{tree}/=tree")
    assert (top(document)["text"], document["notes"]) == (ADDED, [])


def test_source_newer_than_its_binary_is_doubted(perfdelta):
    data = version("v", BEFORE)
    touch_later("v/app.c")
    assert "costs may stand at the wrong lines" in notes(annotate(perfdelta, data))


def test_costs_are_per_run(perfdelta):
    old, new = version("old", BEFORE), version("new", AFTER)
    document = annotate(perfdelta, old, old, "--vs", new, new, new)
    assert [side["runs"] for side in document["sides"]] == [2, 3]
    assert len(document["hottest"]) == 1
    assert top(document)["change"] == top(annotate(perfdelta, old, new))["change"]


def test_asm_shows_both_builds_under_each_line(perfdelta):
    document = annotate(perfdelta, version("old", BEFORE), version("new", AFTER), "--asm")
    left = [0, 0]
    for line in document["lines"]:
        if line["kind"] == "source":
            assert left == [0, 0]
            left = [side["samples"] for side in line["sides"]]
        elif line["kind"] == "instruction":
            left[line["side"]] -= line["cost"]["samples"]
    assert left == [0, 0]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_instructions_are_in_order_with_their_targets(perfdelta, compiler):
    program = build("v", {"app.c": PROGRAM}, APART, compiler=compiler)
    document = annotate(perfdelta, sample(program))
    code = of_kind(document, "instruction")
    assert [int(line["address"], 16) for line in code if line["cost"]["samples"]] == (
        addresses(program, "work"))
    assert [line["callee"] for line in code if line["callee"]] == ["mix"]
    jumps = [line for line in code if line["target"] is not None]
    assert jumps
    for jump in jumps:
        assert f"{document['lines'][jump['target']]['address']} <work+0x" in jump["text"]


def test_jump_out_of_the_function_leads_nowhere(perfdelta):
    text = "void other(int);\nvoid work(int n)\n{\n    other(n + 1);\n}\n"
    program = build("v", {"app.c": text + MAIN, "other.c": "void other(int n) {}"}, "-O2")
    jump, = [line for line in of_kind(annotate(perfdelta, sample(program, "work")), "instruction")
             if line["text"].endswith("<other>")]
    assert (jump["target"], jump["callee"]) == (None, None)


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="it assembles x86-64")
def test_instructions_that_capstone_lacks_keep_the_rest_in_step(perfdelta):
    code = ["vpcmpeqb 64(%rdi,%rax), %ymm16, %k0", "kmovd %k0, %eax", "kortestd %k0, %k1",
            "vptestnmb %ymm17, %ymm17, %k2", "vpternlogd $0xde, 4097(%rsi), %ymm17, %ymm18",
            "vpdpbusd 8(,%rax,4), %zmm1, %zmm2", "vpshldw $3, sink(%rip), %zmm1, %zmm2"]
    text = 'int sink;\nvoid work(int n) { asm("%s"); }\n' % ";".join(code)
    program = build("v", {"app.c": text + MAIN})
    listed = of_kind(annotate(perfdelta, sample(program, "work")), "instruction")
    assert [int(line["address"], 16) for line in listed] == addresses(program, "work")


def test_aarch64_is_disassembled(perfdelta):
    tool("ld.lld", "--version")
    program = build("v", {"app.c": PROGRAM}, APART, "--target=aarch64-linux-gnu", "-nostdlib",
                    "-fuse-ld=lld", "-Wl,-z,separate-code,-e,main", compiler="clang")
    start = re.search(r"(\w+) +\d+ FUNC .* work$", tool("readelf", "-s", program), re.M)[1]
    build_id = re.search(r"Build ID: (\w+)", tool("readelf", "-n", program))[1]
    rec = Recording()
    rec.mmap2(program, BASE, 0x1000000, build_id=bytes.fromhex(build_id))
    rec.sample(BASE + int(start, 16))
    code = of_kind(annotate(perfdelta, rec.write("arm.data")), "instruction")
    assert [line["text"].split()[0] for line in code if line["callee"] == "mix"] == ["bl"]
    assert any(line["target"] for line in code)


def test_cold_part_counts(perfdelta):
    text = ("volatile int a;\n__attribute__((cold, noinline)) void rare(void) { a++; }\n"
            "__attribute__((noinline)) void work(int n)\n{\n"
            "    if (n > 5) { rare(); a = 7; rare(); }\n    a += n;\n}\n")
    program = build("v", {"app.c": text + MAIN}, "-O2", "-freorder-blocks-and-partition")
    for sampled in ("work", "work$"):
        document = annotate(perfdelta, sample(program, sampled))
        assert "work.cold:" in [line["text"] for line in of_kind(document, "heading")]
        assert document["sides"][0]["samples"] == len(addresses(program, sampled))


def test_inlined_code_is_charged_to_its_call_and_expands(perfdelta):
    program = build("v", {"app.c": PROGRAM}, INLINED)
    data = sample(program, "work")
    places = tool("addr2line", "-se", program, *map(hex, addresses(program, "work")))
    expected = Counter(int(re.search(r":(\d+)", line)[1]) for line in places.splitlines())
    in_mix = {number: count for number, count in expected.items() if number <= MIX.count("\n")}
    call = by_text(annotate(perfdelta, data, "--no-asm"))["sink = mix(sink);"]
    assert call["sides"][0]["samples"] == expected[11] + sum(in_mix.values())
    expanded = of_kind(annotate(perfdelta, data, "--no-asm", "--inline"), "source")
    assert in_mix == {line["sides"][0]["line"]: line["sides"][0]["samples"]
                      for line in expanded if (line["inlined"], line["depth"]) == ("mix", 1)}


@pytest.mark.parametrize("replace", [lambda path: None, os.mkfifo, os.mkdir])
def test_missing_source_leaves_line_numbers_until_it_is_found(perfdelta, replace):
    data = version("v", BEFORE)
    os.mkdir("moved")
    shutil.move("v/app.c", "moved")
    replace("v/app.c")
    document = annotate(perfdelta, data, "--no-asm")
    assert "No source" in notes(document)
    assert {4, 5, 6} <= {numbers(line)[0] for line in of_kind(document, "source")}
    found = annotate(perfdelta, data, "--source-path", f"{Path('v').absolute()}=moved")
    assert "b += 3;" in by_text(found)


def test_source_text_cannot_drive_the_terminal(perfdelta):
    data = version("v", BEFORE.replace("3;", "3; /* \033[2J */"))
    assert "/* \\x1b[2J */" in perfdelta("annotate", "work", data).stdout


def test_without_debug_information_there_are_instructions(perfdelta):
    document = annotate(perfdelta, version("old", BEFORE, "-g0"), version("new", AFTER, "-g0"))
    assert "build it with -g" in notes(document)
    assert {line["side"] for line in of_kind(document, "instruction")} == {0, 1}


def test_pprof_has_lines_but_no_instructions(perfdelta):
    files = version("old", BEFORE), version("new", AFTER)
    perfdelta("convert", files[0], "-o", "old.pb.gz")
    document = annotate(perfdelta, "old.pb.gz", files[1])
    assert "old.pb.gz: no instructions" in notes(document)
    assert (top(document)["text"], len(document["hottest"])) == (ADDED, 1)


def test_jit_code_has_its_sampled_addresses(perfdelta):
    Path("perf-77.map").write_text("5000 100 work\n")
    rec = Recording()
    rec.mmap2("//anon", 0x5000, 0x1000, pid=77)
    for address in (0x5020, 0x5010, 0x5020):
        rec.sample(address, pid=77)
    document = annotate(perfdelta, rec.write("jit.data"), "--symbol-path", ".")
    assert "no file holds this code" in notes(document)
    assert [(line["address"], line["cost"]["samples"])
            for line in of_kind(document, "instruction")] == [("0x5010", 1), ("0x5020", 2)]


def test_kernel_is_read_from_its_vmlinux_wherever_it_was_loaded(perfdelta):
    vmlinux = build("v", {"app.c": "void _text(void) {}\n" + BEFORE}, "-nostdlib", "-Wl,-e,_text")
    build_id = re.search(r"Build ID: (\w+)", tool("readelf", "-n", vmlinux))[1]
    text = addresses(vmlinux, "_text")[0]
    start = KERNEL_START + 0x2a00000
    rec = Recording()
    rec.kernel_mmap(start=start + text)
    rec.build_id("[kernel.kallsyms]", bytes.fromhex(build_id), Mode.KERNEL)
    rec.sample(start + addresses(vmlinux, "work")[0], mode=Mode.KERNEL)
    document = annotate(perfdelta, rec.write("kernel.data"), "-k", vmlinux, "--no-asm")
    assert (top(document)["text"], document["notes"]) == ("    a = n;", [])


def test_folded_stacks_have_only_a_cost(perfdelta):
    Path("stacks").write_text("main;work 7\n")
    document = annotate(perfdelta, "stacks")
    assert document["sides"][0]["amount"] == 7 and "no instructions" in notes(document)
    assert "no source lines" in notes(document) and not of_kind(document, "instruction")


def test_overloads_are_listed_and_chosen_by_signature(perfdelta):
    text = ("volatile int a;\n__attribute__((noinline)) void work(int n) { a = n; }\n"
            "__attribute__((noinline)) void work(long n) { a -= n; }\n")
    data = sample(build("v", {"app.cc": text + MAIN}, compiler="c++"), "work")
    error = perfdelta("annotate", "work", data, status=2).stderr
    assert "'work(int)' in app" in error and "'work(long)' in app" in error
    for symbol in ("work(long)", "_Z4workl"):
        assert annotate(perfdelta, data, symbol=symbol)["symbol"] == "work(long)"


@pytest.mark.parametrize("args, message", [
    (["wrok", "DATA"], "did you mean 'work'"),
    (["wor", "DATA"], "'work' in app"),
    ([], "name of a function"),
    (["work", "DATA", "DATA", "DATA"], "two sides"),
    (["work", "DATA", "--source-path", "nowhere"], "OLD=NEW"),
    (["work", "DATA", "--output", "DATA"], "app.data"),
])
def test_mistakes_are_explained(perfdelta, args, message):
    data = version("v", BEFORE)
    args = [data if arg == "DATA" else arg for arg in args]
    assert message in perfdelta("annotate", *args, status=2).stderr


def test_edited_line_is_one_entry_with_its_net_change(perfdelta):
    files = version("old", BEFORE), version("new", BEFORE.replace("b += 3;", "b += 3 * a / c;"))
    (line,) = [line for line in perfdelta("annotate", "-q", "work", *files).stdout.splitlines()
               if "b += 3" in line]
    assert re.search(r" \+\d.* 5 +5 ~ +b \+= 3 \* a / c;", line)
    edits = [line["edit"] for line in of_kind(annotate(perfdelta, *files), "source")]
    assert [edit for edit in edits if edit != "kept"] == ["removed", "added"]


def test_long_function_shows_what_changed_and_all_on_request(perfdelta):
    filler = "".join(f"    a += {number};\n" for number in range(100, 250))
    files = [version(name, text.replace("    a = n;\n", filler))
             for name, text in (("old", BEFORE), ("new", AFTER))]
    brief = perfdelta("annotate", "work", *files).stdout.split("In order")[1]
    assert ADDED in brief and "b += 3;" in brief and "a += 150;" not in brief
    assert "-v shows all" in brief
    assert filler.count("a +=") == perfdelta("annotate", "-v", "work", *files).stdout.count("a +=")


HELPER = """\
volatile unsigned long a, b, c;
static inline void helper(void)
{
    a += 1;
    %s
}
__attribute__((noinline)) void work(int n)
{
    c = n;
    helper();
}
"""


def runs_of(folder, text, **samples):
    """Three runs, in which each instruction of each function gets so many samples."""
    program = build(folder, {"app.c": text + MAIN})
    build_id = re.search(r"Build ID: (\w+)", tool("readelf", "-n", program))[1]
    rec = Recording()
    rec.mmap2(program, BASE, 0x1000000, build_id=bytes.fromhex(build_id))
    for function, count in samples.items():
        for address in addresses(program, function) * count:
            rec.sample(BASE + address)
    return [rec.write(f"{program}.{run}.data") for run in range(3)]


def first_finding(perfdelta, old, new):
    return perfdelta("diff", "--format=json", *old, "--vs", *new).json["findings"][0]


SLOWER = "b = a / b + c / a + b / c;"


def test_a_finding_names_the_edited_line_of_an_inlined_function(perfdelta):
    old = runs_of("old", HELPER % "b += 3;", work=100)
    new = runs_of("new", HELPER % SLOWER, work=100)
    finding = first_finding(perfdelta, old, new)
    assert (finding["symbol"], finding["mostly_in"]) == ("work", "helper")
    assert finding["text"].endswith(
        "mostly in helper, which was edited and is inlined there. The cost grew most at app.c:5.")
    comments = perfdelta("diff", "--inline", *old, "--vs", *new).comments
    assert any(line.startswith("#   perfdelta annotate --inline work ") for line in comments)


def test_an_inlined_function_that_was_not_edited_is_not_blamed(perfdelta):
    text = HELPER % SLOWER
    finding = first_finding(perfdelta, runs_of("old", text, work=100),
                            runs_of("new", text.replace("c = n;", "c = n + 1;"), work=300))
    assert finding["symbol"] == "work" and "mostly_in" not in finding


@pytest.mark.parametrize("is_regression", [True, False])
def test_a_finding_follows_a_function_that_grew_too_large_to_inline(perfdelta, is_regression):
    apart = (HELPER % SLOWER).replace("static inline", "__attribute__((noinline))")
    sides = [runs_of("small", HELPER % "b += 3;", work=100),
             runs_of("large", apart, work=100, helper=400)]
    old, new = sides if is_regression else reversed(sides)
    finding = first_finding(perfdelta, old, new)
    assert (finding["symbol"], finding["mostly_in"]) == ("work", "helper")
    assert re.search(r"mostly in helper\. The cost \w+ most at app.c:5", finding["text"])
    comments = perfdelta("diff", *old, "--vs", *new).comments
    assert any(line.startswith("#   perfdelta annotate helper ") for line in comments)


@pytest.mark.parametrize("options", [[], ["--work=1000,1000"]])
def test_growth_of_the_caller_is_not_placed_in_a_function_that_only_moved(perfdelta, options):
    text = HELPER % SLOWER
    old = runs_of("old", text, work=100)
    new = runs_of("new", text.replace("static inline", "__attribute__((noinline))"),
                  work=1000, helper=150)
    finding = first_finding(perfdelta, [*options, *old], new)
    assert finding["symbol"] == "work" and "mostly_in" not in finding
    assert "These figures include helper" in finding["text"]


def test_a_summed_profile_is_annotated_as_its_average_run(perfdelta):
    old, new = runs_of("old", BEFORE, work=1), runs_of("new", AFTER, work=1)
    perfdelta("convert", *old, "-o", "sum.pb.gz")
    summed, apart = (annotate(perfdelta, *side, "--vs", new[0]) for side in (["sum.pb.gz"], old))
    assert [side["runs"] for side in summed["sides"]] == [3, 1]
    assert by_text(summed)["b += 3;"]["sides"] == by_text(apart)["b += 3;"]["sides"]
    assert by_text(summed)["b += 3;"]["change"] == 0


def test_an_inlined_function_points_to_its_host(perfdelta):
    data = sample(build("v", {"app.c": PROGRAM}, INLINED), "work")
    result = perfdelta("annotate", "mix", data, status=2)
    assert "'mix' is inlined into 'work'; annotate that function with --inline" in result.stderr
