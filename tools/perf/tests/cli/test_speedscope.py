# SPDX-License-Identifier: GPL-2.0
"""speedscope's JSON, sampled and evented."""
import json
from pathlib import Path

import pytest

FRAMES = [{"name": name} for name in ("main", "f", "g")]


def save(*profiles, frames=FRAMES, name="in"):
    path = Path(f"{name}.speedscope.json")
    path.write_text(json.dumps({"profiles": profiles, "shared": {"frames": frames}}))
    return path.name


def sampled(samples, weights, unit="nanoseconds", name="one"):
    return {"weights": weights, "samples": samples, "type": "sampled", "unit": unit, "name": name}


def evented(text, unit="nanoseconds", **rest):
    """'O1@5' opens frame 1 at time 5, and 'C1@9' closes it."""
    events = [{"type": word[0], "frame": int(word[1]), "at": json.loads(word[3:])}
              for word in text.split()]
    return {"events": events, "type": "evented", "unit": unit, **rest}


def own_costs(perfdelta, path, *args, **options):
    return perfdelta.report(path, "--no-children", *args, **options).periods()


@pytest.mark.parametrize("unit, scale", [
    ("none", 1), ("bytes", 1), ("nanoseconds", 1), ("microseconds", 1e3), ("milliseconds", 1e6),
    ("seconds", 1e9)])
def test_both_types_are_read_in_every_unit(perfdelta, unit, scale):
    for profile in (sampled([[0, 1], [0], [0, 1], [0, 2]], [2, 4, 1, 0], unit),
                    evented("O0@10 O1@11 C1@13 O1@16 C1@17 C0@17", unit)):
        stacks = perfdelta("report", "--format=folded", save(profile)).stdout.splitlines()
        assert sorted(stacks) == [f"main {4 * scale:.0f}", f"main;f {3 * scale:.0f}"]


def test_fractions_are_kept(perfdelta):
    assert own_costs(perfdelta, save(sampled([[1]] * 3, [0.01] * 3, "seconds"))) == {"f": 3e7}
    assert own_costs(perfdelta, save(sampled([[1], [2]], [0.25, 2], "none"))) == {"f": 0.25, "g": 2}


def test_time_between_calls_is_nobodys_and_an_open_call_lasts_to_the_end(perfdelta):
    start = 1_790_000_000_000_000_000
    profile = evented(f"O1@{start} C1@{start + 3} O2@{start + 50}", endValue=start + 55)
    assert own_costs(perfdelta, save(profile)) == {"f": 3, "g": 5}


def test_profiles_are_threads(perfdelta):
    path = save(sampled([[1]], [2], "microseconds", 'Thread 0x7F1C "MainThread"'),
                evented("O1@0 C1@5", name="worker"))
    assert own_costs(perfdelta, path) == {"f": 2005}
    assert own_costs(perfdelta, path, sort="comm") == {"MainThread": 2000, "worker": 5}
    assert own_costs(perfdelta, path, "--tid=2") == {"f": 5}


def test_time_and_bytes_are_two_events(perfdelta):
    result = perfdelta.report(save(sampled([[1]], [2]), sampled([[2]], [64], "bytes")))
    assert (result.periods(event=0), result.periods(event=1)) == ({"f": 2}, {"g": 64})


def test_the_lines_of_a_function_share_its_row(perfdelta):
    def side(name, shift):
        frames = [{"name": "f", "file": f"/{name}/job.py", "line": line + shift, "col": None}
                  for line in (3, 4)]
        return save(sampled([[0], [1]], [1, 2]), frames=frames, name=name)

    result = perfdelta.diff(side("old", 0), side("new", 2))
    assert result.periods(0) == result.periods(1) == {"f": 3}
    assert own_costs(perfdelta, side("old", 0), sort="srcline") == {"job.py:3": 1, "job.py:4": 2}


def test_a_marker_of_own_time_is_no_function(perfdelta):
    frames = [{"name": "f"}, {"name": "CPU_TIME"}]
    assert own_costs(perfdelta, save(evented("O0@0 O1@0 C1@4 C0@4"), frames=frames)) == {"f": 4}


def test_exact_times_are_not_taken_for_countless_samples(perfdelta):
    short_calls = " ".join(f"O1@{20 * n} C1@{20 * n + 10}" for n in range(2000))
    path = save(evented(f"{short_calls} O2@50000 C2@1050000", "microseconds"))
    assert perfdelta.report(path).samples() == {"f": 20, "g": 100}


@pytest.mark.parametrize("samples, weights, count", [
    ([[1], [2]], [300, 7], 300), ([[1], [1], [2]], [1013, 987, 1002], 2)])
def test_plain_weights_are_counts_only_if_they_look_so(perfdelta, samples, weights, count):
    assert perfdelta.report(save(sampled(samples, weights, "none"))).samples()["f"] == count


@pytest.mark.parametrize("profile, cause", [
    (sampled([[3]], [1]), "frame is missing"), (sampled([[1]], []), "one weight for each"),
    (sampled([[1]], [-1]), "negative"), (sampled([[1]], [1], "furlongs"), "unit"),
    (sampled([[1]], [1e20]), "add up"), (sampled([[0] * 70_000], [1]), "65536 frames"),
    (evented("O0@5 C0@4"), "order of time"), (evented("O0@0 O1@1 C0@2"), "innermost"),
    (evented(" ".join(f"O0@{n}" for n in range(9000))), "2^24 frames")])
def test_a_damaged_file_is_refused(perfdelta, profile, cause):
    message = perfdelta("report", save(profile), status=2).stderr
    assert "in.speedscope.json" in message and cause in message
