import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, chi2_contingency

import bayeslab as bl
from bayeslab.structure.constraint.independence import GSquared
from bayeslab.structure.events import Verdict


def g_test(table, x, y, given=()):
    return GSquared(bl.encode_table(table), alpha=0.01)(x, [y], tuple(given))[0]


def test_a_test_that_a_class_can_check():
    table = pd.DataFrame({"x": list("a" * 9 + "b" * 9), "y": list("p" * 7 + "qqpp" + "q" * 7)})
    test = g_test(table, "x", "y")
    assert (round(test.statistic, 3), test.dof, round(test.p_value, 4)) == (5.884, 1, 0.0153)


@pytest.mark.parametrize("seed", range(25))
def test_g_squared_equals_scipys_summed_over_strata(nhanes, seed):
    words = nhanes.select_dtypes("category")
    x, y, *given = np.random.default_rng(seed).permutation(words.columns)[: 2 + seed % 3]
    complete = words[[x, y, *given]].dropna().astype(str)
    strata = [stratum for _, stratum in complete.groupby(given)] if given else [complete]
    parts = [chi2_contingency(pd.crosstab(s[x], s[y]), correction=False, lambda_=0) for s in strata]
    statistic, dof = sum(part.statistic for part in parts), sum(part.dof for part in parts)

    test = g_test(words, x, y, given)
    assert (test.statistic, test.dof, test.rows) == (pytest.approx(statistic), dof, len(complete))
    assert (test.verdict is Verdict.INDEPENDENT) == (chi2.sf(statistic, dof) > 0.01)


def test_counts_past_the_table_of_logarithms():
    counts = np.array([[70_000, 500], [69_000, 600]])
    table = pd.DataFrame(
        np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], counts.ravel(), axis=0), columns=["x", "y"]
    )
    expected = chi2_contingency(counts, correction=False, lambda_=0).statistic
    assert g_test(table, "x", "y").statistic == pytest.approx(expected)


@pytest.mark.parametrize(
    ("copies", "verdict"), [(1, Verdict.TOO_FEW_ROWS), (50, Verdict.NO_FREEDOM)]
)
def test_an_untestable_pair_keeps_its_edge(copies, verdict):
    table = pd.DataFrame({"x": list("aabb"), "y": list("ppqq"), "z": list("uuvv")})
    table = pd.concat([table] * copies)
    assert g_test(table, "x", "y", "z").verdict is verdict
    search = bl.learn_structure(table, ["x"])
    assert search.blanket == {"y", "z"}
    assert verdict in {test.verdict for test in search.trace.of_type(bl.events.Tested)}
