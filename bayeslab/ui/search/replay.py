"""The Replay view: the player, its downloads, and "Why this edge?"."""

import math
from functools import partial
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.structure.events import Tested
from bayeslab.ui import component
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.replay import confidence_view, replay_view
from bayeslab.views.text import edges as reasons

_MAX_ROWS_OF_COUNTS = 5000


def player(workspace: Workspace, search: bl.SearchResult) -> None:
    view = component.picture(workspace, "player", search, lambda: replay_view(search))
    confidence = None
    if workspace.choices.show_confidence:
        shares = workspace.run(
            "bootstrap", bl.bootstrap, workspace.data(), **workspace.search_arguments()
        )
        confidence = confidence_view(view, shares)
    else:
        workspace.forget("bootstrap")

    def take(question: Any) -> None:
        st.session_state.question = question["pair"]

    component.show(view | {"confidence": confidence}, question=take)
    if asked := st.session_state.pop("question", None):
        _why(workspace, search, *_complete_pair(search, *asked))


def downloads(search: bl.SearchResult) -> None:
    with st.popover("Save", icon=":material/download:"):
        for label, name, make in (
            ("The replay, as a page that plays offline", "replay.html", bl.replay_html),
            ("The graph, as SVG", "graph.svg", partial(bl.graph_picture, format="svg")),
            ("The graph, as PNG", "graph.png", partial(bl.graph_picture, format="png")),
        ):
            st.download_button(
                label, partial(make, search), name, type="tertiary", on_click="ignore"
            )


def _complete_pair(search: bl.SearchResult, a: str | None, b: str | None) -> tuple[str, str]:
    """Where the player has no pair in view, start from one that is likely to be of interest."""
    nodes = search.trace.nodes
    a = a if a in nodes else next(iter((*search.targets, *nodes)))
    others = (*sorted(search.graph.neighbours(str(a))), *nodes)
    return str(a), str(b if b in nodes else next(name for name in others if name != a))


@st.dialog("Why this edge?", width="small", position="right")
def _why(workspace: Workspace, search: bl.SearchResult, a: str, b: str) -> None:
    nodes = search.trace.nodes
    left, right = st.columns(2)
    a = left.selectbox("Between", nodes, nodes.index(a))
    b = right.selectbox("And", nodes, nodes.index(b))
    if a == b:
        st.info("Pick two different columns.")
        return
    history = bl.edge_history(search, a, b)
    st.subheader(plain(reasons.headline(history)), anchor=False)
    for reason in reasons.edge_reasons(search, history):
        st.markdown(plain(reason))
    if history.test:
        _deciding_test(workspace, history.test, removed=history.outcome == "removed")


def _deciding_test(workspace: Workspace, test: Tested, removed: bool) -> None:
    members = ", ".join(test.given) or "empty"
    st.text(f"{'Separating' if removed else 'Conditioning'} set: {members}")
    if test.testable:
        p_value = f"{test.p_value:.2g}" if test.p_value else "below 1e-300"
        st.markdown(
            f"G-squared **{test.statistic:,.2f}** · degrees of freedom **{test.dof}** · p **{p_value}** "
            f"· {test.rows:,} rows"
        )
    data = workspace.data()
    if math.prod(data.sizes[name] for name in (test.x, *test.given)) <= _MAX_ROWS_OF_COUNTS:
        st.caption("Rows observed, and in brackets the rows expected if the two were independent.")
        st.dataframe(
            reasons.counts_table(bl.contingency(data, test)), hide_index=True, row_height=28
        )
