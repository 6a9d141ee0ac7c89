"""The Homework view's two sides."""

import streamlit as st

from bayeslab.ui.homework import answering, drafting
from bayeslab.ui.widgets import bound, labelled
from bayeslab.ui.workspace import Workspace

_VIEWS = {"answer": "Answer a worksheet", "set": "Set one"}


def show(workspace: Workspace) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    bar.segmented_control(
        "Homework",
        **labelled(_VIEWS),
        required=True,
        label_visibility="collapsed",
        **bound(workspace, "pages.homework.view"),
    )
    if workspace.project.pages.homework.view == "set":
        drafting.show(workspace)
    else:
        answering.show(workspace, bar)
