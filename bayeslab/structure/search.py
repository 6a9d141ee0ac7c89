"""``learn_structure``: one door to every search."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

import pandas as pd

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset
from bayeslab.data.encoding import prepare
from bayeslab.data.weights import Weighting, Weights
from bayeslab.errors import BayesLabError, choose
from bayeslab.model.graph import Arc, Graph, Pair
from bayeslab.model.network import Network
from bayeslab.options import (
    DEFAULT_ALPHA,
    DEFAULT_BINS,
    DEFAULT_MAX_TESTS,
    DEFAULT_MAX_TESTS_PER_NODE,
    DEFAULT_METHOD,
    DEFAULT_MISSING,
    DEFAULT_SCORE,
    DEFAULT_SEED,
    DEFAULT_WEIGHT_KIND,
    Detail,
    Method,
    Missing,
    ScoreName,
    WeightKind,
)
from bayeslab.progress import OnProgress
from bayeslab.structure.constraint.budget import Budget, SearchEnded, tests_for_a_shortlist
from bayeslab.structure.constraint.concluding import Blankets, conclude, tested_from_one_end
from bayeslab.structure.constraint.independence import DSeparation, GSquared
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.constraint.tester import Tester
from bayeslab.structure.detail.chapter import add_detail
from bayeslab.structure.events import Chapter, Names, Removed
from bayeslab.structure.knowledge import Knowledge, checked_knowledge
from bayeslab.structure.methods import METHODS
from bayeslab.structure.result import SearchResult
from bayeslab.structure.score.refinement import Rescorer, effort_for
from bayeslab.structure.score.rules import SCORES
from bayeslab.structure.settings import SearchSettings
from bayeslab.structure.trace import Log, Trace, unpacked


def learn_structure(
    table: pd.DataFrame | Dataset | Network,
    targets: Sequence[str] | None = None,
    *,
    method: Method = DEFAULT_METHOD,
    alpha: float = DEFAULT_ALPHA,
    seed: int = DEFAULT_SEED,
    bins: Bins = DEFAULT_BINS,
    missing: Missing = DEFAULT_MISSING,
    confirm: bool = False,
    refine: bool = False,
    detail: Detail = "outline",
    score: ScoreName = DEFAULT_SCORE,
    required: Iterable[Arc] = (),
    forbidden: Iterable[Arc] = (),
    tiers: Sequence[Sequence[str]] = (),
    max_order: int | None = None,
    max_tests: int | None = DEFAULT_MAX_TESTS,
    max_tests_per_node: int | None = DEFAULT_MAX_TESTS_PER_NODE,
    on_progress: OnProgress | None = None,
    weights: Weights = None,
    weight_kind: WeightKind = DEFAULT_WEIGHT_KIND,
) -> SearchResult:
    """Find the graph around the targets, or the whole graph if there are none.

    Parameters
    ----------
    table
        The rows. Given a network in their place, d-separation answers the tests.
    targets
        The columns whose Markov blanket is wanted.
    method
        The search. docs/structure.md describes each.
    alpha
        An edge goes when a test's p-value is above this.
    seed
        Breaks ties. The same seed gives the same search.
    bins, missing
        How numbers are cut and blanks are treated, as in ``encode_table``.
    confirm
        Search from the spouses too, which confirms the edges at the rim of the blanket.
    refine
        Follow the tests with a search by score.
    detail
        ``"full"`` adds a last chapter, with the arcs that the rows demand beyond the outline.
    score
        The score of that search, and of ``method="score"``.
    required, forbidden
        Arcs, as ``(parent, child)``, that must or must not be there.
    tiers
        Lists of columns, the earliest first. No arc points into an earlier tier.
    max_order, max_tests, max_tests_per_node
        Caps on the size of a conditioning set, on all tests, and on those from one node.
    on_progress
        Called now and then with a ``Progress``. Returning True stops the search where it is.
    weights, weight_kind
        As in ``encode_table``.

    Returns
    -------
    SearchResult
        The graph, the blanket, and a trace of every step.

    Raises
    ------
    BayesLabError
        If a column or an option is unknown, or the prior knowledge contradicts itself.

    Examples
    --------
    >>> import bayeslab as bl
    >>> search = bl.learn_structure(bl.load_sample("commute").table(), ["traffic"])
    >>> sorted(search.blanket)
    ['late', 'overslept', 'rain', 'roadworks']
    """
    settings = SearchSettings(
        method=method,
        alpha=alpha,
        seed=seed,
        confirm=confirm,
        refine=refine,
        detail=detail,
        score=score,
        max_order=max_order,
        max_tests=max_tests,
        max_tests_per_node=max_tests_per_node,
    )
    source = (
        table
        if isinstance(table, Network)
        else prepare(table, bins, missing, targets, Weighting(weights, weight_kind))
    )
    knowledge = checked_knowledge(_nodes_of(source), source.require, required, forbidden, tiers)
    return run_search(source, source.require(targets, "target"), settings, knowledge, on_progress)


def run_search(
    source: Dataset | Network,
    targets: Names,
    settings: SearchSettings,
    knowledge: Knowledge,
    on_progress: OnProgress | None = None,
) -> SearchResult:
    """Tests first, if the method makes any; then the score and the detail, if they are asked for."""
    _check_method(source, targets, settings)
    nodes = _nodes_of(source)
    data = source if isinstance(source, Dataset) else None
    # Where detail follows, the outline is only a shortlist, and is not worth more than seconds.
    is_shortlist = settings.detail == "full"
    log: Log = []
    allowance = tests_for_a_shortlist(data.n_rows, len(nodes)) if data and is_shortlist else None
    budget = Budget(settings, on_progress, log, allowance)
    if METHODS[settings.method].makes_tests:
        skeleton = Skeleton(nodes, knowledge, log)
        graph, blankets = _search_by_tests(source, targets, settings, skeleton, budget)
        unconfirmed = tested_from_one_end(skeleton, graph)
        is_scored = settings.refine and not budget.has_ended
        if is_scored:
            log.append(Chapter("refinement"))
    else:
        graph = Graph(nodes, knowledge.required)
        log += [Chapter("score"), *knowledge.as_events()]
        is_scored = True

    has_ended = budget.has_ended
    if data and is_scored:
        among = {*graph.nodes, *_lost_at_the_far_end(log, targets)}
        effort = effort_for(len(among)) if is_shortlist else math.inf
        rule = SCORES[settings.score]
        rescorer = Rescorer(data, rule, knowledge, settings.seed, log, on_progress, effort)
        graph = rescorer.refine(graph, among, targets)
        has_ended = rescorer.stopped

    outline = graph
    detailed = None
    if data and is_shortlist and not has_ended:
        detailed = add_detail(data, outline, targets, settings, knowledge, log, on_progress)
        graph = detailed.pattern
    if detailed or is_scored:
        directed = detailed.dag if detailed else graph
        blankets = {node: frozenset(directed.blanket([node])) for node in targets or nodes}
        unconfirmed = frozenset[Pair]()
    trace = Trace(nodes, targets, tuple(log), data.encoding if data else None)
    return SearchResult(
        settings.method, graph, trace, unconfirmed, blankets, knowledge, settings, outline, detailed
    )


def _check_method(source: Dataset | Network, targets: Names, settings: SearchSettings) -> None:
    method = choose("method", settings.method, METHODS)
    choose("score", settings.score, SCORES)
    if method.needs_targets and not targets:
        raise BayesLabError(f"{method.label} finds a target's blanket. Name at least one target.")
    needs_rows = settings.refine or settings.detail == "full" or not method.makes_tests
    if isinstance(source, Network) and needs_rows:
        raise BayesLabError("A score needs rows, and a network has none. Give sample(network, n).")


def _search_by_tests(
    source: Dataset | Network,
    targets: Names,
    settings: SearchSettings,
    skeleton: Skeleton,
    budget: Budget,
) -> tuple[Graph, Blankets]:
    method = METHODS[settings.method]
    test = DSeparation(source) if isinstance(source, Network) else GSquared(source, settings.alpha)
    tester = Tester(test, skeleton, budget)
    around_targets = method.around_targets if targets else None
    with suppress(SearchEnded):
        if around_targets:
            around_targets(skeleton, tester, targets, settings)
        elif method.whole_graph:
            method.whole_graph(skeleton, tester, settings)
    return conclude(skeleton, targets, is_local=around_targets is not None)


def _nodes_of(source: Dataset | Network) -> Names:
    return tuple(sorted(source.nodes if isinstance(source, Network) else source.variables))


def _lost_at_the_far_end(log: Log, targets: Names) -> set[str]:
    """What the search from a target kept, though the search from the other end removed it."""
    if not targets:
        return set()
    removals = (event for event in unpacked(log) if isinstance(event, Removed))
    return {removal.x for removal in removals if removal.y in targets and removal.given}
