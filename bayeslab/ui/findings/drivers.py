"""The Drivers view."""

from functools import partial

import streamlit as st

from bayeslab.project import findings
from bayeslab.tables.writing import to_csv
from bayeslab.ui.workspace import Workspace
from bayeslab.views.charts.findings import drivers_chart

_MOST_COLUMNS_DRAWN = 30


def show(workspace: Workspace, focus: findings.Focus) -> None:
    drivers = findings.drivers_of(workspace.project, focus)
    if drivers.empty:
        st.info("No other column is filled in the rows that have this target.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        rest = ""
        if drivers["rank"].max() > _MOST_COLUMNS_DRAWN:
            rest = f" The first {_MOST_COLUMNS_DRAWN} columns are drawn; the table has them all."
        st.caption(
            f"The outcome's rate in each state. The dashed line is the overall rate.{rest}",
            width="stretch",
        )
        st.download_button(
            "Table",
            partial(to_csv, drivers),
            "drivers.csv",
            icon=":material/download:",
            on_click="ignore",
        )
    chart = drivers_chart(drivers[drivers["rank"] <= _MOST_COLUMNS_DRAWN], drivers.attrs["rate"])
    st.altair_chart(chart, alt="The outcome's rate in each state of each column")
