"""Read a table from a file, and report how it was read."""

from dataclasses import dataclass

import pandas as pd

from bayeslab.data.cells import interpret
from bayeslab.data.columns import Bins, Column, profile_table
from bayeslab.data.delimited import split
from bayeslab.data.files import Source, read_text
from bayeslab.errors import BayesLabError, warn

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


def read_table(
    source: Source, *, encoding: str | None = None, delimiter: str | None = None
) -> pd.DataFrame:
    """Read delimited text: columns of numbers as numbers, the others as categories.

    Whatever had to be guessed, skipped or merged is told in a ``BayesLabWarning``.
    """
    name, table, _, _, notes = _read(source, encoding, delimiter)
    if notes:
        warn(f"{name}: {' '.join(notes)}")
    return table


def inspect_table(
    source: Source, *, encoding: str | None = None, delimiter: str | None = None, bins: Bins = 4
) -> TableReport:
    """Read a table as ``read_table`` does, and say what learning would make of each column."""
    name, table, encoding, delimiter, notes = _read(source, encoding, delimiter)
    columns = {column.name: column for column, _ in profile_table(table, bins)}
    return TableReport(name, table, encoding, delimiter, tuple(notes), columns)


def _read(
    source: Source, encoding: str | None, delimiter: str | None
) -> tuple[str, pd.DataFrame, str, str, list[str]]:
    if delimiter is not None and (len(delimiter.encode()) != 1 or delimiter in '"\r\n\0'):
        raise BayesLabError(f"delimiter is {delimiter!r}. Give one character, such as ';'.")
    file = read_text(source, _REMEDY, encoding)
    notes = [f"The text is not UTF-8, and was read as {file.encoding}."] if file.guessed else []
    columns, delimiter = split(file, delimiter, notes)
    return file.name, interpret(columns, delimiter, notes), file.encoding, delimiter, notes
