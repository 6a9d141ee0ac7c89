import numpy as np
import pytest

import bayeslab as bl
from bayeslab.structure.diagnostics.truth import sampled_dataset
from bayeslab.structure.methods import METHODS
from bayeslab.views.graphs.frames import Edge
from bayeslab.views.graphs.replay import MAX_AT_RIM, replay_view


@pytest.mark.parametrize("method", METHODS)
def test_the_frames_end_on_the_searchs_graph(nhanes, method):
    search = bl.learn_structure(
        nhanes.iloc[:1000, 12:], ["diabetes", "stroke"], method=method, refine=True
    )
    view = replay_view(search)
    names = view["names"]
    edges = {(names[a], names[b]): state for a, b, state in np.reshape(view["changes"], (-1, 3))}
    arcs = {
        e if s == Edge.FORWARD else e[::-1]
        for e, s in edges.items()
        if s in (Edge.FORWARD, Edge.BACKWARD)
    }
    assert arcs == search.arcs
    assert {frozenset(edge) for edge, state in edges.items() if state} == search.graph.skeleton
    assert view["frames"]["tests"][-1] == search.n_tests


def test_a_wide_table_shows_only_what_mattered():
    network = bl.random_network(400, 400)
    search = bl.learn_structure(sampled_dataset(network, 2000), network.order[-2:])
    view = replay_view(search)
    assert len(view["graph"]["nodes"]) == len(search.graph.nodes) + MAX_AT_RIM
    assert view["frames"]["tests"][-1] == search.n_tests
