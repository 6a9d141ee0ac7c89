"""The Build page's top row: where to start, and where to take the result."""

from collections.abc import Callable
from typing import IO

import streamlit as st

import bayeslab as bl
from bayeslab.formats.networks import read_network_or_diagram
from bayeslab.project.exploring import explored_network
from bayeslab.project.pages import BUILT
from bayeslab.samples import samples
from bayeslab.ui.building.bench import Bench
from bayeslab.ui.shell import page
from bayeslab.ui.widgets import network_download, upload


def show(bench: Bench) -> None:
    history = bench.workspace.history
    network = bench.drawing.network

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
        on_click=bench.undo,
        disabled=not history.earlier,
    )
    st.button(
        "Redo",
        icon=":material/redo:",
        on_click=bench.redo,
        disabled=not history.later,
    )
    st.button(
        "Tidy",
        help="Lay the graph out anew.",
        on_click=bench.tidy,
        disabled=not network,
    )
    st.space("stretch")
    with st.popover("Save", icon=":material/download:", disabled=not network):
        if network:
            network_download(network)
    if st.button("Open in Explore", type="primary", disabled=not network):
        bench.workspace.project.pages.explore.network = BUILT
        st.switch_page(page("explore"))


def _starts(bench: Bench) -> None:
    project = bench.workspace.project
    starts: dict[str, Callable[[], bl.Network | None]] = {
        "Nothing": lambda: None,
        "The table's columns, without arcs": lambda: bl.fit_network(project.data, []),
        "The network in Explore": lambda: explored_network(project),
    }
    for name, sample in samples().items():
        if sample.is_network:
            starts[f"The sample {name}"] = sample.diagram if sample.is_diagram else sample.network

    def take(file: IO[bytes]) -> None:
        bench.start_from(lambda: read_network_or_diagram(file))

    with st.popover("Start from", icon=":material/note_add:", key="starts", on_change="rerun"):
        with st.container(gap=None):
            clicked = [
                label for label in starts if st.button(label, type="tertiary", on_click=_close)
            ]
        upload("A network file", take)
    if clicked:  # not in a callback, since a search may need to show its progress
        bench.start_from(starts[clicked[0]])
        st.rerun()


def _close() -> None:
    st.session_state.starts = False
