"""How close a learned structure is to the true one."""

from collections.abc import Set
from typing import TypeVar

from bayeslab.model.graph import Graph, pair

T = TypeVar("T")


def f1(found: Set[T], true: Set[T]) -> float:
    """The harmonic mean of precision and recall; 1 if there was rightly nothing to find.

    >>> f1({"a", "b"}, {"a", "c", "d"})
    0.4
    """
    return 2 * len(found & true) / (len(found) + len(true)) if found or true else 1.0


def structural_hamming_distance(a: Graph, b: Graph) -> int:
    """The number of pairs that two graphs join differently. Give it two equivalence classes."""
    return len({pair(*arc) for arc in a.arcs ^ b.arcs} | (a.undirected ^ b.undirected))
