"""Random networks, for experiments in which the truth is known."""

import numpy as np

from bayeslab.errors import BayesLabError, whole_number
from bayeslab.model.network import Network, Node
from bayeslab.model.variable import Variable
from bayeslab.options import DEFAULT_SEED

_CONCENTRATION = 0.5  # below one, rows tend to be lopsided, and so arcs tend to matter


def random_network(
    n_nodes: int,
    n_arcs: int,
    *,
    max_states: int = 3,
    max_parents: int = 4,
    seed: int = DEFAULT_SEED,
) -> Network:
    """A network of ``n_nodes`` variables and ``n_arcs`` arcs, the same for the same ``seed``.

    Each variable has from 2 to ``max_states`` states, and up to ``max_parents`` parents. Arcs fall
    evenly on the pairs of a hidden order, and table rows come from a Dirichlet distribution.
    """
    n_nodes = whole_number("n_nodes", n_nodes, least=1)
    max_parents = whole_number("max_parents", max_parents, least=0)
    room = sum(min(i, max_parents) for i in range(n_nodes))
    if whole_number("n_arcs", n_arcs, least=0) > room:
        raise BayesLabError(
            f"n_arcs is {n_arcs}, but {n_nodes} nodes with up to {max_parents} parents each have "
            f"room for {room}. Ask for fewer arcs."
        )
    random = np.random.default_rng(whole_number("seed", seed, least=0))
    max_states = whole_number("max_states", max_states, least=2)
    parents_of = _random_parents(n_nodes, n_arcs, max_parents, random)

    digits = len(str(n_nodes))
    names = [
        f"X{number:0{digits}}" for number in random.permutation(n_nodes) + 1
    ]  # hides the order
    sizes = random.integers(2, max_states + 1, n_nodes)
    nodes = []
    for name, size, parents in zip(names, sizes, parents_of, strict=True):
        table = random.dirichlet(np.full(size, _CONCENTRATION), tuple(sizes[parents]))
        variable = Variable(name, tuple(f"s{i}" for i in range(size)))
        nodes.append(Node(variable, tuple(names[parent] for parent in parents), table))
    return Network(sorted(nodes, key=lambda node: node.name))


def _random_parents(
    n_nodes: int, n_arcs: int, max_parents: int, random: np.random.Generator
) -> list[list[int]]:
    """Every arc runs from a lower number to a higher one, so there can be no cycle."""
    parents_of: list[set[int]] = [set() for _ in range(n_nodes)]
    n_placed = 0
    while n_placed < n_arcs:
        parent, child = sorted(random.integers(n_nodes, size=2).tolist())
        parents = parents_of[child]
        if parent != child and parent not in parents and len(parents) < max_parents:
            parents.add(parent)
            n_placed += 1
    return [sorted(parents) for parents in parents_of]
