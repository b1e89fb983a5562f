# SPDX-License-Identifier: GPL-2.0
"""V8's .cpuprofile, how its functions pair, and the JSON that is refused."""
import gzip
import json
from pathlib import Path

import pytest

MS = 1_000_000


def frame(text):
    """The call frame for 'f /app.js:3:1', where 'f ' or all that follows it may be left out."""
    if ":" not in text:
        return {"functionName": text, "url": "", "lineNumber": -1, "columnNumber": -1}
    name, _, place = text.rpartition(" ")
    url, line, column = place.rsplit(":", 2)
    return {"functionName": name, "url": url,
            "lineNumber": int(line) - 1, "columnNumber": int(column) - 1}


def document(stacks):
    """Each of the stacks, with ';' between frames, gets so many samples of a millisecond."""
    nodes, samples = {(): {"id": 1, "callFrame": frame("(root)"), "children": []}}, []
    for stack, count in stacks.items():
        path = ()
        for text in stack.split(";"):
            parent, path = nodes[path], (*path, text)
            if path not in nodes:
                nodes[path] = {"id": len(nodes) + 1, "callFrame": frame(text), "children": []}
                parent["children"].append(len(nodes))
        nodes[path]["hitCount"] = count
        samples += [nodes[path]["id"]] * count
    return {"nodes": list(nodes.values()), "startTime": 5000, "endTime": 5000 + 1000 * len(samples),
            "samples": samples, "timeDeltas": [1000] * len(samples)}


def save(content, name="in"):
    path = Path(f"{name}.cpuprofile")
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path.name


def own_times(perfdelta, content, sort="symbol"):
    periods = perfdelta.report(save(content), "--no-children", sort=sort).periods()
    return {name: period / MS for name, period in periods.items()}


def paired(perfdelta, old, new):
    """The samples of each row on both sides, which storing the inputs must not change."""
    paths = save(document(old), "old"), save(document(new), "new")
    for path in paths:
        perfdelta("convert", path, "-o", f"{path}.pb.gz")
    direct, stored = perfdelta.diff(*paths), perfdelta.diff(*(f"{path}.pb.gz" for path in paths))
    assert all(direct.periods(side) == stored.periods(side) for side in (0, 1))
    return {name: (count, direct.samples(1)[name]) for name, count in direct.samples(0).items()}


def test_callers_come_from_the_tree_and_idle_time_is_left_out(perfdelta):
    path = save(document({"main /a.js:1:9;f /a.js:5:9": 3, "(idle)": 50, "(garbage collector)": 2}))
    assert sorted(perfdelta("report", "--format=folded", path).stdout.splitlines()) == [
        f"(garbage collector) {2 * MS}", f"main;f {3 * MS}"]


def test_a_sample_lasts_until_the_next_in_time(perfdelta):
    profile = document(dict.fromkeys("abcd", 1)) | {"timeDeltas": [90_000, 3000, -1000, 6000]}
    assert own_times(perfdelta, profile) == {"a": 2, "c": 1, "b": 5, "d": 2}


def test_a_pause_in_buns_samples_is_idle_time(perfdelta):
    profile = document({"a": 2, "b": 2}) | {"timeDeltas": [1000, 1000, 700_000, 1000]}
    assert own_times(perfdelta, profile) == {"a": 701, "b": 2}
    assert own_times(perfdelta, profile | {"startTime": 1.79e15}) == {"a": 2, "b": 2}


@pytest.mark.parametrize("rest", [
    {}, {"samples": [2, 2, 2, 3]},
    {"samples": [2, 2, 2, 3], "timestamps": [7e6, 7.25e6, 7.5e6, 7.75e6]},
    {"samples": [2, 2, 2, 3], "timestamps": [6e6, 7e6, 7.25e6, 7.5e6, 7.75e6]}])
def test_the_old_layout_is_read(perfdelta, rest):
    def node(number, name, hits, *children):
        return {"children": children, "functionName": name, "url": "/a.js" * (number > 1),
                "lineNumber": number - 1, "hitCount": hits, "id": number}

    head = node(1, "(root)", 0, node(2, "f", 3, node(3, "", 1)))
    assert own_times(perfdelta, {"head": head, "startTime": 7, "endTime": 8} | rest) == {
        "f": 750, "(anonymous) (a.js:2:1)": 250}


