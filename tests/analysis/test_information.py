import numpy as np
import pytest
from scipy.stats import entropy

import bayeslab as bl
from tests.reference import SHOP, enumerated, random_case, random_evidence, weighted_worlds


@pytest.mark.parametrize("seed", range(25))
def test_gains_and_reach_agree_with_enumeration(seed):
    network, targets = random_case(seed, most_nodes=6)
    evidence = random_evidence(network, seed)
    worlds = weighted_worlds(network, **evidence)

    def bits(*names):
        return entropy(enumerated(worlds, list(names)), base=2)

    gains = bl.information_gains(network, targets, **evidence)
    assert gains.sum(axis=1).round(9).is_monotonic_decreasing
    for target in targets:
        connected = bl.can_tell_about(network, target, **evidence)
        for name, gain in gains[target].items():
            assert gain == pytest.approx(bits(name) + bits(target) - bits(name, target), abs=1e-9)
            if target not in evidence["given"] | evidence["do"]:
                assert (gain > 1e-13) == (name in connected)

    before, after = bl.marginals(network), bl.marginals(network, **evidence)
    moved = {name for name in before if np.abs(before[name] - after[name]).max() > 1e-12}
    assert moved == bl.within_reach(network, **evidence)


def test_an_intervention_rests_on_the_chosen_arcs_at_its_variable():
    network = bl.Network(SHOP.nodes.values(), chosen_arcs=[("Season", "Ad"), ("Season", "Stock")])
    assert bl.undecided_directions(network, {"Ad": "y"}) == [("Season", "Ad")]
    assert bl.undecided_directions(network, {"Sale": "y"}) == []
