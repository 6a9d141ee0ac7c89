"""Predicting and fitting from 50,000 rows, of whose cells 30% are blanked at random."""

from functools import partial

import numpy as np
import pandas as pd

import bayeslab as bl
from benchmarks.common import print_table, timed

ROWS, SHARE = 50_000, 0.3


def blanked(table: pd.DataFrame) -> pd.DataFrame:
    return table.mask(np.random.default_rng(0).random(table.shape) < SHARE)


def predicting(name: str, rows: pd.DataFrame) -> list[str]:
    sample = bl.load_sample(name)
    table, targets = sample.table(), list(sample.targets)
    features = blanked(rows.drop(columns=targets))
    seconds = []
    for model in (bl.GMBNC(), bl.AveragedBNC()):
        model.fit(table.drop(columns=targets), table[targets]).predict(features[:100])
        seconds.append(f"{timed(partial(model.predict, features))[0]:.1f}")
    return seconds


if __name__ == "__main__":
    alarm = bl.load_sample("alarm").network()
    drawn = bl.sample(alarm, ROWS)
    real = bl.load_sample("nhanes").table().sample(ROWS, replace=True, random_state=0)
    outline = bl.learn_network(bl.load_sample("nhanes").table(), detail="outline")
    results = []
    with bl.collected_warnings():
        for name, network, rows in (("alarm", alarm, drawn), ("nhanes", outline, real)):
            predictions = predicting(name, rows)
            fitting = timed(partial(bl.fit_tables, network, blanked(rows), em=True))[0]
            results.append([name, *predictions, f"{fitting:.1f}"])
    print_table(
        ["Seconds", "GMBNC predicts", "AveragedBNC predicts", "`fit_tables` by EM"], results
    )
