# SPDX-License-Identifier: GPL-2.0
"""Source lines and inlined functions, in real builds. Each instruction gets one sample."""
import ctypes
import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from lookup import MODULE_START, tool
from perfabi import Mode
from perfdata import Recording
from programs import (APART, INLINED, MAIN, MIX, PROGRAM, WORK, addresses, build, compress_sections,
                      sample)


def versions(old, new, *flags, functions="mix|work"):
    return [sample(build(folder, files, *flags), functions)
            for folder, files in (("old", old), ("new", new))]


def unpaired(result):
    return {key for key, row in result.rows().items()
            if not all(side["samples"] for side in row["sides"])}


def assert_is_complete(perfdelta, data, *options):
    lines = perfdelta.report(data, *options, sort="srcline")
    assert {"app.c:3", "app.c:4", "app.c:11"} <= set(lines.rows())
    assert not lines.stderr
    assert set(perfdelta.report(data, "--inline", *options).rows()) == {"mix", "work"}


def test_lines_are_those_of_addr2line(perfdelta):
    program = build("v", {"app.c": PROGRAM}, INLINED)
    places = tool("addr2line", "-se", program, *map(hex, addresses(program, "work")))
    expected = Counter(line.split()[0] for line in places.splitlines())
    assert perfdelta.report(sample(program), sort="srcline").samples() == expected


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-gdwarf-4", "-gdwarf-5", "-gdwarf-4 -gsplit-dwarf",
                                   "-gdwarf-5 -gsplit-dwarf", "-gz=zlib", "-flto",
                                   "-ffunction-sections -Wl,--gc-sections"])
def test_every_form_of_dwarf_gives_lines_and_inlined_functions(perfdelta, compiler, flags):
    if (compiler, flags) == ("clang", "-flto"):
        tool("ld.lld", "--version")
        flags += " -fuse-ld=lld -Wl,-z,separate-code"
    program = build("v", {"app.c": PROGRAM}, INLINED, *flags.split(), compiler=compiler)
    assert_is_complete(perfdelta, sample(program))


@pytest.mark.parametrize("method", ["zstd", "zlib-gnu"])
def test_compressed_sections_are_read(perfdelta, method):
    program = build("v", {"app.c": PROGRAM}, INLINED)
    data = sample(program)
    compress_sections(program, method)
    assert_is_complete(perfdelta, data)


def assert_is_complete_from(version, perfdelta, data):
    """Before that version of libdw, there must be a warning that names it."""
    libdw = ctypes.CDLL("libdw.so.1")
    libdw.dwfl_version.restype = ctypes.c_char_p
    if libdw.dwfl_version(None).decode() >= version:
        assert_is_complete(perfdelta, data)
    else:
        result = perfdelta.report(data, "--inline")
        assert list(result.rows()) == ["work"] and version in result.stderr


def test_dwp_package_takes_a_recent_libdw(perfdelta):
    data = sample(build("v", {"app.c": PROGRAM}, INLINED, "-gdwarf-4", "-gsplit-dwarf"))
    dwo, = Path("v").glob("*.dwo")
    tool("dwp", "-o", "v/app.dwp", dwo)
    dwo.unlink()
    assert_is_complete_from("0.191", perfdelta, data)


def test_zstd_in_a_dwo_takes_a_recent_libdw(perfdelta):
    data = sample(build("v", {"app.c": PROGRAM}, INLINED, "-gsplit-dwarf"))
    compress_sections(*Path("v").glob("*.dwo"), "zstd")
    assert_is_complete_from("0.189", perfdelta, data)


def share_with_dwz(alt, link, *options, more="#include <stdio.h>\nFILE shared;"):
    programs = [build(folder, {"app.c": PROGRAM + more}, INLINED) for folder in ("v", "w")]
    data = sample(programs[0])
    tool("dwz", *options, "-m", alt, "-M", link, *programs)
    return data


def test_dwz_file_is_found_beside_the_program(perfdelta):
    assert_is_complete(perfdelta, share_with_dwz("common", "../common"))


def test_dwz_file_of_nothing_but_strings_is_read(perfdelta):
    assert_is_complete(perfdelta, share_with_dwz("common", "../common", more=""))


def test_debug_sup_is_refused_and_not_misread(perfdelta):
    result = perfdelta.report(share_with_dwz("common", "../common", "--dwarf-5"), "--inline")
    assert list(result.rows()) == ["work"] and "without --dwarf-5" in result.stderr


