"""From a DataFrame to a ``Dataset``: with states and bins found afresh, or with given ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np
import pandas as pd

from bayeslab.data.binning import Binning, Bins
from bayeslab.data.columns import profile_table
from bayeslab.data.dataset import Dataset, Encoding
from bayeslab.data.values import BLANK, Codes, encode
from bayeslab.errors import BayesLabError, choose, distinct_names, listing, suggestion, warn
from bayeslab.model.variable import Variable
from bayeslab.options import (
    DEFAULT_BINS,
    DEFAULT_MISSING,
    DEFAULT_PROJECT_BINS,
    Missing,
)
from bayeslab.tables.report import Column

Profile = tuple[Column, Codes | None]


def encode_table(
    table: pd.DataFrame,
    targets: Sequence[str] | None = None,
    *,
    bins: Bins = DEFAULT_BINS,
    missing: Missing = DEFAULT_MISSING,
) -> Dataset:
    """Bin and encode a table once, for many searches.

    Parameters
    ----------
    table
        The rows. Columns that nothing can be learned from, such as identifiers, are set aside.
    targets
        The columns to predict. They matter only to bins that are cut by the targets.
    bins
        How columns of numbers are cut: a number of bins; a method; a dict that gives some columns
        their own number, method or cut points; or a ``Binning``.
    missing
        ``"available"``: each count uses the rows that are complete for it. ``"state"``: blank is a
        state of its own. ``"drop"``: rows with a blank are left out.

    Returns
    -------
    Dataset
        Its ``variables`` have the states, and ``set_aside`` the reason for each unused column.

    Raises
    ------
    BayesLabError
        If no column or no row is left, or ``bins`` does not fit the table.

    Examples
    --------
    >>> import bayeslab as bl
    >>> data = bl.encode_table(bl.load_sample("penguins").table(), bins={"body_mass_g": [4000]})
    >>> data.variables["body_mass_g"].states
    ('<4000', '≥4000')
    """
    return dataset_of(profile_columns(table, targets, bins, missing), bins, missing)


def profile_columns(
    table: pd.DataFrame, targets: Sequence[str] | None, bins: Bins, missing: Missing
) -> list[Profile]:
    check_missing(missing)
    check_shape(table)
    labels = named_columns(table, targets) if targets else None
    return list(profile_table(table, bins, labels, blank_is_state=missing == "state"))


def dataset_of(
    profiles: Sequence[Profile], bins: Bins = DEFAULT_BINS, missing: Missing = DEFAULT_MISSING
) -> Dataset:
    variables = [column.variable for column, _ in profiles if column.variable]
    set_aside = {column.name: column.reason for column, _ in profiles if not column.variable}
    if not variables:
        raise BayesLabError(f"No column can be learned from. {_in_words(set_aside)} Add others.")
    codes = np.array([codes for _, codes in profiles if codes is not None])
    if missing == "drop":
        codes = codes[:, complete_rows(codes)]
    return Dataset(variables, codes, set_aside, Binning.of(bins), missing)


def encode_like(table: pd.DataFrame | Dataset, encoding: Encoding | None) -> Dataset:
    """A table in the states and bins of an earlier encoding. Any other column is profiled afresh."""
    if isinstance(table, Dataset) or encoding is None:
        return as_dataset(table)
    check_shape(table)
    table = table.rename(columns=str)
    new = [
        name for name in table if name not in encoding.variables and name not in encoding.set_aside
    ]
    binning = Binning(encoding.binning.method, encoding.binning.count)
    profiles = list(profile_table(table[new], binning, None, encoding.missing == "state"))
    for name in table.columns.difference(new, sort=False):
        if variable := encoding.variables.get(name):
            profiles.append(
                (Column(name, "category", 0, variable), _encode_telling(variable, table))
            )
        else:
            profiles.append((Column(name, "text", 0, reason=encoding.set_aside[name]), None))
    return dataset_of(profiles, encoding.binning, encoding.missing)


def encode_as(table: pd.DataFrame, variables: Sequence[Variable]) -> Dataset:
    """The columns of these variables' names, in their states. Another value counts as blank."""
    check_shape(table)
    table = table.rename(columns=str)
    return Dataset(
        variables, np.array([_encode_telling(variable, table) for variable in variables])
    )


