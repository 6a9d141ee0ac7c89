"""Widgets that several pages share. Each shows a value of the workspace, and changes it."""

from typing import Any

import streamlit as st

from bayeslab.ui.shell import page
from bayeslab.ui.workspace import Workspace


def bound(owner: object, attribute: str) -> dict[str, Any]:
    """The arguments that tie a widget to an attribute, which outlives the widget and the page."""
    key = f"{type(owner).__name__}.{attribute}"
    st.session_state[key] = getattr(owner, attribute)
    return {"key": key, "on_change": lambda: setattr(owner, attribute, st.session_state[key])}


def target_picker(workspace: Workspace, label_visible: bool = True) -> None:
    st.multiselect(
        "Targets: the columns to predict",
        [column.name for column in workspace.columns() if column.variable],
        placeholder="No targets: learn the whole network",
        label_visibility="visible" if label_visible else "collapsed",
        select_all=False,
        wrap=label_visible,
        **bound(workspace.choices, "targets"),
    )


def next_step(label: str, name: str) -> None:
    if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right"):
        st.switch_page(page(name))
