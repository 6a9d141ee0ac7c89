"""Users' files: from a path or a file object, gzipped or not, in any common encoding."""

import codecs
import gzip
import io
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from bayeslab.errors import BayesLabError, TooLargeError

MAX_BYTES = 2**29  # of a file that is read whole
MAX_STREAMED_BYTES = 2**33
_MAX_GROWTH = 100  # real data shrinks less than this when it is packed
_ALWAYS_UNPACKED = 2**27
_BLOCK = 2**22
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
_WESTERN_SIGNS = "€£°±²³½®™·«»¿¡–—…“”‘’\xa0"  # noqa: RUF001
_CONTROL_CHARACTERS = dict.fromkeys(set(range(32)) - set(b"\t\n\r\f\x1a"))


@dataclass(frozen=True, eq=False, repr=False)
class File:
    """A file that can be read more than once. ``stored`` is its path, or its bytes."""

    name: str
    stored: Path | bytes

    @staticmethod
    def of(source: "Source") -> "File":
        if isinstance(source, File):
            return source
        if isinstance(source, str | os.PathLike):
            path = Path(source)
            try:
                with path.open("rb") as stream:  # a pipe can be read only once
                    return File(path.name, path if path.is_file() else _drain(path.name, stream))
            except OSError as error:
                raise BayesLabError(
                    f"{str(source)!r} cannot be opened: {error.strerror}. Check the path."
                ) from None
        if not hasattr(source, "read"):
            raise BayesLabError(
                f"A {type(source).__name__} is no file. Give a path or an open file."
            )
        name = Path(str(getattr(source, "name", "the file"))).name
        try:
            return File(name, _drain(name, source))
        except TooLargeError:
            raise
        except (OSError, ValueError) as error:
            raise BayesLabError(
                f"{name!r} cannot be read: {error}. Give its path instead."
            ) from None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if they are gzipped."""
        stored = self.stored
        with io.BytesIO(stored) if isinstance(stored, bytes) else stored.open("rb") as raw:
            is_packed = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            try:
                yield gzip.GzipFile(fileobj=raw) if is_packed else raw  # type: ignore[misc]
            except (gzip.BadGzipFile, EOFError, zlib.error):
                raise BayesLabError(
                    f"{self.name!r} is a damaged gzip file, perhaps cut short. Save or copy it again."
                ) from None

    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(4096)

    def blocks(self, limit: int) -> Iterator[bytes]:
        packed = len(self.stored) if isinstance(self.stored, bytes) else self.stored.stat().st_size
        check_size(self.name, packed, packed, limit)
        size = 0
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                size += len(block)
                check_size(self.name, packed, size, limit)
                yield block

    def whole(self) -> bytes:
        return b"".join(self.blocks(MAX_BYTES))


Source = str | os.PathLike[str] | IO[Any] | File


@dataclass(frozen=True)
class TextFile:
    file: File
    encoding: str
    guessed: bool = False

    @staticmethod
    def of(file: File, remedy: str, encoding: str | None = None) -> "TextFile":
        """``remedy`` says what to give instead of a file that is empty or not text."""
        start = file.start()
        for signature, kind in _SIGNATURES.items():
            if start.startswith(signature):
                raise BayesLabError(f"{file.name!r} is {kind}, not text. {remedy}")
        text_file = _with_encoding(file, encoding or _evident_encoding(start))
        with text_file.open() as stream:
            text = stream.read(4096)
        if len(text) - len(text.translate(_CONTROL_CHARACTERS)) > len(text) // 100:
            raise BayesLabError(f"{file.name!r} holds binary data, not text. {remedy}")
        if len(text) < 4096 and not text.strip():
            raise BayesLabError(f"{file.name!r} is empty. {remedy}")
        return text_file

    @property
    def name(self) -> str:
        return self.file.name

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """The text, with every kind of line end as a line feed."""
        with self.file.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, errors="replace")
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text

    def whole(self) -> str:
        text = self.file.whole().decode(self.encoding, errors="replace")
        return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()


def check_size(name: str, packed: int, unpacked: int, limit: int = MAX_BYTES) -> None:
    allowed = min(limit, max(_ALWAYS_UNPACKED, _MAX_GROWTH * packed))
    if unpacked > allowed:
        remedy = "Give a part of it" if allowed == limit else "Unpack it first, if that is meant"
        state = " once unpacked" * (unpacked > packed)
        raise TooLargeError(
            f"{name!r} holds more than {allowed // 2**20:,} MB{state}. {remedy}.", unpacked
        )


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write whole or not at all; text as UTF-8. A name that ends in .gz is compressed."""
    raw = content.encode() if isinstance(content, str) else content
    raw = gzip.compress(raw, mtime=0) if Path(path).suffix == ".gz" else raw
    target = Path(path).resolve()  # a link stays a link
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if Path(path).exists() and not target.is_file():  # such as a pipe
            Path(path).write_bytes(raw)
            return
        try:
            draft.write_bytes(raw)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BayesLabError(
            f"{str(path)!r} cannot be written: {error.strerror}. Choose another place."
        ) from None


def _drain(name: str, stream: IO[Any]) -> bytes:
    blocks, size = [], 0
    while block := stream.read(_BLOCK):
        blocks.append(block.encode() if isinstance(block, str) else block)
        size += len(blocks[-1])
        check_size(name, size, size)
    return b"".join(blocks)


def _evident_encoding(start: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero that comes with each Latin letter.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _with_encoding(file: File, known: str | None) -> TextFile:
    """Goes through the whole file, since the first accent may come on its last line."""
    block = b""
    try:
        "".encode(known or "utf-8")  # refuses a codec that is not for text
        decoder = codecs.getincrementaldecoder(known or "utf-8")()
        for block in file.blocks(MAX_STREAMED_BYTES):
            if known or not block.isascii() or decoder.getstate()[0]:
                decoder.decode(block)
        decoder.decode(b"", final=True)
    except (UnicodeError, LookupError) as error:
        if known:
            raise BayesLabError(
                f"{file.name!r} cannot be read as {known}: {error}. Choose another encoding, or "
                "save it as UTF-8."
            ) from None
        return TextFile(file, _guess_encoding(block), guessed=True)
    return TextFile(file, known or "utf-8")


def _guess_encoding(content: bytes) -> str:
    # Western text has its accents one at a time; statistical guesses get short files of it wrong.
    accents = content.translate(bytes(128) + b"\x01" * 128)
    signs = content.translate(None, bytes(range(128))).decode("cp1252", errors="replace")
    usual = sum((sign.isalpha() and sign not in "ªº") or sign in _WESTERN_SIGNS for sign in signs)
    if accents.count(b"\x01\x01") * 4 < len(signs) and usual >= 0.8 * len(signs):
        return "cp1252"
    import charset_normalizer  # slow to import, and seldom needed

    lines = [line for line in content.splitlines() if not line.isascii()]
    best = charset_normalizer.from_bytes(
        b"\n".join(lines[:-1] if len(lines) > 100 else lines),  # the last may be cut short
        cp_isolation=["gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"],
    ).best()
    return best.encoding if best else "cp1252"
