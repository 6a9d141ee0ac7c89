"""Proposals that look ahead to the evidence, for when it is too unlikely to be met by chance.

The first guess comes from loopy belief propagation, as in EPIS-BN (Yuan and Druzdzel 2003). It is
then adapted to weighted samples, as in AIS-BN (Cheng and Druzdzel 2000).
"""

import numpy as np

from bayeslab.inference.sampling.problem import Problem, Tables
from bayeslab.model.factor import Floats

_SWEEPS = 3
_STAGES = 4
_LEAST_CHANCE = 0.002  # whatever is possible stays in reach, which bounds the weights
_TRUST_IN_OLD_ROWS = 50  # in effective samples
_TINY = 1e-200


def guided(problem: Problem) -> Tables:
    """Each table times how well its variable's states explain the evidence below it."""
    below = _messages_from_below(problem)
    informed = set(problem.evidence.acted_on.ancestors(problem.evidence.observed))
    return {
        name: _with_least_chance(table * _scaled(below[name]), table) if name in informed else table
        for name, table in problem.tables.items()
    }


def adapted(problem: Problem, samples_per_stage: int) -> Tables:
    proposal = dict(guided(problem))
    informed = problem.evidence.acted_on.ancestors(problem.evidence.observed)
    if not informed:
        return proposal
    for _ in range(_STAGES):
        draws = problem.draw(proposal, samples_per_stage)
        if draws.log_weights.max() == -np.inf:
            continue
        weights = draws.relative_weights()
        weights *= weights.sum() / (weights**2).sum()  # they now sum to the effective size
        for name in informed:
            old = proposal[name]
            cells = problem.rows(name, draws) * old.shape[1] + draws.states[name]
            counts = np.bincount(cells, weights, old.size).reshape(old.shape)
            proposal[name] = _with_least_chance(
                counts + _TRUST_IN_OLD_ROWS * old, problem.tables[name]
            )
    return proposal


def _with_least_chance(proposal: Floats, table: Floats) -> Floats:
    """The proposal's rows as chances, none too small where the table allows that state."""
    rows = proposal / proposal.sum(axis=1, keepdims=True).clip(1e-300)
    return np.where(table > 0, rows.clip(_LEAST_CHANCE), 0)


def _scaled(logs: Floats) -> Floats:
    return np.exp(logs - logs.max())


def _messages_from_below(problem: Problem) -> dict[str, Floats]:
    """Pearl's lambda for each variable, in logarithms."""
    nodes = problem.nodes
    above = {name: np.zeros(node.variable.size) for name, node in nodes.items()}
    below = {name: logs.copy() for name, logs in above.items()}
    sent = {
        (name, parent): above[parent] for name, node in nodes.items() for parent in node.parents
    }

    def message(name: str, to: str) -> Floats:
        """From a variable's table to a member of its family, given what all the others believe."""
        node = nodes[name]
        beliefs = [above[parent] + below[parent] - sent[name, parent] for parent in node.parents]
        beliefs.append(below[name])
        product = problem.tables[name].reshape(node.table.shape)
        for axis in reversed(range(len(beliefs))):
            if node.family[axis] != to:
                product = product.swapaxes(axis, -1) @ _scaled(beliefs[axis])
        return np.log((product / max(product.max(), 1e-300)).clip(_TINY))

    for _ in range(_SWEEPS):
        for name in nodes:
            above[name] = message(name, name)
        for name, node in reversed(nodes.items()):
            for parent in node.parents:
                news = message(name, parent)
                below[parent] += news - sent[name, parent]
                sent[name, parent] = news
    return below
