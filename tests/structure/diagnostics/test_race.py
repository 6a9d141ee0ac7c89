import bayeslab as bl
from bayeslab.structure.diagnostics.race import floor_cost
from tests.reference import yes_no


def test_the_floor_of_a_chain_by_hand():
    chain = yes_no(A=([], 0.5), B=(["A"], [0.9, 0.1]), C=(["B"], [0.9, 0.1]))
    # Three marginal tests, one that cuts A from C, and each edge of B given the other: 3×2 + 3×3.
    assert floor_cost(bl.learn_structure(chain, method="pc")) == 15


def test_the_orderings_save_tests_and_stay_above_the_floor(alarm):
    race = bl.race(bl.sample(alarm, 20_000), ["HYPOVOLEMIA", "LVFAILURE", "INTUBATION"])
    table, course = race.table(), race.course().groupby("method")
    assert (
        table.loc["pc", "cost"]
        > table.loc["ipc", "cost"]
        > table.loc["dos", "cost"]
        > table.loc["guided", "cost"]
    )
    assert (table["floor"] < table["cost"]).all()
    assert course["tests"].last().to_dict() == table["tests"].to_dict()
    assert course["edges"].first()["pc"] == 37 * 36 / 2
