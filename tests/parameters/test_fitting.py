import numpy as np
import pandas as pd
import pytest

import bayeslab as bl

# Given a: 3 p and 1 q. Given b: 2 q. Given c: only a blank.
TABLE = pd.DataFrame({"x": list("aaaabbc"), "y": [*"pppqqq", None]})


@pytest.mark.parametrize(
    ("estimator", "strength", "chances_of_p"),
    [
        ("maximum_likelihood", 1, [3 / 4, 0, 1 / 2]),
        ("laplace", 1, [4 / 6, 1 / 4, 1 / 2]),
        ("bdeu", 3, [3.5 / 5, 0.5 / 3, 1 / 2]),
        ("shrinkage", 1, [5.5 / 9, 2.5 / 7, 1 / 2]),
    ],
)
def test_tables_by_hand(estimator, strength, chances_of_p):
    network = bl.fit_network(TABLE, [("x", "y")], estimator=estimator, strength=strength)
    assert network.cpt("y")["p"].tolist() == pytest.approx(chances_of_p)
    assert network.nodes["x"].counts.tolist() == [4, 2, 1]


def test_an_unseen_row_takes_the_estimate_of_the_more_telling_parent():
    rows = [("a", "u", "p")] * 50 + [("a", "v", "p")] * 50 + [("b", "u", "q")] * 100
    network = bl.fit_network(pd.DataFrame(rows, columns=list("xzy")), [("x", "y"), ("z", "y")])
    assert network.cpt("y").loc[("b", "v"), "q"] == pytest.approx(102.5 / 105)


def test_too_many_parents_are_refused_before_counting():
    table = pd.DataFrame(np.random.default_rng(0).integers(12, size=(500, 10))).astype(str)
    with pytest.raises(bl.TooLargeError, match=f"'0' has 9 parents and {12**10:,} cells"):
        bl.fit_network(table, [(str(i), "0") for i in range(1, 10)])


def test_em_uses_the_rows_that_counting_must_leave_out():
    # B is blank in most rows where A is y. Counting takes P(B) from the others alone, and gets 1/4.
    rows = [("y", "y")] * 3 + [("y", "n")] + [("n", "y")] + [("n", "n")] * 11 + [("y", None)] * 8
    table = pd.DataFrame(rows, columns=["A", "B"])
    network = bl.fit_network(table, [("B", "A")], estimator="maximum_likelihood", em=True)
    assert bl.query(network, "B")["y"] == pytest.approx(1 / 2 * 3 / 4 + 1 / 2 * 1 / 12, abs=1e-4)