def test_dwz_file_is_found_under_symfs(perfdelta):
    Path("root").mkdir()
    data = share_with_dwz("root/common.dwz", "/common.dwz")
    shutil.copytree("v", f"root{Path('v').absolute()}")
    assert_is_complete(perfdelta, data, "--symfs", "root")


@pytest.mark.parametrize("replace", [os.mkfifo, lambda path: shutil.copy("w/app", path)])
def test_dwz_file_is_checked_before_use(perfdelta, replace):
    data = share_with_dwz("common", "../common")
    os.remove("common")
    replace("common")
    result = perfdelta.report(data, sort="srcline")
    assert list(result.rows()) == ["work"]
    assert re.search(r"100.00% .* \.\./common, with build-id \w+, which was not", result.stderr)


@pytest.mark.parametrize("replace", [os.mkfifo, Path.touch])
def test_without_its_dwo_a_unit_keeps_its_lines(perfdelta, replace):
    data = sample(build("v", {"app.c": PROGRAM}, INLINED, "-gsplit-dwarf"))
    dwo, = Path("v").glob("*.dwo")
    dwo.unlink()
    replace(dwo)
    assert "app.c:3" in perfdelta.report(data, sort="srcline").rows()
    result = perfdelta.report(data, "--inline")
    assert list(result.rows()) == ["work"]
    assert f"{dwo.name} is missing" in result.stderr and ".dwp" in result.stderr


@pytest.mark.parametrize("key", ["srcline", "srcfile"])
def test_code_without_debug_information_goes_by_its_function(perfdelta, key):
    result = perfdelta.report(sample(build("v", {"app.c": PROGRAM}, APART, "-g0")), sort=key)
    assert set(result.rows()) == {"mix", "work"}
    assert re.search(r"100.00% .* no source lines: .* build it with -g", result.stderr)


def test_module_goes_by_its_functions(perfdelta):
    module = build("v", {"app.c": PROGRAM}, APART, "-r", "-no-pie", "-nostdlib").rename("pcm.ko")
    rec = Recording()
    rec.kernel_mmap(str(module.absolute()), MODULE_START, 0x4000)
    rec.sample(MODULE_START, mode=Mode.KERNEL)
    result = perfdelta.report(rec.write(), sort="srcline")
    assert list(result.rows()) == ["mix"] and "build it into the kernel" in result.stderr


@pytest.mark.parametrize("section", [".debug_info", ".debug_line", ".debug_abbrev"])
def test_corrupt_is_not_called_missing(perfdelta, section):
    program = build("v", {"app.c": PROGRAM}, APART)
    data = sample(program)
    Path("junk").write_bytes(b"\xf7" * 64)
    tool("objcopy", "--update-section", f"{section}=junk", program)
    result = perfdelta.report(data, sort="srcline")
    assert set(result.rows()) == {"mix", "work"}
    assert re.search(r"100.00% .* is corrupt", result.stderr)


def moved_versions():
    return versions({"app.c": PROGRAM}, {"app.c": "\n" + MIX + "\n\n" + WORK + MAIN}, APART)


def test_lines_pair_when_code_above_them_moved(perfdelta):
    pair = moved_versions()
    result = perfdelta.diff(*pair, sort="srcline")
    assert result.samples(0) == result.samples(1)
    assert result.samples(1) == perfdelta.report(pair[1], sort="srcline").samples()
    table = perfdelta("diff", "-s", "srcline", *pair).stdout
    assert "app.c:4 (was 3)" in table and "app.c:14 (was 11)" in table


def test_exact_matching_pairs_by_file_and_line(perfdelta):
    pair = moved_versions()
    result = perfdelta.diff("--match=exact", *pair, sort="srcline")
    for side, data in enumerate(pair):
        own = {key: count for key, count in result.samples(side).items() if count}
        assert own == perfdelta.report(data, sort="srcline").samples()


def test_other_code_at_the_same_line_stays_apart(perfdelta):
    gone = MIX.replace("static HINT", "").replace("mix", "mix_gone")
    result = perfdelta.diff(*versions({"app.c": gone + PROGRAM}, {"app.c": PROGRAM}, APART),
                            sort="srcline")
    assert "[input 0] app.c:3" in unpaired(result)
    assert "app.c:3" in set(result.rows()) - unpaired(result)


