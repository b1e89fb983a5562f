# SPDX-License-Identifier: GPL-2.0
"""Names as runtimes and other profilers write them: what pairs, and what stays apart."""
from pathlib import Path

import pytest

from pprofdata import message


def write(path, costs):
    Path(path).write_text("".join(f"{stack} {cost}\n" for stack, cost in costs.items()))
    return path


def costs_of(result):
    old, new = result.periods(0), result.periods(1)
    return {name: (old.get(name, 0), new.get(name, 0)) for name in {*old, *new}}


@pytest.fixture
def diff(perfdelta):
    return lambda old, new, *args: costs_of(
        perfdelta.diff(write("old", old), write("new", new), "--no-children", *args))


@pytest.mark.parametrize("old, new, row", [
    ("parse (job.py:5)", "parse (job.py:7)", "parse (job.py)"),
    ("parse (/old/job.py)", "parse (/new/job.py:7)", "parse (job.py)"),
    (r"parse (C:\old\job.py:5)", r"parse (D:\new\job.py:7)", "parse (job.py)"),
    ("load (<frozen site>:5)", "load (<frozen site>:7)", "load (<frozen site>)"),
    ("py::Job.parse:/old/job.py", "py::Job.parse:/new/job.py", "py::Job.parse (job.py)"),
    ("block in f - /old/job.rb:5", "block in f - /new/job.rb:7", "block in f (job.rb)"),
    ("[JIT] f@/old/job.rb:5", "[JIT] f@/new/job.rb:7", "[JIT] f (job.rb)"),
    ("app/Job.parse:5_[j]", "app/Job.parse:7@3_[1]", "app/Job.parse"),
    ("app/Job.lambda$run$0:5", "app/Job.lambda$run$0:7", "app/Job.lambda$run"),
    ("[main tid=41]", "[main tid=97]", "[main]"), ("[tid=41]", "[tid=97]", "[tid]"),
    ("thread (41): MainThread", "thread (0x7F97): MainThread", "thread: MainThread"),
    ('process 41:"python"', 'process 97:"python"', 'process:"python"'),
    ("java-41/43", "java-97/99", "java"),
    ("void [App] Job::Parse(string)[QuickJitted]", "void [App] Job::Parse(string)[OptimizedTier1]",
     "Job::Parse"),
    ("JS:parse-12-liftoff", "JS:parse-14-turbofan", "JS:parse"),
    ("runtime.memmove.abi0", "runtime.memmove", "runtime.memmove"),
    ("vfs_read+52", "vfs_read.isra.0+0x3c/0x90", "vfs_read"),
    ("ns::f(int)+52", "ns::f(int)+60", "ns::f"),
    ("__memmove_evex_unaligned_erms", "__memmove_sse2_unaligned", "memmove"),
    ("__strcasecmp_l_avx2", "__strcasecmp_l_sse42", "strcasecmp_l"),
    ("__sin_fma", "__sin_sse2", "sin"), ("__strlen_avx2", "__strlen_avx2", "__strlen_avx2")])
def test_what_changes_between_runs_is_no_part_of_a_name(diff, old, new, row):
    assert diff({old: 3}, {new: 4}) == {row: (3, 4)}
    assert len(diff({old: 3}, {new: 4}, "--match=exact")) == len({old, new})


@pytest.mark.parametrize("old, new", [
    ("run (reader.py:5)", "run (writer.py:5)"), ("py::run:/a/reader.py", "py::run:/a/writer.py"),
    ("run - reader.rb:5", "run - writer.rb:5"), ("[main tid=41]", "[worker tid=41]"),
    ("libc.so.6+0x1234", "libc.so.6+0x5678"), ("[vdso]+0x12", "[vdso]+0x56"),
    ("RegExp:a+1", "RegExp:a+2"), ("job.c:5", "job.c:7"), ("10.0.0.1:80", "10.0.0.1:81"),
    ("__sum_avx2", "__sum_sse2"), ("memcpy_avx2", "memcpy_sse2"),
    ("__strlen_avx2", "__strnlen_sse2"), ("worker 1x", "worker 2x")])
def test_different_code_stays_apart(diff, old, new):
    assert sorted(diff({old: 3}, {new: 4}).values()) == [(0, 4), (3, 0)]


