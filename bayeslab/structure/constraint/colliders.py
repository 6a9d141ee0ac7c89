"""Colliders, ``a -> middle <- b``: the ends are separated by a set that lacks the middle."""

from itertools import combinations

from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.constraint.tester import Tester
from bayeslab.structure.events import Chapter, Collider, Names, Verdict


def find_spouses(skeleton: Skeleton, tester: Tester, targets: Names) -> set[str]:
    """Record the colliders that have a target at one end. Returns the targets with their blanket."""
    skeleton.begin(Chapter("colliders"))
    blanket = {*targets, *skeleton.neighbours(targets)}
    for target in sorted(targets):
        for middle in sorted(skeleton.kept[target]):
            for other in sorted(skeleton.kept[middle]):
                collider = Collider(target, middle, other)
                if _is_confirmed(skeleton, tester, collider):
                    blanket.add(other)
                    skeleton.add_collider(collider)
    return blanket


def find_other_colliders(
    skeleton: Skeleton, tester: Tester, targets: Names, blanket: set[str]
) -> None:
    """Those inside the blanket with no target at an end. They add no member, only directions."""
    for middle in sorted(blanket):
        ends = blanket.intersection(skeleton.kept[middle]).difference(targets)
        for a, b in combinations(sorted(ends), 2):
            collider = Collider(a, middle, b)
            if _is_confirmed(skeleton, tester, collider):
                skeleton.add_collider(collider)


def find_all_colliders(skeleton: Skeleton, tester: Tester) -> None:
    """After a global search."""
    skeleton.begin(Chapter("colliders"))
    for middle in skeleton.nodes:
        for a, b in combinations(sorted(skeleton.kept[middle]), 2):
            collider = Collider(a, middle, b)
            if _is_confirmed(skeleton, tester, collider):
                skeleton.add_collider(collider)


def _is_confirmed(skeleton: Skeleton, tester: Tester, collider: Collider) -> bool:
    """The middle must be seen to link the ends.

    Two weak edges in a chain can leave their ends looking independent, and an edge can be false.
    Either would pass for a collider, and clash with the true ones around it.
    """
    a, middle, b = collider
    separator = skeleton.separator(a, b)
    if separator is None or middle in separator:
        return False
    [test] = tester.tests(a, [b], (*separator, middle))
    return test.verdict is not Verdict.INDEPENDENT
