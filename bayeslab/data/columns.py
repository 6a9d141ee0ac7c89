"""What learning makes of a column: a variable and a code for each row, or a reason to pass it by."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data.binning import MAX_STATES, Binning, Bins, binned
from bayeslab.errors import BayesLabError, suggestion
from bayeslab.model.factor import Integers
from bayeslab.model.variable import Variable, state_name
from bayeslab.tables.reading.dates import is_date
from bayeslab.tables.report import Column, Kind
from bayeslab.tables.state_order import in_natural_order

Codes = NDArray[np.uint8]

BLANK = 255  # the code of a missing cell
_MAX_WHOLE_NUMBER_STATES = 10  # up to this many whole numbers are codes or counts, and stay apart
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|key|index|no|nr))$|[a-z](Id|ID)$")


def profile_table(
    table: pd.DataFrame, bins: Bins, labels: pd.DataFrame | None = None
) -> Iterator[tuple[Column, Codes | None]]:
    """Supervised binning goes by the ``labels``. They may be columns of the table too."""
    names, binning = [str(name) for name in table.columns], Binning.of(bins)
    for name in binning.columns.keys() - set(names):
        raise BayesLabError(f"bins names the unknown column {name!r}. {suggestion(name, names)}")
    targets = {}
    if labels is not None and "mdl" in map(str, (binning.method, *binning.columns.values())):
        for name, values in labels.items():
            if (codes := _profile(str(name), values, binning, [])[1]) is not None:
                targets[str(name)] = codes.view(np.int8)
    for name, (_, values) in zip(names, table.items(), strict=True):
        yield _profile(name, values, binning, [] if name in targets else list(targets.values()))


def encode(variable: Variable, values: pd.Series) -> Codes:
    """Each value's state, or ``BLANK`` where it is missing or means none of the states."""
    if variable.cuts and holds_numbers(values):
        numbers = values.to_numpy(float, na_value=np.nan)
        codes = np.searchsorted(variable.cuts, numbers, side="right")
        return np.where(np.isnan(numbers), BLANK, codes).astype(np.uint8)
    rows, distinct = _distinct(values)
    return _recode(rows, [variable.find(value) for value in distinct])


def _profile(
    name: str, values: pd.Series, binning: Binning, classes: Sequence[Integers]
) -> tuple[Column, Codes | None]:
    asked_for = name in binning.columns
    if not asked_for and (plain := _few_plain_states(name, values)):
        return plain
    rows, distinct = _distinct(values)
    filled = np.count_nonzero(rows >= 0)
    missing_share = 1 - int(filled) / len(rows)
    if aside := _why_set_aside(name, values, distinct, int(filled), asked_for):
        return Column(name, aside[0], missing_share, reason=aside[1]), None

    if holds_numbers(values):
        numbers = distinct.to_numpy(float)
        few = _MAX_WHOLE_NUMBER_STATES if (numbers == np.round(numbers)).all() else 0
        if asked_for or len(distinct) > max(binning.count, few):
            cuts = binning.cuts(name, values.to_numpy(float, na_value=np.nan), classes)
            variable = binned(name, cuts or [0.0])
            return Column(name, "number", missing_share, variable), encode(variable, values)
        distinct_in_order = [state_name(value) for value in distinct.sort_values().to_numpy()]
    elif asked_for:
        raise BayesLabError(f"bins names {name!r}, which does not hold numbers. Leave it out.")
    elif isinstance(values.dtype, pd.CategoricalDtype):
        distinct_in_order = [state_name(value) for value in distinct]
    else:
        distinct_in_order = in_natural_order({state_name(value) for value in distinct})
    variable = Variable(name, tuple(dict.fromkeys(distinct_in_order)))
    codes = _recode(rows, [variable.find(value) for value in distinct.to_numpy()])
    return Column(name, "category", missing_share, variable), codes


