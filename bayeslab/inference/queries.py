"""The questions that a network answers.

``given`` maps variables to what was seen: a state, or a number for a binned variable. ``None`` and
NaN mean unobserved. ``likelihood`` gives, for each state, the chance of an uncertain observation if
that state were true. ``do`` sets variables from outside, whatever their causes.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayeslab.errors import BayesLabError, TooLargeError, choose, warn, whole_number
from bayeslab.inference import elimination
from bayeslab.inference.estimates import Estimate, by_state, exact_estimate, weighted_estimate
from bayeslab.inference.evidence import Evidence, Given, Likelihoods
from bayeslab.inference.junction_tree import junction_tree
from bayeslab.inference.sampling import weighted_draws
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network

MAX_SAMPLED_CELLS = 2 * 10**9


@dataclass(frozen=True)
class JointState:
    states: dict[str, str]
    probability: float


class Marginals(Mapping[str, pd.Series]):
    """Every variable's posterior. All are computed; each is wrapped in a Series when looked up."""

    def __init__(self, network: Network, values: Floats, spans: Mapping[str, slice]) -> None:
        self._network, self._values, self._spans = network, values, spans

    def array(self, name: str) -> Floats:
        """A posterior without its labels."""
        return self._values[self._spans[name]]

    def __getitem__(self, name: str) -> pd.Series:
        return by_state(self._network.nodes[name].variable, self.array(name).copy())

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
    """A variable's posterior with its standard errors, intervals and effective sample size."""
    answer = choose("inference method", method, METHODS)
    evidence = Evidence.on(network, given, likelihood, do)
    name = network.node(variable).name
    return answer(evidence, name, _sample_size(network, "n_samples", n_samples), _random(seed))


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
    evidence = Evidence.on(network, given, likelihood, do)
    states = {name: network.nodes[name].variable.states for name in network.require(variables)}
    best, probability = elimination.best_states(evidence, list(states))
    return JointState({name: states[name][best[name]] for name in states}, probability)


def sample(network: Network, n: int, *, seed: int = 0) -> pd.DataFrame:
    """Draw ``n`` rows of state names. The columns are categorical, and know every state."""
    evidence = Evidence.on(network)
    draws, _ = weighted_draws(evidence, network.order, _sample_size(network, "n", n), _random(seed))
    return pd.DataFrame(
        {
            name: pd.Categorical.from_codes(draws[name], states)
            for name, states in network.states.items()
        }
    )


def _exact(evidence: Evidence, name: str, *_: object) -> Estimate:
    variable = evidence.network.nodes[name].variable
    return exact_estimate(variable, elimination.posterior(evidence, [name]))


def _likelihood_weighting(
    evidence: Evidence, name: str, n_samples: int, random: np.random.Generator
) -> Estimate:
    draws, log_weights = weighted_draws(evidence, [name], n_samples, random)
    if log_weights.max() == -math.inf:
        if elimination.log_probability(evidence) == -math.inf:
            raise elimination.impossible(evidence)
        raise BayesLabError(
            f"None of the {n_samples:,} samples agreed with the evidence, which is possible but "
            "very unlikely. Take more samples, or use method='exact'."
        )
    variable = evidence.network.nodes[name].variable
    return weighted_estimate("likelihood_weighting", variable, draws[name], log_weights)


METHODS: dict[str, Callable[[Evidence, str, int, np.random.Generator], Estimate]] = {
    "exact": _exact,
    "likelihood_weighting": _likelihood_weighting,
}


def _sample_size(network: Network, argument: str, n: int) -> int:
    cells = whole_number(argument, n, least=1) * (len(network.nodes) + 32)  # 32 bytes of scratch
    if cells > MAX_SAMPLED_CELLS:
        raise TooLargeError(
            f"{argument} is {n:,}, which would take {cells // 2**20:,} MB. Ask for at most "
            f"{MAX_SAMPLED_CELLS * n // cells:,} at a time.",
            cells,
        )
    return int(n)


def _random(seed: int) -> np.random.Generator:
    return np.random.default_rng(whole_number("seed", seed, least=0))
