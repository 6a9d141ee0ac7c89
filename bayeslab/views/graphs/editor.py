"""A network as the Build page draws it, and its tables as grids."""

import math
from collections.abc import Sequence
from itertools import count, islice, pairwise, product

from bayeslab import edit
from bayeslab.model.network import Network
from bayeslab.views.graphs.layout import Layout, Point, arrange
from bayeslab.views.graphs.payload import Payload, pill_size, pyvis_graph

MOST_ROWS = 500
_ROOM = (700.0, 420.0)


def tidied(network: Network) -> Network:
    """With every node placed anew."""
    sizes = {name: (pill_size(name)[0], 44.0) for name in network.nodes}
    return edit.move(network, arrange(sizes, network.arcs, _ROOM).centres)


def placed(network: Network) -> Network:
    return network if all(node.position for node in network.nodes.values()) else tidied(network)


def free_place(network: Network | None) -> Point:
    """The first spot of a staggered grid with no node near it."""
    taken = [node.position for node in network.nodes.values() if node.position] if network else []
    spots = (
        (190.0 * (i % 3 - 1) + 95 * (i // 3 % 2), 110.0 * (i // 3) - 40 * (i % 3 == 1))
        for i in count()
    )
    return next(spot for spot in spots if all(math.dist(spot, other) > 90 for other in taken))


def editor_graph(network: Network | None, cycle: Sequence[str] = ()) -> Payload:
    """A refused arc is drawn with the ``cycle`` that it would close."""
    nodes, arcs = (network.nodes, network.arcs) if network else ({}, set())
    layout = Layout({name: node.position or (0, 0) for name, node in nodes.items()}, {}, _ROOM)
    looped = set(pairwise(cycle))
    edges = {
        arc: {"looped": arc in looped, "refused": arc not in arcs}
        for arc in sorted(arcs | looped)
        if arc[0] != arc[1]
    }
    return pyvis_graph(
        {name: pill_size(name) for name in nodes}, layout, {name: {} for name in nodes}, edges
    )


def table_grid(network: Network, name: str) -> Payload:
    node = network.nodes[name]
    labels = islice(product(*(network.nodes[p].variable.states for p in node.parents)), MOST_ROWS)
    return {"parents": node.parents, "states": node.variable.states, "labels": list(labels)}


def factorisation(network: Network) -> list[str]:
    parents = {name: ", ".join(network.nodes[name].parents) for name in network.order}
    return [f"P({name} | {own})" if own else f"P({name})" for name, own in parents.items()]


def economy(network: Network) -> str:
    """Its number of parameters against that of the full joint table."""
    joint = math.prod(node.variable.size for node in network.nodes.values()) - 1
    size = f"{joint:,}" if joint < 10**12 else f"about 10^{math.log10(joint):.0f}"
    return f"{network.n_parameters:,} parameters, where the full joint table needs {size}"
