"""Read a table from a file, and report how it was read."""

from dataclasses import replace
from typing import Any

import pandas as pd

from bayeslab.errors import BayesLabError, listing, warn
from bayeslab.tables.files import File, Source
from bayeslab.tables.offers import doubtful_states, numbers_that_may_mean_missing
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.reading import binary
from bayeslab.tables.reading.cells import Written
from bayeslab.tables.reading.delimited import split
from bayeslab.tables.reading.meaning import interpret
from bayeslab.tables.report import TableReport
from bayeslab.tables.text import TextFile

_REMEDY = "Give a table as CSV, Excel or Parquet, with the column names above the data."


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


def read_report(file: File, options: ReadOptions) -> TableReport:
    notes: list[str] = []
    report, written = split_file(file, options, notes)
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


def split_file(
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
        if text.guessed:
            notes.append(text.note)
    written, outline = split(text, options, notes, verbatim)
    header_line = outline.first_line if outline.has_header else None
    return replace(report, delimiter=outline.delimiter, header_line=header_line), written
