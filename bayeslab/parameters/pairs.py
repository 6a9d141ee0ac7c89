"""Which two parents' effects do not add up? A quick look at all the pairs, before one is fitted."""

from collections.abc import Iterable, Sequence

import numpy as np

from bayeslab.model.factor import Floats
from bayeslab.model.variable import Variable
from bayeslab.parameters.bases import basis_of
from bayeslab.parameters.logit import MOST_WEIGHTS, Cells, Logit, Term, n_weights

PAIR_CHARGE = 2.0  # the nats of evidence that a pair's term must gain


def likely_gain(statistic: np.ndarray, dof: np.ndarray) -> Floats:
    """The evidence that a term would add, judged by its chi-squared statistic before it is fitted."""
    dof = np.maximum(dof, 1)
    ratio = np.maximum(statistic / dof, 1)
    return dof * (ratio - 1 - np.log(ratio)) / 2


def most_promising_pair(
    family: Sequence[Variable],
    cells: Cells,
    logit: Logit,
    pairs: Iterable[tuple[Variable, Variable]],
) -> Term | None:
    """The pair of parents whose products of patterns go most with what the logit gets wrong."""
    *parents, child = family
    totals = cells.counts.sum(axis=1)
    chances = logit.chances
    child_basis = basis_of(child)
    residuals = (cells.counts - totals[:, None] * chances) @ child_basis.patterns
    variances = chances @ child_basis.patterns**2 - (chances @ child_basis.patterns) ** 2
    variances *= totals[:, None]
    weights = variances.sum(axis=1) + 1e-12
    centred = {}
    for parent in parents:
        patterns = basis_of(parent).patterns[cells.states[parent.name]]
        centred[parent.name] = patterns - np.average(patterns, axis=0, weights=weights)

    gains: dict[Term, float] = {}
    for a, b in pairs:
        pair = a.name, b.name
        if min(a.size, b.size, child.size) == 1:
            continue
        if pair in logit.terms or n_weights(family, [*logit.terms, pair]) > MOST_WEIGHTS:
            continue
        products = (centred[a.name][:, :, None] * centred[b.name][:, None, :]).reshape(
            len(totals), -1
        )
        squares = (products.T @ residuals) ** 2 / ((products**2).T @ variances + 1e-9)
        pair_is_wiggle = np.logical_or.outer(basis_of(a).is_wiggle, basis_of(b).is_wiggle).ravel()
        is_wiggle = np.logical_or.outer(pair_is_wiggle, child_basis.is_wiggle).ravel()
        statistics = np.bincount(is_wiggle, squares.ravel())
        gains[pair] = likely_gain(statistics, np.bincount(is_wiggle)).sum()
    best = max(gains, key=gains.__getitem__, default=None)
    return best if best and gains[best] > PAIR_CHARGE / 2 else None
