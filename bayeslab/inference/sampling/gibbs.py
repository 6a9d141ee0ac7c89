"""Gibbs sampling: redraw one variable at a time, given all the others, in several chains."""

import math

import numpy as np

from bayeslab.errors import listing
from bayeslab.inference.estimates import Estimate, chain_estimate, weighted_estimate
from bayeslab.inference.sampling import kernels
from bayeslab.inference.sampling.importance import require_agreement, scout
from bayeslab.inference.sampling.problem import Draws, Problem
from bayeslab.model.factor import Floats, Integers
from bayeslab.model.separation import reachable

CHAINS = 20
_THINNINGS = (1, 8, 64)  # slow chains are run again, keeping only every so many sweeps
_MAX_UPDATES = 3 * 10**7
_MAX_R_HAT = 1.05
_IN_DOUBT = 0.0005


def gibbs(problem: Problem, n_samples: int) -> list[Estimate]:
    scouts = scout(problem)
    require_agreement(problem, scouts)
    weights = np.exp(scouts.log_weights - scouts.log_weights.max())
    picks = problem.random.choice(len(weights), CHAINS, p=weights / weights.sum())
    starts = np.array([states[picks] for states in scouts.states.values()], np.int64).T
    length = max(2, math.ceil(n_samples / CHAINS))

    for thinning in _THINNINGS:
        chains, moves = _run(problem, starts, length, thinning)
        frozen = _frozen(problem, moves, scouts, weights)
        estimates = [
            _checked(
                problem,
                name,
                own,
                weighted_estimate(
                    "adaptive", problem.nodes[name].variable, scouts.states[name], weights
                ),
                frozen,
            )
            for name, own in zip(problem.asked, chains, strict=True)
        ]
        affordable = 8 * thinning * n_samples * len(problem.nodes) <= _MAX_UPDATES
        if not (affordable and any(estimate.warnings for estimate in estimates)):
            break
    return estimates


def _run(
    problem: Problem, starts: Integers, length: int, thinning: int
) -> tuple[Integers, Integers]:
    """Draws with the axes (asked variable, chain, step). A tenth more are made first, and dropped.

    Returns each variable's number of moves too.
    """
    uses: dict[str, list[tuple[int, int]]] = {name: [] for name in problem.nodes}
    for i, node in enumerate(problem.nodes.values()):
        for axis, member in enumerate(node.family):
            uses[member].append((i, math.prod(node.table.shape[axis + 1 :])))
    flat_uses = np.array([use for own in uses.values() for use in own], np.int64)
    first_use = np.cumsum([0, *map(len, uses.values())], dtype=np.int64)
    cells = np.concatenate([table.ravel() / table.max() for table in problem.tables.values()])
    keep = problem.positions(problem.asked)
    draws = np.empty((CHAINS, len(keep), length + length // 10), np.uint16)
    moves = np.zeros(len(problem.nodes), np.int64)
    for start, chain in zip(starts, draws, strict=True):
        kernels.run_chain(
            problem.layout,
            cells,
            flat_uses,
            first_use,
            start.copy(),
            keep,
            thinning,
            problem.seed(),
            chain,
            moves,
        )
    return draws[:, :, -length:].swapaxes(0, 1), moves


def _frozen(problem: Problem, moves: Integers, scouts: Draws, weights: Floats) -> list[str]:
    """The variables that a deterministic table keeps from ever moving, though they are in doubt."""
    return [
        name
        for (name, node), moved in zip(problem.nodes.items(), moves, strict=True)
        if not moved and node.parents and (node.table == 1).any()
        if np.bincount(scouts.states[name], weights).max() < (1 - _IN_DOUBT) * weights.sum()
    ]


def _checked(
    problem: Problem, name: str, chains: Integers, second_opinion: Estimate, frozen: list[str]
) -> Estimate:
    """Chains can agree and all be stuck, so they must agree with the scouts too."""
    evidence = problem.evidence
    estimate, r_hat = chain_estimate(problem.nodes[name].variable, chains)
    connected = reachable(evidence.acted_on, [name], evidence.fixed, evidence.likelihoods)
    gap = (estimate.posterior - second_opinion.posterior).abs()
    tolerance = 4 * np.hypot(estimate.standard_error, second_opinion.standard_error) + 0.002
    if traps := [other for other in frozen if other in connected]:
        fault = f"The chains are trapped: the deterministic table of {listing(traps, 3)} never lets it change"
    elif r_hat > _MAX_R_HAT:
        fault = f"The {CHAINS} chains disagree about {name!r}, since they move too slowly"
    elif not second_opinion.warnings and (gap > tolerance).any():
        fault = f"The chains agree about {name!r}, but an independent sample contradicts them"
    else:
        return estimate
    return estimate.doubting(f"{fault}. Use adaptive sampling instead.")
