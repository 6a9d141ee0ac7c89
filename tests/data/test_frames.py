"""Whatever type a column has, its values are learned from, predicted from and saved."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.model_selection import cross_val_score

import bayeslab as bl

pytestmark = pytest.mark.filterwarnings("ignore::bayeslab.BayesLabWarning")

LEVEL = np.random.default_rng(0).integers(3, size=120)
TENTHS = np.array([0.1, 0.3, 0.7])[LEVEL]
Y = pd.Series(np.array(["p", "q", "r"])[LEVEL], name="y")
NOISE = np.random.default_rng(1).choice(["a", "b"], 120)
COLUMNS = {
    "float32": TENTHS.astype("float32"),
    "float16": TENTHS.astype("float16"),
    "nullable float32": pd.array(TENTHS, "Float32"),
    "big-endian": TENTHS.astype(">f8"),
    "sparse": pd.arrays.SparseArray(LEVEL),
    "arrow": pd.array(LEVEL, pd.ArrowDtype(pa.int8())),
    "huge": LEVEL + 2**62,
    "timedelta": pd.to_timedelta(LEVEL, unit="D"),
    "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(LEVEL, unit="D"),
    "zoned": pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(LEVEL, unit="h"),
    "period": pd.period_range("2020-01", periods=3, freq="M")[LEVEL],
    "interval": pd.cut(TENTHS, 3, duplicates="drop"),
    "mixed": np.array([1, "two", 3.5], object)[LEVEL],
    "bytes": np.array([b"a", b"b", b"c"], object)[LEVEL],
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_no_filled_cell_encodes_as_blank(kind):
    X = pd.DataFrame({"x": COLUMNS[kind], "z": NOISE})
    assert bl.encode_table(X).counts(["x"]).sum() == 120
    if kind != "interval":  # whose first bin holds two levels
        assert bl.GMBNC().fit(X, Y).score(X, Y) == 1


@pytest.mark.parametrize("kind", ["interval", "date", "timedelta"])
def test_a_saved_model_scores_its_labels_as_before(kind, tmp_path):
    X, y = pd.DataFrame({"x": Y, "z": NOISE}), pd.Series(COLUMNS[kind], name="y")
    bl.save_model(bl.GMBNC().fit(X, y), tmp_path / "model.json")
    assert bl.load_model(tmp_path / "model.json").score(X, y) == 1


def test_a_short_float_on_a_cut_is_in_the_bin_above():
    table = pd.DataFrame({"x": COLUMNS["float32"], "z": NOISE})
    assert bl.encode_table(table, bins={"x": [0.7]}).counts(["x"])[1] == (LEVEL == 2).sum()


def test_score_counts_labelled_rows_and_matches_targets_by_name():
    X = pd.DataFrame({"x": TENTHS, "z": NOISE})
    one_wrong_of_four = pd.Series([*Y[:3], "p" if Y[3] != "p" else "q"] + [None] * 116)
    assert bl.GMBNC().fit(X, Y).score(X, one_wrong_of_four) == 0.75
    both = pd.DataFrame({"y": Y, "w": NOISE})
    assert bl.GMBNC().fit(X, both).score(X, both[["w", "y"]]) == 1


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table])
def test_polars_and_arrow_are_as_pandas(convert):
    table = pd.DataFrame({"x": TENTHS, "z": NOISE, "y": Y})
    assert bl.learn_network(convert(table)).arcs == bl.learn_network(table).arcs
    X = convert(table[["x", "z"]])
    model = bl.GMBNC(random_state=1).fit(X, convert(table)["y"])
    assert np.exp(model.predict_log_proba(X)) == pytest.approx(
        model.predict_proba(table[["x", "z"]])
    )


def test_odd_frames_are_answered():
    table = pd.DataFrame({0: TENTHS, 1: pd.Categorical(NOISE, ["a", "b", "unused"]), 2: Y})
    assert bl.query(bl.learn_network(table), 1).index.tolist() == ["a", "b", "unused"]
    one_column = (Y == "p").to_frame()
    assert cross_val_score(bl.GMBNC(), table[[0, 1]], one_column, scoring="roc_auc").min() == 1


def test_copies_of_a_column_are_untestable():
    assert len(bl.learn_structure(pd.DataFrame(dict.fromkeys("abc", NOISE)), ["a"]).untestable) == 3


def test_too_many_states_are_refused_by_name():
    states = [f"s{i}" for i in range(256)]
    network = bl.build_network(bl.define("a", states, np.ones(256) / 256))
    with pytest.raises(bl.BayesLabError, match="'a' has 256 states"):
        bl.fit_tables(network, pd.DataFrame({"a": states}))
