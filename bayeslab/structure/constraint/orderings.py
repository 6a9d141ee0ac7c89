"""The order of the tests within one size of conditioning set.

An ordering yields batches: a set, and the candidates to test given it. ``candidates`` shrinks while
it runs, as edges go. Sets are drawn from ``pool``, which is those same candidates in a local search
and a frozen copy of them in PC-stable. Ties go by name and seed, never by column position.
"""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations

from bayeslab.structure.events import Names, Tested

Batch = tuple[Names, list[str]]


class Ordering:
    """Set by set, the best first. In this base class all are equally good, as in plain PC."""

    def __init__(self, nodes: Iterable[str], seed: int) -> None:
        self._random = random.Random(seed)
        self._lot = {node: self._random.random() for node in sorted(nodes)}

    def batches(
        self, node: str, candidates: Collection[str], pool: Collection[str], order: int
    ) -> Iterator[Batch]:
        tried: set[Names] = set()
        before = -1
        while before != len(candidates):  # rank again after every removal
            before = len(candidates)
            for given in best_first(self.ranked(node, pool), order):
                if given not in tried:
                    tried.add(given)
                    yield given, [other for other in candidates if other not in given]
                    if len(candidates) != before:
                        break

    def ranked(self, node: str, pool: Iterable[str]) -> list[str]:
        return sorted(pool, key=lambda member: self._rank(node, member))

    def finish(self, node: str) -> None:
        """The search from this node is over."""

    def observe(self, tests: Sequence[Tested]) -> None:
        """These tests were made."""

    def reward(self, separator: Names) -> float:
        """This set removed an edge. Returns the weight that each member gains."""
        return 0.0

    def _rank(self, node: str, member: str) -> tuple[float, ...]:
        return (self._lot[member],)


class RandomOrder(Ordering):
    """IPC: edge by edge in random order, each with its sets."""

    def batches(
        self, node: str, candidates: Collection[str], pool: Collection[str], order: int
    ) -> Iterator[Batch]:
        edges = self._random.sample(sorted(candidates), len(candidates))
        if order == 0:
            yield (), edges
            return
        for other in edges:
            members = sorted(member for member in pool if member != other)
            for given in best_first(self._random.sample(members, len(members)), order):
                if other not in candidates:
                    break
                yield given, [other]


class SeparatorWeights(Ordering):
    """DOS: sets first whose members have most often been in a separating set."""

    def __init__(self, nodes: Iterable[str], seed: int) -> None:
        super().__init__(nodes, seed)
        self._weights: dict[str, float] = defaultdict(float)

    def reward(self, separator: Names) -> float:
        gain = self._gain(len(separator)) if separator else 0.0
        for member in separator:
            self._weights[member] += gain
        return gain

    def _gain(self, size: int) -> float:
        return 1.0

    def _rank(self, node: str, member: str) -> tuple[float, ...]:
        return -self._weights[member], self._lot[member]


class SharedWeights(SeparatorWeights):
    """LAS: as DOS, but the members of a set share one point among them."""

    def _gain(self, size: int) -> float:
        return 1 / size


class StrongestTies(Ordering):
    """Guided: sets first whose members are most strongly tied to the node, by their weakest test."""

    def __init__(self, nodes: Iterable[str], seed: int) -> None:
        super().__init__(nodes, seed)
        self._weakest: dict[str, dict[str, float]] = defaultdict(dict)
        self._searched: set[str] = set()

    def finish(self, node: str) -> None:
        self._searched.add(node)

    def observe(self, tests: Sequence[Tested]) -> None:
        for test in tests:
            if test.dof:
                tie = test.strength
                if tie < self._weakest[test.x].get(test.y, math.inf):
                    self._weakest[test.x][test.y] = self._weakest[test.y][test.x] = tie

    def _rank(self, node: str, member: str) -> tuple[float, ...]:
        return member not in self._searched, -self._weakest[node].get(member, 0), self._lot[member]


ORDERINGS: dict[str, Callable[[Iterable[str], int], Ordering]] = {
    "ipc": RandomOrder,
    "dos": SeparatorWeights,
    "las": SharedWeights,
    "guided": StrongestTies,
    "pc": Ordering,
}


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
