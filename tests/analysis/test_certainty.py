import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import bayeslab as bl
from tests.reference import SHOP


def test_the_interval_of_one_row_is_the_beta_distributions():
    table = pd.DataFrame({"x": list("a" * 10 + "b" * 30), "y": list("p" * 7 + "q" * 33)})
    network = bl.fit_network(table, [("x", "y")], estimator="laplace")
    interval = bl.credible_intervals(network, ["y"], {"x": "a"}, n_draws=4000)["y"]
    assert interval.loc["p"].tolist() == pytest.approx(beta.interval(0.95, 8, 4), abs=0.015)


def test_intervals_hold_the_truth_about_as_often_as_they_say():
    truth, held = bl.query(SHOP, "Season", {"Sale": "y"})["y"], []
    for seed in range(100):
        network = bl.fit_network(bl.sample(SHOP, 300, seed=seed), SHOP.arcs)
        low, high = bl.credible_intervals(network, ["Season"], {"Sale": "y"})["Season"].loc["y"]
        held.append(low <= truth <= high)
    assert 0.88 <= np.mean(held) < 1


def test_an_unseen_row_is_named_only_where_it_bears_on_the_answer():
    rows = [("a", "u", "p")] * 20 + [("a", "v", "q")] * 20 + [("b", "u", "q")] * 20
    network = bl.fit_network(pd.DataFrame(rows, columns=list("xzy")), [("x", "y"), ("z", "y")])
    [unseen] = bl.unseen_rows(network, ["y"], {"x": "b", "z": "v"})
    assert (unseen.variable, unseen.share, unseen.likeliest) == ("y", 1, {"x": "b", "z": "v"})
    assert bl.unseen_rows(network, ["y"], {"x": "a"}) == []
    assert bl.unseen_rows(network, ["z"], {"x": "b"}) == []


def test_a_network_without_counts_has_no_intervals():
    with pytest.raises(bl.BayesLabError, match="no counts"):
        bl.credible_intervals(SHOP, ["Sale"])
