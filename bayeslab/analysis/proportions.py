"""Intervals and tests for a share of rows."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, bdtrc

from bayeslab.model.factor import Floats

Z_95 = 1.959964


def wilson_interval(shares: ArrayLike, n_rows: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's (1927) 95% interval, which stays sensible near 0 and 1.

    >>> [round(float(end), 3) for end in wilson_interval(0.0, 10)]
    [0.0, 0.278]
    """
    p = np.clip(shares, 0.0, 1.0)
    pull = Z_95**2 / np.maximum(n_rows, 1e-9)
    centre = (p + pull / 2) / (1 + pull)
    half = np.sqrt(pull * p * (1 - p) + pull**2 / 4) / (1 + pull)
    return (centre - half).clip(0, p), (centre + half).clip(p, 1)


def binomial_p_value(hits: ArrayLike, n_rows: ArrayLike, chances: ArrayLike) -> Floats:
    """Two-sided: twice the smaller tail."""
    k = np.rint(hits)
    n = np.rint(n_rows).astype(int)
    p = np.clip(chances, 0.0, 1.0)
    return np.minimum(1, 2 * np.minimum(bdtr(k, n, p), bdtrc(k - 1, n, p)))
