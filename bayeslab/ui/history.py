"""Undo and redo for the Build page."""

from collections import deque
from dataclasses import replace

import bayeslab as bl
from bayeslab.ui.choices import Drawing

_STEPS = 100


class History:
    def __init__(self) -> None:
        self.earlier: deque[Drawing] = deque(maxlen=_STEPS)
        self.later: deque[Drawing] = deque()

    def change(self, drawing: Drawing, network: bl.Network | None) -> None:
        self.earlier.append(replace(drawing))
        self.later.clear()
        drawing.network = network

    def undo(self, drawing: Drawing) -> None:
        _step(drawing, self.earlier, self.later)

    def redo(self, drawing: Drawing) -> None:
        _step(drawing, self.later, self.earlier)


def _step(drawing: Drawing, source: deque[Drawing], sink: deque[Drawing]) -> None:
    if source:
        sink.append(replace(drawing))
        vars(drawing).update(vars(source.pop()))
