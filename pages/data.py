"""What is in my table, how was it read, and what do I want to predict?"""

import streamlit as st

from bayeslab.ui.data import bins, loading
from bayeslab.ui.data.reading import Reading
from bayeslab.ui.shell import enter
from bayeslab.ui.store import IDLE_HOURS
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, next_step, show_refusal, target_picker, upload
from bayeslab.views.columns import column_summary

MISSING = {"available": "Use the other cells", "state": "Treat as a state", "drop": "Drop the row"}

workspace = enter()
loaded, table = workspace.loaded, workspace.loaded.table
choosing, showing = st.columns([1, 2.3], gap="large")

with choosing:
    st.subheader("bayeslab", anchor=False)
    st.markdown("Load a table, watch a search find what matters, then question the network.")
    upload(
        "Upload a table (CSV, Excel, Parquet), a network, or saved work",
        workspace.open_file,
        kept=workspace.loaded.name,
    )
    loading.sample_picker(workspace)
    target_picker(workspace)
    next_step("Watch the search", "search")
    loading.way_back(workspace)

with showing:
    with st.container(horizontal=True, vertical_alignment="center"):
        size = f"{len(table):,} rows, {len(table.columns):,} columns"
        st.markdown(
            f"#### {plain(workspace.loaded.name)} &nbsp; :gray[:small[{size}]]",
            width="stretch",
            anchors=False,
        )
        with st.popover("Blanks", icon=":material/tune:"):
            st.radio(
                "A blank cell",
                list(MISSING),
                format_func=MISSING.__getitem__,
                **bound(workspace, "missing"),
            )
    show_refusal()
    if workspace.refused:
        with st.expander(f"Try reading {plain(workspace.refused[0].name)} another way"):
            Reading(workspace, *workspace.refused).of_the_file()
            st.button("Leave it", on_click=setattr, args=(workspace, "refused", None))
    loading.reading_report(workspace)
    columns, cuts, how, rows = st.tabs(["Columns", "Bins", "Reading", "First rows"], key="tabs")
    with how:
        if loaded.upload and not workspace.refused:
            st.caption(
                f"Read as {plain(loaded.report.how_read)}. It is dropped after {IDLE_HOURS} idle hours."
            )
            reading = Reading(workspace, loaded.upload, loaded.reading)
            reading.of_the_file()
            reading.of_a_column()
        else:
            st.caption(
                "Another file is being tried, above."
                if loaded.upload
                else "These rows were drawn from a network."
            )
    with cuts:
        bins.editor(workspace)
    columns.dataframe(
        column_summary(workspace.columns(), workspace.choices.targets),
        hide_index=True,
        row_height=30,
        height=min(540, 37 + 30 * len(table.columns)),
        column_config={
            "Column": st.column_config.TextColumn(width=150),
            "Role": st.column_config.TextColumn(width=70),
            "Type": st.column_config.TextColumn(width=110),
            "States or bins": st.column_config.TextColumn(width=440),
            "Missing": st.column_config.NumberColumn(width=70, format="percent", step=0.001),
        },
    )
    rows.dataframe(
        table.iloc[:200, :200], hide_index=True, row_height=30, height=540, placeholder=""
    )
