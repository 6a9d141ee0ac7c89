"""Choose a network's format: by content when reading, by suffix when writing."""

import os
from pathlib import Path

from bayeslab.data.files import Source, read_text, write_text
from bayeslab.errors import BayesLabError, listing, naming_the_file
from bayeslab.formats import bif, native
from bayeslab.model.network import Network

_READERS = (native, bif)
_WRITERS = {".json": native.write}
_REMEDY = "Give a network as BIF, or as the JSON that bayeslab saves."


def read_network(source: Source) -> Network:
    """Read a network from a path or a file object, gzipped or not."""
    file = read_text(source, _REMEDY)
    with naming_the_file(file.name):
        return parse_network(file.text)


def parse_network(text: str) -> Network:
    for reader in _READERS:
        if reader.looks_like(text):
            return reader.read(text)
    start = text.strip().splitlines()[0][:40]
    raise BayesLabError(f"It is not a network: it starts with {start!r}. {_REMEDY}")


def write_network(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network, whole or not at all. ``.json`` is our own format; ``.gz`` may follow."""
    if not isinstance(path, str | os.PathLike):
        raise BayesLabError(
            f"A {type(path).__name__} has no suffix to tell the format. Give a path."
        )
    suffix = Path(Path(path).name.removesuffix(".gz")).suffix.lower()
    if suffix not in _WRITERS:
        raise BayesLabError(
            f"{str(path)!r} does not end in a format that can be written. Use {listing(_WRITERS)}."
        )
    write_text(path, _WRITERS[suffix](network))
