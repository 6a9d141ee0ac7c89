"""The schema's parts as gzipped JSON, which holds data only."""

import gzip
import re
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import msgspec

from bayeslab.errors import BayesLabError, naming_the_file
from bayeslab.formats import documents, native
from bayeslab.homework import files as worksheets
from bayeslab.homework.worksheet import Worksheet
from bayeslab.model.network import Network
from bayeslab.project.saving import schema
from bayeslab.project.saving.upgrade import from_version_1
from bayeslab.project.source import TableSource, Upload
from bayeslab.samples import samples
from bayeslab.tables.files import File
from bayeslab.tables.frames import TYPED, remember
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.read import with_offers
from bayeslab.tables.reading.parquet import parquet_as_stored
from bayeslab.tables.report import TableReport

SUFFIX = ".bayeslab"

T = TypeVar("T")

_texts: WeakKeyDictionary[Network, msgspec.Raw] = WeakKeyDictionary()


def looks_like(file: File) -> bool:
    start = re.compile(rb'\s*{\s*"format":\s*"%s"' % schema.FORMAT.encode())
    return file.name.endswith(SUFFIX) or start.match(file.start()) is not None


def dumps(part: msgspec.Struct) -> bytes:
    document = {"format": schema.FORMAT, "version": schema.VERSION, **msgspec.structs.asdict(part)}
    text = msgspec.json.encode(document, enc_hook=_as_document)
    return gzip.compress(text, compresslevel=1, mtime=0)


def load(file: File, kind: type[T]) -> T:
    content = file.whole()
    with naming_the_file(file.name):
        document = documents.loads(content)
        if documents.format_of(document) == schema.FORMAT and document.get("version") == 1:
            with documents.opened(document, schema.FORMAT, 1):
                document = from_version_1(document)
        with documents.opened(document, schema.FORMAT, schema.VERSION):
            return msgspec.convert(document, kind, str_keys=True, dec_hook=_from_document)


def converted(value: object, kind: type[T]) -> T:
    """A copy in another class with the same fields: from the schema's, or into it."""
    try:
        return msgspec.convert(value, kind, from_attributes=True, dec_hook=_from_document)
    except msgspec.ValidationError as error:
        raise BayesLabError(f"The project cannot be saved: {error}. Correct that choice.") from None


def stored_table(source: TableSource) -> schema.Table:
    return schema.Table(
        parquet=source.table.to_parquet(index=False),
        report=converted(source.report, schema.Report),
        upload=converted(source.upload, schema.Upload) if source.upload else None,
        reading=source.reading.changed,
        typed=list(source.table.attrs.get(TYPED, ())),
        sample=source.sample,
        origin=source.origin,
    )


def restored_table(stored: schema.Table) -> TableSource:
    table = parquet_as_stored(File(stored.report.name, stored.parquet))
    remember(table, stored.report.labels, stored.typed, counts=None)
    return TableSource(
        report=with_offers(TableReport(table=table, **msgspec.structs.asdict(stored.report))),
        upload=converted(stored.upload, Upload) if stored.upload else None,
        reading=ReadOptions.of(stored.reading),
        sample=stored.sample if stored.sample in samples() else None,
        origin=stored.origin,
    )


def _as_document(part: Network | Worksheet) -> dict[str, Any] | msgspec.Raw:
    """These two have formats of their own. A network is saved again at each click, so its text is kept."""
    if isinstance(part, Worksheet):
        return worksheets.to_document(part)
    if part not in _texts:
        _texts[part] = msgspec.Raw(msgspec.json.encode(native.to_document(part)))
    return _texts[part]


def _from_document(kind: type, value: Any) -> Any:
    if isinstance(value, kind):
        return value
    return worksheets.from_document(value) if kind is Worksheet else native.from_document(value)
