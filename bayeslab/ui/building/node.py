"""The selected node: its name, its kind, its parents and its states."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.errors import listing
from bayeslab.model.variable import state_name
from bayeslab.ui.building import table
from bayeslab.ui.building.bench import Bench
from bayeslab.ui.text import cut_points, plain
from bayeslab.ui.widgets import bound, labelled

_KINDS = {"chance": "Chance", "noisy": "Noisy-OR", "decision": "Decision", "utility": "Utility"}
_PARENTS = {
    "chance": "Its parents",
    "noisy": "Its causes, each of which acts on its own",
    "decision": "What is known when it is made",
    "utility": "What it depends on",
}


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
        with st.popover("Name and states", icon=":material/edit:"), st.container(width=300):
            st.text_input("Name", **_field("name", name, partial(_rename, bench, name)))
            if node.kind != "utility":
                _states(bench, node)
            if node.kind == "chance":
                _cuts(bench, node)
        st.button(
            "Delete",
            icon=":material/delete:",
            key=f"remove-node {name}",
            on_click=bench.delete_node,
            args=(name,),
        )
    kind = "noisy" if node.noisy else node.kind
    st.segmented_control(
        "Its kind",
        **labelled(_KINDS | ({"noisy": "Noisy-MAX"} if node.variable.size > 2 else {})),
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **_field(f"kind of {name}", kind, partial(bench.edit, _of_kind, name)),
    )
    st.multiselect(
        _PARENTS[kind],
        [other for other in network.nodes if other != name],
        placeholder="None",
        select_all=False,
        **_field(
            f"parents of {name}",
            list(node.parents),
            partial(bench.edit, _with_parents, name, node.parents),
        ),
    )
    if node.kind == "decision":
        st.caption(
            plain(f"Its options are {listing(node.variable.states)}. Explore finds the best.")
        )
    else:
        table.show(bench, network, name)


def _of_kind(network: bl.Network, name: str, kind: Any) -> bl.Network:
    if kind != "noisy":
        return bl.edit.set_kind(network, name, kind)
    return bl.edit.set_causes(bl.edit.set_kind(network, name, "chance"), name)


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

    def add() -> None:
        if state := st.session_state["new state"].strip():
            bench.edit(bl.edit.add_state, node.name, state)

    # In a form, which empties the field and leaves the cursor in it.
    with (
        st.form("adding a state", clear_on_submit=True, border=False),
        st.container(horizontal=True),
    ):
        st.text_input(
            "Add a state", placeholder="Add a state", label_visibility="collapsed", key="new state"
        )
        st.form_submit_button("Add it", on_click=add)


def _cuts(bench: Bench, node: bl.Node) -> None:
    def with_cuts(network: bl.Network, text: str) -> bl.Network:
        return bl.edit.set_cuts(network, node.name, cut_points(text))

    st.text_input(
        "If it is a number, its cut points",
        placeholder="Such as 18.5, 25, 30",
        **_field(
            "cuts", ", ".join(map(state_name, node.variable.cuts)), partial(bench.edit, with_cuts)
        ),
    )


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
