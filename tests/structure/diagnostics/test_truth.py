import networkx as nx
import pytest

import bayeslab as bl
from bayeslab.structure.diagnostics.truth import sampled_dataset
from bayeslab.structure.events import Verdict
from tests.reference import digraph, random_case


@pytest.mark.parametrize("method", ["las", "pc"])
def test_d_separation_makes_the_mistakes_vanish(method):
    for seed in range(60):
        network, targets = random_case(seed)
        search = bl.learn_structure(network, targets[: seed % 3], method=method, confirm=True)
        judgement = bl.judge(search, network)
        assert (judgement.mistakes, judgement.blanket_f1) == ([], 1), seed


def test_each_mistake_is_traced_to_a_test_that_is_really_wrong():
    mistakes = []
    for seed in range(25):
        network, _ = random_case(seed)
        search = bl.learn_structure(sampled_dataset(network, 500), method="pc", alpha=0.1)
        judgement, graph = bl.judge(search, network), digraph(network)
        found, true = search.graph.skeleton, network.graph.skeleton
        counts = judgement.counts
        assert (counts["extra"], counts["missing"]) == (len(found - true), len(true - found))
        assert counts["reversed"] == len({arc[::-1] for arc in search.arcs} & network.arcs)
        mistakes += judgement.mistakes
        for edge in judgement.mistakes:
            if test := edge.culprit:
                separated = nx.is_d_separator(graph, test.x, test.y, set(test.given))
                assert separated != (test.verdict is Verdict.INDEPENDENT)
            if edge.status == "missing":
                assert {test.x, test.y} == {edge.a, edge.b}
    assert {edge.status for edge in mistakes} == {"extra", "missing", "reversed", "undecided"}
    assert all(edge.culprit for edge in mistakes)
