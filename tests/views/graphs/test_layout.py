import itertools

import numpy as np
import pytest

import bayeslab as bl
from bayeslab.views.graphs.beliefs import belief_graph
from bayeslab.views.graphs.replay import replay_view


def boxes(graph):
    return [(np.array([n["x"], n["y"]]), np.array([n["w"], n["h"]]) / 2) for n in graph["nodes"]]


@pytest.mark.parametrize("n_nodes", [1, 2, 8, 25, 70])
def test_no_two_boxes_overlap(n_nodes):
    network = bl.random_network(n_nodes, n_nodes - 1, seed=n_nodes)
    search = bl.learn_structure(network, network.order[:2], max_order=2)
    for graph in (belief_graph(network, network.nodes), replay_view(search)["graph"]):
        for (a, half_a), (b, half_b) in itertools.combinations(boxes(graph), 2):
            assert (np.abs(a - b) >= half_a + half_b).any()


def test_no_arc_runs_through_a_box(alarm):
    graph = belief_graph(alarm, alarm.nodes)
    for edge in graph["edges"]:
        for i, (centre, half) in enumerate(boxes(graph)):
            if i not in (edge["from"], edge["to"]):
                assert not (np.abs(np.array(edge["route"]) - centre) < half).all(axis=1).any()
