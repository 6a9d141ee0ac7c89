"""What every lesson has: a question to guess at, a picture, and a step into the real pages."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

import bayeslab as bl
from bayeslab.inference.scenario import Scenario
from bayeslab.project.pages import ORIGIN
from bayeslab.project.upkeep import is_redundant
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


_NO_GUESS = -1  # a guess is kept as its place among the lesson's own


def present(workspace: Workspace, number: int, lesson: Lesson) -> None:
    guess = workspace.project.pages.lessons.guesses.get(number)
    if guess is None:
        _ask(workspace, number, lesson)
        return
    left, right = st.columns([1, 2.1], gap="large")
    with left:
        st.subheader(lesson.title, anchor=False, help=lesson.question)
        answer = lesson.answer[0].lower() + lesson.answer[1:]
        if workspace.project.pages.lessons.settings.get(number):
            st.markdown(
                f"{_verdict(lesson, guess)}: with the question's own numbers, {answer}. {lesson.why}"
            )
        else:
            st.markdown(f"**{_verdict(lesson, guess)}: {answer}.** {lesson.why}")
        place = st.container(gap="xsmall")
        with st.container(horizontal=True, vertical_alignment="center"):
            _step(workspace, lesson.step)
            st.button("Ask again", type="tertiary", on_click=_guess, args=(workspace, number, None))
    with right, st.container(key="lesson"):
        lesson.show(Controls(workspace, number, place))


def _ask(workspace: Workspace, number: int, lesson: Lesson) -> None:
    with st.columns([1, 3, 1])[1]:
        st.space("large")
        st.header(lesson.title, anchor=False)
        st.container(key="question").markdown(lesson.question)
        with st.container(horizontal=True, key="guesses"):
            for place, guess in enumerate(lesson.guesses):
                st.button(guess, on_click=_guess, args=(workspace, number, place))
            st.button(
                "Just show me",
                type="tertiary",
                on_click=_guess,
                args=(workspace, number, _NO_GUESS),
            )


def _guess(workspace: Workspace, number: int, guess: int | None) -> None:
    guesses = workspace.project.pages.lessons.guesses
    if guess is None:
        guesses.pop(number, None)
    else:
        guesses[number] = guess


def _verdict(lesson: Lesson, guess: int) -> str:
    if guess == _NO_GUESS:
        return "Answer"
    return "Right" if guess == lesson.guesses.index(lesson.answer) else "Not quite"


def _step(workspace: Workspace, step: Step) -> None:
    if not st.button(
        step.label, type="primary", icon=":material/arrow_forward:", icon_position="right"
    ):
        return
    if is_redundant(workspace.project, coming=workspace.project):
        _take(workspace, step)
    else:
        _ask_first(workspace, step)


@st.dialog("Load a sample?")
def _ask_first(workspace: Workspace, step: Step) -> None:
    st.markdown(
        f"This opens {step.sample} in place of {plain(workspace.project.source.name)}, which stays "
        "among the recent projects on the Data page."
    )
    if st.button(f"Load {step.sample}", type="primary"):
        _take(workspace, step)
    if st.button("Go on with my own table"):
        st.switch_page(page(step.page))


def _take(workspace: Workspace, step: Step) -> None:
    workspace.open_sample(step.sample)
    project = workspace.project
    if step.page == "build" and not project.pages.build.network:
        network = placed(bl.fit_network(project.data, []))
        workspace.history.change(project.pages.build, network)
        project.pages.build.selected = next(iter(network.nodes))
    if step.given:
        project.pages.explore.network = ORIGIN
        project.pages.explore.set(Scenario(step.given))
    st.switch_page(page(step.page))
