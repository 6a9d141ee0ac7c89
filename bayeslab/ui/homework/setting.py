"""Turn what is on screen into a question."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

import bayeslab as bl
from bayeslab import homework
from bayeslab.homework.worksheet import AnyQuestion
from bayeslab.inference.scenario import Scenario
from bayeslab.model.special_nodes import present_state
from bayeslab.project.pages import HOMEWORK
from bayeslab.ui import notices
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace

_KINDS = {
    "posterior": "A posterior",
    "independence": "An independence",
    "blanket": "A Markov blanket",
    "next_edge": "The next edge to go",
    "decision": "The best decision",
    "build": "A network to build",
}


def offer(show_choices: Callable[[], None]) -> None:
    """In the top bar. The choices are only worked out once it is opened."""
    with st.container(key="homework-corner"):
        menu = st.popover(
            "Set as homework",
            icon=":material/school:",
            type="tertiary",
            key="set",
            on_change="rerun",
        )
    if menu.open:
        with menu, st.container(width=320):
            show_choices()


def choices(
    workspace: Workspace,
    network: bl.Network,
    kind: str,
    variable: str | None = None,
    scenario: Scenario | None = None,
) -> None:
    """``kind`` and ``variable`` are what it suggests first."""
    kinds = [name for name in _KINDS if (name == "decision") == isinstance(network, bl.Diagram)]
    position = kinds.index(kind) if kind in kinds else 0
    kind = st.selectbox("Ask for", kinds, position, format_func=_KINDS.__getitem__)
    try:
        question = _question(kind, network, variable, _findings(kind, scenario))
    except bl.BayesLabError as error:
        st.warning(plain(error))
        return
    st.markdown(plain(question.summary))
    st.button("Add to the worksheet", type="primary", on_click=partial(_add, workspace, question))


def _findings(kind: str, scenario: Scenario | None) -> Mapping[str, str]:
    if scenario is None or kind != "posterior":
        return {}
    if scenario.likelihood or scenario.do:
        raise bl.BayesLabError("A question takes plain findings only. Clear the other evidence.")
    return scenario.given


def _question(
    kind: str, network: bl.Network, suggested: str | None, given: Mapping[str, str]
) -> AnyQuestion:
    if kind == "decision":
        return homework.BestDecision(network)
    if kind == "build":
        return homework.Build(network)
    names = [name for name in network.nodes if name not in given] or list(network.nodes)
    variable = st.selectbox("About", names, names.index(suggested) if suggested in names else 0)
    if kind == "posterior":
        states = network.states[variable]
        usual = present_state(network.nodes[variable].variable)
        state = st.selectbox("In the state", states, states.index(usual))
        return homework.Posterior(network, variable, state, dict(given))
    if kind == "independence":
        others = [name for name in names if name != variable]
        other = st.selectbox("And", others, None, placeholder="Any other, drawn for each student")
        return homework.Independence(network, variable, other)
    if kind == "blanket":
        return homework.Blanket(network, variable)
    return homework.NextEdge(network, variable)


def _add(workspace: Workspace, question: AnyQuestion) -> None:
    pages = workspace.project.pages
    pages.homework.redraft(questions=[*pages.homework.draft.questions, question])
    pages.homework.view = "set"
    pages.lessons.lesson = HOMEWORK
    st.session_state["set"] = False
    number = len(pages.homework.draft.questions)
    notices.tell(f"That is question {number} of your worksheet, which is under Lessons.")
