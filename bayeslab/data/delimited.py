"""Split delimited text into named columns of cells, finding the delimiter and the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from bayeslab.data.files import TextFile
from bayeslab.data.writing import unguarded
from bayeslab.errors import BayesLabError, listing
from bayeslab.model.factor import Integers

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_LOOK_AT_ROWS = 200
_NUMBER = re.compile(r"[-+]?[\d.,]*\d")

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


@dataclass(frozen=True)
class Cells:
    """A column as it was written: its distinct ``texts``, and which of them each row holds."""

    name: str
    texts: list[str]
    rows: Integers

    @property
    def uses(self) -> Integers:
        return np.bincount(self.rows, minlength=len(self.texts))

    @property
    def filled(self) -> NDArray[np.bool_]:
        return np.array([bool(text.strip()) for text in self.texts], bool)[self.rows]


def split(
    file: TextFile, delimiter: str | None, header: bool | None, notes: list[str]
) -> tuple[list[Cells], str]:
    """The columns and the delimiter. What was skipped or renamed is added to ``notes``."""
    text = file.text.replace("\r\n", "\n").replace("\r", "\n")
    if re.match(r"sep=[,;|\t]\n", text):  # Excel's hint
        delimiter, text = delimiter or text[4], text[5:]
    if re.search(r'[,;] +"', text[:4096]) and not re.search(r'[,;]"', text[:4096]):
        text = re.sub(r'("[^"]*")|(?<=[,;]) +(?=")', r"\1", text)  # typed by hand: a, "b, c"
    delimiter = delimiter or max(DELIMITERS, key=lambda d: _evenness(_first_rows(text, d)))
    rows = _first_rows(text, delimiter)
    if not rows or not text.lstrip("".join(DELIMITERS) + " \n"):
        raise BayesLabError(f"{file.name!r} has only blank cells. Give a table with data in it.")
    width = _usual_width(rows)
    if width < 2:
        raise _one_column(file.name, rows[0][1][0])

    start = _table_start(rows, width)
    line, first = rows[start]
    if start:
        notes.append(f"The table starts on line {line}; the text above it was skipped.")
    below = [cells for _, cells in rows[start + 1 :] if len(cells) == width]
    has_header = _is_header(first, below) if header is None else header
    if not has_header and header is None:
        notes.append(f"Line {line} looks like data, not names, so the columns were numbered.")
    if has_header and len(first) == width - 1 and _names_the_rows(below):  # as R writes tables
        notes.append(f"Line {line} has no name for the first column, which names the rows.")
        first = ["", *first]
    elif has_header and len(first) < width and any(any(cells[len(first) :]) for cells in below):
        notes.append(
            f"Line {line} names {len(first)} of the {width} columns; the last were numbered."
        )
    names = _distinct_names(first if has_header else [], width, notes)

    lines_above = line - 1 + (1 + "".join(first).count("\n") if has_header else 0)
    body = f"{text}\n".split("\n", lines_above)[-1]
    columns, ragged = _parse(body, delimiter, names)
    if ragged or any("\n" in "".join(column.texts) for column in columns):
        notes += _irregular_rows(file.name, body, delimiter, width, lines_above + 1)
    return _without_padding(file.name, columns), delimiter


def _one_column(file_name: str, column: str) -> BayesLabError:
    return BayesLabError(
        f"{file_name!r} has one column, {column[:40]!r}, and a network needs two or more. Add "
        "others, separated by commas, semicolons, tabs or bars."
    )


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        yield line, []


def _first_rows(text: str, delimiter: str) -> list[Row]:
    return [row for row in islice(_rows(text[: 2**21], delimiter), _LOOK_AT_ROWS) if row[1]]


def _usual_width(rows: list[Row]) -> int:
    """The number of cells in the rows that hold most of the cells."""
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda width: (widths[width] * min(width, 3), width), default=0)


def _evenness(rows: list[Row]) -> float:
    width = _usual_width(rows)
    return sum(len(cells) == width for _, cells in rows) / len(rows) if width > 1 else 0.0


def _table_start(rows: list[Row], width: int) -> int:
    """Skip titles and comments: rows that are sparse, or that are followed by a likelier header."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    fullest = max(n for n, (_, cells) in zip(filled, rows, strict=True) if len(cells) == width)
    enough = max(min(2, fullest - 1), (fullest + 1) // 2)
    start = next(
        i for i, n in enumerate(filled) if n >= enough and (n > 1 or len(rows[i][1]) == width)
    )
    while start + 2 < len(rows):
        this, following, then = (cells for _, cells in rows[start : start + 3])
        suspect = len(this) != width or this[0].startswith("# ")
        words_above_numbers = _count_numbers(following) == 0 < _count_numbers(then)
        if not (
            suspect and (words_above_numbers or (this[0].startswith("#") and len(this) != width))
        ):
            break
        start += 1
    return start


def _count_numbers(cells: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in cells)


def _names_the_rows(body: list[list[str]]) -> bool:
    return len({cells[0] for cells in body}) == len(body) and any(cells[-1] for cells in body)


def _is_header(first: list[str], body: list[list[str]]) -> bool:
    """Names stand out from their columns: a word above numbers, or a value seen nowhere below."""
    columns = [[cell.strip() for cell in column] for column in zip(*body, strict=True)]
    tops = [(top.strip(), column) for top, column in zip(first, columns, strict=False)]
    over_numbers = [
        top
        for top, column in tops
        if re.search(r"\w{3}|[^\W\d]", top) or _NUMBER.fullmatch(top)
        if top != "NA" and sum(bool(_NUMBER.fullmatch(c)) for c in column) > len(column) / 2
    ]
    if not body or not all(_NUMBER.fullmatch(top) for top in over_numbers):
        return True
    repeating = [top in column for top, column in tops if len(set(column)) <= len(column) / 4]
    if repeating:
        return sum(repeating) <= len(repeating) / 2 or len(repeating) + len(over_numbers) < 2
    return not all(_NUMBER.fullmatch(top) for top, _ in tops)


def _distinct_names(header: list[str], width: int, notes: list[str]) -> list[str]:
    written = [" ".join(unguarded(cell).split()) for cell in header] + [""] * (width - len(header))
    if any(written[width:]):
        raise BayesLabError(
            f"The header names {len(written)} columns, but most rows have {width} cells, which "
            f"leaves none for {listing(filter(None, written[width:]))}. Give every row a cell for "
            "each name, even if it is blank."
        )
    names: dict[str, None] = {}
    for position, name in enumerate(written[:width], 1):
        distinct, copy = name or f"column {position}", 1
        while distinct in names or (distinct != name and distinct in written):
            copy += 1
            distinct = f"{name or f'column {position}'} ({copy})"
        if name and distinct != name:
            notes.append(f"Column {position} repeats the name {name!r} and became {distinct!r}.")
        names[distinct] = None
    return list(names)


def _parse(text: str, delimiter: str, names: list[str]) -> tuple[list[Cells], bool]:
    ragged = []

    def skip(row: object) -> str:
        ragged.append(row)
        return "skip"

    content = f"{text}\n".encode()
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(
            column_names=names, use_threads=False, block_size=min(len(content) + 1, 2**26)
        ),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, invalid_row_handler=skip
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
        ),
    )
    arrays = (column.combine_chunks() for column in table.unify_dictionaries().columns)
    columns = [
        Cells(name, array.dictionary.to_pylist(), array.indices.to_numpy())
        for name, array in zip(names, arrays, strict=True)
    ]
    return columns, bool(ragged)


