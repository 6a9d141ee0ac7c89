"""Choose a network's format: by content when reading, by suffix when writing."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from bayeslab.errors import BayesLabError, listing, naming_the_file, warn
from bayeslab.formats import bif, genie, hugin, native, netica, xmlbif
from bayeslab.model.network import Network
from bayeslab.tables.files import File, Source, write_file
from bayeslab.tables.text import TextFile

_READERS = (native, genie, xmlbif, bif, hugin, netica)
_WRITERS: dict[str, Callable[[Network], str]] = {
    ".json": native.write,
    ".bif": bif.write,
    ".xmlbif": xmlbif.write,
    ".bifxml": xmlbif.write,
    ".xml": xmlbif.write,
    ".net": hugin.write,
    ".xdsl": genie.write,
}
_SUFFIXES = frozenset({*_WRITERS, ".dne", ".dnet"})
_XML_ENCODING = re.compile(rb"<\?xml[^>]*encoding=.([\w-]+)")
_REMEDY = "Give a network as BIF, XMLBIF, Hugin .net, GeNIe .xdsl, Netica .dne, or bayeslab's JSON."


def read_network(source: Source) -> Network:
    """Read a network from a path or a file object, gzipped or not."""
    file = File.of(source)
    text = network_text(file, _REMEDY)
    with naming_the_file(file.name):
        return parse_network(text)


def write_network(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network, whole or not at all, as .json, .bif, .xmlbif, .net or .xdsl; .gz may follow.

    Only JSON keeps cut points, targets and counts. A name that a format cannot hold is changed,
    with a warning.
    """
    if not isinstance(network, Network):
        raise BayesLabError(
            f"A {type(network).__name__} is no network. Give the network, then the path."
        )
    write_file(path, format_for(path)(network))


def looks_like(file: File) -> bool:
    """Whether a file is meant as a network rather than a table."""
    start = file.start().decode(errors="replace").lstrip("\ufeff")
    is_evident = "{" in start and any(reader.looks_like(start) for reader in (bif, netica))
    return is_evident or Path(file.name.lower().removesuffix(".gz")).suffix in _SUFFIXES


def network_text(file: File, remedy: str) -> str:
    """The file's text. An encoding that XML declares overrules a guess."""
    text = TextFile.of(file, remedy)
    if text.guessed:
        if declared := _XML_ENCODING.match(file.start()):
            text = TextFile.of(file, remedy, declared[1].decode())
        else:
            warn(f"{file.name}: {text.note} If names look wrong, save it as UTF-8.")
    return text.whole()


def parse_network(text: str) -> Network:
    for reader in _READERS:
        if reader.looks_like(text):
            return reader.read(text)
    start = text.strip().partition("\n")[0][:40]
    raise BayesLabError(f"It is not a network: it starts with {start!r}. {_REMEDY}")


def format_for(path: str | os.PathLike[str]) -> Callable[[Network], str]:
    """The writer that a path's suffix asks for."""
    if not isinstance(path, str | os.PathLike):
        raise BayesLabError(
            f"A {type(path).__name__} has no suffix to tell the format. Give a path."
        )
    suffix = Path(Path(path).name.removesuffix(".gz")).suffix.lower()
    if suffix not in _WRITERS:
        raise BayesLabError(
            f"{str(path)!r} does not end in a format that can be written. Use {listing(_WRITERS)}."
        )
    return _WRITERS[suffix]
