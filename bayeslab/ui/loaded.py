"""The table that is loaded, and where it came from."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import IO

import pandas as pd

import bayeslab as bl
from bayeslab import samples
from bayeslab.tables.files import File
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.read import read_report, with_offers
from bayeslab.tables.report import TableReport

_ROWS = 5000


@dataclass(frozen=True, eq=False, repr=False)
class Upload:
    """A file as it came."""

    name: str
    content: bytes

    @staticmethod
    def of(file: IO[bytes]) -> "Upload":
        return Upload(file.name, file.read())

    def file(self) -> File:
        return File(self.name, self.content)


@dataclass(frozen=True, eq=False, repr=False)
class Loaded:
    """It was read from ``upload`` with ``reading``, or drawn from the network ``origin``."""

    report: TableReport
    upload: Upload | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    sample: str | None = None
    origin: bl.Network | None = None

    @staticmethod
    def of_table(upload: Upload, reading: ReadOptions, sample: str | None = None) -> "Loaded":
        report = with_offers(read_report(upload.file(), reading))
        return Loaded(replace(report, name=sample or report.name), upload, reading, sample)

    @staticmethod
    def of_network(upload: Upload) -> "Loaded":
        with bl.collected_warnings() as notes:
            network = bl.read_network(upload.file())
        notes.append(
            f"This is a network. Explore shows it as it is; Search uses {_ROWS:,} rows drawn from it."
        )
        return Loaded(
            TableReport(upload.name, bl.sample(network, _ROWS), notes=tuple(notes)), origin=network
        )

    @staticmethod
    @cache  # nothing changes a table, so all browsers share one
    def of_sample(name: str) -> "Loaded":
        sample = bl.load_sample(name)
        if sample.is_network:
            return Loaded(TableReport(name, sample.table()), sample=name, origin=sample.network())
        upload = Upload(sample.file, (samples.FOLDER / sample.file).read_bytes())
        return Loaded.of_table(upload, ReadOptions(), name)

    @property
    def name(self) -> str:
        return self.report.name

    @property
    def table(self) -> pd.DataFrame:
        return self.report.table

    @property
    def origin_in_python(self) -> str:
        if self.sample:
            return f"bl.load_sample({self.name!r}).network()"
        return f"bl.read_network({self.name!r})"

    @property
    def table_in_python(self) -> str:
        options = [f"{name}={value!r}" for name, value in self.reading.changed.items()]
        if self.sample:
            return f"bl.load_sample({self.name!r}).table({', '.join(options)})"
        if self.origin:
            return f"bl.sample({self.origin_in_python}, {len(self.table)})"
        return f"bl.read_table({', '.join([repr(self.name), *options])})"
