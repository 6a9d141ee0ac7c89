import pytest

import bayeslab as bl
from tests.reference import random_case, true_blanket


@pytest.mark.parametrize("method", ["iamb", "pcmb", "ipc_mb"])
def test_each_finds_every_targets_true_blanket(method):
    for seed in range(150):
        network, targets = random_case(seed, most_nodes=10)
        search = bl.learn_structure(network, targets, method=method)
        for target in targets:
            assert search.blanket_of(target) == true_blanket(network, [target]), seed
        assert search.trace.replay() == search.graph, seed


def test_sharing_removed_edges_saves_tests(alarm):
    data, targets = bl.encode_table(bl.sample(alarm, 5000)), ["HR", "CO", "BP"]
    costs = bl.race(data, targets, methods=["ipc", "ipc_mb"]).table()["cost"]
    assert costs["ipc"] < costs["ipc_mb"]


def test_a_blanket_learner_needs_a_target(commute):
    with pytest.raises(bl.BayesLabError, match="IAMB finds a target's blanket"):
        bl.learn_structure(commute, method="iamb")
