# SPDX-License-Identifier: GPL-2.0
"""perfdelta report, where it differs from diff."""
from pathlib import Path

import pytest
from perfdata import KERNEL_START, PID, Mode, Recording, write_profile


@pytest.fixture(autouse=True)
def recording(home):
    rec = Recording().run({"parse": 5, "emit": 2}, comm="server", dso="server", pid=10)
    rec.run({"deflate": 1}, comm="worker", dso="libz.so", pid=20, period=3000).write()


def test_rows_are_by_command_binary_and_symbol_with_the_costliest_first(perfdelta):
    assert perfdelta("report", "--stdio").table() == [
        ["50.00%", "server", "server", "[.]", "parse"],
        ["30.00%", "worker", "libz.so", "[.]", "deflate"],
        ["20.00%", "server", "server", "[.]", "emit"]]


def test_samples_and_period_get_columns(perfdelta):
    assert perfdelta("report", "-s", "comm", "-n", "--show-total-period").table() == [
        ["70.00%", "7", "7000", "server"], ["30.00%", "1", "3000", "worker"]]


@pytest.mark.parametrize("option", ["-c", "-C", "--comms"])
def test_commands_are_chosen_by_the_letter_of_either_perf_command(perfdelta, option):
    assert perfdelta.report("perf.data", option, "worker").column("percent") == {"deflate": 30}


def test_json_has_one_side_and_no_comparisons(perfdelta):
    result = perfdelta.report("perf.data", "--stdio")
    assert len(result.json["inputs"]) == 1
    assert all(len(row["sides"]) == 1 and not row.get("comparisons")
               for row in result.rows().values())


def test_the_file_may_be_named_without_an_option_but_only_once(perfdelta):
    write_profile("other", {"idle": 1})
    assert perfdelta("report", "other", "-s", "symbol").table() == [["100.00%", "[.]", "idle"]]
    assert "one file" in perfdelta("report", "-i", "perf.data", "other", status=2).stderr


def test_a_recording_that_was_cut_short_gives_what_it_holds(perfdelta):
    result = perfdelta.report("-", stdin=Recording().run({"parse": 5}).pipe_bytes()[:-4])
    assert result.samples() == {"parse": 4}
    assert result.json["inputs"][0]["complete"] is False
    assert result.stderr == f"perfdelta: warning: {result.json['warnings'][0]}\n"


def test_symfs_is_where_symbols_are_looked_for(perfdelta):
    Path("root/tmp").mkdir(parents=True)
    Path(f"root/tmp/perf-{PID}.map").write_text("1000 100 compiled\n")
    rec = Recording()
    rec.mmap2("//anon", 0x1000, 0x1000)
    rec.sample(0x1010)
    assert perfdelta.report(rec.write(), "--symfs", "root").samples() == {"compiled": 1}


def test_kallsyms_names_the_kernel(perfdelta):
    Path("kallsyms").write_text("".join(
        f"{KERNEL_START + 0x100 * at:x} T {name}\n"
        for at, name in enumerate(["_text", "schedule", "_etext"])))
    rec = Recording()
    rec.kernel_mmap()
    rec.sample(KERNEL_START + 0x110, mode=Mode.KERNEL)
    result = perfdelta.report(rec.write(), "--kallsyms", "kallsyms", "-d", "[kernel.kallsyms]")
    assert result.samples() == {"schedule": 1}
