# SPDX-License-Identifier: GPL-2.0
"""Public recordings from many versions of perf, against the figures that perf gives for them."""
import csv
import functools
from collections import defaultdict

import pytest

from runner import SHARED

pytestmark = pytest.mark.slow

CORPUS = SHARED / "corpus"
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="there is no ../shared/corpus"))
RECORDINGS = sorted(path.name for path in CORPUS.glob("perf/*.data")) or [ABSENT]


@functools.cache
def expected_tables():
    """{file: {event index: {(comm, dso): (samples, period)}}}"""
    files = defaultdict(lambda: defaultdict(dict))
    with open(CORPUS / "expected.tsv", encoding="utf-8", newline="") as text:
        for row in csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_NONE):
            table = files[row["file"]][int(row["event_index"])]
            table[row["comm"], row["dso"]] = int(row["samples"]), int(row["period"])
    return files


@pytest.mark.parametrize("name", RECORDINGS)
def test_recording_is_read_and_agrees_with_perf(perfdelta, tmp_path, name):
    result = perfdelta.report(CORPUS / "perf" / name, "-f", "--match=exact", "--symfs", tmp_path,
                              sort="comm,dso")
    tables = {index: {(row["key"]["comm"], row["key"]["dso"]):
                      (row["sides"][0]["samples"], row["sides"][0]["period"])
                      for row in event["rows"] if row["sides"][0]["samples"]}
              for index, event in enumerate(result.json["events"]) if event["rows"]}
    if expected := expected_tables().get(f"perf/{name}"):  # perf itself cannot read them all.
        assert tables == expected
