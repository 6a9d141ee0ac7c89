import contextlib

import pandas as pd
import pytest

import bayeslab as bl
from tests.reference import ROOT, damaged, file_of

VERSION_1 = ROOT / "tests/released/0.1/model.json"
ROW = pd.DataFrame({"size": [7.0], "kind": ["b"]})


def test_a_damaged_model_predicts_or_gives_our_own_error():
    for content in damaged(VERSION_1.read_bytes(), 500):
        with contextlib.suppress(bl.BayesLabError), bl.collected_warnings():
            assert bl.load_model(file_of(content)).predict_proba(ROW).sum() == pytest.approx(1)