def test_files_of_one_name_pair_by_their_folders(diff):
    def checkout(root, *costs):
        return {f"run ({root}/{file}:5)": cost
                for file, cost in zip(["util.py", "a/util.py", "b/util.py"], costs) if cost}

    assert diff(checkout("/old", 1, 2, 3), checkout("/new", 4, 5, 6)) == {
        "run (old/util.py)": (1, 4), "run (a/util.py)": (2, 5), "run (b/util.py)": (3, 6)}
    both = {"main (/app/a/main.py:1)": 9}
    assert diff(both | checkout("/app", 0, 2), both | checkout("/app", 0, 0, 6)) == {
        "main (main.py)": (9, 9), "run (a/util.py)": (2, 0), "run (b/util.py)": (0, 6)}


def test_a_renamed_script_can_be_named(diff):
    assert diff({"f (a.py:1)": 3}, {"f (b.py:1)": 4}, "--rename=a.py=b.py") == {"f (b.py)": (3, 4)}


@pytest.mark.parametrize("stored", ["stored.folded", "stored.pb.gz"])
def test_a_converted_profile_pairs_with_a_fresh_one(perfdelta, stored):
    perfdelta("convert", write("old", {"f (/old/a.py:1)": 3, "f (/old/b.py:1)": 1}), "-o", stored)
    result = perfdelta.diff(stored, write("new", {"f (/new/a.py:2)": 4}), "--no-children")
    assert costs_of(result) == {"f (a.py)": (3, 4), "f (b.py)": (1, 0)}


def test_a_line_in_a_frame_is_a_source_line(perfdelta):
    path = write("in", {"f (job.py:5)": 3, "f (job.py:6)": 2, "app/Job$Inner.run:9": 1})
    result = perfdelta.report(path, "--no-children", "-s", "srcline")
    assert {key: row["sides"][0]["period"] for key, row in result.rows().items()} == {
        "job.py:5": 3, "job.py:6": 2, "Job:9": 1}


def test_a_note_says_that_processor_variants_differed(perfdelta):
    old, new = write("old", {"__strlen_evex": 3}), write("new", {"__strlen_sse2": 4})
    assert "__strlen_evex -> __strlen_sse2" in perfdelta("diff", old, new).stdout
    assert "variant" not in perfdelta("diff", old, write("same", {"__strlen_evex": 4})).stdout


def test_ocaml_is_demangled(perfdelta):
    path = write("in", {"camlStdlib__bytes__$2b$2b": 3, "camlApp$add": 2, "caml_alloc": 1})
    assert perfdelta.report(path).periods() == {"Stdlib.bytes.++": 3, "App$add": 2, "caml_alloc": 1}


def test_a_sample_without_frames_is_unknown(perfdelta):
    assert perfdelta.report(write("in", {"": 2, "f": 3})).periods() == {"[unknown]": 2, "f": 3}
    assert costs_of(perfdelta.diff(write("two", {"": "2 1", "f": "3 4"}))) == {
        "[unknown]": (2, 1), "f": (3, 4)}
    assert "only counts" in perfdelta("report", write("numbers", {"": 2}), status=2).stderr


def in_files(path, name, costs):
    """A pprof profile with a function of this name in each file."""
    parts = [(1, message((1, 1), (2, 2)))]
    for i, cost in enumerate(costs.values(), 1):
        parts += [(2, message((1, i), (2, cost))), (4, message((1, i), (4, message((1, i))))),
                  (5, message((1, i), (2, 3), (4, 3 + i)))]
    strings = ["", "samples", "count", name, *costs]
    Path(path).write_bytes(message(*parts, *[(6, text.encode()) for text in strings]))
    return path


@pytest.mark.parametrize("old, new, rows", [
    ({"/old/a/x.js": 1, "/old/b/x.js": 2}, {"/new/b/x.js": 3, "/new/a/x.js": 4},
     {"run (a/x.js)": (1, 4), "run (b/x.js)": (2, 3)}),
    ({"a.js": 1}, {"b.js": 2}, {"run (a.js)": (1, 0), "run (b.js)": (0, 2)}),
    ({"a.go": 1}, {"b.go": 2}, {"run": (1, 2)})])
def test_pprof_namesakes_go_by_their_files(perfdelta, old, new, rows):
    result = perfdelta.diff(in_files("old", "run", old), in_files("new", "run", new))
    assert costs_of(result) == rows
