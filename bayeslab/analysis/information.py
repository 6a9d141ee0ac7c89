"""What the evidence can reach, and what is worth observing next."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from bayeslab.inference.evidence import Evidence, Given, Likelihoods
from bayeslab.inference.exact.junction_tree import junction_tree
from bayeslab.model.graph import Arc
from bayeslab.model.network import Network
from bayeslab.model.separation import reachable


def information_gains(
    network: Network,
    targets: Sequence[str],
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
) -> pd.DataFrame:
    """The bits that observing each other variable is expected to tell about each target.

    That is their mutual information given the evidence. The rows are sorted by their sum.
    """
    evidence = Evidence.on(network, given, likelihood, do)
    names = network.require(targets, "target")
    tree = junction_tree(network)
    before = tree.marginals(evidence)
    starts = [span.start for span in tree.spans.values()]
    gains = {}
    for target in names:
        # Mutual information is symmetric, so observing the target gives it for every variable.
        nats_by_state = np.zeros_like(before)
        for state, chance in enumerate(before[tree.spans[target]]):
            if 1e-12 < chance < 1:
                supposed = replace(evidence, findings={**evidence.findings, target: state})
                nats_by_state += chance * rel_entr(tree.marginals(supposed), before.clip(1e-300))
        nats_by_variable = np.add.reduceat(nats_by_state, starts).clip(0)
        gains[target] = nats_by_variable / np.log(2)
    table = pd.DataFrame(gains, list(tree.spans)).drop([*names, *evidence.fixed])
    totals = table.sum(axis=1).round(12)  # so that rounding errors break no ties
    return table.loc[totals.sort_values(ascending=False, kind="stable").index]


def within_reach(
    network: Network, given: Given = None, *, likelihood: Likelihoods = None, do: Given = None
) -> set[str]:
    """The variables whose beliefs this evidence can move at all, by d-separation."""
    evidence = Evidence.on(network, given, likelihood, do)
    return reachable(evidence.acted_on, [*evidence.observed, *evidence.interventions])


def can_tell_about(
    network: Network,
    variable: str,
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
) -> set[str]:
    """The variables that are d-connected to this one, given the rest of the evidence."""
    name = network.node(variable).name
    evidence = Evidence.on(network, given, likelihood, do).without([name], interventions_too=True)
    return reachable(evidence.acted_on, [name], evidence.fixed, evidence.likelihoods) - {name}


def undecided_directions(network: Network, do: Given) -> list[Arc]:
    """The arcs that an intervention's effect rests on, and that were directed by choice.

    Only those at an acted-on variable matter: they decide which of its arcs are cut.
    """
    acted = Evidence.on(network, do=do).interventions
    return sorted((a, b) for a, b in network.chosen_arcs if a in acted or b in acted)
