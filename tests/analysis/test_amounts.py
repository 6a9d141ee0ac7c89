import pytest

import bayeslab as bl
from tests.reference import outside_data


def test_without_evidence_it_is_the_columns_mean_and_spread_also_once_saved(tmp_path):
    table = bl.load_sample("penguins").table()
    bl.write_network(
        bl.fit_network(table, [], estimator="maximum_likelihood"), tmp_path / "net.json"
    )
    amount = bl.expected_value(bl.read_network(tmp_path / "net.json"), "body_mass_g")
    assert (amount.mean, amount.sd) == pytest.approx(
        (table["body_mass_g"].mean(), table["body_mass_g"].std(ddof=0))
    )


def test_smokers_charges_on_both_sides_of_a_bmi_of_30():
    network = bl.Project(
        outside_data("analysis/insurance.csv"), ["charges"], bins={"bmi": [30]}
    ).network
    means = [
        bl.expected_value(network, "charges", {"smoker": "yes", "bmi": bmi}).mean
        for bmi in (25, 35)
    ]
    assert means == pytest.approx([21_363, 41_558], rel=0.05)


def test_states_that_are_numbers_count_and_words_do_not():
    network = bl.build_network(
        bl.define("die", [1, 2, 6], [0.5, 0.25, 0.25]), bl.define("coin", ["h", "t"])
    )
    assert bl.expected_value(network, "die").mean == 2.5
    with pytest.raises(bl.BayesLabError, match="its states are not numbers"):
        bl.expected_value(network, "coin")
