"""The table itself: its columns, and its first rows."""

import streamlit as st

from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, labelled
from bayeslab.ui.workspace import Workspace
from bayeslab.views.text.columns import column_summary

_MISSING = {"available": "Use the other cells", "state": "Treat as a state", "drop": "Drop the row"}


def heading(workspace: Workspace) -> None:
    source = workspace.project.source
    size = f"{len(source.table):,} rows, {len(source.table.columns):,} columns"
    with st.container(horizontal=True, vertical_alignment="center"):
        title = f"#### {plain(source.name)} &nbsp; :gray[:small[{size}]]"
        st.markdown(title, width="stretch", anchors=False)
        with st.popover("Blanks", icon=":material/tune:"):
            st.radio("A blank cell", **labelled(_MISSING), **bound(workspace, "missing"))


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
            "States or bins": st.column_config.TextColumn(width=440),
            "Missing": st.column_config.NumberColumn(width=70, format="percent", step=0.001),
        },
    )


def first_rows(workspace: Workspace) -> None:
    rows = workspace.project.table.iloc[:200, :200]
    st.dataframe(rows, hide_index=True, row_height=30, height=540, placeholder="")