def as_dataset(
    table: pd.DataFrame | Dataset,
    bins: Bins = DEFAULT_BINS,
    missing: Missing = DEFAULT_MISSING,
    targets: Sequence[str] | None = None,
) -> Dataset:
    """A table encoded, with a warning of what is set aside. A dataset is already, and stays as it is."""
    if not isinstance(table, Dataset):
        data = encode_table(table, targets, bins=bins, missing=missing)
        tell_set_aside(data.set_aside)
        return data
    if Binning.of(bins) not in (Binning(), table.encoding.binning):
        raise _too_late("bins", bins)
    if missing not in (DEFAULT_MISSING, table.encoding.missing):
        raise _too_late("missing", missing)
    return table


def as_in_a_project(
    table: pd.DataFrame | Dataset,
    targets: Sequence[str] | None,
    bins: Bins | None,
    missing: Missing = DEFAULT_MISSING,
) -> Dataset:
    """As ``as_dataset``, but numbers that are given no rule are cut by "auto"."""
    if bins is None and isinstance(table, Dataset):
        return table
    binning = Binning.of({} if bins is None else bins, otherwise=DEFAULT_PROJECT_BINS)
    return as_dataset(table, binning, missing, targets)


def prepare(
    table: pd.DataFrame | Dataset,
    bins: Bins,
    missing: Missing,
    targets: Sequence[str] | None = None,
) -> Dataset:
    """The dataset for a search, which needs two variables."""
    return searchable(as_dataset(table, bins, missing, targets))


def searchable(data: Dataset) -> Dataset:
    if len(data.variables) < 2:
        raise BayesLabError(
            f"The table has one usable column, {listing(data.variables)}, and a network needs two "
            f"or more. Add the columns to predict it from. {_in_words(data.set_aside)}".strip()
        )
    return data


def complete_rows(codes: Codes) -> np.ndarray:
    is_complete = (codes != BLANK).all(axis=0)
    if not is_complete.any():
        raise BayesLabError(
            "Every row has a blank cell, so dropping such rows leaves none. Use the other cells "
            "instead (missing='available')."
        )
    return is_complete


def tell_set_aside(reasons: Mapping[str, str]) -> None:
    if reasons:
        warn(_in_words(reasons))


def named_columns(table: pd.DataFrame, names: Sequence[str] | None) -> pd.DataFrame:
    """Those of the names that the table has, in its own order."""
    wanted = distinct_names(names)
    return table.iloc[:, [i for i, name in enumerate(table.columns) if str(name) in wanted]]


def check_missing(missing: Missing) -> None:
    choose("way to treat missing cells called", missing, dict.fromkeys(get_args(Missing)))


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


def _encode_telling(variable: Variable, table: pd.DataFrame) -> Codes:
    """A column's codes, with a word on the values that are none of the variable's states."""
    name = variable.name
    if name not in table:
        raise BayesLabError(f"The table has no column {name!r}. {suggestion(name, list(table))}")
    codes = encode(variable, table[name])
    strays = table[name][codes == BLANK].dropna()
    strays = strays[strays.map(str).astype(str).str.strip() != ""]
    if strays.empty:
        return codes
    held = f"The column {name!r} holds {listing(map(str, strays.unique()[:4]), 3)}"
    if (codes == BLANK).all():
        raise BayesLabError(
            f"{held}, but its node has {listing(variable.states)}. Rename the states."
        )
    warn(f"{held}, which its node lacks. Those {len(strays):,} cells count as blank.")
    return codes


def _too_late(argument: str, value: object) -> BayesLabError:
    return BayesLabError(
        f"{argument} is {value!r}, but this table is encoded already, in another way. Give "
        f"{argument} to encode_table, or give the DataFrame."
    )


def _in_words(set_aside: Mapping[str, str]) -> str:
    told = [f"{name!r} was set aside, as {reason}." for name, reason in set_aside.items()]
    if len(told) > 10:
        told[10:] = [f"So were {len(told) - 10:,} more."]
    return " ".join(told)
