"""Least squares and maximum likelihood, for a line through noisy points."""

from collections.abc import Sequence
from typing import Final, Literal

import numpy as np
import pandas as pd
from scipy import stats

from bayeslab.errors import choose
from bayeslab.options import DEFAULT_SEED

Noise = Literal["gaussian", "laplace", "cauchy"]

DEFAULT_NOISE: Final = "gaussian"
NOISES = {"gaussian": stats.norm, "laplace": stats.laplace, "cauchy": stats.cauchy}


def noisy_line(
    noise: Noise = DEFAULT_NOISE, *, n: int = 15, seed: int = DEFAULT_SEED
) -> pd.DataFrame:
    """``n`` points ``x``, ``y`` around the line y = x, with this kind of noise at scale 1."""
    x = np.linspace(-4, 4, n)
    errors = choose("noise", noise, NOISES).rvs(size=n, random_state=seed)
    return pd.DataFrame({"x": x, "y": x + errors})


def line_fits(
    points: pd.DataFrame,
    slopes: Sequence[float],
    intercept: float = 0.0,
    noise: Noise = DEFAULT_NOISE,
) -> pd.DataFrame:
    """The ``squared_error`` and the ``log_likelihood`` of the line with each of the slopes."""
    residuals = points["y"].to_numpy() - intercept - np.outer(slopes, points["x"])
    fits = {
        "squared_error": (residuals**2).sum(axis=1),
        "log_likelihood": choose("noise", noise, NOISES).logpdf(residuals).sum(axis=1),
    }
    return pd.DataFrame(fits, pd.Index(slopes, name="slope"))
