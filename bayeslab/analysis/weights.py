"""How much each finding counts for a target, to the network and to naive Bayes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from bayeslab.classifiers.naive_networks import naive_bayes_for
from bayeslab.data.dataset import Dataset
from bayeslab.data.encoding import in_states_of
from bayeslab.inference.evidence import Evidence, Given, Likelihoods
from bayeslab.inference.exact import elimination
from bayeslab.model.network import Network

_NOTICEABLE = 0.15  # in log-odds: about four points, at even odds
_NEAR_CERTAIN = 1e-9

Pattern = Literal["same", "counted twice", "only together", "reversed", "not a cause"]


@dataclass(frozen=True)
class FindingWeight:
    """The change in the natural log-odds of the target's state when this finding alone is left out.

    ``pattern`` says how the two weights differ, and ``partner`` is the other finding most to blame.
    Odds are held within a billion to one, so that a finding that settles the matter has a number.
    """

    name: str
    network: float
    naive_bayes: float
    pattern: Pattern
    partner: str | None = None


def finding_weights(
    network: Network,
    target: str,
    state: object,
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
    data: pd.DataFrame | Dataset | None = None,
) -> list[FindingWeight]:
    """The weightiest first. ``data`` is as in ``compare_posteriors``."""
    evidence = Evidence.on(network, given, likelihood, do)
    position = network.node(target, "target").variable.index(state)
    evidence = evidence.without([target])
    data = in_states_of(network, data, [target, *evidence.as_seen().observed])
    naive = naive_bayes_for(evidence.as_seen(), target, data)
    names = naive.observed

    def log_odds(known: Evidence, only: Collection[str]) -> float:
        rest = known.without(set(names) - set(only), interventions_too=True)
        chance = elimination.posterior(rest, [target])[position]
        chance = np.clip(chance, _NEAR_CERTAIN, 1 - _NEAR_CERTAIN)
        return float(np.log(chance / (1 - chance)))

    def weight(known: Evidence, name: str, beside: Collection[str]) -> float:
        return log_odds(known, {*beside, name}) - log_odds(known, set(beside) - {name})

    def partner_of(name: str, network_weight: float) -> str:
        """The one other finding beside which it weighs most nearly as it does beside them all."""
        others = [other for other in names if other != name]
        return min(others, key=lambda other: abs(weight(evidence, name, [other]) - network_weight))

    weights = []
    for name in names:
        network_weight = weight(evidence, name, beside=names)
        naive_weight = weight(naive, name, beside=names)
        # With three states or more, the other findings change even naive Bayes's weight: they decide
        # which rival the state is weighed against. That part is no difference between the models.
        from_rivals = naive_weight - weight(naive, name, beside=())
        weight_alone = weight(evidence, name, beside=()) + from_rivals
        acted = name in evidence.interventions
        pattern = _pattern(network_weight, weight_alone, naive_weight, acted)
        partner = None if pattern in ("same", "not a cause") else partner_of(name, network_weight)
        weights.append(FindingWeight(name, network_weight, naive_weight, pattern, partner))
    return sorted(weights, key=lambda w: -max(abs(w.network), abs(w.naive_bayes)))


def _pattern(network: float, alone: float, naive: float, acted: bool) -> Pattern:
    """A difference is put down to the other findings only if they change the network's own weight."""
    gap = abs(network - naive)
    if gap < max(_NOTICEABLE, 0.2 * abs(naive)):
        return "same"
    if abs(network - alone) < gap / 2:
        return "not a cause" if acted else "same"
    if network * naive < 0 and min(abs(network), abs(naive)) > _NOTICEABLE:
        return "reversed"
    return "counted twice" if abs(network) < abs(naive) else "only together"
