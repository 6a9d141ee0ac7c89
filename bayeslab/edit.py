"""Changes to a network. Each returns a new one, and keeps what it can of the tables.

The counts behind fitted tables are dropped once any table changes, as they no longer explain it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayeslab.errors import BayesLabError, TooLargeError
from bayeslab.inference.evidence import Evidence
from bayeslab.inference.exact.elimination import posterior
from bayeslab.model.building import Rows, as_table, define
from bayeslab.model.factor import Floats
from bayeslab.model.graph import parents_first
from bayeslab.model.network import Network, Node, table_shape
from bayeslab.model.variable import Variable, state_name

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
    """Add a variable with no arcs and equally likely states."""
    variable = define(name, states).variable
    node = Node(variable, parents=(), table=as_table([variable], None))
    return _rebuilt(network, [*network.nodes.values(), node])


def remove_node(network: Network, name: str) -> Network:
    """Remove a variable. Its children's tables are averaged over it."""
    network.node(name)  # refuses an unknown name
    children = [_without_parent(network, name, child) for child in network.children[name]]
    changed = _with_new_tables(network, *children)
    return _rebuilt(changed, [node for node in changed.nodes.values() if node.name != name])


def rename_node(network: Network, name: str, new_name: str) -> Network:
    """Give a variable another name, in its arcs and among the targets too."""

    def renamed(old: str) -> str:
        return new_name if old == name else old

    network.node(name)  # refuses an unknown name
    nodes = []
    for node in network.nodes.values():
        variable = replace(node.variable, name=renamed(node.name))
        parents = tuple(renamed(parent) for parent in node.parents)
        nodes.append(replace(node, variable=variable, parents=parents))
    return Network(
        nodes,
        targets=[renamed(target) for target in network.targets],
        left_out=[column for column in network.left_out if column != new_name],
        chosen_arcs=[(renamed(parent), renamed(child)) for parent, child in network.chosen_arcs],
    )


def add_arc(network: Network, parent: str, child: str) -> Network:
    """Add an arc, unless it would close a cycle, which is a ``CycleError``.

    The child's rows are copied for each state of the parent, so no probability changes yet.
    """
    network.require([parent, child])
    if (parent, child) in network.arcs:
        return network
    return _with_new_tables(network, _with_parent(network, parent, child))


def remove_arc(network: Network, parent: str, child: str) -> Network:
    """Remove an arc. The child's rows are averaged over the parent, by how likely its states are."""
    return _with_new_tables(network, _without_parent(network, parent, child))


def reverse_arc(network: Network, parent: str, child: str) -> Network:
    """Turn an arc round by Bayes' theorem, unless that would close a cycle.

    If the two have the same other parents, no probability changes.
    """
    new_parent = _without_parent(network, parent, child)
    arcs = (network.arcs - {(parent, child)}) | {(child, parent)}
    parents_first(network.nodes, arcs)  # refuses a cycle
    new_child = _as_implied(network, _with_parent(network, parent=child, child=parent))
    return _with_new_tables(network, new_parent, new_child)


def add_state(network: Network, name: str, state: str) -> Network:
    """Add a state of probability 0. The children's new rows are the mean of their others."""
    node = network.node(name)
    variable = replace(node.variable, states=(*node.variable.states, state_name(state)))
    table = np.insert(node.table, node.variable.size, 0, axis=-1)
    changed = [replace(node, variable=variable, table=table)]
    for child in map(network.node, network.children[name]):
        axis = child.parents.index(name)
        new_rows = child.table.mean(axis, keepdims=True)
        changed.append(replace(child, table=np.append(child.table, new_rows, axis)))
    return _with_new_tables(network, *changed)