def _without_padding(file_name: str, columns: list[Cells]) -> list[Cells]:
    """Drop the blank rows, and the blank columns without a name."""
    named = [c for i, c in enumerate(columns, 1) if c.name != f"column {i}" or c.filled.any()]
    if len(named) < 2:
        raise _one_column(file_name, named[0].name)
    filled = reduce(np.logical_or, (column.filled for column in named))
    if not filled.any():
        raise BayesLabError(
            f"{file_name!r} has a header but no rows. Add the data below the column names."
        )
    return named if filled.all() else [replace(c, rows=c.rows[filled]) for c in named]


def _irregular_rows(name: str, text: str, delimiter: str, width: int, first: int) -> list[str]:
    """The slow second look that finds the line numbers."""
    rows = [(line + first - 1, len(cells)) for line, cells in _rows(text, delimiter, strict=True)]
    if rows and rows[-1][1] == 0:
        raise BayesLabError(
            f"In {name!r}, a quotation mark in the row on line {rows[-1][0]} is not closed where "
            'its cell ends. Close it, or write it as "" inside a quoted cell.'
        )
    lines = [line for line, cells in rows if cells != width]
    where = f"line{'s' * (len(lines) > 1)} {listing(lines)}"
    if len(lines) > max(5, len(rows) / 10):
        raise BayesLabError(
            f"In {name!r}, most rows have {width} cells, but {where} do not. Give every row a cell "
            f"for each column, and put quotes round cells that hold {delimiter!r}."
        )
    return [f"Skipped {where}, not having {width} cells like the rest."] if lines else []
