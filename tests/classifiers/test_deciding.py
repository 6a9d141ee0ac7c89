import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import bayeslab as bl
from tests.reference import outside_data


@pytest.fixture(scope="module")
def credit():
    table = bl.read_table(outside_data("analysis/credit.csv"))
    return bl.evaluate(table, ["default"], {"averaged": bl.AveragedBNC(n_networks=10)})


def test_credit_costs_far_less_at_the_threshold_that_its_costs_give(credit):
    costs = credit.costs("default", 2, miss=5, false_alarm=1)
    assert costs.loc["majority", ["cost", "default_cost"]].tolist() == [700, 1500]
    assert costs.loc["averaged", "cost"] <= 560
    assert (costs["cost"] == 5 * costs["misses"] + costs["false_alarms"]).all()


def test_the_area_under_the_gains_curve_follows_from_the_auc(credit):
    is_bad, chances = credit._one_state("averaged", "default", "2")
    gains = credit.gains("averaged", "default", "2")
    auc = roc_auc_score(is_bad, chances)
    assert np.trapezoid(gains["found"], gains["picked"]) == pytest.approx(
        0.7 * auc + 0.15, abs=1e-3
    )
    assert credit.scores.loc["averaged", "auc"] == pytest.approx(auc, abs=0.01)


def test_rows_are_ranked_with_the_cells_that_weigh_most():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(2, size=(4000, 3)), columns=["strong", "weak", "none"])
    y = pd.Series(random.random(4000) < 0.1 + 0.5 * X["strong"] + 0.15 * X["weak"], name="y")
    model = bl.NaiveBayes().fit(X, y)
    rows = pd.DataFrame({"strong": [0, 1], "weak": [1, 1], "none": [0, 0]}, ["Ann", "Bo"])
    ranked = bl.rank_rows(model, rows, "y", True)
    assert ranked.index.tolist() == ["Bo", "Ann"]
    assert ranked["probability"].tolist() == model.predict_proba(rows)[::-1, 1].tolist()
    assert ranked.loc["Ann", ["reason 1", "reason 2"]].tolist() == ["strong = 0 ↓", "weak = 1 ↑"]
