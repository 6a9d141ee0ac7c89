"""``bins="auto"``: cut where the targets change, at round values."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

from bayeslab.data.cuts import Cuts, cuts_at, quantile_cuts
from bayeslab.model.factor import Floats, Integers

_MOST_BINS = 7
_BINS_OF_A_TELLING_COLUMN = 5
_BINS_OF_A_SILENT_COLUMN = 4
_BINS_OF_AN_AMOUNT = 5
_CANDIDATES = 50
_FEWEST_ROWS = 15  # in a bin
_ROWS_FOR_A_BIN = 50  # for one that the targets did not ask for
_LEAST_SHARE_OF_AN_AMOUNT = 0.05


def auto_cuts(values: Floats, _count: int, classes: Sequence[Integers]) -> Cuts:
    """``classes`` holds each target's codes. A column with no targets to go by is cut as an amount.

    >>> auto_cuts(np.arange(90.0), 4, [np.repeat([0, 1, 0], 30)])
    (30.0, 60.0)
    """
    is_finite = np.isfinite(values)
    values = values[is_finite]
    candidates = np.array(
        cuts_at(values, np.arange(1, _CANDIDATES) / _CANDIDATES, 0.7 / _CANDIDATES)
    )
    if not len(candidates):
        return ()
    slices = np.searchsorted(candidates, values, side="right")
    rows_below = np.append(0, np.bincount(slices, minlength=len(candidates) + 1).cumsum())
    if classes:
        borders = _borders_by_targets(slices, rows_below, [codes[is_finite] for codes in classes])
    else:
        borders = _borders_of_an_amount(values, slices, rows_below)
    return tuple(candidates[border - 1].item() for border in borders[1:-1]) or quantile_cuts(
        values, 2
    )


def _borders_by_targets(
    slices: Integers, rows_below: Integers, classes: Sequence[Integers]
) -> list[int]:
    """A border b lies below slice b. First where a cut pays; then the widest bins are halved."""
    n_slices = len(rows_below) - 1
    n_rows = int(rows_below[-1])
    savings = [_nats(slices, codes, n_slices) for codes in classes]
    borders = [0, n_slices]
    while len(borders) <= _MOST_BINS:
        options = _options(borders, rows_below, max(_FEWEST_ROWS, n_rows // 100))
        if not len(options[0]):
            break
        low, new, high = options
        gains = np.zeros(len(new))
        for nats, n_classes in savings:
            gain = nats[low, high] - nats[low, new] - nats[new, high]
            gains += np.maximum(0, gain - _chance_gain(n_classes, len(classes)))
        if gains.max() <= 0:
            break
        borders = sorted([*borders, int(new[gains.argmax()])])

    wanted = _BINS_OF_A_TELLING_COLUMN if len(borders) > 2 else _BINS_OF_A_SILENT_COLUMN
    while len(borders) <= min(wanted, max(2, n_rows // _ROWS_FOR_A_BIN)):
        low, new, high = _options(borders, rows_below, _FEWEST_ROWS)
        if not len(new):
            break
        smaller_part = np.minimum(
            rows_below[new] - rows_below[low], rows_below[high] - rows_below[new]
        )
        borders = sorted([*borders, int(new[smaller_part.argmax()])])
    return borders


def _chance_gain(n_classes: int, n_targets: int) -> float:
    """About the most nats that the best of many cuts would save on noise."""
    dof = n_classes - 1
    return dof / 2 + 2 * math.sqrt(dof) + 2.5 + math.log(n_targets)


def _borders_of_an_amount(values: Floats, slices: Integers, rows_below: Integers) -> list[int]:
    """The cuts that most reduce the variance within the bins, so that each stands for like amounts."""
    n_slices = len(rows_below) - 1
    # So that a few wild values cannot draw the cuts to themselves.
    values = values.clip(*np.quantile(values, [0.01, 0.99]))
    values = values / max(np.abs(values).max(), 1e-300)
    sums = np.append(0, np.bincount(slices, values, n_slices).cumsum())
    fewest = max(1, round(_LEAST_SHARE_OF_AN_AMOUNT * len(values)))
    borders = [0, n_slices]
    while len(borders) <= min(_BINS_OF_AN_AMOUNT, max(2, len(values) // _FEWEST_ROWS)):
        low, new, high = _options(borders, rows_below, fewest)
        if not len(new):
            break
        n_left = rows_below[new] - rows_below[low]
        n_right = rows_below[high] - rows_below[new]
        difference = (sums[new] - sums[low]) / n_left - (sums[high] - sums[new]) / n_right
        reduction = difference**2 * n_left * n_right / (n_left + n_right)
        borders = sorted([*borders, int(new[reduction.argmax()])])
    return borders


def _options(
    borders: list[int], rows_below: Integers, fewest: int
) -> tuple[Integers, Integers, Integers]:
    """Each new border that leaves enough rows on both sides, with the present ones around it."""
    new = np.setdiff1d(np.arange(borders[-1]), borders)
    above = np.searchsorted(borders, new)
    low = np.array(borders)[above - 1]
    high = np.array(borders)[above]
    fits = (
        np.minimum(rows_below[new] - rows_below[low], rows_below[high] - rows_below[new]) >= fewest
    )
    return low[fits], new[fits], high[fits]


def _nats(slices: Integers, codes: Integers, n_slices: int) -> tuple[Floats, int]:
    """For every two borders, the nats that a target takes in the rows between; and its classes."""
    n_classes = max(2, int(codes.max()) + 1)
    is_known = codes >= 0
    counts = np.bincount(
        slices[is_known] * n_classes + codes[is_known], minlength=n_slices * n_classes
    )
    below = np.vstack([np.zeros(n_classes), counts.reshape(n_slices, n_classes).cumsum(axis=0)])
    between = np.abs(below[None] - below[:, None])
    totals = between.sum(axis=2)
    return xlogy(totals, totals) - xlogy(between, between).sum(axis=2), n_classes
