import itertools
import math

import numpy as np
import pandas as pd
import pyagrum
import pytest
from scipy.special import gammaln

import bayeslab as bl
from bayeslab.model.graph import Graph
from bayeslab.parameters.imputation import impute
from bayeslab.structure.diagnostics.metrics import structural_hamming_distance
from bayeslab.structure.orientation import complete, equivalence_class
from bayeslab.structure.score.rules import SCORES
from bayeslab.structure.score.scores import Score
from tests.reference import yes_no


def mask(score, names):
    return sum(1 << score.names.index(name) for name in names)


def bdeu(table, parents):
    counts = pd.crosstab([table[p] for p in parents] or 0, table["party"], dropna=False).to_numpy()
    cell, row = 1 / counts.size, 1 / len(counts)
    fit = (gammaln(counts + cell) - gammaln(cell)).sum() - (
        gammaln(counts.sum(1) + row) - gammaln(row)
    ).sum()
    return fit - len(parents) * math.log(len(table.columns))


def bic(table, parents):
    learner = pyagrum.BNLearner(table)
    learner.useScoreBIC()
    return learner.score("party", parents) * math.log(2)


@pytest.mark.parametrize("reference", [bdeu, bic])
@pytest.mark.parametrize("parents", [[], ["vote"], ["vote", "education"]])
def test_scores_equal_the_formula_and_pyagrums(reference, parents):
    table = bl.load_sample("anes96").table().select_dtypes("category").astype(str)
    alone, batched = (Score(bl.encode_table(table), SCORES[reference.__name__]) for _ in range(2))
    child, expected = alone.names.index("party"), pytest.approx(reference(table, parents))
    assert alone.of(child, mask(alone, parents)) == expected
    if parents:
        [(score, _)] = batched.with_one_more(
            child, mask(alone, parents[:-1]), mask(alone, parents[-1:])
        )
        assert score == expected


@pytest.mark.parametrize("seed", range(15))
def test_on_five_variables_it_finds_the_best_of_all_graphs(seed):
    data = bl.encode_table(bl.sample(bl.random_network(5, 6, seed=seed), 2000))
    score = Score(data, SCORES["bdeu"])

    def best_parents(child, earlier):
        subsets = (s for size in range(5) for s in itertools.combinations(earlier, size))
        return max(score.of(child, sum(1 << i for i in subset)) for subset in subsets)

    orders = itertools.permutations(range(len(score.names)))
    best = max(sum(best_parents(v, order[:i]) for i, v in enumerate(order)) for order in orders)
    dag = complete(bl.learn_structure(data, method="score").graph)
    found = sum(score.of(i, mask(score, dag.parents(name))) for i, name in enumerate(score.names))
    assert found == pytest.approx(best)


def test_it_recovers_alarm(alarm):
    search = bl.learn_structure(bl.sample(alarm, 20_000), method="score")
    assert structural_hamming_distance(search.graph, equivalence_class(alarm.graph)) <= 4


def test_refinement_is_a_chapter_that_follows_the_tests(nhanes):
    plain = bl.learn_structure(nhanes, ["diabetes"])
    refined = bl.learn_structure(nhanes, ["diabetes"], refine=True)
    assert refined.trace[: len(plain.trace)] == plain.trace.events
    assert refined.trace[len(plain.trace)].kind == "refinement"
    assert refined.graph != plain.graph


def test_blanks_are_filled_in_keeping_with_their_rows():
    table = bl.sample(yes_no(A=([], 0.5), B=(["A"], [0.9, 0.2])), 8000)
    table.loc[::2, "B"] = np.nan
    filled = impute(bl.encode_table(table), Graph(("A", "B"), frozenset([("A", "B")])), seed=0)
    counts = filled.counts(["A", "B"])
    assert counts.sum() == 8000
    assert counts[:, 0] / counts.sum(axis=1) == pytest.approx([0.9, 0.2], abs=0.025)


def test_a_score_needs_rows(asia):
    with pytest.raises(bl.BayesLabError, match="needs rows"):
        bl.learn_structure(asia, method="score")
