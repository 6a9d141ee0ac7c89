"""One state of one target, as the yes or no that findings are about."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset
from bayeslab.data.encoding import as_in_a_project
from bayeslab.data.values import BLANK, BLANK_STATE
from bayeslab.data.weights import Weighting
from bayeslab.errors import BayesLabError, counted
from bayeslab.model.factor import Floats
from bayeslab.model.variable import Variable
from bayeslab.options import Missing

FEWEST_ROWS = 20
_MOST_CASES_TO_SPLIT = 500_000
_YES = ("yes", "y", "true", "1")


@dataclass(frozen=True, eq=False)
class Outcome:
    """``data`` has the rows in which the target is known, and ``hits`` marks those in the state."""

    target: str
    state: str
    data: Dataset
    hits: NDArray[np.bool_]

    @property
    def columns(self) -> list[str]:
        return sorted(set(self.data.variables) - {self.target})

    @property
    def rate(self) -> float:
        return float(np.average(self.hits, weights=self.data.weights))

    def counts(self, names: list[str]) -> Floats:
        """The axes are these columns, and then the misses and the hits."""
        by_state = self.data.counts([*names, self.target]).astype(float)
        hits = by_state[..., self.data.variables[self.target].index(self.state)]
        return np.stack([by_state.sum(axis=-1) - hits, hits], axis=-1)

    def halves(self, random: np.random.Generator) -> list["Outcome"]:
        """Counted rows are split case by case."""
        data = self.data
        if not (data.cases and data.cases.kind == "survey"):
            data = data.sample(_MOST_CASES_TO_SPLIT, random)
        hits = data.column(self.target) == data.variables[self.target].index(self.state)
        parts = np.array_split(random.permutation(len(hits)), 2)
        return [
            Outcome(self.target, self.state, data.with_rows(rows), hits[rows]) for rows in parts
        ]


def outcome_of(
    table: pd.DataFrame | Dataset,
    target: str,
    state: object,
    bins: Bins | None,
    missing: Missing,
    weighting: Weighting,
) -> Outcome:
    data = as_in_a_project(table, [target], bins, missing, weighting)
    [target] = data.require([target], "target")
    variable = data.variables[target]
    position = variable.index(state_of_interest(data, target) if state is None else state)
    data = data.with_rows(np.flatnonzero(data.column(target) != BLANK))
    if data.n_rows < FEWEST_ROWS:
        raise BayesLabError(
            f"{target!r} is known in {counted(data.n_rows, 'row')}, too few to find anything. Give "
            f"at least {FEWEST_ROWS}."
        )
    hits = data.column(target) == position
    if hits.all() or not hits.any():
        raise BayesLabError(
            f"{target!r} is {variable.states[position]!r} in {'every' if hits.all() else 'no'} row, "
            "so nothing can go with it. Choose another state or target."
        )
    return Outcome(target, variable.states[position], data, hits)


def state_of_interest(data: Dataset, name: str) -> str:
    """A yes; or the highest bin; or else the rarest state."""
    variable: Variable = data.variables[name]
    if variable.cuts:
        return variable.states[len(variable.cuts)]
    counts = dict(zip(variable.states, data.counts([name]), strict=True))
    states = [state for state in counts if counts[state] and state != BLANK_STATE] or list(counts)
    is_coded_1_and_2 = "1" in states and "0" not in states
    for state in states:
        if state.casefold() in _YES and not is_coded_1_and_2:
            return state
    return min(states, key=counts.__getitem__)
