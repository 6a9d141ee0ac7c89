"""One question, answered in several ways."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayeslab.classifiers.naive_networks import naive_from_data, naive_from_network
from bayeslab.data.dataset import Dataset
from bayeslab.errors import BayesLabError, ImpossibleEvidenceError
from bayeslab.inference.evidence import Evidence, Given
from bayeslab.inference.queries import estimate
from bayeslab.model.network import Network


@dataclass(frozen=True, eq=False)
class Comparison:
    """``table`` has the columns target, method, state, probability, low and high.

    The last two bound a sampler's 95% interval. ``notes`` say what is doubtful or missing, and why.
    """

    table: pd.DataFrame
    notes: tuple[str, ...]


def compare_posteriors(
    network: Network,
    targets: Sequence[str],
    given: Given = None,
    *,
    data: Dataset | None = None,
    n_samples: int = 10_000,
    seed: int = 0,
) -> Comparison:
    """Each target's exact posterior, a sampled one, and naive Bayes's from the same findings.

    Naive Bayes is fitted to ``data``, the encoded table behind the network, or without it to the
    network's exact marginals.
    """
    observed = Evidence.on(network, given).observed
    findings = {name: given[name] for name in observed} if given is not None else {}
    rows, notes = [], []
    for target in network.require(targets, "target"):
        for method in ("exact", "likelihood_weighting", "naive_bayes"):
            try:
                if method == "naive_bayes":
                    naive = (
                        naive_from_data(data, target, observed)
                        if data
                        else naive_from_network(network, target)
                    )
                    answer = estimate(naive, target, findings, method="exact")
                else:
                    answer = estimate(
                        network, target, findings, method=method, n_samples=n_samples, seed=seed
                    )
            except ImpossibleEvidenceError:
                raise
            except BayesLabError as error:
                notes.append(str(error))
                continue
            notes += answer.warnings
            bounds = answer.interval.to_numpy() * (1 if answer.n_samples else np.nan)
            rows += [
                (target, method, state, probability, low, high)
                for (state, probability), (low, high) in zip(
                    answer.posterior.items(), bounds, strict=True
                )
            ]
    columns = ["target", "method", "state", "probability", "low", "high"]
    return Comparison(pd.DataFrame(rows, columns=columns), tuple(dict.fromkeys(notes)))
