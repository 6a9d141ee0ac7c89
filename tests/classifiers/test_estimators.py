import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import bayeslab as bl
from tests.reference import SHOP, digraph, enumerated, weighted_worlds

TARGETS = ["species", "sex"]
MODELS = [
    bl.NaiveBayes(),
    bl.SPODE(),
    bl.AODE(),
    bl.TAN(),
    bl.MBC(),
    bl.GMBNC(),
    bl.AveragedBNC(n_networks=3),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


@pytest.fixture(scope="module")
def penguins():
    table = bl.load_sample("penguins").table()
    return table.drop(columns=TARGETS), table[TARGETS]


@pytest.fixture(scope="module")
def holey(penguins):
    rows = penguins[0].sample(8, random_state=0)
    return rows.mask(np.random.default_rng(0).random(rows.shape) < np.linspace(0, 1, 8)[:, None])


def findings(network, row):
    return {name: value for name, value in row.items() if name in network.nodes}


@every_model
def test_scikit_learns_checks(model):
    if "decision" in model.get_params():
        model = clone(model).set_params(
            decision="marginal"
        )  # one check wants each target's own best
    with bl.collected_warnings():
        results = check_estimator(model, on_fail=None, on_skip=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@every_model
def test_probabilities_equal_exact_inference_on_its_own_networks(model, penguins, holey):
    model.fit(*penguins)
    for target, classes, ours in zip(
        TARGETS, model.classes_, model.predict_proba(holey), strict=True
    ):
        networks = [network for network in model.networks_ if target in network.targets]
        for row, own in zip(holey.to_dict("records"), ours, strict=True):
            posteriors = [bl.query(n, target, findings(n, row))[list(classes)] for n in networks]
            weights = [bl.evidence_probability(n, findings(n, row)) for n in networks]
            weights = weights if isinstance(model, bl.AODE) else None
            np.testing.assert_allclose(own, np.average(posteriors, 0, weights), atol=1e-12)


@pytest.mark.parametrize("n_targets", [3, 7])
def test_the_average_predicts_its_likeliest_combination_or_says_that_it_may_not(n_targets):
    table = bl.sample(
        bl.random_network(n_targets + 3, 14 if n_targets > 3 else 8, max_states=2, seed=3), 400
    )
    X, Y = table.iloc[:, :3], table.iloc[:, 3:]
    model = bl.AveragedBNC(n_networks=4).fit(X, Y)
    for i in X.drop_duplicates().index:
        joint = dict.fromkeys(itertools.product(*model.classes_), 0.0)
        for network in model.networks_:
            for best in bl.k_most_probable(network, list(Y), 128, X.loc[i]):
                joint[tuple(best.states.values())] += best.probability
        with bl.collected_warnings() as doubts:
            predicted = tuple(model.predict(X.loc[[i]])[0])
        assert predicted == max(joint, key=joint.get) or (doubts and n_targets > 3)


def test_the_joint_best_is_not_each_targets_own():
    Y = pd.DataFrame(
        [("a", "x")] * 400 + [("b", "y")] * 300 + [("b", "z")] * 300, columns=["u", "v"]
    )
    X = pd.DataFrame({"coin": [0, 1] * 500})
    for kind in (bl.MBC, bl.GMBNC, bl.AveragedBNC):
        assert kind().fit(X, Y).predict(X[:1]).tolist() == [["a", "x"]]
        assert kind(decision="marginal").fit(X, Y).predict(X[:1]).tolist() == [["b", "x"]]


@pytest.mark.parametrize("model", MODELS[-3:], ids=lambda model: type(model).__name__)
def test_45_targets(model):
    table = bl.sample(bl.random_network(70, 80, max_states=2), 500)
    X, Y = table.iloc[:, 45:], table.iloc[:, :45]
    with bl.collected_warnings():
        predicted = model.fit(X, Y).predict(X[:50])
    assert (predicted == Y[:50].to_numpy()).mean() > (Y[:50] == Y.mode().iloc[0]).mean(axis=None)
    if len(model.networks_) == 1:
        best = bl.most_probable(model.network_, list(Y), findings(model.network_, X.iloc[0]))
        assert predicted[0].tolist() == list(best.states.values())


@every_model
def test_a_saved_model_answers_the_same_in_ys_own_types(model, penguins, holey, tmp_path):
    X, Y = penguins
    Y = pd.DataFrame({"kind": Y["species"].cat.codes.astype(int) * 10, "male": Y["sex"] == "male"})
    model = type(model)(**model.get_params() | {"bins": bl.Binning("width", 3, {"year": [2008]})})
    bl.save_model(model.fit(X, Y), tmp_path / "model.json")
    loaded = bl.load_model(tmp_path / "model.json")
    assert (type(loaded), loaded.bins) == (type(model), model.bins)
    assert loaded.predict_table(holey).equals(model.predict_table(holey))
    assert [type(label) for label in loaded.predict(holey)[0]] == [int, bool]


@every_model
def test_column_order_changes_nothing(model, penguins):
    X, Y = penguins
    first = model.fit(X, Y).predict_proba(X)[1]
    np.testing.assert_array_equal(first, model.fit(X.iloc[:, ::-1], Y).predict_proba(X)[1])


def test_it_works_in_a_pipeline_under_a_grid_search(penguins):
    pipeline = Pipeline([("same", FunctionTransformer()), ("model", bl.GMBNC())])
    search = GridSearchCV(
        pipeline, {"model__bins": [2, "mdl"]}, cv=[(range(0, 333, 2), range(1, 333, 2))]
    )
    assert search.fit(*penguins).best_params_ == {"model__bins": "mdl"}


def test_missing_columns_are_told_and_none_at_all_is_refused(penguins):
    model, X = bl.TAN().fit(*penguins), penguins[0]
    with pytest.warns(bl.BayesLabWarning, match="lacks 'island'"):
        without = model.predict_proba(X.drop(columns="island"))
    np.testing.assert_array_equal(without[0], model.predict_proba(X.assign(island=None))[0])
    with pytest.raises(bl.BayesLabError, match="none of the model's columns"):
        model.predict(X.add_prefix("my "))


@pytest.mark.parametrize(
    ("shape", "holds"),
    [
        ("empty", nx.is_empty),
        ("tree", lambda g: nx.is_branching(g) and g.edges),
        ("polytree", lambda g: nx.is_forest(g) and not nx.is_branching(g)),
        ("dag", lambda g: not nx.is_forest(g)),
    ],
)
def test_an_mbcs_parts_have_the_shapes_asked_for(shape, holds, alarm):
    table = bl.sample(alarm, 3000)
    targets = ["HR", "CO", "BP", "TPR", "CATECHOL", "STROKEVOLUME"]
    X = table.drop(columns=targets)
    graph = digraph(bl.MBC(class_graph=shape, feature_graph=shape).fit(X, table[targets]).network_)
    assert holds(graph.subgraph(targets))
    assert holds(graph.subgraph(X))
    assert all(set(graph.pred[target]) <= set(targets) for target in targets)


def test_tan_and_spode_find_the_dependence_among_the_features():
    random = np.random.default_rng(0)
    y, key, noise = random.integers(2, size=(3, 2000))
    flips = random.random((2, 2000)) < 0.1
    X = pd.DataFrame({"a": y ^ key ^ flips[0], "b": y ^ key ^ flips[1], "key": key, "noise": noise})
    assert bl.SPODE().fit(X, y).super_parents_ == {"y": "key"}
    assert bl.SPODE(super_parent="noise").fit(X, y).super_parents_ == {"y": "noise"}
    assert bl.TAN().fit(X, y).networks_[0].graph.skeleton >= {frozenset((n, "key")) for n in "ab"}


def test_a_network_with_targets_predicts_as_it_is(tmp_path):
    bl.write_network(bl.Network(SHOP.nodes.values(), ["Season"]), tmp_path / "shop.json")
    ours = bl.load_model(tmp_path / "shop.json").predict_proba(
        pd.DataFrame([{"Sale": "y", "Ad": None, "Stock": None}])
    )
    np.testing.assert_allclose(
        ours[0], enumerated(weighted_worlds(SHOP, {"Sale": "y"}), ["Season"])[["y", "n"]]
    )
