"""Fill blank cells, so that a score compares every set of parents on the same rows."""

import numpy as np

from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK
from bayeslab.model.factor import Floats, Integers
from bayeslab.model.graph import Graph

Family = tuple[str, ...]  # a variable's parents, then the variable

_SWEEPS = 3


def impute(data: Dataset, graph: Graph, seed: int) -> Dataset:
    """Draw each blank given the rest of its row, from the graph fitted to the available cells.

    With no arcs, each comes from its own column's frequencies, which can invent no dependence.
    """
    random = np.random.default_rng(seed)
    filled = data.with_codes(data.codes.copy())
    for name, rows in _blank_rows(data).items():
        log_frequencies = np.log(data.counts([name]) + 0.5)
        filled.column(name)[rows] = _draw(np.tile(log_frequencies, (len(rows), 1)), random)
    return draw_again(data, filled, _log_tables(data, graph), random) if graph.arcs else filled


def draw_again(
    data: Dataset, filled: Dataset, log_tables: dict[Family, Floats], random: np.random.Generator
) -> Dataset:
    """Draw the blanks of ``data`` from these tables, starting where ``filled`` has them."""
    filled = data.with_codes(filled.codes.copy())
    blanks = _blank_rows(data)
    for _ in range(_SWEEPS):  # of Gibbs sampling
        for name, rows in blanks.items():
            filled.column(name)[rows] = _draw(_log_beliefs(filled, log_tables, name, rows), random)
    return filled


def _blank_rows(data: Dataset) -> dict[str, Integers]:
    blanks = {name: np.flatnonzero(data.column(name) == BLANK) for name in data.variables}
    return {name: rows for name, rows in blanks.items() if len(rows)}


def _log_tables(data: Dataset, graph: Graph) -> dict[Family, Floats]:
    tables = {}
    for name in data.variables:
        family = (*sorted(graph.parents(name)), name)
        counts = data.counts(family) + 0.5
        tables[family] = np.log(counts / counts.sum(axis=-1, keepdims=True))
    return tables


def _log_beliefs(
    filled: Dataset, log_tables: dict[Family, Floats], name: str, rows: Integers
) -> Floats:
    """For each of these rows, how well each state of a variable fits the rest of the row."""
    beliefs = np.zeros((len(rows), filled.sizes[name]))
    for family, table in log_tables.items():
        if name in family:
            others = tuple(filled.column(other)[rows] for other in family if other != name)
            beliefs += np.moveaxis(table, family.index(name), -1)[others]
    return beliefs


def _draw(logs: Floats, random: np.random.Generator) -> Integers:
    """A state for each row, by the Gumbel-max trick."""
    return (logs + random.gumbel(size=logs.shape)).argmax(axis=1)
