"""The cost and quality of each search, beside the savings that the thesis claims."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import bayeslab as bl
from bayeslab.structure.diagnostics.metrics import f1
from bayeslab.structure.diagnostics.race import floor_cost
from bayeslab.structure.methods import METHODS
from benchmarks.common import network, print_table

DRAWS, ROWS, TARGETS = 20, 20_000, 3
RUNNERS = ["pc", "ipc", "dos", "las", "guided", "ipc_mb", "pcmb", "iamb"]
RATIOS = [
    ("ipc", "pc"),
    ("dos", "ipc"),
    ("las", "dos"),
    ("las", "ipc"),
    ("guided", "ipc"),
    ("floor", "ipc"),
    ("dos", "ipc_mb"),
]
CASES: dict[str, Callable[[int], bl.Network]] = {
    "alarm": lambda seed: network("alarm"),
    "100 nodes, 100 arcs": lambda seed: bl.random_network(100, 100, seed=seed),
    "100 nodes, 130 arcs": lambda seed: bl.random_network(100, 130, seed=seed),
    "100 nodes, 200 arcs": lambda seed: bl.random_network(100, 200, seed=seed),
}


def measure(truth_for: Callable[[int], bl.Network]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Cost and blanket F1, with a row for each draw and a column for each method."""
    costs, scores = [], []
    for seed in range(DRAWS):
        truth = truth_for(seed)
        targets = np.random.default_rng(seed).choice(sorted(truth.nodes), TARGETS, replace=False)
        rows = bl.encode_table(bl.sample(truth, ROWS, seed=seed))
        targets = [name for name in targets.tolist() if name in rows.variables]
        searches = bl.race(
            rows, targets, methods=RUNNERS, seed=seed, max_tests=None, max_tests_per_node=None
        ).searches
        costs.append(
            {m: s.cost for m, s in searches.items()} | {"floor": floor_cost(searches["ipc"])}
        )
        scores.append({m: f1(s.blanket, truth.graph.blanket(targets)) for m, s in searches.items()})
    return pd.DataFrame(costs), pd.DataFrame(scores)


def main() -> None:
    results = [measure(case) for case in CASES.values()]
    names = {name: method.label for name, method in METHODS.items()} | {"floor": "The floor"}

    def ratio(costs: pd.DataFrame, a: str, b: str) -> str:
        return f"{costs[a].sum() / costs[b].sum():.0%} ± {100 * (costs[a] / costs[b]).std():.0f}"

    print_table(
        ["Cost of", *CASES],
        ([f"{names[a]} / {names[b]}", *(ratio(c, a, b) for c, _ in results)] for a, b in RATIOS),
    )
    print_table(
        ["Mean cost; blanket F1", *CASES],
        (
            [
                names[m],
                *(f"{c[m].mean():,.0f}; {s[m].mean():.3f} ± {s[m].std():.2f}" for c, s in results),
            ]
            for m in RUNNERS
        ),
    )


if __name__ == "__main__":
    main()
