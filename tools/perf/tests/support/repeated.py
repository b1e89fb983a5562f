# SPDX-License-Identifier: GPL-2.0
"""Repeated runs of a made-up program, and the verdicts on them."""
import random
from pathlib import Path

PROGRAM = {f"main;f{i}": 6000 // (i + 3) for i in range(24)}


def runs(name, factors=None, count=5, noise=0.01, speed=1, program=PROGRAM):
    """Folded files, on a machine whose speed varies by `noise`."""
    rng = random.Random(name)
    paths = [Path(f"{name}-{run}.folded") for run in range(count)]
    for run, path in enumerate(paths):
        pace = speed * (1 + noise * (run - (count - 1) / 2))
        means = {stack: mean * pace * (factors or {}).get(stack.split(";")[-1], 1)
                 for stack, mean in program.items()}
        path.write_text("".join(f"{stack} {round(rng.gauss(mean, mean ** 0.5))}\n"
                                for stack, mean in means.items() if mean))
    return paths


def versus(factors=None, **options):
    return [*runs("old", **options), "--vs", *runs("new", factors, **options)]


def changes(result):
    return {name: row["comparisons"][0] for name, row in result.rows().items()}


def claims(result):
    return {name: change["verdict"] for name, change in changes(result).items()
            if change["verdict"] != "unclear"}


def total(result):
    return result.json["events"][0]["totals"]["comparisons"][0]
