"""Changes that would probably be right, but that only the user can know to be."""

import difflib
import re
import shlex
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import pandas as pd

from bayeslab.errors import listing
from bayeslab.model.variable import state_name
from bayeslab.tables.options import ReadOptions

_MARK = re.compile(r"-(1|7|8|9|[1-9]00+)|-?(99+|9+[78]|77+|88+)(\.9+)?")
_WORD_MARKS = ("NA", "na", "N.A.", "n.a.", "-", "--", ".", "missing")
_SHORT_FORMS = {
    ("y", "yes"),
    ("n", "no"),
    ("t", "true"),
    ("f", "false"),
    ("f", "female"),
    ("m", "male"),
}
_MOST_STATES = 50
_LOOK_AT_ROWS = 100_000


@dataclass(frozen=True)
class Offer:
    """A doubt, and the arguments of ``read_table`` that would settle it."""

    text: str
    na_values: tuple[str, ...] = ()
    merge: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def accepted(self, options: ReadOptions) -> ReadOptions:
        """The options with this change added."""
        merge = dict(options.merge)
        for name, renames in self.merge.items():
            merge[name] = {**merge.get(name, {}), **renames}
        return replace(options, na_values=(*options.na_values, *self.na_values), merge=merge)

    def __str__(self) -> str:
        flags = [f"--na-value={mark}" for mark in self.na_values]
        for name, renames in self.merge.items():
            flags += [f"--merge={name}={old}={new}" for old, new in renames.items()]
        argument = f"merge={self.merge!r}" if self.merge else f"na_values={list(self.na_values)!r}"
        return f"{self.text} If so, give {shlex.join(flags)}, or in Python {argument}."


def numbers_that_may_mean_missing(table: pd.DataFrame) -> list[Offer]:
    """Such as -200 or 999: repeated, at one end of its column, and far from all the rest."""
    columns_with: dict[str, list[str]] = {}
    for name, values in table.head(_LOOK_AT_ROWS).select_dtypes("number").items():
        for extreme in (values.min(), values.max()):
            if _may_mean_missing(extreme, values):
                columns_with.setdefault(state_name(extreme), []).append(name)
    offers = []
    for mark, names in columns_with.items():
        text = (
            f"{mark} stands far from the other values of {listing(names, 2)}, and may mean missing."
        )
        offers.append(Offer(text, na_values=(mark,)))
    return offers


def doubtful_states(table: pd.DataFrame) -> Iterator[Offer]:
    """States that may mean missing, and pairs of states that may be one."""
    state_counts = {
        name: values.value_counts() for name, values in table.select_dtypes("category").items()
    }
    for mark in _WORD_MARKS:
        if names := [name for name, counts in state_counts.items() if mark in counts]:
            text = f"{mark!r} is a state of {listing(names, 2)}, but may mean missing."
            yield Offer(text, na_values=(mark,))
    for name, counts in state_counts.items():
        if len(counts) > _MOST_STATES:
            continue
        for usual, rare in combinations(counts.index, 2):  # the most frequent come first
            is_much_rarer = counts[usual] >= 5 * counts[rare]
            if _may_be_the_same(str(usual), str(rare), is_much_rarer):
                text = f"In {name!r}, {rare!r} may be the same as {usual!r}."
                yield Offer(text, merge={name: {rare: usual}})


def _may_mean_missing(extreme: float, values: pd.Series) -> bool:
    if not _MARK.fullmatch(state_name(extreme)) or (values == extreme).sum() < 2:
        return False
    rest = values[values != extreme].dropna().to_numpy(float)
    if len(np.unique(rest)) <= 2:
        return False
    gap = np.abs(rest - extreme).min()
    is_the_only_negative = extreme < -1 and rest.min() >= 0
    return gap > np.ptp(rest) or is_the_only_negative


def _may_be_the_same(usual: str, rare: str, is_much_rarer: bool) -> bool:
    one = _bare(usual)
    other = _bare(rare)
    if one == other:
        return bool(one) and not re.fullmatch(r"((.)\2)+", one)  # genotypes: AA, Aa
    if (one, other) in _SHORT_FORMS or (other, one) in _SHORT_FORMS:
        return True
    is_near = difflib.SequenceMatcher(None, one, other).ratio() > 0.82
    starts_alike = one[:1] == other[:1]  # "atypical" is no slip for "typical"
    return is_much_rarer and is_near and starts_alike and (one + other).isalpha()


def _bare(text: str) -> str:
    """Without case, accents, or the marks between words. A final minus tells A- from A."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[\u0300-\u036f]|(?<=[^\W\d])[-_ .]+(?=[^\W\d])|[.*†]+$", "", letters)
