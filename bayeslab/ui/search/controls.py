"""The choice of search, its settings, and prior knowledge."""

from functools import partial

import streamlit as st

from bayeslab.structure.search import METHODS
from bayeslab.ui.widgets import bound, chips
from bayeslab.ui.workspace import Workspace

_IN_BRIEF = {
    "ipc": "random order",
    "dos": "by past success",
    "las": "by shared success",
    "guided": "by strength",
    "pc": "the whole graph",
    "iamb": "grow, shrink",
    "pcmb": "per target",
    "ipc_mb": "per target",
    "score": "no tests",
}
_ABOUT = """**IPC** searches outward from the targets, testing in random order.
**DOS** first tries the columns that have removed most edges; **LAS** credits large sets less.
**Guided** first tries the columns most strongly tied to the node.
**PC** learns the whole graph. **IAMB**, **PCMB** and **IPC-MB** take one target at a time.
**Score** makes no tests, and looks for the graph that describes the data best."""


def method_picker(workspace: Workspace) -> None:
    st.selectbox(
        "Search method",
        list(METHODS),
        format_func=lambda method: f"{METHODS[method]}: {_IN_BRIEF[method]}",
        label_visibility="collapsed",
        width=200,
        **bound(workspace.options, "method"),
    )


def alpha_slider(workspace: Workspace) -> None:
    levels = [0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2]
    st.select_slider(
        "Remove an edge when p is above (alpha)", levels, **bound(workspace.options, "alpha")
    )


def settings(workspace: Workspace) -> None:
    options = workspace.options
    with st.popover("Settings", icon=":material/tune:"), st.container(width=400):
        search, knowledge, about = st.tabs(["Search", "Prior knowledge", "The methods"])
        with search:
            alpha_slider(workspace)
            st.toggle("Refine by score after the tests", **bound(options, "refine"))
            st.toggle(
                "Search from the spouses too",
                help="Slower, but confirms the edges at the rim of the blanket.",
                **bound(options, "confirm"),
            )
            st.toggle("Show bootstrap confidence", **bound(workspace.choices, "show_confidence"))
            with st.container(horizontal=True):
                st.number_input(
                    "Largest set",
                    help="The most columns that a test may be given.",
                    min_value=0,
                    value=None,
                    placeholder="Any",
                    width=115,
                    **bound(options, "max_order"),
                )
                st.number_input(
                    "Most tests",
                    min_value=1,
                    max_value=2_000_000,
                    width=130,
                    **bound(options, "max_tests"),
                )
                st.number_input("Seed", min_value=0, width=115, **bound(options, "seed"))
        with knowledge:
            _knowledge(workspace)
        about.markdown(_ABOUT.replace("\n", "\n\n"))


def _knowledge(workspace: Workspace) -> None:
    choices, names = workspace.choices, list(workspace.data().variables)
    st.multiselect(
        "No other column causes these", names, select_all=False, **bound(choices, "first")
    )
    st.multiselect("These cause no other column", names, select_all=False, **bound(choices, "last"))
    left, right = st.columns(2)
    arc = left.selectbox("Arc from", names), right.selectbox("Arc to", names, index=1)
    for column, verb, arcs in (
        (left, "Require", choices.required),
        (right, "Forbid", choices.forbidden),
    ):
        column.button(
            verb,
            on_click=arcs.append,
            args=(arc,),
            disabled=arc in arcs or arc[0] == arc[1],
            width="stretch",
        )
    for kind in ("required", "forbidden"):
        if arcs := getattr(choices, kind):
            labels = {arc: f"{arc[0]} → {arc[1]}" for arc in arcs}
            chips(f"{kind.capitalize()} arcs", labels, on_keep=partial(setattr, choices, kind))
