"""PC-stable (Colombo and Maathuis 2014): the global search, one size of set at a time."""

from collections.abc import Iterator
from itertools import combinations, count

from bayeslab.structure.constraint.orderings import Ordering
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.events import Chapter, Collider


def pc_stable(skeleton: Skeleton, ordering: Ordering) -> Iterator[Collider]:
    """Prune the complete graph, and yield its colliders."""
    for node in skeleton.nodes:
        skeleton.open(node)
    pools: dict[str, list[str]] = {node: [] for node in skeleton.nodes}
    for order in count():
        # Frozen for the whole level, so that the order of the tests cannot change the skeleton.
        pools = {node: list(skeleton.kept[node]) for node in pools}
        pools = {node: pool for node, pool in pools.items() if skeleton.can_try(node, pool, order)}
        if not pools:
            break
        skeleton.events.append(Chapter("order", order=order))
        skeleton.prune_level(pools, order, ordering)
    skeleton.searched.update(skeleton.nodes)

    skeleton.events.append(Chapter("colliders"))
    for middle in skeleton.nodes:
        for a, b in combinations(sorted(skeleton.kept[middle]), 2):
            separator = skeleton.removed[a].get(b)
            if separator is not None and middle not in separator:
                yield Collider(a, middle, b)
