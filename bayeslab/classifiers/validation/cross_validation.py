"""Try several models on the same folds. Everything that is learned, bins too, is learned inside."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.model_selection import KFold

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.catalogue import CLASSIFIERS, classifier_named
from bayeslab.classifiers.inputs import split_table
from bayeslab.classifiers.names import DEFAULT_MODELS
from bayeslab.classifiers.validation.baselines import BASELINES
from bayeslab.classifiers.validation.scoreboard import Evaluation, Trial
from bayeslab.data.binning import Bins
from bayeslab.errors import BayesLabError, choose, collected_warnings, distinct_names, whole_number
from bayeslab.progress import Progress


def evaluate(
    table: pd.DataFrame,
    targets: Sequence[str],
    models: Sequence[str] | Mapping[str, Any] = DEFAULT_MODELS,
    *,
    n_folds: int = 5,
    bins: Bins | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    on_progress: Callable[[Progress], bool | None] | None = None,
) -> Evaluation:
    """Cross-validate models, given by name or as estimators under names of your own.

    The majority guess is always among them. ``bins`` takes the place of the named models' own, and
    cuts a target of numbers. Rows that lack a target are left out. If ``on_progress`` returns True,
    the finished models are reported.
    """
    X, Y = split_table(table, targets, bins)
    labelled = Y.notna().all(axis=1).to_numpy()
    X, Y = X[labelled].reset_index(drop=True), Y[labelled].reset_index(drop=True)
    if len(Y) < 2 * whole_number("n_folds", n_folds, least=2):
        raise BayesLabError(
            f"Only {len(Y)} rows have every target, too few for {n_folds} folds. Use fewer folds, "
            "or fewer targets."
        )
    if not isinstance(models, Mapping):
        models = {name: model_named(name, bins, list(X)) for name in distinct_names(models)}
    estimators = {"majority": BASELINES["majority"], **models}
    splitter = KFold(n_folds, shuffle=True, random_state=whole_number("seed", seed, least=0))
    folds = list(splitter.split(X))

    tasks = [(name, fold) for name in estimators for fold in folds]
    work = (delayed(_try)(estimators[name], X, Y, *fold) for name, fold in tasks)
    trials: dict[str, list[Trial]] = {name: [] for name in estimators}
    results = Parallel(n_jobs or None, return_as="generator")(work)
    for done, ((name, _), trial) in enumerate(zip(tasks, results, strict=True), 1):
        trials[name].append(trial)
        stage = f"Trying {len(estimators)} models on {n_folds} folds"
        if on_progress and on_progress(Progress(stage, done, len(tasks))) and done >= n_folds:
            break
    return Evaluation(Y, {name: own for name, own in trials.items() if len(own) == n_folds})


def model_named(name: str, bins: Bins | None, features: Sequence[str]) -> Any:
    choose("model", name, {**CLASSIFIERS, **BASELINES})
    return BASELINES[name] if name in BASELINES else classifier_named(name, bins, features)


def _try(
    estimator: Any, X: pd.DataFrame, Y: pd.DataFrame, train: np.ndarray, test: np.ndarray
) -> Trial:
    words, start = Y.astype(object), time.perf_counter()
    with collected_warnings():  # folds are bound to meet unseen values
        model = clone(estimator).fit(X.iloc[train], words.iloc[train])
        if isinstance(model, Classifier):
            chances, best = model._answer(X.iloc[test], decide=True)
            classes = model.classes_
        else:
            chances, best = model.predict_proba(X.iloc[test]), model.predict(X.iloc[test])
            is_flat = not isinstance(chances, list)
            chances, classes = (
                ([chances], [model.classes_]) if is_flat else (chances, model.classes_)
            )
    seconds, best = time.perf_counter() - start, np.asarray(best).reshape(len(test), -1)

    states = [labels.cat.categories for _, labels in Y.items()]
    return Trial(
        rows=test,
        predictions=np.column_stack([own.get_indexer(best[:, i]) for i, own in enumerate(states)]),
        probabilities=[
            pd.DataFrame(p, columns=seen).reindex(columns=own, fill_value=0.0).to_numpy()
            for p, seen, own in zip(chances, classes, states, strict=True)
        ],
        n_features=len(getattr(model, "features_", X.columns)),
        n_parameters=getattr(model, "n_parameters_", np.nan),
        seconds=seconds,
    )
