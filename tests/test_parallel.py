import json

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

import bayeslab as bl
from bayeslab.cli import run
from tests.reference import SAMPLES


@pytest.fixture(scope="module")
def local():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def test_a_cluster_gives_the_serial_results_even_when_a_worker_is_killed(local, capsys):
    table, killed = bl.load_sample("penguins").table(), []
    X, y = table.drop(columns="species"), table["species"]

    def kill_a_worker(progress):
        if progress.done == 3:
            killed.append(psutil.Process(local.workers[0].pid))
            killed[0].kill()

    with bl.cluster(local.scheduler_address):
        shared = bl.AveragedBNC(n_networks=4).fit(X, y).predict_proba(X)
        survived = bl.bootstrap(table, n_resamples=30, detail="outline", on_progress=kill_a_worker)
    assert len(killed) == 1
    assert survived == bl.bootstrap(table, n_resamples=30, detail="outline")
    assert np.array_equal(shared, bl.AveragedBNC(n_networks=4).fit(X, y).predict_proba(X))

    local.wait_for_workers(2, timeout=60)  # with one, joblib would keep the work at home
    scores, done_before = [], local.scheduler.n_tasks
    for flags in ([], ["--scheduler", local.scheduler_address]):
        assert (
            run(
                [
                    "evaluate",
                    str(SAMPLES / "penguins.csv"),
                    "--target",
                    "sex",
                    "--model",
                    "tan",
                    "--json",
                    *flags,
                ]
            )
            == 0
        )
        scores.append(json.loads(capsys.readouterr().out)["scores"]["tan"] | {"seconds": 0})
    assert scores[0] == scores[1]
    assert local.scheduler.n_tasks > done_before
