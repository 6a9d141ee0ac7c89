"""Cut points for a column of numbers, and labels for the bins between them."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bayeslab.model.factor import Floats
from bayeslab.model.variable import Variable, state_name

_LEEWAY = 0.01  # the share of rows that may change bins for the sake of a rounder cut


def quantile_cuts(values: Floats, bins: int) -> tuple[float, ...]:
    """Round cut points that leave about as many values in each bin. Ties can leave fewer bins.

    >>> quantile_cuts(np.linspace(0.123, 100.123, 1000), 4)
    (25.0, 50.0, 75.0)
    """
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) < 2:
        return ()
    below = np.cumsum(counts)[:-1] / counts.sum()  # the share of rows below each gap
    cut_in_gap = {}
    for quantile in np.arange(1, bins) / bins:
        miss = np.abs(below - quantile)
        gaps = np.flatnonzero(miss <= miss.min() + min(_LEEWAY, 0.1 / bins))
        cut = _roundest(float(distinct[gaps[0]]), float(distinct[gaps[-1] + 1]))
        cut_in_gap[np.searchsorted(distinct, cut)] = cut
    return tuple(sorted(cut_in_gap.values()))


def binned(name: str, cuts: Sequence[float]) -> Variable:
    """A variable with a bin on each side of every cut.

    >>> binned("bmi", [18.5, 25]).states
    ('<18.5', '18.5 to <25', '≥25')
    """
    points = tuple(map(float, cuts))
    texts = [state_name(point) for point in points]
    inner = (f"{low} to <{high}" for low, high in pairwise(texts))
    return Variable(name, (f"<{texts[0]}", *inner, f"≥{texts[-1]}"), points)


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits in ``low < x <= high``, nearest the middle."""
    coarsest = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    for digits in range(coarsest, coarsest + 17):
        for near in (low / 2 + high / 2, high):
            if low < (candidate := round(near, digits)) <= high:
                return candidate + 0.0  # never -0.0
    return high
