"""Find the table in delimited text: its delimiter, its header, and the notes above and below it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from bayeslab.errors import BayesLabError, listing
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.reading.cells import check_table_size
from bayeslab.tables.writing import unguarded

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_LOOK_AT_ROWS = 200
_MAX_NOTE_LINES = 30
_NUMBER = re.compile(r"[-+]?[$€£¥]?[\d.,]*\d%?|\d+([-/])\d\d?\1\d+")  # or a date
_UNIT = re.compile(
    r"[(\[].+[)\]]|[$€£¥%]|°[CF]|[kmµc]?[gmlL]|[\wµ]+/[a-zA-Z][a-zA-Z²³2]+|years|mmHg|USD|EUR"
)
_NOTE = re.compile(r"(?i)(sources?|notes?)\s*:|(exported|generated|printed) |[*†©#]+ ?[^\W\d]\w* ")
_SUMMARY = re.compile(r"(?i)(grand )?totals?:?|sum|average|mean|合计|总计")

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


@dataclass(frozen=True)
class Outline:
    delimiter: str
    names: list[str]
    has_header: bool
    first_line: int
    lines_above_data: int


def find_outline(name: str, start: str, options: ReadOptions, notes: list[str]) -> Outline:
    """From the ``start`` of a file's text. What is skipped or renamed is added to ``notes``."""
    delimiter, skipped = options.delimiter, (options.first_line or 1) - 1
    if re.match(r"sep=[,;|\t]\n", start):  # Excel's hint
        delimiter, skipped = delimiter or start[4], max(skipped, 1)
    text = "\n" * skipped + "".join(start.split("\n", skipped)[skipped:])
    delimiter = delimiter or max(DELIMITERS, key=lambda d: _evenness(_first_rows(text, d)))
    rows = _first_rows(text, delimiter)
    if not rows or not text.lstrip("".join(DELIMITERS) + " \n"):
        where = f" from line {options.first_line} on" * bool(options.first_line)
        raise BayesLabError(f"{name!r} has only blank cells{where}. Give a table with data in it.")
    width = _usual_width(rows)
    check_table_size(name, 1, width)

    top = 0 if options.first_line else _table_start(rows, width)
    line, first = rows[top]
    if top:
        notes.append(f"The table starts on line {line}; the text above it was skipped.")
    below = [cells for _, cells in rows[top + 1 :] if len(cells) == width]
    has_header = (
        (width < 2 or _is_header(first, below)) if options.header is None else options.header
    )
    if not has_header and options.header is None:
        notes.append(f"Line {line} looks like data, not names, so the columns were numbered.")
    if has_header and options.header is None and 2 * _count_numbers(first) >= len(first):
        notes.append(
            f"Line {line} was taken for names, though it holds numbers. If it is data, say so."
        )
    if has_header and len(first) == width - 1 and _names_the_rows(below):  # as R writes tables
        notes.append(f"Line {line} has no name for the first column, which names the rows.")
        first = ["", *first]
    elif has_header and len(first) < width and any(any(cells[len(first) :]) for cells in below):
        notes.append(
            f"Line {line} names {len(first)} of the {width} columns; the last were numbered."
        )
    names = distinct_headings(first if has_header else [], width, notes)
    lines_above = line - 1 + (1 + "".join(first).count("\n") if has_header else 0)
    if has_header and options.header is None and _has_units(below):
        lines_above = rows[top + 1][0]
        notes.append(f"Line {lines_above} holds units, not data, and was skipped.")
    return Outline(delimiter, names, has_header, line, lines_above)


