import pandas as pd
import pytest

import bayeslab as bl
from tests.reference import yes_no

COPIED = yes_no(Ill=([], 0.5), Test=(["Ill"], [0.8, 0.2]), Copy=(["Test"], [1, 0]))


def answers(comparison, state):
    return comparison.table[comparison.table["state"] == state].set_index("method")


def test_naive_bayes_counts_a_copied_finding_twice():
    found = answers(bl.compare_posteriors(COPIED, ["Ill"], {"Test": "y", "Copy": "y"}), "y")
    assert found.loc["exact", "probability"] == pytest.approx(0.8)
    assert found.loc["naive_bayes", "probability"] == pytest.approx(16 / 17)
    assert (
        found.loc["likelihood_weighting", "low"] < 0.8 < found.loc["likelihood_weighting", "high"]
    )


def test_with_a_table_naive_bayes_is_the_classifier(nhanes):
    given = {"age": 63, "hba1c": 7.2}
    network = bl.learn_network(nhanes, ["diabetes"], keep=list(given))
    comparison = bl.compare_posteriors(network, ["diabetes"], given, data=bl.encode_table(nhanes))
    model = bl.NaiveBayes().fit(nhanes[list(given)], nhanes["diabetes"])
    expected = model.predict_proba(pd.DataFrame([given]))[0, 2]
    assert answers(comparison, "yes").loc["naive_bayes", "probability"] == pytest.approx(expected)


def test_the_frequency_is_that_of_the_matching_rows(nhanes):
    network = bl.learn_network(nhanes, ["diabetes"], keep=["sex", "snoring"])
    given = {"sex": "male", "snoring": "never"}
    comparison = bl.compare_posteriors(network, ["diabetes"], given, data=bl.encode_table(nhanes))
    rows = nhanes.query("sex == 'male' and snoring == 'never'")
    assert comparison.matching_rows == {"diabetes": len(rows)}
    assert (
        answers(comparison, "yes").loc["frequency", "probability"]
        == (rows["diabetes"] == "yes").mean()
    )


def test_a_sampler_that_fails_leaves_a_note_and_the_other_answers():
    network = yes_no(Cause=([], 0.5), Sign=(["Cause"], [1e-9, 2e-9]))
    comparison = bl.compare_posteriors(
        network, ["Cause"], {"Sign": "y"}, samplers=["rejection", "gibbs"]
    )
    assert list(answers(comparison, "y").index) == ["exact", "gibbs", "naive_bayes"]
    assert [method for method, _ in comparison.notes] == ["rejection"]
