"""Rows in the order of a state's probability, each with its main reasons."""

import numpy as np
import pandas as pd
from scipy.special import logit

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.inputs import as_frame
from bayeslab.errors import choose, collected_warnings, whole_number
from bayeslab.model.factor import Floats
from bayeslab.model.variable import Variable, state_name
from bayeslab.progress import Progress, report

_REASONS = 3
_LEAST_WEIGHT = 0.05  # in log-odds
_CELLS_AT_A_TIME = 2_000_000


def rank_rows(
    model: Classifier,
    X: pd.DataFrame,
    target: str,
    state: object,
    *,
    n_explained: int | None = None,
) -> pd.DataFrame:
    """The rows' ``probability`` of one state, the highest first, under their own index.

    Each has up to three reasons: the cells without which its log-odds would move most. A reason that
    lowers the probability ends in ↓, and one that raises it in ↑. Reasons take far longer than
    predictions, so ``n_explained`` can keep them to the first rows.
    """
    X = as_frame(X)
    number = choose("target", target, {name: i for i, name in enumerate(model.targets_)})
    labels = tuple(map(state_name, model._classes[number]))
    position = Variable(target, labels).index(state)
    table = model._by_name(X)

    def chances(rows: pd.DataFrame) -> Floats:
        return model._answer(rows, decide=False)[0][number][:, position]

    probabilities = chances(table)
    order = np.argsort(-probabilities, kind="stable")
    if n_explained is not None:
        order_explained = order[: whole_number("n_explained", n_explained, least=0)]
    else:
        order_explained = order
    features = [name for name in model.features_ if name in table]
    reasons = np.full((len(table), _REASONS), "", object)
    n_at_a_time = max(1, _CELLS_AT_A_TIME // max(1, len(features)) ** 2)
    for start in range(0, len(order_explained) if features else 0, n_at_a_time):
        report(Progress("Finding the reasons", start, len(order_explained)))
        rows = order_explained[start : start + n_at_a_time]
        some = table.iloc[rows].reset_index(drop=True)
        with collected_warnings():  # they were told for the rows themselves
            without = chances(_each_blanked(some, features)).reshape(len(features), -1)
        weights = _log_odds(probabilities[rows]) - _log_odds(without)
        cells = some.to_dict("records")
        for i, row in enumerate(rows):
            found = _in_words(cells[i], features, weights[:, i])
            reasons[row, : len(found)] = found
    ranked = pd.DataFrame(reasons, X.index, [f"reason {i + 1}" for i in range(_REASONS)])
    ranked.insert(0, "probability", probabilities)
    return ranked.iloc[order]


def _each_blanked(rows: pd.DataFrame, features: list[str]) -> pd.DataFrame:
    """A copy of the rows for each feature, in which that one is blank."""
    copies = pd.concat([rows] * len(features), ignore_index=True)
    copy_number = np.arange(len(copies)) // len(rows)
    for i, name in enumerate(features):
        copies[name] = copies[name].mask(copy_number == i)
    return copies


def _log_odds(chances: Floats) -> Floats:
    return logit(chances.clip(1e-12, 1 - 1e-12))


def _in_words(row: dict[str, object], features: list[str], weights: Floats) -> list[str]:
    weightiest = np.argsort(-np.abs(weights), kind="stable")[:_REASONS]
    return [
        f"{features[i]} = {state_name(row[features[i]])} {'↑' if weights[i] > 0 else '↓'}"
        for i in weightiest
        if abs(weights[i]) >= _LEAST_WEIGHT
    ]
