"""A search judged against the network that its rows came from, each mistake traced to its cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import networkx as nx
import numpy as np

from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK, encode
from bayeslab.errors import BayesLabError, TooLargeError, listing
from bayeslab.inference.queries import sample
from bayeslab.model.graph import Graph, Pair, pair
from bayeslab.model.network import Network
from bayeslab.model.separation import reachable
from bayeslab.options import DEFAULT_SEED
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


def sampled_dataset(network: Network, n_rows: int, seed: int = DEFAULT_SEED) -> Dataset:
    """Rows of a network, with every variable kept, even one that never varies in them."""
    columns = sample(network, n_rows, seed=seed)
    variables = [node.variable for node in network.nodes.values()]
    if crowded := [variable.name for variable in variables if variable.size >= BLANK]:
        raise TooLargeError(f"{listing(crowded)} has {BLANK} states or more. Merge some of them.")
    codes = [encode(variable, columns[variable.name]) for variable in variables]
    return Dataset(variables, np.array(codes))


def judge(search: SearchResult, network: Network) -> Judgement:
    """An edge is undecided if it was left open though correct tests would direct it."""
    if not isinstance(search, SearchResult):
        raise BayesLabError(
            f"A {type(search).__name__} cannot be judged. Give a search, from learn_structure."
        )
    whole = network.graph
    targets = network.require(search.targets, "target")
    network.require(search.graph.nodes)
    truth = whole.subgraph({*targets, *whole.blanket(targets)}) if targets else whole
    found = search.graph
    true_edges = whole.skeleton
    found_edges = found.skeleton
    undecided = equivalence_class(truth).arcs - found.arcs

    def status(a: str, b: str) -> Status:
        if pair(a, b) not in true_edges:
            return "extra"
        if pair(a, b) not in found_edges:
            return "missing"
        if (b, a) in found.arcs:
            return "reversed"
        return "undecided" if (a, b) in undecided else "right"

    # An edge runs as in the truth; failing that as in the search, or else alphabetically.
    directions = {pair(*arc): arc for arc in (*found.arcs, *whole.arcs)}
    arcs = [directions.get(edge, (min(edge), max(edge))) for edge in found_edges | truth.skeleton]
    finder = _WrongTestFinder(search, network)
    edges = []
    for a, b in sorted(arcs):
        verdict = status(a, b)
        culprit = None if verdict == "right" else finder.culprit(a, b, verdict)
        edges.append(Judged(a, b, verdict, culprit))
    return Judgement(search, truth, tuple(edges))


class _WrongTestFinder:
    """Traces a wrong edge to a test whose verdict d-separation in the true network contradicts."""

    def __init__(self, search: SearchResult, network: Network) -> None:
        self._search = search
        self._network = network
        self._true_edges = nx.Graph(sorted(network.arcs))
        self._true_edges.add_nodes_from(network.nodes)
        # Of a pair that was separated, only the tests from then on can have done harm.
        self._decisive: dict[Pair, list[Tested]] = defaultdict(list)
        for test in search.trace.of_type(Tested):
            tests = self._decisive[pair(test.x, test.y)]
            was_separated = bool(tests) and tests[0].verdict is Verdict.INDEPENDENT
            if test.verdict is Verdict.INDEPENDENT and not was_separated:
                tests.clear()
            tests.append(test)

    def culprit(self, a: str, b: str, status: Status) -> Tested | None:
        history = edge_history(self._search, a, b)
        if history.rewired:
            return None
        if status in ("extra", "missing") and (on_the_pair := self._first_wrong([(a, b)])):
            return on_the_pair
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
        return self._first_wrong(self._pairs_outward_from(a, b))

    def _pairs_outward_from(self, a: str, b: str) -> Iterator[tuple[str, str]]:
        for layer in nx.bfs_layers(self._true_edges, [a, b]):
            for node in sorted(layer):
                yield from combinations([node, *sorted(self._true_edges[node])], 2)

    def _first_wrong(self, pairs: Iterable[tuple[str, str]]) -> Tested | None:
        for x, y in pairs:
            for test in self._decisive.get(pair(x, y), ()):
                if self._is_wrong(test):
                    return test
        return None

    def _is_wrong(self, test: Tested) -> bool:
        is_independent = test.y not in reachable(self._network, [test.x], test.given)
        found_independent = test.verdict is Verdict.INDEPENDENT
        return found_independent != is_independent
