import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import bayeslab as bl
from bayeslab.views.text.findings import summary
from tests.reference import outside_data


def test_telcos_contracts_read_as_they_are_counted():
    table = bl.read_table(outside_data("analysis/telco.csv")).drop(columns="customerID")
    found = bl.drivers(table, "Churn", "Yes")
    assert found[found["column"] == "Contract"]["rate"].round(3).tolist() == [0.427, 0.113, 0.028]
    assert {"Contract", "tenure"} <= set(found[found["rank"] <= 3]["column"])
    assert set(found["column"]) == set(table) - {"Churn"}


def test_a_proxy_matters_through_its_source_and_is_flat_once_that_is_held_fixed():
    random = np.random.default_rng(0)
    source = random.integers(2, size=5000)
    proxy = np.where(random.random(5000) < 0.8, source, 1 - source)
    y = random.random(5000) < expit(-1.5 + 2 * source)
    table = pd.DataFrame(
        {"source": source, "proxy": proxy, "noise": random.normal(size=5000), "y": y}
    )
    found = bl.drivers(table, "y").set_index("column")
    assert found["matters"].groupby("column").first().to_dict() == {
        "noise": "not clearly",
        "proxy": "through others",
        "source": "in itself",
    }
    assert found.loc["proxy", "through"].iloc[0] == "source"
    np.testing.assert_allclose(found.loc["proxy", "rate"], table.groupby("proxy")["y"].mean())
    np.testing.assert_allclose(found.loc["proxy", "adjusted"], y.mean(), atol=0.02)
    np.testing.assert_allclose(found.loc["source", "adjusted"], expit([-1.5, 0.5]), atol=0.025)


def test_pure_noise_finds_nothing():
    silent = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        numbers = {f"x{i}": random.normal(size=600) for i in range(6)}
        words = {f"w{i}": random.choice(list("abc"), 600) for i in range(6)}
        table = pd.DataFrame(numbers | words | {"y": random.choice(["no", "yes"], 600)})
        silent += "Nothing was found" in summary(bl.drivers(table, "y"), bl.groups(table, "y"))[-1]
    assert silent >= 19


def test_a_group_that_no_single_column_shows_is_found_and_measured_on_other_rows():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(2000, 5)), columns=list("abcde"))
    table["y"] = random.random(2000) < np.where(table["a"] != table["b"], 0.7, 0.1)
    top = bl.groups(table, "y").iloc[0]
    assert top["findings"]["a"] != top["findings"]["b"]
    assert top["low"] < 0.7 < top["high"]
    assert top["checked_rows"] < 0.6 * top["rows"]


@pytest.mark.parametrize("call", [bl.drivers, bl.groups])
def test_too_few_rows_or_one_value_get_a_message(call):
    table = bl.load_sample("commute").table()
    with pytest.raises(bl.BayesLabError, match="12 rows, too few"), bl.collected_warnings():
        call(table[:12], "traffic")
    with (
        pytest.raises(bl.BayesLabError, match="its only value is 'heavy'"),
        bl.collected_warnings(),
    ):
        call(table.assign(traffic="heavy"), "traffic")


def test_a_blank_that_goes_with_the_outcome_is_told():
    left = np.arange(400) % 4 == 0
    income = np.where(left & (np.arange(400) < 200), np.nan, np.arange(400) % 3)
    found = bl.drivers(pd.DataFrame({"income": income, "left": left}), "left", True)
    assert found.attrs["telling_blanks"] == [("income", 50, 1.0)]
