# SPDX-License-Identifier: GPL-2.0
"""--format=svg"""
import random
from dataclasses import dataclass
from xml.etree import ElementTree

from pytest import approx

from calls import random_stacks, write
from flames import AWKWARD, NEW, OLD, write_awkward, write_folded, write_pair
from perfdata import Event, Recording

GRAPH_WIDTH = 968
ROW_HEIGHT = 22


@dataclass
class Frame:
    left: float
    width: float
    y: int
    marks: dict
    style: str
    tooltip: list

    def holds(self, other):
        return other.y == self.y - ROW_HEIGHT and \
            self.left - 0.1 < other.left + other.width / 2 < self.left + self.width + 1


class Picture:
    """Its graphs, each as {"main;parse": frame}. The root is ""."""

    def __init__(self, result):
        self.root = ElementTree.fromstring(result.stdout.encode(errors="surrogateescape"))
        self.text = [text.text for text in self.root.findall("{*}text")]
        self.graphs = []
        for group in self.root.findall("{*}g[{*}title]"):
            box, *marks = group.findall("{*}rect")
            frame = Frame(float(box.get("x")), float(box.get("width")), int(box.get("y")),
                          {mark.get("class"): float(mark.get("width")) for mark in marks},
                          group.get("class"), group.find("{*}title").text.split("\n"))
            if frame.tooltip[0] == "all":
                self.graphs.append({"": frame})
                continue
            caller = next(path for path, outer in reversed(self.graphs[-1].items())
                          if outer.holds(frame))
            self.graphs[-1][f"{caller};{frame.tooltip[0]}".lstrip(";")] = frame

    def styles(self, graph=0):
        return {path: frame.style for path, frame in self.graphs[graph].items()}


def draw(perfdelta, *args, command="diff"):
    return Picture(perfdelta(command, "--format=svg", *args))


def test_each_stack_has_the_room_of_its_larger_side(perfdelta):
    frames, = draw(perfdelta, "-c", "ratio", *write_pair()).graphs
    widths = {"": 2200, "main": 2200, "main;parse": 900, "main;parse;lex": 800, "main;gone": 200,
              "main;fresh": 600, "main;draw": 500, "main;draw;lex": 500}
    assert {path: frame.width for path, frame in frames.items()} == approx(
        {path: width / 2200 * GRAPH_WIDTH - 1 for path, width in widths.items()}, abs=0.01)


def test_both_sides_can_be_read_from_every_frame(perfdelta):
    rng = random.Random(6)
    sides = [random_stacks(rng, 40) for _ in range(2)]
    frames, = draw(perfdelta, "-vc", "ratio", write(sides[0], "a"), write(sides[1], "b")).graphs
    pixels = GRAPH_WIDTH / sum(max(side.get(stack, 0) for side in sides)
                               for stack in sides[0] | sides[1])
    assert set(frames) >= set(sides[0] | sides[1])
    for path, frame in list(frames.items())[1:]:
        for side, mark in zip(sides, ("came", "went")):
            cost = sum(n for stack, n in side.items() if f"{stack};".startswith(f"{path};"))
            assert frame.width - frame.marks.get(mark, 0) == approx(cost * pixels, abs=1.1)


def test_colour_follows_the_inclusive_cost(perfdelta):
    assert draw(perfdelta, "-c", "ratio", *write_pair()).styles() == {
        "": "more3", "main": "more3", "main;parse": "more3", "main;parse;lex": "more3",
        "main;gone": "gone vanished", "main;fresh": "new", "main;draw": "same",
        "main;draw;lex": "same"}


def test_a_delta_compares_shares_and_says_so(perfdelta):
    picture = draw(perfdelta, *write_pair())
    assert picture.styles()["main"] == "same"
    assert picture.styles()["main;draw"] == "less3"
    assert picture.graphs[0]["main;draw"].tooltip == [
        "draw", "This path, with callees: 50.00% → 25.00% of the total, -25.00 points",
        "This path, own code: none"]
    assert "shares" in picture.text[-1] and "left out" not in picture.text[-1]


