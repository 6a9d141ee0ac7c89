"""Can I see why the theory works?"""

import streamlit as st

from bayeslab.project.pages import HOMEWORK
from bayeslab.ui import component
from bayeslab.ui.homework import page as homework
from bayeslab.ui.lessons import (
    deciding,
    description,
    factors,
    frame,
    naive,
    prior,
    squares,
    structure,
    targets,
    theorem,
    vote,
)
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import bound, labelled

MODULES = (theorem, prior, squares, description, vote, factors, naive, structure, targets, deciding)
LESSONS = {number: module.LESSON for number, module in enumerate(MODULES, 1)}
TOPICS = {number: f"{number} · {lesson.topic}" for number, lesson in LESSONS.items()}
TOPICS[HOMEWORK] = "Homework"

workspace = enter()
component.load_scripts()

page = workspace.project.pages.lessons

# An address that this page did not write itself is a link that someone followed.
address = st.query_params.to_dict()
is_a_link = address != st.session_state.get("lesson address")
if is_a_link and address.get("lesson") in [str(number) for number in TOPICS]:
    page.lesson = int(address.pop("lesson"))
    page.settings[page.lesson] = address
if page.lesson not in TOPICS:
    page.lesson = 1

st.pills(
    "Lesson",
    **labelled(TOPICS),
    required=True,
    label_visibility="collapsed",
    wrap=True,
    **bound(workspace, "pages.lessons.lesson"),
)
st.session_state["lesson address"] = {
    "lesson": str(page.lesson),
    **page.settings.get(page.lesson, {}),
}
if st.query_params.to_dict() != st.session_state["lesson address"]:
    st.query_params.from_dict(st.session_state["lesson address"])
if page.lesson == HOMEWORK:
    homework.show(workspace)
else:
    frame.present(workspace, page.lesson, LESSONS[page.lesson])
