"""From a table to a network in one call: bin, search, refine, fit."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import pandas as pd

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset, as_dataset, prepare
from bayeslab.errors import TooLargeError, choose, warn
from bayeslab.model.graph import Graph, pair
from bayeslab.model.network import MAX_TABLE_CELLS, Network
from bayeslab.options import DEFAULT_BINS
from bayeslab.parameters import ESTIMATORS, fit_nodes
from bayeslab.structure.constraint.skeleton import Limits
from bayeslab.structure.events import Halted
from bayeslab.structure.orientation import complete, equivalence_class
from bayeslab.structure.result import SearchResult
from bayeslab.structure.score.refinement import Rescorer
from bayeslab.structure.search import learn_structure


def learn_network(
    table: pd.DataFrame | Dataset,
    targets: Sequence[str] | None = None,
    *,
    refine: bool = True,
    keep: Sequence[str] = (),
    estimator: str = "shrinkage",
    strength: float = 1.0,
    em: bool = False,
    bins: Bins = DEFAULT_BINS,
    missing: str = "available",
    **search_options: Any,
) -> Network:
    """Learn the network over the targets and their blanket, or over every column.

    ``keep`` names columns to include even if the search leaves them out. ``estimator``,
    ``strength`` and ``em`` are as in ``fit_network``, and all other options as in ``learn_structure``.
    """
    choose("estimator", estimator, ESTIMATORS)
    data = prepare(table, bins, missing, targets)
    data.require(keep, "column to keep")
    search = learn_structure(data, targets, refine=refine, **search_options)
    return fit_search(data, search, keep=keep, estimator=estimator, strength=strength, em=em)


def fit_search(
    table: pd.DataFrame | Dataset,
    search: SearchResult,
    *,
    keep: Sequence[str] = (),
    estimator: str = "shrinkage",
    strength: float = 1.0,
    em: bool = False,
) -> Network:
    """Turn a search's graph into a network: direct its open edges, add ``keep``, fit the tables.

    If the search had other ``bins`` or ``missing`` than the defaults, pass ``encode_table``'s result.
    """
    data, n_edges = as_dataset(table), len(search.graph.skeleton)
    data.require(search.graph.nodes, "searched variable")
    if n_edges > math.log2(MAX_TABLE_CELLS) * len(search.graph.nodes):
        raise TooLargeError(
            f"The search left {n_edges:,} edges, too many for any network's tables to hold. Let it "
            "run to the end, or give it targets.",
            n_edges,
        )
    if untestable := search.untestable:
        warn(
            f"{len(untestable):,} of the edges stand only because there were too few rows to test them."
        )
    is_stopped = any(halt.reason == "stopped" for halt in search.trace.of_type(Halted))
    if is_stopped or not (search.complete or search.is_rescored):
        warn("The search was cut short, so it may have kept edges that more tests would remove.")
    dag, open_edges = complete(search.graph), search.undirected
    if extra := set(data.require(keep, "column to keep")) - set(dag.nodes):
        dag = _bring_in(data, search, dag, extra)
        open_edges |= {e for e in equivalence_class(dag, search.knowledge).undirected if e & extra}
    parents = {name: sorted(dag.parents(name)) for name in dag.nodes}
    return Network(
        fit_nodes(data, parents, estimator, strength, em),
        targets=search.targets,
        left_out=sorted({*data.variables, *data.set_aside} - set(dag.nodes)),
        chosen_arcs=[arc for arc in dag.arcs if pair(*arc) in open_edges],
    )


def _bring_in(data: Dataset, search: SearchResult, dag: Graph, extra: set[str]) -> Graph:
    """Join more columns on by score, leaving the arcs among the others as they are."""
    absent = set(permutations(dag.nodes, 2)) - dag.arcs
    known = search.knowledge
    frozen = replace(known, required=dag.arcs, forbidden=known.forbidden | absent)
    rescorer = Rescorer(data, "bdeu", frozen, Limits(), seed=0, events=[])
    return rescorer.rewire(Graph(tuple(sorted({*dag.nodes, *extra})), dag.arcs))
