"""Which two parents' effects do not add up? A quick look at all the pairs, before one is fitted."""

from collections.abc import Callable, Sequence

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
    allows: Callable[[str, str], bool] = lambda a, b: True,
) -> Term | None:
    """The pair of parents whose products of patterns go most with what the logit gets wrong."""
    *parents, child = family
    if len(parents) < 2 or not cells.counts.any():
        return None
    totals = cells.counts.sum(axis=1)
    chances = logit.chances
    child_basis = basis_of(child)
    residuals = (cells.counts - totals[:, None] * chances) @ child_basis.patterns
    variances = chances @ child_basis.patterns**2 - (chances @ child_basis.patterns) ** 2
    variances *= totals[:, None]
    weights = variances.sum(axis=1) + 1e-12
    bases = [basis_of(parent) for parent in parents]
    patterns = np.hstack(
        [basis.patterns[cells.states[p.name]] for p, basis in zip(parents, bases, strict=True)]
    )
    patterns -= np.average(patterns, axis=0, weights=weights)

    # For every two patterns and every pattern of the child, the square of a score test.
    squared = patterns**2
    owners = np.repeat(np.eye(len(parents)), [len(basis.is_wiggle) for basis in bases], axis=0)
    is_wiggle = np.concatenate([basis.is_wiggle for basis in bases])
    pair_is_wiggle = np.logical_or.outer(is_wiggle, is_wiggle)
    statistics = np.zeros((2, len(parents), len(parents)))  # of the trends, and of the wiggles
    dof = np.zeros_like(statistics)
    for i, child_is_wiggle in enumerate(child_basis.is_wiggle):
        sums = (patterns.T * residuals[:, i]) @ patterns
        squares = sums**2 / ((squared.T * variances[:, i]) @ squared + 1e-9)
        for kind in (0, 1):
            is_of_kind = (pair_is_wiggle | child_is_wiggle) == kind
            statistics[kind] += owners.T @ (squares * is_of_kind) @ owners
            dof[kind] += owners.T @ is_of_kind @ owners

    gains = likely_gain(statistics, dof).sum(axis=0)
    fits = dof.sum(axis=0) <= MOST_WEIGHTS - n_weights(family, logit.terms)
    promising = np.argwhere(np.triu(fits & (gains > PAIR_CHARGE / 2), 1))
    for a, b in sorted(promising.tolist(), key=lambda ends: -gains[ends[0], ends[1]]):
        pair = parents[a].name, parents[b].name
        if pair not in logit.terms and allows(*pair):
            return pair
    return None
