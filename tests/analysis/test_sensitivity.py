import numpy as np
import pytest

import bayeslab as bl
from tests.reference import enumerated, random_case, random_evidence, weighted_worlds


def with_number(network, cell, value):
    """The rest of its row keeps proportion."""
    node = network.nodes[cell.node]
    given = dict(part.split(" = ") for part in cell.row.split(", ") if part)
    table = np.array(node.table)
    row = table[tuple(network.states[name].index(given[name]) for name in node.parents)]
    position = node.variable.index(cell.state)
    row[position] = 0
    row += 0 if row.any() else np.arange(len(row)) != position
    row *= (1 - value) / row.sum()
    row[position] = value
    return bl.edit.set_table(network, cell.node, table)


@pytest.mark.parametrize("seed", range(12))
def test_slopes_are_finite_differences(seed):
    network, (target, *_) = random_case(seed, most_nodes=7)
    evidence = random_evidence(network, seed)
    for entries in evidence.values():
        entries.pop(target, None)
    state = network.states[target][0]
    found = bl.sensitivity(network, target, state, **evidence)
    assert found.attrs["answer"] == pytest.approx(
        enumerated(weighted_worlds(network, **evidence), target)[state]
    )
    for cell in found[found["value"].between(1e-4, 1 - 1e-4)][::3][:12].itertuples():
        below, above = (
            bl.query(with_number(network, cell, cell.value + step), target, **evidence)[state]
            for step in (-1e-6, 1e-6)
        )
        assert cell.slope == pytest.approx((above - below) / 2e-6, abs=1e-6)


def test_a_number_that_is_zero_has_its_slope_too(asia):
    given = {"xray": "yes"}
    found = bl.sensitivity(asia, "lung", "yes", given)
    zeros = found[found["value"] == 0]
    assert zeros["slope"].abs().max() > 1
    for cell in zeros.itertuples():
        moved = bl.query(with_number(asia, cell, 1e-8), "lung", given)["yes"]
        assert cell.slope == pytest.approx((moved - found.attrs["answer"]) / 1e-8, abs=1e-4)


def test_the_least_change_makes_a_tie(asia):
    given = {"xray": "yes", "dysp": "yes"}
    changes = bl.least_changes(asia, "lung", given)
    assert (changes["flips_at"] - changes["value"]).abs().round(6).is_monotonic_increasing
    for cell in changes[:8].itertuples():
        assert bl.query(with_number(asia, cell, cell.flips_at), "lung", given)[
            "yes"
        ] == pytest.approx(0.5)
