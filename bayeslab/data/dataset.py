"""A table as learning sees it: discrete variables, a byte for each cell, and quick counts."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from bayeslab.data import counting, memo
from bayeslab.data.binning import Bins
from bayeslab.data.columns import BLANK, Codes, encode, profile_table
from bayeslab.errors import (
    BayesLabError,
    TooLargeError,
    choose,
    distinct_names,
    listing,
    suggestion,
    warn,
)
from bayeslab.model.factor import Integers
from bayeslab.model.network import MAX_TABLE_CELLS
from bayeslab.model.variable import Variable
from bayeslab.options import DEFAULT_BINS
from bayeslab.tables.report import Column

BLANK_STATE = "(blank)"
_ROWS_WORTH_A_MEMO = 20_000
_MOST_GIVEN_BY_MEMO = 4  # a larger table needs more smaller ones than a search comes back to


class Dataset:
    """``codes`` has a row for each variable. ``set_aside`` gives a reason for each unused column."""

    def __init__(
        self,
        variables: Iterable[Variable],
        codes: Codes,
        set_aside: Mapping[str, str] | None = None,
    ) -> None:
        self.variables = {variable.name: variable for variable in variables}
        self.sizes = {name: variable.size for name, variable in self.variables.items()}
        self.codes = np.ascontiguousarray(codes)
        self.n_rows: int = self.codes.shape[1]
        self.set_aside = dict(set_aside or {})
        self._positions = {name: i for i, name in enumerate(self.variables)}

    def column(self, name: str) -> Codes:
        return self.codes[self._positions[name]]

    def require(self, names: Iterable[str] | None, role: str) -> tuple[str, ...]:
        """Return the names if they can be used, and call them by their ``role`` if not."""
        wanted = distinct_names(names)
        for name in wanted:
            if name in self.set_aside:
                raise BayesLabError(
                    f"{name!r} cannot be a {role}: it was set aside, as {self.set_aside[name]}. "
                    "Choose another column."
                )
            if name not in self.variables:
                raise BayesLabError(
                    f"The {role} {name!r} is not a column. {suggestion(name, self.variables)}"
                )
        return wanted

    def select(self, names: Sequence[str]) -> "Dataset":
        rows = [self._positions[name] for name in names]
        return Dataset((self.variables[name] for name in names), self.codes[rows])

    def with_codes(self, codes: Codes) -> "Dataset":
        """The same variables over other rows."""
        return Dataset(self.variables.values(), codes, self.set_aside)

    def counts(self, names: Sequence[str]) -> Integers:
        """How many rows hold each combination of states, among the rows complete for these names."""
        shape = [self.sizes[name] for name in names]
        if (cells := math.prod(shape)) > MAX_TABLE_CELLS:
            raise TooLargeError(
                f"A table of {names[-1]!r} given {listing(names[:-1])} would have {cells:,} cells, "
                f"over the limit of {MAX_TABLE_CELLS:,}. Use fewer bins, or refine the network.",
                cells,
            )
        if len(names) == 1:
            return np.bincount(self.column(names[0]), minlength=BLANK)[: shape[0]]
        return self.crosstabs(names[-2], names[-1:], names[:-2]).reshape(shape)

    def crosstabs(self, name: str, others: Sequence[str], given: Sequence[str]) -> Integers:
        """Counts with the axes (other, stratum of ``given``, state of ``name``, state of other)."""
        variables = self._numbers(*given, name, *others)
        return counting.crosstabs(self.codes, self.bits, self.layout, variables, len(given))

    def counter(self) -> Callable[[str, Sequence[str], Sequence[str]], Integers]:
        """``crosstabs`` for one search on one thread. On a long table, it remembers what it counted."""
        if self.n_rows < _ROWS_WORTH_A_MEMO:
            return self.crosstabs
        known = memo.empty_memo(self.codes, self.bits, self.layout)

        def crosstabs(name: str, others: Sequence[str], given: Sequence[str]) -> Integers:
            if len(given) > _MOST_GIVEN_BY_MEMO:
                return self.crosstabs(name, others, given)
            return memo.crosstabs(known, self._numbers(*given, name, *others), len(given))

        return crosstabs

    def _numbers(self, *names: str) -> Integers:
        return np.array([self._positions[name] for name in names], np.int64)

    def __repr__(self) -> str:
        return f"<Dataset of {self.n_rows:,} rows and {len(self.variables):,} variables>"

    @cached_property
    def has_blanks(self) -> bool:
        return bool(self.layout[:, 2].any())

    @cached_property
    def layout(self) -> Integers:
        """For each variable: its size, the first of its ``bits``, and whether it has blanks."""
        sizes = np.array(list(self.sizes.values()), np.int64)
        has_blanks = self.codes.max(axis=1, initial=0) == BLANK
        return np.column_stack([sizes, np.cumsum(sizes) - sizes, has_blanks])

    @cached_property
    def bits(self) -> counting.Bits:
        return counting.bit_sets(self.codes, self.layout[:, 0])


def encode_table(
    table: pd.DataFrame,
    targets: Sequence[str] | None = None,
    *,
    bins: Bins = DEFAULT_BINS,
    missing: str = "available",
) -> Dataset:
    """Bin and encode a table, setting aside the columns that nothing can be learned from.

    ``missing`` is ``"available"`` (each count uses the rows complete for it), ``"state"`` (blank is
    a state of its own) or ``"drop"`` (rows with a blank are left out). ``targets`` matter only to
    supervised binning.
    """
    treat_blanks = choose("way to treat missing cells called", missing, _MISSING)
    check_shape(table)
    profiles = list(profile_table(table, bins, named_columns(table, targets) if targets else None))
    data = dataset_of(profiles)
    return Dataset(*treat_blanks(list(data.variables.values()), data.codes), data.set_aside)


def dataset_of(profiles: Sequence[tuple[Column, Codes | None]]) -> Dataset:
    variables = [column.variable for column, _ in profiles if column.variable]
    aside = {column.name: column.reason for column, _ in profiles if not column.variable}
    if not variables:
        raise BayesLabError(f"No column can be learned from. {_set_aside(aside)} Add others.")
    return Dataset(
        variables, np.array([codes for _, codes in profiles if codes is not None]), aside
    )


def encode_as(table: pd.DataFrame, variables: Sequence[Variable]) -> Dataset:
    """The columns of these variables' names, in their states. Another value counts as blank."""
    check_shape(table)
    table, codes = table.rename(columns=str), []
    for variable in variables:
        name = variable.name
        if name not in table:
            raise BayesLabError(
                f"The table has no column {name!r}. {suggestion(name, list(table))}"
            )
        codes.append(encode(variable, table[name]))
        strays = table[name][codes[-1] == BLANK].dropna()
        held = f"The column {name!r} holds {listing(map(str, strays.unique()[:4]), 3)}"
        if len(strays) and (codes[-1] == BLANK).all():
            raise BayesLabError(
                f"{held}, but its node has {listing(variable.states)}. Rename the states."
            )
        if len(strays):
            warn(f"{held}, which its node lacks. Those {len(strays):,} cells count as blank.")
    return Dataset(variables, np.array(codes))


