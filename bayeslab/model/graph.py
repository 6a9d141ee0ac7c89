"""A graph whose edges may have a direction or leave it open."""

from collections.abc import Iterable
from dataclasses import dataclass

Arc = tuple[str, str]
Pair = frozenset[str]


def pair(a: str, b: str) -> Pair:
    return frozenset((a, b))


@dataclass(frozen=True)
class Graph:
    nodes: tuple[str, ...]
    arcs: frozenset[Arc] = frozenset()
    undirected: frozenset[Pair] = frozenset()

    @property
    def skeleton(self) -> set[Pair]:
        return {pair(*arc) for arc in self.arcs} | self.undirected

    def parents(self, node: str) -> set[str]:
        return {parent for parent, child in self.arcs if child == node}

    def children(self, node: str) -> set[str]:
        return {child for parent, child in self.arcs if parent == node}

    def neighbours(self, node: str) -> set[str]:
        return {other for edge in self.skeleton if node in edge for other in edge} - {node}

    def blanket(self, nodes: Iterable[str]) -> set[str]:
        """The neighbours of these nodes and their children's other parents, themselves left out."""
        centre = set(nodes)
        children = {child for parent, child in self.arcs if parent in centre}
        neighbours = {node for edge in self.skeleton if edge & centre for node in edge}
        return (neighbours | {parent for parent, child in self.arcs if child in children}) - centre

    def subgraph(self, nodes: Iterable[str]) -> "Graph":
        kept = set(nodes)
        return Graph(
            tuple(node for node in self.nodes if node in kept),
            frozenset(arc for arc in self.arcs if kept.issuperset(arc)),
            frozenset(edge for edge in self.undirected if edge <= kept),
        )
