"""The order of the tests within one size of conditioning set.

An ordering yields batches: a set, and the candidates to test given it. ``candidates`` shrinks while
it runs, as edges go. Sets are drawn from ``pool``, which is those same candidates in a local search
and a frozen copy of them in PC-stable. Ties go by name and seed, never by column position.
"""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

from bayeslab.structure.events import Names, Tested

Batch = tuple[Names, list[str]]


class Ordering:
    """Set by set, the best first. In this base class all are equally good, as in plain PC."""

    def __init__(self, nodes: Iterable[str], seed: int) -> None:
        self._random = random.Random(seed)
        self._lot = {node: self._random.random() for node in sorted(nodes)}

    def batches(
        self, node: str, candidates: Collection[str], pool: Collection[str], size: int
    ) -> Iterator[Batch]:
        tried: set[Names] = set()
        n_candidates = None
        while n_candidates != len(candidates):  # rank again after every removal
            n_candidates = len(candidates)
            for given in best_first(self.ranked(node, pool), size):
                if given not in tried:
                    tried.add(given)
                    yield given, [other for other in candidates if other not in given]
                    if len(candidates) != n_candidates:
                        break

    def ranked(self, node: str, pool: Iterable[str]) -> list[str]:
        return sorted(pool, key=lambda member: self._rank(node, member))

    def finish(self, node: str) -> None:
        """The search from this node is over."""

    def observe(self, test: Tested) -> None:
        """This test was made."""

    def reward(self, separator: Names) -> float:
        """This set removed an edge. Returns the weight that each member gains."""
        return 0.0

    def _rank(self, node: str, member: str) -> tuple[float, ...]:
        return (self._lot[member],)


class IPCOrdering(Ordering):
    """Iterative parents and children: edge by edge in random order, each with its sets."""

    def batches(
        self, node: str, candidates: Collection[str], pool: Collection[str], size: int
    ) -> Iterator[Batch]:
        edges = self._shuffled(candidates)
        if size == 0:
            yield (), edges
            return
        for other in edges:
            members = self._shuffled([member for member in pool if member != other])
            for given in best_first(members, size):
                if other not in candidates:
                    break
                yield given, [other]

    def _shuffled(self, names: Collection[str]) -> list[str]:
        return self._random.sample(sorted(names), len(names))


class DOSOrdering(Ordering):
    """Dynamic order search: first the sets whose members have most often separated a pair."""

    def __init__(self, nodes: Iterable[str], seed: int) -> None:
        super().__init__(nodes, seed)
        self._weights: dict[str, float] = defaultdict(float)

    def reward(self, separator: Names) -> float:
        if not separator:
            return 0.0
        gain = self._gain(separator)
        for member in separator:
            self._weights[member] += gain
        return gain

    def _gain(self, separator: Names) -> float:
        return 1.0

    def _rank(self, node: str, member: str) -> tuple[float, ...]:
        return -self._weights[member], self._lot[member]


class LASOrdering(DOSOrdering):
    """Local adaptive search: as DOS, but the members of a set share one point among them."""

    def _gain(self, separator: Names) -> float:
        return 1 / len(separator)


class GuidedOrdering(Ordering):
    """First the sets whose members are most strongly tied to the node, by their weakest test."""

    def __init__(self, nodes: Iterable[str], seed: int) -> None:
        super().__init__(nodes, seed)
        self._weakest: dict[str, dict[str, float]] = defaultdict(dict)
        self._searched: set[str] = set()

    def finish(self, node: str) -> None:
        self._searched.add(node)

    def observe(self, test: Tested) -> None:
        if test.dof == 0:
            return
        tie = test.strength
        if tie < self._weakest[test.x].get(test.y, math.inf):
            self._weakest[test.x][test.y] = tie
            self._weakest[test.y][test.x] = tie

    def _rank(self, node: str, member: str) -> tuple[float, ...]:
        return member not in self._searched, -self._weakest[node].get(member, 0), self._lot[member]


def best_first(ranked: Sequence[str], size: int) -> Iterator[Names]:
    """Every set of a size, such that all sets of the best few members come before any other.

    >>> ["".join(members) for members in best_first("abcd", 2)]
    ['ab', 'ac', 'bc', 'ad', 'bd', 'cd']
    """
    if size == 0:
        yield ()
        return
    for worst in range(size - 1, len(ranked)):
        for better in combinations(ranked[:worst], size - 1):
            yield tuple(sorted((*better, ranked[worst])))
