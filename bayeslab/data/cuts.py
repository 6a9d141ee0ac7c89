"""Ways to find cut points for a column of numbers."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bayeslab.compiling import kernel
from bayeslab.model.factor import Floats, Integers

MAX_STATES = 100


_LEEWAY = 0.01  # the share of rows that may change bins for the sake of a rounder cut


Cuts = tuple[float, ...]


def quantile_cuts(values: Floats, bins: int) -> Cuts:
    """Round cut points that leave about as many values in each bin. Ties can leave fewer bins.

    >>> quantile_cuts(np.linspace(0.123, 100.123, 1000), 4)
    (25.0, 50.0, 75.0)
    """
    return cuts_at(values, np.arange(1, bins) / bins, min(_LEEWAY, 0.1 / bins))


def cuts_at(values: Floats, quantiles: Iterable[float], leeway: float = _LEEWAY) -> Cuts:
    """The roundest cut near each quantile, and at most one between two neighbouring values."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) < 2:
        return ()
    below = np.cumsum(counts)[:-1] / counts.sum()  # the share of rows below each gap
    cut_in_gap = {}
    for quantile in quantiles:
        miss = np.abs(below - quantile)
        gaps = np.flatnonzero(miss <= miss.min() + leeway)
        cut = roundest(float(distinct[gaps[0]]), float(distinct[gaps[-1] + 1]))
        cut_in_gap[np.searchsorted(distinct, cut)] = cut
    return tuple(sorted(cut_in_gap.values()))


def width_cuts(values: Floats, bins: int) -> Cuts:
    """Round cut points at about equal distances between the least value and the greatest.

    >>> width_cuts(np.array([0.1, 1, 2, 30.2]), 3)
    (10.0, 20.0)
    """
    finite = values[np.isfinite(values)]
    if len(finite) == 0 or finite.min() == finite.max():
        return ()
    edges, width = np.linspace(finite.min(), finite.max(), bins + 1, retstep=True)
    slack = float(width) * 0.02
    cuts = {roundest(edge - slack, edge + slack) for edge in edges[1:-1].tolist()}
    return tuple(sorted(cuts))


def mdl_cuts(values: Floats, classes: Sequence[Integers]) -> Cuts:
    """Cut for as long as that shortens the description of some target (Fayyad and Irani 1993).

    >>> mdl_cuts(np.arange(60.0), [np.repeat([0, 1, 0], 20)])
    (20.0, 40.0)
    """
    finite = np.isfinite(values)
    distinct, places = np.unique(values[finite], return_inverse=True)
    running = [_running_counts(codes, finite, places, len(distinct)) for codes in classes]
    cuts: list[float] = []
    pending = [(0, len(distinct))]  # ranges of the distinct values
    while pending and len(cuts) < MAX_STATES - 1:
        low, high = pending.pop(0)
        if high - low < 2:
            continue
        saved, n_below = max(_best_cut(counts[low : high + 1]) for counts in running)
        if saved > 0:
            split = low + n_below
            cuts.append(roundest(float(distinct[split - 1]), float(distinct[split])))
            pending += [(low, split), (split, high)]
    return tuple(sorted(cuts))


def _running_counts(
    codes: Integers, finite: NDArray[np.bool_], places: Integers, n_distinct: int
) -> Integers:
    """Row i counts each class of one target among the rows with the i lowest distinct values."""
    # Row 0 stays empty. Column 0 takes the blanks, and is dropped.
    n_columns = int(codes.max()) + 2
    cells = (places + 1) * n_columns + codes[finite].astype(np.int64) + 1
    counts = np.bincount(cells, minlength=(n_distinct + 1) * n_columns).reshape(-1, n_columns)
    return counts[:, 1:].cumsum(axis=0)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits in ``low < x <= high``, nearest the middle."""
    coarsest = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    for digits in range(coarsest, coarsest + 17):
        for near in (low / 2 + high / 2, high):
            candidate = round(near, digits)
            if low < candidate <= high:
                return candidate + 0.0  # never -0.0
    return high


@kernel
def _best_cut(running: Integers) -> tuple[float, int]:
    """The nats that the best cut saves, net of its own cost, and the number of values below it."""
    last = len(running) - 1
    best = 0
    least_nats = math.inf
    for i in range(1, last):
        nats = _entropy(running, 0, i)[0] + _entropy(running, i, last)[0]
        if nats < least_nats:
            best = i
            least_nats = nats
    uncut_nats, n_rows, n_classes = _entropy(running, 0, last)
    if n_rows < 2:
        return 0.0, 0
    # Fayyad and Irani's cost of telling where the cut is, and which classes lie on each side.
    cost = math.log(n_rows - 1) + math.log(3.0**n_classes - 2) - n_classes * uncut_nats / n_rows
    for low, high in ((0, best), (best, last)):
        side_nats, side_rows, side_classes = _entropy(running, low, high)
        cost += side_classes * side_nats / max(side_rows, 1)
    return uncut_nats - least_nats - cost, best


@kernel
def _entropy(running: Integers, low: int, high: int) -> tuple[float, int, int]:
    """The nats that the classes of some rows take, the number of those rows, and of their classes."""
    nats = 0.0
    n_rows = 0
    n_classes = 0
    for label in range(running.shape[1]):
        count = running[high, label] - running[low, label]
        if count:
            nats -= count * math.log(count)
            n_rows += count
            n_classes += 1
    return nats + n_rows * math.log(max(n_rows, 1)), n_rows, n_classes
