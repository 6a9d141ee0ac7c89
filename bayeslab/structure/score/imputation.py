"""Fill blank cells, so that a score compares every set of parents on the same rows."""

import numpy as np

from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK
from bayeslab.model.factor import Floats, Integers
from bayeslab.model.graph import Graph

_SWEEPS = 3


def impute(data: Dataset, graph: Graph, seed: int) -> Dataset:
    """Draw each blank given the rest of its row, from the graph fitted to the available cells.

    With no arcs, each comes from its own column's frequencies, which can invent no dependence.
    """
    random = np.random.default_rng(seed)
    families = [(*sorted(graph.parents(name)), name) for name in data.variables]
    logs = {}
    for family in families:
        counts = data.counts(family) + 0.5
        logs[family] = np.log(counts / counts.sum(axis=-1, keepdims=True))

    filled = data.with_codes(data.codes.copy())
    blanks = {name: np.flatnonzero(data.column(name) == BLANK) for name in data.variables}
    blanks = {name: rows for name, rows in blanks.items() if len(rows)}
    for name, rows in blanks.items():
        frequencies = np.log(data.counts([name]) + 0.5)
        filled.column(name)[rows] = _draw(np.tile(frequencies, (len(rows), 1)), random)
    for _ in range(_SWEEPS if graph.arcs else 0):
        for name, rows in blanks.items():
            belief = np.zeros((len(rows), data.sizes[name]))
            for family in (family for family in families if name in family):
                others = tuple(filled.column(other)[rows] for other in family if other != name)
                belief += np.moveaxis(logs[family], family.index(name), -1)[others]
            filled.column(name)[rows] = _draw(belief, random)
    return filled


def _draw(logs: Floats, random: np.random.Generator) -> Integers:
    """A state for each row, by the Gumbel-max trick."""
    return (logs + random.gumbel(size=logs.shape)).argmax(axis=1)
