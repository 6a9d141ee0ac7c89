"""A table over some variables, held as logarithms so that no product can underflow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]


def log(values: Floats) -> Floats:
    """The logarithm, which for 0 is minus infinity without a warning."""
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
        all_names = [name for factor in factors for name in factor.names]
        names = tuple(dict.fromkeys([*first, *all_names]))
        logs = np.zeros(())
        for factor in factors:
            logs = logs + factor._spread_over(names)  # to add logarithms is to multiply
        return Factor(names, logs)

    def observe(self, findings: Mapping[str, int]) -> "Factor":
        """Keep only the cells that agree with the findings. The observed variables go."""
        index = tuple(findings.get(name, slice(None)) for name in self.names)
        unobserved = tuple(name for name in self.names if name not in findings)
        return Factor(unobserved, self.logs[index])

    def sum_out(self, name: str) -> "Factor":
        """Remove a variable by adding over its states."""
        axis = self.names.index(name)
        # Scaled so that the largest term is 1, the sum cannot underflow.
        peak = np.nan_to_num(self.logs.max(axis, keepdims=True), neginf=0.0)
        total = np.exp(self.logs - peak).sum(axis)
        return Factor(self._without(name), log(total) + peak.squeeze(axis))

    def max_out(self, name: str) -> "Factor":
        """Remove a variable by keeping the value of its best state."""
        return Factor(self._without(name), self.logs.max(self.names.index(name)))

    def normalised(self) -> Floats:
        """The values as probabilities that sum to 1."""
        values = np.exp(self.logs - self.logs.max())
        return values / values.sum()

    def _without(self, name: str) -> tuple[str, ...]:
        return tuple(other for other in self.names if other != name)

    def _spread_over(self, names: tuple[str, ...]) -> Floats:
        """``logs`` with an axis for each of ``names``, of length 1 for those that it lacks."""
        axes = [self.names.index(name) for name in names if name in self.names]
        index = tuple(slice(None) if name in self.names else np.newaxis for name in names)
        return np.asarray(self.logs).transpose(axes)[index]
