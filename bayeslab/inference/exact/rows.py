"""Exact inference for every row of a table at once. Each row's blanks are summed out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bayeslab.data.values import BLANK, Codes
from bayeslab.inference.exact import row_kernels
from bayeslab.inference.exact.planning import plan
from bayeslab.model.factor import Floats, log
from bayeslab.model.network import Network
from bayeslab.model.variable import Variable
from bayeslab.progress import Progress, report

_ROWS_BETWEEN_REPORTS = 1000


class RowPosteriors(NamedTuple):
    """A row for each row. Where ``log_evidence`` is not finite the rest means nothing.

    It is minus infinity for an impossible row, and NaN for one too large to solve.
    """

    log_evidence: Floats
    marginals: list[Floats]  # for each target
    best: Codes  # the most probable joint state: a column for each target


class RowSolver:
    """``column`` gives the codes of each variable that is not a target."""

    def __init__(
        self,
        network: Network,
        targets: Sequence[str],
        column: Callable[[Variable], Codes],
        n_rows: int,
    ) -> None:
        blank = np.full(n_rows, BLANK, np.uint8)
        columns = {
            name: blank if name in targets else column(node.variable)
            for name, node in network.nodes.items()
        }
        hidden = {name for name, codes in columns.items() if codes.max(initial=0) == BLANK}
        order = _elimination_order(network, hidden, targets)
        self._nodes = [network.nodes[name] for name in order]
        self._tables = _flat_tables(network, order, len(targets))
        self._rows = np.ascontiguousarray(np.array([columns[name] for name in order]).T)
        ordered_targets = order[self._tables.first_target :]
        self._places = [ordered_targets.index(name) for name in targets]

    def posteriors(self) -> RowPosteriors:
        """Rows that are alike are solved once."""
        # Seen as one opaque value each, rows sort far quicker than with ``axis=0``.
        whole_rows = self._rows.view(f"V{self._rows.shape[1]}").ravel()
        _, firsts, alike = np.unique(whole_rows, return_index=True, return_inverse=True)
        evidence, marginals, best = self._solve(self._rows[firsts], np.zeros(0), np.zeros(0))
        return RowPosteriors(
            evidence[alike], [marginal[alike] for marginal in marginals], best[alike]
        )

    def chances(self, rows: np.ndarray, candidates: Codes) -> Floats:
        """For some rows, the posterior of candidates that have the axes (row, candidate, target)."""
        ordered = np.ascontiguousarray(candidates[..., np.argsort(self._places)])
        work = row_kernels.buckets_for(len(self._nodes))
        return row_kernels.chances(self._tables, work, self._rows[rows], ordered)

    def expected_counts(self, weights: Floats) -> tuple[dict[str, Floats], Floats]:
        """Each family's counts, with the blanks shared out by posterior; and each row's evidence."""
        counts = np.zeros_like(self._tables.logs)
        log_evidence = self._solve(self._rows, weights, counts).log_evidence
        parts = zip(self._nodes, np.split(counts, self._tables.table_starts[1:-1]), strict=True)
        return {node.name: part.reshape(node.table.shape) for node, part in parts}, log_evidence

    def _solve(self, rows: Codes, weights: Floats, counts: Floats) -> RowPosteriors:
        sizes = self._tables.sizes[self._tables.first_target :]
        marginals = np.zeros((len(rows), sizes.sum()))
        best = np.zeros((len(rows), len(sizes)), np.uint8)
        work = row_kernels.buckets_for(len(self._nodes))
        evidence = np.empty(len(rows))
        for start in range(0, len(rows), _ROWS_BETWEEN_REPORTS):
            report(Progress("Solving rows", start, len(rows)))
            some = slice(start, start + _ROWS_BETWEEN_REPORTS)
            evidence[some] = row_kernels.posteriors(
                self._tables, work, rows[some], marginals[some], best[some], weights[some], counts
            )
        parts = np.split(marginals, sizes.cumsum()[:-1], axis=1)
        return RowPosteriors(evidence, [parts[i] for i in self._places], best[:, self._places])


def _elimination_order(network: Network, hidden: set[str], targets: Sequence[str]) -> list[str]:
    """First those that no row leaves blank, then the hidden ones, with the targets last."""
    nodes = network.nodes
    sizes = {name: node.variable.size for name, node in nodes.items()}
    scopes = {frozenset(hidden.intersection(node.family)) for node in nodes.values()}
    always_seen = [name for name in nodes if name not in hidden]
    return always_seen + [step.name for step in plan(list(scopes), sizes, last=set(targets))]


def _flat_tables(network: Network, order: Sequence[str], n_targets: int) -> row_kernels.Tables:
    number = {name: i for i, name in enumerate(order)}
    nodes = [network.nodes[name] for name in order]
    return row_kernels.Tables(
        sizes=np.array([node.variable.size for node in nodes]),
        children_first=np.array([number[name] for name in reversed(network.order)]),
        family_starts=np.cumsum([0, *(len(node.family) for node in nodes)]),
        members=np.array([number[name] for node in nodes for name in node.family]),
        table_starts=np.cumsum([0, *(node.table.size for node in nodes)]),
        logs=log(np.concatenate([node.table.ravel() for node in nodes])),
        first_target=len(order) - n_targets,
    )
