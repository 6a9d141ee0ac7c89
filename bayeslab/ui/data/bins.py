"""See where numbers are cut, and cut them elsewhere."""

import re

import streamlit as st

from bayeslab.data.binning import binned
from bayeslab.data.columns import holds_numbers
from bayeslab.errors import BayesLabError
from bayeslab.model.variable import state_name
from bayeslab.ui.widgets import bound, refusable
from bayeslab.ui.workspace import Workspace

_METHODS = {"quantile": "Equal rows", "width": "Equal width", "mdl": "By the targets (MDL)"}


def editor(workspace: Workspace) -> None:
    from bayeslab.views.charts.histogram import histogram

    table, choices = workspace.loaded.table, workspace.choices
    columns = {c.name: c for c in workspace.columns() if holds_numbers(table[c.name])}
    columns = {name: c for name, c in columns.items() if c.kind not in ("constant", "empty")}
    if not columns:
        st.info("This table has no columns of numbers, so nothing is binned.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        st.segmented_control(
            "Cut numbers into bins of",
            list(_METHODS),
            format_func=_METHODS.__getitem__,
            required=True,
            **bound(choices, "bin_method"),
        )
        finds_its_own = choices.bin_method == "mdl" and bool(choices.targets)
        st.slider("Bins", 2, 10, disabled=finds_its_own, **bound(choices, "bin_count"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Column", list(columns), width=220)
        variable, key = columns[name].variable, f"cuts of {name}"
        cuts = variable.cuts if variable else ()
        st.session_state[key] = " ".join(map(state_name, cuts))
        st.text_input(
            "Its cut points",
            placeholder="Not binned. Type cut points, with spaces between",
            key=key,
            on_change=refusable(lambda: _cut(workspace, name, st.session_state[key])),
        )
        st.button(
            "Reset", on_click=_cut, args=(workspace, name, ""), disabled=name not in choices.cuts
        )
    st.altair_chart(histogram(table[name], cuts), alt="The column's values, and its cut points")


def _cut(workspace: Workspace, name: str, text: str) -> None:
    words = re.findall(r"[^\s;]+", text.replace(", ", " "))
    try:
        points = sorted({float(word) for word in words})
    except ValueError:
        raise BayesLabError(
            f"The cut points {text!r} are not all numbers. Type them like this: 18.5 25 30"
        ) from None
    if points:
        workspace.choices.cuts[name] = list(binned(name, points[:99]).cuts)
    else:
        workspace.choices.cuts.pop(name, None)
