"""Anderson's acceleration (1965): from the last few rounds of EM, guess where they are heading."""

from collections import deque
from dataclasses import replace

import numpy as np

from bayeslab.model.factor import Floats
from bayeslab.model.network import Node

_ROUNDS_REMEMBERED = 8
_LEAST_SHARE = 0.1  # of a probability that a guess keeps, since EM never leaves a zero


class Accelerator:
    def __init__(self) -> None:
        self._results: deque[Floats] = deque(maxlen=_ROUNDS_REMEMBERED)
        self._moves: deque[Floats] = deque(maxlen=_ROUNDS_REMEMBERED)

    def guess(self, before: list[Node], after: list[Node]) -> list[Node]:
        """The mix of the recent results whose moves, mixed alike, come nearest to standing still."""
        result = _end_to_end(after)
        move = result - _end_to_end(before)
        if self._moves and np.linalg.norm(move) > np.linalg.norm(self._moves[-1]):
            self._results.clear()  # the last guess was a bad one
            self._moves.clear()
        self._results.append(result)
        self._moves.append(move)
        if len(self._moves) == 1:
            return after
        mix = np.linalg.lstsq(np.diff(self._moves, axis=0).T, move)[0]
        guessed = result - mix @ np.diff(self._results, axis=0)
        return _with_tables(after, np.maximum(guessed, _LEAST_SHARE * result))


def _end_to_end(nodes: list[Node]) -> Floats:
    return np.concatenate([node.table.ravel() for node in nodes])


def _with_tables(nodes: list[Node], cells: Floats) -> list[Node]:
    ends = np.cumsum([node.table.size for node in nodes])
    changed = []
    for node, part in zip(nodes, np.split(cells, ends[:-1]), strict=True):
        table = part.reshape(node.table.shape)
        changed.append(replace(node, table=table / table.sum(axis=-1, keepdims=True)))
    return changed
