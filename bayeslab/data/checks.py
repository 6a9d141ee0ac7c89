"""What can mislead learning in a table that was read rightly."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK, holds_numbers
from bayeslab.errors import listing

_RARE = 5  # rows
_ENOUGH_ROWS = 20
_LOOK_AT_ROWS = 20_000


def check_table(table: pd.DataFrame, data: Dataset, targets: Sequence[str] = ()) -> list[str]:
    """A warning for each giveaway, pair of twins and rare state. ``data`` is the table encoded."""
    if len(table) < _ENOUGH_ROWS:
        return []
    rows = np.random.default_rng(0).permutation(len(table))[:_LOOK_AT_ROWS]
    table, some = table.iloc[rows].rename(columns=str), data.with_codes(data.codes[:, rows])
    return [*_giveaways(table, some, targets), *_twins(table, some), *_rare_states(data)]


def _giveaways(table: pd.DataFrame, data: Dataset, targets: Sequence[str]) -> Iterator[str]:
    """Sorted by such a feature, the rows hardly ever change their target. Bins would hide that."""
    for name in (name for name in data.variables if name not in targets):
        values = (
            table[name].to_numpy(float, na_value=np.nan)
            if holds_numbers(table[name])
            else data.column(name)
        )
        order = np.argsort(values, kind="stable")
        for target in targets:
            labels = data.column(target)[order]
            labels = labels[labels != BLANK]
            counts = np.bincount(labels)
            by_chance = len(labels) - (counts**2).sum() / max(len(labels), 1)
            changes = np.count_nonzero(labels[1:] != labels[:-1]) - np.count_nonzero(counts) + 1
            if by_chance >= _ENOUGH_ROWS / 2 and changes <= 0.05 * by_chance:
                yield (
                    f"{name!r} gives {target!r} away. If it is not known before {target!r} is, "
                    "ignore that column, or the scores will flatter."
                )


def _twins(table: pd.DataFrame, data: Dataset) -> Iterator[str]:
    """Columns that split the rows alike, whatever they call the parts, where both are filled."""
    groups: dict[tuple[int, bytes], list[str]] = {}
    for name in data.variables:
        parts = pd.factorize(data.column(name), use_na_sentinel=False)[0]
        groups.setdefault((data.sizes[name], parts.astype(np.uint8).tobytes()), []).append(name)
    pairs = [(own[0], other) for own in groups.values() for other in own[1:]]
    if data.has_blanks and len(groups) <= 200:
        for ((size, _), (one, *_)), ((other_size, _), (other, *_)) in combinations(
            groups.items(), 2
        ):
            counts = data.counts([one, other]) if size == other_size else np.zeros(1)
            is_one_to_one = (
                np.count_nonzero(counts) == size and counts.any(0).all() and counts.any(1).all()
            )
            if is_one_to_one and counts.sum() - counts.max() >= _ENOUGH_ROWS:
                pairs.append((one, other))
    for one, other in pairs:
        are_copies = table[one].astype(str).equals(table[other].astype(str))
        relation = "are duplicates" if are_copies else "determine each other"
        yield f"{one!r} and {other!r} {relation}, so each hides the other's links. Ignore one."


def _rare_states(data: Dataset) -> Iterator[str]:
    for name, variable in data.variables.items():
        counts = data.counts([name])
        rare = [state for state, n in zip(variable.states, counts, strict=True) if 0 < n < _RARE]
        if rare and not variable.cuts:
            yield (
                f"{name!r} has fewer than {_RARE} rows of {listing(rare, 3)}, too rare to learn much "
                "about. Merge with another state, if one fits."
            )
