"""The picture in which a search plays: what it keeps in the middle, what it drops at the rim."""

import math
from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment

from bayeslab.model.factor import Floats
from bayeslab.model.graph import Arc, Graph, pair
from bayeslab.structure.diagnostics.bootstrap import Confidence
from bayeslab.structure.events import Chapter, Removed, Tested
from bayeslab.structure.result import SearchResult
from bayeslab.views.graphs.frames import frames
from bayeslab.views.graphs.layout import Layout, Point, arrange
from bayeslab.views.graphs.payload import Payload, pill_size, pyvis_graph

_ROOM = (960.0, 470.0)
MAX_AT_RIM = 120
_DOT = (12.0, 12.0)


def replay_view(search: SearchResult) -> Payload:
    """All that ``web/player.js`` needs to play a search."""
    graph = search_graph(search, _middle(search))
    subject = repr((search.method, search.targets, search.trace.nodes[:20]))
    return {
        "graph": graph,
        "subject": subject,
        **frames(search, [node["name"] for node in graph["nodes"]]),
    }


def confidence_view(view: Payload, confidence: Confidence) -> Payload:
    """The bootstrap's shares for the edges and nodes of a ``replay_view``."""
    names = [node["name"] for node in view["graph"]["nodes"]]
    ends = (sorted((edge["from"], edge["to"])) for edge in view["graph"]["edges"])
    return {
        "resamples": confidence.n_resamples,
        "edges": {f"{a} {b}": confidence.edges.get(pair(names[a], names[b]), 0) for a, b in ends},
        "nodes": [confidence.blanket.get(name, 0) for name in names],
    }


def search_graph(
    search: SearchResult, middle: list[Graph], room: Point = _ROOM, most_named: int = 44
) -> Payload:
    """Lay out the union of some graphs, with the search's other nodes around it."""
    sizes = {name: pill_size(name) for graph in middle for name in graph.nodes}
    edges = _union_of_edges(middle)
    rim = _rim_nodes(search, set(sizes))
    named = len(rim) <= most_named
    rim_sizes = {name: pill_size(name) if named else _DOT for name in rim}
    margin = np.max([(0, 0), *rim_sizes.values()], axis=0) + (0 if not rim else 30 if named else 12)
    inner = arrange(sizes, edges, (room[0] - 2 * margin[0], room[1] - 2 * margin[1]))
    centres = inner.centres | _around(search, inner, rim_sizes, margin)

    nodes = {
        name: {
            "target": name in search.targets,
            "stays": name in search.graph.nodes,
            "dot": name in rim and not named,
        }
        for name in centres
    }
    routes = {edge: {"unconfirmed": pair(*edge) in search.unconfirmed} for edge in edges}
    return pyvis_graph(sizes | rim_sizes, Layout(centres, inner.routes, inner.size), nodes, routes)


def _middle(search: SearchResult) -> list[Graph]:
    """The final graph, and before it the one that the tests found if that was then refined."""
    trace = search.trace
    refined = (
        i
        for i, event in enumerate(trace)
        if isinstance(event, Chapter) and event.kind == "refinement"
    )
    return [search.graph, *(trace.replay(i) for i in refined)]


def _union_of_edges(graphs: list[Graph]) -> list[Arc]:
    edges: dict[frozenset[str], Arc] = {}
    for graph in graphs:
        for a, b in (*graph.arcs, *map(sorted, graph.undirected)):
            edges.setdefault(pair(a, b), (a, b))
    return sorted(edges.values())


def _rim_nodes(search: SearchResult, middle: set[str]) -> list[str]:
    """Of a wide table, only the columns that were in most tests."""
    tests = Counter(name for t in search.trace.of_type(Tested) for name in (t.x, t.y, *t.given))
    outside = [name for name in search.trace.nodes if name not in middle]
    return sorted(sorted(outside, key=lambda name: -tests[name])[:MAX_AT_RIM])


def _around(
    search: SearchResult, inner: Layout, sizes: dict[str, Point], margin: Floats
) -> dict[str, Point]:
    """Seat each node at the rim near the one whose edge to it lasted longest."""
    if not sizes:
        return {}
    lasted: dict[str, Point] = {}
    for x, y, *_ in search.trace.of_type(Removed):
        lasted |= {a: inner.centres[b] for a, b in ((x, y), (y, x)) if b in inner.centres}
    wishes = np.array([lasted.get(name, (0.0, 0.0)) for name in sizes])
    box = np.max(list(sizes.values()), axis=0)
    seats = _ring(np.array(inner.size) / 2 + margin - box / 2, box + 8, max(len(sizes), 8))
    chosen = linear_sum_assignment(((wishes[:, None] - seats) ** 2).sum(axis=2))[1]
    return dict(zip(sizes, ((x, y) for x, y in seats[chosen].round(1).tolist()), strict=True))


def _ring(radii: Floats, box: Floats, n: int) -> Floats:
    """Seats evenly spread round a squarish ellipse, which grows until the boxes fit on it."""
    angles = np.linspace(0, 2 * math.pi, 4000)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = circle / (circle**8).sum(axis=1, keepdims=True) ** (1 / 8) * radii
    boxes = np.concatenate([[0], np.abs(np.diff(outline, axis=0) / box).max(axis=1).cumsum()])
    seats = outline[np.searchsorted(boxes, np.arange(n) * boxes[-1] / n)]
    gaps = np.abs((seats - np.roll(seats, 1, axis=0)) / box).max(axis=1)
    return seats * max(1.0, 1 / gaps.min())