def remove_state(network: Network, name: str, state: str) -> Network:
    """Remove a state. The others share its probability, and a bin's range goes to the next bin."""
    node = network.node(name)
    position = node.variable.index(state)
    variable = _without_state(node.variable, position)
    rest = np.delete(node.table, position, axis=-1)
    uniform = np.full(rest.shape, 1 / variable.size)
    changed = [replace(node, variable=variable, table=_normalised(rest, fallback=uniform))]
    for child in map(network.node, network.children[name]):
        axis = child.parents.index(name)
        changed.append(replace(child, table=np.delete(child.table, position, axis)))
    return _with_new_tables(network, *changed)


def rename_state(network: Network, name: str, state: str, new_state: str) -> Network:
    """Give a state of the variable ``name`` another name."""
    node = network.node(name)
    states = list(node.variable.states)
    states[node.variable.index(state)] = state_name(new_state)
    renamed = replace(node, variable=replace(node.variable, states=tuple(states)))
    return _rebuilt(network, {**network.nodes, name: renamed}.values())


def set_table(network: Network, name: str, table: Rows) -> Network:
    """Replace a variable's probabilities with a ``table`` in any form that ``define`` takes."""
    node = network.node(name)
    family = [network.nodes[member].variable for member in node.family]
    return _with_new_tables(network, replace(node, table=as_table(family, table)))


def move(network: Network, positions: Mapping[str, tuple[float, float]]) -> Network:
    """Give nodes a place in the drawing: their centres, in pixels to the right and down."""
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
    return _rebuilt(network, {**network.nodes, **moved}.values())


def _without_state(variable: Variable, position: int) -> Variable:
    states = list(variable.states)
    del states[position]
    cuts = list(variable.cuts)
    if position < len(cuts):
        del cuts[position]
    elif cuts and position == len(cuts):  # the last bin has no next, and joins the one before
        del cuts[-1]
    return replace(variable, states=tuple(states), cuts=tuple(cuts), means=(), sds=())


def _with_parent(network: Network, parent: str, child: str) -> Node:
    node = network.nodes[child]
    parents = (*node.parents, parent)
    shape = table_shape([network.nodes[name].variable for name in (*parents, child)])
    table = np.broadcast_to(node.table[..., np.newaxis, :], shape)
    return replace(node, parents=parents, table=table)


def _without_parent(network: Network, parent: str, child: str) -> Node:
    node = network.node(child)
    if network.node(parent).name not in node.parents:
        raise BayesLabError(f"There is no arc from {parent!r} to {child!r}. Check its direction.")
    others = tuple(name for name in node.parents if name != parent)
    plain_mean = node.table.mean(axis=node.parents.index(parent))
    return _as_implied(network, replace(node, parents=others, table=plain_mean))


def _as_implied(network: Network, node: Node) -> Node:
    """The node with the rows that the network implies for it, given its new parents.

    It keeps the rows that it has where the parents' states are impossible, or the sum too large.
    """
    try:
        joint = posterior(Evidence.on(network), node.family)
    except TooLargeError:
        return node
    return replace(node, table=_normalised(joint, fallback=node.table))


def _normalised(weights: Floats, fallback: Floats) -> Floats:
    """Each row scaled to sum to 1. A row of zeros is taken from the ``fallback``."""
    totals = weights.sum(axis=-1, keepdims=True)
    return np.divide(weights, totals, out=np.array(fallback), where=totals > 0)


def _with_new_tables(network: Network, *changed: Node) -> Network:
    nodes = dict(network.nodes) | {node.name: node for node in changed}
    without_counts = [replace(node, counts=None, prior_rows=0.0) for node in nodes.values()]
    return _rebuilt(network, without_counts)


def _rebuilt(old: Network, nodes: Iterable[Node]) -> Network:
    """A network of these nodes, with whatever of the old one's history still applies."""
    nodes = list(nodes)
    names = {node.name for node in nodes}
    arcs = {(parent, node.name) for node in nodes for parent in node.parents}
    return Network(
        nodes,
        targets=[name for name in old.targets if name in names],
        left_out=[name for name in old.left_out if name not in names],
        chosen_arcs=old.chosen_arcs & arcs,
    )
