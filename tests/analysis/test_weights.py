import math

import pytest

import bayeslab as bl
from bayeslab.views.text.answers import why_they_differ
from tests.reference import yes_no


def weights(network, target, **evidence):
    return {w.name: w for w in bl.finding_weights(network, target, "y", **evidence)}


def test_a_copied_finding_is_counted_twice():
    network = yes_no(
        Ill=([], 0.5),
        Test=(["Ill"], [0.8, 0.2]),
        Copy=(["Test"], [1, 0]),
        Separate=(["Ill"], [0.6, 0.3]),
    )
    found = weights(network, "Ill", given=dict.fromkeys(["Test", "Copy", "Separate"], "y"))
    copy, separate = found["Copy"], found["Separate"]
    assert (copy.network, copy.naive_bayes) == pytest.approx((0, math.log(4)))
    assert (copy.pattern, copy.partner) == ("counted twice", "Test")
    assert (separate.network, separate.naive_bayes, separate.pattern) == (
        pytest.approx(math.log(2)),
        pytest.approx(math.log(2)),
        "same",
    )
    [sentence] = why_they_differ(list(found.values()))
    assert "multiplies the odds by 4.0" in sentence


def test_findings_that_only_matter_together():
    network = yes_no(A=([], 0.5), B=([], 0.5), Odd=(["A", "B"], [0.1, 0.9, 0.9, 0.1]))
    a = weights(network, "Odd", given={"A": "y", "B": "n"})["A"]
    assert (a.network, a.naive_bayes) == pytest.approx((math.log(9), 0))
    assert (a.pattern, a.partner) == ("only together", "B")


def test_an_intervention_on_an_effect_has_no_weight():
    network = yes_no(Ill=([], 0.5), Test=(["Ill"], [0.8, 0.2]))
    test = weights(network, "Ill", do={"Test": "y"})["Test"]
    assert (test.network, test.pattern) == (0, "not a cause")


def test_a_naive_network_with_three_classes_gives_nothing_to_explain():
    network = bl.build_network(
        bl.define("Class", ["y", "b", "c"], [0.3, 0.3, 0.4]),
        bl.define(
            "One",
            ["y", "n"],
            {"y": [0.4, 0.6], "b": [0.05, 0.95], "c": [0.95, 0.05]},
            given="Class",
        ),
        bl.define(
            "Two", ["y", "n"], {"y": [0.5, 0.5], "b": [0.9, 0.1], "c": [0.01, 0.99]}, given="Class"
        ),
    )
    found = weights(network, "Class", given={"One": "y", "Two": "y"})
    odds_with, odds_without = 0.06 / (0.0135 + 0.0038), 0.15 / (0.27 + 0.004)
    assert found["One"].naive_bayes == pytest.approx(math.log(odds_with / odds_without))
    assert list(why_they_differ(list(found.values()))) == [
        "The two weigh every finding nearly alike."
    ]