def _few_plain_states(name: str, values: pd.Series) -> tuple[Column, Codes] | None:
    """A short cut for the commonest column, as pandas's overhead can outweigh a whole search."""
    array = values.array
    if isinstance(array, pd.Categorical) and len(array.categories) <= _MAX_WHOLE_NUMBER_STATES:
        codes, states = array.codes.view(np.uint8), array.categories.array.tolist()
        if not all(isinstance(s, str) and s.strip() and not is_date(s) for s in states):
            return None
    elif isinstance(values.dtype, np.dtype) and values.dtype.kind in "iu":
        numbers = values.to_numpy()
        low, high = int(numbers.min()), int(numbers.max())
        if high - low >= _MAX_WHOLE_NUMBER_STATES:
            return None
        codes, states = (numbers - low).astype(np.uint8), list(map(str, range(low, high + 1)))
    else:
        return None
    counts = [np.count_nonzero(codes == state) for state in range(len(states))]
    if len(states) < 2 or not all(counts) or sum(counts) < 2 * len(states):
        return None
    return Column(
        name, "category", 1 - int(sum(counts)) / len(codes), Variable(name, tuple(states))
    ), codes


def _why_set_aside(
    name: str, values: pd.Series, distinct: pd.Index, filled: int, asked_for: bool
) -> tuple[Kind, str] | None:
    if len(distinct) == 0:
        return "empty", "every cell is blank"
    if len(distinct) == 1:
        return "constant", f"its only value is {state_name(distinct[0])!r}"
    is_dated = values.dtype.kind in "mM" or all(is_date(str(value)) for value in distinct[:50])
    if is_dated and len(distinct) > min(_MAX_WHOLE_NUMBER_STATES, filled / 2):  # a few are states
        return "date", "it holds dates or times"
    nearly_unique = filled > _MAX_WHOLE_NUMBER_STATES and len(distinct) > 0.9 * filled
    if holds_numbers(values):
        if nearly_unique and not asked_for and _numbers_the_rows(name, distinct, filled):
            return "id", "it numbers the rows"
        return None
    if nearly_unique or len(distinct) > min(MAX_STATES, max(20, filled / 2)):
        if np.mean([len(str(value).split()) for value in distinct[:200]]) > 3:
            return "text", "it is free text"
        if (
            pd.to_numeric(pd.Series(distinct[:200], dtype=object), errors="coerce")
            .mod(1)
            .gt(0)
            .mean()
            > 0.5
        ):
            return "text", "it holds numbers as text, or mixed with words"
        if nearly_unique:
            return "id", "nearly every row has its own value"
        return "text", f"its {len(distinct):,} different values are too many to learn from"
    return None


def _numbers_the_rows(name: str, distinct: pd.Index, filled: int) -> bool:
    numbers = distinct.to_numpy(float)
    if not (np.isfinite(numbers).all() and (numbers == np.round(numbers)).all()):
        return False
    is_a_run = len(numbers) == filled and np.ptp(numbers) < 1.5 * filled
    is_a_run &= numbers.min() <= 1 or filled > 100  # a few dozen ages can run on by chance
    return bool(is_a_run or _ID_NAME.search(name))


def holds_numbers(values: pd.Series) -> bool:
    if values.dtype == object:
        kinds = ("integer", "floating", "mixed-integer-float", "decimal")
        return pd.api.types.infer_dtype(values, skipna=True) in kinds
    return values.dtype.kind in "iuf"


def _distinct(values: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """The values that occur, and for each row which of them it holds, or -1 for none."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        categories = values.array
        if not np.bincount(categories.codes + 1, minlength=len(categories.categories) + 1)[
            1:
        ].all():
            categories = categories.remove_unused_categories()
        rows, distinct = categories.codes, categories.categories
    else:
        try:
            rows, distinct = pd.factorize(values)
        except TypeError:  # lists and the like
            rows, distinct = pd.factorize(values.map(str, na_action="ignore"))
    blank = (
        [isinstance(v, str) and not v.strip() for v in distinct]
        if distinct.dtype.kind == "O"
        else []
    )
    if any(blank):
        return _distinct(values.mask(values.isin(distinct[blank])))
    return rows, distinct


def _recode(rows: np.ndarray, states: list[int | None]) -> Codes:
    lookup = np.array([BLANK if state is None else state for state in [*states, None]], np.uint8)
    return lookup.take(rows)
