"""Parquet files."""

import pandas as pd
import pyarrow as pa

from bayeslab.errors import BayesLabError
from bayeslab.tables.files import MAX_STREAMED_BYTES, File, check_size
from bayeslab.tables.reading.cells import Cells, Written, check_table_size
from bayeslab.tables.reading.header import distinct_headings

PARQUET = b"PAR1\x15"


def read_parquet(file: File, notes: list[str]) -> list[Written]:
    """The columns of a Parquet file, without the index that pandas may have saved."""
    table = parquet_as_stored(file)
    stored_names = [name for name in table if not name.startswith("__index_level_")]
    names = distinct_headings(stored_names, len(stored_names), notes)
    return [
        _column(table[stored].rename(name))
        for stored, name in zip(stored_names, names, strict=True)
    ]


def parquet_as_stored(file: File) -> pd.DataFrame:
    """A Parquet file's table, with text as categories and nothing else changed."""
    import pyarrow.parquet as parquet  # slow to import, and seldom needed

    content = file.whole()
    try:
        about = parquet.read_metadata(pa.BufferReader(content))
        check_table_size(file.name, about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        check_size(file.name, len(content), unpacked, MAX_STREAMED_BYTES)
        text_columns = [field.name for field in about.schema.to_arrow_schema() if _is_text(field)]
        reader = parquet.ParquetFile(pa.BufferReader(content), read_dictionary=text_columns)
        table = reader.read(use_threads=False)
        table.validate(full=True)
        frame = table.to_pandas(date_as_object=False, ignore_metadata=True)
    except BayesLabError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError):
        raise BayesLabError(
            f"{file.name!r} is a damaged Parquet file. Save or copy it again."
        ) from None
    if frame.empty or frame.columns.has_duplicates:
        fault = "has no rows" if frame.empty else "repeats a column's name"
        raise BayesLabError(f"{file.name!r} {fault}. Save the table again.")
    return frame


def _is_text(field: pa.Field) -> bool:
    outer_type = str(field.type).partition("<")[0]  # list<string> is not text
    return "string" in outer_type


def _column(values: pd.Series) -> Written:
    """Numbers, dates and ordered categories are taken as they are; the rest is read as text."""
    if values.dtype.kind in "iufM" or getattr(values.dtype, "ordered", False):
        return values
    if isinstance(values.dtype, pd.CategoricalDtype):
        return Cells.of(values)
    return Cells.of(values.map(str, na_action="ignore"))
