"""The tables and networks that come with bayeslab."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from bayeslab.errors import BayesLabError, choose
from bayeslab.formats.networks import read_network
from bayeslab.inference.queries import sample
from bayeslab.model.network import Network
from bayeslab.paths import APP_FOLDER
from bayeslab.tables.read import read_table

FOLDER = APP_FOLDER / "sample_data"


@dataclass(frozen=True)
class Sample:
    """A table, or a network together with the number of ``rows`` to draw from it."""

    name: str
    file: str
    about: str
    credit: str
    targets: list[str]
    rows: int = 0

    @property
    def is_network(self) -> bool:
        return self.rows > 0

    def table(self, **options: Any) -> pd.DataFrame:
        """The ``options`` are those of ``read_table``."""
        return (
            sample(self.network(), self.rows)
            if self.is_network
            else read_table(FOLDER / self.file, **options)
        )

    def network(self) -> Network:
        if not self.is_network:
            raise BayesLabError(f"The sample {self.name!r} is a table. Learn a network from it.")
        return read_network(FOLDER / self.file)


@cache
def samples() -> dict[str, Sample]:
    entries = tomllib.loads((FOLDER / "samples.toml").read_text(encoding="utf-8"))
    return {name: Sample(name, **entry) for name, entry in entries.items()}


def load_sample(name: str) -> Sample:
    """A sample with its credit and suggested ``targets``; call ``table()`` or ``network()`` on it."""
    return choose("sample", name, samples())
