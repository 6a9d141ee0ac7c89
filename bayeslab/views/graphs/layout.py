"""Where boxes go, and the routes of the edges between them.

Graphviz's layers read best, but spread a large graph so far that its text shrinks to nothing. Such a
graph is packed into a grid instead, with Graphviz routing its edges round the boxes.
"""

import math
import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from unicodedata import east_asian_width

import networkx as nx
import numpy as np
import pygraphviz
from scipy.optimize import linear_sum_assignment

from bayeslab.model.factor import Floats
from bayeslab.model.graph import Arc

Point = tuple[float, float]
Sizes = Mapping[str, Point]

GRAPHVIZ = threading.Lock()  # it keeps global state
_POINTS_PER_INCH = 72
_LARGE_ENOUGH = 0.85  # the scale at which a layered picture still reads well
_MAX_STRETCH = 1.8
_MAX_EDGES_TO_ROUTE = 400
_MAX_NODES_IN_GRID = 60
_GAP = (34, 30)


@dataclass(frozen=True)
class Layout:
    """Centres, around the origin. A route runs from centre to centre; an edge may have none."""

    centres: dict[str, Point]
    routes: dict[Arc, list[Point]]
    size: Point

    def scale_in(self, room: Point) -> float:
        return min(room[0] / self.size[0], room[1] / self.size[1])


def text_width(text: str, font_size: float) -> float:
    """A close guess, erring wide; the browser shortens whatever still does not fit."""
    return font_size * sum(
        1.05 if east_asian_width(c) in "WF" else 0.68 if c.isupper() else 0.49 for c in text
    )


def arrange(sizes: Sizes, edges: Collection[Arc], room: Point) -> Layout:
    """The picture of these boxes that reads best in a room of this width and height."""
    edges = sorted(edges)
    if len(edges) > _MAX_EDGES_TO_ROUTE:
        return _layout(sizes, _grid(sizes, edges, room), {}, room)
    layered = [_graphviz(sizes, edges, room, rankdir=direction) for direction in ("TB", "LR")]
    best = max(layered, key=lambda layout: min(1.0, layout.scale_in(room)))
    if best.scale_in(room) >= _LARGE_ENOUGH or len(sizes) > _MAX_NODES_IN_GRID:
        return best
    packed = _graphviz(sizes, edges, room, centres=_grid(sizes, edges, room))
    return packed if packed.scale_in(room) > 1.15 * best.scale_in(room) else best


def _graphviz(
    sizes: Sizes,
    edges: Collection[Arc],
    room: Point,
    rankdir: str = "TB",
    centres: Mapping[str, Point] | None = None,
) -> Layout:
    ids = {name: str(i) for i, name in enumerate(sizes)}  # users' names never reach Graphviz
    with GRAPHVIZ:
        graph = pygraphviz.AGraph(directed=True, rankdir=rankdir, splines="true", esep="+9")
        graph.graph_attr.update(nodesep=0.25, ranksep=0.42, notranslate="true")
        graph.node_attr.update(shape="box", fixedsize="true", label="")
        graph.edge_attr.update(headclip="false", tailclip="false", dir="none")
        for name, (width, height) in sizes.items():
            at = {"pos": f"{centres[name][0]},{-centres[name][1]}"} if centres else {}
            graph.add_node(
                ids[name], width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH, **at
            )
        graph.add_edges_from((ids[a], ids[b]) for a, b in edges)
        graph.layout("nop" if centres else "dot")
        placed = {name: _points(graph.get_node(ids[name]).attr["pos"])[0] for name in sizes}
        curves = {(a, b): graph.get_edge(ids[a], ids[b]).attr["pos"] for a, b in edges}
        graph.close()
    routes = {edge: _along(_points(curve)) for edge, curve in curves.items() if curve}
    return _layout(sizes, placed, routes, room)


def _points(text: str) -> Floats:
    return np.array([point.split(",") for point in text.split()], float) * (1, -1)


def _along(controls: Floats) -> Floats:
    """Points along a chain of cubic Bézier curves."""
    t = np.linspace(0, 1, 15)[1:, None]
    basis = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    pieces = [basis @ controls[i : i + 4] for i in range(0, len(controls) - 1, 3)]
    return np.vstack([controls[:1], *pieces])


