"""Changes to a network. Each returns a new one, and keeps what it can of the tables.

The counts behind fitted tables are dropped once any table changes, as they no longer explain it.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayeslab.errors import BayesLabError, TooLargeError
from bayeslab.inference.evidence import Evidence
from bayeslab.inference.exact.elimination import posterior
from bayeslab.model.building import Rows, as_table, define
from bayeslab.model.factor import Floats
from bayeslab.model.graph import parents_first
from bayeslab.model.network import Network, Node, table_shape
from bayeslab.model.variable import state_name

__all__ = [
    "add_arc",
    "add_node",
    "add_state",
    "move",
    "remove_arc",
    "remove_node",
    "remove_state",
    "rename_node",
    "rename_state",
    "reverse_arc",
    "set_table",
]


def add_node(network: Network, name: str, states: Sequence[object] = ("yes", "no")) -> Network:
    """It has no arcs, and equally likely states."""
    variable = define(name, states).variable
    return _network(
        network, [*network.nodes.values(), Node(variable, (), as_table([variable], None))]
    )


def remove_node(network: Network, name: str) -> Network:
    """Its children's tables are averaged over it."""
    network.node(name)
    changed = _with(network, *(_without_parent(network, name, c) for c in network.children[name]))
    return _network(changed, [node for node in changed.nodes.values() if node.name != name])


def rename_node(network: Network, name: str, new_name: str) -> Network:
    def new(old: str) -> str:
        return new_name if old == name else old

    network.node(name)
    nodes = [
        replace(
            node,
            variable=replace(node.variable, name=new(node.name)),
            parents=tuple(map(new, node.parents)),
        )
        for node in network.nodes.values()
    ]
    chosen = [(new(parent), new(child)) for parent, child in network.chosen_arcs]
    return Network(
        nodes, map(new, network.targets), [n for n in network.left_out if n != new_name], chosen
    )


def add_arc(network: Network, parent: str, child: str) -> Network:
    """The child's rows are copied for each state of the parent, so no probability changes yet."""
    network.require([parent, child])
    if (parent, child) in network.arcs:
        return network
    return _with(network, _with_parent(network, parent, child))


def remove_arc(network: Network, parent: str, child: str) -> Network:
    """The child's rows are averaged over the parent, by how likely each of its states is."""
    return _with(network, _without_parent(network, parent, child))


def reverse_arc(network: Network, parent: str, child: str) -> Network:
    """By Bayes' theorem. If the two have the same other parents, no probability changes."""
    freed = _without_parent(network, parent, child)
    parents_first(network.nodes, network.arcs - {(parent, child)} | {(child, parent)})
    return _with(network, freed, _as_implied(network, _with_parent(network, child, parent)))


def add_state(network: Network, name: str, state: str) -> Network:
    """It starts with probability 0, and the children's new rows are the mean of their others."""
    node = network.node(name)
    variable = replace(node.variable, states=(*node.variable.states, state_name(state)))
    changed = [
        replace(node, variable=variable, table=np.insert(node.table, node.variable.size, 0, -1))
    ]
    for child in map(network.node, network.children[name]):
        axis = child.parents.index(name)
        changed.append(
            replace(
                child, table=np.append(child.table, child.table.mean(axis, keepdims=True), axis)
            )
        )
    return _with(network, *changed)


def remove_state(network: Network, name: str, state: str) -> Network:
    """The other states share its probability. A bin's range goes to the next bin."""
    node = network.node(name)
    old, i = node.variable, node.variable.index(state)
    cut = min(i, len(old.cuts) - 1) if i <= len(old.cuts) else None
    cuts = tuple(point for k, point in enumerate(old.cuts) if k != cut)
    variable = replace(old, states=old.states[:i] + old.states[i + 1 :], cuts=cuts)
    rest = np.delete(node.table, i, -1)
    changed = [
        replace(
            node, variable=variable, table=_normalised(rest, np.full(rest.shape, 1 / variable.size))
        )
    ]
    for child in map(network.node, network.children[name]):
        changed.append(replace(child, table=np.delete(child.table, i, child.parents.index(name))))
    return _with(network, *changed)


def rename_state(network: Network, name: str, state: str, new_state: str) -> Network:
    node = network.node(name)
    states = list(node.variable.states)
    states[node.variable.index(state)] = state_name(new_state)
    renamed = replace(node, variable=replace(node.variable, states=tuple(states)))
    return _network(network, {**network.nodes, name: renamed}.values())


def set_table(network: Network, name: str, table: Rows) -> Network:
    """The ``table`` is as in ``define``."""
    node = network.node(name)
    family = [network.nodes[member].variable for member in node.family]
    return _with(network, replace(node, table=as_table(family, table)))


def move(network: Network, positions: Mapping[str, tuple[float, float]]) -> Network:
    """Give nodes a place in the drawing."""
    moved = {}
    for name, position in positions.items():
        node = network.node(name)
        try:
            x, y = map(float, position)
        except (TypeError, ValueError):
            raise BayesLabError(
                f"The position of {name!r} is {position!r}. Give two numbers."
            ) from None
        moved[name] = replace(node, position=(x, y))
    return _network(network, {**network.nodes, **moved}.values())


def _with_parent(network: Network, parent: str, child: str) -> Node:
    node = network.nodes[child]
    shape = table_shape([network.nodes[n].variable for n in (*node.parents, parent, child)])
    return replace(
        node,
        parents=(*node.parents, parent),
        table=np.broadcast_to(node.table[..., None, :], shape),
    )


def _without_parent(network: Network, parent: str, child: str) -> Node:
    node = network.node(child)
    if network.node(parent).name not in node.parents:
        raise BayesLabError(f"There is no arc from {parent!r} to {child!r}. Check its direction.")
    others = tuple(name for name in node.parents if name != parent)
    return _as_implied(
        network, replace(node, parents=others, table=node.table.mean(node.parents.index(parent)))
    )


def _as_implied(network: Network, node: Node) -> Node:
    """The node with the rows that the network implies; its own, where they are impossible or out of reach."""
    with suppress(TooLargeError):
        return replace(
            node, table=_normalised(posterior(Evidence.on(network), node.family), node.table)
        )
    return node


def _normalised(weights: Floats, fallback: Floats) -> Floats:
    totals = weights.sum(axis=-1, keepdims=True)
    return np.divide(weights, totals, out=np.array(fallback), where=totals > 0)


def _with(network: Network, *changed: Node) -> Network:
    nodes = {**network.nodes, **{node.name: node for node in changed}}.values()
    return _network(network, [replace(node, counts=None, prior_rows=0.0) for node in nodes])


def _network(old: Network, nodes: Iterable[Node]) -> Network:
    nodes = list(nodes)
    names, arcs = {n.name for n in nodes}, {(p, n.name) for n in nodes for p in n.parents}
    targets = [name for name in old.targets if name in names]
    return Network(
        nodes, targets, [n for n in old.left_out if n not in names], old.chosen_arcs & arcs
    )
