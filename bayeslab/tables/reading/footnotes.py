"""The bottom of a table: the footnotes and totals that follow its last row."""

import io
import re
from collections import Counter
from itertools import pairwise

from bayeslab.tables.reading.header import is_mostly_numbers
from bayeslab.tables.reading.missing import is_a_mark
from bayeslab.tables.reading.outline import Outline
from bayeslab.tables.reading.rows import LOOK_AT_ROWS, Row, count_numbers, filled_cells, rows_of

_MAX_NOTE_LINES = 30
_FEWEST_ROWS_TO_JUDGE_BY = 10
_NOTE = re.compile(r"(?i)(sources?|notes?)\s*:|(exported|generated|printed) |[*†©#]+ ?[^\W\d]\w* ")
_SUMMARY = re.compile(r"(?i)(grand )?totals?:?|sum|average|mean|合计|总计")


def without_notes_below(text: str, outline: Outline, only_if_sure: bool) -> str:
    """The end of a table's text, less the footnotes and totals that follow the last row."""
    ending = text.rstrip(f"{outline.delimiter} \n").rsplit("\n", LOOK_AT_ROWS)
    above = ending[:-LOOK_AT_ROWS]
    lines = ending[-LOOK_AT_ROWS:]
    notes_from = _first_line_of_notes(lines, outline, only_if_sure)
    if notes_from is None:
        return text
    kept = [*above, *lines[: notes_from - 1]]
    return "\n".join(kept).rstrip("\n") + "\n"


def _first_line_of_notes(lines: list[str], outline: Outline, only_if_sure: bool) -> int | None:
    """Walk up from the last row for as long as the rows are unlike data."""
    width = len(outline.names)
    rows = list(rows_of(io.StringIO("\n".join(lines)), outline.delimiter))
    openings = Counter(filled_cells(cells)[0] for _, cells in rows if cells)
    n_prose_rows = sum(count for opening, count in openings.items() if _is_prose(opening))
    prose_may_be_data = only_if_sure or n_prose_rows > len(rows) / 2
    gaps_are_rare = len(rows) > len(lines) / 2 + 1

    notes_from = None
    are_all_notes = True
    neighbours = list(pairwise(rows))[-_MAX_NOTE_LINES:]
    for (line_before, _), (line, cells) in reversed(neighbours):
        filled = filled_cells(cells)
        opening = filled[0] if filled else ""
        is_sparse = len(filled) <= max(1, width // 3) or len(cells) != width
        is_marked = bool(_NOTE.match(opening) or _SUMMARY.fullmatch(opening))
        is_new_text = openings[opening] == 1 and any(map(str.isalpha, opening))
        follows_a_gap = line > line_before + 1 and not lines[line - 2].strip(
            f"{outline.delimiter} "
        )
        may_be_a_note = is_new_text and (is_sparse or is_marked)
        is_total = follows_a_gap and notes_from is None and _is_unlabelled_total(cells, rows)
        is_scribble = not only_if_sure and _is_scribbled(
            cells + [""] * (width - len(cells)), rows, line
        )
        if not (may_be_a_note or is_total or is_scribble):
            break
        is_remark = len(filled) == 1 and _is_prose(opening) and not prose_may_be_data
        if not (is_marked or is_remark or is_scribble):
            are_all_notes = False
        if are_all_notes or (follows_a_gap and gaps_are_rare):
            notes_from = line
    return notes_from


def _is_prose(cell: str) -> bool:
    return len(cell.split()) > 2


def _is_unlabelled_total(cells: list[str], rows: list[Row]) -> bool:
    """Nothing but numbers, and no first cell though all the rows before the last have one."""
    if cells and cells[0].strip():
        return False
    filled = filled_cells(cells)
    others_have_labels = all(other[0].strip() for _, other in rows[:-1] if other)
    return others_have_labels and count_numbers(filled) == len(filled)


def _is_scribbled(cells: list[str], rows: list[Row], line: int) -> bool:
    """Half blank, and words that no row above has, one of them in a column of numbers."""
    above = [other for start, other in rows if start < line and len(other) == len(cells)]
    if len(filled_cells(cells)) > len(cells) / 2 or len(above) < _FEWEST_ROWS_TO_JUDGE_BY:
        return False
    columns = zip(cells, zip(*above, strict=True), strict=True)
    filled = [(cell, column) for cell, column in columns if cell.strip()]
    are_new_words = all(
        cell not in column and not re.search(r"\d", cell) and not is_a_mark(cell)
        for cell, column in filled
    )
    return are_new_words and any(is_mostly_numbers(column) for _, column in filled)