def test_a_line_inlined_in_many_units_has_one_row(perfdelta):
    user = '#include "../mix.h"\nunsigned long work_%s(unsigned long x) { return mix(x); }\n'
    files = {"a/one.c": user % "a", "b/two.c": user % "b", "main.c": "int main(void) {}"}
    pair = versions(files | {"mix.h": MIX}, files | {"mix.h": "\n\n" + MIX}, INLINED)
    result = perfdelta.diff(*pair, sort="srcline")
    assert "mix.h:6" in result.rows() and not unpaired(result)


def test_files_of_one_name_stay_apart_and_pair_across_checkouts(perfdelta):
    util = MIX + "unsigned long work_%s(unsigned long x) { return mix(x); }\n"
    files = {"a/util.c": util % "a", "b/util.c": util % "b", "main.c": "int main(void) {}"}
    pair = versions(files, files, APART, functions="mix|work|^main")
    result = perfdelta.diff(*pair, sort="srcfile")
    assert set(result.rows()) == {"a/util.c", "b/util.c", "main.c"} and not unpaired(result)
    result = perfdelta.diff(*pair, sort="srcline")
    assert {"a/util.c:3", "b/util.c:3"} <= set(result.rows()) and not unpaired(result)


def test_files_of_one_name_stay_apart_when_each_side_has_one(perfdelta):
    files = {"a/util.c": "int one(int x) { return x * 3; }", "main.c": "int main(void) {}",
             "b/util.c": "int two(int x) { return x * 5; }"}
    old, new = sample(build("old", files), "^(one|main)"), sample(build("new", files), "two|^main")
    assert unpaired(perfdelta.diff(old, new, sort="srcfile")) == {"a/util.c", "b/util.c"}


def inlined_versions(source=PROGRAM, name="app.c", compiler="gcc"):
    return [sample(build(folder, {name: source}, hint, compiler=compiler))
            for folder, hint in (("old", APART), ("new", INLINED))]


def test_inlined_function_pairs_with_its_old_self_and_is_marked(perfdelta):
    pair = inlined_versions()
    result = perfdelta.diff("--inline", *pair)
    assert {key: [side["inlined"] for side in row["sides"]] for key, row in result.rows().items()} \
        == {"mix": [False, True], "work": [False, False]}
    assert not unpaired(result)
    assert result.samples(1)["work"] < perfdelta.diff(*pair).samples(1)["work"]
    assert "[.] mix (inlined)" in perfdelta("diff", "--inline", *pair).stdout
    assert "[.] mix (was inlined)" in perfdelta("diff", "--inline", *pair[::-1]).stdout
    assert "app.c:4" not in unpaired(perfdelta.diff(*pair, sort="srcline"))


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("around, call, name", [
    ("namespace ns { %s }", "ns::mix", "ns::mix"),
    ("namespace { struct box { %s }; }", "box::mix", "(anonymous namespace)::box::mix"),
    ("struct box { %s };", "box::mix", "box::mix"),
    ("template <class T> %s", "mix<unsigned long>", "mix<unsigned long>"),
])
def test_inlined_function_is_named_as_its_symbol(perfdelta, compiler, around, call, name):
    source = around % MIX + WORK.replace("mix", call) + MAIN
    result = perfdelta.diff("--inline", *inlined_versions(source, "app.cc", compiler))
    assert set(result.rows()) == {name, "work"} and not unpaired(result)


def test_inlined_template_of_a_lambda_pairs(perfdelta):
    source = "template <class F> static HINT long mix(F f, long x) { return f(x) * x; }\n" + \
        WORK.replace("mix(", "mix([](long x) __attribute__((always_inline)) { return x + 3; }, ")
    result = perfdelta.diff("--inline", *inlined_versions(source + MAIN, "app.cc", "g++"))
    name, = (name for name in result.rows() if name.startswith("mix<"))
    assert name not in unpaired(result)


@pytest.mark.parametrize("linkage", ["static HINT", "extern HINT"])
def test_inline_is_suggested_when_a_row_vanished_into_its_caller(perfdelta, linkage):
    source = PROGRAM.replace("static HINT", linkage)
    old = sample(build("old", {"app.c": source}, APART))
    new = sample(build("new", {"app.c": source}, INLINED), "work")
    assert "# mix seems to be gone, but it was only inlined" in perfdelta("diff", old, new).stdout
    assert "only inlined" not in perfdelta("diff", "--inline", old, new).stdout


def test_inline_is_not_suggested_for_a_function_that_was_removed(perfdelta):
    pair = versions({"app.c": PROGRAM}, {"app.c": WORK.replace("mix", "3 * ") + MAIN}, APART)
    assert "--inline" not in perfdelta("diff", *pair).stdout
