"""Users' files as bytes: read from a path or a file object, gzipped or not, and written safely."""

import errno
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
_GZIP_SIGNATURE = b"\x1f\x8b"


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
            return _file_at(source)
        if not hasattr(source, "read"):
            raise BayesLabError(
                f"A {type(source).__name__} is no file. Give a path or an open file."
            )
        name = Path(str(getattr(source, "name", "the file"))).name
        try:
            with _rewinding(source):
                return File(name, _read_all(name, source))
        except TooLargeError:
            raise
        except (OSError, ValueError) as error:
            raise BayesLabError(
                f"{name!r} cannot be read: {error}. Give its path instead."
            ) from None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if they are gzipped."""
        with self._open_as_stored() as raw:
            is_packed = raw.read(2) == _GZIP_SIGNATURE
            raw.seek(0)
            try:
                yield gzip.GzipFile(fileobj=raw) if is_packed else raw  # type: ignore[misc]
            except (gzip.BadGzipFile, EOFError, zlib.error):
                raise BayesLabError(
                    f"{self.name!r} is a damaged gzip file, perhaps cut short. Save or copy it again."
                ) from None

    def start(self) -> bytes:
        """Enough of the first bytes to tell what kind of file it is."""
        with self.open() as stream:
            return stream.read(4096)

    def blocks(self, limit: int) -> Iterator[bytes]:
        """The bytes, a block at a time. More than ``limit`` of them is an error."""
        packed = len(self.stored) if isinstance(self.stored, bytes) else self.stored.stat().st_size
        check_size(self.name, packed, packed, limit)
        unpacked = 0
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                unpacked += len(block)
                check_size(self.name, packed, unpacked, limit)
                yield block

    def whole(self) -> bytes:
        return b"".join(self.blocks(MAX_BYTES))

    def _open_as_stored(self) -> IO[bytes]:
        if isinstance(self.stored, bytes):
            return io.BytesIO(self.stored)
        return self.stored.open("rb")


Source = str | os.PathLike[str] | IO[Any] | File


def check_size(name: str, packed: int, unpacked: int, limit: int = MAX_BYTES) -> None:
    """Refuse a file that is too large, or that grows beyond belief when it is unpacked."""
    believable = max(_ALWAYS_UNPACKED, _MAX_GROWTH * packed)
    allowed = min(limit, believable)
    if unpacked > allowed:
        remedy = "Give a part of it" if allowed == limit else "Unpack it first, if that is meant"
        state = " once unpacked" if unpacked > packed else ""
        raise TooLargeError(
            f"{name!r} holds more than {allowed // 2**20:,} MB{state}. {remedy}.", unpacked
        )


def write_file(
    path: str | os.PathLike[str], content: str | bytes, *, private: bool = False
) -> None:
    """Write whole or not at all; text as UTF-8. A name that ends in .gz is compressed.

    A ``private`` file can be read by its owner alone. Any other keeps the mode that it had.
    """
    raw = content.encode() if isinstance(content, str) else content
    if Path(path).suffix == ".gz":
        raw = gzip.compress(raw, mtime=0)
    with _naming_the_place(path):
        if _is_special(Path(path)):
            Path(path).write_bytes(raw)
            return
        target = Path(path).resolve()  # a link stays a link
        with _draft_beside(target, private) as draft:
            with draft.open("r+b") as stream:
                stream.write(raw)
                stream.flush()
                os.fsync(stream.fileno())  # or a crash could leave the new name without content
            if target.exists() and not private:
                shutil.copymode(target, draft)
            draft.replace(target)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what ``write_file`` would raise once the work is done. Nothing is changed."""
    with _naming_the_place(path):
        if Path(path).is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if not _is_special(Path(path)):
            with _draft_beside(Path(path).resolve(), private=True):
                pass
        elif not os.access(path, os.W_OK):  # to open a pipe would disturb its reader
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _is_special(path: Path) -> bool:
    """Whether something is there that a file must not replace, such as a pipe."""
    return path.exists() and not path.is_file()


@contextmanager
def _draft_beside(target: Path, private: bool) -> Iterator[Path]:
    """A new, empty file in the target's folder. It is removed unless it has been renamed."""
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _naming_the_place(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BayesLabError(
            f"{str(path)!r} cannot be written: {error.strerror}. Choose another place."
        ) from None


def _file_at(place: str | os.PathLike[str]) -> File:
    path = Path(place)
    try:
        with path.open("rb") as stream:
            if path.is_file():
                return File(path.name, path)
            return File(path.name, _read_all(path.name, stream))  # a pipe can be read only once
    except OSError as error:
        raise BayesLabError(
            f"{str(place)!r} cannot be opened: {error.strerror}. Check the path."
        ) from None


def _read_all(name: str, stream: IO[Any]) -> bytes:
    blocks = []
    size = 0
    while block := stream.read(_BLOCK):
        raw = block.encode() if isinstance(block, str) else block
        size += len(raw)
        check_size(name, size, size)
        blocks.append(raw)
    return b"".join(blocks)


@contextmanager
def _rewinding(stream: IO[Any]) -> Iterator[None]:
    """So that the user's open file can be read again."""
    can_seek = hasattr(stream, "seekable") and stream.seekable()
    position = stream.tell() if can_seek else None
    yield
    if position is not None:
        stream.seek(position)
