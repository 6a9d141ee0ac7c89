"""A graph whose edges may have a direction or leave it open."""

import graphlib
from collections.abc import Iterable
from dataclasses import dataclass

from bayeslab.errors import BayesLabError, CycleError

Arc = tuple[str, str]
Pair = frozenset[str]


def pair(a: str, b: str) -> Pair:
    return frozenset((a, b))


@dataclass(frozen=True)
class Graph:
    """Its edges are ``arcs``, each a (parent, child), and ``undirected`` pairs."""

    nodes: tuple[str, ...]
    arcs: frozenset[Arc] = frozenset()
    undirected: frozenset[Pair] = frozenset()

    @property
    def skeleton(self) -> set[Pair]:
        """Every edge, without its direction."""
        return {pair(*arc) for arc in self.arcs} | self.undirected

    def parents(self, node: str) -> set[str]:
        """The nodes with an arc into this one."""
        return {parent for parent, child in self.arcs if child == node}

    def neighbours(self, node: str) -> set[str]:
        """The nodes that share an edge with this one, in any direction or none."""
        return {other for edge in self.skeleton if node in edge for other in edge} - {node}

    def blanket(self, nodes: Iterable[str]) -> set[str]:
        """The neighbours of these nodes and their children's other parents, themselves left out."""
        centre = set(nodes)
        children = {child for parent, child in self.arcs if parent in centre}
        neighbours = {node for edge in self.skeleton if edge & centre for node in edge}
        spouses = {parent for parent, child in self.arcs if child in children}
        return (neighbours | spouses) - centre

    def subgraph(self, nodes: Iterable[str]) -> "Graph":
        """These nodes, and the edges among them."""
        kept = set(nodes)
        return Graph(
            tuple(node for node in self.nodes if node in kept),
            frozenset(arc for arc in self.arcs if kept.issuperset(arc)),
            frozenset(edge for edge in self.undirected if edge <= kept),
        )


def as_arcs(argument: str, arcs: Iterable[Arc]) -> frozenset[Arc]:
    """Arcs as users give them: pairs in tuples or lists, of names that may not be text yet."""
    listed = list(arcs) if isinstance(arcs, Iterable) else [arcs]
    for arc in listed:
        if not isinstance(arc, tuple | list) or len(arc) != 2 or arc[0] == arc[1]:
            raise BayesLabError(
                f"{argument} holds {arc!r}. Give a list of (parent, child) pairs of two names."
            )
    return frozenset((str(parent), str(child)) for parent, child in listed)


def parents_first(nodes: Iterable[str], arcs: Iterable[Arc], what: str = "arcs") -> tuple[str, ...]:
    """The nodes, each after its parents. The order in which they are given never matters."""
    sorter = graphlib.TopologicalSorter[str](dict.fromkeys(sorted(nodes), ()))
    for parent, child in sorted(arcs):
        sorter.add(child, parent)
    try:
        return tuple(sorter.static_order())
    except graphlib.CycleError as error:
        cycle = " → ".join(map(repr, error.args[1]))
        raise CycleError(
            f"The {what} form a cycle: {cycle}. Remove or reverse one.", error.args[1]
        ) from None
