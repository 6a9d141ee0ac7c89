"""Random networks, for experiments in which the truth is known."""

import numpy as np

from bayeslab.errors import BayesLabError, whole_number
from bayeslab.model.network import Network, Node
from bayeslab.model.variable import Variable

_CONCENTRATION = 0.5  # below one, rows tend to be lopsided, and so arcs tend to matter


def random_network(
    n_nodes: int, n_arcs: int, *, max_states: int = 3, max_parents: int = 4, seed: int = 0
) -> Network:
    """Arcs fall evenly on the pairs of a hidden order; table rows come from a Dirichlet."""
    n_nodes, max_parents = (
        whole_number("n_nodes", n_nodes, 1),
        whole_number("max_parents", max_parents, 0),
    )
    room = sum(min(i, max_parents) for i in range(n_nodes))
    if whole_number("n_arcs", n_arcs, least=0) > room:
        raise BayesLabError(
            f"n_arcs is {n_arcs}, but {n_nodes} nodes with up to {max_parents} parents each have "
            f"room for {room}. Ask for fewer arcs."
        )
    random = np.random.default_rng(whole_number("seed", seed, least=0))
    parents: list[set[int]] = [set() for _ in range(n_nodes)]
    while n_arcs:
        parent, child = sorted(random.integers(n_nodes, size=2).tolist())
        if parent != child and parent not in parents[child] and len(parents[child]) < max_parents:
            parents[child].add(parent)
            n_arcs -= 1

    names = [f"X{i:0{len(str(n_nodes))}}" for i in random.permutation(n_nodes) + 1]
    sizes = random.integers(2, whole_number("max_states", max_states, least=2) + 1, n_nodes)
    nodes = []
    for name, size, own in zip(names, sizes, map(sorted, parents), strict=True):
        table = random.dirichlet(np.full(size, _CONCENTRATION), tuple(sizes[own]))
        variable = Variable(name, tuple(f"s{i}" for i in range(size)))
        nodes.append(Node(variable, tuple(names[i] for i in own), table))
    return Network(sorted(nodes, key=lambda node: node.name))
