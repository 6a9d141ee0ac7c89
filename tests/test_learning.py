import numpy as np
import pandas as pd
import pytest

import bayeslab as bl
from bayeslab.samples import samples


@pytest.mark.parametrize("name", samples())
def test_every_sample_gives_a_network_of_its_targets_and_their_blanket(name):
    sample = bl.load_sample(name)
    table = sample.table()
    network = bl.learn_network(table, sample.targets)
    blanket = network.graph.blanket(sample.targets)
    assert blanket
    assert set(network.nodes) == {*sample.targets, *blanket}
    assert set(network.left_out) == set(table) - set(network.nodes)
    assert sample.credit


def test_the_learned_posterior_is_near_the_true_one():
    truth = bl.load_sample("commute").network()
    network = bl.learn_network(bl.sample(truth, 50_000), ["traffic"])
    given = {"late": "yes", "overslept": "no"}
    np.testing.assert_allclose(
        bl.query(network, "traffic", given), bl.query(truth, "traffic", given), atol=0.01
    )


@pytest.mark.parametrize("refine", [True, False])
def test_a_left_out_column_is_an_error_until_it_is_kept(commute, refine):
    network = bl.learn_network(commute, ["traffic"], refine=refine)
    with pytest.raises(bl.BayesLabError, match=r"keep=\['umbrella'\]"):
        bl.query(network, "traffic", {"umbrella": "yes"})
    wider = bl.learn_network(commute, ["traffic"], refine=refine, keep=["umbrella"])
    assert wider.arcs > network.arcs
    frequency = (commute[commute["umbrella"] == "yes"]["traffic"] == "heavy").mean()
    assert bl.query(wider, "traffic", {"umbrella": "yes"})["heavy"] == pytest.approx(
        frequency, abs=0.03
    )


def test_a_global_network_keeps_a_lone_column_and_marks_a_chosen_direction():
    random = np.random.default_rng(0)
    a, coin = random.integers(2, size=(2, 500))
    network = bl.learn_network(
        pd.DataFrame({"a": a, "b": a ^ (random.random(500) < 0.1), "coin": coin})
    )
    assert set(network.nodes) == {"a", "b", "coin"}
    assert network.chosen_arcs == network.arcs == {("a", "b")}
