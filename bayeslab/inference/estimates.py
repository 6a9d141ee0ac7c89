"""A posterior together with how it was reached and how far it can be trusted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from bayeslab.model.factor import Floats, Integers
from bayeslab.model.variable import Variable

_FEW_EFFECTIVE_SAMPLES = 100
_CHECKPOINTS = 40


class _Course(NamedTuple):
    """An estimate as the samples came in: a row for each checkpoint, a column for each state."""

    samples: Integers
    share: Floats
    variance: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Estimate:
    """``effective_size`` is the number of independent, unweighted samples that would do as well.

    With any ``warnings``, neither the posterior nor its errors should be trusted.
    """

    method: str
    variable: Variable
    effective_size: float
    warnings: tuple[str, ...]
    _course: _Course = field(repr=False)

    @property
    def n_samples(self) -> int:
        return int(self._course.samples[-1])

    @cached_property
    def posterior(self) -> pd.Series:
        return by_state(self.variable, self._course.share[-1])

    @cached_property
    def standard_error(self) -> pd.Series:
        return by_state(self.variable, np.sqrt(self._course.variance[-1]))

    @cached_property
    def interval(self) -> pd.DataFrame:
        """The ``low`` and ``high`` ends of each state's 95% interval."""
        ends = {"low": self._course.low[-1], "high": self._course.high[-1]}
        return pd.DataFrame(ends, pd.Index(self.variable.states))

    @cached_property
    def path(self) -> pd.DataFrame:
        """Each state's ``probability``, ``low`` and ``high`` after growing numbers of ``samples``."""
        course, states = self._course, self.variable.states
        return pd.DataFrame(
            {
                "samples": course.samples.repeat(len(states)),
                "state": list(states) * len(course.samples),
                "probability": course.share.ravel(),
                "low": course.low.ravel(),
                "high": course.high.ravel(),
            }
        )

    def doubting(self, warning: str) -> "Estimate":
        return replace(self, warnings=(warning, *self.warnings))

    def __repr__(self) -> str:
        table = self.interval.assign(probability=self.posterior, standard_error=self.standard_error)
        size = f": {self.n_samples:,} samples, worth {self.effective_size:,.0f}" * bool(
            self.n_samples
        )
        shown = table[["probability", "standard_error", "low", "high"]].round(4)
        return "\n".join(
            [f"{self.variable.name} by {self.method}{size}", str(shown), *self.warnings]
        )


def by_state(variable: Variable, values: Floats) -> pd.Series:
    return pd.Series(values, pd.Index(variable.states), name=variable.name, copy=True)


def exact_estimate(variable: Variable, posterior: Floats) -> Estimate:
    row = posterior[None]
    return Estimate(
        "exact", variable, np.inf, (), _Course(np.zeros(1, int), row, row * 0, row, row)
    )


def weighted_estimate(
    method: str, variable: Variable, states: Integers, weights: Floats
) -> Estimate:
    """The self-normalised estimate, with the delta method's variance and Kish's effective size."""
    ends = _checkpoints(len(states))
    sums, squares = (_running_sums(states, w, ends, variable.size) for w in (weights, weights**2))
    started = squares.sum(axis=1) > 1e-200
    ends, sums, squares = ends[started], sums[started], squares[started]
    total, total_square = sums.sum(axis=1, keepdims=True), squares.sum(axis=1, keepdims=True)
    share = sums / total
    variance = (squares * (1 - share) ** 2 + (total_square - squares) * share**2) / total**2
    return _estimate(method, variable, ends, share, variance, total**2 / total_square, np.inf)


def chain_estimate(variable: Variable, chains: Integers) -> tuple[Estimate, float]:
    """The estimate, its variance taken from the spread between the chains; and the largest R-hat."""
    n_chains, length = chains.shape
    ends = _checkpoints(length)
    means = (
        np.array([_running_sums(chain, None, ends, variable.size) for chain in chains])
        / ends[:, None]
    )
    share, between = means.mean(axis=0), means.var(axis=0, ddof=1)
    spread, samples = share * (1 - share), ends * n_chains
    variance = np.maximum(between / n_chains, spread / samples[:, None])
    sizes = np.divide(spread, variance, out=np.full_like(share, np.inf), where=variance > 0)
    effective = np.minimum(sizes.min(axis=1), samples)[:, None]
    within = (means[:, -1] * (1 - means[:, -1])).mean(axis=0)
    r_hat = np.sqrt(1 + between[-1] / within.clip(1e-12)).max()
    return _estimate("gibbs", variable, samples, share, variance, effective, n_chains - 1), float(
        r_hat
    )


def _checkpoints(n: int) -> Integers:
    return np.unique(np.geomspace(max(1, n // 300), n, _CHECKPOINTS).round().astype(int))


def _running_sums(states: Integers, weights: Floats | None, ends: Integers, size: int) -> Floats:
    parts = [slice(start, end) for start, end in zip([0, *ends[:-1]], ends, strict=True)]
    sums = [np.bincount(states[p], None if weights is None else weights[p], size) for p in parts]
    return np.cumsum(sums, axis=0, dtype=np.float64)


def _estimate(
    method: str,
    variable: Variable,
    samples: Integers,
    share: Floats,
    variance: Floats,
    effective: Floats,
    dof: float,
) -> Estimate:
    """The interval is Wilson's, which keeps a width where a state was never drawn.

    Its pull toward the middle goes by the effective size of the whole sample: a rare state's own
    variance cannot know of the heavy samples that did not come.
    """
    z = stdtrit(dof, 0.975)
    pull = z**2 / effective
    middle = (share + pull / 2) / (1 + pull)
    half = np.sqrt(z**2 * variance + pull**2 / 4) / (1 + pull)
    course = _Course(
        samples, share, variance, np.clip(middle - half, 0, share), np.clip(middle + half, share, 1)
    )
    worth = float(effective[-1, 0])
    doubt = (
        f"The {samples[-1]:,} samples count for only {worth:.0f}, so the estimate and its error are "
        "rough. Take more samples."
    )
    return Estimate(method, variable, worth, (doubt,) * (worth < _FEW_EFFECTIVE_SAMPLES), course)
