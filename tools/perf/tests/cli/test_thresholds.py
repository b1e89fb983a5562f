# SPDX-License-Identifier: GPL-2.0
"""Recordings that outgrow the reader's buffers and tables, yet are small enough to be seeds."""
import pytest

from perfabi import Mode, Sample
from perfdata import BASIC, Event, Recording
from seeds import LARGEST_RECORDING

BPF_START, PAGE = 0xffffffffc8000000, 0x1000


def seed(rec):
    path = rec.compress().write()
    assert path.stat().st_size <= LARGEST_RECORDING, "the fuzzer would get only a part of it"
    return path


@pytest.fixture(params=[Mode.KERNEL, Mode.USER], ids=["kernel", "user"])
def mode(request):
    return request.param


def map_code(rec, mode, name, start, size):
    if mode == Mode.KERNEL:
        rec.ksymbol(name, start, size, time=1)
    else:
        rec.mmap(name, start, size, time=1)


def test_mapping_may_go_below_thousands_of_others(perfdelta, mode):
    rec = Recording()
    map_code(rec, mode, "first", BPF_START, 16)
    for number in range(1, 4200):
        map_code(rec, mode, "later", BPF_START - 256 * number, 16)
    rec.sample(BPF_START, mode=mode)
    rec.sample(BPF_START - 256 * 4199, mode=mode)
    assert perfdelta.report(seed(rec), sort="dso").samples() == {"first": 1, "later": 1}


def test_mapping_may_cover_many_others(perfdelta, mode):
    rec = Recording()
    for number in range(100):
        map_code(rec, mode, "narrow", BPF_START + PAGE * number, 16)
    map_code(rec, mode, "wide", BPF_START, PAGE * 99)
    rec.sample(BPF_START, mode=mode)
    rec.sample(BPF_START + PAGE * 99, mode=mode)
    assert perfdelta.report(seed(rec), sort="dso").samples() == {"wide": 1, "narrow": 1}


def test_thousands_of_bpf_programs_outlast_the_threads(perfdelta):
    rec = Recording()
    for number in range(6000):
        rec.ksymbol(f"bpf_prog_{number}", BPF_START - PAGE * number, 16)
    rec.run({"f": 1}).sample(BPF_START, mode=Mode.KERNEL)
    result = perfdelta.report(rec.write(), env={"MALLOC_PERTURB_": "165"})  # Spoils what is freed.
    assert result.samples() == {"f": 1, "bpf_prog_0": 1}


def test_losses_count_once_when_a_long_round_is_read_twice(perfdelta):
    rec = Recording()
    rec.sample(PAGE, count=200000, time=2)
    rec.lost(7)
    rec.mmap("late", PAGE, PAGE, time=1)
    result = perfdelta.report(seed(rec), sort="dso")
    assert result.samples() == {"late": 200000} and " 7 samples" in result.stderr


def test_stacks_may_fill_several_blocks_and_visit_many_mappings(perfdelta):
    rec = Recording(Event(sample_type=BASIC | Sample.CALLCHAIN))
    for number in range(1, 11):
        rec.mmap(f"lib{number}", PAGE * number, PAGE)
    rec.sample(PAGE, callchain=[PAGE * number + 8 for number in range(1, 11)] * 10, count=1500)
    result = perfdelta.report(seed(rec), "--children", sort="dso")
    assert len(result.rows()) == 10 and result.samples()["lib1"] == 1500


def test_pipe_is_spooled_under_tmpdir(perfdelta, tmp_path):
    data = Recording().run({"f": 1}).file_bytes()
    missing = perfdelta.report("-", stdin=data, env={"TMPDIR": "missing"}, status=2)
    assert "temporary copy in missing" in missing.stderr
    (tmp_path / "spool").mkdir()
    assert perfdelta.report("-", stdin=data, env={"TMPDIR": "spool"}).samples() == {"f": 1}
    assert not list((tmp_path / "spool").iterdir())
