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
from bayeslab.structure.kernels.statistics import N_LOG_N, g_squared
from bayeslab.structure.kernels.verdict import ROWS_PER_DEGREE_OF_FREEDOM, verdict_code

VERDICTS = tuple(Verdict)  # by their codes


class IndependenceTest(Protocol):
    def __call__(self, x: str, others: Sequence[str], given: Names) -> list[Tested]:
        """Test ``x`` against each of the others, given one set."""

    def has_rows_for(self, x: str, candidates: Collection[str], size: int) -> bool:
        """Whether any test of ``x`` against a candidate, given ``size`` others, could be made."""


class GSquared:
    """The likelihood-ratio test, on the rows that are complete for it."""

    def __init__(self, data: Dataset, alpha: float) -> None:
        self.data = data
        self.alpha = float(alpha)
        self._counter = cache(data.counter)  # made on first use, which the compiled PC never makes
        self._critical = cache(lambda dof: float(chdtri(dof, self.alpha)))

    def __call__(self, x: str, others: Sequence[str], given: Names) -> list[Tested]:
        sizes = self.data.sizes
        n_rows = self.data.n_rows
        rows_per_state = self._rows_needed(x, [sizes[z] for z in given])
        countable = [y for y in others if rows_per_state * (sizes[y] - 1) <= n_rows]
        figures = {}
        if countable:
            tables = self._counter()(x, countable, given)
            figures = dict(zip(countable, g_squared(tables, N_LOG_N).tolist(), strict=True))

        tests = []
        for y in others:
            statistic, dof, rows = figures.get(y) or (0.0, 0, n_rows)
            has_enough_rows = rows >= rows_per_state * (sizes[y] - 1)
            code = verdict_code(statistic, dof, self._critical(dof), has_enough_rows, len(given))
            tests.append(Tested(x, y, given, VERDICTS[code], statistic, int(dof), int(rows)))
        return tests

    def has_rows_for(self, x: str, candidates: Collection[str], size: int) -> bool:
        data = self.data
        others = list(candidates)
        sizes = sorted([data.sizes[y] for y in others])
        per_state = self._rows_needed(x, sizes[:size])
        if not data.has_blanks:
            return per_state * (sizes[0] - 1) <= data.n_rows
        rows = data.crosstabs(x, others, ()).sum(axis=(1, 2, 3)).tolist()
        return any(per_state * (data.sizes[y] - 1) <= n for y, n in zip(others, rows, strict=True))

    def _rows_needed(self, x: str, given_sizes: list[int]) -> int:
        """For each state but one of the other variable, by the textbook's degrees of freedom."""
        return ROWS_PER_DEGREE_OF_FREEDOM * (self.data.sizes[x] - 1) * math.prod(given_sizes)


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

    def has_rows_for(self, x: str, candidates: Collection[str], size: int) -> bool:
        return True
