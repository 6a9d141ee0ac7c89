"""Weka's ARFF files, dense or sparse."""

import re

import arff
import pandas as pd

from bayeslab.errors import BayesLabError
from bayeslab.tables.reading.cells import Cells, Written, check_table_size
from bayeslab.tables.reading.header import distinct_headings
from bayeslab.tables.text import TextFile

_START = re.compile(r"(?i)(?:\s|%.*)*+@relation\s")
_ATTRIBUTE = re.compile(r"(?im)^[ \t]*@attribute\s")
_DATE = re.compile(r"""(?im)^([ \t]*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""")
_KEYWORD_AND_TAB = re.compile(r"(?im)^[ \t]*(@\w+)[ \t]+")
_MOST_CELLS = 50_000_000  # the reader makes an object of each


def is_arff(start: str) -> bool:
    return bool(_START.match(start))


def read_arff(file: TextFile, notes: list[str]) -> list[Written]:
    """In a sparse row, a cell that is left out is 0, or the first of its declared states."""
    # The reader knows no dates, and wants a space after a keyword.
    text = _KEYWORD_AND_TAB.sub(r"\1 ", _DATE.sub(r"\1string", file.whole()))
    n_attributes = len(_ATTRIBUTE.findall(text))
    check_table_size(file.name, text.count("\n") - n_attributes, n_attributes, _MOST_CELLS)
    try:
        found = arff.loads(text)
    except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
        line = getattr(error, "line", -1)
        place = f" on line {line}" if line > 0 else ""
        raise BayesLabError(
            f"{file.name!r} is ARFF, but is damaged{place}: {_fault(error)}. Correct it, or save it as CSV."
        ) from None
    if not found["data"]:
        raise BayesLabError(f"{file.name!r} has no rows after @data. Add some.")
    attributes = found["attributes"]
    names = distinct_headings([name for name, _ in attributes], len(attributes), notes)
    columns = zip(names, attributes, zip(*found["data"], strict=True), strict=True)
    return [_column(pd.Series(cells, name=name), kind) for name, (_, kind), cells in columns]


def _column(values: pd.Series, kind: str | list[str]) -> Cells:
    cells = Cells.of(values)
    return (
        Cells(cells.name, cells.texts, cells.rows, tuple(filter(None, kind)))
        if isinstance(kind, list)
        else cells
    )


def _fault(error: Exception) -> str:
    faults = {
        arff.BadNominalValue: "a value is not among its attribute's states",
        arff.BadNumericalValue: "a number cannot be read",
        arff.BadDataFormat: "a row does not have a value for each attribute",
        arff.BadAttributeType: "an attribute's type is not numeric, nominal, string or date",
        arff.BadAttributeName: "two attributes have one name",
    }
    return faults.get(type(error), "its layout is not @relation, @attribute lines, @data and rows")
