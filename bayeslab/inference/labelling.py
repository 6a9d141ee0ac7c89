"""Posteriors as pandas Series, quickly: making one can take longer than the inference behind it."""

from functools import lru_cache
from typing import Any

import pandas as pd

from bayeslab.model.factor import Floats
from bayeslab.model.variable import Variable

_MANAGER: Any = type(getattr(pd.Series([0.0]), "_mgr", None))


def by_state(variable: Variable, values: Floats) -> pd.Series:
    """A Series of its own, named for the variable and indexed by its states."""
    index = _index_of(variable.states).view()
    try:
        # What the constructor does, less its checks, in a third of the time. These names are private
        # to pandas: if they move, answers still come, and tests/inference/test_labelling.py fails.
        cells = _MANAGER.from_array(values.copy(), index)
        series = pd.Series._from_mgr(cells, cells.axes)
    except (AttributeError, TypeError):
        return pd.Series(values, index, name=variable.name, copy=True)
    object.__setattr__(series, "_name", variable.name)
    return series


@lru_cache(maxsize=4096)
def _index_of(states: tuple[str, ...]) -> pd.Index:
    return pd.Index(states)
