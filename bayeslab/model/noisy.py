"""Noisy-MAX: a table of many rows from a few numbers. With two states it is noisy-OR.

Each cause, and a leak for all that is not named, brings about some degree of the effect on its own.
The effect is the strongest of these. States run from the strongest to the last, which is none.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayeslab.model.factor import Floats


@dataclass(frozen=True, eq=False)
class Noisy:
    """For each parent, ``causes`` has a row for each of its states: what that alone brings about."""

    causes: tuple[Floats, ...]
    leak: Floats

    def table(self) -> Floats:
        """The effect is at most some degree only if every cause's own is.

        >>> causes = np.array([[0.8, 0.2], [0, 1]]), np.array([[0.6, 0.4], [0, 1]])
        >>> Noisy(causes, leak=np.array([0.1, 0.9])).table()[0, 0].round(3).tolist()
        [0.928, 0.072]
        """
        at_most = _at_most(self.leak)
        for cause in self.causes:
            at_most = at_most[..., np.newaxis, :] * _at_most(cause)
        return _from_at_most(at_most)

    @staticmethod
    def resembling(table: Floats) -> "Noisy":
        """Its leak is the table's weakest row. A cause is what it adds to that row, on its own."""
        at_most = _at_most(table)
        weakest: tuple[Any, ...] = np.unravel_index(table[..., -1].argmax(), table.shape[:-1])
        causes = []
        for axis in range(table.ndim - 1):
            index = list(weakest)
            index[axis] = slice(None)
            alone = at_most[tuple(index)]
            own = np.minimum.accumulate((alone / at_most[weakest].clip(1e-300)).clip(0, 1), axis=-1)
            causes.append(_from_at_most(own).round(12))
        return Noisy(tuple(causes), np.array(table[weakest]))

    def with_cause(self, position: int, rows: Floats | None) -> "Noisy":
        """With a parent's rows replaced, added after the last, or removed if they are None."""
        new = () if rows is None else (rows,)
        return replace(self, causes=(*self.causes[:position], *new, *self.causes[position + 1 :]))


def no_effect(n_rows: int, n_states: int) -> Floats:
    rows = np.zeros((n_rows, n_states))
    rows[:, -1] = 1
    return rows


def _at_most(rows: Floats) -> Floats:
    """The chance of each state or a weaker one."""
    tails = np.flip(np.flip(rows, -1).cumsum(-1), -1)
    return tails / tails[..., :1]


def _from_at_most(at_most: Floats) -> Floats:
    return np.abs(np.diff(at_most, append=0, axis=-1))
