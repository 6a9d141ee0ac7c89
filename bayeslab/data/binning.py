"""Cut points for a column of numbers, and labels for the bins between them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Real
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayeslab.compiling import kernel
from bayeslab.errors import BayesLabError, choose, whole_number
from bayeslab.model.factor import Floats, Integers
from bayeslab.model.variable import Variable, state_name
from bayeslab.options import DEFAULT_BINS, BinMethod

MAX_STATES = 100
_LEEWAY = 0.01  # the share of rows that may change bins for the sake of a rounder cut


Cuts = tuple[float, ...]
Rule: TypeAlias = int | BinMethod | Sequence[float]  # a number of bins, a method, or cut points


@dataclass(frozen=True)
class Binning:
    """How columns of numbers are cut: by ``"quantile"``, ``"width"`` or, by the targets, ``"mdl"``.

    ``count`` is the number of bins, which MDL finds for itself. ``columns`` gives some columns their
    own number of bins, method, or cut points.
    """

    method: BinMethod = "quantile"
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

    @property
    def uses_targets(self) -> bool:
        rules = (self.method, *self.columns.values())
        return any(isinstance(rule, str) and rule == "mdl" for rule in rules)

    def cuts(self, name: str, values: Floats, classes: Sequence[Integers]) -> Cuts:
        """``classes`` holds each target's codes, with -1 for a blank."""
        rule = self.columns.get(name, self.method)
        if isinstance(rule, str):
            return choose("way to make bins called", rule, _METHODS)(values, self.count, classes)
        if isinstance(rule, Real):
            count = _bin_count(f"bins for {name!r}", rule)
            method = "quantile" if self.method == "mdl" else self.method  # MDL takes no count
            return _METHODS[method](values, count, classes)
        points = list(np.ravel(rule))
        if not 0 < len(points) < MAX_STATES or not all(isinstance(point, Real) for point in points):
            raise BayesLabError(
                f"bins for {name!r} is {rule!r}. Give a number of bins, or a list of cut points."
            )
        return tuple(points)


Bins: TypeAlias = int | BinMethod | Mapping[str, Rule] | Binning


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
    cuts = {_roundest(edge - slack, edge + slack) for edge in edges[1:-1].tolist()}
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
            cuts.append(_roundest(float(distinct[split - 1]), float(distinct[split])))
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


def _supervised(values: Floats, bins: int, classes: Sequence[Integers]) -> Cuts:
    """A column that tells nothing on its own is halved, as it may tell something with others."""
    if not classes:
        return quantile_cuts(values, bins)
    return mdl_cuts(values, classes) or quantile_cuts(values, 2)


def _bin_count(what: str, bins: object) -> int:
    count = whole_number(what, bins, least=2)
    if count > MAX_STATES:
        raise BayesLabError(f"{what} is {bins!r}. Give at most {MAX_STATES}.")
    return count


_METHODS: dict[str, Callable[[Floats, int, Sequence[Integers]], Cuts]] = {
    "quantile": lambda values, bins, _: quantile_cuts(values, bins),
    "width": lambda values, bins, _: width_cuts(values, bins),
    "mdl": _supervised,
}
