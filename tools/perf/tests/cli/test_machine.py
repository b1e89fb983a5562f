# SPDX-License-Identifier: GPL-2.0
"""Which thread name and which mapping a sample gets."""
import pytest

import perfabi as abi
from perfabi import Mode
from perfdata import KERNEL_START, PID, Event, Recording

START, SIZE = 0x10000, 0x4000
MODULE_START = 0xffffffffc0000000


@pytest.fixture
def rec():
    return Recording()


@pytest.fixture
def samples_by(perfdelta, rec):
    return lambda keys: perfdelta.report(rec.write(), sort=keys).samples()


# Threads

def test_sample_takes_the_comm_of_its_time(rec, samples_by):
    for count, name in enumerate(["sh", "make", "cc"], 1):
        rec.comm(name)
        rec.sample(count=count)
    assert samples_by("comm") == {"sh": 1, "make": 2, "cc": 3}


def test_first_comm_also_names_earlier_samples(rec, samples_by):
    rec.sample()
    for _ in range(3):
        rec.round()
    rec.comm("late")
    assert samples_by("comm") == {"late": 1}


@pytest.mark.parametrize("tid, name", [(0, "swapper"), (42, ":42"), (-1, ":-1")])
def test_thread_that_was_never_named_goes_by_its_number(rec, samples_by, tid, name):
    rec.sample(pid=tid)
    assert samples_by("comm") == {name: 1}


@pytest.mark.parametrize("name", ["worker  ", "com.example.longer.than.fifteen.bytes"])
def test_comm_loses_trailing_blanks_and_nothing_else(rec, samples_by, name):
    rec.comm(name)
    rec.sample()
    assert samples_by("comm") == {name.rstrip(): 1}


def test_exit_does_not_remove_a_thread(rec, samples_by):
    rec.comm("app")
    rec.mmap2("/bin/app", START, SIZE)
    rec.exit()
    rec.sample(START)
    assert samples_by("comm,dso") == {("app", "app"): 1}


def test_fork_passes_on_the_comm_of_that_moment(rec, samples_by):
    rec.comm("before")
    rec.fork(200)
    rec.comm("after")
    rec.sample(pid=200)
    assert samples_by("comm") == {"before": 1}


def test_child_of_a_nameless_parent_goes_by_its_own_number(rec, samples_by):
    rec.fork(200)
    rec.sample(pid=200)
    assert samples_by("comm") == {":200": 1}


def test_reused_tid_is_a_new_thread(rec, samples_by):
    rec.comm("shell")
    rec.comm("first", pid=200)
    rec.mmap2("/bin/first", START, SIZE, pid=200)
    rec.sample(START, pid=200)
    rec.exit(200)
    rec.fork(200)
    rec.sample(START, pid=200, count=2)
    assert samples_by("comm,dso") == {("first", "first"): 1, ("shell", "[unknown]"): 2}


# Mappings

def test_threads_of_a_process_share_its_maps(rec, samples_by):
    rec.fork(PID, tid=101)
    rec.mmap2("/lib/by-leader.so", START, SIZE)
    rec.mmap2("/lib/by-thread.so", 2 * START, SIZE, tid=101)
    rec.sample(START, tid=101)
    rec.sample(START, tid=102)
    rec.sample(2 * START)
    assert samples_by("dso") == {"by-leader.so": 2, "by-thread.so": 1}


def test_new_process_gets_a_copy_of_its_parents_maps(rec, samples_by):
    rec.mmap2("/lib/inherited.so", START, 2 * SIZE)
    rec.fork(200)
    rec.mmap2("/lib/parents.so", START, SIZE)
    rec.mmap2("/lib/childs.so", START + SIZE, SIZE, pid=200)
    rec.sample(START, pid=200)
    rec.sample(START + SIZE)
    assert samples_by("dso") == {"inherited.so": 2}


