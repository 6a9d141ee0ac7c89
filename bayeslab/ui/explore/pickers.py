"""What the panels are about."""

import streamlit as st

from bayeslab.ui.explore.question import Question
from bayeslab.ui.widgets import bound


def variable(question: Question, label: str) -> None:
    question.page.selected = question.selected
    st.selectbox(
        label, list(question.network.nodes), **bound(question.workspace, "pages.explore.selected")
    )


def focus(question: Question) -> tuple[str, str]:
    question.page.focus = question.focus
    st.selectbox(
        "About",
        question.focuses,
        format_func=" = ".join,
        label_visibility="collapsed",
        **bound(question.workspace, "pages.explore.focus"),
    )
    return question.focus
