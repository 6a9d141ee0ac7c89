"""A posterior together with how it was reached and how far it can be trusted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayeslab.model.factor import Floats, Integers
from bayeslab.model.variable import Variable

_Z_95 = 1.959964
_FEW_EFFECTIVE_SAMPLES = 100


@dataclass(frozen=True, eq=False)
class Estimate:
    """``interval`` holds the ``low`` and ``high`` ends of each state's 95% interval.

    ``effective_size`` is the number of independent, unweighted samples that would do as well.
    """

    method: str
    posterior: pd.Series
    standard_error: pd.Series
    interval: pd.DataFrame
    n_samples: int
    effective_size: float
    warnings: tuple[str, ...] = ()


def by_state(variable: Variable, values: Floats) -> pd.Series:
    return pd.Series(values, pd.Index(variable.states), name=variable.name)


def exact_estimate(variable: Variable, posterior: Floats) -> Estimate:
    values = by_state(variable, posterior)
    interval = pd.DataFrame({"low": values, "high": values})
    return Estimate("exact", values, values * 0, interval, 0, np.inf)


def weighted_estimate(
    method: str, variable: Variable, states: Integers, log_weights: Floats
) -> Estimate:
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    share = np.bincount(states, weights, variable.size).clip(0, 1)
    squares = np.bincount(states, weights**2, variable.size)
    variance = squares * (1 - share) ** 2 + (squares.sum() - squares) * share**2
    effective = 1 / squares.sum()
    low, high = _wilson(share, variance, effective)
    doubts = []
    if effective < _FEW_EFFECTIVE_SAMPLES:
        doubts.append(
            f"The {len(states):,} samples count for only {effective:.0f}, so the estimate of "
            f"{variable.name!r} and its error are rough. Take more samples."
        )
    return Estimate(
        method,
        by_state(variable, share),
        by_state(variable, np.sqrt(variance)),
        pd.DataFrame({"low": by_state(variable, low), "high": by_state(variable, high)}),
        len(states),
        float(effective),
        tuple(doubts),
    )


def _wilson(share: Floats, variance: Floats, effective: float) -> tuple[Floats, Floats]:
    """Wilson's interval, which keeps a width where a state was never drawn."""
    spread = share * (1 - share)
    size = np.divide(
        spread,
        variance,
        out=np.full_like(share, effective),
        where=(variance > 0) & (spread > 1e-12),
    )
    pull = _Z_95**2 / size
    middle = (share + pull / 2) / (1 + pull)
    half = np.sqrt(spread * pull + pull**2 / 4) / (1 + pull)
    return np.clip(middle - half, 0, share), np.clip(middle + half, share, 1)
