"""How often an edge or a blanket member comes back when the rows are drawn again.

A row drawn twice is used once, which leaves about 63% of them. Tests and scores take every row for
fresh evidence, so repeats would double G-squared between independent columns, and lend confidence
to edges that are not there.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset, prepare
from bayeslab.errors import whole_number
from bayeslab.model.graph import Arc, Graph, Pair
from bayeslab.options import DEFAULT_BINS
from bayeslab.progress import Progress
from bayeslab.structure.search import learn_structure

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
    n_resamples: int = 50,
    seed: int = 0,
    n_jobs: int | None = None,
    bins: Bins = DEFAULT_BINS,
    missing: str = "available",
    on_progress: Callable[[Progress], bool | None] | None = None,
    **options: Any,
) -> Confidence:
    """Search again on rows drawn with replacement. ``options`` are those of ``learn_structure``.

    ``on_progress`` is called after each resample; if it returns True, those so far are reported.
    """
    data, seed = prepare(table, bins, missing, targets), whole_number("seed", seed, least=0)
    draws = np.random.SeedSequence(seed).spawn(whole_number("n_resamples", n_resamples, least=1))
    searches = (delayed(_search_again)(data, targets, draw, seed, options) for draw in draws)
    edges: Counter[Pair] = Counter()
    arcs: Counter[Arc] = Counter()
    members: Counter[str] = Counter()
    done = 0
    for graph, blanket in Parallel(n_jobs or None, return_as="generator")(searches):
        edges.update(graph.skeleton)
        arcs.update(graph.arcs)
        members.update(blanket)
        done += 1
        if on_progress and on_progress(Progress(f"Resampling {n_resamples} times", done)):
            break

    def shares(counts: Counter[T]) -> dict[T, float]:
        return {key: count / done for key, count in counts.most_common()}

    return Confidence(shares(edges), shares(arcs), shares(members), done)


def _search_again(
    data: Dataset,
    targets: Sequence[str] | None,
    draw: np.random.SeedSequence,
    seed: int,
    options: dict[str, Any],
) -> tuple[Graph, set[str]]:
    rows = np.unique(np.random.default_rng(draw).integers(data.n_rows, size=data.n_rows))
    search = learn_structure(data.with_codes(data.codes[:, rows]), targets, seed=seed, **options)
    return search.graph, search.blanket
