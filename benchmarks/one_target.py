"""Tables with a single target, beside CatBoost with 300 trees at a rate of 0.03, on three folds."""

import pandas as pd
from catboost import CatBoostClassifier
from sklearn.base import BaseEstimator

import bayeslab as bl
from bayeslab.classifiers.validation.baselines import BASELINES
from bayeslab.data.values import holds_numbers
from benchmarks.common import print_table, table

TABLES = ["telco", "credit", "titanic", "insurance", "nhefs"]


class CatBoost(BaseEstimator):
    """Given the columns that bayeslab uses, with its words as categories."""

    def fit(self, X: pd.DataFrame, y: pd.DataFrame) -> "CatBoost":
        self.features_ = list(bl.encode_table(X).variables)
        self._words = [name for name in self.features_ if not holds_numbers(X[name])]
        self._model = CatBoostClassifier(
            300,
            0.03,
            cat_features=self._words,
            verbose=0,
            allow_writing_files=False,
            thread_count=1,
        )
        self.classes_ = self._model.fit(self._usable(X), y.iloc[:, 0]).classes_
        return self

    def predict(self, X: pd.DataFrame) -> object:
        return self._model.predict(self._usable(X))

    def predict_proba(self, X: pd.DataFrame) -> object:
        return self._model.predict_proba(self._usable(X))

    def _usable(self, X: pd.DataFrame) -> pd.DataFrame:
        words = {name: X[name].astype(object).map(str) for name in self._words}
        return X[self.features_].assign(**words)


MODELS = {
    "GMBNC": bl.GMBNC(),
    "AveragedBNC": bl.AveragedBNC(),
    "Logistic regression": BASELINES["logistic_regression"],
    "CatBoost": CatBoost(),
}


def measure(name: str) -> list[str]:
    scores = bl.evaluate(*table(name), MODELS, n_folds=3).scores
    loss, right = scores["log_loss"], scores["exact_match"]
    cells = [f"{loss[model]:.3f} / {right[model]:.3f}" for model in MODELS]
    return [name, *cells, f"{loss['AveragedBNC'] / loss['CatBoost']:.3f}"]


if __name__ == "__main__":
    header = ["Log-loss / accuracy", *MODELS, "AveragedBNC's log-loss over CatBoost's"]
    print_table(header, map(measure, TABLES))
