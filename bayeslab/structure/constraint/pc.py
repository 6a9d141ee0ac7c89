"""PC-stable (Colombo and Maathuis 2014): the global search, one size of set at a time."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count

from bayeslab.structure.constraint.colliders import find_all_colliders
from bayeslab.structure.constraint.local import prune
from bayeslab.structure.constraint.orderings import Ordering
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.constraint.tester import Tester
from bayeslab.structure.events import Chapter

Pools = Mapping[str, Sequence[str]]  # for each node, the neighbours that its sets are drawn from
PruneLevel = Callable[[Skeleton, Tester, Pools, int, Ordering], None]


def prune_level(
    skeleton: Skeleton, tester: Tester, pools: Pools, size: int, ordering: Ordering
) -> None:
    for node, pool in pools.items():
        prune(skeleton, tester, node, pool, size, ordering)


def pc_stable(
    skeleton: Skeleton, tester: Tester, ordering: Ordering, prune_level: PruneLevel = prune_level
) -> None:
    """Prune the complete graph, and find its colliders."""
    for node in skeleton.nodes:
        skeleton.open(node)
    active = skeleton.nodes
    for size in count():
        active = [node for node in active if tester.can_try(node, skeleton.kept[node], size)]
        if not active:
            break
        # Frozen for the whole level, so that the order of the tests cannot change the skeleton.
        pools = {node: list(skeleton.kept[node]) for node in active}
        skeleton.begin(Chapter("order", order=size))
        prune_level(skeleton, tester, pools, size, ordering)
    skeleton.searched.update(skeleton.nodes)
    find_all_colliders(skeleton, tester)
