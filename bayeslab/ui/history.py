"""Undo and redo for the Build page."""

from collections import deque
from typing import NamedTuple

from bayeslab.model.network import Network
from bayeslab.project.pages import BuildPage

_STEPS = 100


class Step(NamedTuple):
    network: Network | None
    selected: str | None


class History:
    def __init__(self) -> None:
        self.earlier: deque[Step] = deque(maxlen=_STEPS)
        self.later: deque[Step] = deque()

    def change(self, drawing: BuildPage, network: Network | None) -> None:
        self.earlier.append(Step(drawing.network, drawing.selected))
        self.later.clear()
        drawing.network = network

    def undo(self, drawing: BuildPage) -> None:
        _move(drawing, self.earlier, self.later)

    def redo(self, drawing: BuildPage) -> None:
        _move(drawing, self.later, self.earlier)


def _move(drawing: BuildPage, source: deque[Step], sink: deque[Step]) -> None:
    if source:
        sink.append(Step(drawing.network, drawing.selected))
        drawing.network, drawing.selected = source.pop()