def test_maps_pass_down_a_long_line_of_forks(rec, samples_by):
    rec.mmap2("/bin/sh", START, SIZE)
    for pid in range(PID, PID + 5000):
        rec.fork(pid + 1, ppid=pid)
        rec.sample(START, pid=pid + 1)
    assert samples_by("dso") == {"sh": 5000}


def test_fork_exec_copies_no_maps(rec, samples_by):
    rec.mmap2("/bin/sh", START, SIZE)
    rec.fork(200, misc=abi.MISC_FORK_EXEC)
    rec.sample(START, pid=200)
    assert samples_by("dso") == {"[unknown]": 1}


def test_exec_clears_no_maps(rec, samples_by):
    rec.mmap2("/bin/sh", START, SIZE)
    rec.comm("cc", exec=True)
    rec.sample(START)
    assert samples_by("comm,dso") == {("cc", "sh"): 1}


def test_later_mapping_wins_only_where_and_when_it_overlaps(rec, samples_by):
    rec.mmap2("/lib/wide.so", START, 3 * SIZE)
    rec.sample(START + SIZE)
    rec.mmap2("/lib/narrow.so", START + SIZE, SIZE)
    for edge in range(START, START + 4 * SIZE, SIZE):
        rec.sample(edge - 1)
        rec.sample(edge)
    assert samples_by("dso") == {"wide.so": 5, "narrow.so": 2, "[unknown]": 2}


def test_remainder_of_a_split_mapping_keeps_its_file_offsets(rec, samples_by):
    address = rec.map_functions(["f", "g", "h"])
    rec.mmap2("/lib/patch.so", address["g"], address["h"] - address["g"])
    rec.sample(address["f"])
    rec.sample(address["h"], count=2)
    assert samples_by("symbol") == {"f": 1, "h": 2}


def test_sample_is_looked_up_only_in_the_maps_of_its_mode(rec, samples_by):
    rec.kernel_mmap()
    rec.mmap2("/bin/app", START, SIZE)
    for mode in Mode:
        rec.sample(START, mode=mode)
        rec.sample(KERNEL_START, mode=mode)
    assert samples_by("dso") == {"app": 1, "[kernel.kallsyms]": 1, "[unknown]": 6, "[guest]": 4}


@pytest.mark.parametrize("mmap", [Recording.mmap, Recording.mmap2])
@pytest.mark.parametrize("path, name", [
    ("/usr/lib/libz.so.1", "libz.so.1"), ("/bin/app (deleted)", "app"),
    ("[vdso]", "[vdso]"),
    *((path, f"[JIT] tid {PID}") for path in [
        "//anon", "/dev/zero (deleted)", "/anon_hugepage (deleted)", "[heap]", "[stack]",
        "[stack:101]", "/SYSV00000000 (deleted)"])])
def test_user_mapping_is_named_from_its_path(rec, samples_by, mmap, path, name):
    mmap(rec, path, START, SIZE)
    rec.sample(START)
    assert samples_by("dso") == {name: 1}


def test_dsos_with_one_basename_share_a_row(rec, samples_by):
    for path in ("/lib/libc.so", "/opt/libc.so"):
        rec.mmap2(path, START, SIZE)
        rec.sample(START)
    assert samples_by("dso") == {"libc.so": 2}


def test_huge_pages_are_jit_code_of_the_process_that_mapped_them(rec, samples_by):
    rec.mmap2("/mnt/huge/code", START, SIZE, tid=101, flags=abi.MAP_HUGETLB)
    rec.fork(200)
    rec.sample(START, pid=200)
    assert samples_by("dso") == {f"[JIT] tid {PID}": 1}


def test_mapping_that_is_not_executable_is_not_jit_code(rec, samples_by):
    rec.mmap("[heap]", START, SIZE, misc=Mode.USER | abi.MISC_MMAP_DATA)
    rec.mmap2("[heap]", 2 * START, SIZE, prot=abi.PROT_READ)
    rec.sample(START)
    rec.sample(2 * START)
    assert samples_by("dso") == {"[heap]": 2}


