"""From a table to a network in one call: bin, search, refine, fit."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations

import pandas as pd

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset
from bayeslab.data.encoding import encode_like, prepare
from bayeslab.data.weights import Weighting, Weights
from bayeslab.errors import TooLargeError, choose, warn
from bayeslab.model.graph import Arc, Graph, pair, parents_first
from bayeslab.model.network import MAX_TABLE_CELLS, Network
from bayeslab.options import (
    DEFAULT_ALPHA,
    DEFAULT_BINS,
    DEFAULT_DETAIL,
    DEFAULT_ESTIMATOR,
    DEFAULT_MAX_TESTS,
    DEFAULT_MAX_TESTS_PER_NODE,
    DEFAULT_METHOD,
    DEFAULT_MISSING,
    DEFAULT_SCORE,
    DEFAULT_SEED,
    DEFAULT_STRENGTH,
    DEFAULT_WEIGHT_KIND,
    Detail,
    Estimator,
    Method,
    Missing,
    ScoreName,
    WeightKind,
)
from bayeslab.parameters.detailed import fit_detailed_nodes
from bayeslab.parameters.estimators import ESTIMATORS
from bayeslab.parameters.fitting import fit_nodes, labelled
from bayeslab.parameters.misfit import measure_misfit
from bayeslab.progress import OnProgress
from bayeslab.structure.orientation import complete, equivalence_class
from bayeslab.structure.result import SearchResult
from bayeslab.structure.score.refinement import Rescorer
from bayeslab.structure.score.rules import SCORES
from bayeslab.structure.search import learn_structure


def learn_network(
    table: pd.DataFrame | Dataset,
    targets: Sequence[str] | None = None,
    *,
    refine: bool = True,
    detail: Detail = DEFAULT_DETAIL,
    keep: Sequence[str] = (),
    estimator: Estimator = DEFAULT_ESTIMATOR,
    strength: float = DEFAULT_STRENGTH,
    em: bool = False,
    bins: Bins = DEFAULT_BINS,
    missing: Missing = DEFAULT_MISSING,
    method: Method = DEFAULT_METHOD,
    seed: int = DEFAULT_SEED,
    alpha: float = DEFAULT_ALPHA,
    confirm: bool = False,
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
) -> Network:
    """Learn the network over the targets and what tells about them, or over every column.

    Parameters
    ----------
    table
        The rows, raw or from ``encode_table``.
    targets
        The columns to predict. Without any, the whole network is learned.
    refine
        Follow the tests with a search by score.
    detail
        ``"full"`` then adds the arcs that the rows demand, with tables whose effects add up.
        ``"outline"`` stops at the sparse network.
    keep
        Columns to include even if the search leaves them out.
    estimator, strength, em
        How the tables are fitted, as in ``fit_network``.
    bins, missing
        How numbers are cut and blanks are treated, as in ``encode_table``.
    method
        The search. docs/structure.md describes each.
    alpha
        An edge goes when a test's p-value is above this.
    required, forbidden, tiers
        Prior knowledge: arcs that must or must not be there, and columns from earliest to latest.
    seed, confirm, score, max_order, max_tests, max_tests_per_node, on_progress
        As in ``learn_structure``.
    weights, weight_kind
        As in ``encode_table``.

    Returns
    -------
    Network
        Its ``left_out`` lists the columns that it does not need.

    Raises
    ------
    BayesLabError
        If a column or an option is unknown, or the prior knowledge contradicts itself.
    TooLargeError
        If the search leaves a variable with more parents than a table can hold.

    Examples
    --------
    >>> import bayeslab as bl
    >>> net = bl.learn_network(bl.load_sample("commute").table(), ["traffic"])
    >>> bl.query(net, "traffic", given={"rain": "yes", "late": "yes"}).idxmax()
    'heavy'
    """
    choose("estimator", estimator, ESTIMATORS)
    data = prepare(table, bins, missing, targets, Weighting(weights, weight_kind))
    data.require(keep, "column to keep")
    search = learn_structure(
        data,
        targets,
        method=method,
        alpha=alpha,
        seed=seed,
        confirm=confirm,
        refine=refine,
        detail=detail,
        score=score,
        required=required,
        forbidden=forbidden,
        tiers=tiers,
        max_order=max_order,
        max_tests=max_tests,
        max_tests_per_node=max_tests_per_node,
        on_progress=on_progress,
    )
    return fit_search(data, search, keep=keep, estimator=estimator, strength=strength, em=em)


def fit_search(
    table: pd.DataFrame | Dataset,
    search: SearchResult,
    *,
    keep: Sequence[str] = (),
    estimator: Estimator = DEFAULT_ESTIMATOR,
    strength: float = DEFAULT_STRENGTH,
    em: bool = False,
) -> Network:
    """Turn a search's graph into a network: direct its open edges, add ``keep``, fit the tables.

    A raw table is given the search's own states and bins. The rest is as in ``learn_network``.
    """
    data = encode_like(table, search.encoding)
    n_edges = len(search.graph.skeleton)
    data.require(search.graph.nodes, "searched variable")
    if n_edges > math.log2(MAX_TABLE_CELLS) * len(search.graph.nodes):
        raise TooLargeError(
            f"The search left {n_edges:,} edges, too many for any network's tables to hold. Let it "
            "run to the end, or give it targets.",
            n_edges,
        )
    if untestable := search.short_of_rows:
        warn(
            f"{len(untestable):,} of the edges stand only because there were too few rows to test them."
        )
    if search.was_stopped or not (search.complete or search.is_rescored):
        warn("The search was cut short, so it may have kept edges that more tests would remove.")
    kept = set(data.require(keep, "column to keep"))
    dag = (
        _needed_part(search, search.detailed.dag, kept)
        if search.detailed
        else complete(search.graph)
    )
    open_edges = search.undirected
    if extra := kept - set(dag.nodes):
        dag = _bring_in(data, search, dag, extra)
        open_edges |= {e for e in equivalence_class(dag, search.knowledge).undirected if e & extra}
    parents = {name: sorted(dag.parents(name)) for name in dag.nodes}
    if search.detailed and estimator == "shrinkage":
        nodes = fit_detailed_nodes(data, parents, strength, em, search.settings.seed)
    else:
        nodes = fit_nodes(data, parents, estimator, strength, em)
    return Network(
        labelled(nodes, data),
        targets=search.targets,
        left_out=sorted({*data.variables, *data.set_aside} - set(dag.nodes)),
        chosen_arcs=[arc for arc in dag.arcs if pair(*arc) in open_edges],
        misfit=measure_misfit(Network(nodes, search.targets), data, search.settings.seed),
    )


def _needed_part(search: SearchResult, dag: Graph, kept: set[str]) -> Graph:
    """What is wanted, with its ancestors. To drop the rest changes no answer about these.

    A shortlist may lack a variable that the whole outline would have had, so then all stay.
    """
    if search.is_shortlist:
        return dag
    needed = {*search.outline.nodes, *search.blanket, *kept}
    for name in reversed(parents_first(dag.nodes, dag.arcs)):
        if name in needed:
            needed |= dag.parents(name)
    return dag.subgraph(needed)


def _bring_in(data: Dataset, search: SearchResult, dag: Graph, extra: set[str]) -> Graph:
    """Join more columns on by score, leaving the arcs among the others as they are."""
    absent = set(permutations(dag.nodes, 2)) - dag.arcs
    known = search.knowledge
    frozen = replace(known, required=dag.arcs, forbidden=known.forbidden | absent)
    settings = search.settings
    rescorer = Rescorer(data, SCORES[settings.score], frozen, settings.seed, events=[])
    return rescorer.rewire(Graph(tuple(sorted({*dag.nodes, *extra})), dag.arcs))
