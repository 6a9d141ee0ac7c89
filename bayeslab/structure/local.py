"""The local search behind IPC, DOS and LAS, which differ only in their ordering.

A search from a node keeps all its true neighbours, and perhaps some descendants that only a search
from their own end can cut off. So the search goes two layers deep: from every target, then from
each neighbour that survived. What survives around those neighbours holds the spouses.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, count

from bayeslab.structure.events import Chapter, Collider, Names, Verdict
from bayeslab.structure.orderings import Ordering
from bayeslab.structure.skeleton import Skeleton


def local_search(
    skeleton: Skeleton, targets: Names, ordering: Ordering, confirm: bool
) -> Iterator[Collider]:
    """Prune the skeleton around the targets, and yield the colliders in their blanket."""
    for target in sorted(targets):
        skeleton.events.append(Chapter("target", target))
        search_from(skeleton, target, ordering)
    for neighbour in _neighbours(skeleton, targets):
        if neighbour not in skeleton.searched:
            skeleton.events.append(Chapter("neighbour", neighbour))
            search_from(skeleton, neighbour, ordering)

    skeleton.events.append(Chapter("colliders"))
    members = {*targets, *_neighbours(skeleton, targets)}
    for target in sorted(targets):
        for middle in sorted(skeleton.kept[target]):
            for other in sorted(skeleton.kept[middle]):
                if _is_collider(skeleton, target, middle, other):
                    members.add(other)
                    yield Collider(target, middle, other)

    if confirm:
        for spouse in sorted(members - skeleton.searched):
            skeleton.events.append(Chapter("spouse", spouse))
            search_from(skeleton, spouse, ordering)
    for middle in sorted(members):
        ends = sorted(members.intersection(skeleton.kept[middle]).difference(targets))
        for a, b in combinations(ends, 2):
            if _is_collider(skeleton, a, middle, b):
                yield Collider(a, middle, b)


def search_from(skeleton: Skeleton, node: str, ordering: Ordering) -> None:
    """Try small conditioning sets first, since their tests need less data."""
    skeleton.open(node)
    candidates = skeleton.kept[node]
    for order in count():
        if not skeleton.can_try(node, candidates, order):
            break
        skeleton.prune(node, candidates, order, ordering)
    skeleton.searched.add(node)
    ordering.finish(node)


def _neighbours(skeleton: Skeleton, targets: Iterable[str]) -> list[str]:
    return sorted({node for target in targets for node in skeleton.kept[target]})


def _is_collider(skeleton: Skeleton, a: str, middle: str, b: str) -> bool:
    """The last test is needed, because an edge searched from one end can be false."""
    separator = skeleton.removed[a].get(b)
    if separator is None or middle in separator:
        return False
    return skeleton.test(a, b, (*separator, middle)).verdict is not Verdict.INDEPENDENT
