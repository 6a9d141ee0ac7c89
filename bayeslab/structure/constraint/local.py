"""The local search behind IPC, DOS and LAS, which differ only in their ordering.

A search from a node keeps all its true neighbours, and perhaps some descendants that only a search
from their own end can cut off. So the search goes two layers deep: from every target, then from
each neighbour that survived. What survives around those neighbours holds the spouses.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, count
from typing import Literal

from bayeslab.structure.constraint.orderings import Ordering
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.events import Chapter, Collider, Names, Verdict

SearchFrom = Callable[[Skeleton, str], None]


def local_search(
    skeleton: Skeleton, targets: Names, search: SearchFrom, confirm: bool, layers: int = 2
) -> Iterator[Collider]:
    """Prune the skeleton around the targets, and yield the colliders in their blanket."""

    def search_each(nodes: Iterable[str], role: Literal["target", "neighbour", "spouse"]) -> None:
        for node in sorted(set(nodes) - skeleton.searched):
            skeleton.events.append(Chapter(role, node))
            search(skeleton, node)
            skeleton.searched.add(node)

    search_each(targets, "target")
    search_each(_neighbours(skeleton, targets), "neighbour")
    if layers > 2:
        search_each(_neighbours(skeleton, _neighbours(skeleton, targets)), "spouse")

    skeleton.events.append(Chapter("colliders"))
    members = {*targets, *_neighbours(skeleton, targets)}
    for target in sorted(targets):
        for middle in sorted(skeleton.kept[target]):
            for other in sorted(skeleton.kept[middle]):
                if _is_collider(skeleton, target, middle, other):
                    members.add(other)
                    yield Collider(target, middle, other)

    if confirm:
        search_each(members, "spouse")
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
    ordering.finish(node)


def _neighbours(skeleton: Skeleton, targets: Iterable[str]) -> list[str]:
    return sorted({node for target in targets for node in skeleton.kept[target]})


def _is_collider(skeleton: Skeleton, a: str, middle: str, b: str) -> bool:
    """The last test is needed, because an edge searched from one end can be false."""
    separator = skeleton.removed[a].get(b)
    if separator is None or middle in separator:
        return False
    return skeleton.tests(a, [b], (*separator, middle))[0].verdict is not Verdict.INDEPENDENT
