"""Where boxes go, and the routes of the edges between them.

Graphviz's layers read best, but spread a large graph so far that its text shrinks to nothing. Such a
graph is packed into a grid instead, with Graphviz routing its edges round the boxes.
"""

import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from unicodedata import east_asian_width

import networkx as nx
import numpy as np
import pygraphviz

from bayeslab.model.factor import Floats
from bayeslab.model.graph import Arc
from bayeslab.views.graphs.grid import grid_centres

Point = tuple[float, float]
Sizes = Mapping[str, Point]

GRAPHVIZ = threading.Lock()  # it keeps global state
_POINTS_PER_INCH = 72
_LARGE_ENOUGH = 0.85  # the scale at which a layered picture still reads well
_MAX_STRETCH = 1.8
_MAX_EDGES_TO_ROUTE = 400
_MAX_EDGES_BEYOND_NODES = 200  # what costs Graphviz time is crossings, which a tree does not have
_MAX_NODES_IN_GRID = 60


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
    return font_size * sum(_character_width(character) for character in text)


def _character_width(character: str) -> float:
    """As a share of the font's size."""
    if east_asian_width(character) in ("W", "F"):
        return 1.05
    return 0.68 if character.isupper() else 0.49


def is_quick_to_route(n_nodes: int, n_edges: int) -> bool:
    """Graphviz cannot be stopped, and holds up every other thread, so the app gives it small jobs only."""
    return n_edges <= min(_MAX_EDGES_TO_ROUTE, n_nodes + _MAX_EDGES_BEYOND_NODES)


def arrange(sizes: Sizes, edges: Collection[Arc], room: Point) -> Layout:
    """The picture of these boxes that reads best in a room of this width and height."""
    edges = sorted(edges)
    if not is_quick_to_route(len(sizes), len(edges)):
        return _fitted_to_room(sizes, _grid(sizes, edges, room), {}, room)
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
        placed = {name: _parse_points(graph.get_node(ids[name]).attr["pos"])[0] for name in sizes}
        curves = {(a, b): graph.get_edge(ids[a], ids[b]).attr["pos"] for a, b in edges}
        graph.close()
    routes = {edge: _bezier_points(_parse_points(curve)) for edge, curve in curves.items() if curve}
    return _fitted_to_room(sizes, placed, routes, room)


def _parse_points(text: str) -> Floats:
    """Graphviz's points, with y turned to run down the screen."""
    return np.array([point.split(",") for point in text.split()], float) * (1, -1)


def _bezier_points(controls: Floats) -> Floats:
    """Points along a chain of cubic Bézier curves."""
    t = np.linspace(0, 1, 15)[1:, None]
    basis = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    pieces = [basis @ controls[i : i + 4] for i in range(0, len(controls) - 1, 3)]
    return np.vstack([controls[:1], *pieces])


def _fitted_to_room(
    sizes: Sizes, centres: Mapping[str, Floats | Point], routes: Mapping[Arc, Floats], room: Point
) -> Layout:
    """Centre the picture, and spread it where the room has space to spare."""
    box_centres = np.array([centres[name] for name in sizes])
    half_sizes = np.array(list(sizes.values())) / 2
    everything = np.vstack([box_centres - half_sizes, box_centres + half_sizes, *routes.values()])
    low, high = everything.min(axis=0), everything.max(axis=0)
    middle = (low + high) / 2
    scale = min(1.0, *(room / (high - low)))
    space = np.array(room) / scale

    # Boxes keep their size as their centres move apart; routes stretch with the centres.
    points = np.vstack([box_centres, *routes.values()]) - middle
    n_route_points = len(points) - len(half_sizes)
    reach = np.pad(half_sizes, ((0, n_route_points), (0, 0)))
    stretch_to_edge = (space / 2 - reach) / np.abs(points).clip(1)
    stretch = stretch_to_edge.min(axis=0).clip(1, _MAX_STRETCH)

    def moved(line: Floats) -> list[Point]:
        return [(x, y) for x, y in ((line - middle) * stretch).round(1).tolist()]

    width, height = 2 * (np.abs(points) * stretch + reach).max(axis=0)
    return Layout(
        dict(zip(sizes, moved(box_centres), strict=True)),
        {edge: moved(route) for edge, route in routes.items()},
        (float(width), float(height)),
    )


def _grid(sizes: Sizes, edges: Collection[Arc], room: Point) -> dict[str, Point]:
    """Put the boxes in the cells of a grid so that the edges are short."""
    boxes = np.array(list(sizes.values()))
    graph = nx.Graph(edges)
    graph.add_nodes_from(sizes)
    joined = nx.to_numpy_array(graph, nodelist=list(sizes))
    n_tries = 12 if len(sizes) <= _MAX_NODES_IN_GRID else 1
    centres = grid_centres(boxes, joined, np.array(room), n_tries)
    return {name: (x, y) for name, (x, y) in zip(sizes, centres.tolist(), strict=True)}
