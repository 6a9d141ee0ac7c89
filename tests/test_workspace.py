import contextlib
import gzip
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayeslab as bl
from bayeslab.formats import native
from bayeslab.inference.scenario import Scenario
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.writing import to_csv
from bayeslab.ui import store
from bayeslab.ui.workspace import Workspace
from tests.reference import AWKWARD, ROOT, SHOP, damaged, file_of

VERSION_1 = ROOT / "tests/released/0.1/shop.bayeslab"


def opened(content):
    workspace = Workspace()
    workspace.open_file(file_of(content))
    return workspace


@settings(max_examples=10)
@given(st.permutations(AWKWARD), st.floats(1e-6, 0.5), st.booleans())
def test_a_workspace_reads_back_the_same(names, alpha, em):
    rows = bl.sample(SHOP, 60).set_axis(names[:4], axis=1).assign(n=[1.5, None, *range(58)])
    workspace = opened(to_csv(rows))
    workspace.read(workspace.loaded.upload, ReadOptions(merge={names[0]: {"y": names[4]}}))
    workspace.options.alpha, workspace.em = alpha, em
    workspace.choices.required, workspace.choices.cuts = [tuple(names[:2])], {"n": [3.5]}
    workspace.choices.exploration.saved[names[5]] = Scenario(
        {names[1]: "y"}, {names[2]: [0.3, 0.7]}
    )
    copy = opened(workspace.saved())
    pd.testing.assert_frame_equal(copy.loaded.table, workspace.loaded.table)
    assert (copy.choices, copy.options, copy.em) == (workspace.choices, workspace.options, em)
    assert copy.loaded.reading == workspace.loaded.reading
    assert copy.saved() == workspace.saved()


def test_a_file_of_version_1_opens_whole():
    workspace = opened(VERSION_1.read_bytes())
    stored = json.loads(gzip.decompress(VERSION_1.read_bytes()))
    assert workspace.loaded.table.shape == (200, 4)
    assert workspace.choices.exploration.saved == {"Advert": Scenario(do={"Ad": "y"})}
    assert native.to_document(workspace.network()) == stored["learned"]
    assert bl.query(workspace.drawing.network, "Sale")["y"] == pytest.approx(0.414)
    again = json.loads(gzip.decompress(workspace.saved()))
    assert (again["settings"], again["upload"]) == (stored["settings"], stored["upload"])


def test_a_newer_file_is_refused_and_the_work_stays():
    workspace, content = Workspace(), gzip.decompress(VERSION_1.read_bytes())
    with pytest.raises(bl.BayesLabError, match=r"version 2.*Upgrade"):
        workspace.open_file(file_of(content.replace(b'"version":1', b'"version":2', 1)))
    assert workspace.is_untouched


def test_a_damaged_file_opens_or_gives_our_own_error():
    for content in damaged(gzip.decompress(VERSION_1.read_bytes()), 150):
        with contextlib.suppress(bl.BayesLabError):
            assert len(opened(content).loaded.table)


def test_the_table_before_comes_back_with_its_choices():
    workspace = Workspace()
    workspace.choices.keep, name = ["Rain"], workspace.loaded.name
    workspace.open_sample("penguins")
    workspace.go_back()
    assert (workspace.loaded.name, workspace.choices.keep) == (name, ["Rain"])


def test_the_store_drops_the_idle_and_the_surplus_and_takes_no_chosen_key(monkeypatch):
    now = [0]
    held = store.Store(lambda: now[0])
    key, workspace = held.find("chosen")
    workspace.open_sample("penguins")
    now[0] = store.IDLE_HOURS * 3600 - 1
    assert key != "chosen"
    assert held.find(key)[1] is workspace
    now[0] *= 3
    held.sweep()
    assert (workspace.loaded.name, workspace.previous) == (Workspace().loaded.name, None)
    monkeypatch.setattr(store, "MAX_WORKSPACES", 2)
    keys = [held.find(None)[0] for _ in range(3)]
    assert [held.find(key)[0] == key for key in reversed(keys)] == [True, True, False]


def test_looking_at_samples_or_reading_another_way_loses_nothing():
    workspace = opened(to_csv(bl.sample(SHOP, 60)))
    workspace.choices.targets = ["Sale"]
    workspace.read(workspace.loaded.upload, ReadOptions(header=False))
    assert workspace.choices.targets == []
    workspace.go_back()
    for name in ("penguins", "asia"):
        workspace.open_sample(name)
    workspace.go_back()
    assert (workspace.loaded.name, workspace.choices.targets) == ("file.csv", ["Sale"])
