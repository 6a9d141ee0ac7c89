"""What the cells of a column mean: numbers, dates, words, or nothing.

All the work is done on a column's distinct spellings, so it does not grow with the rows.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.errors import BayesLabError, distinct_names, listing, suggestion
from bayeslab.model.factor import Floats
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.reading.cells import Cells, Written
from bayeslab.tables.reading.dates import day_comes_first, is_date, read_dates
from bayeslab.tables.state_order import in_natural_order
from bayeslab.tables.writing import unguarded

ALWAYS_MISSING = frozenset(
    {
        "",
        "?",
        "nan",
        "null",
        "n/a",
        "#n/a",
        "<na>",
        "\\n",
        "#div/0!",
        "#value!",
        "#ref!",
        "#num!",
        "#null!",
    }
)
# Among words these may be answers: no pet, North America.
MISSING_AMONG_NUMBERS = frozenset(
    {
        "na",
        "none",
        "missing",
        "unknown",
        ".",
        "-",
        "--",
        "–",
        "—",
        "..",
        "n.a.",
        "nd",
        "inf",
        "-inf",
    }
)
_COULD_BE_ANSWERS = frozenset({"none", "unknown", "nd", "inf", "-inf"})
_COMPACT_FROM_CELLS = 20_000_000
# Full-width digits and signs, the minus sign, and spaces that do not break.
_PLAIN_FORMS = {0xFEE0 + c: c for c in b"0123456789+-.,%"} | {0x2212: 45, 0xA0: 32, 0x202F: 32}
_UNITS = r"^([-+]?)[$€£¥₹]\s?|\s?[$€£¥₹%]$"
_ACCOUNTING = r"^\(([$€£¥₹]?[0-9][0-9,.]*[.,][0-9]{2,3})\)$"  # a loss is written in brackets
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
    is_code: NDArray[
        np.bool_
    ]  # what arithmetic would damage: leading zeros, many digits, a kept mark

    @staticmethod
    def of(spellings: list[str], kept: Sequence[str]) -> "_Readings":
        texts = pd.Series(spellings, dtype="string[pyarrow]").str.strip()
        texts = texts.str.translate(_PLAIN_FORMS) if not all(map(str.isascii, spellings)) else texts
        bare = texts.str.replace(_ACCOUNTING, r"-\1", regex=True).str.replace(
            _UNITS, r"\1", regex=True
        )
        is_mark = texts.str.lower().isin(ALWAYS_MISSING | MISSING_AMONG_NUMBERS)
        return _Readings(
            _numbers(bare, "."),
            _numbers(bare, ","),
            (is_mark & ~texts.isin(kept)).to_numpy(bool),
            texts.str.fullmatch(r"0[0-9]+(\.[0-9]+)?|[0-9]{16,}").to_numpy(bool)
            | texts.isin(kept).to_numpy(bool) & is_mark.to_numpy(bool),
        )

    def __getitem__(self, part: slice) -> "_Readings":
        return _Readings(*(values[part] for values in vars(self).values()))


def interpret(
    written: list[Written], delimiter: str, options: ReadOptions, notes: list[str]
) -> pd.DataFrame:
    """Turn columns of cells into columns of numbers, dates or categories, adding to ``notes``."""
    meant = {c.name: c for c in written if options.type_of(c.name) != "ignore"}
    columns = [
        _without_marks(Cells.of(column), options.na_values)
        for name, column in meant.items()
        if isinstance(column, Cells) or options.na_values or options.type_of(name)
    ]
    readings = _Readings.of(
        [text for column in columns for text in column.texts], options.keep_values
    )
    if options.decimal:
        chosen = readings.by_point if options.decimal == "." else readings.by_comma
        readings = replace(readings, by_point=chosen, by_comma=chosen)
    # The cells that can be read only one way settle what 1,234 and 1.234 mean.
    lead = np.isnan(readings.by_point).sum() - np.isnan(readings.by_comma).sum()
    prefer_comma = delimiter != "," and (
        lead > 0 or (lead == 0 and delimiter == ";" and not _has_points(columns))
    )
    points_in_doubt = prefer_comma or (lead == 0 and delimiter != ",")
    dated = (c.texts for c in columns if any(is_date(text.strip()) for text in c.texts[:5]))
    day_first = options.day_first
    if day_first is None:
        day_first = day_comes_first(text.strip() for texts in dated for text in texts)
    ends = accumulate(len(column.texts) for column in columns)
    for column, end in zip(columns, ends, strict=True):
        own, kind = readings[end - len(column.texts) : end], options.type_of(column.name)
        values: pd.Index | None = None
        if kind in (None, "number"):
            values = _as_numbers(column, own, (prefer_comma, points_in_doubt), bool(kind), notes)
        if values is None and kind in (None, "date"):
            values = _as_dates(column, own, day_first, bool(kind), notes)
        if values is not None and len(column.rows) * len(meant) > _COMPACT_FROM_CELLS:
            values = pd.to_numeric(values, downcast="integer") if values.dtype == int else values
        meant[column.name] = column if values is None else values.to_numpy()[column.rows]
    # A file that writes NA for a missing number does so for a missing word too.
    writes_na = any("NA" in c.texts and meant[c.name] is not c for c in columns)
    for column in columns:
        if meant[column.name] is column:
            meant[column.name] = _as_words(column, writes_na, options, notes)
    return pd.DataFrame(meant, copy=False)


def _without_marks(column: Cells, marks: Sequence[str]) -> Cells:
    """The mark -200 also stands for -200.0 and -200,0."""
    if not marks:
        return column
    texts = [
        "" if {text.strip(), re.sub(r"(?<=\d)[.,]00?$", "", text.strip())} & set(marks) else text
        for text in column.texts
    ]
    return replace(column, texts=texts)


def _numbers(texts: pd.Series, mark: str) -> Floats:
    digits = texts.where(texts.str.fullmatch(_NUMBER_STYLES[mark]))
    digits = digits.str.replace(f"[^-+0-9eE{mark}]", "", regex=True).str.replace(",", ".")
    return digits.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)


def _has_points(columns: list[Cells]) -> bool:
    return any("." in "".join(column.texts) for column in columns)


def _mostly(
    kind: str,
    column: Cells,
    readable: NDArray[np.bool_],
    is_missing: NDArray[np.bool_],
    is_asked: bool,
    notes: list[str],
) -> bool:
    """Whether the column is of this kind. A few stray cells are given up for it, and told."""
    strays = np.flatnonzero(~readable & ~is_missing)
    cells = column.uses[strays].sum() if len(strays) else 0
    too_many = cells and (readable.sum() <= 10 or cells > column.uses[readable].sum() / 10)
    if not is_asked and (too_many or not readable.any()):
        return False
    if cells:
        notes.append(
            f"{column.name!r} holds {kind}, so {listing((column.texts[i] for i in strays), 3)} "
            f"became blank ({cells:,} of its cells)."
        )
    return True


def _as_dates(
    column: Cells, readings: _Readings, day_first: bool | None, is_asked: bool, notes: list[str]
) -> pd.Index | None:
    if not (is_asked or any(is_date(text.strip()) for text in column.texts[:5])):
        return None
    doubts: list[str] = []
    dates = read_dates(column.name, [text.strip() for text in column.texts], day_first, doubts)
    if not _mostly("dates", column, dates.notna(), readings.is_missing, is_asked, notes):
        return None
    notes += doubts
    return dates


def _as_numbers(
    column: Cells, readings: _Readings, marks: tuple[bool, bool], is_asked: bool, notes: list[str]
) -> pd.Index | None:
    """The number that each spelling means."""
    prefer_comma, points_in_doubt = marks
    ways = [readings.by_point, readings.by_comma][:: -1 if prefer_comma else 1]
    values, other = sorted(ways, key=lambda way: np.isnan(way).sum())
    values = _with_bounds(column, values, notes)
    readable = ~np.isnan(values)
    if readings.is_code.any() and not is_asked:
        return None
    if not _mostly("numbers", column, readable, readings.is_missing, is_asked, notes):
        return None
    # Doubtful: it could be read both ways, or it has commas in a file that otherwise has points.
    if (readable == ~np.isnan(other)).all() or (other is readings.by_point and not prefer_comma):
        for i in np.flatnonzero(readable & (values != other))[:1]:
            if points_in_doubt or "," in column.texts[i]:
                notes.append(
                    f"In {column.name!r}, {column.texts[i]!r} was read as the number {values[i]:g}. "
                    "If that is wrong, say which is the decimal mark."
                )
    if len(units := set(re.findall("[$€£¥%]", "".join(column.texts)))) > 1:
        notes.append(f"{column.name!r} mixes {listing(sorted(units))}; the signs were ignored.")
    signed = (
        {"%" in column.texts[i] for i in np.flatnonzero(readable & (values != 0))}
        if "%" in units
        else set()
    )
    if len(signed) > 1:
        notes.append(
            f"Only some cells of {column.name!r} have '%', and it was ignored: 5% was read as 5."
        )
    blanked = (column.texts[i].strip() for i in np.flatnonzero(readings.is_missing))
    if words := [text for text in blanked if text.lower() in _COULD_BE_ANSWERS]:
        notes.append(f"In {column.name!r}, {listing(words)} was read as blank.")
    unused = ~readable & (column.uses == 0) if not readable.all() else False  # as in blank rows
    values = np.where(unused, 0, values)
    whole = (np.abs(values) < 2**53).all() and (values % 1 == 0).all()
    return pd.Index(values.astype(np.int64) if whole else values)


def _with_bounds(column: Cells, values: Floats, notes: list[str]) -> Floats:
    """A laboratory writes <5 for what it cannot measure. Below all the rest, that has a sure bin."""
    known = values[~np.isnan(values)]
    if not 10 < len(known) < len(values):
        return values
    values = values.copy()
    for i in np.flatnonzero(np.isnan(values)):
        if match := re.fullmatch(r"([<>]) ?([0-9]+([.,][0-9]{1,2})?)", column.texts[i].strip()):
            bound, is_low = float(match[2].replace(",", ".")), match[1] == "<"
            if bound <= known.min() if is_low else bound >= known.max():
                values[i] = bound / 2 if is_low else bound
                notes.append(f"In {column.name!r}, {match[0]!r} was read as {values[i]:g}.")
    return values


def _as_words(
    column: Cells, na_is_missing: bool, options: ReadOptions, notes: list[str]
) -> pd.Categorical:
    words = [
        unicodedata.normalize("NFC", " ".join(unguarded(text).split())) for text in column.texts
    ]
    marks = {w for w in words if w.lower() in ALWAYS_MISSING or (na_is_missing and w == "NA")}
    marks -= set(filter(None, options.keep_values))
    if could_be_words := sorted(mark for mark in marks if mark.isalpha()):
        notes.append(f"In {column.name!r}, {listing(could_be_words)} was read as blank.")
    uses: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for word, times in zip(words, column.uses, strict=True):
        if times and word not in marks:
            uses[word.lower()][word] += times

    meaning = {word: word for spellings in uses.values() for word in spellings}
    for lower, spellings in uses.items():
        if options.merge_case and len(spellings) > 1 and case_is_an_accident(lower, set(spellings)):
            usual = max(sorted(spellings), key=spellings.__getitem__)
            meaning |= dict.fromkeys(spellings, usual)
            notes.append(f"In {column.name!r}, {listing(sorted(spellings))} became {usual!r}.")
    renamed = options.merge.get(column.name, {})
    _require_states("merge", column.name, renamed, meaning)
    meaning = {w: str(renamed.get(w, renamed.get(usual, usual))) for w, usual in meaning.items()}
    first = distinct_names(options.order.get(column.name))
    _require_states("order", column.name, first, set(meaning.values()))
    states = pd.Index([*first, *in_natural_order(set(meaning.values()) - set(first))], dtype=str)
    codes = states.get_indexer([meaning.get(word) for word in words])
    narrow = codes.astype(np.min_scalar_type(-len(states) - 1))
    return pd.Categorical.from_codes(narrow[column.rows], states)


def _require_states(option: str, name: str, wanted: Iterable[str], states: Collection[str]) -> None:
    for state in wanted:
        if state not in states:
            raise BayesLabError(
                f"{option} names {state!r}, which {name!r} does not hold. {suggestion(state, sorted(states))}"
            )


def case_is_an_accident(lower: str, spellings: set[str]) -> bool:
    """True of Yes, yes and YES; not of the genotypes AA, Aa and aa."""
    is_word = lower == "no" or (len(lower) > 2 and not re.fullmatch(r"((.)\2)+", lower))
    return is_word and spellings <= {lower, lower.upper(), lower.title(), lower.capitalize()}
