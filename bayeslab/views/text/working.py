"""What became of a sample, and what the samples say so far."""

import pandas as pd

from bayeslab.inference.evidence import Evidence


def fate_of_last_sample(
    evidence: Evidence, samples: pd.DataFrame, weights: pd.Series, is_weighted: bool
) -> str:
    drawn = {name: int(samples[name].cat.codes.iloc[-1]) for name in samples}
    weight = weights.iloc[-1]
    if not evidence.observed:
        return "counts in full, as there is no evidence."
    if is_weighted:
        terms = " × ".join(
            f"{_chance_of_finding(evidence, name, drawn):.4g} for {name}"
            for name in evidence.observed
        )
        return f"is made to agree with the evidence, and weighs how likely that was: {terms} = {weight:.4g}."
    if weight:
        return "agrees with the evidence, and is kept."
    for name in samples:
        if not evidence.weights(name)[drawn[name]]:
            return f"is rejected: it drew {name} = {samples[name].iloc[-1]}, against the evidence."
    return "is rejected by lot, with the chance that the likelihoods set."


def estimate_so_far(drawn: pd.Series, state: str, weights: pd.Series, is_weighted: bool) -> str:
    total = weights.sum()
    if not total:
        return "No sample counts yet, so there is no estimate."
    hits = weights[drawn == state].sum()
    share = f"{drawn.name} = {state}: {hits / total:.1%}."
    if is_weighted:
        return f"Of a weight of {total:.4g} in all, {hits:.4g} is on {share}"
    return f"Of the {total:,.0f} kept, {hits:,.0f} show {share}"


def _chance_of_finding(evidence: Evidence, name: str, drawn: dict[str, int]) -> float:
    node = evidence.acted_on.nodes[name]
    row = node.table[tuple(drawn[parent] for parent in node.parents)]
    return float(row @ evidence.weights(name))
