import itertools
import pickle

import networkx as nx
import numpy as np
import pytest

import bayeslab as bl
from bayeslab.model.separation import reachable
from tests.reference import SHOP, digraph, random_case, yes_no


def root(probabilities):
    variable = bl.Variable("A", tuple("xyz"[: len(probabilities)]))
    return bl.Network([bl.Node(variable, (), np.array(probabilities))])


def test_cpt_has_a_row_for_each_parent_configuration():
    assert SHOP.cpt("Sale").loc[("y", "n"), "y"] == 0.2
    assert SHOP.cpt("Ad").loc["n", "y"] == 0.2
    assert SHOP.cpt("Season").shape == (1, 2)


def test_a_network_cannot_be_changed_but_can_be_pickled():
    table = SHOP.cpt("Ad")
    table.iloc[0] = 0
    with pytest.raises(ValueError, match="read-only"):
        SHOP.nodes["Ad"].table[0] = 0
    assert pickle.loads(pickle.dumps(SHOP)).cpt("Ad").iloc[0, 0] == 0.8


def test_a_rounded_row_is_renormalised_and_a_wrong_one_refused():
    assert root([0.333] * 3).cpt("A").iloc[0].tolist() == pytest.approx([1 / 3] * 3, abs=1e-15)
    for row in ([0.5, 0.4], [1.5, -0.5], [np.nan, 1]):
        with pytest.raises(bl.BayesLabError, match="table of 'A'"):
            root(row)


def test_a_cycle_is_shown():
    with pytest.raises(bl.BayesLabError, match="cycle: 'A' → 'B' → 'A'"):
        yes_no(A=(["B"], [0.5, 0.5]), B=(["A"], [0.5, 0.5]))


@pytest.mark.parametrize(
    ("states", "value", "position"),
    [
        (("1", "2"), 1, 0),
        (("1", "2"), 2.0, 1),
        (("1", "2"), True, 0),
        (("1", "2"), 0, None),
        (("01", "1"), "01", 0),
        (("01", "1"), 1, 1),
        (("01", "02"), 2, 1),
        (("01", "001"), 1, None),
        (("true", "false"), False, 1),
        (("no", "yes"), 1, None),
    ],
)
def test_a_value_is_matched_by_text_then_by_value_never_by_position(states, value, position):
    assert bl.Variable("A", states).find(value) == position


def test_a_number_falls_into_its_bin():
    age = bl.Variable("age", ("<30", "30 to <60", "≥60"), (30, 60))
    assert [age.find(v) for v in (-1e9, 30, "59.9", 60, 1e9, "<30", "old")] == [
        0,
        1,
        1,
        2,
        2,
        0,
        None,
    ]


@pytest.mark.parametrize("seed", range(30))
def test_d_separation_equals_networkxs(seed):
    network, given = random_case(seed)
    graph = digraph(network)
    for a, b in itertools.permutations(set(network.nodes) - set(given), 2):
        assert (b in reachable(network, [a], given)) != nx.is_d_separator(graph, a, b, set(given))
