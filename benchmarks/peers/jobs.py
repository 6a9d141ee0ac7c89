"""What each Python peer is asked to do. Prints one line of JSON. Reading the input is not timed.

A structure job gives its edges as [from, to]; an undirected one comes once in each direction.
"""

import json
import statistics
import sys
import time

import pandas as pd

ALPHA = 0.01


def both_ways(edges):
    return [arc for a, b in edges for arc in ((a, b), (b, a))]


def codes(table):
    return table.apply(lambda column: column.cat.codes).to_numpy(int)


def pyagrum_pc(table):
    import pyagrum

    learner = pyagrum.BNLearner(table)
    learner.setNumberOfThreads(1)
    learner.usePC()
    learner.useG2Test()
    learner.setPCAlpha(ALPHA)

    def work():
        graph, name = learner.learnPDAG(), learner.nameFromId
        return [(name(a), name(b)) for a, b in (*graph.arcs(), *both_ways(graph.edges()))]

    return work


def pybnesian_pc(table):
    from pybnesian import PC, MutualInformation

    def work():
        graph = PC().estimate(MutualInformation(table), alpha=ALPHA)
        return [*graph.arcs(), *both_ways(graph.edges())]

    return work


def pybnesian_hill_climbing(table):
    from pybnesian import DiscreteBNType, hc

    return lambda: hc(table, bn_type=DiscreteBNType(), score="bic", operators=["arcs"]).arcs()


def andrey_pc(table):
    import andrey

    def work():
        marks = andrey.pc(codes(table), alpha=ALPHA, indep_test="gsq").structure.to_numpy()
        ends = zip(*marks.nonzero(), strict=True)
        return [tuple(table.columns[[a, b]]) for a, b in ends if marks[a, b] <= marks[b, a]]

    return work


def pgmpy_pc(table):
    from pgmpy.causal_discovery import PC

    def work():
        options = {"ci_test": "g_sq", "significance_level": ALPHA, "show_progress": False}
        return list(
            PC(variant="stable", n_jobs=1, **options)
            .fit(pd.DataFrame(codes(table), columns=table.columns))
            .causal_graph_.edges()
        )

    return work


def causal_learn_pc(table):
    from causallearn.search.ConstraintBased.PC import pc

    def work():
        marks = pc(codes(table), ALPHA, "gsq", show_progress=False).G.graph
        ends = zip(*marks.nonzero(), strict=True)
        return [tuple(table.columns[[a, b]]) for a, b in ends if marks[a, b] <= marks[b, a]]

    return work


def learn(job, path, repeats):
    pd.options.future.infer_string = False  # pybnesian cannot read pandas's newer strings
    table, times = pd.read_csv(path, dtype="category", keep_default_na=False), []
    for _ in range(int(repeats)):
        work = globals()[job](table)
        start = time.perf_counter()
        edges = work()
        times.append(time.perf_counter() - start)
    return {"seconds": statistics.median(times), "edges": edges}


if __name__ == "__main__":
    print(json.dumps(learn(*sys.argv[1:])))
