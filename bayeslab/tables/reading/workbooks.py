"""Workbooks, and the zip archives that they are easily taken for."""

import io
import lzma
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple

from bayeslab.errors import BayesLabError, counted, listing, suggestion
from bayeslab.tables.files import File, check_size
from bayeslab.tables.reading.apart import read_apart

ZIP = b"PK\x03\x04"
WORKBOOK = (ZIP, b"\xd0\xcf\x11\xe0")
_PARTS_OF_A_DOCUMENT = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
_NO_TABLES = (".md", ".pdf", ".html", ".doc", ".docx", ".names", ".png", ".jpg")
_DAMAGE = (
    zipfile.BadZipFile,
    RuntimeError,
    ValueError,
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
)


class Sheet(NamedTuple):
    name: str
    among: tuple[str, ...]
    as_csv: File


def read_sheet(file: File, wanted: str | None, decimal: str, notes: list[str]) -> Sheet:
    """The sheet that is wanted, or the largest of those that are not hidden."""
    refusal = (
        f"{file.name!r} cannot be read as a workbook: it is of another kind, damaged, locked by "
        "a password, or has cells too far apart. Save the sheet as CSV."
    )
    found = read_apart(file.whole(), ["workbook", wanted or "", decimal], refusal)
    name, sheets = found["name"], found["sheets"]
    if wanted not in (None, name):
        raise BayesLabError(f"{file.name!r} has no sheet {wanted!r}. {suggestion(wanted, sheets)}")
    visible = [sheet for sheet in sheets if sheet not in found["hidden"]]
    if len(visible) > 1 and wanted is None:
        notes.append(f"Of the sheets {listing(visible)}, the largest was read: {name!r}.")
    if found["hidden"] and name in visible and wanted is None:
        notes.append(f"Hidden, and so passed over: the sheet {listing(found['hidden'])}.")
    if found["n_filled_down"]:
        n_cells = counted(found["n_filled_down"], "cell")
        notes.append(f"Where cells are merged downwards, each row got their value ({n_cells}).")
    return Sheet(name, tuple(sheets), File(file.name, found["text"].encode()))


def unzipped(file: File, notes: list[str]) -> File:
    """The one table in a zip archive. Any other file, a workbook too, is returned as it is."""
    if not file.start().startswith(ZIP):
        return file
    content = file.whole()
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size(file.name, len(content), sum(part.file_size for part in archive.infolist()))
        if _PARTS_OF_A_DOCUMENT & set(archive.namelist()):
            return file
        tables = list(filter(_may_be_a_table, archive.namelist()))
        if len(tables) != 1:
            held = f"the files {listing(tables)}" if tables else "no table"
            raise BayesLabError(
                f"{file.name!r} is a zip archive of {held}. Unpack it, and give one table."
            )
        with archive.open(tables[0]) as packed:  # never more than it claims to hold
            table = File(
                PurePosixPath(tables[0]).name, packed.read(archive.getinfo(tables[0]).file_size)
            )
    except BayesLabError:
        raise
    except _DAMAGE:
        raise BayesLabError(
            f"{file.name!r} is a zip archive or a workbook that is damaged, or locked by a password. "
            "Save or copy it again."
        ) from None
    notes.append(f"{table.name!r} was read from the archive.")
    return table


def _may_be_a_table(name: str) -> bool:
    path = PurePosixPath(name.lower())
    is_hidden = any(part.startswith((".", "__macosx")) for part in path.parts)
    is_about_the_table = path.stem in ("readme", "license", "licence") or path.suffix in _NO_TABLES
    return not (name.endswith("/") or is_hidden or is_about_the_table)
