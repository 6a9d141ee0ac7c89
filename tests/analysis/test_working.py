from itertools import permutations

import pytest

import bayeslab as bl
from bayeslab import lessons
from bayeslab.inference.scenario import Scenario
from tests.reference import enumerated, random_case, random_evidence, weighted_worlds


def question(seed):
    network, _ = random_case(seed, most_nodes=7)
    return network, list(network.nodes)[seed % len(network.nodes)], random_evidence(network, seed)


@pytest.mark.parametrize("seed", range(20))
def test_every_order_of_summing_gives_the_enumerated_posterior(seed):
    network, name, evidence = question(seed)
    right = enumerated(weighted_worlds(network, **evidence), [name]).tolist()
    hidden = lessons.worked_elimination(network, name, **evidence).order
    for first in list(permutations(hidden))[::-7][:3] + [hidden[-1:]]:  # noqa: RUF005
        worked = lessons.worked_elimination(network, name, **evidence, first=first)
        assert worked.order[: len(first)] == list(first)
        assert worked.last.loc["posterior"].tolist() == pytest.approx(right)
        chance = bl.evidence_probability(network, **evidence)
        assert worked.last.loc["product"].sum() == pytest.approx(chance)
        for step in worked.steps:
            sums = step.table["product"].to_numpy().reshape(len(step.result), -1).sum(axis=1)
            assert step.with_sums()["sum"].dropna().tolist() == pytest.approx(sums)


@pytest.mark.parametrize("seed", range(10))
def test_the_naive_product_and_the_samples_are_the_librarys(seed):
    network, name, evidence = question(seed)
    table = bl.compare_posteriors(network, [name], samplers=(), **evidence).table
    naive = table.loc[table["method"] == "naive_bayes", "probability"].tolist()
    if naive:
        worked = lessons.worked_naive_bayes(network, name, **evidence)
        assert worked.loc["posterior"].tolist() == pytest.approx(naive)
    for method in ("rejection", "likelihood_weighting"):
        options = {"method": method, "seed": seed, **evidence}
        samples, weights = lessons.worked_samples(network, name, n_samples=5000, **options)
        shares = weights.groupby(samples[name], observed=False).sum() / weights.sum()
        estimate = bl.estimate(network, name, n_samples=5000, **options)
        assert shares.tolist() == pytest.approx(estimate.posterior.tolist())
        few, their_weights = lessons.worked_samples(network, name, n_samples=7, **options)
        assert few.equals(samples[:7])
        assert their_weights.equals(weights[:7])


def test_a_poor_order_costs_more_and_a_hopeless_one_is_refused():
    def star(n):
        leaves = [bl.define(f"x{i}", ["a", "b"], given=["hub"]) for i in range(n)]
        seen = [bl.define(f"y{i}", ["a", "b"], given=[f"x{i}"]) for i in range(n)]
        return bl.build_network(bl.define("hub", ["a", "b"]), *leaves, *seen)

    given = {"y1": "a", "y2": "a"}
    assert lessons.worked_elimination(star(3), "x0", given).cost == 4 + 4 + 4
    assert lessons.worked_elimination(star(3), "x0", given, first=["hub"]).cost == 16 + 8 + 4
    with pytest.raises(bl.TooLargeError, match="'hub' takes a table of 16,384 rows"):
        lessons.worked_elimination(star(13), "x0", {f"y{i}": "a" for i in range(13)}, first=["hub"])


def test_shift_clicks_gather_states(alarm):
    pressure = alarm.nodes["BP"].variable
    low = Scenario().toggled(pressure, "LOW")
    either = low.toggled(pressure, "HIGH")
    assert low == Scenario({"BP": "LOW"})
    assert either.labels(alarm) == {"BP": "BP = LOW or HIGH"}
    assert either.toggled(pressure, "LOW") == Scenario({"BP": "HIGH"})
    assert either.toggled(pressure, "NORMAL") == Scenario()


def test_each_alone_and_the_combination_by_hand():
    ways = lessons.alone_and_together([40, 32, 0, 28])
    assert ways["alone"].states == {"flu": "yes", "pneumonia": "no"}
    assert ways["alone"][1:] == pytest.approx((0.32, (0.60 + 0.72) / 2))
    assert ways["together"].states == {"flu": "no", "pneumonia": "no"}
    assert ways["together"][1:] == pytest.approx((0.40, (0.40 + 0.72) / 2))


def test_the_three_classifiers_have_their_shapes_and_come_near_the_best_possible():
    garden = bl.load_sample("garden").network()
    targets = ["damp_soil", "weeds", "slugs"]
    models = lessons.three_classifiers(garden, targets, 3000)
    features = [name for name in garden.nodes if name not in targets]
    best_possible = enumerated(weighted_worlds(garden), features + targets).groupby(features).max()
    assert models["GMBNC"].all_right == pytest.approx(best_possible.sum(), abs=0.02)
    assert models["Naive Bayes"].graph.arcs == {(t, f) for t in targets for f in features}
    assert not any(a in features and b in targets for a, b in models["MBC"].graph.arcs)
    assert models["GMBNC"].graph.skeleton == garden.graph.skeleton


@pytest.mark.parametrize(
    ("rain", "worth"), [(0.1, 0), (0.4, 0.4 * 0.8 * 60 - 0.6 * 0.2 * 40), (0.9, 0)]
)
def test_what_a_forecast_is_worth_by_hand(rain, worth):
    blind = bl.solve(lessons.party(rain)).expected_utility
    assert blind == pytest.approx(max(60, 100 * (1 - rain)))
    informed = bl.solve(lessons.party(rain, 0.8)).expected_utility
    assert informed - blind == pytest.approx(worth, abs=1e-9)


def test_the_three_searches_part_ways_in_the_garden():
    garden = bl.load_sample("garden")
    race = bl.race(garden.table(), garden.targets, methods=["ipc", "dos", "las"])
    for pair in (("ipc", "dos"), ("ipc", "las"), ("dos", "las")):
        one, other = race.parting(*pair).choices
        assert one.test != other.test
