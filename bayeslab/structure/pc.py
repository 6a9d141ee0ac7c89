"""PC-stable (Colombo and Maathuis 2014): the global search, one size of set at a time."""

from collections.abc import Iterator
from itertools import combinations, count

from bayeslab.structure.events import Chapter, Collider
from bayeslab.structure.orderings import Ordering
from bayeslab.structure.skeleton import Skeleton


def pc_stable(skeleton: Skeleton, ordering: Ordering) -> Iterator[Collider]:
    """Prune the complete graph, and yield its colliders."""
    for node in skeleton.nodes:
        skeleton.open(node)
    active = skeleton.nodes
    for order in count():
        # Frozen for the whole level, so that the order of the tests cannot change the skeleton.
        pools = {node: list(skeleton.kept[node]) for node in active}
        active = [node for node in active if skeleton.can_try(node, pools[node], order)]
        if not active:
            break
        skeleton.events.append(Chapter("order", order=order))
        for node in active:
            skeleton.prune(node, pools[node], order, ordering)
    skeleton.searched.update(skeleton.nodes)

    skeleton.events.append(Chapter("colliders"))
    for middle in skeleton.nodes:
        for a, b in combinations(sorted(skeleton.kept[middle]), 2):
            separator = skeleton.removed[a].get(b)
            if separator is not None and middle not in separator:
                yield Collider(a, middle, b)
