"""The selected node: its name, its parents, its states and its table."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.ui import component
from bayeslab.ui.building.bench import Bench
from bayeslab.ui.widgets import bound
from bayeslab.views.graphs.editor import MOST_ROWS, table_grid


def show(bench: Bench, network: bl.Network, name: str) -> None:
    node = network.nodes[name]

    def rename(text: str) -> None:
        bench.edit(bl.edit.rename_node, name, text)
        if bench.drawing.network is not network:
            bench.drawing.selected = text

    def set_parents(changed: bl.Network, parents: list[str]) -> bl.Network:
        for parent in (p for p in node.parents if p not in parents):
            changed = bl.edit.remove_arc(changed, parent, name)
        for parent in parents:
            changed = bl.edit.add_arc(changed, parent, name)
        return changed

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Node", list(network.nodes), **bound(bench.drawing, "selected"))
        with st.popover("Name and states", icon=":material/edit:"):
            st.text_input("Name", **_field("name", name, rename))
            _states(bench, node)
        st.button(
            "Delete",
            icon=":material/delete:",
            on_click=bench.attempt,
            args=(lambda: bl.edit.remove_node(network, name) if len(network.nodes) > 1 else None,),
        )
    st.multiselect(
        "Its parents",
        [other for other in network.nodes if other != name],
        placeholder="None",
        select_all=False,
        **_field("parents", list(node.parents), lambda parents: bench.edit(set_parents, parents)),
    )
    _table(bench, network, node)


def _states(bench: Bench, node: bl.Node) -> None:
    def edit(change: Callable[..., bl.Network], *arguments: str) -> Callable[..., None]:
        return lambda *text: bench.edit(change, node.name, *arguments, *text)

    st.caption("States")
    for i, state in enumerate(node.variable.states):
        with st.container(horizontal=True):
            renaming = _field(f"state {i}", state, edit(bl.edit.rename_state, state))
            st.text_input(f"State {i + 1}", label_visibility="collapsed", **renaming)
            st.button(
                "Remove",
                key=f"remove {i}",
                disabled=node.variable.size == 1,
                on_click=edit(bl.edit.remove_state, state),
            )
    adding = _field("new state", "", edit(bl.edit.add_state))
    st.text_input("Add a state", placeholder="Add a state", label_visibility="collapsed", **adding)


def _table(bench: Bench, network: bl.Network, node: bl.Node) -> None:
    def set_row(changed: bl.Network, index: int, values: list[float]) -> bl.Network:
        rows = changed.cpt(node.name).to_numpy(copy=True)
        rows[index] = values
        return bl.edit.set_table(changed, node.name, rows)

    layout, rows = table_grid(network, node.name), node.table.reshape(-1, node.variable.size)
    picture = component.picture(bench.workspace, "grid", (node.name, repr(layout)), lambda: layout)
    component.show_with_requests(
        picture, {"rows": rows[:MOST_ROWS].tolist()}, lambda *row: bench.edit(set_row, *row)
    )
    if len(rows) > MOST_ROWS:
        st.caption(f"These are the first {MOST_ROWS} of its {len(rows):,} rows.")


def _field(name: str, value: object, take: Callable[[Any], None]) -> dict[str, Any]:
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
    key = f"node.{name}.{uses[name]}.{value if isinstance(value, str) else ''}"
    st.session_state[key] = value
    return {"key": key, "on_change": hand_over}
