"""The outcome, the findings in a few sentences, and the report."""

from pathlib import Path

import streamlit as st

from bayeslab.project import findings, upkeep
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound
from bayeslab.ui.workspace import Workspace
from bayeslab.views.text import findings as words


def outcome_picker(workspace: Workspace) -> findings.Focus:
    project = workspace.project
    focus = project.pages.findings.focus = findings.focus_of(project)
    st.selectbox(
        "The outcome",
        findings.outcomes(project),
        format_func=" = ".join,
        label_visibility="collapsed",
        **bound(workspace, "pages.findings.focus"),
    )
    return focus


def summary(workspace: Workspace, focus: findings.Focus) -> None:
    project = workspace.project
    sentences = words.summary(
        findings.drivers_of(project, focus), findings.groups_of(project, focus)
    )
    with st.container(key="summary"):
        for sentence in sentences:
            st.markdown(plain(sentence))
    if warnings := project.warnings:
        st.warning(plain(warnings[0]))


def report_button(workspace: Workspace) -> None:
    def write() -> str:
        from bayeslab.report.page import report_html  # loads scikit-learn

        # This runs after the click, outside the page, where no progress can be drawn.
        project = upkeep.duplicate(workspace.project)
        project.results = workspace.project.results.copy()
        return report_html(project)

    st.download_button(
        "Save the report",
        write,
        f"{Path(workspace.project.source.name).stem}-report.html",
        "text/html",
        icon=":material/description:",
        type="primary",
        on_click="ignore",
    )
    st.caption(
        "One page that works offline and prints. It holds no row of the table, and takes some seconds."
    )
