import pytest
from scipy.stats import binomtest

import bayeslab as bl
from tests.reference import SHOP, enumerated, random_case, random_evidence, weighted_worlds


@pytest.mark.parametrize("seed", range(8))
def test_joints_and_rows_drawn_given_evidence_follow_the_enumeration(seed):
    network, _ = random_case(seed, most_nodes=7)
    evidence = random_evidence(network, seed)
    names = list(network.nodes)[::-2][:3]
    right = enumerated(weighted_worlds(network, **evidence), names)
    assert bl.joint(network, names, **evidence).to_dict() == pytest.approx(right.to_dict())

    counts = (
        bl.sample(network, 20_000, **evidence)
        .value_counts(names)
        .reindex(right.index, fill_value=0)
    )
    assert counts[right == 0].sum() == 0
    for count, chance in zip(counts, right.clip(upper=1), strict=True):
        assert binomtest(count, 20_000, chance).pvalue > 1e-4


def test_a_list_of_states_means_any_of_them(alarm):
    both = bl.joint(alarm, ["BP", "HYPOVOLEMIA"]).unstack().loc[["LOW", "HIGH"]].sum()
    answer = bl.query(alarm, "HYPOVOLEMIA", {"BP": ["LOW", "HIGH"]})
    assert answer.to_dict() == pytest.approx((both / both.sum()).to_dict())
    assert set(bl.sample(alarm, 500, given={"BP": ["LOW", "HIGH"]})["BP"]) == {"LOW", "HIGH"}


def test_impossible_evidence_gives_no_rows(asia):
    with pytest.raises(bl.ImpossibleEvidenceError):
        bl.sample(asia, 5, given={"lung": "yes", "either": "no"})


def test_the_difference_of_two_networks_and_its_picture():
    found = bl.edit.reverse_arc(bl.edit.remove_arc(SHOP, "Stock", "Sale"), "Season", "Ad")
    difference = bl.compare_networks(bl.edit.add_arc(found, "Season", "Sale"), SHOP)
    assert difference.missing == {("Stock", "Sale")}
    assert difference.extra == {("Season", "Sale")}
    assert difference.reversed == {("Season", "Ad")}
    assert difference.shd == 3
    assert all(word in bl.graph_picture(difference) for word in (b"missing", b"extra", b"reversed"))
