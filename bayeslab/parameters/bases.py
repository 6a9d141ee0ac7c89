"""The patterns over a variable's states, out of which its effect on another is made.

For states in order these are waves, from a plain trend to ever finer wiggles, each expected to be
smaller than the one before. That is how neighbouring bins support each other.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayeslab.data.values import BLANK_STATE
from bayeslab.model.factor import Floats
from bayeslab.model.variable import Variable
from bayeslab.tables.state_order import is_a_scale

_FADING = 1.0  # the wave of frequency f is expected to be 1 / f ** _FADING as large as the first


class Basis(NamedTuple):
    """``patterns`` has a row for each state and a column for each pattern, in its expected size."""

    patterns: Floats
    is_wiggle: NDArray[np.bool_]

    def crossed_with(self, other: "Basis") -> "Basis":
        """The patterns over the pairs of two variables' states: every product of two."""
        is_wiggle = np.logical_or.outer(self.is_wiggle, other.is_wiggle).ravel()
        return Basis(np.kron(self.patterns, other.patterns).astype(float), is_wiggle)


@lru_cache(maxsize=4096)
def basis_of(variable: Variable) -> Basis:
    """One pattern fewer than it has states, since what is the same in all of them is no effect."""
    if not _is_ordered(variable):
        patterns = _waves(variable.size)
        return Basis(patterns, np.zeros(variable.size - 1, bool))
    n_ordered = variable.size - variable.states.count(BLANK_STATE)
    frequencies = np.arange(1, n_ordered)
    patterns = _waves(n_ordered) / frequencies**_FADING
    is_wiggle = frequencies > 1
    if n_ordered < variable.size:  # the blank state has no neighbours, and gets a pattern to itself
        patterns = np.pad(patterns, (0, 1))
        patterns[-1, -1] = 1
        is_wiggle = np.append(is_wiggle, False)
    return Basis(patterns, is_wiggle)


def _waves(n_states: int) -> Floats:
    """Cosines that are orthonormal, so that with equal weights they favour no state over another."""
    middles = (np.arange(n_states) + 0.5) / n_states
    return np.cos(np.pi * np.outer(middles, np.arange(1, n_states))) * np.sqrt(2 / n_states)


def _is_ordered(variable: Variable) -> bool:
    states = variable.states[:-1] if variable.states[-1] == BLANK_STATE else variable.states
    if BLANK_STATE in states:
        return False
    are_counts = all(state.lstrip("-").isdecimal() for state in states)
    return bool(variable.cuts) or are_counts or is_a_scale(states)
