"""Give edges their directions: prior knowledge, then colliders, then Meek's (1995) rules.

No step ever closes a cycle. Where the tests contradict each other, the edge stays open.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from bayeslab.model.graph import Arc, Graph, Pair, pair
from bayeslab.structure.events import Clashed, Collider, Event, Names, Oriented, Removed, Rule
from bayeslab.structure.knowledge import Knowledge

Separated = Callable[[str, str], bool]


class _Draft:
    """A graph whose open edges are being directed."""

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
        self.cut(parent, child)
        self.parents[child].add(parent)
        self.children[parent].add(child)

    def cut(self, a: str, b: str) -> None:
        self.open[a].discard(b)
        self.open[b].discard(a)

    def leads(self, start: str, goal: str) -> bool:
        seen, pending = {start}, [start]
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
    draft = _Draft(skeleton)
    events = list(_obey(draft, knowledge))
    clashes: set[Pair] = set()

    def propose(step: Oriented, disputed: bool = False) -> None:
        parent, child = step.parent, step.child
        if child not in draft.open[parent] or pair(parent, child) in clashes:
            return
        if disputed or draft.leads(child, parent):
            clashes.add(pair(parent, child))
            events.append(Clashed(parent, child))
        else:
            draft.direct(parent, child)
            events.append(step)

    inside = [collider for collider in colliders if draft.open.keys() >= set(collider)]
    arms = [(end, c.middle, other) for c in inside for end, other in ((c.a, c.b), (c.b, c.a))]
    claimed = {(end, middle) for end, middle, _ in arms}
    for end, middle, other in arms:
        propose(Oriented(end, middle, "collider", (other,)), disputed=(middle, end) in claimed)

    settled = -1
    while settled != len(events):
        settled = len(events)
        for a, b in draft.open_edges():
            if reason := _forced(draft, a, b, separated):
                propose(Oriented(a, b, *reason))
    return draft.graph(), events


def equivalence_class(dag: Graph, knowledge: Knowledge | None = None) -> Graph:
    """The graph with only those arcs directed on which all equivalent graphs agree."""
    joined = dag.skeleton
    parents = _Draft(dag).parents
    colliders = [
        Collider(a, middle, b)
        for middle in dag.nodes
        for a, b in combinations(sorted(parents[middle]), 2)
        if pair(a, b) not in joined
    ]
    skeleton = Graph(dag.nodes, undirected=frozenset(joined))
    return orient(
        skeleton, colliders, lambda a, b: pair(a, b) not in joined, knowledge or Knowledge()
    )[0]


def complete(graph: Graph) -> Graph:
    """Direct the open edges by peeling off sinks (Dor and Tarsi 1992), which cannot make a cycle.

    A sink that makes no new collider is taken if there is one; else the one that makes fewest.
    """
    draft = _Draft(graph)
    arcs = set(graph.arcs)
    joined = {n: draft.open[n] | draft.parents[n] | draft.children[n] for n in graph.nodes}

    def new_colliders(node: str) -> int:
        around = draft.open[node] | draft.parents[node]
        return sum(len(around - joined[other]) - 1 for other in draft.open[node])

    remaining = set(graph.nodes)
    while remaining:
        sinks = sorted((node for node in remaining if not draft.children[node]), reverse=True)
        sink = next((s for s in sinks if not new_colliders(s)), None) or min(
            sinks, key=new_colliders
        )
        for other in list(draft.open[sink]):
            arcs.add((other, sink))
            draft.cut(other, sink)
        for parent in draft.parents[sink]:
            draft.children[parent].remove(sink)
        remaining.remove(sink)
    return Graph(graph.nodes, frozenset(arcs))


def _obey(draft: _Draft, knowledge: Knowledge) -> Iterator[Event]:
    one_way = [(a, b) for a, b in draft.open_edges() if not knowledge.allows(b, a)]
    for parent, child in sorted(one_way, key=lambda arc: arc not in knowledge.required):
        if draft.leads(child, parent):  # its only allowed direction would close a cycle
            draft.cut(parent, child)
            yield Removed(parent, child, None, cause="knowledge")
        else:
            draft.direct(parent, child)
            yield Oriented(parent, child, "knowledge")


def _forced(draft: _Draft, a: str, b: str, separated: Separated) -> tuple[Rule, Names] | None:
    """The first of Meek's rules that directs the edge from a to b, and the nodes it rests on."""
    for c in sorted(draft.parents[a]):
        if separated(c, b):
            return "no new collider", (c,)
    for c in sorted(draft.children[a] & draft.parents[b]):
        return "no cycle", (c,)
    for c, d in combinations(sorted(draft.open[a] & draft.parents[b]), 2):
        if separated(c, d):
            return "meek 3", (c, d)
    for d in sorted(draft.parents[b] & (draft.open[a] | draft.parents[a] | draft.children[a])):
        for c in sorted(draft.parents[d] & draft.open[a]):
            if c != b and separated(c, b):
                return "meek 4", (c, d)
    return None