def as_dataset(
    table: pd.DataFrame | Dataset,
    bins: Bins = DEFAULT_BINS,
    missing: str = "available",
    targets: Sequence[str] | None = None,
) -> Dataset:
    """A table encoded, with a warning of what is set aside. A dataset is already, and stays as it is."""
    if isinstance(table, Dataset):
        return table
    data = encode_table(table, targets, bins=bins, missing=missing)
    tell_set_aside(data.set_aside)
    return data


def tell_set_aside(reasons: Mapping[str, str]) -> None:
    if reasons:
        warn(_set_aside(reasons))


def prepare(
    table: pd.DataFrame | Dataset, bins: Bins, missing: str, targets: Sequence[str] | None = None
) -> Dataset:
    """The dataset for a search, which needs two variables."""
    data = as_dataset(table, bins, missing, targets)
    if len(data.variables) < 2:
        raise BayesLabError(
            f"The table has one usable column, {listing(data.variables)}, and a network needs two "
            f"or more. Add the columns to predict it from. {_set_aside(data.set_aside)}".strip()
        )
    return data


def named_columns(table: pd.DataFrame, names: Sequence[str] | None) -> pd.DataFrame:
    """Those of the names that the table has, in its own order."""
    wanted = distinct_names(names)
    return table.iloc[:, [i for i, name in enumerate(table.columns) if str(name) in wanted]]


def check_shape(table: pd.DataFrame) -> None:
    if not isinstance(table, pd.DataFrame):
        raise BayesLabError(
            f"The table is a {type(table).__name__}. Give a DataFrame; read_table reads one from a "
            "file."
        )
    if table.empty:
        raise BayesLabError(
            f"The table has {len(table)} rows and {len(table.columns)} columns. Give one with data."
        )
    names = Counter(map(str, table.columns.tolist()))
    if repeated := listing(name for name, times in names.items() if times > 1):
        raise BayesLabError(f"The table has more than one column called {repeated}. Rename them.")


def _set_aside(reasons: Mapping[str, str]) -> str:
    told = [f"{name!r} was set aside, as {reason}." for name, reason in reasons.items()]
    if len(told) > 10:
        told[10:] = [f"So were {len(told) - 10:,} more."]
    return " ".join(told)


def _keep_blanks(variables: list[Variable], codes: Codes) -> tuple[list[Variable], Codes]:
    return variables, codes


def _blank_as_state(variables: list[Variable], codes: Codes) -> tuple[list[Variable], Codes]:
    blank = codes == BLANK
    widened = [
        replace(variable, states=tuple(dict.fromkeys([*variable.states, BLANK_STATE])))
        if row.any()
        else variable
        for variable, row in zip(variables, blank, strict=True)
    ]
    blank_codes = np.array([[variable.find(BLANK_STATE) or 0] for variable in widened], np.uint8)
    return widened, np.where(blank, blank_codes, codes)


def _drop_rows(variables: list[Variable], codes: Codes) -> tuple[list[Variable], Codes]:
    complete = (codes != BLANK).all(axis=0)
    if not complete.any():
        raise BayesLabError(
            "Every row has a blank cell, so missing='drop' leaves none. Use missing='available'."
        )
    return variables, codes[:, complete]


_MISSING = {"available": _keep_blanks, "state": _blank_as_state, "drop": _drop_rows}
