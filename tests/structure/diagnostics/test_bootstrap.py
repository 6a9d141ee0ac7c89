import numpy as np

import bayeslab as bl


def test_true_edges_come_back_and_noise_does_not(commute):
    noisy = commute.assign(noise=np.random.default_rng(0).integers(6, size=len(commute)))
    confidence = bl.bootstrap(noisy, ["traffic"], n_resamples=40)
    assert confidence.edges[frozenset(("rain", "traffic"))] == 1
    assert confidence.arcs["traffic", "late"] > 0.9
    assert confidence.blanket["overslept"] > 0.9
    assert confidence.blanket.get("noise", 0) < 0.1


def test_the_number_of_workers_changes_nothing(commute):
    few = commute[:150]
    alone = bl.bootstrap(few, ["traffic"], n_resamples=8)
    assert 0 < min(alone.edges.values()) < 1
    assert bl.bootstrap(few, ["traffic"], n_resamples=8, n_jobs=2) == alone


def test_a_stopped_bootstrap_reports_what_it_has(commute):
    assert bl.bootstrap(commute, ["traffic"], on_progress=lambda p: p.done == 3).n_resamples == 3
