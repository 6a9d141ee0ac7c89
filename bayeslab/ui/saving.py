"""The workspace file: gzipped JSON that holds data only. See docs/files.md."""

import gzip
import re
from dataclasses import dataclass, fields

import msgspec

import bayeslab as bl
from bayeslab.errors import naming_the_file
from bayeslab.formats import documents, native
from bayeslab.samples import samples
from bayeslab.tables.files import File
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.read import with_offers
from bayeslab.tables.reading.binary import parquet_as_stored
from bayeslab.tables.report import TableReport
from bayeslab.ui.choices import Settings
from bayeslab.ui.loaded import Loaded, Upload

FORMAT = "bayeslab-workspace"
VERSION = 1
SUFFIX = ".bayeslab"


@dataclass
class _Saved:
    """The table and the network are kept as they stood, whatever a later version would make of the file."""

    table: bytes  # as Parquet
    report: "_Report"
    upload: Upload | None
    reading: ReadOptions
    sample: str | None
    origin: bl.Network | None
    learned: bl.Network | None
    settings: Settings


@dataclass
class _Report:
    name: str
    format: str
    encoding: str | None
    delimiter: str | None
    header_line: int | None
    sheet: str | None
    sheets: tuple[str, ...]
    notes: tuple[str, ...]


def looks_like(file: File) -> bool:
    return file.name.endswith(SUFFIX) or bool(
        re.match(rb'\s*{\s*"format":\s*"%s"' % FORMAT.encode(), file.start())
    )


def write(loaded: Loaded, settings: Settings, learned: bl.Network | None) -> bytes:
    report = _Report(*(getattr(loaded.report, field.name) for field in fields(_Report)))
    table = loaded.table.to_parquet(index=False)
    saved = _Saved(
        table,
        report,
        loaded.upload,
        loaded.reading,
        loaded.sample,
        loaded.origin,
        learned,
        settings,
    )
    document = {"format": FORMAT, "version": VERSION, **vars(saved)}
    return gzip.compress(msgspec.json.encode(document, enc_hook=native.to_document), 3, mtime=0)


def read(file: File) -> tuple[Loaded, Settings, bl.Network | None]:
    content = file.whole()
    with (
        naming_the_file(file.name),
        documents.opened(documents.loads(content), FORMAT, VERSION) as document,
    ):
        saved = msgspec.convert(
            document, _Saved, dec_hook=lambda _, entry: native.from_document(entry)
        )
        table = parquet_as_stored(File("its table", saved.table))
        report = with_offers(TableReport(table=table, **vars(saved.report)))
    sample = saved.sample if saved.sample in samples() else None
    return (
        Loaded(report, saved.upload, saved.reading, sample, saved.origin),
        saved.settings,
        saved.learned,
    )
