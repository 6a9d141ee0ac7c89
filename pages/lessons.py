"""Can I see why the theory works?"""

import streamlit as st

from bayeslab.ui import component
from bayeslab.ui.lessons import (
    description,
    factors,
    frame,
    naive,
    prior,
    squares,
    structure,
    theorem,
    vote,
)
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import bound

MODULES = (theorem, prior, squares, description, vote, factors, naive, structure)
LESSONS = {number: module.LESSON for number, module in enumerate(MODULES, 1)}

workspace = enter()
component.load_scripts()

# An address that this page did not write itself is a link that someone followed.
address = st.query_params.to_dict()
if address != st.session_state.get("lesson address") and address.get("lesson") in set(
    map(str, LESSONS)
):
    workspace.lesson = int(address.pop("lesson"))
    workspace.lesson_settings[workspace.lesson] = address

st.segmented_control(
    "Lesson",
    list(LESSONS),
    format_func=lambda number: f"{number} · {LESSONS[number].topic}",
    required=True,
    label_visibility="collapsed",
    width="stretch",
    **bound(workspace, "lesson"),
)
settings = workspace.lesson_settings[workspace.lesson]
st.session_state["lesson address"] = {**settings, "lesson": str(workspace.lesson)}
if st.query_params.to_dict() != st.session_state["lesson address"]:
    st.query_params.from_dict({"lesson": str(workspace.lesson), **settings})
frame.present(workspace, LESSONS[workspace.lesson], settings)
