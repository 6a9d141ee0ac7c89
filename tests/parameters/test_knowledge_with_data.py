import pandas as pd
import pytest

import bayeslab as bl
from tests.reference import SHOP, yes_no


def test_a_row_that_no_case_touches_does_not_move():
    cases = pd.DataFrame([dict.fromkeys(SHOP.nodes, "y")] * 3)
    fitted = bl.fit_tables(SHOP, cases, prior_cases=10).cpt("Ad")["y"]
    assert fitted["y"] == pytest.approx((8 + 3) / 13)
    assert fitted["n"] == 0.2


def test_em_learns_a_variable_that_is_never_observed():
    children = {name: (["cause"], [0.9, 0.1]) for name in "abc"}
    rows = bl.sample(yes_no(cause=([], 0.5), **children), 5000).drop(columns="cause")
    blank = yes_no(cause=([], 0.5), **{name: (["cause"], [0.5, 0.5]) for name in "abc"})
    with pytest.warns(bl.BayesLabWarning, match="arbitrary"):
        first, second = (bl.fit_tables(blank, rows, em=True) for _ in range(2))
    for name in "abc":
        assert sorted(first.cpt(name)["y"]) == pytest.approx([0.1, 0.9], abs=0.02)
        assert first.cpt(name).equals(second.cpt(name))
