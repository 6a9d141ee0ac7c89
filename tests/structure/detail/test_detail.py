import numpy as np
import pandas as pd
import pytest

import bayeslab as bl
from bayeslab.inference.exact.junction_tree import junction_tree
from bayeslab.structure.detail.cliques import MOST_CELLS
from tests.reference import outside_data


@pytest.fixture(scope="module")
def nhanes():
    return bl.Project(bl.load_sample("nhanes"))


def analysed(name, target):
    return bl.Project(bl.read_table(outside_data(f"analysis/{name}.csv")), [target])


@pytest.mark.parametrize(
    ("target", "given", "in_the_rows", "within"),
    [
        ("heart_attack", {"sex": "female"}, 0.027, 0.005),
        ("heart_attack", {"sex": "male"}, 0.070, 0.007),
        ("heart_attack", {"smoking": "never"}, 0.027, 0.006),
        ("heart_attack", {"smoking": "current"}, 0.058, 0.012),
        ("heart_attack", {"diabetes": "yes"}, 0.135, 0.02),
        ("diabetes", {"general_health": "excellent"}, 0.043, 0.015),
        ("diabetes", {"hba1c": 6.1}, 0.17, 0.06),
        ("diabetes", {"hba1c": 6.5}, 0.47, 0.06),
        ("diabetes", {"hba1c": 7.5}, 0.78, 0.08),
        ("diabetes", {"hba1c": 10}, 0.87, 0.06),
    ],
)
def test_nhanes_answers_follow_the_rows(nhanes, target, given, in_the_rows, within):
    assert bl.query(nhanes.network, target, given)["yes"] == pytest.approx(in_the_rows, abs=within)


def test_nhanes_is_seldom_contradicted_and_stays_small(nhanes):
    found = bl.check_network(nhanes.network, nhanes.table)
    assert len(found) < 0.02 * found.attrs["n_questions"]
    assert junction_tree(nhanes.network).n_cells <= MOST_CELLS
    assert nhanes.search.trace.replay() == nhanes.search.graph


def test_nothing_is_drawn_as_a_cause_of_sex_even_without_prior_knowledge(nhanes):
    network = bl.Project(nhanes.table, nhanes.targets).network
    assert [arc for arc in network.arcs - network.chosen_arcs if arc[1] == "sex"] == []
    assert {parent for parent, child in nhanes.network.arcs if child == "sex"} <= {"age"}


def test_quitting_goes_with_weight_gain():
    network = analysed("nhefs", "wt82_71").network
    most_gain = [bl.query(network, "wt82_71", {"qsmk": quit}).iloc[-1] for quit in (0, 1)]
    assert most_gain[1] > 1.4 * most_gain[0]


def test_a_high_bmi_raises_a_smokers_charges():
    network = analysed("insurance", "charges").network
    highest = [
        bl.query(network, "charges", {"smoker": "yes", "bmi": bmi}).iloc[-2:].sum()
        for bmi in (25, 35)
    ]
    assert highest[0] < 0.5 < 0.9 < highest[1]


def test_a_small_boy_in_second_class_likely_survives():
    network = analysed("titanic", "Survived").network
    assert bl.query(network, "Survived", {"Sex": "male", "Pclass": 2, "Age": 4})["1"] > 0.55


@pytest.mark.parametrize(("name", "most_false"), [("commute", 0), ("asia", 0), ("alarm", 3)])
def test_drawn_rows_get_few_false_arcs_and_keep_the_outlines_variables(name, most_false):
    sample = bl.load_sample(name)
    project = bl.Project(sample)
    truth = sample.network()
    assert len(project.network.graph.skeleton - truth.graph.skeleton) <= most_false
    assert project.search.arcs <= truth.arcs | {
        arc for arc in project.search.arcs if frozenset(arc) not in truth.graph.skeleton
    }
    outline = bl.learn_network(project.data, sample.targets, detail="outline")
    assert set(bl.fit_search(project.data, project.search).nodes) >= set(outline.nodes)


def many_modest_causes(n_rows, seed):
    random = np.random.default_rng(seed)
    causes = pd.DataFrame(random.integers(2, size=(n_rows, 7)), columns=list("abcdefg"))
    chances = 1 / (1 + np.exp(2.1 - 0.6 * causes.sum(axis=1)))
    return causes.assign(
        y=(random.random(n_rows) < chances).astype(int), noise=random.integers(3, size=n_rows)
    )


@pytest.mark.parametrize("blank_share", [0, 0.15])
def test_seven_modest_causes_are_all_kept(blank_share):
    table = many_modest_causes(4000, seed=0)
    table = table.mask(np.random.default_rng(1).random(table.shape) < blank_share)
    network = bl.learn_network(table, ["y"], tiers=[list("abcdefg")])
    assert network.graph.parents("y") == set("abcdefg")
    assert bl.query(network, "y", dict.fromkeys("abcdefg", 1))["1"] == pytest.approx(
        0.891, abs=0.04
    )


def test_the_detail_obeys_prior_knowledge():
    network = bl.learn_network(
        many_modest_causes(3000, seed=2),
        ["y"],
        required=[("noise", "y")],
        forbidden=[("a", "y"), ("y", "a")],
        tiers=[["b", "c"]],
    )
    assert ("noise", "y") in network.arcs - network.chosen_arcs
    assert "a" not in network.graph.neighbours("y")
    assert network.graph.parents("b") | network.graph.parents("c") <= {"b", "c"}


def test_the_order_of_the_columns_changes_nothing():
    table = bl.load_sample("anes96").table()
    one, other = (bl.learn_network(t, ["vote"], bins="auto") for t in (table, table.iloc[:, ::-1]))
    assert one.arcs == other.arcs
    assert one.chosen_arcs == other.chosen_arcs
    assert one.misfit == other.misfit


@pytest.mark.parametrize("seed", range(12))
def test_tiny_ragged_tables_give_a_network(seed):
    random = np.random.default_rng(seed)
    n_rows = random.integers(6, 40)
    table = pd.DataFrame({f"c{i}": random.integers(i + 2, size=n_rows) * 1.5 for i in range(5)})
    table = table.mask(random.random(table.shape) < 0.1 * (seed % 4))
    missing = ["available", "state"][seed % 2]
    with bl.collected_warnings():
        network = bl.learn_network(table, ["c4"], bins="auto", missing=missing, em=seed % 3 == 0)
    low, high = bl.credible_intervals(network, ["c4"])["c4"].to_numpy().T
    assert (low <= bl.query(network, "c4") + 1e-12).all()
    assert (high - low).max() > 0.15


def test_confidence_is_the_same_for_a_project_and_finds_both_of_telcos_drivers():
    project = analysed("telco", "Churn")
    with bl.collected_warnings():
        direct = bl.bootstrap(project.table, ["Churn"], n_resamples=3)
    assert direct == bl.bootstrap(project.data, ["Churn"], n_resamples=3)
    assert direct.blanket["Contract"] == direct.blanket["tenure"] == 1
