"""Several searches on the same data, measured on one clock of tests."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset, prepare
from bayeslab.errors import distinct_names
from bayeslab.model.graph import Pair, pair
from bayeslab.model.network import Network
from bayeslab.options import DEFAULT_BINS
from bayeslab.structure.events import Opened, Removed, Tested, Verdict
from bayeslab.structure.result import SearchResult
from bayeslab.structure.search import learn_structure

RUNNERS = ("pc", "ipc", "dos", "las", "guided")


@dataclass(frozen=True, eq=False)
class Race:
    searches: dict[str, SearchResult]
    seconds: dict[str, float]

    def table(self) -> pd.DataFrame:
        """A row for each method: its tests, their cost, the floor of that cost, and the time."""
        rows = {
            method: {
                "tests": search.n_tests,
                "cost": search.cost,
                "floor": floor_cost(search),
                "seconds": self.seconds[method],
                "blanket": len(search.blanket),
                "complete": search.complete,
            }
            for method, search in self.searches.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")

    def course(self) -> pd.DataFrame:
        """The edges that stand, against the tests spent, at every change and at the finish."""
        rows = []
        for method, search in self.searches.items():
            tests, edges = 0, set[Pair]()
            for event in search.trace:
                if isinstance(event, Tested):
                    tests += 1
                    continue
                if isinstance(event, Opened):
                    edges.update(pair(event.node, other) for other in event.others)
                elif isinstance(event, Removed):
                    edges.discard(pair(event.x, event.y))
                rows.append((method, tests, len(edges)))
        course = pd.DataFrame(rows, columns=["method", "tests", "edges"])
        return course.drop_duplicates(["method", "tests"], keep="last", ignore_index=True)


def race(
    table: pd.DataFrame | Dataset | Network,
    targets: Sequence[str] | None = None,
    *,
    methods: Sequence[str] = RUNNERS,
    bins: Bins = DEFAULT_BINS,
    missing: str = "available",
    **options: Any,
) -> Race:
    """Run each method with the same ``options``, which are those of ``learn_structure``."""
    data = table if isinstance(table, Network) else prepare(table, bins, missing, targets)
    learn_structure(data, targets, max_tests=1)  # so that the first runner does not pay to set up
    searches, seconds = {}, {}
    for method in distinct_names(methods):
        start = time.perf_counter()
        searches[method] = learn_structure(data, targets, method=method, **options)
        seconds[method] = time.perf_counter() - start
    return Race(searches, seconds)


def floor_cost(search: SearchResult) -> int:
    """The cost of those of a search's tests that no ordering could have avoided.

    They are the marginal tests, the one that removed each other edge, the tests for colliders, and
    for each kept edge every set of the neighbours that were kept too.
    """
    removed = {pair(event.x, event.y) for event in search.trace.of_type(Removed)}
    kept, searched = defaultdict(set), set()
    for node, others, _ in search.trace.of_type(Opened):
        searched.add(node)
        for other in others:
            if pair(node, other) not in removed:
                kept[node].add(other)
                kept[other].add(node)

    cost, separated = 0, set()
    for test in search.trace.of_type(Tested):
        x, y, given = test.x, test.y, test.given
        if test.verdict is Verdict.INDEPENDENT:
            separated.add(pair(x, y))
        among_kept = y in kept[x] and any(kept[end].issuperset(given) for end in {x, y} & searched)
        if not given or pair(x, y) in separated or among_kept:
            cost += 2 + len(given)
    return cost
