"""Naive Bayes by hand, and where it goes wrong."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from bayeslab.classifiers.naive_bayes import NaiveBayes
from bayeslab.classifiers.one_dependence import SPODE, TAN
from bayeslab.parameters import fit_network

_MAILS_WITH = {
    "free": (16, 4),
    "link": (15, 6),
    "stranger": (18, 5),
    "meeting": (0, 8),
}  # spam, real


def mailbox() -> pd.DataFrame:
    """Forty made-up mails, half of them spam. No spam has the word "meeting"."""
    rng = np.random.default_rng(0)
    clues = {
        clue: np.where(np.concatenate([rng.permutation(20) < n for n in counts]), "yes", "no")
        for clue, counts in _MAILS_WITH.items()
    }
    return pd.DataFrame({"mail": ["spam"] * 20 + ["real"] * 20, **clues})


def naive_product(
    table: pd.DataFrame, target: str, row: Mapping[str, object], alpha: float = 1.0
) -> pd.DataFrame:
    """For each class, a column: its prior, a factor for each feature, their product, the posterior."""
    arcs = [(target, name) for name in row]
    network = fit_network(table[[target, *row]], arcs, estimator="laplace", strength=alpha)
    factors = {"prior": network.nodes[target].table}
    for name, value in row.items():
        node = network.nodes[name]
        factors[f"{name} = {value}"] = node.table[:, node.variable.index(value)]
    worked = pd.DataFrame(factors, network.states[target]).T
    product = worked.prod()
    worked.loc["product"], worked.loc["posterior"] = product, product / product.sum()
    return worked


def copied_feature(
    table: pd.DataFrame, target: str, row: Mapping[str, object], feature: str, copies: int
) -> pd.DataFrame:
    """Each model's posterior for a row, when one of its features is in the table so many more times."""
    names = [f"{feature} {i + 2}" for i in range(copies)]
    features = table[list(row)].assign(**dict.fromkeys(names, table[feature]))
    asked = pd.DataFrame([{**row, **dict.fromkeys(names, row[feature])}])
    models = {"Naive Bayes": NaiveBayes(), "SPODE": SPODE(super_parent=feature), "TAN": TAN()}
    answers = {
        name: model.fit(features, table[target]).predict_proba(asked)[0]
        for name, model in models.items()
    }
    return pd.DataFrame(answers, models["TAN"].classes_).T
