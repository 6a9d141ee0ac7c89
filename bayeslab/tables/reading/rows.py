"""Rows of delimited text, as the guesses about a table's layout look at them."""

import csv
import re
from collections.abc import Iterable, Iterator

LOOK_AT_ROWS = 200
_NUMBER = re.compile(r"[-+]?[$€£¥]?[\d.,]*\d%?|\d+([-/])\d\d?\1\d+")  # or a date

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def rows_of(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[Row]:
    """The rows that are not blank. One that cannot be split ends them, and has no cells."""
    reader = csv.reader(lines, delimiter=delimiter, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        yield line, []


def looks_numeric(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def count_numbers(cells: Iterable[str]) -> int:
    return sum(map(looks_numeric, cells))


def filled_cells(cells: Iterable[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]
