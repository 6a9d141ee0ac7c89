"""The table itself: its columns, and its first rows."""

import streamlit as st

from bayeslab.data.weights import Weighting
from bayeslab.options import WeightKind
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, labelled, tied
from bayeslab.ui.workspace import Workspace
from bayeslab.views.text.columns import column_summary

_MISSING = {"available": "Use the other cells", "state": "Treat as a state", "drop": "Drop the row"}
_WEIGHT_KINDS = {"counts": "A count of cases", "survey": "A survey's weight"}


def heading(workspace: Workspace) -> None:
    source = workspace.project.source
    size = f"{len(source.table):,} rows, {len(source.table.columns):,} columns"
    if workspace.project.weights:
        size += f", weighted by {plain(workspace.project.weights)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        title = f"#### {plain(source.name)} &nbsp; :gray[:small[{size}]]"
        st.markdown(title, width="stretch", anchors=False)
        with st.popover("Blanks", icon=":material/tune:"):
            st.radio("A blank cell", **labelled(_MISSING), **bound(workspace, "missing"))
        with st.popover("Weights", icon=":material/weight:"):
            _weights(workspace)


def weigh(workspace: Workspace, column: str | None, kind: WeightKind) -> None:
    """Weights that cannot be are refused, and the project stays as it was."""
    project = workspace.project
    if column is not None:
        Weighting(column, kind).apply(project.table)
    project.weights = column
    project.weight_kind = kind


def _weights(workspace: Workspace) -> None:
    project = workspace.project
    st.radio(
        "A weight is",
        **labelled(_WEIGHT_KINDS),
        **tied(
            "weight kind",
            project.weight_kind,
            lambda kind: weigh(workspace, workspace.project.weights, kind),
        ),
    )
    st.selectbox(
        "The column that holds them",
        list(project.table.select_dtypes("number")),
        index=None,
        placeholder="None: each row is one case",
        width=280,
        **tied(
            "weights",
            project.weights,
            lambda name: weigh(workspace, name, workspace.project.weight_kind),
        ),
    )


def columns(workspace: Workspace) -> None:
    summary = column_summary(
        workspace.project.columns.values(), workspace.project.choices["targets"]
    )
    st.dataframe(
        summary,
        hide_index=True,
        row_height=30,
        height=min(540, 37 + 30 * len(summary)),
        column_config={
            "Column": st.column_config.TextColumn(width=150),
            "Role": st.column_config.TextColumn(width=70),
            "Type": st.column_config.TextColumn(width=110),
            "Question": st.column_config.TextColumn(width=190),
            "States or bins": st.column_config.TextColumn(
                width=210 if "Question" in summary else 400
            ),
            "Missing": st.column_config.NumberColumn(width=70, format="percent", step=0.001),
        },
    )


def first_rows(workspace: Workspace) -> None:
    rows = workspace.project.table.iloc[:200, :200]
    st.dataframe(rows, hide_index=True, row_height=30, height=540, placeholder="")
