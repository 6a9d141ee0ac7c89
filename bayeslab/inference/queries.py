"""The questions that a network answers.

``given`` maps variables to what was seen: a state, or a number for a binned variable. ``None`` and
NaN mean unobserved. ``likelihood`` gives, for each state, the chance of an uncertain observation if
that state were true. ``do`` sets variables from outside, whatever their causes.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from bayeslab.errors import TooLargeError, choose, warn, whole_number
from bayeslab.inference.estimates import Estimate, by_state, exact_estimate
from bayeslab.inference.evidence import Evidence, Given, Likelihoods
from bayeslab.inference.exact import elimination
from bayeslab.inference.exact.junction_tree import junction_tree
from bayeslab.inference.sampling import importance
from bayeslab.inference.sampling.gibbs import gibbs
from bayeslab.inference.sampling.problem import Problem
from bayeslab.model.factor import Factor, Floats
from bayeslab.model.network import Network

SAMPLERS: dict[str, Callable[[Problem, int], list[Estimate]]] = {
    "rejection": importance.rejection,
    "likelihood_weighting": importance.likelihood_weighting,
    "gibbs": gibbs,
    "adaptive": importance.adaptive,
}
_MAX_SAMPLE_BYTES = 2**31


@dataclass(frozen=True)
class JointState:
    states: dict[str, str]
    probability: float


@dataclass(frozen=True, eq=False)
class EliminationStep:
    """The ``factors`` that mention a ``variable`` are multiplied, and it is summed out."""

    variable: str
    factors: tuple[pd.Series, ...]
    result: pd.Series


class Marginals(Mapping[str, pd.Series]):
    """Every variable's posterior. All are computed; each is wrapped in a Series when looked up."""

    def __init__(self, network: Network, values: Floats, spans: Mapping[str, slice]) -> None:
        self._network, self._values, self._spans = network, values, spans

    def array(self, name: str) -> Floats:
        """A posterior without its labels."""
        return self._values[self._spans[name]]

    def __getitem__(self, name: str) -> pd.Series:
        return by_state(self._network.nodes[name].variable, self.array(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {self[name].round(4).to_dict()}" for name in self)


def query(
    network: Network,
    variable: str,
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
    method: str = "exact",
    n_samples: int = 10_000,
    seed: int = 0,
) -> pd.Series:
    """A variable's posterior, indexed by state. ``estimate`` gives its errors too."""
    answer = estimate(
        network,
        variable,
        given,
        likelihood=likelihood,
        do=do,
        method=method,
        n_samples=n_samples,
        seed=seed,
    )
    for doubt in answer.warnings:
        warn(doubt)
    return answer.posterior


def estimate(
    network: Network,
    variable: str,
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
    method: str = "likelihood_weighting",
    n_samples: int = 10_000,
    seed: int = 0,
) -> Estimate:
    """A variable's posterior with its errors, effective sample size, path and warnings."""
    options: dict[str, Any] = {"method": method, "n_samples": n_samples, "seed": seed}
    return estimates(network, [variable], given, likelihood=likelihood, do=do, **options)[variable]


def estimates(
    network: Network,
    variables: Sequence[str],
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
    method: str = "likelihood_weighting",
    n_samples: int = 10_000,
    seed: int = 0,
) -> dict[str, Estimate]:
    """As ``estimate``, for several variables from the same samples."""
    sampler = choose("inference method", method, {"exact": None, **SAMPLERS})
    evidence = Evidence.on(network, given, likelihood, do)
    names = [network.node(name).name for name in dict.fromkeys(variables)]
    n_samples = _sample_size("n_samples", n_samples, len(names))
    if sampler and names:
        problem = Problem(evidence, names, whole_number("seed", seed, least=0))
        return dict(zip(names, sampler(problem, n_samples), strict=True))
    return {
        name: exact_estimate(network.nodes[name].variable, elimination.posterior(evidence, [name]))
        for name in names
    }


def marginals(
    network: Network, given: Given = None, *, likelihood: Likelihoods = None, do: Given = None
) -> Marginals:
    """The exact posterior of every variable: a mapping from name to Series."""
    evidence = Evidence.on(network, given, likelihood, do)
    tree = junction_tree(network)
    return Marginals(network, tree.marginals(evidence), tree.spans)


def most_probable(
    network: Network,
    variables: Sequence[str],
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
) -> JointState:
    """The most probable combination of these variables' states, with all others summed out.

    It can differ from taking each variable's own most probable state.
    """
    return k_most_probable(network, variables, 1, given, likelihood=likelihood, do=do)[0]


def k_most_probable(
    network: Network,
    variables: Sequence[str],
    k: int,
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
) -> list[JointState]:
    """The ``k`` most probable combinations, the best first; fewer if fewer are possible."""
    evidence = Evidence.on(network, given, likelihood, do)
    states = {name: network.nodes[name].variable.states for name in network.require(variables)}
    found = islice(elimination.best_states(evidence, list(states)), whole_number("k", k, least=1))
    return [JointState({name: states[name][best[name]] for name in states}, p) for best, p in found]


def evidence_probability(
    network: Network,
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
    log: bool = False,
) -> float:
    """The probability of the findings, times the likelihoods; 0 if they are impossible.

    With hundreds of findings it is too small for a float, so ask for its natural ``log``.
    """
    value = elimination.log_probability(Evidence.on(network, given, likelihood, do))
    return value if log else math.exp(value)


def elimination_steps(
    network: Network,
    variable: str,
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
) -> list[EliminationStep]:
    """How variable elimination reaches a variable's posterior, one summed-out variable at a time."""
    evidence = Evidence.on(network, given, likelihood, do)
    states = network.states

    def labelled(factor: Factor) -> pd.Series:
        levels = [states[name] for name in factor.names]
        index = pd.MultiIndex.from_product(levels, names=factor.names) if levels else None
        return pd.Series(np.exp(factor.logs).ravel(), index)

    return [
        EliminationStep(step.name, tuple(map(labelled, step.used)), labelled(step.result))
        for step in elimination.sum_out_all_but(evidence, [network.node(variable).name])[1]
    ]


def sample(network: Network, n: int, *, seed: int = 0) -> pd.DataFrame:
    """Draw ``n`` rows of state names. The columns are categorical, and know every state."""
    problem = Problem(Evidence.on(network), network.order, whole_number("seed", seed, least=0))
    drawn = problem.draw(problem.priors, _sample_size("n", n, len(network.nodes))).states
    return pd.DataFrame(
        {name: pd.Categorical.from_codes(drawn[name], own) for name, own in network.states.items()}
    )


def _sample_size(argument: str, n: int, n_variables: int) -> int:
    size = whole_number(argument, n, least=1) * (3 * n_variables + 32)
    if size > _MAX_SAMPLE_BYTES:
        raise TooLargeError(
            f"{argument} is {n:,}, which would take {size // 2**20:,} MB. Ask for at most "
            f"{_MAX_SAMPLE_BYTES * n // size:,} at a time.",
            size,
        )
    return int(n)
