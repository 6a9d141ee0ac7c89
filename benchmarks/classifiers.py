"""The classifiers, with their defaults, beside scikit-learn's baselines on the same five folds."""

import pandas as pd

import bayeslab as bl
from bayeslab.classifiers.names import MODEL_NAMES
from benchmarks.common import print_table, table, timed

TABLES = ["nhanes", "anes96", "penguins", "emotions", "scene", "medical", "solar_flare", "edm"]
MODELS = ["naive_bayes", "gmbnc", "averaged", "logistic_regression", "random_forest"]


def quality() -> None:
    scores = pd.concat({name: bl.evaluate(*table(name), MODELS).scores for name in TABLES})
    for metric in ("exact_match", "log_loss"):
        figures = scores[metric].unstack(sort=False)
        figures.loc["**mean**"] = figures.mean()
        rows = ([name, *(f"{x:.3f}" for x in row)] for name, row in figures.iterrows())
        print_table([metric.replace("_", " ").capitalize(), *map(MODEL_NAMES.get, figures)], rows)


def speed() -> None:
    rows, targets = table("nhanes")
    model = bl.GMBNC().fit(rows.drop(columns=targets), rows[targets])
    many = rows.dropna().sample(100_000, replace=True, random_state=0)
    model.predict(many[:10])
    seconds, _ = timed(lambda: model.predict(many))
    job = "GMBNC predicts 100,000 complete rows of nhanes"
    print_table(["Job", "Seconds"], [[job, f"{seconds:.2f}"]])


if __name__ == "__main__":
    speed()
    quality()
