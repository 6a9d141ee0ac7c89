"""Step 5 of every search by tests: read the blankets off the skeleton, and direct its edges."""

from bayeslab.model.graph import Graph, Pair
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.events import Chapter, Collider, Names, Narrowed, Removed
from bayeslab.structure.orientation import orient

Blankets = dict[str, frozenset[str]]


def conclude(skeleton: Skeleton, targets: Names, is_local: bool) -> tuple[Graph, Blankets]:
    """The graph over the targets and their blanket, or over all nodes; and each one's blanket."""
    _remove_what_is_ruled_out(skeleton)
    colliders = [c for c in skeleton.colliders if {c.a, c.b} <= skeleton.kept[c.middle].keys()]
    blankets = _blankets(skeleton, targets or tuple(skeleton.nodes), colliders)
    members = {*blankets, *skeleton.knowledge.required_nodes}.union(*blankets.values())
    narrowing = Narrowed(tuple(sorted(members)))

    skeleton.begin(Chapter("orientation"))
    if is_local:
        skeleton.log.append(narrowing)
    # After a global search, what lies outside the blanket can still give directions inside it.
    undirected = skeleton.graph(members if is_local else skeleton.nodes)
    graph, steps = orient(undirected, colliders, skeleton.separated, skeleton.knowledge)
    skeleton.log.extend(steps)
    if targets and not is_local:
        skeleton.log.append(narrowing)
    return graph.subgraph(members), blankets


def tested_from_one_end(skeleton: Skeleton, graph: Graph) -> frozenset[Pair]:
    return frozenset(
        edge
        for edge in graph.skeleton
        if not edge <= skeleton.searched and not skeleton.knowledge.requires_edge(*edge)
    )


def _remove_what_is_ruled_out(skeleton: Skeleton) -> None:
    """Only after the tests: such a pair still needs its separating set, which can show a collider."""
    for a, b in skeleton.knowledge.ruled_out():
        if b in skeleton.kept[a]:
            skeleton.remove(Removed(a, b, None, cause="knowledge"))


def _blankets(skeleton: Skeleton, nodes: Names, colliders: list[Collider]) -> Blankets:
    """Each node's neighbours, and the other parents of its children."""
    blankets = {node: set(skeleton.kept[node]) for node in nodes}
    for a, _, b in colliders:
        for end, other in ((a, b), (b, a)):
            if end in blankets:
                blankets[end].add(other)
    required = skeleton.knowledge.required
    for parent, child in required:
        if parent in blankets:
            blankets[parent] |= {other for other, shared in required if shared == child} - {parent}
    return {node: frozenset(blanket) for node, blanket in blankets.items()}
