"""Find the table in delimited text: its delimiter, where it starts, and its names."""

import re
from dataclasses import dataclass, field

from bayeslab.errors import BayesLabError
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.reading.cells import check_table_size
from bayeslab.tables.reading.header import (
    distinct_headings,
    has_row_names,
    is_header,
    starts_with_units,
)
from bayeslab.tables.reading.rows import (
    Row,
    count_numbers,
    evenness,
    filled_cells,
    first_rows,
    usual_width,
)
from bayeslab.tables.reading.stacked_header import count_header_rows, groups_the_names, headings

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_EXCEL_HINT = re.compile(r"sep=([,;|\t])\n")


@dataclass(frozen=True)
class Outline:
    """A table's layout. Its ``first_line`` is that of the header, if it has one.

    ``first_rows`` are some whole rows of its data, and ``labels`` the questions behind short names.
    """

    delimiter: str
    names: list[str]
    has_header: bool
    first_line: int
    lines_above_data: int
    first_rows: list[list[str]]
    labels: dict[str, str] = field(default_factory=dict)
    has_row_names: bool = False


def find_outline(name: str, start: str, options: ReadOptions, notes: list[str]) -> Outline:
    """From the ``start`` of a file's text. What is skipped or renamed is added to ``notes``."""
    delimiter, rows = _delimiter_and_rows(name, start, options)
    width = usual_width(rows)
    check_table_size(name, 1, width)

    top = 0 if options.first_line else _table_start(rows, width)
    rows = rows[top:]
    line, first = rows[0]
    if top:
        notes.append(f"The table starts on line {line}; the text above it was skipped.")
    if _has_short_rows(rows, width):
        width = len(first)
    body = [cells for _, cells in rows[1:] if len(cells) == width]

    n_header_rows = _n_header_rows(rows, body, width, options, notes)
    if n_header_rows == 0:
        return Outline(delimiter, distinct_headings([], width, notes), False, line, line - 1, body)
    if n_header_rows > 1:
        return _under_a_stacked_header(delimiter, rows, n_header_rows, width, notes)

    names = _names(rows[0], body, width, notes)
    lines_above_data = _last_line(rows[0])
    if options.header is None and options.header_rows is None and starts_with_units(body):
        lines_above_data, _ = rows[1]
        notes.append(f"Line {lines_above_data} holds units, not data, and was skipped.")
    is_as_in_r = _lacks_a_name_for_row_names(first, body, width)
    return Outline(delimiter, names, True, line, lines_above_data, body, has_row_names=is_as_in_r)


def _n_header_rows(
    rows: list[Row], body: list[list[str]], width: int, options: ReadOptions, notes: list[str]
) -> int:
    if options.header_rows is not None:
        return options.header_rows
    if options.header is False:
        return 0
    n_rows = 1
    if len(rows[0][1]) == width and not starts_with_units(body):
        n_rows = count_header_rows([_fitted(cells, width) for _, cells in rows])
    if n_rows == 1 and options.header is None:
        return int(_guess_header(rows[0], body, width, notes))
    return n_rows


def _under_a_stacked_header(
    delimiter: str, rows: list[Row], n_rows: int, width: int, notes: list[str]
) -> Outline:
    if n_rows >= len(rows):
        raise BayesLabError(f"A header of {n_rows:,} rows leaves no data. Give fewer header rows.")
    table = [_fitted(cells, width) for _, cells in rows]
    found = headings(table[:n_rows], table[n_rows:])
    names = distinct_headings([heading.name for heading in found], width, notes)
    labels = {name: label for name, (_, label) in zip(names, found, strict=True) if label}
    first_line = rows[0][0]
    last_line = _last_line(rows[n_rows - 1])
    whole_rows = [cells for _, cells in rows[n_rows:] if len(cells) == width]
    notes.append(f"Lines {first_line} to {last_line} were all read as the header.")
    return Outline(delimiter, names, True, first_line, last_line, whole_rows, labels)


def _fitted(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _last_line(row: Row) -> int:
    """A quoted cell may span lines."""
    line, cells = row
    return line + "".join(cells).count("\n")


def _has_short_rows(rows: list[Row], width: int) -> bool:
    """Whether most rows leave out their last cells, while the header and some others have them all."""
    header, *body = (cells for _, cells in rows)
    names_more = bool(filled_cells(header[width:]))
    return names_more and any(len(cells) == len(header) for cells in body)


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
        delimiter = max(DELIMITERS, key=lambda candidate: evenness(first_rows(text, candidate)))
    rows = first_rows(text, delimiter)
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
    if _lacks_a_name_for_row_names(names, body, width):
        notes.append(f"Line {line} has no name for the first column, which names the rows.")
        names = ["", *names]
    elif len(names) < width and any(any(cells[len(names) :]) for cells in body):
        notes.append(
            f"Line {line} names {len(names)} of the {width} columns; the last were numbered."
        )
    return distinct_headings(names, width, notes)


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
        has_gaps = not all(cell.strip() for cell in this[1:]) and n_filled[i] < fullest
        return has_gaps and n_filled[i + 1] == fullest and _stands_out(following, table[i + 2 :])

    start = 0
    while is_sparse(start):
        start += 1
    while start + 2 < len(table) and precedes_a_header(start):
        start += 1
    is_adjacent = start > 0 and _last_line(rows[start - 1]) + 1 == rows[start][0]
    if is_adjacent and groups_the_names(table[start - 1], table[start]):
        return start - 1
    return start


def _stands_out(row: list[str], below: list[list[str]]) -> bool:
    """Whether these are words seen nowhere below, where the rows have numbers or repeat themselves."""
    seen = [cell for cells in below for cell in cells if cell.strip()]
    is_data = count_numbers(seen) > 0 or len(set(seen)) < len(seen) / 2
    return is_data and count_numbers(row) == 0 and set(row).isdisjoint(seen)


def _lacks_a_name_for_row_names(names: list[str], body: list[list[str]], width: int) -> bool:
    """As R writes tables."""
    return len(names) == width - 1 and has_row_names(body)
