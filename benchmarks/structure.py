"""Whole-network structure learning by score, ours and the peers', on the same samples."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import bayeslab as bl
from bayeslab.model.graph import Graph, pair
from bayeslab.structure.diagnostics.metrics import f1, structural_hamming_distance
from bayeslab.structure.orientation import equivalence_class
from benchmarks import peers
from benchmarks.common import network, print_table, timed

CASES = [
    ("alarm", 5000),
    ("alarm", 20_000),
    ("hepar2", 20_000),
    ("win95pts", 20_000),
    ("andes", 20_000),
]
PEERS = ["bnlearn_tabu", "pybnesian_hill_climbing"]
OURS = "**bayeslab**"
STEADY_FROM, REPEATS = 1.0, 7  # a run of under a second is repeated, and the median taken

Results = dict[str, tuple[float, float, int]]  # by learner: seconds, skeleton F1 and SHD


def as_class(job: str, nodes: tuple[str, ...], edges: list[list[str]]) -> Graph:
    arcs = {(a, b) for a, b in edges}
    two_way = {arc for arc in arcs if arc[::-1] in arcs}
    graph = Graph(nodes, frozenset(arcs - two_way), frozenset(pair(*arc) for arc in two_way))
    return graph if job.endswith("_pc") else equivalence_class(graph)


def measure(name: str, rows: int, method: str, jobs: Sequence[str]) -> Results:
    """Ours start from the DataFrame, as theirs do. A peer that takes too long is left out."""
    truth = network(name)
    table = bl.sample(truth, rows)
    table = table.loc[:, table.nunique() > 1]
    learn = partial(bl.learn_structure, method=method, max_tests=None, max_tests_per_node=None)
    learn(table.iloc[:, :5])  # loads the compiled code
    seconds, search = steadily(lambda: learn(table))
    found = {OURS: (seconds, search.graph)}
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "rows.csv", index=False)
        for job in jobs:
            if result := peers.run(job, path, 1):
                if result["seconds"] < STEADY_FROM:
                    result = peers.run(job, path, REPEATS)
                found[job] = result["seconds"], as_class(job, tuple(table), result["edges"])
    right = equivalence_class(truth.graph)
    return {
        job: (
            seconds,
            f1(graph.skeleton, right.skeleton),
            structural_hamming_distance(graph, right),
        )
        for job, (seconds, graph) in found.items()
    }


def steadily(work: Callable[[], bl.SearchResult]) -> tuple[float, bl.SearchResult]:
    first = timed(work)
    return timed(work, REPEATS) if first[0] < STEADY_FROM else first


def print_results(
    cases: Sequence[tuple[str, int]], results: list[Results], *more_rows: list[object]
) -> None:
    def row(job: str) -> list[object]:
        by_case = [result.get(job) for result in results]
        cells = [
            "{:.3g} / {:.2f} / {}".format(*r) if r else f"over {peers.PATIENCE}" for r in by_case
        ]
        totals = (
            [f"{fmean(r[1] for r in by_case):.3f}", sum(r[2] for r in by_case)]
            if all(by_case)
            else ["", ""]
        )
        return [job.replace("_", " "), *cells, *totals]

    titles = (f"{name} {rows:,}" for name, rows in cases)
    print_table(
        ["Seconds / skeleton F1 / SHD", *titles, "Mean F1", "Sum of SHD"],
        [*map(row, results[0]), *more_rows],
    )


if __name__ == "__main__":
    print_results(CASES, [measure(*case, "score", PEERS) for case in CASES])
