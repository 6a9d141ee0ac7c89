"""A trace as frames that a browser can play without knowing what any event means.

Each frame has a sentence, the nodes to light, some counters, and changes to edges. All is in
columns, which takes a fifth of the space of an object for each frame.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any

from bayeslab.errors import counted
from bayeslab.model.graph import Arc
from bayeslab.structure import events as ev
from bayeslab.structure.events import Event, Verdict
from bayeslab.structure.result import SearchResult
from bayeslab.views.graphs.payload import Payload
from bayeslab.views.text.events import Sentence, narrate, narrate_test

MAX_FRAMES = 60_000  # past this, the tests that change nothing are counted but not shown
_TITLES = {
    "colliders": "Spouses",
    "orientation": "Directions",
    "refinement": "Refinement",
    "score": "Score search",
}

_CAPS = {
    "stopped": "the Stop button",
    "max_tests": "the cap on tests",
    "max_order": "the cap on the size of sets",
    "hub": "the cap on tests from one node",
}


class Edge(IntEnum):
    """As in web/replay.js. Forward runs from the lower id to the higher."""

    ABSENT, OPEN, FORWARD, BACKWARD, CLASH = range(5)


class Kind(IntEnum):
    """As in web/replay.js."""

    TEST, REMOVAL, NOTE, CHAPTER, DIRECTION, END = range(6)


def frames(search: SearchResult, drawn: Sequence[str], every_test: bool = True) -> Payload:
    """Frames for the ``drawn`` nodes, whose ids come first. The counters cover all nodes."""
    film = _Film(search, drawn, every_test and search.n_tests <= MAX_FRAMES)
    events = search.trace.events
    for event, following in zip(events, (*events[1:], None), strict=False):
        film.take(event, following)
    film.show(Kind.END, _ending(search))
    return film.payload()


class _Film:
    def __init__(self, search: SearchResult, drawn: Sequence[str], every_test: bool) -> None:
        self._names = [*drawn, *sorted(set(search.trace.nodes) - set(drawn))]
        self._ids: dict[str | None, int] = {name: i for i, name in enumerate(self._names)}
        self._ids[None] = -1
        self._n_drawn = len(drawn)
        self._every_test = every_test
        self._separating: dict[Arc, ev.Tested] = {}
        self._standing: set[Arc] = set()
        self._counters = dict.fromkeys(
            ("tests", "removed", "spared_by_removed", "spared_by_kept"), 0
        )
        self._columns: dict[str, list[Any]] = defaultdict(list)
        self._tables: dict[str, dict[Any, int]] = {"templates": {}, "sets": {}, "figures": {}}
        self._changes: list[int] = []
        self._rewards: list[float] = []
        self._chapters: list[Payload] = []
        self._waiting: Sentence | None = None

    def take(self, event: Event, following: Event | None) -> None:
        """An event that is only half a step waits, and lends its sentence to the other half."""
        match event:
            case ev.Tested(x, y):
                self._counters["tests"] += 1
                if self._is_drawn(x, y):
                    self._take_test(event, standing=_ordered(x, y) in self._standing)
            case ev.Removed(x, y, given, reward):
                self._counters["removed"] += 1
                self._set([(x, y)], Edge.ABSENT)
                for member in (given or ()) if reward else ():
                    self._rewards += (
                        len(self._columns["kind"]),
                        self._ids[member],
                        round(reward, 4),
                    )
                if self._is_drawn(x, y):
                    test = self._separating.pop(_ordered(x, y), None)
                    why = (
                        narrate_test(test, ", so their edge goes.")
                        if test and given is not None
                        else narrate(event)
                    )
                    self.show(Kind.REMOVAL, why)
            case ev.Chapter(kind, node, order):
                title = _TITLES.get(kind) or node or f"Given {counted(order or 0, 'other')}"
                if self._is_drawn(node):
                    self._chapters.append(
                        {"at": len(self._columns["kind"]), "title": title, "kind": kind}
                    )
                    self._waiting = narrate(event)
                    if not isinstance(following, ev.Opened | ev.Narrowed):
                        self.show(Kind.CHAPTER, self._waiting)
            case ev.Opened(node, others, spared):
                self._counters["spared_by_removed"] += spared
                self._set([(node, other) for other in others], Edge.OPEN)
                if self._waiting:
                    self.show(Kind.CHAPTER, self._waiting)
            case ev.Narrowed(nodes):
                kept = set(nodes)
                self._set(
                    [edge for edge in self._standing if not kept.issuperset(edge)], Edge.ABSENT
                )
                self.show(
                    Kind.CHAPTER if self._waiting else Kind.NOTE, self._waiting or narrate(event)
                )
            case ev.Reused(_, tests):
                self._counters["spared_by_kept"] += tests
            case ev.Oriented(parent, child):
                self._set([(parent, child)], Edge.FORWARD)
                self.show(Kind.DIRECTION, narrate(event))
            case ev.Clashed(x, y):
                self._set([(x, y)], Edge.CLASH)
                self.show(Kind.DIRECTION, narrate(event))
            case ev.Rewired(_, added, dropped):
                self._set(dropped, Edge.ABSENT)
                self._set(added, Edge.FORWARD)
                self.show(Kind.DIRECTION, narrate(event))
            case ev.Loosened(arcs):
                self._set(arcs, Edge.OPEN)
                self.show(Kind.DIRECTION, narrate(event))
            case ev.Collider() | ev.Halted() | ev.Admitted():
                if self._is_drawn(narrate(event).x):
                    self.show(Kind.NOTE, narrate(event))

    def _take_test(self, test: ev.Tested, standing: bool) -> None:
        if standing and test.verdict is Verdict.INDEPENDENT:
            self._separating[_ordered(test.x, test.y)] = test  # shown with the removal
        elif self._every_test:
            self.show(
                Kind.TEST, narrate_test(test, ", so the edge stays for now." if standing else ".")
            )

    def show(self, kind: Kind, sentence: Sentence) -> None:
        ids = self._ids
        row = {
            "kind": int(kind),
            "template": self._index("templates", sentence.template),
            "x": ids[sentence.x],
            "y": ids[sentence.y],
            "set": self._index("sets", tuple(ids[name] for name in sentence.given)),
            "figure": self._index("figures", sentence.figure),
            "changes": len(self._changes) // 3,
            "edges": len(self._standing),
        }
        for column, value in (row | self._counters).items():
            self._columns[column].append(value)
        self._waiting = None

    def payload(self) -> Payload:
        return {
            "names": self._names,
            "frames": dict(self._columns),
            "changes": self._changes,  # triples: the lower id, the higher id, the edge's new state
            "rewards": self._rewards,  # triples: the frame, a node, the weight that it gains
            "chapters": self._chapters,
            "every_test": self._every_test,
            **{name: list(table) for name, table in self._tables.items()},
        }

    def _set(self, edges: Iterable[Arc], state: Edge) -> None:
        for a, b in sorted(edges):
            change = self._standing.discard if state is Edge.ABSENT else self._standing.add
            change(_ordered(a, b))
            if self._is_drawn(a, b):
                i, j = self._ids[a], self._ids[b]
                turned = Edge.BACKWARD if state is Edge.FORWARD and i > j else state
                self._changes += (min(i, j), max(i, j), int(turned))

    def _is_drawn(self, a: str | None, b: str | None = None) -> bool:
        return self._ids[a] < self._n_drawn and self._ids[b] < self._n_drawn

    def _index(self, table: str, value: object) -> int:
        return self._tables[table].setdefault(value, len(self._tables[table]))


def _ordered(a: str, b: str) -> Arc:
    return (a, b) if a < b else (b, a)


def _ending(search: SearchResult) -> Sentence:
    caps = {halt.reason for halt in search.trace.of_type(ev.Halted)} - {"rows"}
    if (caps and not search.is_rescored) or "stopped" in caps:
        text = (
            "Cut short by {figure}. Some of these edges might still go, and others may be missing."
        )
        return Sentence(text, figure=" and ".join(_CAPS[cap] for cap in sorted(caps)))
    if untestable := search.untestable:
        text = "Done, but there are too few rows: {figure} could not be tested at all."
        return Sentence(text, figure=counted(len(untestable), "edge"))
    done = "Done, though a cap was reached." if caps else "Done."
    if not search.targets:
        figure = (
            f"{counted(len(search.graph.skeleton), 'edge')}, {len(search.arcs):,} of them directed"
        )
        return Sentence(done + " The graph has {figure}.", figure=figure)
    who = "the targets" if len(search.targets) > 1 else "{x}"
    target = search.targets[0] if len(search.targets) == 1 else None
    if not search.blanket:
        return Sentence(f"{done} No other column was found to say anything about {who}.", target)
    what = "{given}" if len(search.blanket) <= 6 else "these {figure} columns"
    return Sentence(
        f"{done} Once you know {what}, no other column clearly says more about {who}: the Markov blanket.",
        target,
        given=tuple(sorted(search.blanket)),
        figure=f"{len(search.blanket):,}",
    )
