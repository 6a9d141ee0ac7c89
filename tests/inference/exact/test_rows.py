import numpy as np
import pandas as pd
import pytest

import bayeslab as bl
from bayeslab.classifiers.storage import as_classifier
from bayeslab.data.values import encode
from bayeslab.inference.exact.rows import RowSolver
from tests.reference import random_case, yes_no


@pytest.mark.parametrize("seed", range(25))
def test_every_row_equals_variable_elimination(seed):
    network, targets = random_case(seed)
    table = bl.sample(network, 6, seed=seed).drop(columns=targets)
    table = table.mask(np.random.default_rng(seed).random(table.shape) < 0.4)
    found = RowSolver(network, targets, lambda v: encode(v, table[v.name]), 6).posteriors()
    for i, row in enumerate(table.to_dict("records")):
        assert found.log_evidence[i] == pytest.approx(
            bl.evidence_probability(network, row, log=True)
        )
        best = bl.most_probable(network, targets, row).states
        for j, target in enumerate(targets):
            np.testing.assert_allclose(found.marginals[j][i], bl.query(network, target, row))
            assert network.states[target][found.best[i, j]] == best[target]


def test_a_row_too_large_is_sampled_and_an_impossible_one_gets_the_priors():
    causes = [f"c{i}" for i in range(26)]
    pairs = {f"{a}{b}": ([a, b], [0.6, 0.5, 0.5, 0.5]) for a in causes for b in causes if a < b}
    network = bl.Network(yes_no(**dict.fromkeys(causes, ([], 0.5)), **pairs).nodes.values(), causes)
    with pytest.warns(bl.BayesLabWarning, match="1 rows .* were sampled"):
        predicted = as_classifier(network).predict(pd.DataFrame([dict.fromkeys(pairs, "y")]))
    assert set(predicted[0]) == {"y"}

    lamp = bl.Network(yes_no(power=([], 0.9), lamp=(["power"], [0, 0])).nodes.values(), ["power"])
    with pytest.warns(bl.BayesLabWarning, match="probability zero"):
        chances = as_classifier(lamp).predict_proba(pd.DataFrame({"lamp": ["y"]}))
    np.testing.assert_allclose(chances, [[0.9, 0.1]])
