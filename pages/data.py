"""What is in my table, how was it read, and what do I want to predict?"""

import streamlit as st

from bayeslab.ui.data import bins, contents, loading, reading
from bayeslab.ui.shell import enter
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, next_step, show_refusal, target_picker, upload

MISSING = {"available": "Use the other cells", "state": "Treat as a state", "drop": "Drop the row"}

workspace = enter()
table = workspace.loaded.table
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
            reading.Reading(workspace, *workspace.refused).of_the_file()
            st.button("Leave it", on_click=setattr, args=(workspace, "refused", None))
    loading.reading_report(workspace)
    tabs = {
        "Columns": contents.columns,
        "Bins": bins.editor,
        "Reading": reading.editor,
        "First rows": contents.first_rows,
    }
    for tab, show in zip(
        st.tabs(list(tabs), key="tabs", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                show(workspace)
