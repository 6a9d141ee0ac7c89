"""Each browser's workspace, held by the server under a key that only that browser knows."""

import secrets
import threading
import time
from collections.abc import Callable

from bayeslab.ui.workspace import Workspace

IDLE_HOURS = 2
MAX_WORKSPACES = 200
MAX_BYTES = 2**31


class Store:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._held: dict[str, tuple[float, Workspace]] = {}  # the longest idle first
        self._lock = threading.Lock()

    def find(self, key: str | None) -> tuple[str, Workspace]:
        """A key that is not known gets a new workspace, and a new key: a browser cannot choose one."""
        self.sweep()
        with self._lock:
            if key in self._held:
                workspace = self._held.pop(key)[1]
            else:
                key, workspace = secrets.token_urlsafe(24), Workspace()
            self._held[key] = self._clock(), workspace
        return key, workspace

    def sweep(self) -> None:
        """Drop the idle, and past the bounds the longest idle, though never the latest for its size."""
        with self._lock:
            n_bytes = sum(workspace.n_bytes for _, workspace in self._held.values())
            for key, (seen, workspace) in list(self._held.items()):
                is_full = len(self._held) > MAX_WORKSPACES or (
                    n_bytes > MAX_BYTES and len(self._held) > 1
                )
                if not is_full and self._clock() - seen < IDLE_HOURS * 3600:
                    break
                n_bytes -= workspace.n_bytes
                del self._held[key]
                workspace.start_afresh()  # a tab left open still points to it

    def sweep_every_minute(self) -> None:
        while True:
            time.sleep(60)
            self.sweep()
