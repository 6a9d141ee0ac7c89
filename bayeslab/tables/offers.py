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
_SHORT_FORMS = {"y": "yes", "n": "no", "t": "true", "f": "false female", "m": "male"}
_MOST_STATES = 50


@dataclass(frozen=True)
class Offer:
    """A doubt, and the arguments of ``read_table`` that would settle it."""

    text: str
    na_values: tuple[str, ...] = ()
    merge: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def accepted(self, options: ReadOptions) -> ReadOptions:
        merge = {name: {**options.merge.get(name, {}), **own} for name, own in self.merge.items()}
        return replace(
            options,
            na_values=(*options.na_values, *self.na_values),
            merge={**options.merge, **merge},
        )

    def __str__(self) -> str:
        flags = [f"--na-value={mark}" for mark in self.na_values]
        flags += [
            f"--merge={name}={old}={new}"
            for name, own in self.merge.items()
            for old, new in own.items()
        ]
        argument = f"merge={self.merge!r}" if self.merge else f"na_values={list(self.na_values)!r}"
        return f"{self.text} If so, give {shlex.join(flags)}, or in Python {argument}."


def numbers_that_may_mean_missing(table: pd.DataFrame) -> list[Offer]:
    """Such as -200 or 999: repeated, at one end of its column, and far from all the rest."""
    found: dict[str, list[str]] = {}
    for name, values in table.head(100_000).select_dtypes("number").items():
        for mark in (values.min(), values.max()):
            if not _MARK.fullmatch(state_name(mark)) or (values == mark).sum() < 2:
                continue
            rest = values[values != mark].dropna().to_numpy(float)
            if len(np.unique(rest)) > 2:
                gap = np.abs(rest - mark).min()
                if gap > np.ptp(rest) or (mark < -1 and rest.min() >= 0):
                    found.setdefault(state_name(mark), []).append(name)
    return [
        Offer(
            f"{mark} stands far from the other values of {listing(names, 2)}, and may mean missing.",
            (mark,),
        )
        for mark, names in found.items()
    ]


def doubtful_states(table: pd.DataFrame) -> Iterator[Offer]:
    words = {
        name: values.value_counts() for name, values in table.select_dtypes("category").items()
    }
    for mark in _WORD_MARKS:
        if names := [name for name, counts in words.items() if mark in counts]:
            yield Offer(
                f"{mark!r} is a state of {listing(names, 2)}, but may mean missing.", (mark,)
            )
    for name, counts in words.items():
        for usual, rare in combinations(counts.index if len(counts) <= _MOST_STATES else (), 2):
            if _may_be_the_same(str(usual), str(rare), counts[usual] >= 5 * counts[rare]):
                yield Offer(
                    f"In {name!r}, {rare!r} may be the same as {usual!r}.",
                    merge={name: {rare: usual}},
                )


def _may_be_the_same(usual: str, rare: str, is_much_rarer: bool) -> bool:
    one, other = _bare(usual), _bare(rare)
    if one == other:
        return bool(one) and not re.fullmatch(r"((.)\2)+", one)  # genotypes: AA, Aa
    short, long = sorted((one, other), key=len)
    if long in _SHORT_FORMS.get(short, "").split():
        return True
    is_near = (
        difflib.SequenceMatcher(None, one, other).ratio() > 0.82 and one[0] == other[0]
    )  # not atypical
    return is_much_rarer and is_near and (one + other).isalpha()


def _bare(text: str) -> str:
    """Without case, accents, or the marks between words. A final minus tells A- from A."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[\u0300-\u036f]|(?<=[^\W\d])[-_ .]+(?=[^\W\d])|[.*†]+$", "", letters)
