"""One question, answered in several ways."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayeslab.classifiers.naive_networks import naive_bayes_for
from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK
from bayeslab.errors import BayesLabError, ImpossibleEvidenceError, choose, distinct_names
from bayeslab.inference.estimates import Estimate
from bayeslab.inference.evidence import Evidence, Given, Likelihoods
from bayeslab.inference.exact import elimination
from bayeslab.inference.queries import SAMPLERS, estimates
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network


@dataclass(frozen=True, eq=False)
class Comparison:
    """``table`` has the columns target, method, state, probability, low and high.

    The last two bound a sampler's 95% interval. ``notes`` pair a method with what makes its answer
    doubtful or missing. ``matching_rows`` counts, for each target, the rows behind the frequency.
    """

    table: pd.DataFrame
    estimates: dict[tuple[str, str], Estimate]
    matching_rows: dict[str, int]
    notes: tuple[tuple[str, str], ...]


def compare_posteriors(
    network: Network,
    targets: Sequence[str],
    given: Given = None,
    *,
    likelihood: Likelihoods = None,
    do: Given = None,
    data: Dataset | None = None,
    samplers: Sequence[str] = ("likelihood_weighting",),
    n_samples: int = 10_000,
    seed: int = 0,
) -> Comparison:
    """Each target's posterior: exact, by each sampler, by naive Bayes, and as a plain frequency.

    ``data`` is the encoded table behind the network. Without it there is no frequency, and naive
    Bayes is fitted to the network's exact marginals. Neither can tell doing from seeing.
    """
    evidence, names = (
        Evidence.on(network, given, likelihood, do),
        network.require(targets, "target"),
    )
    for sampler in (samplers := distinct_names(samplers)):
        choose("sampler", sampler, SAMPLERS)
    answers: dict[tuple[str, str], Estimate] = {}
    plain: dict[tuple[str, str], Floats] = {}
    notes, matching = [], {}
    for method in ("exact", *samplers):
        try:
            found = estimates(
                network,
                names,
                given,
                likelihood=likelihood,
                do=do,
                method=method,
                n_samples=n_samples,
                seed=seed,
            )
        except ImpossibleEvidenceError:
            raise
        except BayesLabError as error:
            notes.append((method, str(error)))
            continue
        answers |= {(name, method): answer for name, answer in found.items()}
        notes += [(method, warning) for answer in found.values() for warning in answer.warnings]

    seen = evidence.as_seen()
    for target in names:
        try:
            plain[target, "naive_bayes"] = elimination.posterior(
                naive_bayes_for(seen, target, data), [target]
            )
        except BayesLabError as error:
            notes.append(("naive_bayes", str(error)))
        if data:
            counts, matching[target] = _matching_rows(data, seen, target)
            if matching[target]:
                plain[target, "frequency"] = counts / counts.sum()

    rows = []
    for target in names:
        states = network.nodes[target].variable.states
        for method in ("exact", *samplers, "naive_bayes", "frequency"):
            answer = answers.get((target, method))
            values = answer.posterior.to_numpy() if answer else plain.get((target, method), ())
            bounds = (
                answer.interval.to_numpy()
                if answer and answer.n_samples
                else np.full((len(states), 2), np.nan)
            )
            rows += [
                (target, method, s, p, *ends)
                for s, p, ends in zip(states, values, bounds, strict=False)
            ]
    columns = ["target", "method", "state", "probability", "low", "high"]
    return Comparison(
        pd.DataFrame(rows, columns=columns), answers, matching, tuple(dict.fromkeys(notes))
    )


def _matching_rows(data: Dataset, evidence: Evidence, target: str) -> tuple[Floats, int]:
    """The target's counts among the rows that agree with the evidence, weighted by any likelihood."""
    data.require([target, *evidence.observed], "variable")
    weights = (data.column(target) != BLANK).astype(np.float64)
    for name in evidence.observed:
        weights *= np.pad(evidence.weights(name), (0, BLANK + 1))[data.column(name)]
    counts = np.bincount(data.column(target), weights, BLANK).astype(np.float64)
    return counts[: data.sizes[target]], int((weights > 0).sum())
