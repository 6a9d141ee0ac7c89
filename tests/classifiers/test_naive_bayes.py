import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import CategoricalNB

import bayeslab as bl


@pytest.mark.parametrize("alpha", [0.5, 1.0])
def test_it_equals_categorical_nb_given_the_same_prior(nhanes, alpha):
    X = nhanes.select_dtypes("category").dropna()
    y = X.pop("diabetes").astype(str)
    counts = y.value_counts().sort_index().to_numpy()
    codes = X.apply(lambda column: column.cat.codes)
    theirs = CategoricalNB(alpha=alpha, class_prior=(counts + alpha) / (counts + alpha).sum()).fit(
        codes, y
    )
    ours = bl.NaiveBayes(alpha=alpha).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(codes), atol=1e-12)
    assert ours.predict(X).tolist() == theirs.predict(codes).tolist()


def test_blank_and_unseen_cells_are_summed_out():
    model = bl.NaiveBayes().fit(pd.DataFrame({"drink": ["tea", "tea", "coffee"]}), [7, 7, 9])
    with pytest.warns(bl.BayesLabWarning, match="never saw .* 'juice'"):
        posteriors = model.predict_proba(pd.DataFrame({"drink": ["juice", None]}))
    np.testing.assert_allclose(posteriors, [[3 / 5, 2 / 5]] * 2)
    assert model.predict(pd.DataFrame({"drink": ["coffee"]})).tolist() == [9]


def test_several_targets_on_a_raw_table():
    X = bl.load_sample("penguins").table()
    Y = X[["species", "sex"]]
    X = X.drop(columns=Y.columns)
    model = bl.NaiveBayes().fit(X, Y)
    assert [p.shape for p in model.predict_proba(X)] == [(333, 3), (333, 2)]
    assert (model.predict(X) == Y.to_numpy()).all(axis=1).mean() > 0.75
    assert cross_val_score(bl.NaiveBayes(), X, Y["species"].astype(str)).mean() > 0.9
