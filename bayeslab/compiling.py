"""How hot loops are compiled, and how a front end learns that it is happening.

A kernel calls only kernels of its own file, since numba's cache notices changes to that file alone.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])

MESSAGE = "Compiling the fast loops for this computer. This happens once, and takes some seconds."


def kernel(function: F) -> F:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # no folder to keep it in is writable
        return numba.njit(nogil=True)(function)


class _FirstCompile(event.Listener):
    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify
        self._waiting_thread: int | None = threading.get_ident()

    def on_start(self, _: object) -> None:
        if threading.get_ident() == self._waiting_thread:
            self._waiting_thread = None
            self._notify(MESSAGE)

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announce_compiling(notify: Callable[[str], object]) -> Iterator[None]:
    """Call ``notify`` with a message if this thread has to compile a kernel inside the block."""
    with event.install_listener("numba:compile", _FirstCompile(notify)):
        yield
