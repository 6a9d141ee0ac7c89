"""Read a table from a file, and report how it was read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from bayeslab.data.binning import DEFAULT_BINS, Bins
from bayeslab.data.checks import check_table
from bayeslab.data.columns import Column, profile_table
from bayeslab.data.dataset import dataset_of, named_columns
from bayeslab.data.files import File, Source, TextFile
from bayeslab.data.reading import binary
from bayeslab.data.reading.cells import Cells, Written
from bayeslab.data.reading.delimited import split
from bayeslab.data.reading.meaning import case_is_an_accident, interpret
from bayeslab.data.reading.offers import Offer, doubtful_states, numbers_that_may_mean_missing
from bayeslab.data.reading.options import ReadOptions
from bayeslab.data.reading.outline import DELIMITERS
from bayeslab.data.writing import unguarded
from bayeslab.errors import BayesLabError, distinct_names, listing, warn
from bayeslab.model.variable import Variable

_REMEDY = "Give a table as CSV, Excel or Parquet, with the column names above the data."


@dataclass(frozen=True, eq=False)
class TableReport:
    """A table and how it was read.

    ``notes`` tell what was guessed, skipped or merged; ``offers`` are changes left to the user;
    ``warnings`` tell what may mislead learning; ``columns`` has a profile of each.
    """

    name: str
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    format: str = "text"
    encoding: str | None = None
    delimiter: str | None = None
    header_line: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()
    warnings: tuple[str, ...] = ()
    columns: dict[str, Column] = field(default_factory=dict)

    @property
    def how_read(self) -> str:
        if self.format == "parquet":
            return "Parquet"
        names = f"names on line {self.header_line}" if self.header_line else "no names"
        if self.sheet:
            return f"the sheet {self.sheet!r}, {names}"
        marks = DELIMITERS.get(self.delimiter or "", repr(self.delimiter))
        return f"{self.encoding} text, split at {marks}, {names}"

    def __repr__(self) -> str:
        head = f"{self.name}: {len(self.table):,} rows; {self.how_read}"
        parts = [head, *self.notes, *self.offers, *self.warnings, *self.columns.values()]
        return "\n".join(map(str, parts))


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    """Read CSV, Excel or Parquet into columns of numbers, dates and categories.

    Whatever had to be guessed, skipped or merged is told in a ``BayesLabWarning``. These options
    overrule the guesses: ``sheet``, ``encoding``, ``delimiter``, ``decimal``, ``header``,
    ``first_line``, ``last_line``, ``day_first``, ``na_values``, ``keep_values``, ``merge_case``,
    and by column ``merge``, ``order`` and ``types``.
    """
    report = read_report(File.of(source), ReadOptions.of(options))
    if told := [*report.notes, *map(str, numbers_that_may_mean_missing(report.table))]:
        warn(f"{report.name}: {' '.join(told)}")
    return report.table


def inspect_table(
    source: Source,
    targets: Sequence[str] | None = None,
    *,
    bins: Bins = DEFAULT_BINS,
    **options: Any,
) -> TableReport:
    """Read a table as ``read_table`` does, and say what learning would make of each column."""
    report = with_offers(read_report(File.of(source), ReadOptions.of(options)))
    table = report.table
    profiles = list(profile_table(table, bins, named_columns(table, targets)))
    columns = {column.name: column for column, _ in profiles}
    if not any(column.variable for column in columns.values()):
        return replace(report, columns=columns)
    data = dataset_of(profiles)
    warnings = check_table(table, data, data.require(targets, "target"))
    return replace(report, columns=columns, warnings=tuple(warnings))


def read_report(file: File, options: ReadOptions) -> TableReport:
    notes: list[str] = []
    report, written = _split(file, options, notes)
    options.check_columns([column.name for column in written])
    table = interpret(written, report.delimiter or ",", options, notes)
    if table.shape[1] < 2:
        raise BayesLabError(
            f"{file.name!r} has {'one column, ' if table.shape[1] else 'no column'}"
            f"{listing(name[:40] for name in table)}, and a network needs two or more. Add others, "
            "separated by commas, semicolons, tabs or bars."
        )
    return replace(report, table=table, notes=tuple(notes))


def with_offers(report: TableReport) -> TableReport:
    offers = (*numbers_that_may_mean_missing(report.table), *doubtful_states(report.table))
    return replace(report, offers=offers)


def read_verbatim(
    source: Source,
    variables: Mapping[str, Variable],
    cleaning: Mapping[str, Any] | None = None,
    **options: Any,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """New rows for a model: as its ``variables`` take them, and as they were written.

    A few rows are too few to guess from, so the model says which columns are numbers or words.
    ``cleaning`` has the missing marks and the merges of the table that it was trained on.
    """
    chosen, notes = ReadOptions.of(options), list[str]()
    trained = ReadOptions.of(cleaning or {})
    chosen = replace(chosen, na_values=(*chosen.na_values, *trained.na_values))
    if chosen.header is None and not all(name.startswith("column ") for name in variables):
        chosen = replace(chosen, header=True)
    report, written = _split(File.of(source), chosen, notes, verbatim=True)
    cells = [Cells.of(column) for column in written]
    chosen.check_columns([column.name for column in cells])
    words = {
        name: v.states for name, v in variables.items() if not (v.cuts or _are_numbers(v.states))
    }
    types = {name: "number" for name, v in variables.items() if v.cuts} | dict.fromkeys(
        words, "category"
    )
    states = distinct_names(state for own in words.values() for state in own)
    chosen = replace(
        chosen, types={**types, **chosen.types}, keep_values=(*chosen.keep_values, *states)
    )
    table = interpret(_named_as(cells, variables, notes), report.delimiter or ",", chosen, notes)
    for name in words.keys() & set(table.select_dtypes("category")):
        table[name] = table[name].map(
            lambda word, name=name: _as_trained(word, words[name], trained.merge.get(name, {})),
            na_action="ignore",
        )
    if notes:
        warn(f"{report.name}: {' '.join(notes)}")
    return table, pd.DataFrame(
        {c.name: pd.Index(map(unguarded, c.texts), dtype=object)[c.rows] for c in cells}
    )


def _split(
    file: File, options: ReadOptions, notes: list[str], verbatim: bool = False
) -> tuple[TableReport, list[Written]]:
    start = file.start()
    if start.startswith(binary.PARQUET):
        return TableReport(file.name, format="parquet"), binary.read_parquet(file, notes)
    if start.startswith(binary.WORKBOOK):
        sheets, sheet, file = binary.read_sheet(file, options.sheet, options.decimal or ".")
        if len(sheets) > 1 and options.sheet is None:
            notes.append(f"Of the sheets {listing(sheets)}, the largest was read: {sheet!r}.")
        report = TableReport(file.name, format="workbook", sheet=sheet, sheets=tuple(sheets))
        text, options = TextFile.of(file, _REMEDY), replace(options, delimiter=",")
    else:
        text = TextFile.of(file, _REMEDY, options.encoding)
        report = TableReport(file.name, encoding=text.encoding)
        notes += [f"The text is not UTF-8, and was read as {text.encoding}."] * text.guessed
    written, outline = split(text, options, notes, verbatim)
    header_line = outline.first_line if outline.has_header else None
    return replace(report, delimiter=outline.delimiter, header_line=header_line), written


def _are_numbers(states: Sequence[str]) -> bool:
    numbers = pd.to_numeric(pd.Series(states), errors="coerce")
    return numbers.notna().all() and not any(s[:1] == "0" and s[1:2].isdigit() for s in states)


def _named_as(columns: list[Cells], wanted: Collection[str], notes: list[str]) -> list[Written]:
    """A column stands in for an absent one whose name differs only in case."""
    absent = {name.casefold(): name for name in set(wanted) - {column.name for column in columns}}
    named: list[Written] = []
    for column in columns:
        name = (
            column.name
            if column.name in wanted
            else absent.pop(column.name.casefold(), column.name)
        )
        notes += [f"The column {column.name!r} was taken for {name!r}."] * (name != column.name)
        named.append(replace(column, name=name))
    return named


def _as_trained(word: str, states: Sequence[str], merges: Mapping[str, str]) -> str:
    known = {state: state for state in states} | dict(merges)
    alike = {known[own] for own in known if case_is_an_accident(word.lower(), {word, own})}
    return known.get(word) or (alike.pop() if len(alike) == 1 else word)