def test_a_file_gives_one_result_however_it_was_saved(perfdelta):
    profile = document({"f /a.js:1:9": 3, "f /a.js:1:9;g /a.js:4:9": 2})
    turned = dict(reversed(profile.items())) | {"nodes": profile["nodes"][::-1]}
    windows = "\ufeff\r\n" + json.dumps(profile, indent=1, sort_keys=True).replace("\n", "\r\n")
    for text in json.dumps(turned), json.dumps({"profile": profile}), windows:
        for data in text.encode(), gzip.compress(text.encode()):
            result = perfdelta.report("-", "--no-children", stdin=data)
            assert result.periods() == {"f": 3 * MS, "g": 2 * MS}


def test_ticks_give_lines_unless_they_lie_before_the_function(perfdelta):
    profile = document({"f file:///my%20app.js:10:9": 6})
    profile["nodes"][1]["positionTicks"] = [
        {"line": 11, "ticks": 3}, {"ticks": 2, "line": 14}, {"line": 2, "ticks": 1}]
    lines = own_times(perfdelta, profile, "srcline")
    assert (lines.pop("my app.js:11"), lines.pop("my app.js:14"), *lines.values()) == (3, 2, 1)


@pytest.mark.parametrize("start", [2, 40])
def test_inlined_code_is_told_by_its_lines(perfdelta, start):
    profile = document({"f /a.js:20:9": 6, f"f /a.js:20:9;g /a.js:{start}:9": 1})
    inlined = {"line": start + 1, "ticks": 4}
    profile["nodes"][1]["positionTicks"] = [{"line": 21, "ticks": 2}, inlined]
    profile["nodes"][2]["positionTicks"] = [inlined | {"ticks": 1}]
    assert own_times(perfdelta, profile) == {"f": 2, "g": 5}
    assert own_times(perfdelta, profile, "srcline") == {"a.js:21": 2, f"a.js:{start + 1}": 5}


def test_an_inlined_function_without_a_position_is_found_by_its_script(perfdelta):
    profile = document({"f /a.js:1:9;g /a.js:0:0": 3, "g /b.js:5:9": 2})
    for node, script in zip(profile["nodes"], ("0", "7", "8", 8)):
        node["callFrame"]["scriptId"] = script
    assert own_times(perfdelta, profile) == {"g": 5}


def test_lines_pair_when_their_script_is_renamed(perfdelta):
    def side(name, start):
        profile = document({f"f /{name}.js:{start}:9": 3})
        profile["nodes"][1]["positionTicks"] = [{"line": start + 2, "ticks": 3}]
        return save(profile, name)

    result = perfdelta.diff(side("old", 1), side("new", 5), sort="srcline")
    assert result.samples(0) == result.samples(1) == {"new.js:7": 3}


def test_its_event_is_cpu_time(perfdelta):
    assert perfdelta.report(save(document({"f": 1})), "--event=cpu-clock").periods() == {"f": MS}


@pytest.mark.parametrize("script", ["/old/app.js", "/new/app.js", "/old/main.91bc.js"])
def test_functions_pair_when_their_script_moves(perfdelta, script):
    old = {"/old/app.js:3:5": 1, "/old/app.js:9:5": 2, "f /old/app.js:20:9": 3}
    new = {f"{script}:9:5": 10, f"{script}:15:5": 20, f"f {script}:28:9": 30}
    name = Path(script).name
    assert paired(perfdelta, old, new) == {
        f"(anonymous) ({name}:9:5)": (1, 10), f"(anonymous) ({name}:15:5)": (2, 20), "f": (3, 30)}


@pytest.mark.parametrize("shift", [0, 7])
def test_functions_without_samples_do_not_shift_the_pairs(perfdelta, shift):
    old = {f"/a.js:{line}:5": line for line in (10, 21, 35, 52)}
    new = {f"/a.js:{line + shift}:5": line for line in (21, 35, 52, 70)}
    assert sorted(paired(perfdelta, old, new).values()) == [
        (0, 70), (10, 0), (21, 21), (35, 35), (52, 52)]


