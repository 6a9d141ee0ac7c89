"""How often an edge or a blanket member comes back when the rows are drawn again.

A row drawn twice is used once, which leaves about 63% of them. Tests and scores take every row for
fresh evidence, so repeats would double G-squared between independent columns, and lend confidence
to edges that are not there.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset
from bayeslab.data.encoding import as_in_a_project, searchable
from bayeslab.data.weights import Weighting, Weights
from bayeslab.errors import whole_number
from bayeslab.model.graph import Arc, Graph, Pair
from bayeslab.options import (
    DEFAULT_ALPHA,
    DEFAULT_DETAIL,
    DEFAULT_MAX_TESTS,
    DEFAULT_MAX_TESTS_PER_NODE,
    DEFAULT_METHOD,
    DEFAULT_MISSING,
    DEFAULT_RESAMPLES,
    DEFAULT_SCORE,
    DEFAULT_SEED,
    DEFAULT_WEIGHT_KIND,
    Detail,
    Method,
    Missing,
    ScoreName,
    WeightKind,
)
from bayeslab.progress import OnProgress, Progress
from bayeslab.structure.knowledge import checked_knowledge
from bayeslab.structure.result import SearchResult
from bayeslab.structure.search import run_search
from bayeslab.structure.settings import SearchSettings

T = TypeVar("T")


@dataclass(frozen=True)
class Confidence:
    """The share of resamples in which each was found. What never was is absent."""

    edges: dict[Pair, float]
    arcs: dict[Arc, float]
    blanket: dict[str, float]
    n_resamples: int


def bootstrap(
    table: pd.DataFrame | Dataset,
    targets: Sequence[str] | None = None,
    *,
    n_resamples: int = DEFAULT_RESAMPLES,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
    bins: Bins | None = None,
    missing: Missing = DEFAULT_MISSING,
    method: Method = DEFAULT_METHOD,
    refine: bool = True,
    detail: Detail = DEFAULT_DETAIL,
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
) -> Confidence:
    """Search again and again on rows drawn with replacement.

    Parameters
    ----------
    table, targets, bins, missing, method, refine, detail, alpha, confirm, score
        As in ``learn_structure``. The defaults are those of ``Project``, so that the confidence is
        about the network that the app shows.
    required, forbidden, tiers, max_order, max_tests, max_tests_per_node
        Likewise.
    n_resamples
        How many times to search.
    seed
        The same seed draws the same rows.
    n_jobs
        The number of processes, as in joblib. It does not change the result.
    on_progress
        Called after each resample. If it returns True, those so far are reported.
    weights, weight_kind
        As in ``encode_table``.

    Returns
    -------
    Confidence
        The share of the resamples in which each edge, arc and blanket member was found.

    Raises
    ------
    BayesLabError
        If a column or an option is unknown.

    Examples
    --------
    >>> import bayeslab as bl
    >>> confidence = bl.bootstrap(bl.load_sample("commute").table(), ["traffic"], n_resamples=10)
    >>> confidence.blanket["rain"]
    1.0
    """
    data = searchable(
        as_in_a_project(table, targets, bins, missing, Weighting(weights, weight_kind))
    )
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
        direction_resamples=0,
    )
    search = partial(
        run_search,
        targets=data.require(targets, "target"),
        settings=settings,
        knowledge=checked_knowledge(data.variables, data.require, required, forbidden, tiers),
    )
    draws = np.random.SeedSequence(settings.seed).spawn(
        whole_number("n_resamples", n_resamples, least=1)
    )
    work = (delayed(_search_again)(search, data, draw) for draw in draws)
    edges: Counter[Pair] = Counter()
    arcs: Counter[Arc] = Counter()
    members: Counter[str] = Counter()
    done = 0
    for graph, blanket in Parallel(n_jobs or None, return_as="generator")(work):
        edges.update(graph.skeleton)
        arcs.update(graph.arcs)
        members.update(blanket)
        done += 1
        if on_progress and on_progress(Progress("Searching on resampled rows", done, n_resamples)):
            break

    def shares(counts: Counter[T]) -> dict[T, float]:
        return {key: count / done for key, count in counts.most_common()}

    return Confidence(shares(edges), shares(arcs), shares(members), done)


def _search_again(
    search: Callable[[Dataset], SearchResult], data: Dataset, draw: np.random.SeedSequence
) -> tuple[Graph, set[str]]:
    found = search(data.resampled(np.random.default_rng(draw)))
    return found.graph, found.blanket
