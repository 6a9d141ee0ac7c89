"""The local search behind IPC, DOS and LAS. The steps are numbered as in docs/structure.md."""

from collections.abc import Callable, Collection, Iterable
from itertools import count

from bayeslab.structure.constraint.colliders import find_other_colliders, find_spouses
from bayeslab.structure.constraint.orderings import Ordering
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.constraint.tester import Tester
from bayeslab.structure.events import Chapter, Names, Removed, Role, Verdict

SearchFrom = Callable[[Skeleton, Tester, str], None]


def local_search(
    skeleton: Skeleton, tester: Tester, targets: Names, confirm: bool, search: SearchFrom
) -> None:
    """Step 1: all targets share one skeleton, and so its stores of kept and removed edges."""
    # Step 3: a search keeps all of a node's neighbours, and perhaps some descendants that only a
    # search from their end can cut off. So go two layers deep.
    search_each(skeleton, tester, targets, "target", search)
    search_each(skeleton, tester, skeleton.neighbours(targets), "neighbour", search)
    # Step 4: the spouses are among what survived around the neighbours.
    blanket = find_spouses(skeleton, tester, targets)
    if confirm:
        search_each(skeleton, tester, blanket, "spouse", search)
    find_other_colliders(skeleton, tester, targets, blanket)


def search_each(
    skeleton: Skeleton, tester: Tester, nodes: Iterable[str], role: Role, search: SearchFrom
) -> None:
    for node in sorted(set(nodes) - skeleton.searched):
        skeleton.begin(Chapter(role, node))
        search(skeleton, tester, node)
        skeleton.searched.add(node)


def search_from(skeleton: Skeleton, tester: Tester, node: str, ordering: Ordering) -> None:
    """Step 2: try sets of 0, 1, 2, … other candidates. Small sets go first: they need fewer rows."""
    skeleton.open(node)
    candidates = skeleton.kept[node]
    for size in count():
        if not tester.can_try(node, candidates, size):
            break
        prune(skeleton, tester, node, candidates, size, ordering)
    ordering.finish(node)


def prune(
    skeleton: Skeleton,
    tester: Tester,
    node: str,
    pool: Collection[str],
    size: int,
    ordering: Ordering,
) -> None:
    """The first independence removes an edge. IPC, DOS and LAS differ only in their ordering."""
    batches = ordering.batches(node, skeleton.kept[node], pool, size)
    for test in tester.new_tests(node, batches):
        ordering.observe(test)
        if test.verdict is Verdict.INDEPENDENT:
            skeleton.remove(Removed(node, test.y, test.given, ordering.reward(test.given)))
