"""``learn_structure``: one door to every search."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from numbers import Real

import pandas as pd

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset, prepare
from bayeslab.errors import BayesLabError, choose, whole_number
from bayeslab.model.graph import Arc, Graph, Pair
from bayeslab.model.network import Network
from bayeslab.options import DEFAULT_BINS
from bayeslab.progress import Progress
from bayeslab.structure.constraint import baselines
from bayeslab.structure.constraint.compiled_pc import SweptSkeleton
from bayeslab.structure.constraint.independence import DSeparation, GSquared
from bayeslab.structure.constraint.local import local_search, search_from
from bayeslab.structure.constraint.orderings import ORDERINGS
from bayeslab.structure.constraint.pc import pc_stable
from bayeslab.structure.constraint.skeleton import Limits, Skeleton, Stop
from bayeslab.structure.events import Chapter, Collider, Names, Narrowed, Removed
from bayeslab.structure.knowledge import checked_knowledge
from bayeslab.structure.orientation import orient
from bayeslab.structure.result import SearchResult
from bayeslab.structure.score.refinement import Rescorer
from bayeslab.structure.score.scores import SCORES
from bayeslab.structure.trace import Log, Trace, unpacked

METHODS = {
    "ipc": "IPC",
    "dos": "DOS",
    "las": "LAS",
    "guided": "Guided",
    "pc": "PC",
    "iamb": "IAMB",
    "pcmb": "PCMB",
    "ipc_mb": "IPC-MB",
    "score": "Score",
}
NEED_TARGETS = ("iamb", "pcmb", "ipc_mb")

Blankets = dict[str, frozenset[str]]


def learn_structure(
    table: pd.DataFrame | Dataset | Network,
    targets: Sequence[str] | None = None,
    *,
    method: str = "las",
    alpha: float = 0.01,
    seed: int = 0,
    bins: Bins = DEFAULT_BINS,
    missing: str = "available",
    confirm: bool = False,
    refine: bool = False,
    score: str = "bdeu",
    required: Iterable[Arc] = (),
    forbidden: Iterable[Arc] = (),
    tiers: Sequence[Sequence[str]] = (),
    max_order: int | None = None,
    max_tests: int | None = 2_000_000,
    max_tests_per_node: int | None = 100_000,
    on_progress: Callable[[Progress], bool | None] | None = None,
) -> SearchResult:
    """Find the graph around the targets, or the whole graph if there are none.

    Given a network in place of a table, d-separation answers the tests. ``confirm`` searches from
    the spouses too. ``refine`` follows the tests with a search by ``score``. ``on_progress`` is
    called now and then, and stops the search by returning True. docs/structure.md has the details.
    """
    choose("method", method, METHODS)
    choose("score", score, SCORES)
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise BayesLabError(f"alpha is {alpha!r}. Give a number between 0 and 1, such as 0.01.")
    seed = whole_number("seed", seed, least=0)
    caps = {
        "max_order": max_order,
        "max_tests": max_tests,
        "max_tests_per_node": max_tests_per_node,
    }
    limits = Limits(
        **{name: None if n is None else whole_number(name, n, least=0) for name, n in caps.items()},
        on_progress=on_progress,
    )
    source = table if isinstance(table, Network) else prepare(table, bins, missing, targets)
    nodes = tuple(sorted(source.nodes if isinstance(source, Network) else source.variables))
    chosen = source.require(targets, "target")
    knowledge = checked_knowledge(
        nodes, source.require, required or (), forbidden or (), tiers or ()
    )
    if method in NEED_TARGETS and not chosen:
        raise BayesLabError(
            f"{METHODS[method]} finds a target's blanket. Name at least one target."
        )
    if isinstance(source, Network) and (refine or method == "score"):
        raise BayesLabError("A score needs rows, and a network has none. Give sample(network, n).")

    events: Log = []
    blankets: Blankets = {}
    unconfirmed: frozenset[Pair] = frozenset()
    if method == "score":
        graph = Graph(nodes, knowledge.required)
        events += [Chapter("score"), *knowledge.as_events()]
    else:
        if isinstance(source, Network):
            skeleton = Skeleton(nodes, DSeparation(source), knowledge, limits)
        elif method == "pc":
            skeleton = SweptSkeleton(source, float(alpha), knowledge, limits)
        else:
            skeleton = Skeleton(nodes, GSquared(source, float(alpha)), knowledge, limits)
        graph, blankets = _by_tests(skeleton, chosen, method, seed, confirm)
        events = skeleton.events
        unconfirmed = frozenset(
            edge
            for edge in graph.skeleton
            if not (edge <= skeleton.searched or knowledge.requires_edge(*edge))
        )
        refine = refine and not skeleton.stopped

    if isinstance(source, Dataset) and (refine or method == "score"):
        among = set(graph.nodes)
        if method != "score":
            among |= _survivors(events, chosen)
            events.append(Chapter("refinement"))
        graph = Rescorer(source, score, knowledge, limits, seed, events).refine(
            graph, among, chosen
        )
        blankets = {node: frozenset(graph.blanket([node])) for node in chosen or nodes}
        unconfirmed = frozenset()
    trace = Trace(nodes, chosen, tuple(events))
    return SearchResult(method, graph, trace, unconfirmed, blankets, knowledge)


def _by_tests(
    skeleton: Skeleton, targets: Names, method: str, seed: int, confirm: bool
) -> tuple[Graph, Blankets]:
    is_local = bool(targets) and method != "pc"
    colliders = []
    with suppress(Stop):
        for collider in _prune(skeleton, targets if is_local else (), method, seed, confirm):
            colliders.append(collider)
            skeleton.events.append(collider)

    # Only now: a pair that is ruled out still needs its separating set, which can show a collider.
    for a, b in skeleton.knowledge.ruled_out():
        if b in skeleton.kept[a]:
            skeleton.remove(Removed(a, b, None, cause="knowledge"))
    colliders = [c for c in colliders if {c.a, c.b} <= skeleton.kept[c.middle].keys()]

    blankets = _blankets(skeleton, targets or tuple(skeleton.nodes), colliders)
    members = {*blankets, *skeleton.knowledge.required_nodes}.union(*blankets.values())
    # PC saw the whole graph, so what lies outside the blanket can still give directions inside it.
    oriented = members if is_local else skeleton.nodes
    skeleton.events.append(Chapter("orientation"))
    if is_local:
        skeleton.events.append(Narrowed(tuple(sorted(members))))
    graph, steps = orient(
        skeleton.graph(oriented), colliders, skeleton.separated, skeleton.knowledge
    )
    skeleton.events += steps
    if targets and not is_local:
        skeleton.events.append(Narrowed(tuple(sorted(members))))
    return graph.subgraph(members), blankets


def _prune(
    skeleton: Skeleton, targets: Names, method: str, seed: int, confirm: bool
) -> Iterable[Collider]:
    if method == "iamb":
        baselines.iamb(skeleton, targets)
        return ()
    if method == "pcmb":
        return local_search(skeleton, targets, baselines.grow_and_prune, confirm, layers=3)
    if method == "ipc_mb":
        return local_search(skeleton, targets, baselines.prune_level_by_level, confirm)
    ordering = ORDERINGS[method](skeleton.nodes, seed)
    if targets:
        return local_search(skeleton, targets, partial(search_from, ordering=ordering), confirm)
    return pc_stable(skeleton, ordering)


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


def _survivors(events: Log, targets: Names) -> set[str]:
    """What a target's own search kept, though the search from the other end removed it."""
    return {
        event.x
        for event in unpacked(events if targets else ())
        if isinstance(event, Removed) and event.y in targets and event.given
    }