def without_notes_below(text: str, outline: Outline, only_if_sure: bool) -> str:
    """The end of a table's text, less the footnotes and totals that follow the last row."""
    ending = text.rstrip(f"{outline.delimiter} \n").rsplit("\n", _LOOK_AT_ROWS)
    above, lines = ending[:-_LOOK_AT_ROWS], ending[-_LOOK_AT_ROWS:]
    rows = list(rows_of(io.StringIO("\n".join(lines)), outline.delimiter))
    firsts = Counter(next(filter(None, map(str.strip, cells))) for _, cells in rows if cells)
    has_prose = sum(n for first, n in firsts.items() if len(first.split()) > 2) > len(rows) / 2
    end, is_all_notes = None, True
    for (earlier, _), (line, cells) in reversed(list(pairwise(rows))[-_MAX_NOTE_LINES:]):
        filled = [cell.strip() for cell in cells if cell.strip()]
        first, n_filled = "".join(filled[:1]), len(filled)
        is_sparse = n_filled <= max(1, len(outline.names) // 3) or len(cells) != len(outline.names)
        is_marked = bool(_NOTE.match(first) or _SUMMARY.fullmatch(first))
        is_new_text = firsts[first] == 1 and any(map(str.isalpha, first))
        follows_a_gap = line > earlier + 1 and not lines[line - 2].strip(f"{outline.delimiter} ")
        is_unlabelled_total = (
            follows_a_gap
            and end is None
            and not "".join(cells[:1]).strip()
            and _count_numbers(filled) == n_filled
        ) and all(own[0].strip() for _, own in rows[:-1] if own)
        if not (is_unlabelled_total or (is_new_text and (is_sparse or is_marked))):
            break
        is_remark = n_filled == 1 and len(first.split()) > 2 and not (has_prose or only_if_sure)
        is_all_notes &= is_marked or is_remark
        if is_all_notes or (follows_a_gap and len(rows) > len(lines) / 2 + 1):
            end = line - 1
    return text if end is None else "\n".join([*above, *lines[:end]]).rstrip("\n") + "\n"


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


def _first_rows(text: str, delimiter: str) -> list[Row]:
    return [row for row in islice(rows_of(io.StringIO(text), delimiter), _LOOK_AT_ROWS) if row[1]]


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
        words_above_numbers = _count_numbers(following) == 0 < _count_numbers(then)
        is_odd = len(this) != width or this[0].startswith("# ")
        is_comment = this[0].startswith("#") and len(this) != width
        is_padded = not this[-1].strip() and filled[start + 1] == fullest > filled[start]
        if not (
            is_comment
            or (is_odd and words_above_numbers)
            or (is_padded and _stands_out(following, rows[start + 2 :]))
        ):
            break
        start += 1
    return start


def _stands_out(cells: list[str], below: list[Row]) -> bool:
    """Whether these are words seen nowhere below, where the rows have numbers or repeat themselves."""
    seen = [cell for _, own in below for cell in own if cell.strip()]
    is_data = _count_numbers(seen) > 0 or len(set(seen)) < len(seen) / 2
    return is_data and not _count_numbers(cells) and set(cells).isdisjoint(seen)


def _has_units(body: list[list[str]]) -> bool:
    """Whether the first row holds nothing but units, with numbers under each."""
    tops = [
        (top.strip(), list(rest))
        for top, *rest in zip(*body, strict=True)
        if top.strip() not in ("", "-")
    ]
    return bool(tops) and all(
        _UNIT.fullmatch(top) and _count_numbers(rest) > len(rest) / 2 for top, rest in tops
    )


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
        if top.lower() not in ("na", "n/a", "nan", "null")
        if sum(bool(_NUMBER.fullmatch(c)) for c in column) > len(column) / 2
    ]
    if not body or not all(_NUMBER.fullmatch(top) for top in over_numbers):
        return True
    repeating = [top in column for top, column in tops if len(set(column)) <= len(column) / 4]
    if repeating:
        return sum(repeating) <= len(repeating) / 2 or len(repeating) + len(over_numbers) < 2
    return not all(_NUMBER.fullmatch(top) for top, _ in tops)


def distinct_headings(header: list[str], width: int, notes: list[str]) -> list[str]:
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
