"""Naive Bayes with one more parent for each feature: SPODE, AODE and TAN.

Each learns a model for each target, adds ``alpha`` to every count, and of a wide table uses the
``max_features`` that tell most about that target.
"""

from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import logsumexp

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.committee import Committee
from bayeslab.classifiers.inputs import Training
from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK
from bayeslab.errors import whole_number
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network
from bayeslab.options import DEFAULT_BINS
from bayeslab.parameters import fit_nodes
from bayeslab.structure.kernels.statistics import N_LOG_N, g_squared

_ROWS_HELD_OUT = 2000
_MOST_CANDIDATES = 30


class SPODE(Classifier):
    """One feature, the ``super_parent``, is a parent of all the others.

    Unless it is named, it is the one with the best log-loss under leave-one-out cross-validation.
    ``super_parents_`` has each target's.
    """

    def __init__(
        self,
        *,
        super_parent: str | None = None,
        alpha: float = 1.0,
        max_features: int | None = 300,
        bins: Bins = DEFAULT_BINS,
    ) -> None:
        self.super_parent = super_parent
        self.alpha = alpha
        self.max_features = max_features
        self.bins = bins

    @property
    def super_parents_(self) -> dict[str, str | None]:
        return {
            net.targets[0]: next(
                (n for n in net.nodes if net.nodes[n].parents == net.targets), None
            )
            for net in self.networks_
        }

    def _learn(self, training: Training) -> list[Committee]:
        data, committees = training.data, []
        named = data.select(training.features).require(self.super_parent, "super-parent")
        for target in training.targets:
            features = _most_telling(training, target, self.max_features)
            scores = {
                name: len(named) or _held_out_fit(data, target, name, features, self.alpha)
                for name in named or features[:_MOST_CANDIDATES]
            }
            parents = _star(max(scores, key=scores.__getitem__), features) if scores else {}
            committees.append(Committee((_network(data, target, parents, self.alpha),)))
        return committees


class AODE(Classifier):
    """The average of the joint distributions of all SPODEs (Webb, Boughton and Wang 2005)."""

    def __init__(
        self, *, alpha: float = 1.0, max_features: int | None = 40, bins: Bins = DEFAULT_BINS
    ) -> None:
        self.alpha = alpha
        self.max_features = max_features
        self.bins = bins

    def _learn(self, training: Training) -> list[Committee]:
        committees = []
        for target in training.targets:
            features = _most_telling(training, target, self.max_features)
            stars = [_star(name, features) for name in features] or [{}]
            networks = (_network(training.data, target, star, self.alpha) for star in stars)
            committees.append(Committee(tuple(networks), averages="joint"))
        return committees


class TAN(Classifier):
    """The features form the tree of greatest mutual information given the target (Friedman, Geiger
    and Goldszmidt 1997). Its root is the feature that tells most.
    """

    def __init__(
        self, *, alpha: float = 1.0, max_features: int | None = 300, bins: Bins = DEFAULT_BINS
    ) -> None:
        self.alpha = alpha
        self.max_features = max_features
        self.bins = bins

    def _learn(self, training: Training) -> list[Committee]:
        data, committees = training.data, []
        for target in training.targets:
            features = _most_telling(training, target, self.max_features)
            parents: dict[str, str | None] = dict.fromkeys(features)
            if len(features) > 1:
                ties = np.array([_information(data, x, features, [target]) for x in features])
                tree = nx.from_scipy_sparse_array(minimum_spanning_tree(ties.max() + 1 - ties))
                parents |= {features[child]: features[p] for p, child in nx.bfs_edges(tree, 0)}
            committees.append(Committee((_network(data, target, parents, self.alpha),)))
        return committees


def _star(super_parent: str, features: Sequence[str]) -> dict[str, str | None]:
    return {**dict.fromkeys(features, super_parent), super_parent: None}


def _network(data: Dataset, target: str, extra: Mapping[str, str | None], alpha: float) -> Network:
    parents = {name: [target] if own is None else [target, own] for name, own in extra.items()}
    return Network(fit_nodes(data, {target: [], **parents}, "laplace", alpha), targets=[target])


def _information(data: Dataset, name: str, others: Sequence[str], given: Sequence[str]) -> Floats:
    """Conditional mutual information, which is G-squared over twice the rows."""
    statistic, _, rows = g_squared(data.crosstabs(name, others, given), N_LOG_N).T
    return statistic / (2 * rows.clip(1))


def _most_telling(training: Training, target: str, most: int | None) -> list[str]:
    information = _information(training.data, target, training.features, [])
    ranked = [training.features[i] for i in np.argsort(-information, kind="stable")]
    return ranked if most is None else ranked[: whole_number("max_features", most, least=1)]


def _held_out_fit(
    data: Dataset, target: str, parent: str, features: Sequence[str], alpha: float
) -> float:
    """The sum of the rows' log-posteriors for their own class, each with itself out of the counts.

    A row that lacks the super-parent is given the prior.
    """
    labelled = np.flatnonzero(data.column(target) != BLANK)
    rows = labelled[:: max(1, len(labelled) // _ROWS_HELD_OUT)]
    is_own = data.column(target)[rows, None] == np.arange(data.sizes[target])
    alpha = max(alpha, 1e-9)

    def held_out(family: Sequence[str]) -> Floats:
        counts, codes = data.counts([*family, target]), [data.column(n)[rows] for n in family]
        seen = np.all([own != BLANK for own in codes], axis=0)
        cell, logs = tuple(own[seen] for own in codes), np.zeros(is_own.shape)
        hits, totals = (c - is_own[seen] for c in (counts[cell], counts.sum(axis=-2)[cell[:-1]]))
        logs[seen] = np.log((hits + alpha) / (totals + alpha * data.sizes[family[-1]]))
        return logs

    joint = np.log(data.counts([target]) - is_own + alpha) + held_out([parent])
    joint += sum(held_out([parent, name]) for name in features if name != parent)
    return float(joint[is_own].sum() - logsumexp(joint, axis=1).sum())
