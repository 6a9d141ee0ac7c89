"""Cut points for a column of numbers, and labels for the bins between them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Real
from typing import TypeAlias

import numpy as np

from bayeslab.compiling import kernel
from bayeslab.errors import BayesLabError, choose, whole_number
from bayeslab.model.factor import Floats, Integers
from bayeslab.model.variable import Variable, state_name
from bayeslab.options import DEFAULT_BINS

MAX_STATES = 100
_LEEWAY = 0.01  # the share of rows that may change bins for the sake of a rounder cut


Cuts = tuple[float, ...]
Rule: TypeAlias = int | str | Sequence[float]  # a number of bins, a method, or cut points


@dataclass(frozen=True)
class Binning:
    """How columns of numbers are cut: by ``"quantile"``, ``"width"`` or, by the targets, ``"mdl"``.

    ``count`` is the number of bins, which MDL finds for itself. ``columns`` gives some columns their
    own number of bins, method, or cut points.
    """

    method: str = "quantile"
    count: int = DEFAULT_BINS
    columns: Mapping[str, Rule] = field(default_factory=dict)

    def __post_init__(self) -> None:
        choose("way to make bins called", self.method, _METHODS)
        _bin_count("bins", self.count)

    @staticmethod
    def of(bins: "Bins") -> "Binning":
        if isinstance(bins, Binning):
            return bins
        if isinstance(bins, Mapping):
            return Binning(columns=dict(bins))
        return Binning(method=bins) if isinstance(bins, str) else Binning(count=bins)

    def cuts(self, name: str, values: Floats, classes: Sequence[Integers]) -> Cuts:
        """``classes`` holds each target's codes, with -1 for a blank."""
        rule = self.columns.get(name, self.method)
        if isinstance(rule, str):
            return choose("way to make bins called", rule, _METHODS)(values, self.count, classes)
        if isinstance(rule, Real):
            count = _bin_count(f"bins for {name!r}", rule)
            return _METHODS[self.method.replace("mdl", "quantile")](values, count, classes)
        points = list(np.ravel(rule))
        if not 0 < len(points) < MAX_STATES or not all(isinstance(point, Real) for point in points):
            raise BayesLabError(
                f"bins for {name!r} is {rule!r}. Give a number of bins, or a list of cut points."
            )
        return tuple(points)


Bins: TypeAlias = int | str | Mapping[str, Rule] | Binning


def quantile_cuts(values: Floats, bins: int) -> Cuts:
    """Round cut points that leave about as many values in each bin. Ties can leave fewer bins.

    >>> quantile_cuts(np.linspace(0.123, 100.123, 1000), 4)
    (25.0, 50.0, 75.0)
    """
    return cuts_at(values, np.arange(1, bins) / bins, min(_LEEWAY, 0.1 / bins))


def cuts_at(values: Floats, quantiles: Iterable[float], leeway: float = _LEEWAY) -> Cuts:
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) < 2:
        return ()
    below = np.cumsum(counts)[:-1] / counts.sum()  # the share of rows below each gap
    cut_in_gap = {}
    for quantile in quantiles:
        miss = np.abs(below - quantile)
        gaps = np.flatnonzero(miss <= miss.min() + leeway)
        cut = _roundest(float(distinct[gaps[0]]), float(distinct[gaps[-1] + 1]))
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
    return tuple(sorted({_roundest(e - slack, e + slack) for e in edges[1:-1].tolist()}))


def mdl_cuts(values: Floats, classes: Sequence[Integers]) -> Cuts:
    """Cut for as long as that shortens the description of some target (Fayyad and Irani 1993).

    >>> mdl_cuts(np.arange(60.0), [np.repeat([0, 1, 0], 20)])
    (20.0, 40.0)
    """
    finite = np.isfinite(values)
    distinct, places = np.unique(values[finite], return_inverse=True)
    running = []  # for each target, the count of each class below each distinct value
    for codes in classes:
        size, own = int(codes.max()) + 2, codes[finite].astype(np.int64) + 1
        counts = np.bincount((places + 1) * size + own, minlength=(len(distinct) + 1) * size)
        running.append(counts.reshape(-1, size)[:, 1:].cumsum(axis=0))
    cuts: list[float] = []
    pending = [(0, len(distinct))]
    while pending and len(cuts) < MAX_STATES - 1:
        low, high = pending.pop(0)
        if high - low > 1:
            saved, gap = max(_best_cut(own[low : high + 1]) for own in running)
            if saved > 0:
                cuts.append(_roundest(*distinct[low + gap - 1 : low + gap + 1].tolist()))
                pending += [(low, low + gap), (low + gap, high)]
    return tuple(sorted(cuts))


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


@kernel
def _best_cut(running: Integers) -> tuple[float, int]:
    """The nats that the best cut saves, net of its own cost, and the number of values below it."""
    last, gap, least = len(running) - 1, 0, math.inf
    for i in range(1, last):
        nats = _part(running, 0, i)[0] + _part(running, i, last)[0]
        if nats < least:
            gap, least = i, nats
    nats, rows, kinds = _part(running, 0, last)
    if rows < 2:
        return 0.0, 0
    cost = math.log(rows - 1) + math.log(3.0**kinds - 2) - kinds * nats / rows
    for own, own_rows, own_kinds in (_part(running, 0, gap), _part(running, gap, last)):
        cost += own_kinds * own / max(own_rows, 1)
    return nats - least - cost, gap


@kernel
def _part(running: Integers, low: int, high: int) -> tuple[float, int, int]:
    """The nats that the classes of some rows take, the number of those rows, and of their classes."""
    nats, rows, kinds = 0.0, 0, 0
    for kind in range(running.shape[1]):
        count = running[high, kind] - running[low, kind]
        if count:
            nats -= count * math.log(count)
            rows += count
            kinds += 1
    return nats + rows * math.log(max(rows, 1)), rows, kinds


def _supervised(values: Floats, bins: int, classes: Sequence[Integers]) -> Cuts:
    """A column that tells nothing on its own is halved, as it may tell something with others."""
    if not classes:
        return quantile_cuts(values, bins)
    return mdl_cuts(values, classes) or quantile_cuts(values, 2)


def _bin_count(what: str, bins: object) -> int:
    if (count := whole_number(what, bins, least=2)) > MAX_STATES:
        raise BayesLabError(f"{what} is {bins!r}. Give at most {MAX_STATES}.")
    return count


_METHODS: dict[str, Callable[[Floats, int, Sequence[Integers]], Cuts]] = {
    "quantile": lambda values, bins, _: quantile_cuts(values, bins),
    "width": lambda values, bins, _: width_cuts(values, bins),
    "mdl": _supervised,
}
