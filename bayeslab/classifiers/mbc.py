"""The classic multi-dimensional classifier (van der Gaag and de Waal 2006)."""

from collections.abc import Callable

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.committee import Committee
from bayeslab.classifiers.growing import Growth
from bayeslab.classifiers.inputs import Training
from bayeslab.data.binning import Bins
from bayeslab.errors import choose, whole_number
from bayeslab.model.network import Network
from bayeslab.options import DEFAULT_BINS
from bayeslab.structure.score.rules import SCORES
from bayeslab.structure.score.scores import members

Shape = Callable[[list[int], int, int], bool]  # given each node's parents, may this arc be added?


class MBC(Classifier):
    """Three parts: a graph over the targets, bridge arcs from them, and a graph over the features.

    ``class_graph`` and ``feature_graph`` are each ``"empty"``, ``"tree"``, ``"polytree"`` or
    ``"dag"``. Arcs are added by score, so a tree may stay a forest. Every feature is kept.
    """

    def __init__(
        self,
        *,
        class_graph: str = "dag",
        feature_graph: str = "tree",
        decision: str = "joint",
        bins: Bins = DEFAULT_BINS,
        seed: int = 0,
    ) -> None:
        self.class_graph = class_graph
        self.feature_graph = feature_graph
        self.decision = decision
        self.bins = bins
        self.seed = seed

    @property
    def network_(self) -> Network:
        return self.networks_[0]

    def _learn(self, training: Training) -> list[Committee]:
        shapes = [choose("shape", name, _SHAPES) for name in (self.class_graph, self.feature_graph)]
        growth = Growth(
            training.data, training.targets, SCORES["bdeu"], whole_number("seed", self.seed, 0)
        )
        _join(growth, growth.targets, shapes[0])
        growth.add_arcs(members(growth.features), lambda _: growth.targets)
        _join(growth, growth.features, shapes[1])
        return [Committee((growth.network(),))]


def _join(growth: Growth, part: int, shape: Shape | None) -> None:
    def allows(parent: int, child: int) -> bool:
        return shape is not None and shape([own & part for own in growth.parents], parent, child)

    if shape:
        growth.add_arcs(members(part), lambda child: part & ~(1 << child), allows)


def _dag(parents: list[int], parent: int, child: int) -> bool:
    return not _reach(parents, parent) >> child & 1


def _polytree(parents: list[int], parent: int, child: int) -> bool:
    neighbours = parents.copy()
    for node, own in enumerate(parents):
        for other in members(own):
            neighbours[other] |= 1 << node
    return _dag(neighbours, parent, child)


def _tree(parents: list[int], parent: int, child: int) -> bool:
    return not parents[child] and _dag(parents, parent, child)


def _reach(links: list[int], start: int) -> int:
    reached = fresh = 1 << start
    while fresh:
        before = reached
        for node in members(fresh):
            reached |= links[node]
        fresh = reached & ~before
    return reached


_SHAPES: dict[str, Shape | None] = {
    "empty": None,
    "tree": _tree,
    "polytree": _polytree,
    "dag": _dag,
}