def test_more_runs_are_not_more_cost(perfdelta):
    runs = [write(OLD, name) for name in "abc"]
    for method in "ratio", "change":
        frames, = draw(perfdelta, "-c", method, runs[0], "--vs", *runs[1:]).graphs
        assert {(frame.style, len(frame.marks)) for frame in frames.values()} == {("same", 0)}


def test_an_unclear_change_stays_pale(perfdelta):
    picture = draw(perfdelta, "-c", "change", write(OLD | {"main;rare": 3}, "old.data"),
                   write(NEW | {"main;rare": 9}, "new.data"))
    assert picture.styles()["main;rare"] == "same"
    assert picture.graphs[0]["main;rare"].tooltip[1].endswith(", unclear")
    assert picture.styles()["main;parse;lex"] == "more3"


def test_a_report_is_a_plain_graph(perfdelta):
    picture = draw(perfdelta, write(OLD), command="report")
    assert picture.graphs[0]["main;parse"].tooltip == [
        "parse", "This path, with callees: 30.00% of the total",
        "This path, own code: 10.00% of the total"]
    assert picture.styles()["main;parse;lex"] == picture.styles()["main;draw;lex"]
    assert not any(frame.marks for frame in picture.graphs[0].values())


def test_each_later_side_has_a_graph_with_only_its_own_paths(perfdelta):
    picture = draw(perfdelta, *write_pair(), write(OLD, "third.data"))
    assert ["main;fresh" in graph for graph in picture.graphs] == [True, False]
    assert "old.data → third.data" in picture.text


def test_each_event_with_samples_has_a_graph_even_without_stacks(perfdelta):
    events = [Event(name=name, config=i) for i, name in enumerate(("one", "idle", "two"))]
    rec = Recording(*events)
    rec.comm("app")
    at = rec.map_functions(["f", "g"])
    rec.sample(at["f"], event=events[0])
    rec.sample(at["g"], event=events[2])
    result = perfdelta("report", "--format=svg", rec.write("perf.data"))
    assert [list(graph) for graph in Picture(result).graphs] == [["", "f"], ["", "g"]]
    assert "perf record -g" in result.stderr


def test_nothing_to_draw_is_said(perfdelta):
    assert draw(perfdelta, "--focus", "absent", *write_pair()).text == [
        "There are no samples to draw."]


def test_small_paths_are_left_out_and_that_is_said(perfdelta):
    path = write_folded({"main;big": 9999, "main;small": 1})
    picture = draw(perfdelta, path, command="report")
    assert "main;small" not in picture.graphs[0] and "below 0.1%" in picture.text[-1]
    assert "main;small" in draw(perfdelta, path, "--percent-limit=0", command="report").graphs[0]


def test_the_limit_rises_until_the_frames_fit(perfdelta):
    stacks = {f"f{i};" + "g;" * 20 + "h": 1 for i in range(500)} | {"big": 200}
    picture = draw(perfdelta, "-v", write_folded(stacks), command="report")
    assert list(picture.graphs[0]) == ["", "big"] and "below 0.2%" in picture.text[-1]


def test_a_very_deep_stack_is_cut(perfdelta):
    picture = draw(perfdelta, "-v", write_folded({"f;" * 20000 + "g": 1}), command="report")
    assert len(picture.graphs[0]) == 201 and "deeper than 200" in picture.text[-1]


def test_a_sliver_does_not_set_the_height(perfdelta):
    path = write_folded({"main;big": 995, "f;" * 100 + "g": 5})
    assert "deeper than 14" in draw(perfdelta, "-v", path, command="report").text[-1]


def test_names_stay_text(perfdelta):
    path = write_awkward("<b>&\x01.folded")
    picture = draw(perfdelta, path, path)
    assert set(picture.graphs[0]) == {"", *AWKWARD.values()}
    assert {node.tag.split("}")[1] for node in picture.root.iter()} == {
        "svg", "style", "rect", "g", "title", "text"}


def test_an_enormous_name_is_cut_in_its_tooltip(perfdelta):
    picture = draw(perfdelta, write_folded({"f" * 65000: 1}), command="report")
    assert list(picture.graphs[0]) == ["", "f" * 999 + "…"]
