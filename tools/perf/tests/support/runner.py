# SPDX-License-Identifier: GPL-2.0
"""Runs the program as a user would, and takes its output apart."""
import functools
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import seeds

ROOT = Path(__file__).resolve().parents[4]
BINARY = Path(os.environ.get("PERFDELTA", ROOT / "build/perfdelta")).resolve()
SHARED = ROOT.parent / "shared"
SEEDS = os.environ.get("PERFDELTA_SEEDS")
TIMEOUT = 60

SANITIZER_REPORT = re.compile(r"\w+Sanitizer|: runtime error: ")
# GTK keeps its caches to the end, even without a display. Only its plugin links these.
TOOLKIT = ("libfontconfig", "libglib-2.0", "libpango", "libX11", "libxkbcommon")


def suppress_toolkit_leaks(folder):
    """The value for LSAN_OPTIONS, whose file is written to that folder."""
    path = folder / "toolkit-leaks"
    path.write_text("".join(f"leak:{name}\n" for name in TOOLKIT))
    return f"suppressions={path}:print_suppressions=0"


@functools.cache
def has_sanitizer():
    return bool(re.search(rb"__[at]san_init", BINARY.read_bytes()))


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout, parse_constant=refuse_constant)

    def rows(self, event=0):
        """JSON rows in their order, by key: a string for one sort key, else a tuple."""
        rows = {}
        for row in self.json["events"][event]["rows"]:
            key = tuple(row["key"].values())
            key = key[0] if len(key) == 1 else key
            assert key not in rows, f"two rows for {key}"
            rows[key] = row
        return rows

    def column(self, field, side=0, event=0):
        """{key: "samples", "period" or "percent"} of one side in the JSON."""
        return {key: row["sides"][side][field] for key, row in self.rows(event).items()}

    def samples(self, side=0, event=0):
        return self.column("samples", side, event)

    def periods(self, side=0, event=0):
        return self.column("period", side, event)

    @property
    def comments(self):
        return [line for line in self.stdout.splitlines() if line.startswith("#")]

    def table(self, separator=None):
        """The cells of each line of a text table, without comments and blank lines."""
        return [line.split(separator) for line in self.stdout.splitlines()
                if line.strip() and not line.startswith("#")]


class Perfdelta:
    def __call__(self, *args, status=0, stdin=b"", env=None, program=BINARY):
        """Fails the test on a signal, a sanitizer's report or another status (None for any).

        stdin is bytes to send through a pipe; env adds variables.
        """
        words = list(map(str, args))
        if SEEDS:
            seeds.keep(SEEDS, words, stdin)
        done = subprocess.run([program, *words], input=stdin, capture_output=True,
                              env=os.environ | (env or {}), timeout=TIMEOUT, check=False)
        result = Result(done.returncode, done.stdout.decode(errors="surrogateescape"),
                        done.stderr.decode(errors="surrogateescape"))
        assert not SANITIZER_REPORT.search(result.stderr), result.stderr
        assert result.status >= 0, f"killed by signal {-result.status}: {result.stderr}"
        assert status in (None, result.status), f"exit {result.status}: {result.stderr}"
        return result

    def report(self, path, *args, sort="symbol", **options):
        """`report --format=json`"""
        return self("report", "--format=json", "-i", path, "-s", sort, *args, **options)

    def diff(self, *args, sort="symbol", **options):
        """`diff --format=json`"""
        return self("diff", "--format=json", "-s", sort, *args, **options)
