"""One model, fitted to all the rows: its structure, and what it says of new rows."""

from typing import IO, Any

import pandas as pd
import streamlit as st

import bayeslab as bl
from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.catalogue import fit_named
from bayeslab.classifiers.names import CLASSIFIER_NAMES
from bayeslab.classifiers.storage import to_json
from bayeslab.inference.scenario import Scenario
from bayeslab.tables.new_rows import read_verbatim
from bayeslab.tables.writing import to_csv
from bayeslab.ui import component
from bayeslab.ui.loaded import Upload
from bayeslab.ui.shell import page
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, show_refusal, upload
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.sketch import classifier_sketch

_ROWS_SHOWN = 1000


def structure(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        model = _chosen_model(workspace)
        name, network = _chosen_network(workspace, model)
        size = f"{len(network.nodes) - len(network.targets):,} features, {network.n_parameters:,} parameters"
        st.caption(size, width="stretch")
        st.download_button(
            "Save the model",
            lambda: to_json(model, workspace.loaded.reading),
            "model.json",
            icon=":material/download:",
            on_click="ignore",
        )
        if st.button("Open in Explore", type="primary"):
            workspace.explore(name, network)
            st.switch_page(page("explore"))
    with st.container(key="under-two-bars"):
        component.show(
            component.picture(workspace, "sketch", network, lambda: classifier_sketch(network))
        )


def predictions(workspace: Workspace) -> None:
    contest, cleaning = workspace.choices.contest, workspace.loaded.reading.cleaning

    def take(file: IO[bytes]) -> None:
        new = Upload.of(file)
        with bl.collected_warnings():
            rows, _ = read_verbatim(new.file(), model.variables_, cleaning)
            model.predict(rows.head(1))  # if it is refused now, the earlier rows stay
        contest.new_rows = new

    left, right = st.columns([1, 3.2], gap="medium")
    with left:
        model = _chosen_model(workspace)
        upload("New rows to predict", take)
        show_refusal()
        if not contest.new_rows:
            st.caption(
                "Columns are matched by name. Until you upload some, these are the table's first rows."
            )
    rows, result, notes = workspace.run(
        "prediction", _predict, model, new=contest.new_rows or workspace.loaded, cleaning=cleaning
    )

    with right:
        added = list(result.columns[len(rows.columns) :])
        percent = st.column_config.NumberColumn(format="percent", step=0.001)
        picked = st.dataframe(
            result[[*added, *result.columns[: min(200, len(rows.columns))]]]
            .head(_ROWS_SHOWN)
            .round(dict.fromkeys(added, 3)),
            hide_index=True,
            row_height=30,
            height=610,
            placeholder="",
            column_config={name: percent for name in added if name.startswith("P(")},
            on_select="rerun",
            selection_mode="single-row",
        ).selection.rows
    with left:
        for note in notes:
            st.warning(plain(note))
        st.download_button(
            f"Download {len(rows):,} predictions",
            lambda: to_csv(result),
            "predictions.csv",
            icon=":material/download:",
            type="primary",
            on_click="ignore",
        )
        name, network = _chosen_network(workspace, model)
        number = min(picked[0] if picked else 0, len(rows) - 1)
        if st.button(f"Open row {number + 1} in Explore", help="Tick a row to choose another."):
            findings = rows.iloc[number].drop(list(network.targets), errors="ignore").to_dict()
            workspace.explore(name, network, Scenario.of_row(network, findings))
            st.switch_page(page("explore"))


def _predict(
    model: Classifier, new: Any, cleaning: dict[str, Any], on_progress: object
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    with bl.collected_warnings() as notes:
        if isinstance(new, Upload):
            rows, written = read_verbatim(new.file(), model.variables_, cleaning)
        else:
            rows = written = new.table.head(_ROWS_SHOWN)
        return rows, model.predict_table(rows, beside=written), notes


def _chosen_model(workspace: Workspace) -> Classifier:
    choices = workspace.choices
    st.selectbox(
        "Model",
        list(CLASSIFIER_NAMES),
        format_func=CLASSIFIER_NAMES.__getitem__,
        label_visibility="collapsed",
        width=200,
        **bound(choices.contest, "model"),
    )
    return workspace.run(
        "fit",
        lambda table, on_progress, **options: fit_named(table, **options),
        workspace.loaded.table,
        targets=list(choices.targets),
        name=choices.contest.model,
        bins=workspace.bins,
    )


def _chosen_network(workspace: Workspace, model: Classifier) -> tuple[str, bl.Network]:
    """A name for it, and the network."""
    contest, networks = workspace.choices.contest, model.networks_
    contest.network = min(contest.network, len(networks) - 1)

    def label(i: int) -> str:
        target = f", for {networks[i].targets[0]}" * (
            len(networks[i].targets) < len(model.targets_)
        )
        return f"Network {i + 1} of {len(networks)}{target}"

    if len(networks) > 1:
        st.selectbox(
            "Which of its networks",
            range(len(networks)),
            format_func=label,
            label_visibility="collapsed",
            width=280,
            **bound(contest, "network"),
        )
    number = f" {contest.network + 1} of {len(networks)}" * (len(networks) > 1)
    return CLASSIFIER_NAMES[contest.model] + number, networks[contest.network]
