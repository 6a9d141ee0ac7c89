"""What follows from this evidence, and why do the methods disagree?"""

import streamlit as st

from bayeslab.errors import BayesLabError
from bayeslab.ui import component
from bayeslab.ui.choices import LEARNED
from bayeslab.ui.explore import evidence, graph, network, panels
from bayeslab.ui.explore.question import Question
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import ask_for_targets, bound

workspace = enter()
component.load_scripts()
if workspace.choices.explored == LEARNED:
    ask_for_targets(workspace)
with st.container(key="aside"):
    question = Question(workspace, workspace.network())
bar = st.container(horizontal=True, vertical_alignment="center")
left, right = st.columns([2.1, 1], gap="medium")

with left:
    graph.show(question)
with bar:
    evidence.bar(question)
    network.left_out(question)
    network.settings(question)
    network.copy_as_python(question)
with right:
    st.segmented_control(
        "Panel",
        list(panels.PANELS),
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound(question.choices, "panel"),
    )
    with st.container(key="panel"):
        try:
            question.beliefs()
        except BayesLabError as trouble:
            evidence.trouble(question, trouble)
        else:
            panels.show(question)
