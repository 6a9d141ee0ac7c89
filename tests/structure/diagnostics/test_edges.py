import itertools

import pandas as pd
import pytest
from scipy.stats.contingency import expected_freq

import bayeslab as bl
from bayeslab.structure.methods import METHODS
from bayeslab.views.text import edges as reasons


@pytest.fixture(scope="module")
def search(commute):
    return bl.learn_structure(commute, ["traffic"])


def story(search, a, b):
    return " ".join(reasons.edge_reasons(search, bl.edge_history(search, a, b)))


def test_a_removed_edge_has_its_test_and_counts(search, commute):
    history = bl.edge_history(search, "umbrella", "traffic")
    assert (history.outcome, history.test.given) == ("removed", ("rain",))
    table = bl.contingency(bl.encode_table(commute), history.test)
    wet = commute[commute["rain"] == "yes"]
    observed = pd.crosstab(wet["traffic"], wet["umbrella"]).to_numpy()
    assert table.xs("yes")["observed"].tolist() == observed.ravel().tolist()
    assert table.xs("yes")["expected"].tolist() == pytest.approx(expected_freq(observed).ravel())
    assert reasons.counts_table(table).iloc[2, 2].startswith(f"{observed[0, 0]} (")


def test_a_kept_edge_has_its_weakest_test_and_its_rule(search):
    history = bl.edge_history(search, "traffic", "rain")
    assert history.test.p_value == max(test.p_value for test in history.tests)
    assert "both 'rain' and 'roadworks' point into 'traffic'" in story(search, "traffic", "rain")


def test_a_pair_never_examined_is_said_to_be(search):
    assert "could not change the blanket" in story(search, "umbrella", "apology")


@pytest.mark.parametrize("method", METHODS)
def test_every_pair_has_a_story_that_agrees_with_the_graph(commute, method):
    knowledge = {
        "required": [("rain", "late")],
        "forbidden": [("late", "apology"), ("apology", "late")],
    }
    search = bl.learn_structure(commute[:150], ["traffic"], method=method, refine=True, **knowledge)
    for a, b in itertools.combinations(commute, 2):
        joined = frozenset((a, b)) in search.graph.skeleton
        assert any(word in story(search, a, b) for word in ("direction", "→")) == joined
    assert "requires" in story(search, "rain", "late")
    assert "rules this edge out" in story(search, "apology", "late")
