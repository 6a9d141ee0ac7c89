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


def find_all_colliders(skeleton: Skeleton) -> None:
    """After a global search, in which every edge was tested from both ends."""
    skeleton.begin(Chapter("colliders"))
    for middle in skeleton.nodes:
        for a, b in combinations(sorted(skeleton.kept[middle]), 2):
            separator = skeleton.separator(a, b)
            if separator is not None and middle not in separator:
                skeleton.add_collider(Collider(a, middle, b))


def _is_confirmed(skeleton: Skeleton, tester: Tester, collider: Collider) -> bool:
    """An edge searched from one end can be false, so the middle must be seen to link the ends."""
    a, middle, b = collider
    separator = skeleton.separator(a, b)
    if separator is None or middle in separator:
        return False
    [test] = tester.tests(a, [b], (*separator, middle))
    return test.verdict is not Verdict.INDEPENDENT
