"""Rejection sampling, likelihood weighting and adaptive importance sampling.

All three draw each variable after its parents, and differ in the proposal that they draw from.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bayeslab.errors import BayesLabError, TooLargeError
from bayeslab.inference.estimates import Estimate, weighted_estimate
from bayeslab.inference.exact import elimination
from bayeslab.inference.sampling import proposals
from bayeslab.inference.sampling.problem import Draws, Problem
from bayeslab.model.factor import log
from bayeslab.options import Sampler

_PILOT_SAMPLES = 2000
_NEGLIGIBLE = 0.003  # a share of the posterior that a sampler may miss without comment


def rejection(problem: Problem, n_samples: int) -> list[Estimate]:
    return _estimates("rejection", problem, kept_or_rejected(problem, n_samples, problem.asked))


def kept_or_rejected(problem: Problem, n_samples: int, shown: Sequence[str]) -> Draws:
    """Keep a sample if it agrees with the findings, and with a chance set by the likelihoods."""
    states, log_weights = problem.draw(problem.priors, n_samples, shown)
    evidence = problem.evidence
    log_heaviest = sum(np.log(evidence.weights(name).max() or 1) for name in evidence.observed)
    kept = log(problem.random.random(n_samples)) < log_weights - log_heaviest
    return Draws(states, np.where(kept, 0.0, -np.inf))


def likelihood_weighting(problem: Problem, n_samples: int) -> list[Estimate]:
    """Fix the findings, and weight each sample by how likely it made them."""
    draws = problem.draw(problem.tables, n_samples, problem.asked)
    require_agreement(problem, draws)
    missed = _share_out_of_reach(problem, draws)
    doubt = (
        f"About {missed:.1%} of the posterior lies in cases too rare for these samples to have met, "
        "so the estimate may be far off. Use adaptive sampling, or take more samples."
    )
    estimates = []
    for estimate in _estimates("likelihood_weighting", problem, draws):
        is_doubtful = missed > max(_NEGLIGIBLE, estimate.standard_error.max())
        estimates.append(estimate.doubting(doubt) if is_doubtful else estimate)
    return estimates


def adaptive(problem: Problem, n_samples: int) -> list[Estimate]:
    """Learn a proposal first, then hold it fixed, so that the estimate is an ordinary one."""
    proposal = proposals.adapted(problem, samples_per_stage=min(5000, max(500, n_samples // 5)))
    return _estimates("adaptive", problem, problem.draw(proposal, n_samples, problem.asked))


def pilot_sample(problem: Problem) -> Draws:
    """A few samples that look ahead to the evidence, with which another sampler can check itself."""
    return problem.draw(proposals.guided(problem), _PILOT_SAMPLES)


def require_agreement(problem: Problem, draws: Draws) -> None:
    if draws.log_weights.max() > -np.inf:
        return
    verdict = "may be impossible"
    with suppress(TooLargeError):
        if elimination.log_probability(problem.evidence) == -np.inf:
            raise elimination.impossible(problem.evidence)
        verdict = "is possible but unlikely"
    raise BayesLabError(
        f"None of {len(draws.log_weights):,} samples agreed with the evidence, which {verdict}. "
        "Take more samples, or use the adaptive or the exact method."
    )


def _estimates(method: Sampler, problem: Problem, draws: Draws) -> list[Estimate]:
    require_agreement(problem, draws)
    weights = draws.relative_weights()
    return [
        weighted_estimate(method, problem.nodes[name].variable, draws.states[name], weights)
        for name in problem.asked
    ]


def _share_out_of_reach(problem: Problem, draws: Draws) -> float:
    """The posterior share of the cases whose weight is above any that was drawn.

    The weights drawn cannot show this: if a rare cause was never met, they look perfectly even.
    """
    chances = {name: log(problem.tables[name].sum(axis=1)) for name in problem.evidence.observed}
    heaviest = draws.log_weights.max() + 1e-9
    if sum(logs.max() for logs in chances.values()) <= heaviest:
        return 0.0
    pilot = pilot_sample(problem)
    if pilot.log_weights.max() == -np.inf:
        return 0.0
    would_weigh = sum(logs[problem.rows(name, pilot)] for name, logs in chances.items())
    weights = pilot.relative_weights()
    return float(weights[would_weigh > heaviest].sum() / weights.sum())
