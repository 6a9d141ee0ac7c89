"""A student's own luck. A saved worksheet must give the same draws for ever.

Of all its methods, Python promises only of ``random()`` that no version will change it.
"""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import TypeVar

import numpy as np

from bayeslab.model.diagram import network_or_diagram
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node

T = TypeVar("T")


class Lot:
    def __init__(self, seed: str) -> None:
        self._random = Random(seed)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._random.random()

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random.random())

    def one_of(self, items: Iterable[T]) -> T:
        return self.shuffled(items)[0]

    def figures_for(self, network: Network) -> Network:
        """The same graph with other numbers, short enough to work with by hand."""
        nodes = [self._node(node) for node in network.nodes.values()]
        return network_or_diagram(nodes, network.targets)

    def _node(self, node: Node) -> Node:
        rows = node.table.reshape(-1, node.variable.size)
        if node.kind == "chance":
            rows = np.array([self._chances(row) for row in rows])
        elif node.kind == "utility":
            rows = np.array([float(f"{row[0] * self.between(0.75, 1.25):.2g}") for row in rows])
        return replace(bare(node), table=rows.reshape(node.table.shape))

    def _chances(self, row: Floats) -> Floats:
        """In hundredths. What was impossible stays so, and nothing else becomes so."""
        weights = np.array([chance * self.between(0.5, 1.5) for chance in row])
        hundredths = np.maximum(np.round(100 * weights / weights.sum()), row > 0)
        hundredths[hundredths.argmax()] += 100 - hundredths.sum()
        return hundredths / 100


def bare(node: Node) -> Node:
    """Without what it was fitted from: a worksheet must not carry a teacher's data."""
    return Node(node.variable, node.parents, node.table, position=node.position, kind=node.kind)