def test_kernel_is_vmlinux_when_the_build_id_table_says_so(rec, samples_by):
    rec.build_id("/boot/vmlinux-6.1", b"k" * 20, Mode.KERNEL)
    rec.kernel_mmap()
    rec.sample(KERNEL_START, mode=Mode.KERNEL)
    assert samples_by("dso") == {"[kernel.vmlinux]": 1}


def test_kernel_map_of_no_length_at_zero_covers_every_address(rec, samples_by):
    rec.kernel_mmap(start=0, size=0)
    rec.sample(START, mode=Mode.KERNEL)
    rec.sample(MODULE_START, mode=Mode.KERNEL)
    assert samples_by("dso") == {"[kernel.kallsyms]": 2}


@pytest.mark.parametrize("suffix", ["", ".gz", ".xz", ".zst"])
def test_module_is_named_as_the_kernel_names_it(rec, samples_by, suffix):
    rec.kernel_mmap()
    rec.kernel_mmap(f"/lib/modules/6.1/snd-pcm.ko{suffix}", MODULE_START, SIZE)
    rec.sample(MODULE_START, mode=Mode.KERNEL)
    assert samples_by("dso") == {"[snd_pcm]": 1}


def test_ksymbol_names_code_that_the_kernel_generated(rec, samples_by):
    rec.kernel_mmap()
    rec.ksymbol("bpf_prog_1_filter", MODULE_START, SIZE)
    rec.sample(MODULE_START + 8, mode=Mode.KERNEL)
    assert samples_by("symbol") == {"bpf_prog_1_filter": 1}


# Order

def test_records_apply_in_file_order_without_sample_id_all(perfdelta):
    rec = Recording(Event(flags=0))
    for name, time in [("first", 900), ("second", 100)]:
        rec.comm(name)
        rec.mmap(f"/bin/{name}", START, SIZE)
        rec.sample(START, time=time)
    assert perfdelta.report(rec.write(), sort="comm,dso").samples() == {
        ("first", "first"): 1, ("second", "second"): 1}


def test_side_band_applies_in_time_order(rec, samples_by):
    rec.fork(200, time=30)
    rec.mmap2("/lib/second.so", START, SIZE, time=20)
    rec.mmap2("/lib/first.so", START, SIZE, time=10)
    rec.comm("parent", time=5)
    rec.sample(START, time=15)
    rec.sample(START, pid=200, time=40, count=2)
    assert samples_by("comm,dso") == {("parent", "first.so"): 1, ("parent", "second.so"): 2}


@pytest.mark.parametrize("count", [3, 450000], ids=["near", "25MB-apart"])
@pytest.mark.parametrize("container, rounds", [
    ("file", True), ("file", False), ("pipe", True), ("pipe", False), ("zstd", True),
    ("zstd", False), ("directory", False)])
def test_side_band_written_after_its_samples_still_applies(perfdelta, container, rounds, count):
    rec = Recording()
    rec.comm("sh", time=1)
    rec.mmap2("/bin/sh", START, SIZE, time=2)
    rec.sample(START, time=3)
    if rounds:
        rec.round()
    rec.sample(START, pid=200, time=50, count=count)
    if rounds:
        rec.round()  # A record may be one round late, but not two.
    early = rec.take_records() if container == "directory" else None
    rec.fork(200, time=10)
    rec.comm("cc", pid=200, exec=True, time=20)
    rec.mmap2("/bin/cc", START, SIZE, pid=200, time=30)
    rec.sample(START, pid=200, time=15, count=2)
    if rounds:
        rec.round()

    if container == "zstd":
        rec.compress()
    if container == "pipe":
        result = perfdelta.report("-", sort="comm,dso", stdin=rec.pipe_bytes())
    else:
        path = rec.write_directory(streams=[early, rec.take_records()]) if early else rec.write()
        result = perfdelta.report(path, sort="comm,dso")
    assert result.samples() == {("sh", "sh"): 3, ("cc", "cc"): count}
