"""What the cells of a column mean: numbers, words, or nothing.

All the work is done on a column's distinct spellings, so it does not grow with the rows.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data.delimited import Cells
from bayeslab.data.state_order import in_natural_order
from bayeslab.data.writing import unguarded
from bayeslab.errors import listing
from bayeslab.model.factor import Floats

ALWAYS_MISSING = frozenset({"", "?", "nan", "null", "n/a", "#n/a", "<na>", "\\n"})
# Among words these may be answers: no pet, North America.
MISSING_AMONG_NUMBERS = frozenset({"na", "none", "missing", "unknown", ".", "-", "--", "–", "—"})
# Full-width digits and signs, the minus sign, and spaces that do not break.
_PLAIN_FORMS = {0xFEE0 + c: c for c in b"0123456789+-.,%"} | {0x2212: 45, 0xA0: 32, 0x202F: 32}
_UNITS = r"^([-+]?)[$€£¥]\s?|\s?[$€£¥%]$"
_NUMBER_STYLES = {
    ".": r"[-+]?([0-9]+\.?[0-9]*|[1-9][0-9]{0,2}([, '][0-9]{3})+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?",
    ",": r"[-+]?([0-9]+(,[0-9]+)?|[1-9][0-9]{0,2}([. '][0-9]{3})+(,[0-9]+)?)([eE][-+]?[0-9]+)?",
}


@dataclass(frozen=True)
class _Readings:
    """Each spelling read as a number, with a decimal point and with a decimal comma, or NaN."""

    by_point: Floats
    by_comma: Floats
    is_missing: NDArray[np.bool_]
    is_code: NDArray[np.bool_]  # leading zeros or too many digits, which arithmetic would damage

    @staticmethod
    def of(spellings: list[str]) -> "_Readings":
        texts = pd.Series(spellings, dtype="string[pyarrow]").str.strip()
        texts = texts.str.translate(_PLAIN_FORMS) if not all(map(str.isascii, spellings)) else texts
        bare = texts.str.replace(_UNITS, r"\1", regex=True)
        return _Readings(
            _numbers(bare, "."),
            _numbers(bare, ","),
            texts.str.lower().isin(ALWAYS_MISSING | MISSING_AMONG_NUMBERS).to_numpy(bool),
            texts.str.fullmatch(r"0[0-9]+|[0-9]{16,}").to_numpy(bool),
        )

    def __getitem__(self, part: slice) -> "_Readings":
        return _Readings(*(values[part] for values in vars(self).values()))


def interpret(
    columns: list[Cells], delimiter: str, decimal: str | None, notes: list[str]
) -> pd.DataFrame:
    """Turn columns of cells into columns of numbers or categories, adding to ``notes``."""
    readings = _Readings.of([text for column in columns for text in column.texts])
    if decimal:
        chosen = readings.by_point if decimal == "." else readings.by_comma
        readings = replace(readings, by_point=chosen, by_comma=chosen)
    # The cells that can be read only one way settle what 1,234 and 1.234 mean.
    lead = np.isnan(readings.by_point).sum() - np.isnan(readings.by_comma).sum()
    prefer_comma = delimiter != "," and (
        lead > 0 or (lead == 0 and delimiter == ";" and not _has_points(columns))
    )
    ends = accumulate(len(column.texts) for column in columns)
    numbers = [
        _as_numbers(column, readings[end - len(column.texts) : end], prefer_comma, notes)
        for column, end in zip(columns, ends, strict=True)
    ]
    pairs = list(zip(columns, numbers, strict=True))
    # A file that writes NA for a missing number does so for a missing word too.
    writes_na = any(values is not None and "NA" in column.texts for column, values in pairs)
    return pd.DataFrame(
        {
            c.name: _as_words(c, writes_na, notes) if values is None else values
            for c, values in pairs
        }
    )


def _numbers(texts: pd.Series, mark: str) -> Floats:
    digits = texts.where(texts.str.fullmatch(_NUMBER_STYLES[mark]))
    digits = digits.str.replace(f"[^-+0-9eE{mark}]", "", regex=True).str.replace(",", ".")
    return digits.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)


def _has_points(columns: list[Cells]) -> bool:
    return any("." in "".join(column.texts) for column in columns)


def _as_numbers(
    column: Cells, readings: _Readings, prefer_comma: bool, notes: list[str]
) -> Floats | None:
    ways = [readings.by_point, readings.by_comma][:: -1 if prefer_comma else 1]
    values, other = sorted(ways, key=lambda way: np.isnan(way).sum())
    readable = ~np.isnan(values)
    if not readable.any() or readings.is_code.any():
        return None
    if len(strays := np.flatnonzero(~readable & ~readings.is_missing)):
        cells = column.uses[strays].sum()
        if readable.sum() <= 10 or cells > column.uses[readable].sum() / 10:
            return None
        notes.append(
            f"{column.name!r} holds numbers, so {listing((column.texts[i] for i in strays), 3)} "
            f"became blank ({cells:,} of its cells)."
        )
    # Doubtful: it could be read both ways, or it has commas in a file that otherwise has points.
    if (readable == ~np.isnan(other)).all() or (values is readings.by_comma and not prefer_comma):
        for i in np.flatnonzero(readable & (values != other))[:1]:
            if prefer_comma or "," in column.texts[i]:
                notes.append(
                    f"In {column.name!r}, {column.texts[i]!r} was read as the number {values[i]:g}. "
                    "If that is wrong, say which is the decimal mark."
                )
    if len(units := set(re.findall("[$€£¥%]", "".join(column.texts)))) > 1:
        notes.append(f"{column.name!r} mixes {listing(sorted(units))}; the signs were ignored.")
    values = values[column.rows]
    whole = (np.abs(values) < 2**53).all() and (values % 1 == 0).all()
    return values.astype(np.int64) if whole else values


def _as_words(column: Cells, na_is_missing: bool, notes: list[str]) -> pd.Categorical:
    words = [
        unicodedata.normalize("NFC", " ".join(unguarded(text).split())) for text in column.texts
    ]
    marks = {w for w in words if w.lower() in ALWAYS_MISSING or (na_is_missing and w == "NA")}
    if could_be_words := sorted(mark for mark in marks if mark.isalpha()):
        notes.append(f"In {column.name!r}, {listing(could_be_words)} was read as blank.")
    uses: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for word, times in zip(words, column.uses, strict=True):
        if times and word not in marks:
            uses[word.lower()][word] += times

    meaning = {word: word for spellings in uses.values() for word in spellings}
    for lower, spellings in uses.items():
        if len(spellings) > 1 and _case_is_an_accident(lower, set(spellings)):
            usual = max(sorted(spellings), key=spellings.__getitem__)
            meaning |= dict.fromkeys(spellings, usual)
            notes.append(f"In {column.name!r}, {listing(sorted(spellings))} became {usual!r}.")
    states = pd.Index(in_natural_order(set(meaning.values())), dtype=str)
    codes = states.get_indexer([meaning.get(word) for word in words])
    return pd.Categorical.from_codes(codes[column.rows], states)


def _case_is_an_accident(lower: str, spellings: set[str]) -> bool:
    """True of Yes, yes and YES; not of the genotypes AA, Aa and aa."""
    is_word = lower == "no" or (len(lower) > 2 and not re.fullmatch(r"((.)\2)+", lower))
    return is_word and spellings <= {lower, lower.upper(), lower.title(), lower.capitalize()}
