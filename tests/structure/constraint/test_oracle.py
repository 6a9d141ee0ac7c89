"""With d-separation as the test, every search must be exactly right."""

import itertools

import networkx as nx
import numpy as np
import pyagrum
import pytest

import bayeslab as bl
from bayeslab.inference.evidence import Evidence
from bayeslab.inference.exact.elimination import posterior
from bayeslab.structure.orientation import complete
from tests.reference import digraph, random_case, to_agrum, true_blanket

LOCAL = ["ipc", "dos", "las", "guided"]


@pytest.mark.parametrize("method", [*LOCAL, "pc"])
def test_the_true_blanket_and_neighbours(method):
    for seed in range(200):
        network, targets = random_case(seed)
        search = bl.learn_structure(network, targets, method=method, seed=seed)
        assert search.blanket == true_blanket(network, targets), seed
        for target in targets:
            assert search.blanket_of(target) == true_blanket(network, [target]), seed
            assert search.graph.neighbours(target) == set(
                nx.all_neighbors(digraph(network), target)
            )
        assert search.graph.skeleton - search.unconfirmed <= network.graph.skeleton, seed
        assert search.trace.replay() == search.graph, seed
        assert nx.is_directed_acyclic_graph(nx.DiGraph(list(complete(search.graph).arcs))), seed


@pytest.mark.parametrize("method", [*LOCAL, "pc"])
def test_the_global_search_gives_pyagrums_equivalence_class(method):
    for seed in range(200 if method == "pc" else 60):
        network, _ = random_case(seed)
        model = to_agrum(network)
        essential, name = pyagrum.EssentialGraph(model), lambda i, m=model: m.variable(i).name()
        search = bl.learn_structure(network, method=method, seed=seed)
        assert search.arcs == {(name(a), name(b)) for a, b in essential.arcs()}, seed
        assert search.undirected == {frozenset(map(name, edge)) for edge in essential.edges()}, seed
        assert search.trace.replay() == search.graph, seed


@pytest.mark.parametrize("method", ["ipc", "dos", "las", "pc"])
def test_a_confirmed_gmbnc_gives_the_true_posterior(method):
    for seed in range(200):
        truth, targets = random_case(seed, most_nodes=9)
        search = bl.learn_structure(truth, targets, method=method, confirm=True)
        assert not search.unconfirmed
        dag = complete(search.graph)
        nodes = []
        for name in dag.nodes:
            parents = sorted(dag.parents(name))
            family = posterior(Evidence(truth), [*parents, name])
            nodes.append(
                bl.Node(
                    truth.nodes[name].variable,
                    tuple(parents),
                    family / family.sum(-1, keepdims=True),
                )
            )
        gmbnc = bl.Network(nodes)
        for row in bl.sample(truth, 2, seed=seed).drop(columns=targets).to_dict("records"):
            ours = posterior(
                Evidence.on(gmbnc, {name: row[name] for name in search.blanket}), targets
            )
            np.testing.assert_allclose(ours, posterior(Evidence.on(truth, row), targets), atol=1e-9)


@pytest.mark.parametrize("method", [*LOCAL, "pc"])
def test_no_test_is_made_twice_and_every_separating_set_separates(alarm, method):
    search = bl.learn_structure(alarm, ["HR", "BP"], method=method, max_order=2)
    tests = [
        (frozenset((t.x, t.y)), frozenset(t.given)) for t in search.trace.of_type(bl.events.Tested)
    ]
    assert len(set(tests)) == search.n_tests
    assert search.cost == sum(2 + len(given) for _, given in tests)
    graph = digraph(alarm)
    for a, b in itertools.product(["HR", "BP"], set(alarm.nodes) - search.blanket - {"HR", "BP"}):
        assert nx.is_d_separator(graph, a, b, search.separating_set(a, b))
