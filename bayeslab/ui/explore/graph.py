"""The network with its belief bars."""

from contextlib import suppress
from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.analysis.information import can_tell_about, within_reach
from bayeslab.inference.scenario import Scenario
from bayeslab.ui import component
from bayeslab.ui.explore.question import Question
from bayeslab.views.graphs.beliefs import belief_graph, beliefs_in

_READABLE = 60  # past this many variables, the graph starts on a neighbourhood
HIGHLIGHTS = {
    "nothing": "Nothing",
    "reach": "What the evidence can reach",
    "blanket": "Its Markov blanket",
    "connected": "What it can tell about, given the evidence",
}


def is_narrowed(question: Question) -> bool:
    narrow = question.choices.narrow
    return len(question.network.nodes) > _READABLE if narrow is None else narrow


@st.fragment
def show(question: Question) -> None:
    """A click reruns this alone. Once the bars are painted, the browser asks for the rest."""
    if st.session_state.pop("bars painted", False):
        st.rerun()
    workspace, network, choices = question.workspace, question.network, question.choices
    scenario, shown = question.scenario, _shown(question)
    picture = component.picture(
        workspace,
        "beliefs",
        (network, shown),
        lambda: {"graph": belief_graph(network, shown), "clicks": 0},
    )
    priors, _ = workspace.remember("priors", network, lambda: beliefs_in(network, Scenario()))
    beliefs, method = None, ""
    with suppress(bl.BayesLabError):  # the panel tells of it
        beliefs, method = question.beliefs()

    def catch_up(_: Any) -> None:
        st.session_state["bars painted"] = True

    def take_clicks(clicks: Any) -> None:
        for number, name, state in clicks:
            if number > picture["clicks"]:
                picture["clicks"] = number
                choices.set(choices.scenario.changed(choices.clicking, name, state))

    def take_selection(selection: Any) -> None:
        choices.selected = selection["name"]
        if network.targets:
            choices.panel = "Node"
        catch_up(selection)

    names, lit = [node["name"] for node in picture["graph"]["nodes"]], _lit(question)
    states, fixed = network.states, {**scenario.given, **scenario.do}
    kinds = {name: kind for kind, entries in scenario.arguments.items() for name in entries}
    marks_selection = choices.panel == "Node" or not network.targets or is_narrowed(question)
    moment = {
        "beliefs": beliefs and [beliefs[name] for name in names],
        "priors": [priors[name] for name in names],
        "evidence": [states[name].index(fixed[name]) if name in fixed else -1 for name in names],
        "kinds": [kinds.get(name, "") for name in names],
        "dimmed": [name not in lit for name in names],
        "selected": names.index(question.selected) if marks_selection else -1,
        "method": method,
    }
    component.show(picture | moment, clicks=take_clicks, selection=take_selection, painted=catch_up)


def _shown(question: Question) -> frozenset[str]:
    network = question.network
    if not is_narrowed(question):
        return frozenset(network.nodes)
    return frozenset({question.selected, *network.graph.blanket([question.selected])})


def _lit(question: Question) -> set[str]:
    network, node = question.network, question.selected
    match question.choices.highlight if question.choices.panel == "Node" else "nothing":
        case "reach":
            return within_reach(network, **question.evidence)
        case "blanket":
            return {node, *network.graph.blanket([node])}
        case "connected":
            return {node, *can_tell_about(network, node, **question.evidence)}
    return set(network.nodes)
