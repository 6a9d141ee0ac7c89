"""What is in my table, how was it read, and what do I want to predict?"""

import streamlit as st

from bayeslab.ui.data import bins, contents, loading, reading, recent, tour
from bayeslab.ui.notices import show_refusal
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import next_step, order_in_time, target_picker

TABS = {
    "Columns": contents.columns,
    "Bins": bins.editor,
    "Reading": reading.editor,
    "First rows": contents.first_rows,
}

workspace = enter()
choosing, showing = st.columns([1, 2.3], gap="large")

with choosing:
    st.subheader("bayeslab", anchor=False)
    st.markdown(
        "Turn a table into a Bayesian network: see what drives an outcome, and ask what if."
    )
    loading.uploader(workspace)
    loading.sample_picker(workspace)
    target_picker(workspace)
    order_in_time(workspace)
    next_step("Watch the search", "search")
    recent.show(workspace)

with showing:
    contents.heading(workspace)
    show_refusal()
    reading.of_a_refused_file(workspace)
    loading.reading_report(workspace)
    tabs = st.tabs(list(TABS), key="tabs", on_change="rerun")
    for tab, show in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab:
                show(workspace)
    if tabs[0].open:
        tour.show(workspace)
