# SPDX-License-Identifier: GPL-2.0
"""Stacks that the kernel or the processor has walked: call chains, deferred chains and LBR."""
import pytest

from chains import CONTEXT_USER_DEFERRED, READ, SYSCALL, late_chain, program
from folding import CUT, stacks_of
from perfabi import CONTEXT_KERNEL, CONTEXT_USER, Flag, Mode, Sample
from perfdata import KERNEL_START
from runner import SHARED
from tinyelf import FUNCTION_SIZE

CONTEXT_GUEST_KERNEL = 2**64 - 2176
BRANCH_CALL_STACK = 1 << 11

both_byte_orders = pytest.mark.parametrize("big_endian", [False, True], ids=["little", "big"])


def stacks(perfdelta, rec):
    with open("kallsyms", "w") as file:
        file.write(f"{KERNEL_START:x} T _text\n{SYSCALL:x} T syscall\n{READ:x} T read\n"
                   f"{READ + 0x100:x} T _etext\n")
    return stacks_of(perfdelta, rec.write(), "--kallsyms", "kallsyms")


@both_byte_orders
def test_a_chain_has_a_kernel_part_and_a_user_part(perfdelta, big_endian):
    rec, main, outer, inner, leaf = program(big_endian)
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf, outer, main], count=2)
    rec.sample(READ, mode=Mode.KERNEL,
               callchain=[CONTEXT_KERNEL, READ, SYSCALL + 4, CONTEXT_USER, inner, main])
    rec.sample(inner, callchain=[])
    assert stacks(perfdelta, rec) == ({"main;outer;leaf": 2, "main;inner;syscall;read": 1,
                                       "inner": 1}, [])


def test_a_call_at_the_end_of_a_function_is_not_put_in_the_next(perfdelta):
    rec, main, outer, inner, leaf = program()
    start_of_inner = outer - 4 + FUNCTION_SIZE
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf, start_of_inner, main])
    rec.sample(READ, mode=Mode.KERNEL,
               callchain=[CONTEXT_KERNEL, READ, CONTEXT_USER, start_of_inner, main])
    assert stacks(perfdelta, rec)[0] == {"main;outer;leaf": 1, "main;inner;read": 1}


def test_a_precise_sample_replaces_the_skidded_start_of_its_chain(perfdelta):
    rec, main, outer, inner, leaf = program(flags=Flag.SAMPLE_ID_ALL | Flag.PRECISE_HIGH)
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf + 2, main])
    assert stacks(perfdelta, rec)[0] == {"main;leaf": 1}


def test_the_part_of_a_guest_is_left_out(perfdelta):
    rec, main, outer, inner, leaf = program()
    rec.sample(READ, mode=Mode.KERNEL, callchain=[
        CONTEXT_KERNEL, READ, CONTEXT_GUEST_KERNEL, outer, inner, CONTEXT_USER, main])
    assert stacks(perfdelta, rec)[0] == {"main;read": 1}


@both_byte_orders
@pytest.mark.parametrize("max_stack, depth", [(0, 127), (5, 5)])
def test_a_chain_as_deep_as_the_kernel_allows_is_cut(perfdelta, big_endian, max_stack, depth):
    rec, main, outer, inner, leaf = program(big_endian, max_stack=max_stack)
    for length in depth - 1, depth:
        rec.sample(leaf, callchain=[CONTEXT_USER] + [leaf] * length)
    found, (warning,) = stacks(perfdelta, rec)
    assert found == {";".join(["leaf"] * (depth - 1)): 1, ";".join([CUT] + ["leaf"] * depth): 1}
    assert "50.00%" in warning and "perf_event_max_stack" in warning


@both_byte_orders
@pytest.mark.parametrize("chain_first", [False, True])
def test_a_deferred_chain_completes_all_samples_with_its_cookie(perfdelta, big_endian, chain_first):
    rec, main, outer, inner, leaf = program(big_endian)
    deferred = [CONTEXT_USER, CONTEXT_USER_DEFERRED, 7]
    late_chain(rec, 7, [inner, main], tid=101)
    if chain_first:
        late_chain(rec, 7, [leaf, outer, main])
    rec.sample(leaf, callchain=deferred)
    rec.sample(READ, mode=Mode.KERNEL, callchain=[CONTEXT_KERNEL, READ] + deferred, count=2)
    if not chain_first:
        late_chain(rec, 7, [leaf, outer, main])
    assert stacks(perfdelta, rec) == ({"main;outer;leaf": 1, "main;outer;leaf;read": 2}, [])


def test_a_sample_whose_deferred_chain_never_comes_is_cut(perfdelta):
    rec, main, outer, inner, leaf = program()
    rec.sample(leaf, callchain=[CONTEXT_USER, CONTEXT_USER_DEFERRED, 7])
    rec.sample(inner, callchain=[CONTEXT_USER, CONTEXT_USER_DEFERRED, 8], count=3)
    late_chain(rec, 8, [inner, main])
    found, (warning,) = stacks(perfdelta, rec)
    assert found == {f"{CUT};leaf": 1, "main;inner": 3}
    assert "25.00%" in warning and "never delivered" in warning


@both_byte_orders
def test_the_branch_recorder_gives_the_user_part(perfdelta, big_endian):
    rec, main, outer, inner, leaf = program(big_endian, Sample.CALLCHAIN | Sample.BRANCH_STACK,
                                            branch_sample_type=BRANCH_CALL_STACK)
    calls = [(outer, leaf - 4, 0), (main, outer - 4, 0)]
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf, inner], branch_stack=calls)
    rec.sample(READ, mode=Mode.KERNEL, callchain=[CONTEXT_KERNEL, READ, CONTEXT_USER, leaf, inner],
               branch_stack=calls)
    rec.sample(leaf, branch_stack=[(leaf, leaf - 4, 0)] * 32)
    found, (warning,) = stacks(perfdelta, rec)
    assert found == {"main;outer;leaf": 1, "main;outer;leaf;read": 1, CUT + ";leaf" * 33: 1}
    assert "branch recorder" in warning


def test_other_branches_are_not_calls(perfdelta):
    rec, main, outer, inner, leaf = program(parts=Sample.CALLCHAIN | Sample.BRANCH_STACK)
    rec.sample(leaf, callchain=[CONTEXT_USER, leaf, main], branch_stack=[(outer, inner, 0)])
    assert stacks(perfdelta, rec)[0] == {"main;leaf": 1}


def test_a_chain_longer_than_its_record_is_an_error(perfdelta):
    rec, main, outer, inner, leaf = program()
    rec.sample(leaf, callchain=[leaf])
    rec.records[-1] = rec.records[-1][:-16] + rec.words(2**61, leaf)
    assert "too short" in perfdelta("convert", rec.write(), "-o", "x.folded", status=2).stderr


@pytest.mark.parametrize("name", ["perfparser-vector-static-gcc-lbr", "quipper-callgraph-3.8",
                                  "simpleperf-long-callchain"])
def test_recordings_from_elsewhere_have_callers(perfdelta, name):
    path = SHARED / f"corpus/perf/{name}.data"
    if not path.exists():
        pytest.skip("the corpus is absent")
    assert max(stack.count(";") for stack in stacks_of(perfdelta, path, "-f")[0]) >= 3
