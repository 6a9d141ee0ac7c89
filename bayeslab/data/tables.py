"""Read a table from a file, and report how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from bayeslab.data.binning import DEFAULT_BINS, Bins
from bayeslab.data.cells import interpret
from bayeslab.data.columns import Column, profile_table
from bayeslab.data.delimited import split
from bayeslab.data.files import Source, read_text
from bayeslab.errors import BayesLabError, distinct_names, warn

_REMEDY = "Give a CSV file with the column names on its first line and the data below."


@dataclass(frozen=True, eq=False)
class TableReport:
    """A table, how it was read, what was skipped or merged on the way, and each column's profile."""

    name: str
    table: pd.DataFrame
    encoding: str
    delimiter: str
    notes: tuple[str, ...]
    columns: dict[str, Column]

    def __repr__(self) -> str:
        head = (
            f"{self.name}: {len(self.table):,} rows, {self.encoding}, split at {self.delimiter!r}"
        )
        return "\n".join([head, *self.notes, *map(str, self.columns.values())])


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each overrides a guess. ``na_values`` are more marks for a missing cell, such as ``"-200"``."""

    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    na_values: Sequence[str] = ()

    def __post_init__(self) -> None:
        delimiter = self.delimiter
        if delimiter is not None and (len(str(delimiter).encode()) != 1 or delimiter in '"\r\n\0'):
            raise BayesLabError(f"delimiter is {delimiter!r}. Give one character, such as ';'.")
        if self.decimal not in (None, ".", ","):
            raise BayesLabError(f"decimal is {self.decimal!r}. Give '.' or ','.")
        if self.header is not None and not isinstance(self.header, bool):
            raise BayesLabError(f"header is {self.header!r}. Give True or False.")


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    """Read delimited text: columns of numbers as numbers, the others as categories.

    Whatever had to be guessed, skipped or merged is told in a ``BayesLabWarning``. The options
    ``encoding``, ``delimiter``, ``header``, ``decimal`` and ``na_values`` override the guesses.
    """
    report = _read(source, ReadOptions(**options))
    if report.notes:
        warn(f"{report.name}: {' '.join(report.notes)}")
    return report.table


def inspect_table(source: Source, *, bins: Bins = DEFAULT_BINS, **options: Any) -> TableReport:
    """Read a table as ``read_table`` does, and say what learning would make of each column."""
    report = _read(source, ReadOptions(**options))
    return replace(
        report, columns={column.name: column for column, _ in profile_table(report.table, bins)}
    )


def _read(source: Source, options: ReadOptions) -> TableReport:
    file = read_text(source, _REMEDY, options.encoding)
    notes = [f"The text is not UTF-8, and was read as {file.encoding}."] if file.guessed else []
    columns, delimiter = split(file, options.delimiter, options.header, notes)
    marks = distinct_names(options.na_values)
    columns = (
        [replace(c, texts=["" if t.strip() in marks else t for t in c.texts]) for c in columns]
        if marks
        else columns
    )
    table = interpret(columns, delimiter, options.decimal, notes)
    return TableReport(file.name, table, file.encoding, delimiter, tuple(notes), {})
