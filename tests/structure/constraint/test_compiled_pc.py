"""The compiled levels of PC against the plain loop, which counts every table afresh."""

import numpy as np
import pytest

import bayeslab as bl
from bayeslab.data import memo
from bayeslab.structure.constraint import pc
from bayeslab.structure.constraint.compiled_pc import CompiledLevels


def tables():
    dense = bl.sample(bl.random_network(12, 30, seed=1), 3000)
    survey = bl.load_sample("nhanes").table().iloc[:, :14]
    yield dense, {}
    yield dense.mask(np.random.default_rng(0).random(dense.shape) < 0.05), {"seed": 3}
    yield dense, {"required": [tuple(dense.columns[:2])], "max_tests_per_node": 40}
    yield dense, {"max_tests": 300}
    yield dense.head(40), {"alpha": 0.3}
    yield survey, {"bins": 9}


@pytest.mark.parametrize("slots", [2**18, 2**15])  # the smaller memo is emptied again and again
@pytest.mark.parametrize(("table", "options"), list(tables()))
def test_the_same_tests_give_the_same_graph(table, options, slots, monkeypatch):
    monkeypatch.setattr(memo, "_SLOTS", slots)
    swept = bl.learn_structure(table, method="pc", **options)
    monkeypatch.setattr(CompiledLevels, "prune_level", staticmethod(pc.prune_level))
    plain = bl.learn_structure(table, method="pc", **options)
    assert (swept.graph, swept.n_tests, swept.complete) == (
        plain.graph,
        plain.n_tests,
        plain.complete,
    )
    ours, theirs = (search.trace.of_type(bl.events.Tested) for search in (swept, plain))
    assert [test._replace(statistic=0) for test in ours] == [
        test._replace(statistic=0) for test in theirs
    ]
    assert [test.statistic for test in ours] == pytest.approx(
        [test.statistic for test in theirs], abs=1e-7
    )
    assert swept.trace.replay() == swept.graph
