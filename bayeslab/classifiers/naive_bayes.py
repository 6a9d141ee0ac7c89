"""The naive Bayes classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from bayeslab.classifiers.naive_networks import naive_from_data
from bayeslab.data.columns import BLANK, DEFAULT_BINS, Bins, encode
from bayeslab.data.dataset import Dataset, as_dataset, check_shape
from bayeslab.errors import BayesLabError, listing, warn
from bayeslab.model.factor import Floats, log
from bayeslab.model.network import Network
from bayeslab.model.variable import Variable, state_name


class NaiveBayes(ClassifierMixin, BaseEstimator):
    """One naive Bayes model for each target, on a raw DataFrame.

    ``alpha`` is added to every count, those of the class prior too. Binning is learned in ``fit``.
    A blank cell, or a value that training never saw, is summed out.
    """

    def __init__(self, *, alpha: float = 1.0, bins: Bins = DEFAULT_BINS) -> None:
        self.alpha = alpha
        self.bins = bins

    def fit(self, X: Any, y: Any) -> Self:
        features = as_dataset(pd.DataFrame(X), self.bins)
        labels = pd.DataFrame(y)
        check_shape(labels)
        if len(labels) != features.n_rows:
            raise BayesLabError(
                f"X has {features.n_rows:,} rows and y has {len(labels):,}. Give a label for each."
            )
        self._one_target = np.ndim(y) == 1
        self._classes = [np.unique(column.dropna().to_numpy()) for _, column in labels.items()]
        self.classes_ = self._classes[0] if self._one_target else self._classes
        self.networks_ = [
            self._fit_one(features, column, classes)
            for (_, column), classes in zip(labels.items(), self._classes, strict=True)
        ]
        return self

    def predict_proba(self, X: Any) -> Floats | list[Floats]:
        """An array of (rows, classes); with several targets, a list of one for each."""
        posteriors = self._posteriors(X)
        return posteriors[0] if self._one_target else posteriors

    def predict(self, X: Any) -> np.ndarray:
        """An array of (rows,); with several targets, of (rows, targets)."""
        pairs = zip(self._posteriors(X), self._classes, strict=True)
        best = pd.DataFrame({i: classes[p.argmax(axis=1)] for i, (p, classes) in enumerate(pairs)})
        return best[0].to_numpy() if self._one_target else best.to_numpy()

    def _fit_one(self, features: Dataset, labels: pd.Series, classes: np.ndarray) -> Network:
        name = str(labels.name)
        while name in features.variables:
            name += " (target)"
        if len(classes) >= BLANK:
            raise BayesLabError(
                f"The target {name!r} has {len(classes):,} classes. Group them into fewer than {BLANK}."
            )
        target = Variable(name, tuple(map(state_name, classes)))
        codes = np.vstack([features.codes, encode(target, labels)])
        data = Dataset([*features.variables.values(), target], codes)
        return naive_from_data(data, name, features.variables, self.alpha)

    def _posteriors(self, X: Any) -> list[Floats]:
        check_is_fitted(self)
        table = pd.DataFrame(X).rename(columns=str)
        features = [node.variable for node in self.networks_[0].nodes.values() if node.parents]
        if absent := [feature.name for feature in features if feature.name not in table]:
            raise BayesLabError(f"X lacks {listing(absent)}. Add each as a column, even if blank.")
        codes = {feature.name: encode(feature, table[feature.name]) for feature in features}
        for name, column in codes.items():
            if len(unseen := table[name][column == BLANK].dropna()):
                warn(
                    f"In {name!r}, training never saw {listing(unseen.unique().tolist())}. "
                    f"{len(unseen):,} cells were treated as unobserved."
                )
        posteriors = []
        for network in self.networks_:
            prior = log(network.nodes[network.targets[0]].table)
            joint = np.tile(prior, (len(table), 1))
            for name, column in codes.items():
                seen = column != BLANK
                joint[seen] += log(network.nodes[name].table.T)[column[seen]]
            joint[np.isneginf(joint).all(axis=1)] = prior  # with alpha 0, no class may fit a row
            posteriors.append(softmax(joint, axis=1))
        return posteriors
