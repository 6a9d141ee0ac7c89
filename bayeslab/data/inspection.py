"""Read a table, and say what learning would make of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bayeslab.data.binning import Bins
from bayeslab.data.checks import check_table
from bayeslab.data.columns import profile_table
from bayeslab.data.encoding import dataset_of, named_columns
from bayeslab.options import DEFAULT_BINS
from bayeslab.tables.files import File, Source
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.read import read_report, with_offers
from bayeslab.tables.report import TableReport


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
