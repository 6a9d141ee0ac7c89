"""The ways to enter evidence, other than a click on the graph."""

import streamlit as st

from bayeslab.errors import BayesLabError, ImpossibleEvidenceError
from bayeslab.inference.scenario import Scenario
from bayeslab.model.variable import Variable
from bayeslab.ui.explore.question import Question
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, chips

_CLICKS = {"given": "See", "do": "Do"}


def bar(question: Question) -> None:
    choices, scenario = question.choices, question.scenario
    st.segmented_control(
        "A click means",
        list(_CLICKS),
        format_func=_CLICKS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(choices, "clicking"),
    )
    hints = {
        "given": "Click a state to set evidence, and again to clear it",
        "do": "Click a state to force it from outside, whatever its causes",
    }
    if labels := scenario.labels():
        chips(
            "Evidence",
            labels,
            on_keep=lambda kept: choices.set(scenario.only(kept)),
            label_visibility="collapsed",
            width="stretch",
            wrap=False,
        )
    else:
        st.caption(hints[choices.clicking], width="stretch")
    st.button("Undo", icon=":material/undo:", on_click=choices.undo, disabled=not choices.earlier)
    entry = st.popover("Enter", icon=":material/keyboard:", key="enter", on_change="rerun")
    if entry.open:
        with entry, st.container(width=340):
            _entry_forms(question)


def trouble(question: Question, error: BayesLabError) -> None:
    st.error(plain(error))
    choices, scenario = question.choices, question.scenario
    st.button(
        "Undo the last finding", on_click=choices.undo, type="primary", disabled=not choices.earlier
    )
    for name in error.clash if isinstance(error, ImpossibleEvidenceError) else ():
        rest = scenario.changed("given", name, None)
        st.button(plain(f"Clear {name}"), on_click=choices.set, args=(rest,))


def _entry_forms(question: Question) -> None:
    value, likelihood, row = st.tabs(["A value", "A likelihood", "A row of the table"])
    nodes = question.network.nodes
    with value:
        _value(question, nodes[st.selectbox("Variable", list(nodes))].variable)
    with likelihood:
        _likelihood(question, nodes[st.selectbox("Uncertain variable", list(nodes))].variable)
    with row:
        _row(question)


def _value(question: Question, variable: Variable) -> None:
    choices, key = question.choices, f"value of {variable.name}"

    def take() -> None:
        if (value := st.session_state[key]) is not None:
            state = variable.states[variable.index(value)]
            choices.set(choices.scenario.changed(choices.clicking, variable.name, state))

    if variable.cuts:
        st.number_input(
            "Its value",
            value=None,
            format="%g",
            step=1.0,
            placeholder="Type a number, then Enter",
            key=key,
            on_change=take,
        )
    else:
        st.selectbox("Its state", variable.states, index=None, key=key, on_change=take)


def _likelihood(question: Question, variable: Variable) -> None:
    st.caption(
        "How likely what you saw would be under each state. It multiplies the belief; it does not set it."
    )
    weights = [
        st.number_input(
            plain(state), 0.0, value=1.0, step=0.1, key=f"weight {i} of {variable.name}"
        )
        for i, state in enumerate(variable.states)
    ]
    scenario = question.choices.scenario.changed("likelihood", variable.name, weights)
    st.button(
        "Set the likelihood",
        on_click=question.choices.set,
        args=(scenario,),
        disabled=not any(weights),
    )


def _row(question: Question) -> None:
    table = question.workspace.loaded.table
    number = st.number_input("Row", 1, len(table))
    row = Scenario.of_row(question.network, table.iloc[number - 1].to_dict()).given
    scenario = Scenario(row).only(row.keys() - set(question.targets))
    st.button("Use this row as the evidence", on_click=question.choices.set, args=(scenario,))
    answers = (f"{name} = {row.get(name, 'blank')}" for name in question.targets)
    st.caption(plain(f"The targets stay unobserved. In this row, {', '.join(answers)}."))
