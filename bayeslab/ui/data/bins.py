"""See where numbers are cut, and cut them elsewhere."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from bayeslab.data.cuts import MAX_STATES
from bayeslab.data.values import holds_numbers
from bayeslab.model.variable import binned, state_name
from bayeslab.ui.text import cut_points
from bayeslab.ui.widgets import labelled, tied
from bayeslab.ui.workspace import Workspace

_METHODS = {
    "auto": "Where the targets change",
    "quantile": "Equal rows",
    "width": "Equal width",
    "mdl": "MDL",
}


def editor(workspace: Workspace) -> None:
    from bayeslab.views.charts.histogram import histogram  # the first page need not load Altair

    project = workspace.project
    columns = {
        name: column
        for name, column in project.columns.items()
        if holds_numbers(project.table[name]) and column.kind not in ("constant", "empty")
    }
    if not columns:
        st.info("This table has no columns of numbers, so nothing is binned.")
        return
    _general_rule(workspace)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Column", list(columns), width=220)
        variable = columns[name].variable
        cuts = variable.cuts if variable else ()
        st.text_input(
            "Its cut points",
            placeholder="Not binned. Type cut points, with spaces between",
            **tied(
                f"cuts of {name}", " ".join(map(state_name, cuts)), partial(_cut, workspace, name)
            ),
        )
        is_changed = name in project.binning.columns
        st.button("Reset", on_click=_cut, args=(workspace, name, ""), disabled=not is_changed)
    st.altair_chart(
        histogram(project.table[name], cuts), alt="The column's values, and its cut points"
    )


def _general_rule(workspace: Workspace) -> None:
    binning = workspace.project.binning
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        st.segmented_control(
            "Cut numbers",
            **labelled(_METHODS),
            required=True,
            **tied("bin method", binning.method, lambda method: _change(workspace, method=method)),
        )
        st.slider(
            "Bins",
            2,
            max(10, binning.count),
            disabled=binning.method == "auto"
            or (binning.method == "mdl" and bool(workspace.project.targets)),
            **tied("bin count", binning.count, lambda count: _change(workspace, count=count)),
        )


def _cut(workspace: Workspace, name: str, text: str) -> None:
    points = cut_points(text)
    rules = dict(workspace.project.binning.columns)
    if points:
        rules[name] = list(binned(name, points[: MAX_STATES - 1]).cuts)
    else:
        rules.pop(name, None)
    _change(workspace, columns=rules)


def _change(workspace: Workspace, **changes: Any) -> None:
    project = workspace.project
    project.bins = replace(project.binning, **changes)
