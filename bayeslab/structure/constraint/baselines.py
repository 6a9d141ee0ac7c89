"""The published single-target blanket learners, as baselines.

Each starts afresh from every node, ignoring what searches from other nodes removed; that sharing is
what IPC adds. They do get the cache of tests, so that none is slowed down.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, count

from bayeslab.structure.constraint.local import local_search, search_each
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.constraint.tester import Tester
from bayeslab.structure.events import Admitted, Chapter, Names, Removed, Tested, Verdict
from bayeslab.structure.settings import SearchSettings


def iamb(skeleton: Skeleton, tester: Tester, targets: Names, settings: SearchSettings) -> None:
    """IAMB (Tsamardinos, Aliferis and Statnikov 2003): grow a blanket, then shrink it.

    It does not tell neighbours from spouses, so each member is simply joined to its target.
    """
    for target in sorted(targets):
        skeleton.begin(Chapter("target", target))
        blanket = _grow_blanket(skeleton, tester, target)
        for member in blanket.copy():
            rest = [other for other in blanket if other != member]
            if _separate(skeleton, tester, target, [member], rest):
                blanket.remove(member)


def ipc_mb(skeleton: Skeleton, tester: Tester, targets: Names, settings: SearchSettings) -> None:
    """IPC-MB (Fu and Desmarais 2008)."""
    local_search(skeleton, tester, targets, settings.confirm, _prune_level_by_level)


def pcmb(skeleton: Skeleton, tester: Tester, targets: Names, settings: SearchSettings) -> None:
    """PCMB (Peña and others 2007), which searches a third layer before it looks for spouses."""
    search_each(skeleton, tester, targets, "target", _grow_and_prune)
    search_each(skeleton, tester, skeleton.neighbours(targets), "neighbour", _grow_and_prune)
    third_layer = skeleton.neighbours(skeleton.neighbours(targets))
    search_each(skeleton, tester, third_layer, "spouse", _grow_and_prune)
    local_search(skeleton, tester, targets, settings.confirm, _grow_and_prune)


def _grow_blanket(skeleton: Skeleton, tester: Tester, target: str) -> list[str]:
    """Admit the most telling of the rest while any tells something; then remove the rest."""
    rest = _start(skeleton, target)
    blanket = [other for other in rest if skeleton.knowledge.requires_edge(target, other)]
    tests: dict[str, Tested] = {}
    while rest := [other for other in rest if other not in blanket]:
        tests = {}
        if tester.budget.allows_size(target, len(blanket)):
            tests = dict(zip(rest, tester.tests(target, rest, blanket), strict=True))
        telling = [y for y, test in tests.items() if test.verdict is Verdict.DEPENDENT]
        if not telling:
            break
        blanket.append(max(telling, key=lambda y: tests[y].strength))
        skeleton.log.append(Admitted(target, blanket[-1]))
    for other in rest:
        if other in tests and tests[other].testable:
            skeleton.remove(Removed(target, other, tests[other].given))
        else:
            skeleton.remove(Removed(target, other, None, cause="never admitted"))
    return blanket


def _prune_level_by_level(skeleton: Skeleton, tester: Tester, node: str) -> None:
    """RecognizePC of IPC-MB: sets come from a list that is frozen for each level."""
    candidates = _start(skeleton, node)
    for size in count():
        if not tester.can_try(node, candidates, size):
            break
        for given in combinations(candidates.copy(), size):
            if tester.budget.is_hub(node, size):
                break
            others = [y for y in candidates if y not in given]
            gone = _separate(skeleton, tester, node, others, given)
            candidates = [y for y in candidates if y not in gone]


def _grow_and_prune(skeleton: Skeleton, tester: Tester, node: str) -> None:
    """GetPCD of PCMB: admit the candidate whose weakest test is strongest."""
    weakest = dict.fromkeys(_start(skeleton, node), math.inf)
    admitted: list[str] = []

    def try_set(given: Sequence[str]) -> None:
        others = [y for y in weakest if y not in given]
        for other, test in zip(others, tester.tests(node, others, given), strict=True):
            if _removes(skeleton, test):
                del weakest[other]
            elif test.testable:
                weakest[other] = min(weakest[other], test.strength)

    try_set(())
    while waiting := [other for other in weakest if other not in admitted]:
        newest = max(waiting, key=weakest.__getitem__)
        skeleton.log.append(Admitted(node, newest))
        for size in range(1, len(admitted) + 2):  # only the sets with the newest are new
            if not tester.can_try(node, weakest, size):
                break
            for others in combinations(admitted, size - 1):
                given = (*others, newest)
                if weakest.keys() >= set(given) and not tester.budget.is_hub(node, size):
                    try_set(given)
        admitted = [member for member in (*admitted, newest) if member in weakest]


def _start(skeleton: Skeleton, node: str) -> list[str]:
    skeleton.join(node, skeleton.unopened(node))
    return [other for other in skeleton.nodes if other != node]


def _separate(
    skeleton: Skeleton, tester: Tester, node: str, others: list[str], given: Iterable[str]
) -> set[str]:
    tests = tester.tests(node, others, given)
    return {y for y, test in zip(others, tests, strict=True) if _removes(skeleton, test)}


def _removes(skeleton: Skeleton, test: Tested) -> bool:
    if test.verdict is not Verdict.INDEPENDENT or skeleton.knowledge.requires_edge(test.x, test.y):
        return False
    skeleton.remove(Removed(test.x, test.y, test.given))
    return True
