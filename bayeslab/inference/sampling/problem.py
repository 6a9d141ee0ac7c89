"""The part of a network that a question needs, laid out for the samplers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayeslab.inference.evidence import Evidence
from bayeslab.inference.sampling import kernels
from bayeslab.model.factor import Floats, Integers, log

Tables = Mapping[str, Floats]  # for each variable, a row for each configuration of its parents


class Draws(NamedTuple):
    states: dict[str, Integers]
    log_weights: Floats


class Problem:
    """``tables`` are the network's, each times what was observed of its variable.

    So their product is the posterior, but for a constant.
    """

    def __init__(self, evidence: Evidence, asked: Sequence[str], seed: int) -> None:
        network = evidence.acted_on
        self.evidence, self.asked = evidence, asked
        self.random = np.random.default_rng(seed)
        self.nodes = {n: network.nodes[n] for n in network.ancestors([*asked, *evidence.observed])}
        self.priors = {
            n: node.table.reshape(-1, node.variable.size) for n, node in self.nodes.items()
        }
        self.tables = self.priors | {
            n: self.priors[n] * evidence.weights(n) for n in evidence.observed
        }
        self._positions = {name: i for i, name in enumerate(self.nodes)}
        cells = np.array([table.size for table in self.tables.values()])
        n_parents = np.array([len(node.parents) for node in self.nodes.values()])
        sizes, ends = [table.shape[1] for table in self.tables.values()], n_parents.cumsum()
        self.layout = np.column_stack(
            [sizes, cells.cumsum() - cells, ends - n_parents, ends]
        ).astype(np.int64)
        self._parents = self.positions([p for node in self.nodes.values() for p in node.parents])

    def positions(self, names: Sequence[str]) -> Integers:
        return np.array([self._positions[name] for name in names], np.int64)

    def seed(self) -> np.uint64:
        return self.random.integers(2**64, dtype=np.uint64)

    def draw(self, proposal: Tables, n: int, keep: Sequence[str] | None = None) -> Draws:
        """Draw each variable after its parents, in proportion to the rows of the proposal.

        A sample's weight is its chance under ``tables`` over its chance of being drawn.
        """
        keep = list(self.nodes) if keep is None else keep
        bounds, ratios = [], []
        for name, table in self.tables.items():
            running = proposal[name].cumsum(axis=1)
            totals = np.where(running[:, -1:] > 0, running[:, -1:], 1)
            bounds.append((running / totals).ravel())
            ratio = np.divide(
                table * totals, proposal[name], out=np.zeros_like(table), where=proposal[name] > 0
            )
            ratios.append(log(ratio).ravel())
        weighted = [
            proposal[name] is not prior or self.tables[name] is not prior
            for name, prior in self.priors.items()
        ]
        states, log_weights = np.empty((len(keep), n), np.uint16), np.zeros(n)
        kernels.draw_forward(
            self.layout,
            self._parents,
            np.concatenate(bounds),
            np.concatenate(ratios),
            np.array(weighted, np.int64),
            self.positions(keep),
            self.seed(),
            states,
            log_weights,
        )
        return Draws(dict(zip(keep, states, strict=True)), log_weights)

    def rows(self, name: str, draws: Draws) -> Integers:
        """For each sample, the row of a variable's table that it uses."""
        node, rows = self.nodes[name], np.zeros(len(draws.log_weights), np.intp)
        for parent, size in zip(node.parents, node.table.shape, strict=False):
            rows = rows * size + draws.states[parent]
        return rows
