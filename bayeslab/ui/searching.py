"""The Search page's controls."""

import streamlit as st

from bayeslab.structure.search import METHODS
from bayeslab.ui.widgets import bound
from bayeslab.ui.workspace import Workspace


def method_picker(workspace: Workspace) -> None:
    st.segmented_control(
        "Search",
        list(METHODS),
        format_func=METHODS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(workspace.options, "method"),
    )


def settings(workspace: Workspace) -> None:
    options = workspace.options
    with st.popover("Settings", icon=":material/tune:"):
        st.select_slider(
            "Remove an edge when p is above (alpha)",
            [0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2],
            **bound(options, "alpha"),
        )
        st.toggle("Refine by score after the tests", **bound(options, "refine"))
        st.toggle("Search from the spouses too", **bound(options, "confirm"))
        st.number_input(
            "Largest conditioning set",
            min_value=0,
            placeholder="No cap",
            value=None,
            **bound(options, "max_order"),
        )
        st.number_input("Seed", min_value=0, **bound(options, "seed"))
