"""The Effect view: what would changing one column do to the outcome?"""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.progress import StoppedError
from bayeslab.project import findings
from bayeslab.project.pages import EffectQuestion
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import chips, labelled, tied, usable_columns
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.export import adjustment_picture
from bayeslab.views.text.findings import effect_in_words


def show(workspace: Workspace, focus: findings.Focus) -> None:
    question = _question(workspace, focus)
    _cause_picker(workspace, focus, question)
    if question is None:
        st.info("Pick a column that could be changed, to see what that would do to the outcome.")
        return
    _adjustment_picker(workspace, question)
    try:
        found = findings.effect_of(workspace.project, question)
    except StoppedError:
        raise
    except bl.BayesLabError as error:
        st.error(plain(error))
        return
    headline, *more = effect_in_words(found)
    st.markdown(" ".join([f"**{plain(headline)}**", *map(plain, more)]))
    if found.warnings:
        st.warning("  \n".join(map(plain, found.warnings)))
    st.caption(plain(found.assumptions))
    _saved(workspace, question)
    _picture(workspace, found)


def _question(workspace: Workspace, focus: findings.Focus) -> EffectQuestion | None:
    """The one that was asked, about the outcome that is chosen now."""
    project = workspace.project
    page = project.pages.findings
    asked = page.effect
    if asked is None or asked.cause == focus[0] or asked.cause not in project.data.variables:
        return None
    fresh = findings.question_about(project, asked.cause, focus)
    adjust = asked.adjust and [name for name in asked.adjust if name != focus[0]]
    kept = replace(asked, outcome=fresh.outcome, state=fresh.state, adjust=adjust)
    page.effect = kept if findings.fits(project, kept) else fresh
    return page.effect


def _cause_picker(
    workspace: Workspace, focus: findings.Focus, question: EffectQuestion | None
) -> None:
    def take(cause: str | None) -> None:
        project = workspace.project
        about = findings.focus_of(project)
        project.pages.findings.effect = (
            findings.question_about(project, cause, about) if cause else None
        )

    with st.container(horizontal=True):
        st.selectbox(
            "What would changing",
            [name for name in usable_columns(workspace) if name != focus[0]],
            index=None,
            placeholder="Pick a column",
            **tied("cause", question and question.cause, take),
        )
        if question:
            states = workspace.project.data.variables[question.cause].states
            for label, arm in (("from", "control"), ("to", "treated")):
                st.selectbox(
                    label,
                    states,
                    **tied(arm, getattr(question, arm), partial(_set_arm, workspace, arm)),
                )


def _adjustment_picker(workspace: Workspace, question: EffectQuestion) -> None:
    def choose_source(is_own: bool) -> None:
        _change(workspace, "adjust", workspace.project.choices["first"] if is_own else None)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Hold fixed",
            **labelled({False: "What the graph suggests", True: "Columns that I name"}),
            required=True,
            **tied("adjusting", question.adjust is not None, choose_source),
        )
        if question.adjust is not None:
            st.multiselect(
                "The common causes",
                [
                    name
                    for name in usable_columns(workspace)
                    if name not in (question.cause, question.outcome)
                ],
                placeholder="What comes before both, and may sway both",
                **tied("adjust", question.adjust, partial(_change, workspace, "adjust")),
            )


def _set_arm(workspace: Workspace, arm: str, state: str) -> None:
    """To choose the other arm's state swaps the two."""
    other = "control" if arm == "treated" else "treated"
    question = workspace.project.pages.findings.effect
    if question and getattr(question, other) == state:
        _change(workspace, other, getattr(question, arm))
    _change(workspace, arm, state)


def _change(workspace: Workspace, field: str, value: Any) -> None:
    page = workspace.project.pages.findings
    if page.effect:
        if field == "adjust" and value:
            value = [name for name in value if name != page.effect.cause]
        page.effect = replace(page.effect, **{field: value})


def _saved(workspace: Workspace, question: EffectQuestion) -> None:
    def add() -> None:
        page = workspace.project.pages.findings
        if page.effect and page.effect not in page.saved_effects:
            page.saved_effects.append(page.effect)

    def remove(number: int) -> None:
        del workspace.project.pages.findings.saved_effects[number : number + 1]

    saved = workspace.project.pages.findings.saved_effects
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Add to the report", icon=":material/add:", on_click=add, disabled=question in saved
        )
        if saved:
            labels = {i: f"{i + 1}. {q.cause} on {q.outcome}" for i, q in enumerate(saved)}
            chips("In the report", labels, remove, label_visibility="collapsed")


def _picture(workspace: Workspace, found: bl.Effect) -> None:
    network = workspace.project.network
    if {found.cause, found.outcome} <= set(network.nodes):
        svg = adjustment_picture(network, found.cause, found.outcome, found.adjusted_for)
        with st.container(key="adjustment"):
            st.image(svg[svg.index("<svg") :])
        st.caption(
            "In the graph: the cause in orange, what is held fixed in pink, and the outcome in blue."
        )
