"""Choose an order in which to eliminate variables, and know its cost before paying it.

Eliminating a variable joins its neighbours and needs a table over it and them. The best order is
NP-hard to find, so each rule greedily takes the cheapest variable, and the best plan wins.
"""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bayeslab.errors import TooLargeError, listing

MAX_CELLS = 2**26  # half a gigabyte of probabilities
_WORTH_A_SECOND_PLAN = 200_000
_HOPELESS_NEIGHBOURS = 48
_ASK_LESS = "Ask about fewer variables at once, or sample with method='adaptive'."

Neighbours = dict[str, set[str]]
Rule = Callable[[str, Neighbours, Mapping[str, int]], float]


class Step(NamedTuple):
    name: str
    neighbours: frozenset[str]
    cells: int


def plan(
    scopes: Sequence[Collection[str]], sizes: Mapping[str, int], last: Collection[str] = ()
) -> list[Step]:
    """Eliminate every variable in the scopes, those in ``last`` after all others."""
    return plan_in_stages(scopes, sizes, dict.fromkeys(last, 1))


def plan_in_stages(
    scopes: Sequence[Collection[str]], sizes: Mapping[str, int], stages: Mapping[str, int]
) -> list[Step]:
    """No variable goes before one of a lower stage. One that is not named has the stage 0."""
    best = _greedy(scopes, sizes, stages, _new_edges)
    for rule in (_weight_of_new_edges, _cells):
        if total_cells(best) > _WORTH_A_SECOND_PLAN:
            best = min(best, _greedy(scopes, sizes, stages, rule), key=total_cells)
    return best


def quick_plan(scopes: Sequence[Collection[str]], sizes: Mapping[str, int]) -> list[Step]:
    """By one rule only. ``plan`` tries this one too, wherever the cost matters."""
    return _greedy(scopes, sizes, {}, _cells)


def total_cells(steps: Iterable[Step]) -> int:
    return sum(step.cells for step in steps)


def refuse_if_too_large(steps: Sequence[Step], remedy: str = _ASK_LESS) -> None:
    cells = total_cells(steps)
    if cells > MAX_CELLS:
        worst = max(steps, key=lambda step: step.cells)
        size = f"{cells:,}" if cells < 10**15 else f"about 10^{math.log10(cells):.0f}"
        raise TooLargeError(
            f"An exact answer needs tables of {size} cells, over the limit of {MAX_CELLS:,}; the "
            f"largest joins {worst.name!r} with {listing(sorted(worst.neighbours), 5)}. {remedy}",
            cells,
        )


def _greedy(
    scopes: Sequence[Collection[str]],
    sizes: Mapping[str, int],
    stages: Mapping[str, int],
    rule: Rule,
) -> list[Step]:
    graph = _interaction_graph(scopes)

    def priority(name: str) -> tuple[int, float, float, str]:
        if len(graph[name]) > _HOPELESS_NEIGHBOURS:  # not worth pricing until it has fewer
            return stages.get(name, 0), math.inf, len(graph[name]), name
        return stages.get(name, 0), rule(name, graph, sizes), _cells(name, graph, sizes), name

    current = {name: priority(name) for name in graph}
    queue = sorted(current.values())
    steps = []
    while queue:
        entry = heapq.heappop(queue)
        name = entry[-1]
        if current.get(name) != entry:  # it has been priced again, or eliminated
            continue
        steps.append(Step(name, frozenset(graph[name]), _cells(name, graph, sizes)))
        del current[name]
        for other in _eliminate(name, graph):
            current[other] = priority(other)
            heapq.heappush(queue, current[other])
    return steps


def _interaction_graph(scopes: Sequence[Collection[str]]) -> Neighbours:
    """Two variables are neighbours if they share a table."""
    graph: Neighbours = {}
    for scope in scopes:
        for name in scope:
            graph.setdefault(name, set()).update(scope)
    for name, others in graph.items():
        others.discard(name)
    return graph


def _eliminate(name: str, graph: Neighbours) -> set[str]:
    """Join the variable's neighbours, and return the variables whose price may have changed."""
    neighbours = graph.pop(name)
    changed = set(neighbours)
    for other in neighbours:
        graph[other].discard(name)
    for other in neighbours:
        new = neighbours - graph[other] - {other}
        if len(neighbours) <= _HOPELESS_NEIGHBOURS:
            for joined in new:
                changed |= graph[other] & graph[joined]
        graph[other] |= new
    return changed


def _cells(name: str, graph: Neighbours, sizes: Mapping[str, int]) -> int:
    return sizes[name] * math.prod(map(sizes.__getitem__, graph[name]))


def _new_edges(name: str, graph: Neighbours, sizes: Mapping[str, int]) -> int:
    """The edges that eliminating it would add, each counted from both ends."""
    neighbours = graph[name]
    return sum([len(neighbours - graph[other]) - 1 for other in neighbours])


def _weight_of_new_edges(name: str, graph: Neighbours, sizes: Mapping[str, int]) -> int:
    """The same, each edge weighing the product of its ends' sizes."""
    neighbours = graph[name]
    weight = 0
    for other in neighbours:
        unjoined = neighbours - graph[other]  # ``other`` itself is among these
        weight += sizes[other] * (sum(map(sizes.__getitem__, unjoined)) - sizes[other])
    return weight