def _layout(
    sizes: Sizes, centres: Mapping[str, Floats | Point], routes: Mapping[Arc, Floats], room: Point
) -> Layout:
    """Centre the picture, and spread it where the room has space to spare."""
    at, half = np.array([centres[name] for name in sizes]), np.array(list(sizes.values())) / 2
    everything = np.vstack([at - half, at + half, *routes.values()])
    low, high = everything.min(axis=0), everything.max(axis=0)
    middle, space = (low + high) / 2, np.array(room) / min(1.0, *(room / (high - low)))
    # Boxes keep their size as their centres move apart; routes stretch with the centres.
    points = np.vstack([at, *routes.values()]) - middle
    reach = np.pad(half, ((0, len(points) - len(half)), (0, 0)))
    stretch = ((space / 2 - reach) / np.abs(points).clip(1)).min(axis=0).clip(1, _MAX_STRETCH)

    def moved(line: Floats) -> list[Point]:
        return [(x, y) for x, y in ((line - middle) * stretch).round(1).tolist()]

    width, height = 2 * (np.abs(points) * stretch + reach).max(axis=0)
    return Layout(
        dict(zip(sizes, moved(at), strict=True)),
        {edge: moved(route) for edge, route in routes.items()},
        (float(width), float(height)),
    )


def _grid(sizes: Sizes, edges: Collection[Arc], room: Point) -> dict[str, Point]:
    """Put the boxes in the cells of a grid so that the edges are short."""
    boxes = np.array(list(sizes.values()))
    cell = np.array([boxes[:, 0].max(), boxes[:, 1].mean()]) + _GAP
    n_columns = max(
        range(1, len(sizes) + 1),
        key=lambda n: min(room / (cell * (n, math.ceil(len(sizes) / n)))),
    )
    n_rows = max(
        math.ceil(len(sizes) / n_columns),
        int(room[1] / cell[1] * min(1, n_columns * cell[0] / room[0])),
    )
    cells = np.array([(column, row) for row in range(n_rows) for column in range(n_columns)])
    graph = nx.Graph(edges)
    graph.add_nodes_from(sizes)
    joined = nx.to_numpy_array(graph, nodelist=list(sizes))
    tries = 12 if len(sizes) <= _MAX_NODES_IN_GRID else 1
    _, chosen = min(
        (_seat(joined, cells * cell, seed) for seed in range(tries)), key=lambda s: s[0]
    )

    columns, rows = cells[chosen].T
    x, y = _lanes(columns, boxes[:, 0], _GAP[0]), _lanes(rows, boxes[:, 1], _GAP[1])
    return dict(zip(sizes, zip(x.tolist(), y.tolist(), strict=True), strict=True))


def _seat(joined: Floats, seats: Floats, seed: int) -> tuple[float, np.ndarray]:
    """Start from a spring layout, then swap seats while that shortens the edges."""
    springs = np.array(list(nx.spring_layout(nx.from_numpy_array(joined), seed=seed).values()))
    wishes = (
        (springs - springs.min(axis=0)) / np.ptp(springs, axis=0).clip(1e-9) * seats.max(axis=0)
    )
    chosen = linear_sum_assignment(((wishes[:, None] - seats) ** 2).sum(axis=2))[1]
    order = np.concatenate([chosen, np.setdiff1d(np.arange(len(seats)), chosen)])
    ties = np.pad(joined, (0, len(seats) - len(joined)))  # a free seat holds a box with no edges
    lengths = np.linalg.norm(seats[:, None] - seats, axis=2) ** 1.5
    for _ in range(10**8 // len(seats) ** 3 + 1):  # each round takes a product of matrices
        apart = lengths[np.ix_(order, order)]
        cost = ties @ apart  # of box i's edges, were it in box j's seat
        own = cost.diagonal()
        change = cost + cost.T - own - own[:, None] + 2 * ties * apart
        i, j = np.unravel_index(change.argmin(), change.shape)
        if change[i, j] > -1e-6:
            break
        order[[i, j]] = order[[j, i]]
    return float(own.sum()), order[: len(joined)]


def _lanes(lanes: np.ndarray, extents: Floats, gap: float) -> Floats:
    """The centre of each box's row or column, which is as thick as its largest box."""
    thickness = np.zeros(lanes.max() + 1)
    np.maximum.at(thickness, lanes, extents + gap)
    return (thickness.cumsum() - thickness / 2)[lanes]
