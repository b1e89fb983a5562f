# SPDX-License-Identifier: GPL-2.0
"""Sees a recording's stacks from outside."""
from pathlib import Path

from perfdata import PERIOD

CUT = "[truncated]"


def stacks_of(perfdelta, path, *options):
    """{"main;leaf": samples}, and the warnings about cut stacks."""
    Path("stacks.folded").unlink(missing_ok=True)
    result = perfdelta("report", path, "--format=folded", "--output=stacks.folded", *options)
    lines = [line.rsplit(" ", 1) for line in Path("stacks.folded").read_text().splitlines()]
    return ({stack.replace("_[k]", ""): int(period) / PERIOD for stack, period in lines},
            [line for line in result.stderr.splitlines() if " are cut, " in line])
