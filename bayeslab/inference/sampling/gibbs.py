"""Gibbs sampling: redraw one variable at a time, given all the others, in several chains."""

import math

import numpy as np

from bayeslab.errors import listing
from bayeslab.inference.estimates import Estimate, chain_estimate, weighted_estimate
from bayeslab.inference.sampling import kernels
from bayeslab.inference.sampling.importance import pilot_sample, require_agreement
from bayeslab.inference.sampling.problem import Draws, Problem
from bayeslab.model.factor import Floats, Integers
from bayeslab.model.separation import reachable

CHAINS = 20
_THINNINGS = (1, 8, 64)  # slow chains are run again, keeping only every so many sweeps
_MAX_UPDATES = 3 * 10**7
_MAX_R_HAT = 1.05
_IN_DOUBT = 0.0005


def gibbs(problem: Problem, n_samples: int) -> list[Estimate]:
    # A small weighted sample gives the chains their starts, and their answers a second opinion.
    pilot = pilot_sample(problem)
    require_agreement(problem, pilot)
    weights = pilot.relative_weights()
    picks = problem.random.choice(len(weights), CHAINS, p=weights / weights.sum())
    starts = np.array([states[picks] for states in pilot.states.values()], np.int64).T
    second_opinions = [
        weighted_estimate("adaptive", problem.nodes[name].variable, pilot.states[name], weights)
        for name in problem.asked
    ]
    length = max(2, math.ceil(n_samples / CHAINS))

    for thinning in _THINNINGS:
        draws, moves = _run_chains(problem, starts, length, thinning)
        frozen = _frozen(problem, moves, pilot, weights)
        estimates = [
            _checked(problem, name, chains, second_opinion, frozen)
            for name, chains, second_opinion in zip(
                problem.asked, draws, second_opinions, strict=True
            )
        ]
        is_trusted = not any(estimate.warnings for estimate in estimates)
        updates_of_next_run = 8 * thinning * n_samples * len(problem.nodes)
        if is_trusted or updates_of_next_run > _MAX_UPDATES:
            break
    return estimates


def _run_chains(
    problem: Problem, starts: Integers, length: int, thinning: int
) -> tuple[Integers, Integers]:
    """Draws with the axes (asked variable, chain, step). A tenth more are made first, and dropped.

    Returns each variable's number of moves too.
    """
    uses, first_use = _uses(problem)
    cells = np.concatenate([table.ravel() / table.max() for table in problem.tables.values()])
    keep = problem.positions(problem.asked)
    draws = np.empty((CHAINS, len(keep), length + length // 10), np.uint16)
    moves = np.zeros(len(problem.nodes), np.int64)
    for start, chain in zip(starts, draws, strict=True):
        kernels.run_chain(
            problem.layout,
            cells,
            uses,
            first_use,
            start.copy(),
            keep,
            thinning,
            problem.seed(),
            chain,
            moves,
        )
    return draws[:, :, -length:].swapaxes(0, 1), moves


def _uses(problem: Problem) -> tuple[Integers, Integers]:
    """Each variable's tables with its stride in them, end to end; and where each one's start."""
    by_variable: dict[str, list[tuple[int, int]]] = {name: [] for name in problem.nodes}
    for table, node in enumerate(problem.nodes.values()):
        for axis, member in enumerate(node.family):
            stride = math.prod(node.table.shape[axis + 1 :])
            by_variable[member].append((table, stride))
    flat = np.array([use for uses in by_variable.values() for use in uses], np.int64)
    return flat, np.cumsum([0, *map(len, by_variable.values())], dtype=np.int64)


def _frozen(problem: Problem, moves: Integers, pilot: Draws, weights: Floats) -> list[str]:
    """The variables that a deterministic table keeps from ever moving, though they are in doubt."""
    frozen = []
    for (name, node), n_moves in zip(problem.nodes.items(), moves, strict=True):
        if n_moves == 0 and node.parents and (node.table == 1).any():
            weight_of_likeliest = np.bincount(pilot.states[name], weights).max()
            if weight_of_likeliest < (1 - _IN_DOUBT) * weights.sum():
                frozen.append(name)
    return frozen


def _checked(
    problem: Problem, name: str, chains: Integers, second_opinion: Estimate, frozen: list[str]
) -> Estimate:
    """Chains can agree and all be stuck, so they must agree with the pilot sample too."""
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
