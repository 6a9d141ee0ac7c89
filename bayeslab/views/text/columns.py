"""A table's columns, as the Data page lists them."""

from collections.abc import Collection, Iterable

import pandas as pd

from bayeslab.tables.report import Column

_KINDS = {"category": "categories", "number": "numbers, binned", "id": "identifier"}


def column_summary(columns: Iterable[Column], targets: Collection[str]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": column.name,
            "Role": "target" if column.name in targets else "set aside" if column.reason else "",
            "Type": _KINDS.get(column.kind, column.kind),
            "States or bins": "  ·  ".join(column.states) or f"Not used, as {column.reason}",
            "Missing": column.missing_share,
        }
        for column in columns
    )
