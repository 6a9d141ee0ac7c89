"""What every lesson has: a question to guess at, a picture, and a step into the real pages."""

from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.inference.scenario import Scenario
from bayeslab.ui.choices import ORIGIN
from bayeslab.ui.lessons.controls import Controls
from bayeslab.ui.shell import page
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.editor import placed


@dataclass(frozen=True)
class Step:
    """A page to go on to, with a sample. With ``given``, Explore shows the sample's own network."""

    label: str
    page: str
    sample: str
    given: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Lesson:
    topic: str
    title: str
    question: str
    guesses: tuple[str, ...]
    answer: str
    why: str
    show: Callable[[Controls], None]
    step: Step


def present(workspace: Workspace, lesson: Lesson, settings: MutableMapping[str, str]) -> None:
    guesses = workspace.guesses
    if lesson.topic not in guesses:
        with st.columns([1, 3, 1])[1]:
            st.space("large")
            st.header(lesson.title, anchor=False)
            st.container(key="question").markdown(lesson.question)
            with st.container(horizontal=True, key="guesses"):
                for guess in (*lesson.guesses, "Just show me"):
                    kind: Any = "secondary" if guess in lesson.guesses else "tertiary"
                    st.button(
                        guess, type=kind, on_click=guesses.__setitem__, args=(lesson.topic, guess)
                    )
        return
    left, right = st.columns([1, 2.1], gap="large")
    with left:
        st.subheader(lesson.title, anchor=False, help=lesson.question)
        guess = guesses[lesson.topic]
        verdict = (
            "Right: "
            if guess == lesson.answer
            else "Not quite: "
            if guess in lesson.guesses
            else "Answer: "
        )
        st.markdown(f"**{verdict}{lesson.answer[0].lower()}{lesson.answer[1:]}.** {lesson.why}")
        place = st.container(gap="xsmall")
        with st.container(horizontal=True, vertical_alignment="center"):
            _step(workspace, lesson.step)
            st.button(
                "Ask again", type="tertiary", on_click=guesses.__delitem__, args=(lesson.topic,)
            )
    with right, st.container(key="lesson"):
        lesson.show(Controls(workspace, settings, place))


def _step(workspace: Workspace, step: Step) -> None:
    def go() -> None:
        workspace.open_sample(step.sample)
        if step.page == "build" and not workspace.drawing.network:
            workspace.history.change(
                workspace.drawing, placed(bl.fit_network(workspace.data(), []))
            )
        if step.given:
            workspace.choices.explored = ORIGIN
            workspace.choices.exploration.set(Scenario(step.given))
        st.switch_page(page(step.page))

    @st.dialog("Load a sample?")
    def ask() -> None:
        st.markdown(
            f"This loads {step.sample} in place of {plain(workspace.loaded.name)} and what you chose for it. "
            "The Data page has a way back, until you load something else."
        )
        if st.button(f"Load {step.sample}", type="primary"):
            go()
        if st.button("Go on with my own table"):
            st.switch_page(page(step.page))

    if st.button(
        step.label, type="primary", icon=":material/arrow_forward:", icon_position="right"
    ):
        (go if workspace.is_untouched else ask)()
