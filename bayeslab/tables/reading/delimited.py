"""Split delimited text into columns of cells, a block at a time, so that the text is never held whole."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from bayeslab.errors import BayesLabError, listing
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.reading.cells import Cells, Written, check_table_size
from bayeslab.tables.reading.outline import Outline, find_outline, rows_of, without_notes_below
from bayeslab.tables.text import TextFile

_BLOCK = 2**23
_PIECE = 2**19  # what the parser takes at once, small enough for the processor's cache
_MANY_SPELLINGS = 5000
_SPACE_BEFORE_QUOTE = re.compile(r'("[^"]*")|(?<=[,;]) +(?=")')  # typed by hand: a, "b, c"


def split(
    file: TextFile, options: ReadOptions, notes: list[str], verbatim: bool = False
) -> tuple[list[Written], Outline]:
    """The columns, and where they were found. What was skipped or renamed is added to ``notes``.

    With ``verbatim``, blank and short rows are kept, so that results line up with the file.
    """
    with file.open() as stream:
        start = stream.read(2**21)
    is_spaced = bool(re.search(r'[,;] +"', start[:4096]) and not re.search(r'[,;]"', start[:4096]))
    start = _SPACE_BEFORE_QUOTE.sub(r"\1", start) if is_spaced else start
    outline = find_outline(file.name, start, options, notes)
    body = _Body(file, outline, options.last_line, is_spaced, verbatim)
    try:
        columns = body.columns(() if verbatim or options.decimal == "," else body.measurements())
    except pa.ArrowInvalid:  # a column of measurements held something else further down
        columns = body.columns(())
    if body.is_irregular:
        notes += body.irregular_rows()
    if body.notes_from:
        notes.append(f"The text below line {body.notes_from - 1} is not data, and was skipped.")
    if outline.has_header and (repeats := _repeats_the_names(columns)).any():
        notes.append(
            f"The line of names comes again further down, and was skipped there ({repeats.sum():,} times)."
        )
        columns = _only(columns, ~repeats)
    return _without_padding(file.name, columns, keeps_gaps=verbatim), outline


class _Body:
    """The rows of data."""

    def __init__(
        self,
        file: TextFile,
        outline: Outline,
        last_line: int | None,
        is_spaced: bool,
        verbatim: bool,
    ) -> None:
        self._file, self._outline = file, outline
        self._last_line, self._is_spaced, self._verbatim = last_line, is_spaced, verbatim
        self.is_irregular = False
        self.notes_from: int | None = None

    def measurements(self) -> list[str]:
        """Columns of a long file with so many different decimals that they are best read as numbers."""
        first = next(self._blocks())
        if len(first) < _BLOCK or self._outline.delimiter != ",":
            return []
        parts = zip(self._outline.names, self._parse(first, ()), strict=True)
        return [
            name
            for name, part in parts
            if len(part.dictionary) > _MANY_SPELLINGS
            and all(
                re.fullmatch(r"-?\d+\.\d+", text)
                for text in part.dictionary[:5].to_pylist()
                if text
            )
        ]

    def columns(self, as_numbers: Collection[str]) -> list[Written]:
        names, n_rows = self._outline.names, 0
        known: list[dict[str, int]] = [{} for _ in names]
        parts: list[list[np.ndarray]] = [[] for _ in names]
        for block in self._blocks():
            arrays = self._parse(block, as_numbers)
            n_rows += len(arrays[0])
            check_table_size(self._file.name, n_rows, len(names))
            for name, array, numbers, own in zip(names, arrays, known, parts, strict=True):
                if name in as_numbers:
                    if not pa.compute.all(pa.compute.is_finite(array), min_count=0).as_py():
                        raise pa.ArrowInvalid("not a measurement")
                    own.append(array.to_numpy(zero_copy_only=False))
                    continue
                texts = array.dictionary.to_pylist()
                self.is_irregular |= "\n" in "".join(texts)
                codes = [numbers.setdefault(text, len(numbers)) for text in texts]
                narrow = np.array(codes, np.min_scalar_type(-len(numbers) - 1))
                own.append(narrow.take(array.indices.to_numpy()))
        columns: list[Written] = []
        for name, numbers, own in zip(names, known, parts, strict=True):
            rows = np.concatenate(own)
            own.clear()
            is_typed = name in as_numbers
            columns.append(
                pd.Series(rows, name=name) if is_typed else Cells(name, list(numbers), rows)
            )
        return columns

    def irregular_rows(self) -> list[str]:
        """The slow second look that finds the line numbers."""
        outline, name, width = self._outline, self._file.name, len(self._outline.names)
        text = (line for block in self._blocks() for line in re.findall(r".*\n", block))
        lines, swallowing, n_rows = [], [], 0
        for line, cells in rows_of(text, outline.delimiter, strict=True):
            n_rows += 1
            if not cells:
                raise BayesLabError(
                    f"In {name!r}, a quotation mark in the row on line "
                    f"{line + outline.lines_above_data} is not closed where its cell ends. Close "
                    'it, or write it as "" inside a quoted cell.'
                )
            if len(cells) != width:
                lines.append(line + outline.lines_above_data)
            parts = outline.delimiter.join(cells).split("\n")
            if len(parts) > 1 and all(part.count(outline.delimiter) == width - 1 for part in parts):
                swallowing.append(line + outline.lines_above_data)
        where = f"line{'s' * (len(lines) > 1)} {listing(lines)}"
        if len(lines) > max(5, n_rows / 10):
            raise BayesLabError(
                f"In {name!r}, most rows have {width} cells, but {where} do not. Give every row a "
                f"cell for each column, and put quotes round cells that hold {outline.delimiter!r}."
            )
        notes = [f"Skipped {where}, not having {width} cells like the rest."] * bool(lines)
        if swallowing:
            notes.append(
                f"A quotation mark on line {listing(swallowing)} joins the lines after it into one "
                "cell, though they look like rows. If they are, remove the mark."
            )
        return notes

    def _blocks(self) -> Iterator[str]:
        """At least one, each ending where a row does."""
        line = self._outline.lines_above_data
        with self._file.open() as stream:
            for _ in islice(stream, line):
                pass
            block = stream.read(_BLOCK) + stream.readline()
            while True:
                following = stream.read(_BLOCK) + stream.readline()
                if following and (
                    len(following) < _BLOCK or ('"' in block and block.count('"') % 2)
                ):
                    block += following
                    continue
                block = _SPACE_BEFORE_QUOTE.sub(r"\1", block) if self._is_spaced else block
                if not following or (
                    self._last_line and line + block.count("\n") >= self._last_line
                ):
                    break
                yield self._padded(block)
                line, block = line + block.count("\n"), following
        if self._last_line:
            yield (
                "".join(f"{text}\n" for text in block.split("\n")[: self._last_line - line]) + "\n"
            )
            return
        rows = without_notes_below(block, self._outline, only_if_sure=self._verbatim)
        if rows != block:
            self.notes_from = line + rows.count("\n") + 1
        yield self._padded(f"{rows}\n")

    def _padded(self, block: str) -> str:
        if not self._verbatim:
            return block
        delimiter, width = self._outline.delimiter, len(self._outline.names)
        if '"' in block:  # a line may then be only a part of a row
            return block
        return (
            "".join(
                f"{line}{delimiter * (width - 1 - line.count(delimiter))}\n"
                for line in block.split("\n")
                if line
            )
            or "\n"
        )

    def _parse(self, block: str, as_numbers: Collection[str]) -> list[pa.Array]:
        def skip(row: object) -> str:
            self.is_irregular = True
            return "skip"

        content, names = block.encode(), self._outline.names
        types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
        read = partial(
            pyarrow.csv.read_csv,
            parse_options=pyarrow.csv.ParseOptions(
                delimiter=self._outline.delimiter, newlines_in_values=True, invalid_row_handler=skip
            ),
            convert_options=pyarrow.csv.ConvertOptions(
                column_types=types | dict.fromkeys(as_numbers, pa.float64()), null_values=[""]
            ),
        )
        is_long = len(content) >= _BLOCK and not self.is_irregular
        in_pieces = partial(pyarrow.csv.ReadOptions, column_names=names, use_threads=is_long)
        try:
            table = read(pa.BufferReader(content), in_pieces(block_size=_PIECE + 1000 * len(names)))
        except pa.ArrowInvalid:  # a row may be longer than a piece
            table = read(
                pa.BufferReader(content), in_pieces(block_size=min(len(content) + 1, 2**30))
            )
        return [column.combine_chunks() for column in table.unify_dictionaries().columns]


def _without_padding(file_name: str, columns: list[Written], keeps_gaps: bool) -> list[Written]:
    """Drop the blank rows, or just those at the end; and the blank columns without a name."""

    def filled(column: Written) -> np.ndarray:
        return column.filled if isinstance(column, Cells) else column.notna().to_numpy()

    named = [c for i, c in enumerate(columns, 1) if c.name != f"column {i}" or filled(c).any()]
    if any(isinstance(c, Cells) and c.texts and all(map(str.strip, c.texts)) for c in named):
        return named
    kept = reduce(np.logical_or, map(filled, named), np.zeros(1, bool))
    if not kept.any():
        raise BayesLabError(
            f"{file_name!r} has a header but no rows. Add the data below the column names."
        )
    return _only(named, np.logical_or.accumulate(kept[::-1])[::-1] if keeps_gaps else kept)


def _repeats_the_names(columns: list[Written]) -> np.ndarray:
    """The rows that do, as where files were joined end to end."""
    cells = [c for c in columns if isinstance(c, Cells) and c.name in c.texts]
    if len(cells) < max(2, len(columns)):
        return np.zeros(0, bool)
    return reduce(np.logical_and, (c.rows == c.texts.index(c.name) for c in cells))


def _only(columns: list[Written], kept: np.ndarray) -> list[Written]:
    return [
        replace(c, rows=c.rows[kept]) if isinstance(c, Cells) else c[kept].reset_index(drop=True)
        for c in columns
    ]
