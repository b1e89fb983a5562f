# SPDX-License-Identifier: GPL-2.0
"""Recordings with call stacks, written as {"main;parse;lex": samples}."""
import perfabi as abi
from perfdata import BASIC, Event, Recording


def new_recording():
    return Recording(Event(sample_type=BASIC | abi.Sample.CALLCHAIN))


def add_stacks(rec, stacks, comm="app", **where):
    """A function called lib:NAME is in a library."""
    names = sorted({name for stack in stacks for name in stack.split(";")})
    rec.comm(comm, **where)
    at = rec.map_functions([name for name in names if not name.startswith("lib:")], **where)
    if shared := [name[4:] for name in names if name.startswith("lib:")]:
        at |= {f"lib:{name}": address
               for name, address in rec.map_functions(shared, dso="lib.so", **where).items()}
    for stack, count in stacks.items():
        chain = [at[name] + 1 for name in reversed(stack.split(";"))]
        rec.sample(chain[0], 1, count=count, callchain=[abi.CONTEXT_USER, *chain], **where)
    return rec


def write(stacks, path="perf.data"):
    return add_stacks(new_recording(), stacks).write(path)


def random_stacks(rng, count=300):
    names = [f"f{number}" for number in range(12)]
    return {";".join(rng.choices(names, k=rng.randint(1, 9))): rng.randint(1, 5)
            for _ in range(count)}
