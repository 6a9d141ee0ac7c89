"""The published single-target blanket learners, as baselines.

Each starts afresh from every node, ignoring what searches from other nodes removed; that sharing is
what IPC adds. They do get the cache of tests, so that none is slowed down.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, count

from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.events import Admitted, Chapter, Names, Removed, Tested, Verdict


def iamb(skeleton: Skeleton, targets: Names) -> None:
    """IAMB (Tsamardinos, Aliferis and Statnikov 2003): grow a blanket, then shrink it.

    It does not tell neighbours from spouses, so each member is simply joined to its target.
    """
    for target in sorted(targets):
        skeleton.events.append(Chapter("target", target))
        rest = _start(skeleton, target)
        blanket = [other for other in rest if skeleton.knowledge.requires_edge(target, other)]
        while rest := [other for other in rest if other not in blanket]:
            verdicts = {}
            if skeleton.within_max_order(target, len(blanket)):
                verdicts = dict(zip(rest, skeleton.tests(target, rest, blanket), strict=True))
            telling = [y for y, test in verdicts.items() if test.verdict is Verdict.DEPENDENT]
            if not telling:
                break
            blanket.append(max(telling, key=lambda y: verdicts[y].strength))
            skeleton.events.append(Admitted(target, blanket[-1]))
        for other in rest:
            if other in verdicts and verdicts[other].testable:
                skeleton.remove(Removed(target, other, verdicts[other].given))
            else:
                skeleton.remove(Removed(target, other, None, cause="never admitted"))
        for member in blanket.copy():
            if _separate(skeleton, target, [member], [m for m in blanket if m != member]):
                blanket.remove(member)


def prune_level_by_level(skeleton: Skeleton, node: str) -> None:
    """RecognizePC of IPC-MB (Fu and Desmarais 2008): sets come from a list frozen for each level."""
    candidates = _start(skeleton, node)
    for order in count():
        if not skeleton.can_try(node, candidates, order):
            break
        for given in combinations(candidates.copy(), order):
            if skeleton.is_hub(node, order):
                break
            gone = _separate(skeleton, node, [y for y in candidates if y not in given], given)
            candidates = [y for y in candidates if y not in gone]


def grow_and_prune(skeleton: Skeleton, node: str) -> None:
    """GetPCD of PCMB (Peña and others 2007): admit the candidate whose weakest test is strongest."""
    weakest = dict.fromkeys(_start(skeleton, node), math.inf)
    admitted: list[str] = []

    def try_set(given: Sequence[str]) -> None:
        others = [y for y in weakest if y not in given]
        for other, test in zip(others, skeleton.tests(node, others, given), strict=True):
            if _removes(skeleton, test):
                del weakest[other]
            elif test.testable:
                weakest[other] = min(weakest[other], test.strength)

    try_set(())
    while waiting := [other for other in weakest if other not in admitted]:
        newest = max(waiting, key=weakest.__getitem__)
        skeleton.events.append(Admitted(node, newest))
        for order in range(1, len(admitted) + 2):  # only the sets with the newest are new
            if not skeleton.can_try(node, weakest, order):
                break
            for others in combinations(admitted, order - 1):
                if weakest.keys() >= {*others, newest} and not skeleton.is_hub(node, order):
                    try_set((*others, newest))
        admitted = [member for member in (*admitted, newest) if member in weakest]


def _start(skeleton: Skeleton, node: str) -> list[str]:
    skeleton.join(node, skeleton.unopened(node))
    return [other for other in skeleton.nodes if other != node]


def _separate(skeleton: Skeleton, node: str, others: list[str], given: Iterable[str]) -> set[str]:
    tests = skeleton.tests(node, others, given)
    return {y for y, test in zip(others, tests, strict=True) if _removes(skeleton, test)}


def _removes(skeleton: Skeleton, test: Tested) -> bool:
    if test.verdict is not Verdict.INDEPENDENT or skeleton.knowledge.requires_edge(test.x, test.y):
        return False
    skeleton.remove(Removed(test.x, test.y, test.given))
    return True
