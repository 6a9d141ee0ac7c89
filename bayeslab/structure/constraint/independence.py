"""Tests of conditional independence: G-squared on data, and d-separation in its place.

A search sees only this interface, never the data.
"""

import math
from collections.abc import Collection, Sequence
from functools import cache
from typing import Protocol

from scipy.special import chdtri

from bayeslab.data.dataset import Dataset
from bayeslab.model.network import Network
from bayeslab.model.separation import reachable
from bayeslab.structure.events import Names, Tested, Verdict
from bayeslab.structure.kernels.statistics import N_LOG_N, ROWS_PER_DEGREE_OF_FREEDOM, g_squared


class IndependenceTest(Protocol):
    def __call__(self, x: str, others: Sequence[str], given: Names) -> list[Tested]:
        """Test ``x`` against each of the others, given one set."""

    def has_rows_for(self, x: str, candidates: Collection[str], order: int) -> bool:
        """Whether any test of ``x`` against a candidate, given ``order`` others, could be made."""


class GSquared:
    def __init__(self, data: Dataset, alpha: float) -> None:
        self._data, self._counter = data, cache(data.counter)
        self._critical = cache(lambda dof: float(chdtri(dof, alpha)) if dof else math.inf)

    def __call__(self, x: str, others: Sequence[str], given: Names) -> list[Tested]:
        data, sizes = self._data, self._data.sizes
        rows_per_state = self._rows_needed(x, [sizes[z] for z in given])
        countable = [y for y in others if rows_per_state * (sizes[y] - 1) <= data.n_rows]
        figures = {}
        if countable:
            results = g_squared(self._counter()(x, countable, given), N_LOG_N).tolist()
            figures = dict(zip(countable, results, strict=True))

        tests = []
        for y in others:
            statistic, dof, rows = figures.get(y) or (0.0, 0, data.n_rows)
            if rows < rows_per_state * (sizes[y] - 1):
                verdict = Verdict.TOO_FEW_ROWS
            elif given and not dof:
                verdict = Verdict.NO_FREEDOM
            elif statistic < self._critical(dof):
                verdict = Verdict.INDEPENDENT
            else:
                verdict = Verdict.DEPENDENT
            tests.append(Tested(x, y, given, verdict, statistic, int(dof), int(rows)))
        return tests

    def has_rows_for(self, x: str, candidates: Collection[str], order: int) -> bool:
        data, others = self._data, list(candidates)
        sizes = sorted([data.sizes[y] for y in others])
        per_state = self._rows_needed(x, sizes[:order])
        if not data.has_blanks:
            return per_state * (sizes[0] - 1) <= data.n_rows
        rows = data.crosstabs(x, others, ()).sum(axis=(1, 2, 3)).tolist()
        return any(per_state * (data.sizes[y] - 1) <= n for y, n in zip(others, rows, strict=True))

    def _rows_needed(self, x: str, given_sizes: list[int]) -> int:
        """For each state but one of the other variable, by the textbook's degrees of freedom."""
        return ROWS_PER_DEGREE_OF_FREEDOM * (self._data.sizes[x] - 1) * math.prod(given_sizes)


class DSeparation:
    """The test that is never wrong: it reads independence off the true network."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, x: str, others: Sequence[str], given: Names) -> list[Tested]:
        connected = reachable(self._network, [x], given)
        return [
            Tested(x, y, given, Verdict.DEPENDENT if y in connected else Verdict.INDEPENDENT)
            for y in others
        ]

    def has_rows_for(self, x: str, candidates: Collection[str], order: int) -> bool:
        return True
