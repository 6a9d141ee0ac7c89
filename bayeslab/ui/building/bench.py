"""The network being built, and the one way to change it."""

from collections.abc import Callable
from itertools import count
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.errors import listing
from bayeslab.model.building import as_table
from bayeslab.model.diagram import network_or_diagram
from bayeslab.project.pages import BuildPage
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.editor import free_place, placed, tidied
from bayeslab.views.graphs.layout import Point

_YES_OR_NO = ("yes", "no")
_ARC_EDITS = {"arc": bl.edit.add_arc, "reverse": bl.edit.reverse_arc, "delete": bl.edit.remove_arc}


class Bench:
    """Every edit is made to the network as it is by then, whichever tab changed it last."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @property
    def drawing(self) -> BuildPage:
        return self.workspace.project.pages.build

    def attempt(self, make: Callable[[], bl.Network | None]) -> bool:
        """Put a new network in place, as a step that can be undone; or keep why not, for the page."""
        st.session_state.objection = None
        try:
            with bl.collected_warnings() as notes:
                network = make()
        except bl.BayesLabError as error:
            cycle = error.cycle if isinstance(error, bl.CycleError) else ()
            st.session_state.objection = f"Nothing was changed. {error}", cycle
            return False
        st.session_state.remarks = notes
        if network is not self.drawing.network:
            self.workspace.history.change(self.drawing, placed(network) if network else None)
        return True

    def edit(self, change: Callable[..., bl.Network | None], *arguments: Any) -> bool:
        network = self.drawing.network
        return network is not None and self.attempt(lambda: change(network, *arguments))

    def start_from(self, make: Callable[[], bl.Network | None]) -> None:
        if self.attempt(make) and self.drawing.network:
            self.drawing.selected = next(iter(self.drawing.network.nodes))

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
        column = self.workspace.project.columns.get(name)
        variable = column.variable if column else None
        if variable is None or set(variable.states) == set(_YES_OR_NO):
            variable = bl.Variable(name, _YES_OR_NO)
        node = bl.Node(
            variable, (), as_table([variable], None), position=position or free_place(network)
        )
        targets = network.targets if network else ()
        self.attempt(lambda: network_or_diagram([*nodes.values(), node], targets))
        if variable.states != _YES_OR_NO:
            table = self.workspace.project.source.name
            st.session_state.remarks = [
                f"{name!r} has the states of that column of {table}: {listing(variable.states)}."
            ]
        self.drawing.selected = name

    def delete_node(self, name: str) -> None:
        """Nothing is selected afterwards, so that a second click has nothing to delete."""
        network = self.drawing.network
        if network and name in network.nodes:
            self.attempt(
                lambda: bl.edit.remove_node(network, name) if len(network.nodes) > 1 else None
            )
            self.drawing.selected = None

    def tidy(self) -> None:
        self.edit(tidied)

    def undo(self) -> None:
        self.workspace.history.undo(self.drawing)

    def redo(self) -> None:
        self.workspace.history.redo(self.drawing)

    def take(self, kind: str, *details: Any) -> None:
        """What the graph asks for."""
        st.session_state.objection = None
        if kind == "add":
            x, y = details
            self.add_node(position=(round(x), round(y)))
        elif kind == "move":
            name, x, y = details
            self.edit(bl.edit.move, {name: (x, y)})
        elif kind == "select":
            self.drawing.selected = details[0]
        else:
            parent, child = details
            self.edit(_ARC_EDITS[kind], parent, child)
            self.drawing.selected = parent if kind == "reverse" else child
