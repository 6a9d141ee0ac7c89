"""Long work runs beside the page, so that it shows progress, can be stopped, and outlives a rerun."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

import streamlit as st

from bayeslab.compiling import announce_compiling
from bayeslab.progress import Progress

T = TypeVar("T")

_PATIENCE = 0.4  # seconds before progress is worth showing
_HEAD_START, _NAP, _QUIET = 2.0, 0.02, 0.002  # seconds
_MOST_NAPS = 10


class Job(Generic[T]):
    def __init__(self, work: Callable[..., T]) -> None:
        self.status = "Working…"
        self.stopped = False
        self._work, self._started, self._used_by_others = work, time.monotonic(), 0.0
        self._outcome: Future[T] = Future()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self.stopped = True

    def wait(self, name: str, again: Callable[[], None]) -> T:
        """The result, with progress and a Stop button floating over the page meanwhile."""
        notice = st.container(key=f"floating-{name}").empty()
        self._thread.join(_PATIENCE)
        if self._thread.is_alive():
            with notice.container(horizontal=True, vertical_alignment="center", border=True):
                status = st.empty()
                st.button("Stop", icon=":material/stop:", on_click=self.stop, key=f"stop-{name}")
                while self._thread.is_alive():
                    status.text(self.status)
                    self._thread.join(0.2)
            notice.empty()
        if self.stopped:
            with notice.container(horizontal=True, vertical_alignment="center", border=True):
                st.text(f"You stopped the {name}, so its result is partial.")
                st.button("Run to the end", on_click=again, key=f"again-{name}")
        return self._outcome.result()

    def _run(self) -> None:
        try:
            with announce_compiling(lambda message: setattr(self, "status", message)):
                self._outcome.set_result(self._work(on_progress=self._report))
        except Exception as error:
            self._outcome.set_exception(error)

    def _report(self, progress: Progress) -> bool:
        end = f"of {progress.total:,}" if progress.total else "so far"
        self.status = f"{progress.stage}… {progress.done:,} {end}"
        self._give_way()
        return self.stopped

    def _give_way(self) -> None:
        """Python runs one thread at a time, so a long job naps while other pages need the processor."""
        if time.monotonic() < self._started + _HEAD_START:
            return
        for _ in range(_MOST_NAPS):
            used_by_others = time.process_time() - time.thread_time()
            is_quiet, self._used_by_others = (
                used_by_others - self._used_by_others < _QUIET,
                used_by_others,
            )
            if is_quiet:
                break
            time.sleep(_NAP)
