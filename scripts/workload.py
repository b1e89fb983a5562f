# SPDX-License-Identifier: GPL-2.0
"""Generates the program that the benchmark records.

A reader's cost follows the number of distinct addresses and stacks, so the program imitates a
large server: requests descend through stages of many handlers, each of which picks the next from
the request's bits. Some handlers are far more popular than others.
"""
import random

STAGES = 16
HANDLERS = 256
ROUTES = 4
SLOWER = "stage8_handler0"  # Does five times the work in the new version.

PROLOGUE = """\
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

static volatile uint64_t sink;
"""

MAIN = f"""
int main(int argc, char **argv)
{{
    uint64_t request = 1;

    for (double end = atof(argv[1]) * CLOCKS_PER_SEC; clock() < end;)
        for (int i = 0; i < 2000; i++)
            request = entries[(request >> 32) % {HANDLERS}](request + i);
    return 0;
}}
"""


def handler_name(stage: int, number: int) -> str:
    return f"stage{stage}_handler{number}"


def handler(stage: int, number: int, new: bool, rng: random.Random) -> str:
    name = handler_name(stage, number)
    rounds = rng.randrange(16, 128) * (5 if new and name == SLOWER else 1)
    callees = [handler_name(stage + 1, int(HANDLERS * rng.random() ** 1.5))
               for _ in range(ROUTES if stage + 1 < STAGES else 0)]
    routes = "".join(f"    if ((request >> 48) % {ROUTES} == {route})\n"
                     f"        return {callee}(request) + 1;\n"
                     for route, callee in enumerate(callees))
    return f"""
__attribute__((noinline)) uint64_t {name}(uint64_t request)
{{
    for (int i = 0; i < {rounds}; i++)
        sink = request = request * {rng.getrandbits(31) | 1} + 1;
{routes}    return request;
}}
"""


def source(new: bool) -> str:
    """C source. The program's argument is the processor time to use, in seconds."""
    rng = random.Random(0)
    handlers = [handler(stage, number, new, rng)
                for stage in reversed(range(STAGES)) for number in range(HANDLERS)]
    entries = ", ".join(handler_name(0, number) for number in range(HANDLERS))
    table = f"\nstatic uint64_t (*const entries[])(uint64_t) = {{ {entries} }};\n"
    return PROLOGUE + "".join(handlers) + table + MAIN
