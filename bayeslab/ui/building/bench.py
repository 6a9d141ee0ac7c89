"""The network being built, and the one way to change it."""

from collections.abc import Callable
from itertools import count
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.model.building import as_table
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.editor import free_place, placed
from bayeslab.views.graphs.layout import Point


class Bench:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.drawing = workspace, workspace.drawing
        names = self.drawing.network.nodes if self.drawing.network else {}
        if self.drawing.selected not in names:
            self.drawing.selected = next(iter(names), None)

    def attempt(self, make: Callable[[], bl.Network | None]) -> None:
        """Put a new network in place, as a step that can be undone; or keep why not, for the page."""
        st.session_state.objection = None
        try:
            with bl.collected_warnings() as notes:
                network = make()
        except bl.BayesLabError as error:
            st.session_state.objection = (
                f"Nothing was changed. {error}",
                getattr(error, "cycle", ()),
            )
            return
        st.session_state.remarks = notes
        if network is not self.drawing.network:
            self.workspace.history.change(self.drawing, network and placed(network))

    def edit(self, change: Callable[..., bl.Network], *arguments: Any) -> None:
        self.attempt(lambda: self.drawing.network and change(self.drawing.network, *arguments))

    def add_node(self, name: str = "", position: Point | None = None) -> None:
        """One named after a column of the table gets that column's states."""
        network = self.drawing.network
        nodes = dict(network.nodes) if network else {}
        name = name.strip() or next(f"node {i}" for i in count(1) if f"node {i}" not in nodes)
        if name in nodes:
            st.session_state.objection = (
                f"There is a node {name!r} already. Choose another name.",
                (),
            )
            return
        variable = self.workspace.data().variables.get(name) or bl.Variable(name, ("yes", "no"))
        node = bl.Node(
            variable, (), as_table([variable], None), position=position or free_place(network)
        )
        self.attempt(
            lambda: bl.Network([*nodes.values(), node], network.targets if network else ())
        )
        self.drawing.selected = name

    def take(self, kind: str, *details: Any) -> None:
        """What the graph asks for."""
        arcs = {
            "arc": bl.edit.add_arc,
            "reverse": bl.edit.reverse_arc,
            "delete": bl.edit.remove_arc,
        }
        st.session_state.objection = None
        if kind == "add":
            self.add_node(position=(round(details[0]), round(details[1])))
        elif kind == "move":
            self.edit(bl.edit.move, {details[0]: details[1:]})
        else:
            if kind in arcs:
                self.edit(arcs[kind], *details)
            self.drawing.selected = details[0 if kind == "reverse" else -1]
