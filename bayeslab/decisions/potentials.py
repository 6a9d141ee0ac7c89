"""Tables of probabilities or of payoffs. Payoffs may be negative, so these are not logarithms."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayeslab.model.factor import Floats


class Potential(NamedTuple):
    """``values`` has an axis for each of ``names``."""

    names: tuple[str, ...]
    values: Floats

    def observe(self, findings: Mapping[str, int]) -> "Potential":
        if findings.keys().isdisjoint(self.names):
            return self
        index = tuple(findings.get(name, slice(None)) for name in self.names)
        return Potential(tuple(n for n in self.names if n not in findings), self.values[index])

    def spread_over(self, names: Sequence[str]) -> Floats:
        """With an axis for each of ``names``, of length 1 for those that it lacks."""
        axes = [self.names.index(name) for name in names if name in self.names]
        index = tuple([slice(None) if name in self.names else np.newaxis for name in names])
        return self.values.transpose(axes)[index]


def combined(operation: np.ufunc, potentials: Sequence[Potential], last: str) -> Potential:
    """Their product or their sum, with the axis of one variable at the end."""
    others = {name: None for potential in potentials for name in potential.names if name != last}
    names = (*others, last)
    values = potentials[0].spread_over(names)
    for potential in potentials[1:]:
        values = operation(values, potential.spread_over(names))
    return Potential(names, values)
