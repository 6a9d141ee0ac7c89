"""Each browser's workspace, held by the server under a key that only that browser knows."""

import atexit
import ctypes
import gc
import logging
import platform
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from weakref import WeakValueDictionary

import pyarrow
import streamlit as st

from bayeslab.ui.keeping import policy
from bayeslab.ui.keeping.disk import Disk
from bayeslab.ui.workspace import Workspace

IDLE_SECONDS = 2 * 3600
MAX_WORKSPACES = 200
MAX_BYTES = 2**31
_IN_USE_SECONDS = 10  # a page may still be running on it
_SECONDS_BETWEEN_SWEEPS = 60


class Store:
    """Without a ``disk``, work is kept in memory only."""

    def __init__(self, disk: Disk | None, clock: Callable[[], float] = time.monotonic) -> None:
        self.disk = disk
        self._clock = clock
        # A workspace lives for as long as this store holds it, or an open tab does.
        self._alive: WeakValueDictionary[str, Workspace] = WeakValueDictionary()
        self._held: dict[str, Workspace] = {}
        self._lock = threading.Lock()

    def find(self, key: str | None) -> tuple[str, Workspace]:
        """A key that is not known gets a new workspace, and a new key: a browser cannot choose one."""
        if key is not None and (workspace := self._alive.get(key)):
            return key, workspace
        if key is None or self.disk is None or not self.disk.folder_of(key).ids():
            key = secrets.token_urlsafe(24)
        # Made outside the lock, since reading one browser's files must not hold up the others.
        made = Workspace(self.disk.folder_of(key) if self.disk else None, self._clock)
        with self._lock:
            workspace = self._held[key] = self._alive.setdefault(key, made)
        return key, workspace

    def workspaces(self) -> list[tuple[str, Workspace]]:
        """The most lately used first."""
        with self._lock:
            return sorted(self._alive.items(), key=lambda item: -item[1].used_at)

    def free_memory(self) -> None:
        if self._let_go():
            gc.collect()
            _return_free_memory()

    def _let_go(self) -> bool:
        """Unload the idle; and past the bounds, the longest idle, even if they are not on disk."""
        n_bytes = 0
        is_any_freed = False
        for place, (key, workspace) in enumerate(self.workspaces()):
            before = workspace.n_bytes
            idle_for = self._clock() - workspace.used_at
            is_over = place >= MAX_WORKSPACES or (place > 0 and n_bytes + before > MAX_BYTES)
            is_surplus = is_over and idle_for > _IN_USE_SECONDS
            should_rest = is_surplus or idle_for > IDLE_SECONDS
            if should_rest and before:
                workspace.rest(even_unwritten=is_surplus)
            n_bytes += workspace.n_bytes
            is_any_freed |= workspace.n_bytes < before
            with self._lock:
                waits_for_the_disk = self.disk is not None and workspace.n_bytes > 0
                if not should_rest or waits_for_the_disk:
                    self._held[key] = workspace
                elif self._held.pop(key, None):
                    is_any_freed = True
        return is_any_freed

    def tend_forever(self) -> None:
        """Every second, write what has changed. One large table does not hold up the rest."""
        with ThreadPoolExecutor(4, "bayeslab-writer") as writers:
            for second in count(1):
                time.sleep(1)
                chores = [held.shelf.write_changes for _, held in self.workspaces()]
                try:
                    writers.map(_logging_faults, chores)
                except RuntimeError:  # Python is shutting down, and ``write_all`` takes over
                    return
                _logging_faults(self.free_memory)
                if self.disk and second % _SECONDS_BETWEEN_SWEEPS == 0:
                    _logging_faults(self.disk.sweep)

    def write_all(self) -> None:
        for _, workspace in self.workspaces():
            workspace.shelf.write_changes()


def _return_free_memory() -> None:
    """Allocators keep what was freed, for later. Only Arrow's and glibc's can be told not to."""
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _logging_faults(chore: Callable[[], None]) -> None:
    try:
        chore()
    except Exception:
        logging.getLogger("bayeslab").exception("Keeping work failed")


@st.cache_resource(show_spinner=False)
def the_store() -> Store:
    """The server's one store, tended in the background."""
    host = st.get_option("server.address")
    days = policy.keep_days(host)
    disk = Disk(policy.work_folder(host), days) if days else None
    if disk:
        disk.sweep()
    store = Store(disk)
    threading.Thread(target=store.tend_forever, daemon=True).start()
    atexit.register(store.write_all)
    return store
