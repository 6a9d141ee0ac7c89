"""Users' files as text: from a path or a file object, gzipped or not, in any common encoding."""

import codecs
import gzip
import io
import os
import secrets
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from bayeslab.errors import BayesLabError, TooLargeError

Source = str | os.PathLike[str] | IO[Any]

MAX_BYTES = 2**31
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = {
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"GIF87a": "a GIF picture",
    b"GIF89a": "a GIF picture",
    b"%PDF-": "a PDF document",
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"PAR1\x15": "a Parquet file",
}
_CONTROL_CHARACTERS = dict.fromkeys(set(range(32)) - set(b"\t\n\r\f\x1a"))


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    encoding: str
    guessed: bool = False


def read_text(source: Source, remedy: str, encoding: str | None = None) -> TextFile:
    """Read a whole file. ``remedy`` says what to give instead of one that is empty or not text."""
    name, content = _read(source)
    if isinstance(content, str):
        file = TextFile(name, content.removeprefix("\ufeff"), "utf-8")
    else:
        content = _unpacked(name, content)
        for signature, kind in _SIGNATURES.items():
            if content.startswith(signature):
                raise BayesLabError(f"{name!r} is {kind}, not text. {remedy}")
        file = _decoded(name, content, encoding)
    start = file.text[:4096]
    if len(start) - len(start.translate(_CONTROL_CHARACTERS)) > len(start) // 100:
        raise BayesLabError(f"{name!r} holds binary data, not text. {remedy}")
    if not file.text or file.text.isspace():
        raise BayesLabError(f"{name!r} is empty. {remedy}")
    return file


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write UTF-8, whole or not at all. A name that ends in .gz is compressed."""
    target = Path(path)
    content = text.encode()
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        try:
            draft.write_bytes(
                gzip.compress(content, mtime=0) if target.suffix == ".gz" else content
            )
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BayesLabError(
            f"{str(path)!r} cannot be written: {error.strerror}. Choose another place."
        ) from None


def _read(source: Source) -> tuple[str, bytes | str]:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return Path(source).name, _at_most_the_limit(Path(source).name, file)
        except OSError as error:
            raise BayesLabError(
                f"{str(source)!r} cannot be opened: {error.strerror}. Check the path."
            ) from None
    if not hasattr(source, "read"):
        raise BayesLabError(f"A {type(source).__name__} is no file. Give a path or an open file.")
    name = Path(str(getattr(source, "name", "the file"))).name
    try:
        return name, _at_most_the_limit(name, source)
    except TooLargeError:
        raise
    except (OSError, ValueError) as error:
        raise BayesLabError(f"{name!r} cannot be read: {error}. Give its path instead.") from None


def _at_most_the_limit(name: str, file: IO[Any] | gzip.GzipFile) -> Any:
    chunks, size = [], 0
    while chunk := file.read(2**24):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_BYTES:
            raise TooLargeError(
                f"{name!r} holds more than {MAX_BYTES // 2**20:,} MB. Give a part of it.", size
            )
    return chunk.join(chunks)


def _unpacked(name: str, content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        return _at_most_the_limit(name, gzip.GzipFile(fileobj=io.BytesIO(content)))
    except (OSError, EOFError, zlib.error):
        raise BayesLabError(f"{name!r} is a damaged gzip file. Pack or copy it again.") from None


def _decoded(name: str, content: bytes, encoding: str | None) -> TextFile:
    marked = (code for mark, code in _BYTE_ORDER_MARKS.items() if content.startswith(mark))
    known = encoding or next(marked, None)
    try:
        return TextFile(name, content.decode(known or "utf-8"), known or "utf-8")
    except (UnicodeError, LookupError) as error:
        if known:
            raise BayesLabError(
                f"{name!r} cannot be read as {known}: {error}. Save it as UTF-8."
            ) from None
    guess = _guess_encoding(content)
    return TextFile(name, content.decode(guess, errors="replace"), guess, guessed=True)


def _guess_encoding(content: bytes) -> str:
    # Western text has its accents one at a time; statistical guesses get short files of it wrong.
    accents = content.translate(bytes(128) + b"\x01" * 128)
    if accents.count(b"\x01\x01") * 4 < accents.count(b"\x01"):
        return "cp1252"
    best = charset_normalizer.from_bytes(
        content, cp_isolation=["gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"]
    ).best()
    return best.encoding if best else "cp1252"
