"""A table's columns, as the Data page lists them."""

from collections.abc import Collection, Iterable

import pandas as pd

from bayeslab.tables.report import Column

_KINDS = {"category": "categories", "number": "numbers, binned", "id": "identifier"}


def column_summary(columns: Iterable[Column], targets: Collection[str]) -> pd.DataFrame:
    summary = pd.DataFrame(
        {
            "Column": column.name,
            "Question": column.label,
            "Role": _role(column, targets),
            "Type": _KINDS.get(column.kind, column.kind),
            "States or bins": "  ·  ".join(column.states) or f"Not used, as {column.reason}",
            "Missing": column.missing_share,
        }
        for column in columns
    )
    return summary if summary["Question"].any() else summary.drop(columns="Question")


def _role(column: Column, targets: Collection[str]) -> str:
    if column.name in targets:
        return "target"
    return "set aside" if column.reason else ""
