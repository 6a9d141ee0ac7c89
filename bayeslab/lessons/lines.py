"""Least squares and maximum likelihood, for a line through noisy points."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from bayeslab.errors import choose

NOISES = {"gaussian": stats.norm, "laplace": stats.laplace, "cauchy": stats.cauchy}


def noisy_line(noise: str = "gaussian", *, n: int = 15, seed: int = 0) -> pd.DataFrame:
    """Points ``x``, ``y`` around the line y = x, with noise of scale 1."""
    x = np.linspace(-4, 4, n)
    return pd.DataFrame(
        {"x": x, "y": x + choose("noise", noise, NOISES).rvs(size=n, random_state=seed)}
    )


def line_fits(
    points: pd.DataFrame, slopes: Sequence[float], intercept: float = 0.0, noise: str = "gaussian"
) -> pd.DataFrame:
    """The ``squared_error`` and the ``log_likelihood`` of the line with each of the slopes."""
    misses = points["y"].to_numpy() - intercept - np.outer(slopes, points["x"])
    fits = {
        "squared_error": (misses**2).sum(axis=1),
        "log_likelihood": choose("noise", noise, NOISES).logpdf(misses).sum(axis=1),
    }
    return pd.DataFrame(fits, pd.Index(slopes, name="slope"))
