"""Find the table in delimited text: its delimiter, where it starts, and its names."""

import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from bayeslab.errors import BayesLabError
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.reading.cells import check_table_size
from bayeslab.tables.reading.header import (
    distinct_headings,
    has_row_names,
    is_header,
    starts_with_units,
)
from bayeslab.tables.reading.rows import LOOK_AT_ROWS, Row, count_numbers, filled_cells, rows_of

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_EXCEL_HINT = re.compile(r"sep=([,;|\t])\n")


@dataclass(frozen=True)
class Outline:
    """A table's layout. Its ``first_line`` is that of the header, if it has one."""

    delimiter: str
    names: list[str]
    has_header: bool
    first_line: int
    lines_above_data: int


def find_outline(name: str, start: str, options: ReadOptions, notes: list[str]) -> Outline:
    """From the ``start`` of a file's text. What is skipped or renamed is added to ``notes``."""
    delimiter, rows = _delimiter_and_rows(name, start, options)
    width = _usual_width(rows)
    check_table_size(name, 1, width)

    top = 0 if options.first_line else _table_start(rows, width)
    line, first = rows[top]
    if top:
        notes.append(f"The table starts on line {line}; the text above it was skipped.")
    body = [cells for _, cells in rows[top + 1 :] if len(cells) == width]

    has_header = options.header
    if has_header is None:
        has_header = _guess_header(rows[top], body, width, notes)
    if not has_header:
        return Outline(delimiter, distinct_headings([], width, notes), False, line, line - 1)

    names = _names(rows[top], body, width, notes)
    lines_above_data = line + "".join(first).count("\n")  # a quoted name may span lines
    if options.header is None and starts_with_units(body):
        lines_above_data, _ = rows[top + 1]
        notes.append(f"Line {lines_above_data} holds units, not data, and was skipped.")
    return Outline(delimiter, names, True, line, lines_above_data)


def _delimiter_and_rows(name: str, start: str, options: ReadOptions) -> tuple[str, list[Row]]:
    delimiter = options.delimiter
    n_skipped = options.first_line - 1 if options.first_line else 0
    if hint := _EXCEL_HINT.match(start):
        delimiter = delimiter or hint[1]
        n_skipped = max(n_skipped, 1)
    # Skipped lines become blank ones, so that the rest keep their numbers.
    rest = "".join(start.split("\n", n_skipped)[n_skipped:])
    text = "\n" * n_skipped + rest
    if delimiter is None:
        delimiter = max(DELIMITERS, key=lambda candidate: _evenness(_first_rows(text, candidate)))
    rows = _first_rows(text, delimiter)
    if not rows or not text.lstrip("".join(DELIMITERS) + " \n"):
        where = f" from line {options.first_line} on" if options.first_line else ""
        raise BayesLabError(f"{name!r} has only blank cells{where}. Give a table with data in it.")
    return delimiter, rows


def _guess_header(row: Row, body: list[list[str]], width: int, notes: list[str]) -> bool:
    line, cells = row
    if width >= 2 and not is_header(cells, body):
        notes.append(f"Line {line} looks like data, not names, so the columns were numbered.")
        return False
    if count_numbers(cells) >= len(cells) / 2:
        notes.append(
            f"Line {line} was taken for names, though it holds numbers. If it is data, say so."
        )
    return True


def _names(header: Row, body: list[list[str]], width: int, notes: list[str]) -> list[str]:
    line, names = header
    if len(names) == width - 1 and has_row_names(body):  # as R writes tables
        notes.append(f"Line {line} has no name for the first column, which names the rows.")
        names = ["", *names]
    elif len(names) < width and any(any(cells[len(names) :]) for cells in body):
        notes.append(
            f"Line {line} names {len(names)} of the {width} columns; the last were numbered."
        )
    return distinct_headings(names, width, notes)


def _first_rows(text: str, delimiter: str) -> list[Row]:
    rows = islice(rows_of(io.StringIO(text), delimiter), LOOK_AT_ROWS)
    return [(line, cells) for line, cells in rows if cells]


def _usual_width(rows: list[Row]) -> int:
    """The commonest number of cells. Rows of one or two count for less: they may be titles."""
    n_rows = Counter(len(cells) for _, cells in rows)
    return max(n_rows, key=lambda width: (n_rows[width] * min(width, 3), width), default=0)


def _evenness(rows: list[Row]) -> float:
    """The share of rows with the usual width, or 0 if the delimiter does not split them."""
    width = _usual_width(rows)
    if width < 2:
        return 0.0
    widths = [len(cells) for _, cells in rows]
    return widths.count(width) / len(rows)


def _table_start(rows: list[Row], width: int) -> int:
    """Skip titles and comments: rows that are sparse, or that are followed by a likelier header."""
    table = [cells for _, cells in rows]
    n_filled = [len(filled_cells(cells)) for cells in table]
    fullest = max(n for n, cells in zip(n_filled, table, strict=True) if len(cells) == width)
    enough = max(min(2, fullest - 1), (fullest + 1) // 2)

    def is_sparse(i: int) -> bool:
        return n_filled[i] < enough or (n_filled[i] <= 1 and len(table[i]) != width)

    def precedes_a_header(i: int) -> bool:
        this, following, after_that = table[i : i + 3]
        if this[0].startswith("#") and len(this) != width:  # a comment
            return True
        is_odd = len(this) != width or this[0].startswith("# ")
        if is_odd and count_numbers(following) == 0 and count_numbers(after_that) > 0:
            return True
        is_padded = not this[-1].strip() and n_filled[i] < fullest
        return is_padded and n_filled[i + 1] == fullest and _stands_out(following, table[i + 2 :])

    start = 0
    while is_sparse(start):
        start += 1
    while start + 2 < len(table) and precedes_a_header(start):
        start += 1
    return start


def _stands_out(row: list[str], below: list[list[str]]) -> bool:
    """Whether these are words seen nowhere below, where the rows have numbers or repeat themselves."""
    seen = [cell for cells in below for cell in cells if cell.strip()]
    is_data = count_numbers(seen) > 0 or len(set(seen)) < len(seen) / 2
    return is_data and count_numbers(row) == 0 and set(row).isdisjoint(seen)
