"""Give edges their directions: prior knowledge, then colliders, then Meek's (1995) rules.

No step ever closes a cycle. Where the tests contradict each other, the edge stays open.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from bayeslab.model.graph import Arc, Graph, Pair, pair
from bayeslab.structure.events import Clashed, Collider, Event, Names, Oriented, Removed, Rule
from bayeslab.structure.knowledge import Knowledge

Separated = Callable[[str, str], bool]


class _PartiallyDirectedGraph:
    """A partially directed acyclic graph (PDAG), whose open edges are being directed."""

    def __init__(self, graph: Graph) -> None:
        self.nodes = graph.nodes
        self.parents: dict[str, set[str]] = {node: set() for node in graph.nodes}
        self.children: dict[str, set[str]] = {node: set() for node in graph.nodes}
        self.open: dict[str, set[str]] = {node: set() for node in graph.nodes}
        for a, b in graph.undirected:
            self.open[a].add(b)
            self.open[b].add(a)
        for parent, child in graph.arcs:
            self.direct(parent, child)

    def direct(self, parent: str, child: str) -> None:
        self.remove_open_edge(parent, child)
        self.parents[child].add(parent)
        self.children[parent].add(child)

    def remove_open_edge(self, a: str, b: str) -> None:
        self.open[a].discard(b)
        self.open[b].discard(a)

    def neighbours(self, node: str) -> set[str]:
        return self.open[node] | self.parents[node] | self.children[node]

    def has_directed_path(self, start: str, goal: str) -> bool:
        seen = {start}
        pending = [start]
        while pending and goal not in seen:
            further = self.children[pending.pop()] - seen
            seen |= further
            pending += further
        return goal in seen

    def open_edges(self) -> list[Arc]:
        """Each open edge, once in each direction."""
        return sorted((a, b) for a, others in self.open.items() for b in others)

    def graph(self) -> Graph:
        arcs = frozenset((p, child) for child, parents in self.parents.items() for p in parents)
        return Graph(self.nodes, arcs, frozenset(pair(*edge) for edge in self.open_edges()))


def orient(
    skeleton: Graph, colliders: Iterable[Collider], separated: Separated, knowledge: Knowledge
) -> tuple[Graph, list[Event]]:
    """``separated`` tells the pairs found independent, which is more than not being joined."""
    pdag = _PartiallyDirectedGraph(skeleton)
    events = list(_apply_knowledge(pdag, knowledge))
    clashes: set[Pair] = set()

    def propose(step: Oriented, disputed: bool = False) -> None:
        parent, child = step.parent, step.child
        if child not in pdag.open[parent] or pair(parent, child) in clashes:
            return
        if disputed or pdag.has_directed_path(child, parent):
            clashes.add(pair(parent, child))
            events.append(Clashed(parent, child))
        else:
            pdag.direct(parent, child)
            events.append(step)

    inside = [collider for collider in colliders if pdag.open.keys() >= set(collider)]
    arms = []
    for a, middle, b in inside:
        arms.append(Oriented(a, middle, "collider", (b,)))
        arms.append(Oriented(b, middle, "collider", (a,)))
    claimed = {(arm.parent, arm.child) for arm in arms}
    for arm in arms:
        propose(arm, disputed=(arm.child, arm.parent) in claimed)

    while True:  # each new arc may force others, so go round until nothing happens
        n_events = len(events)
        for a, b in pdag.open_edges():
            if reason := _meek_rule_for(pdag, a, b, separated):
                propose(Oriented(a, b, *reason))
        if len(events) == n_events:
            return pdag.graph(), events


def equivalence_class(dag: Graph, knowledge: Knowledge | None = None) -> Graph:
    """The graph with only those arcs directed on which all equivalent graphs agree."""
    joined = dag.skeleton
    parents = _PartiallyDirectedGraph(dag).parents
    colliders = [
        Collider(a, middle, b)
        for middle in dag.nodes
        for a, b in combinations(sorted(parents[middle]), 2)
        if pair(a, b) not in joined
    ]
    skeleton = Graph(dag.nodes, undirected=frozenset(joined))

    def separated(a: str, b: str) -> bool:
        return pair(a, b) not in joined

    graph, _ = orient(skeleton, colliders, separated, knowledge or Knowledge())
    return graph


def complete(graph: Graph) -> Graph:
    """Direct the open edges by peeling off sinks (Dor and Tarsi 1992), which cannot make a cycle.

    A sink that makes no new collider is taken if there is one; else the one that makes fewest.
    """
    pdag = _PartiallyDirectedGraph(graph)
    arcs = set(graph.arcs)
    joined = {node: pdag.neighbours(node) for node in graph.nodes}

    def new_colliders(node: str) -> int:
        around = pdag.open[node] | pdag.parents[node]
        return sum(len(around - joined[other]) - 1 for other in pdag.open[node])

    def best_of(sinks: list[str]) -> str:
        for sink in sinks:
            if new_colliders(sink) == 0:  # none can do better, so the rest need no counting
                return sink
        return min(sinks, key=new_colliders)

    remaining = set(graph.nodes)
    while remaining:
        sinks = [node for node in remaining if not pdag.children[node]]
        sink = best_of(sorted(sinks, reverse=True))
        for other in list(pdag.open[sink]):
            arcs.add((other, sink))
            pdag.remove_open_edge(other, sink)
        for parent in pdag.parents[sink]:
            pdag.children[parent].remove(sink)
        remaining.remove(sink)
    return Graph(graph.nodes, frozenset(arcs))


def _apply_knowledge(pdag: _PartiallyDirectedGraph, knowledge: Knowledge) -> Iterator[Event]:
    one_way = [(a, b) for a, b in pdag.open_edges() if not knowledge.allows(b, a)]
    for parent, child in sorted(one_way, key=lambda arc: arc not in knowledge.required):
        if pdag.has_directed_path(child, parent):  # its only allowed direction would close a cycle
            pdag.remove_open_edge(parent, child)
            yield Removed(parent, child, None, cause="knowledge")
        else:
            pdag.direct(parent, child)
            yield Oriented(parent, child, "knowledge")


def _meek_rule_for(
    pdag: _PartiallyDirectedGraph, a: str, b: str, separated: Separated
) -> tuple[Rule, Names] | None:
    """The first of Meek's rules that directs the edge from a to b, and the nodes it rests on."""
    for c in sorted(pdag.parents[a]):
        if separated(c, b):
            return "no new collider", (c,)
    if between := pdag.children[a] & pdag.parents[b]:
        return "no cycle", (min(between),)
    for c, d in combinations(sorted(pdag.open[a] & pdag.parents[b]), 2):
        if separated(c, d):
            return "meek 3", (c, d)
    for d in sorted(pdag.parents[b] & pdag.neighbours(a)):
        for c in sorted(pdag.parents[d] & pdag.open[a]):
            if c != b and separated(c, b):
                return "meek 4", (c, d)
    return None
