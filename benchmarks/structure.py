"""Whole-network structure learning, ours and the peers', on the same samples.

With ``--pc``, only PC on alarm against pyAgrum's, repeated for a steadier time.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import bayeslab as bl
from bayeslab.evaluation.metrics import f1, structural_hamming_distance
from bayeslab.model.graph import Graph, pair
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
PEERS = [
    "bnlearn_tabu",
    "pybnesian_hill_climbing",
    "pybnesian_pc",
    "andrey_pc",
    "pyagrum_pc",
    "pgmpy_pc",
    "causal_learn_pc",
]


def as_class(job: str, nodes: tuple[str, ...], edges: list[list[str]]) -> Graph:
    arcs = {(a, b) for a, b in edges}
    two_way = {arc for arc in arcs if arc[::-1] in arcs}
    graph = Graph(nodes, frozenset(arcs - two_way), frozenset(pair(*arc) for arc in two_way))
    return graph if job.endswith("_pc") else equivalence_class(graph)


def measure(
    name: str, rows: int, jobs: Sequence[str], repeats: int
) -> dict[str, tuple[float, float, int]]:
    """Seconds, skeleton F1 and SHD for each learner. Ours start from the DataFrame, as theirs do."""
    truth = network(name)
    table = bl.sample(truth, rows)
    table = table.loc[:, table.nunique() > 1]
    found = {}
    for method in ("score", "pc"):
        options = {"method": method, "max_tests": None, "max_tests_per_node": None}
        bl.learn_structure(table.iloc[:, :5], **options)  # loads the compiled code
        seconds, search = timed(lambda o=options: bl.learn_structure(table, **o), repeats)
        found[f"**bayeslab {method}**"] = seconds, search.graph
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "rows.csv", index=False)
        for job in jobs:
            if result := peers.run(job, path, repeats):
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


def main() -> None:
    cases, jobs, repeats = (
        (CASES[1:2], ["pyagrum_pc"], 9) if "--pc" in sys.argv else (CASES, PEERS, 1)
    )
    results = [measure(*case, jobs, repeats) for case in cases]

    def row(job: str) -> list[object]:
        own = [result.get(job) for result in results]
        cells = ["{:.3g} / {:.2f} / {}".format(*r) if r else f"over {peers.PATIENCE}" for r in own]
        total = sum(r[2] for r in own if r)
        return [job.replace("_", " "), *cells, total if all(own) else f"at least {total}"]

    titles = (f"{name} {rows:,}" for name, rows in cases)
    print_table(["Seconds / skeleton F1 / SHD", *titles, "Sum of SHD"], map(row, results[0]))


if __name__ == "__main__":
    main()
