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
from bayeslab.ui.widgets import bound, labelled

MODULES = (theorem, prior, squares, description, vote, factors, naive, structure)
LESSONS = {number: module.LESSON for number, module in enumerate(MODULES, 1)}

workspace = enter()
component.load_scripts()

page = workspace.project.pages.lessons

# An address that this page did not write itself is a link that someone followed.
address = st.query_params.to_dict()
is_a_link = address != st.session_state.get("lesson address")
if is_a_link and address.get("lesson") in [str(number) for number in LESSONS]:
    page.lesson = int(address.pop("lesson"))
    page.settings[page.lesson] = address
if page.lesson not in LESSONS:
    page.lesson = 1

st.segmented_control(
    "Lesson",
    **labelled({number: f"{number} · {lesson.topic}" for number, lesson in LESSONS.items()}),
    required=True,
    label_visibility="collapsed",
    width="stretch",
    **bound(workspace, "pages.lessons.lesson"),
)
st.session_state["lesson address"] = {
    "lesson": str(page.lesson),
    **page.settings.get(page.lesson, {}),
}
if st.query_params.to_dict() != st.session_state["lesson address"]:
    st.query_params.from_dict(st.session_state["lesson address"])
frame.present(workspace, page.lesson, LESSONS[page.lesson])
