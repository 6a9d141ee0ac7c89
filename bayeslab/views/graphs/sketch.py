"""A graph drawn as names and arrows."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from bayeslab.model.graph import Arc, Graph
from bayeslab.model.network import Network
from bayeslab.views.graphs.layout import Point, arrange
from bayeslab.views.graphs.payload import Payload, pill_size, pyvis_graph
from bayeslab.views.palette import PARTS

_MOST_FEATURES = 36
_PARTS = {
    (True, True): ("class", "among the targets"),
    (True, False): ("bridge", "bridge: target to feature"),
    (False, False): ("feature", "among the features"),
    (False, True): ("upward", "feature to target"),
}


def sketch(
    names: Iterable[str],
    edges: Mapping[Arc, Mapping[str, Any]],
    roles: Mapping[str, str],
    room: Point,
    laid_out_by: Collection[Arc] | None = None,
) -> Payload:
    """What ``web/sketch.js`` needs. A role is a meaning of the palette, such as ``"target"``."""
    sizes = {name: pill_size(name) for name in names}
    nodes = {name: {"role": roles.get(name)} for name in sizes}
    graph = pyvis_graph(sizes, arrange(sizes, laid_out_by or edges, room), nodes, edges)
    return {"graph": graph, "height": f"{room[1]:.0f}px"}


def graph_sketch(
    graph: Graph, roles: Mapping[str, str], room: Point, whole: Graph | None = None
) -> Payload:
    """With ``whole``, the nodes stand where they would in that graph."""
    edges = {arc: {"open": False} for arc in sorted(graph.arcs)}
    edges |= {(min(edge), max(edge)): {"open": True} for edge in graph.undirected}
    return sketch(graph.nodes, edges, roles, room, whole.arcs if whole else None)


def classifier_sketch(network: Network) -> Payload:
    """A classifier's parts told apart. Of many features, it shows those with most arcs."""
    targets, nodes = network.targets, network.nodes
    features = [name for name in nodes if name not in targets]
    features.sort(key=lambda name: -len(nodes[name].parents) - len(network.children[name]))
    graph = network.graph.subgraph([*targets, *features[:_MOST_FEATURES]])
    parts = {(a, b): _PARTS[a in targets, b in targets] for a, b in sorted(graph.arcs)}
    edges = {arc: {"colour": PARTS[part]} for arc, (part, _) in parts.items()}
    hidden = len(features) - _MOST_FEATURES
    return sketch(graph.nodes, edges, dict.fromkeys(targets, "target"), (1280, 540)) | {
        "height": "",
        "legend": {words: PARTS[p] for p, words in _PARTS.values() if (p, words) in parts.values()},
        "note": f"{hidden:,} more features are not drawn" * (hidden > 0),
    }
