import pickle

import numpy as np
import pandas as pd

import bayeslab as bl
from bayeslab.inference.labelling import by_state

RAIN = bl.Variable("rain", ("yes", "no"))


def test_the_quick_series_is_the_constructors_without_calling_it(monkeypatch):
    right = pd.Series([0.2, 0.8], ["yes", "no"], name="rain")
    with monkeypatch.context() as patch:
        patch.setattr(pd.Series, "__init__", None)
        quick = by_state(RAIN, np.array([0.2, 0.8]))
    pd.testing.assert_series_equal(quick, right)
    pd.testing.assert_series_equal(pickle.loads(pickle.dumps(quick * 1)), right)


def test_changing_one_answer_changes_no_other(asia):
    beliefs = bl.marginals(asia)
    first = beliefs["smoke"]
    first["yes"] = 9
    first.index.name = "changed"
    assert beliefs["smoke"].round(9).to_dict() == {"yes": 0.5, "no": 0.5}
    assert beliefs["smoke"].index.name is None
