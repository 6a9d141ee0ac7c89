"""The Build page's top row: where to start, and where to take the result."""

from typing import IO

import streamlit as st

import bayeslab as bl
from bayeslab.samples import samples
from bayeslab.ui.building.bench import Bench
from bayeslab.ui.shell import page
from bayeslab.ui.widgets import network_download, upload
from bayeslab.views.graphs.editor import tidied

BUILT = "Built by hand"


def show(bench: Bench) -> None:
    workspace, drawing, history = bench.workspace, bench.drawing, bench.workspace.history
    network = drawing.network

    def add() -> None:
        bench.add_node(st.session_state.new_node)

    _starts(bench)
    with (
        st.form("new node", clear_on_submit=True, border=False, width=290),
        st.container(horizontal=True, gap="xsmall"),
    ):
        st.text_input(
            "A new node's name",
            placeholder="A new node's name",
            label_visibility="collapsed",
            key="new_node",
        )
        st.form_submit_button("Add", on_click=add)
    st.button(
        "Undo",
        icon=":material/undo:",
        on_click=history.undo,
        args=(drawing,),
        disabled=not history.earlier,
    )
    st.button(
        "Redo",
        icon=":material/redo:",
        on_click=history.redo,
        args=(drawing,),
        disabled=not history.later,
    )
    st.button(
        "Tidy",
        help="Lay the graph out anew.",
        on_click=bench.edit,
        args=(tidied,),
        disabled=not network,
    )
    st.space("stretch")
    with st.popover("Save", icon=":material/download:", disabled=not network):
        if network:
            network_download(network)
    if st.button("Open in Explore", type="primary", disabled=not network) and network:
        workspace.explore(BUILT, network)
        st.switch_page(page("explore"))


def _starts(bench: Bench) -> None:
    workspace = bench.workspace

    def take(file: IO[bytes]) -> None:
        bench.attempt(lambda: bl.read_network(file))

    starts = {
        "Nothing": lambda: None,
        "The table's columns, without arcs": lambda: bl.fit_network(workspace.data(), []),
        "The network in Explore": workspace.network,
    } | {f"The sample {name}": own.network for name, own in samples().items() if own.is_network}
    with st.popover("Start from", icon=":material/note_add:", key="starts", on_change="rerun"):
        with st.container(gap=None):
            chosen = [
                make
                for label, make in starts.items()
                if st.button(label, type="tertiary", on_click=_close)
            ]
        upload("A network file", take)
    for make in chosen:  # not in a callback, since a search may need to show its progress
        bench.attempt(make)
        st.rerun()


def _close() -> None:
    st.session_state.starts = False
