import numpy as np
import pytest
from scipy.stats import chisquare

import bayeslab as bl
from tests.reference import SHOP, joint, yes_no


def test_rows_follow_the_joint_distribution():
    expected = joint(SHOP).set_index(list(SHOP.nodes))["p"] * 50_000
    seen = bl.sample(SHOP, 50_000, seed=1).value_counts().reindex(expected.index)
    assert chisquare(seen, expected).pvalue > 0.01


def test_the_seed_decides_the_rows():
    assert bl.sample(SHOP, 100, seed=3).equals(bl.sample(SHOP, 100, seed=3))
    assert not bl.sample(SHOP, 100, seed=3).equals(bl.sample(SHOP, 100, seed=4))


def test_a_state_never_drawn_keeps_its_name_and_an_interval():
    answer = bl.estimate(yes_no(A=([], 0.0001)), "A", n_samples=200)
    assert answer.posterior.to_dict() == pytest.approx({"y": 0, "n": 1})
    assert answer.interval.loc["y", "high"] > 0.0001


def test_standard_errors_match_the_spread_over_seeds(asia):
    given = {"xray": "yes", "dysp": "yes"}
    runs = [bl.estimate(asia, "lung", given, n_samples=3000, seed=seed) for seed in range(200)]
    estimates = [run.posterior["yes"] for run in runs]
    assert np.mean(estimates) == pytest.approx(bl.query(asia, "lung", given)["yes"], abs=0.005)
    assert np.mean([run.standard_error["yes"] for run in runs]) == pytest.approx(
        np.std(estimates), rel=0.15
    )


def test_a_few_heavy_samples_raise_a_warning():
    network = yes_no(Cause=([], 0.002), Sign=(["Cause"], [0.9, 0.00001]))
    with pytest.warns(bl.BayesLabWarning, match="samples count for only"):
        bl.query(network, "Cause", {"Sign": "y"}, method="likelihood_weighting")
