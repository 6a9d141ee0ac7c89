"""A node's numbers as the rows that Build lets one type in: its table, its payoffs, or its causes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from bayeslab import edit
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node
from bayeslab.project.pages import BuildPage, UnfinishedRow

MOST_ROWS = 500


@dataclass(frozen=True)
class Grid:
    """Each row has a label, with a part under each of the ``headings``, and a number in each column."""

    headings: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]
    columns: tuple[str, ...]
    holds_chances: bool

    @staticmethod
    def of(network: Network, name: str) -> "Grid":
        node = network.node(name)
        states = {parent: network.nodes[parent].variable.states for parent in node.parents}
        if node.noisy:
            causes = [(f"{parent} = {state}",) for parent in states for state in states[parent]]
            leak = ("The leak: no cause",)
            return Grid(
                ("What it alone brings about",), (*causes, leak), node.variable.states, True
            )
        labels = tuple(islice(product(*states.values()), MOST_ROWS))
        return Grid(node.parents, labels, node.variable.states, node.kind == "chance")

    def has_a_place_for(self, row: UnfinishedRow) -> bool:
        is_alike = (tuple(row.given), tuple(row.cells)) == (self.headings, self.columns)
        return is_alike and tuple(row.given.values()) in self.labels


def numbers_of(node: Node) -> Floats:
    if node.noisy:
        return np.vstack([*node.noisy.causes, node.noisy.leak])
    return np.array(node.table).reshape(-1, node.variable.size)


def with_rows(network: Network, name: str, changed: Mapping[int, Sequence[float]]) -> Network:
    node = network.node(name)
    rows = numbers_of(node)
    for index, row in changed.items():
        rows[index] = row
    if not node.noisy:
        return edit.set_table(network, name, rows)
    ends = np.cumsum([len(cause) for cause in node.noisy.causes], dtype=int)
    *causes, (leak,) = np.split(rows, ends)
    return edit.set_causes(network, name, causes, leak)


def unfinished_rows(drawing: BuildPage) -> list[UnfinishedRow]:
    """Those that the drawn network still has a place for."""
    network = drawing.network
    return [
        row
        for row in drawing.unfinished
        if network and row.node in network.nodes and Grid.of(network, row.node).has_a_place_for(row)
    ]
