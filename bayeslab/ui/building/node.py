"""The selected node: its name, its parents and its states."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.ui.building import table
from bayeslab.ui.building.bench import Bench
from bayeslab.ui.widgets import bound


def show(bench: Bench, network: bl.Network) -> None:
    if bench.drawing.selected not in network.nodes:
        bench.drawing.selected = None
    name = bench.drawing.selected
    with st.container(horizontal=True, vertical_alignment="bottom"):
        selection = bound(bench.workspace, "pages.build.selected")
        st.selectbox(
            "Node", list(network.nodes), placeholder="Choose a node, or click one", **selection
        )
        if name is None:
            return
        node = network.nodes[name]
        with st.popover("Name and states", icon=":material/edit:"):
            st.text_input("Name", **_field("name", name, partial(_rename, bench, name)))
            _states(bench, node)
        st.button(
            "Delete",
            icon=":material/delete:",
            key=f"remove-node {name}",
            on_click=bench.delete_node,
            args=(name,),
        )
    st.multiselect(
        "Its parents",
        [other for other in network.nodes if other != name],
        placeholder="None",
        select_all=False,
        **_field(
            f"parents of {name}",
            list(node.parents),
            partial(bench.edit, _with_parents, name, node.parents),
        ),
    )
    table.show(bench, network, name)


def _rename(bench: Bench, name: str, new_name: str) -> None:
    if bench.edit(bl.edit.rename_node, name, new_name):
        bench.drawing.selected = new_name


def _with_parents(
    network: bl.Network, name: str, shown: Sequence[str], chosen: Sequence[str]
) -> bl.Network:
    """Only what the user changed, so that a parent added in another tab stays."""
    for parent in shown:
        if parent not in chosen and (parent, name) in network.arcs:
            network = bl.edit.remove_arc(network, parent, name)
    for parent in chosen:
        if parent not in shown:
            network = bl.edit.add_arc(network, parent, name)
    return network


def _states(bench: Bench, node: bl.Node) -> None:
    def edit(change: Callable[..., bl.Network], *arguments: str) -> Callable[..., Any]:
        return lambda *text: bench.edit(change, node.name, *arguments, *text)

    st.caption("States")
    for i, state in enumerate(node.variable.states):
        with st.container(horizontal=True):
            renaming = _field(f"state {i}", state, edit(bl.edit.rename_state, state))
            st.text_input(f"State {i + 1}", label_visibility="collapsed", **renaming)
            st.button(
                "Remove",
                key=f"remove-state {state}",
                disabled=node.variable.size == 1,
                on_click=edit(bl.edit.remove_state, state),
            )
    adding = _field("new state", "", edit(bl.edit.add_state))
    st.text_input("Add a state", placeholder="Add a state", label_visibility="collapsed", **adding)


def _field(name: str, value: object, take: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments of a widget that shows a value and hands over a new one, unless that is blank."""

    def hand_over() -> None:
        new = st.session_state[key]
        if isinstance(new, str):
            # A closed popover sends its text again with each later run, so the widget is replaced.
            uses[name] += 1
            new = new.strip()
        if new not in ("", value):
            take(new)

    uses = st.session_state.setdefault("field uses", Counter())
    shown_text = value if isinstance(value, str) else ""
    key = f"node.{name}.{uses[name]}.{shown_text}"
    st.session_state[key] = value
    return {"key": key, "on_change": hand_over}
