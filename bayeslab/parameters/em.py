"""Expectation-maximisation: share each row's blanks out by their posterior, count, and fit again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK
from bayeslab.errors import listing, warn, whole_number
from bayeslab.inference.exact.rows import RowSolver
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node
from bayeslab.model.variable import Variable
from bayeslab.parameters.acceleration import Accelerator
from bayeslab.progress import Progress, report

Fitter = Callable[[Variable, Sequence[str], Floats], Node]  # from its parents and its counts

_MOST_ROUNDS = 500
_SETTLED = 1e-5
_STARTS = 8
_TRIAL_ROUNDS = 25


class _Run(NamedTuple):
    nodes: list[Node]
    log_evidence: Floats  # of each row
    has_settled: bool


def by_em(data: Dataset, nodes: list[Node], fitted: Fitter) -> list[Node]:
    # EM never leaves a zero, so it starts from tables without one.
    start = [replace(n, table=0.99 * n.table + 0.01 / n.variable.size) for n in nodes]
    run = _climb(data, start, fitted, _MOST_ROUNDS)
    if not run.has_settled:
        warn(f"EM had not quite settled after {_MOST_ROUNDS} rounds.")
    if n_unsolved := np.isnan(run.log_evidence).sum():
        warn(f"EM left out {n_unsolved:,} rows, whose blanks are too many to sum over.")
    return run.nodes


def with_hidden(
    data: Dataset, nodes: list[Node], fitted: Fitter, hidden: Sequence[str], seed: int
) -> list[Node]:
    """EM cannot tell states apart that start alike. So try random starts, and go on from the best."""
    alike = [name for name in hidden if not _is_told_apart(name, nodes)]
    if not alike:
        warn(
            f"{listing(hidden)} is never observed, so only the tables that you gave say what it means."
        )
        return by_em(data, nodes, fitted)
    warn(
        f"{listing(alike)} is never observed, and was learned from the variables around it. The names of "
        "its states are arbitrary: read its children's tables to see which is which."
    )
    random = np.random.default_rng(whole_number("seed", seed, least=0))
    trials = []
    for _ in range(_STARTS):
        start = [_at_random(n, random) if set(n.parents) & set(alike) else n for n in nodes]
        trials.append(_climb(data, start, fitted, _TRIAL_ROUNDS))
    best = max(trials, key=lambda run: np.nan_to_num(run.log_evidence, neginf=-700) @ data.weights)
    return by_em(data, best.nodes, fitted)


def _climb(data: Dataset, nodes: list[Node], fitted: Fitter, most_rounds: int) -> _Run:
    # With a variable that is never seen, guessing ahead could end on a saddle, its states all alike.
    is_any_hidden = any((data.column(node.name) == BLANK).all() for node in nodes)
    accelerator = Accelerator()
    for done in range(most_rounds):
        report(Progress("Fitting by EM", done))
        solver = RowSolver(Network(nodes), (), lambda v: data.column(v.name), len(data.weights))
        counts, log_evidence = solver.expected_counts(data.weights)
        refitted = [fitted(n.variable, n.parents, counts[n.name]) for n in nodes]
        moves = [np.abs(a.table - b.table).max() for a, b in zip(nodes, refitted, strict=True)]
        if max(moves) < _SETTLED:
            return _Run(refitted, log_evidence, True)
        nodes = refitted if is_any_hidden else accelerator.guess(nodes, refitted)
    return _Run(refitted, log_evidence, False)


def _is_told_apart(name: str, nodes: list[Node]) -> bool:
    children = [node for node in nodes if name in node.parents]
    return any(np.ptp(n.table, axis=n.parents.index(name)).max() > 1e-9 for n in children)


def _at_random(node: Node, random: np.random.Generator) -> Node:
    return replace(node, table=random.dirichlet(np.ones(node.variable.size), node.table.shape[:-1]))
