"""The shape of a junction tree: its cliques, and which of them exchange messages.

Each step of an elimination makes a table and hands what is left of it to a later step. That joins
the steps into a tree. Its cliques are the tables that no other table contains.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bayeslab.inference.exact.planning import Step, plan, refuse_if_too_large, total_cells
from bayeslab.model.network import Network

Edges = dict[int, tuple[int, frozenset[str]]]  # for each clique, its parent and their separator


class CliqueTree(NamedTuple):
    """Cliques are numbered children first. Their variables stand in the order of elimination."""

    cliques: list[list[str]]
    parents: list[int]  # a root is its own parent
    separators: list[list[str]]  # what each clique shares with its parent
    table_cliques: dict[str, int]  # for each variable, the clique that takes its table
    smallest_cliques: dict[str, int]  # for each variable, the smallest clique that holds it
    n_cells: int


def clique_tree(network: Network) -> CliqueTree:
    nodes = network.nodes
    sizes = {name: node.variable.size for name, node in nodes.items()}
    steps = plan([node.family for node in nodes.values()], sizes)
    rank = {step.name: i for i, step in enumerate(steps)}
    home, edges = _join(steps, rank)
    refuse_if_too_large([steps[i] for i in edges])
    edges = _to_smaller_parents(steps, edges)
    largest_steps = [steps[i] for i in edges]

    def in_order(names: Iterable[str]) -> list[str]:
        return sorted(names, key=lambda name: rank[name])

    clique_of_step = {step: clique for clique, step in enumerate(edges)}
    cliques = [in_order([step.name, *step.neighbours]) for step in largest_steps]

    table_cliques = {}
    for name, node in nodes.items():
        first_step = min(rank[member] for member in node.family)
        table_cliques[name] = clique_of_step[home[first_step]]

    smallest_cliques = {}
    for clique in sorted(range(len(cliques)), key=lambda i: -largest_steps[i].cells):
        for name in cliques[clique]:
            smallest_cliques[name] = clique

    return CliqueTree(
        cliques,
        parents=[clique_of_step[parent] for parent, _ in edges.values()],
        separators=[in_order(shared) for _, shared in edges.values()],
        table_cliques=table_cliques,
        smallest_cliques=smallest_cliques,
        n_cells=total_cells(largest_steps),
    )


def _join(steps: Sequence[Step], rank: Mapping[str, int]) -> tuple[list[int], Edges]:
    """Join the steps' tables into a tree of the largest ones, each named by its step.

    Returns the clique that holds each step's table, and each clique's parent and separator,
    children first. A root is its own parent.
    """
    # What is left of a step's table goes to the first of its neighbours to be eliminated.
    receiver = [
        min((rank[name] for name in step.neighbours), default=i) for i, step in enumerate(steps)
    ]
    home = list(range(len(steps)))
    for i, step in enumerate(steps):
        if len(step.neighbours) > len(steps[receiver[i]].neighbours):  # nothing new in there
            home[receiver[i]] = home[i]
    edges = {}
    for i, step in enumerate(steps):
        is_root = receiver[i] == i
        if is_root or home[receiver[i]] != home[i]:
            edges[home[i]] = (home[receiver[i]], step.neighbours)
    return home, edges


def _to_smaller_parents(steps: Sequence[Step], edges: Edges) -> Edges:
    """A parent is read whole for each child. So hang each on the smallest clique that will do.

    From the roots down, that is any clique already placed that holds the child's separator.
    """
    children: dict[int, list[int]] = {clique: [] for clique in edges}
    waiting: deque[int] = deque()
    for clique, (parent, _) in edges.items():
        (waiting if parent == clique else children[parent]).append(clique)

    placed: Edges = {}
    holders: dict[str, set[int]] = defaultdict(set)
    while waiting:
        clique = waiting.popleft()
        parent, shared = edges[clique]
        if shared:
            candidates = set.intersection(*(holders[name] for name in shared))
            _, parent = min((steps[other].cells, other) for other in candidates)
        placed[clique] = parent, shared
        for name in (steps[clique].name, *steps[clique].neighbours):
            holders[name].add(clique)
        waiting.extend(sorted(children[clique], key=lambda child: -len(edges[child][1])))
    return dict(reversed(placed.items()))
