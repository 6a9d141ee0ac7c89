"""One model, fitted to all the rows: its structure, and what it says of new rows."""

from functools import partial
from typing import IO

import pandas as pd
import streamlit as st

import bayeslab as bl
from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.names import CLASSIFIER_NAMES
from bayeslab.classifiers.storage import to_json
from bayeslab.inference.scenario import Scenario
from bayeslab.project.predicting import FIRST_ROWS, Predictions, predictions
from bayeslab.project.source import Upload
from bayeslab.tables.new_rows import read_verbatim
from bayeslab.tables.writing import to_csv
from bayeslab.ui import component
from bayeslab.ui.notices import show_refusal
from bayeslab.ui.shell import page
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, labelled, upload
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.sketch import classifier_sketch

_MOST_COLUMNS_SHOWN = 200


def structure(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        model = _chosen_model(workspace)
        name, network = _chosen_network(workspace, model)
        n_features = len(network.nodes) - len(network.targets)
        st.caption(f"{n_features:,} features, {network.n_parameters:,} parameters", width="stretch")
        st.download_button(
            "Save the model",
            partial(to_json, model, workspace.project.source.reading),
            "model.json",
            icon=":material/download:",
            on_click="ignore",
        )
        if st.button("Open in Explore", type="primary"):
            workspace.project.pages.explore.show(name, network)
            st.switch_page(page("explore"))
    with st.container(key="under-two-bars"):
        component.show(
            component.picture(workspace, "sketch", network, lambda: classifier_sketch(network))
        )


def predict(workspace: Workspace) -> None:
    project = workspace.project
    left, right = st.columns([1, 3.2], gap="medium")
    with left:
        model = _chosen_model(workspace)
        upload("New rows to predict", partial(_take_new_rows, workspace, model))
        show_refusal()
        if not project.pages.compare.new_rows:
            st.caption(
                "Columns are matched by name. Until you upload some, these are the table's first rows."
            )
    predicted = predictions(project, model, project.pages.compare.new_rows)
    with right:
        number = _pick_row(predicted)
    with left:
        for note in predicted.notes:
            st.warning(plain(note))
        st.download_button(
            f"Download {len(predicted.rows):,} predictions",
            partial(to_csv, predicted.table),
            "predictions.csv",
            icon=":material/download:",
            type="primary",
            on_click="ignore",
        )
        name, network = _chosen_network(workspace, model)
        if st.button(
            f"Open row {number + 1} in Explore",
            key="open row",
            help="Tick a row to choose another.",
        ):
            _explore_row(workspace, name, network, predicted.rows.iloc[number])


def _take_new_rows(workspace: Workspace, model: Classifier, file: IO[bytes]) -> None:
    new_rows = Upload.of(file)
    with bl.collected_warnings():
        rows, _ = read_verbatim(
            new_rows.file(), model.variables_, workspace.project.source.reading.cleaning
        )
        model.predict(rows.head(1))  # if it is refused now, the earlier rows stay
    workspace.project.pages.compare.new_rows = new_rows


def _pick_row(predicted: Predictions) -> int:
    """Show the first rows, their predictions foremost. Returns the place of the ticked one."""
    n_given = len(predicted.rows.columns)
    given = list(predicted.table.columns[: min(_MOST_COLUMNS_SHOWN, n_given)])
    added = list(predicted.table.columns[n_given:])
    percent = st.column_config.NumberColumn(format="percent", step=0.001)
    ticked = st.dataframe(
        predicted.table[added + given].head(FIRST_ROWS).round(dict.fromkeys(added, 3)),
        hide_index=True,
        row_height=30,
        height=610,
        placeholder="",
        column_config={name: percent for name in added if name.startswith("P(")},
        on_select="rerun",
        selection_mode="single-row",
    ).selection.rows
    return min(ticked[0], len(predicted.rows) - 1) if ticked else 0


def _explore_row(workspace: Workspace, name: str, network: bl.Network, row: pd.Series) -> None:
    findings = row.drop(list(network.targets), errors="ignore").to_dict()
    explore = workspace.project.pages.explore
    explore.show(name, network)
    explore.set(Scenario.of_row(network, findings))
    st.switch_page(page("explore"))


def _chosen_model(workspace: Workspace) -> Classifier:
    st.selectbox(
        "Model",
        **labelled(CLASSIFIER_NAMES),
        label_visibility="collapsed",
        width=200,
        **bound(workspace, "pages.compare.model"),
    )
    return workspace.project.classifier(workspace.project.pages.compare.model)


def _chosen_network(workspace: Workspace, model: Classifier) -> tuple[str, bl.Network]:
    """A name for it, and the network."""
    compare = workspace.project.pages.compare
    networks = model.networks_
    compare.network = min(compare.network, len(networks) - 1)
    name = CLASSIFIER_NAMES[compare.model]
    if len(networks) == 1:
        return name, networks[0]

    labels = {i: f"Network {i + 1} of {len(networks)}" for i in range(len(networks))}
    if len(networks[0].targets) < len(model.targets_):
        labels = {i: f"{label}, for {networks[i].targets[0]}" for i, label in labels.items()}
    st.selectbox(
        "Which of its networks",
        **labelled(labels),
        label_visibility="collapsed",
        width=280,
        **bound(workspace, "pages.compare.network"),
    )
    return f"{name} {compare.network + 1} of {len(networks)}", networks[compare.network]
