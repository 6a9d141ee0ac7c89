"""Counts give what the table written out gives, and survey weights have no scale."""

import numpy as np
import pandas as pd
import pytest

import bayeslab as bl
from tests.reference import outside_data

pytestmark = pytest.mark.filterwarnings("ignore::bayeslab.BayesLabWarning")


def counted(seed):
    """Rows with a count and a number to be binned, and the same written out."""
    random = np.random.default_rng(seed)
    rows = bl.sample(bl.load_sample("commute").network(), 250, seed=seed)
    rows["minutes"] = (random.normal(30, 5, 250) + 9 * (rows["late"] == "yes")).round(1)
    rows["n"] = random.integers(0, 7, 250)
    written_out = rows.loc[rows.index.repeat(rows["n"])].drop(columns="n")
    return rows, written_out.reset_index(drop=True)


def assert_same_network(one, other):
    assert (one.states, one.arcs) == (other.states, other.arcs)
    for name, node in one.nodes.items():
        assert node.table == pytest.approx(other.nodes[name].table, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("options", [{}, {"bins": "auto"}, {"method": "score"}])
def test_counts_give_the_network_of_the_rows_written_out(seed, options):
    rows, written_out = counted(seed)
    assert_same_network(
        bl.learn_network(rows, ["late"], weights="n", **options),
        bl.learn_network(written_out, ["late"], **options),
    )


def test_counts_give_the_findings_of_the_rows_written_out():
    rows, written_out = counted(0)
    pd.testing.assert_frame_equal(
        bl.drivers(rows, "late", "yes", weights="n"),
        bl.drivers(written_out, "late", "yes"),
        atol=1e-3,
        check_dtype=False,
    )
    question = {"state": "yes", "adjust": ["rain"]}
    assert bl.effect(rows, "traffic", "late", weights="n", **question).interval == pytest.approx(
        bl.effect(written_out, "traffic", "late", **question).interval
    )


def test_folds_and_resamples_split_cases_and_not_rows():
    rows, written_out = counted(1)
    scores = [
        bl.evaluate(rows, ["late"], ["naive_bayes"], weights="n").scores,
        bl.evaluate(written_out, ["late"], ["naive_bayes"]).scores,
    ]
    assert scores[0]["log_loss"].tolist() == pytest.approx(scores[1]["log_loss"].tolist())
    resampling = {"n_resamples": 5, "detail": "outline"}
    assert bl.bootstrap(rows, ["late"], weights="n", **resampling) == bl.bootstrap(
        written_out, ["late"], **resampling
    )


@pytest.mark.parametrize("kind", [bl.GMBNC, bl.NaiveBayes, bl.TAN])
def test_a_classifier_obeys_sample_weight(kind):
    rows, written_out = counted(2)
    X = rows.drop(columns=["late", "n"])
    weighted = kind().fit(X, rows["late"], sample_weight=rows["n"])
    plain = kind().fit(written_out.drop(columns="late"), written_out["late"])
    assert weighted.predict_proba(X) == pytest.approx(plain.predict_proba(X), abs=1e-4)


def test_survey_weights_count_for_their_effective_size_at_any_scale():
    rows, _ = counted(3)
    weights = rows.pop("n") + 0.5
    small, large = (
        bl.learn_network(rows, weights=weights * scale, weight_kind="survey") for scale in (1, 1e4)
    )
    assert_same_network(small, large)
    effective_size = weights.sum() ** 2 / (weights**2).sum()
    assert small.nodes["rain"].counts.sum() == pytest.approx(effective_size)


@pytest.mark.parametrize(("weight", "told"), [(-1, "-1"), (np.nan, "blank"), (0.5, "survey")])
def test_a_wrong_weight_is_named_with_its_row(weight, told):
    table = pd.DataFrame({"a": ["x", "y"], "b": ["u", "v"], "n": [3, weight]})
    with pytest.raises(bl.BayesLabError, match=told) as error:
        bl.learn_network(table, weights="n")
    assert "row 2" in str(error.value)


def test_berkeley_admissions():
    network = bl.learn_network(bl.read_table(outside_data("analysis/ucb.csv")), weights="Freq")
    assert {frozenset(arc) for arc in network.arcs} == {
        frozenset({"Gender", "Dept"}),
        frozenset({"Dept", "Admit"}),
    }
    assert network.nodes["Dept"].counts.sum() == 4526
    table = bl.read_table(outside_data("analysis/ucb.csv"))
    rates = bl.drivers(table, "Admit", "Admitted", weights="Freq").set_index("state")["rate"]
    assert rates[["Male", "Female"]].tolist() == pytest.approx([0.445, 0.304], abs=5e-4)
