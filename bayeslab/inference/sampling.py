"""Forward sampling and likelihood weighting: draw each variable after its parents."""

from collections.abc import Mapping, Sequence

import numpy as np

from bayeslab.inference.evidence import Evidence
from bayeslab.model.factor import Floats, Integers, log
from bayeslab.model.network import Node

Draws = dict[str, Integers]


def weighted_draws(
    evidence: Evidence, names: Sequence[str], n_samples: int, random: np.random.Generator
) -> tuple[Draws, Floats]:
    """Draw these variables in agreement with the evidence. Returns each sample's log weight too.

    An observed variable is drawn from its table times its likelihood, which for a finding fixes it,
    and the sample is weighted by the sum of that product. Without evidence all weights are equal.
    """
    network, observed = evidence.acted_on, set(evidence.observed)
    draws: Draws = {}
    log_weights = np.zeros(n_samples)
    for name in network.ancestors([*names, *observed]):
        node = network.nodes[name]
        table = node.table.reshape(-1, node.variable.size)
        rows = _table_rows(node, draws, n_samples)
        if name in observed:
            table = table * evidence.weights(name)
            log_weights += log(table.sum(axis=1))[rows]
        draws[name] = draw_states(table, rows, random)
    return draws, log_weights


def draw_states(table: Floats, rows: Integers, random: np.random.Generator) -> Integers:
    """One state for each of ``rows``, in proportion to that row of the table."""
    bounds = table.cumsum(axis=1)
    points = random.random(len(rows)) * bounds[:, -1][rows]
    states = np.zeros(len(rows), np.min_scalar_type(table.shape[1]))
    for bound in bounds.T[:-1]:
        states += points >= bound[rows]
    return states


def _table_rows(node: Node, draws: Mapping[str, Integers], n_samples: int) -> Integers:
    rows = np.zeros(n_samples, np.intp)
    for parent, size in zip(node.parents, node.table.shape, strict=False):
        rows *= size
        rows += draws[parent]
    return rows
