"""A search judged against the network that its rows came from, each mistake traced to its cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import networkx as nx
import numpy as np

from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK, encode
from bayeslab.errors import TooLargeError, listing
from bayeslab.inference.queries import sample
from bayeslab.model.graph import Graph, Pair, pair
from bayeslab.model.network import Network
from bayeslab.model.separation import reachable
from bayeslab.structure.diagnostics.edges import EdgeHistory, edge_history
from bayeslab.structure.diagnostics.metrics import f1
from bayeslab.structure.events import Oriented, Tested, Verdict
from bayeslab.structure.orientation import equivalence_class
from bayeslab.structure.result import SearchResult

Status = Literal["right", "extra", "missing", "reversed", "undecided"]


@dataclass(frozen=True)
class Judged:
    """An edge, from ``a`` to ``b`` as the truth has it, or as the search has it if it is extra.

    ``culprit`` is the test behind a mistake: one whose verdict d-separation contradicts, on this
    pair if there is one, else on the pair that its direction rests on, else the nearest.
    """

    a: str
    b: str
    status: Status
    culprit: Tested | None = None


@dataclass(frozen=True)
class Judgement:
    """``truth`` is the part of the true graph that the search was after."""

    search: SearchResult
    truth: Graph
    edges: tuple[Judged, ...]

    @property
    def mistakes(self) -> list[Judged]:
        return [edge for edge in self.edges if edge.status != "right"]

    @property
    def counts(self) -> Counter[str]:
        return Counter(edge.status for edge in self.edges)

    @property
    def blanket_f1(self) -> float:
        return f1(self.search.blanket, self.truth.blanket(self.search.targets))


def sampled_dataset(network: Network, n_rows: int, seed: int = 0) -> Dataset:
    """Rows of a network, with every variable kept, even one that never varies in them."""
    columns = sample(network, n_rows, seed=seed)
    variables = [node.variable for node in network.nodes.values()]
    if crowded := [variable.name for variable in variables if variable.size >= BLANK]:
        raise TooLargeError(f"{listing(crowded)} has {BLANK} states or more. Merge some of them.")
    return Dataset(variables, np.array([encode(v, columns[v.name]) for v in variables]))


def judge(search: SearchResult, network: Network) -> Judgement:
    """An edge is undecided if it was left open though correct tests would direct it."""
    whole = network.graph
    targets = network.require(search.targets, "target")
    network.require(search.graph.nodes)
    truth = whole.subgraph({*targets, *whole.blanket(targets)}) if targets else whole
    decidable, found, real = equivalence_class(truth).arcs, search.graph, whole.skeleton
    joined, detective = found.skeleton, _Detective(search, network)

    def status(a: str, b: str) -> Status:
        if pair(a, b) not in real:
            return "extra"
        if pair(a, b) not in joined:
            return "missing"
        if (b, a) in found.arcs:
            return "reversed"
        return "undecided" if (a, b) in decidable - found.arcs else "right"

    drawn = {pair(*arc): arc for arc in (*found.arcs, *whole.arcs)}
    edges = []
    for a, b in sorted(
        drawn.get(edge) or (min(edge), max(edge)) for edge in joined | truth.skeleton
    ):
        verdict = status(a, b)
        edges.append(
            Judged(a, b, verdict, None if verdict == "right" else detective.culprit(a, b, verdict))
        )
    return Judgement(search, truth, tuple(edges))


class _Detective:
    def __init__(self, search: SearchResult, network: Network) -> None:
        self._search, self._network = search, network
        self._true_edges = nx.Graph(sorted(network.arcs))
        self._true_edges.add_nodes_from(network.nodes)
        # Of a pair that was separated, only the tests from then on can have done harm.
        self._decisive: dict[Pair, list[Tested]] = defaultdict(list)
        for test in search.trace.of_type(Tested):
            own = self._decisive[pair(test.x, test.y)]
            if test.verdict is Verdict.INDEPENDENT and own and own[0].verdict is not test.verdict:
                own.clear()
            own.append(test)

    def culprit(self, a: str, b: str, status: Status) -> Tested | None:
        history = edge_history(self._search, a, b)
        if history.rewired:
            return None
        if status in ("extra", "missing") and (own := self._first_wrong([(a, b)])):
            return own
        if status == "extra":  # the set that separates them was never tried: a member was lost
            nodes = self._network.nodes
            return self._first_wrong([(end, p) for end in (a, b) for p in nodes[end].parents])
        if status == "reversed" and (behind := self._behind_direction(history)):
            return behind
        return self._nearby(a, b)

    def _behind_direction(self, history: EdgeHistory) -> Tested | None:
        """Follow Meek's first rule back to a collider, and that to the tests it rests on."""
        step = history.direction
        while isinstance(step, Oriented) and step.rule == "no new collider":
            step = edge_history(self._search, step.because[0], step.parent).direction
        if not isinstance(step, Oriented) or step.rule != "collider":
            return None
        other = step.because[0]
        return self._first_wrong(
            [(step.parent, other), (other, step.child), (step.parent, step.child)]
        )

    def _nearby(self, a: str, b: str) -> Tested | None:
        """Outward from the edge: a wrong test on a true edge, or on the two ends of a true path."""
        rings = nx.bfs_layers(self._true_edges, [a, b])
        around = (
            [node, *sorted(self._true_edges[node])] for ring in rings for node in sorted(ring)
        )
        return self._first_wrong(ends for nodes in around for ends in combinations(nodes, 2))

    def _first_wrong(self, pairs: Iterable[tuple[str, str]]) -> Tested | None:
        for test in (test for x, y in pairs for test in self._decisive.get(pair(x, y), ())):
            connected = test.y in reachable(self._network, [test.x], test.given)
            if connected == (test.verdict is Verdict.INDEPENDENT):
                return test
        return None
