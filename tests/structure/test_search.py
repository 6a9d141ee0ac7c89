import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import bayeslab as bl
from bayeslab.model.graph import Graph, pair
from bayeslab.structure.constraint.orderings import DOSOrdering, LASOrdering
from bayeslab.structure.diagnostics.metrics import f1
from bayeslab.structure.methods import METHODS
from bayeslab.structure.orientation import complete
from tests.reference import true_blanket, yes_no


def test_blanket_f1_on_alarm(alarm):
    scores = {method: [] for method in ("ipc", "dos", "las", "pc")}
    for seed in range(20):
        data = bl.encode_table(bl.sample(alarm, 20_000, seed=seed))
        targets = np.random.default_rng(seed).choice(sorted(alarm.nodes), 3, replace=False).tolist()
        for method, own in scores.items():
            found = bl.learn_structure(data, targets, method=method, seed=seed).blanket
            own.append(f1(found, true_blanket(alarm, targets)))
    assert all(np.mean(own) >= 0.90 for own in scores.values())


def test_the_textbook_sample_ends_on_its_true_blanket(commute):
    search = bl.learn_structure(commute, ["traffic"])
    assert search.arcs == {
        ("rain", "traffic"),
        ("roadworks", "traffic"),
        ("traffic", "late"),
        ("overslept", "late"),
    }
    assert search.separating_set("traffic", "umbrella") == {"rain"}
    assert search.separating_set("traffic", "rain") is None


@pytest.mark.parametrize("method", METHODS)
def test_column_order_does_not_matter_and_the_trace_replays(nhanes, method):
    table, targets = nhanes.iloc[:1500, 10:], ["stroke", "diabetes"]
    first = bl.learn_structure(table, targets, method=method, refine=True)
    second = bl.learn_structure(table.iloc[:, ::-1], targets[::-1], method=method, refine=True)
    assert first.trace.events == second.trace.events
    assert first.trace.replay() == first.graph


def test_a_hidden_cause_shows_as_one_clash_in_every_column_order():
    both = [0.95, 0.6, 0.5, 0.05]
    network = yes_no(
        A=([], 0.5), H=([], 0.5), D=([], 0.5), B=(["A", "H"], both), C=(["H", "D"], both)
    )
    table = bl.sample(network, 20_000)
    for columns in itertools.permutations("ABCD"):
        search = bl.learn_structure(table[list(columns)], method="pc")
        assert (search.arcs, search.clashes) == ({("A", "B"), ("D", "C")}, {pair("B", "C")})


def test_two_weak_links_in_a_chain_are_no_collider():
    chain = yes_no(A=([], 0.5), B=(["A"], [0.55, 0.45]), C=(["B"], [0.55, 0.45]))
    search = bl.learn_structure(bl.sample(chain, 5000), method="pc", refine=False)
    assert search.graph.undirected == {pair("A", "B"), pair("B", "C")}
    assert not search.arcs


def test_a_square_is_completed_without_a_cycle():
    square = Graph(
        tuple("ABCD"), undirected=frozenset(pair(*edge) for edge in ("AB", "BC", "CD", "DA"))
    )
    dag = complete(square)
    assert dag.skeleton == square.skeleton
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(dag.arcs)))


@pytest.mark.parametrize("method", METHODS)
def test_blanks_buy_no_arc(commute, method):
    random = np.random.default_rng(0)
    noise = pd.Series(random.choice(["a", "b", "c"], len(commute))).mask(
        random.random(len(commute)) < 0.5
    )
    search = bl.learn_structure(
        commute.assign(noise=noise), ["noise", "traffic"], method=method, alpha=0.001
    )
    assert "noise" in search.graph.nodes
    assert not search.graph.neighbours("noise")


def test_dos_and_las_weigh_separators_differently():
    def first_set(method):
        ordering = {"dos": DOSOrdering, "las": LASOrdering}[method]("abcdt", 0)
        for separator in [("a", "b", "c")] * 2 + [("d",)]:
            ordering.reward(separator)
        return next(ordering.batches("t", "abcd", "abcd", 1))[0]

    assert first_set("dos") != ("d",)
    assert first_set("las") == ("d",)


@pytest.mark.parametrize("method", ["ipc", "las", "pc"])
def test_a_cap_leaves_a_valid_partial_result(commute, method):
    whole = bl.learn_structure(commute, ["traffic"], method=method)
    for cap in range(whole.n_tests + 1):
        part = bl.learn_structure(commute, ["traffic"], method=method, max_tests=cap)
        assert (part.n_tests, part.complete) == (cap, cap == whole.n_tests)
        assert part.graph.neighbours("traffic") >= whole.graph.neighbours("traffic")
        assert part.trace.replay() == part.graph
    shallow = bl.learn_structure(commute, ["traffic"], method=method, max_order=0)
    assert "umbrella" in shallow.blanket
    assert not shallow.complete


@pytest.mark.parametrize("method", ["las", "score"])
def test_the_user_can_stop_a_search(nhanes, method):
    search = bl.learn_structure(
        nhanes, ["stroke"], method=method, on_progress=lambda p: p.done > 400
    )
    assert not search.complete
    assert search.trace.replay() == search.graph
    with pytest.warns(bl.BayesLabWarning, match="cut short"):
        assert "stroke" in bl.fit_search(bl.encode_table(nhanes), search).nodes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"targets": ["trafic"]}, "target 'trafic' is not a column. Did you mean 'traffic'"),
        ({"method": "LAS"}, "Did you mean 'las'"),
        ({"alpha": 5}, "alpha is 5"),
        ({"max_order": -1}, "max_order is -1"),
        ({"missing": "guess"}, "'available'"),
    ],
)
def test_a_bad_argument_is_named(commute, arguments, message):
    with pytest.raises(bl.BayesLabError, match=message):
        bl.learn_structure(commute, **arguments)


@pytest.mark.parametrize("method", ["las", "pc", "pcmb", "ipc_mb"])
def test_a_hub_is_cut_short_and_the_search_goes_on(nhanes, method):
    search = bl.learn_structure(
        nhanes, ["arthritis", "stroke"], method=method, max_tests_per_node=60
    )
    assert "hub" in {halt.reason for halt in search.trace.of_type(bl.events.Halted)}
    assert not search.complete
    assert search.separating_set("stroke", "pulse") is not None


def test_columns_that_rarely_meet_waste_no_tests_and_are_told():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(2000, 25))).mask(random.random((2000, 25)) > 0.02)
    search = bl.learn_structure(table, ["0"])
    assert search.n_tests < 2 * (25 * 24 / 2)
    with pytest.warns(bl.BayesLabWarning, match="too few rows"), pytest.raises(bl.TooLargeError):
        bl.fit_search(table, search)