def test_minified_functions_pair_by_their_columns(perfdelta):
    old = {f"/a.1.js:1:{column}": column for column in (10, 21, 35, 52)}
    new = {f"/a.2.js:1:{column + 100}": column for column in (21, 35, 52)}
    assert sorted(paired(perfdelta, old, new).values()) == [(10, 0), (21, 21), (35, 35), (52, 52)]


def test_different_functions_between_unmoved_ones_stay_apart(perfdelta):
    around = {"f /a.js:2:9": 1, "g /a.js:30:9": 1}
    rows = paired(perfdelta, around | {"/a.js:10:5": 7}, around | {"/a.js:20:5": 9})
    assert (rows["(anonymous) (a.js:10:5)"], rows["(anonymous) (a.js:20:5)"]) == ((7, 0), (0, 9))


def test_namesakes_stay_apart(perfdelta):
    def side(root, factor):
        return {f"get {root}/a/index.js:2:3": factor, f"get {root}/a/index.js:8:3": 2 * factor,
                f"get {root}/b/index.js:2:3": 3 * factor, "get": 4 * factor}

    assert paired(perfdelta, side("/old", 1), side("/new", 10)) == {
        "get (a/index.js:2:3)": (1, 10), "get (a/index.js:8:3)": (2, 20),
        "get (b/index.js)": (3, 30), "get": (4, 40)}


def test_a_namesake_in_another_script_is_no_partner(perfdelta):
    both = {"f /a.js:1:9": 1, "g /b.js:1:9": 1}
    rows = paired(perfdelta, both | {"run /a.js:5:9": 7}, both | {"run /b.js:5:9": 9})
    assert (rows["run (a.js)"], rows["run (b.js)"]) == ((7, 0), (0, 9))


def test_a_profile_pairs_with_its_folded_stacks(perfdelta):
    path = save(document({"/a.js:1:1;f /a.js:5:9": 3, "/a.js:1:1;/a.js:9:5": 2}))
    perfdelta("convert", path, "--format=folded", "-o", "folded")
    result = perfdelta.diff(path, "folded")
    assert result.periods(0) == result.periods(1) == {
        "f": 3 * MS, "(anonymous) (a.js:9:5)": 2 * MS}


def chain(depth, samples):
    nodes = [{"id": n, "parent": n - 1 if n else None, "callFrame": {}} for n in range(depth)]
    return {"nodes": nodes, "samples": list(samples)}


GOOD = document({"f": 2})


@pytest.mark.parametrize("content, cause", [
    (json.dumps(GOOD)[:-9], "cut short"), (json.dumps(GOOD) + "x", "trailing garbage"),
    (GOOD | {"samples": [2, 7]}, "node is missing"), (GOOD | {"samples": [2]}, "one time for each"),
    (GOOD | {"samples": [2, "2"]}, "not a number"), (GOOD | {"timeDeltas": [0, 1e20]}, "2^63"),
    (GOOD | {"nodes": GOOD["nodes"] * 2}, "same id"),
    (GOOD | {"nodes": [{"id": 2, "children": [2], "callFrame": {}}]}, "own ancestor"),
    (chain(70_000, [69_999]), "65536 frames"), (chain(20_000, range(20_000)), "2^24 frames"),
    ('{"a":' + "[" * 200_000, "levels deep"),
    ({"shared": {"stringArray": []}, "meta": {"interval": 1}}, "Firefox"),
    ({"metadata": {}, "traceEvents": []}, "Chrome trace"),
    ('[{"name": "f", "ph": "B"},\n', "Chrome trace"),
    ({"nodes": [1, 2]}, "folded stacks"), ([1, 2], "folded stacks"), ({}, "folded stacks"),
], ids=lambda value: value[:16] if isinstance(value, str) else "")
def test_other_json_is_refused_with_the_cause(perfdelta, content, cause):
    message = perfdelta("report", save(content), status=2).stderr
    assert "in.cpuprofile" in message and cause in message


@pytest.mark.parametrize("first", ["[unknown]", "{closure}", "[]", "[41]", "{main}", "[[x]]"])
def test_folded_stacks_may_start_with_a_bracket(perfdelta, first):
    result = perfdelta.report("-", "--no-children", stdin=f"{first};f 3".encode())
    assert result.periods() == {"f": 3}
