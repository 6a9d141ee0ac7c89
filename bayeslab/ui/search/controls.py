"""The choice of search, its settings, and prior knowledge."""

from functools import partial

import streamlit as st

from bayeslab.model.graph import Arc
from bayeslab.options import DEFAULT_MAX_TESTS
from bayeslab.project.pages import LEARNED, ORIGIN
from bayeslab.structure.methods import METHODS
from bayeslab.ui.widgets import assign, bound, chips, labelled, next_step, tied, usable_columns
from bayeslab.ui.workspace import Workspace

_ALPHAS = (0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)


def method_picker(workspace: Workspace) -> None:
    st.selectbox(
        "Search method",
        **labelled(
            {name: f"{method.label}: {method.in_brief}" for name, method in METHODS.items()}
        ),
        label_visibility="collapsed",
        width=200,
        **bound(workspace, "method"),
    )


def alpha_slider(workspace: Workspace) -> None:
    levels = sorted({*_ALPHAS, workspace.project.alpha})
    st.select_slider("Remove an edge when p is above (alpha)", levels, **bound(workspace, "alpha"))


def on_to_explore(workspace: Workspace) -> None:
    def show_the_learned_network() -> None:
        explore = workspace.project.pages.explore
        if explore.network != ORIGIN:
            explore.network = LEARNED

    next_step("Explore", "explore", show_the_learned_network)


def settings(workspace: Workspace) -> None:
    with st.popover("Settings", icon=":material/tune:"), st.container(width=400):
        search, knowledge, about = st.tabs(["Search", "Prior knowledge", "The methods"])
        with search:
            _search(workspace)
        with knowledge:
            _knowledge(workspace)
        about.markdown(
            "  \n".join(f"**{method.label}** {method.about}" for method in METHODS.values())
        )


def _search(workspace: Workspace) -> None:
    alpha_slider(workspace)
    st.toggle("Refine by score after the tests", **bound(workspace, "refine"))
    st.toggle(
        "Then add the detail that the rows demand",
        help="Without it the network is a sparse outline, whose answers the rows often contradict.",
        **tied(
            "detail",
            workspace.project.detail == "full",
            lambda is_on: assign(workspace, "detail", "full" if is_on else "outline"),
        ),
    )
    st.toggle(
        "Search from the spouses too",
        help="Slower, but confirms the edges at the rim of the blanket.",
        **bound(workspace, "confirm"),
    )
    st.toggle("Show bootstrap confidence", **bound(workspace, "pages.search.show_confidence"))
    with st.container(horizontal=True):
        st.number_input(
            "Largest set",
            help="The most columns that a test may be given.",
            min_value=0,
            value=None,
            placeholder="Any",
            width=115,
            **bound(workspace, "max_order"),
        )
        st.number_input(
            "Most tests",
            min_value=0,
            max_value=DEFAULT_MAX_TESTS,
            width=130,
            **bound(workspace, "max_tests"),
        )
        st.number_input("Seed", min_value=0, width=115, **bound(workspace, "seed"))


def _knowledge(workspace: Workspace) -> None:
    names = usable_columns(workspace)
    st.multiselect(
        "These come first: no later column causes them",
        names,
        select_all=False,
        **bound(workspace, "first"),
    )
    st.multiselect(
        "These cause no other column", names, select_all=False, **bound(workspace, "last")
    )
    with st.form("arc", border=False):
        left, right = st.columns(2)
        left.selectbox("Arc from", names, key="arc from")
        right.selectbox("Arc to", names, index=min(1, len(names) - 1), key="arc to")
        left.form_submit_button(
            "Require", on_click=_add_arc, args=(workspace, "required"), width="stretch"
        )
        right.form_submit_button(
            "Forbid", on_click=_add_arc, args=(workspace, "forbidden"), width="stretch"
        )
    for kind in ("required", "forbidden"):
        if arcs := workspace.project.choices[kind]:
            labels = {arc: f"{arc[0]} → {arc[1]}" for arc in arcs}
            chips(f"{kind.capitalize()} arcs", labels, partial(_remove_arc, workspace, kind))


def _add_arc(workspace: Workspace, kind: str) -> None:
    """The last word on an arc holds: to require it lifts a ban on it, and the other way round."""
    arc = st.session_state["arc from"], st.session_state["arc to"]
    if arc[0] != arc[1]:
        for either in ("required", "forbidden"):
            _remove_arc(workspace, either, arc)
        setattr(workspace.project, kind, [*workspace.project.choices[kind], arc])


def _remove_arc(workspace: Workspace, kind: str, arc: Arc) -> None:
    project = workspace.project
    setattr(project, kind, [other for other in project.choices[kind] if other != arc])
