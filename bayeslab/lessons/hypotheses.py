"""Bayes' theorem over a handful of hypotheses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax, xlogy

from bayeslab.errors import BayesLabError, ImpossibleEvidenceError
from bayeslab.inference.queries import evidence_probability, query
from bayeslab.model.building import build_network, define
from bayeslab.model.factor import Floats, log


class MedicalTest(NamedTuple):
    """The chance of a ``positive`` result, that of being ill given one, and the share in each group."""

    positive: float
    posterior: float
    groups: dict[str, float]


class Vote(NamedTuple):
    """The chance of yes by all hypotheses, ``weighted``, and by the most probable alone, the ``best``."""

    weights: Floats
    weighted: float
    best: int
    by_best: float


def medical_test(prevalence: float, sensitivity: float, specificity: float) -> MedicalTest:
    """What a positive result means, for a test that finds the ill and clears the well so often."""
    results = [[sensitivity, 1 - sensitivity], [1 - specificity, specificity]]
    network = build_network(
        define("health", ["ill", "well"], [prevalence, 1 - prevalence]),
        define("test", ["positive", "negative"], results, given="health"),
    )
    groups = {
        f"{health}, {test}": evidence_probability(network, {"health": health, "test": test})
        for test in ("positive", "negative")
        for health in ("ill", "well")
    }
    seen = {"test": "positive"}
    return MedicalTest(
        positive=evidence_probability(network, seen),
        posterior=query(network, "health", seen)["ill"],
        groups=groups,
    )


def weigh_hypotheses(
    chances: Sequence[float], prior: Sequence[float], observations: Sequence[bool]
) -> pd.DataFrame:
    """Each hypothesis gives a success its own chance. How do they stand as observations come in?

    There is a row for each number ``seen`` and each ``chance``, with the ``prior``, the ``likelihood``
    and the ``posterior``, and flags for the most probable (``map``) and the likeliest (``ml``).
    """
    chance, weights = _checked(chances, prior)
    # The arrays below have a row for each number of observations, and a column for each hypothesis.
    seen = np.arange(len(observations) + 1)[:, np.newaxis]
    successes = np.cumsum([0, *observations])[:, np.newaxis]
    failures = seen - successes
    log_likelihood = xlogy(successes, chance) + xlogy(failures, 1 - chance)
    log_joint = log_likelihood + log(weights)
    if log_joint[-1].max() == -np.inf:
        raise ImpossibleEvidenceError(
            "No hypothesis with a prior allows these observations. Add one."
        )
    columns = {
        "seen": seen,
        "chance": chance,
        "prior": weights,
        "likelihood": np.exp(log_likelihood),
        "posterior": softmax(log_joint, axis=1),
        "map": np.isclose(log_joint, log_joint.max(axis=1, keepdims=True)),
        "ml": np.isclose(log_likelihood, log_likelihood.max(axis=1, keepdims=True)),
    }
    return pd.DataFrame(
        {name: np.broadcast_to(values, log_joint.shape).ravel() for name, values in columns.items()}
    )


def vote(chances: Sequence[float], posterior: Sequence[float]) -> Vote:
    """The Bayes optimal prediction against the MAP one, from each hypothesis's chance of yes."""
    chance, weights = _checked(chances, posterior)
    best = int(weights.argmax())
    return Vote(weights, float(weights @ chance), best, float(chance[best]))


def _checked(chances: Sequence[float], weights: Sequence[float]) -> tuple[Floats, Floats]:
    """Both as arrays, with the weights scaled to sum to 1."""
    chance = np.array(chances, float)
    weight = np.array(weights, float)
    if not ((chance >= 0) & (chance <= 1)).all():
        raise BayesLabError(f"The chances are {list(chances)}. Give numbers from 0 to 1.")
    if weight.shape != chance.shape or not ((weight >= 0).all() and 0 < weight.sum() < np.inf):
        raise BayesLabError(
            f"The weights are {list(weights)}. Give one for each hypothesis, none negative and not all 0."
        )
    return chance, weight / weight.sum()
