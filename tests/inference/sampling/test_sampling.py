import contextlib

import numpy as np
import pytest
from scipy.stats import chisquare

import bayeslab as bl
from bayeslab.inference.queries import SAMPLERS
from bayeslab.inference.scenario import Scenario
from bayeslab.views.graphs.beliefs import beliefs_in
from tests.reference import SHOP, joint, random_case, random_evidence, yes_no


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


@pytest.mark.parametrize("method", SAMPLERS)
def test_intervals_cover_the_exact_value_for_every_kind_of_evidence(method):
    covered = []
    for seed in range(150):
        network, (name, *_) = random_case(seed, most_nodes=7)
        evidence = random_evidence(network, seed)
        exact = bl.query(network, name, **evidence).iloc[0]
        with contextlib.suppress(bl.BayesLabError):
            answer = bl.estimate(network, name, method=method, seed=seed, **evidence)
            if not answer.warnings and 0 < exact < 1:
                covered.append(
                    answer.interval["low"].iloc[0] <= exact <= answer.interval["high"].iloc[0]
                )
    assert len(covered) > 60
    assert np.mean(covered) > 0.89


@pytest.mark.parametrize("method", SAMPLERS)
def test_standard_errors_match_the_spread_over_seeds(method):
    runs = [
        bl.estimate(SHOP, "Season", {"Sale": "y"}, method=method, n_samples=2000, seed=s)
        for s in range(150)
    ]
    estimates = [run.posterior["y"] for run in runs]
    assert np.mean(estimates) == pytest.approx(
        bl.query(SHOP, "Season", {"Sale": "y"})["y"], abs=0.005
    )
    assert np.mean([run.standard_error["y"] for run in runs]) == pytest.approx(
        np.std(estimates), rel=0.2
    )


@pytest.mark.parametrize("method", SAMPLERS)
def test_the_path_closes_in_on_the_estimate(method):
    answer = bl.estimate(SHOP, "Season", {"Sale": "y"}, method=method)
    path = answer.path[answer.path["state"] == "y"]
    assert (path["samples"].iloc[-1], path["probability"].iloc[-1]) == (
        10_000,
        answer.posterior["y"],
    )
    widths = (path["high"] - path["low"]).to_numpy()
    assert widths[-1] < widths[0] / 5


def test_a_few_heavy_samples_raise_a_warning():
    network = yes_no(Cause=([], 0.002), Sign=(["Cause"], [0.9, 0.00001]))
    with pytest.warns(bl.BayesLabWarning, match="samples count for only"):
        bl.query(network, "Cause", {"Sign": "y"}, method="likelihood_weighting")


def test_a_cause_too_rare_to_be_met_is_not_missed_in_silence():
    network = yes_no(Cause=([], 1e-7), Copy=(["Cause"], [1, 0]), Sign=(["Copy"], [0.9, 1e-8]))
    weighted = bl.estimate(network, "Cause", {"Sign": "y"})
    assert (weighted.posterior["y"], round(weighted.effective_size)) == (0, 10_000)
    assert "too rare for these samples" in weighted.warnings[0]
    adaptive = bl.estimate(network, "Cause", {"Sign": "y"}, method="adaptive")
    assert (adaptive.posterior["y"], adaptive.warnings) == (pytest.approx(0.9, abs=0.02), ())
    with pytest.raises(bl.BayesLabError, match="possible but unlikely"):
        bl.query(network, "Cause", {"Sign": "y"}, method="rejection")


def test_gibbs_says_when_a_deterministic_table_traps_it(asia):
    for seed in range(10):
        answer = bl.estimate(asia, "lung", {"dysp": "no"}, method="gibbs", seed=seed)
        assert "deterministic table of 'either'" in answer.warnings[0]


def test_gibbs_says_when_its_chains_disagree():
    sticky = yes_no(A=([], 0.5), B=(["A"], [1 - 1e-7, 1e-7]))
    assert "chains disagree" in bl.estimate(sticky, "B", method="gibbs").warnings[0]


def test_a_network_too_large_to_be_exact_can_be_sampled():
    network = bl.random_network(150, 560, max_states=5)
    root, leaf = network.order[0], network.order[-1]
    beliefs, label = beliefs_in(network, Scenario({root: "s0"}))
    assert label.startswith("Sampled")
    assert beliefs[leaf] == pytest.approx(
        bl.query(network, leaf, {root: "s0"}, method="rejection", n_samples=10**5), abs=0.03
    )
