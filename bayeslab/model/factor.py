"""A table over some variables, held as logarithms so that no product can underflow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]


def log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


@dataclass(frozen=True, eq=False)
class Factor:
    """``logs`` has one axis for each of ``names``, in that order."""

    names: tuple[str, ...]
    logs: Floats

    @staticmethod
    def product(factors: Sequence["Factor"], first: Sequence[str] = ()) -> "Factor":
        """Multiply factors. The axes of the result start with ``first``."""
        names = tuple(dict.fromkeys([*first, *(name for f in factors for name in f.names)]))
        return Factor(names, sum((f._spread_over(names) for f in factors), np.zeros(())))

    def observe(self, findings: Mapping[str, int]) -> "Factor":
        index = tuple(findings.get(name, slice(None)) for name in self.names)
        return Factor(tuple(n for n in self.names if n not in findings), self.logs[index])

    def sum_out(self, name: str) -> "Factor":
        axis = self.names.index(name)
        peak = np.nan_to_num(self.logs.max(axis, keepdims=True), neginf=0.0)
        total = np.exp(self.logs - peak).sum(axis)
        return Factor(self._without(name), log(total) + peak.squeeze(axis))

    def max_out(self, name: str) -> "Factor":
        return Factor(self._without(name), self.logs.max(self.names.index(name)))

    def normalised(self) -> Floats:
        values = np.exp(self.logs - self.logs.max())
        return values / values.sum()

    def _without(self, name: str) -> tuple[str, ...]:
        return tuple(other for other in self.names if other != name)

    def _spread_over(self, names: tuple[str, ...]) -> Floats:
        axes = [self.names.index(name) for name in names if name in self.names]
        index = tuple(slice(None) if name in self.names else None for name in names)
        return np.asarray(self.logs).transpose(axes)[index]
