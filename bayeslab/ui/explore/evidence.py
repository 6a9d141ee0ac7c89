"""The ways to enter evidence, other than a click on the graph."""

import streamlit as st

from bayeslab.errors import BayesLabError, ImpossibleEvidenceError, counted
from bayeslab.inference.scenario import Scenario
from bayeslab.model.variable import Variable, as_number
from bayeslab.ui import notices
from bayeslab.ui.explore.question import Question
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import assign, bound, chips, labelled

_CLICKS = {"given": "See", "do": "Do"}
_HINTS = {
    "given": "Click a state to set evidence, and again to clear it. Shift-click adds another",
    "do": "Click a state to force it from outside, whatever its causes",
}


def bar(question: Question) -> None:
    if not question.diagram:
        st.segmented_control(
            "A click means",
            **labelled(_CLICKS),
            required=True,
            label_visibility="collapsed",
            **bound(question.workspace, "pages.explore.clicking"),
        )
    if labels := question.scenario.labels(question.network):
        chips(
            "Evidence",
            labels,
            lambda name: question.set_finding("given", name, None),
            label_visibility="collapsed",
            width="stretch",
            wrap=True,
        )
    else:
        st.caption(_HINTS[question.clicking], width="stretch")
    st.button(
        "Undo", icon=":material/undo:", on_click=question.undo, disabled=not question.page.earlier
    )
    entry = st.popover("Enter", icon=":material/keyboard:", key="enter", on_change="rerun")
    if entry.open:
        with entry, st.container(width=340):
            _entry_forms(question)


def trouble(question: Question, error: BayesLabError) -> None:
    st.error(plain(error))
    st.button(
        "Undo the last finding",
        on_click=question.undo,
        type="primary",
        disabled=not question.page.earlier,
    )
    if isinstance(error, ImpossibleEvidenceError):
        for name in error.clash:
            st.button(
                plain(f"Clear {name}"), on_click=question.set_finding, args=("given", name, None)
            )


def tell_of_waiting_findings(question: Question) -> None:
    """Once, when another network has no place for some of them."""
    held = question.scenario.labels()
    waiting = [label for name, label in question.page.scenario.labels().items() if name not in held]
    shown = question.page.network
    earlier_network, told = st.session_state.get("explored before", (shown, []))
    st.session_state["explored before"] = shown, waiting
    if set(waiting) <= set(told):
        return

    def go_back() -> None:
        assign(question.workspace, "pages.explore.network", earlier_network)

    notices.tell(
        f"This network has no place for {counted(len(waiting), 'finding')}, which it leaves aside: "
        f"{', '.join(waiting)}.",
        undo=go_back if earlier_network != shown else None,
    )


def _entry_forms(question: Question) -> None:
    value, likelihood, row = st.tabs(["A value", "A likelihood", "A row of the table"])
    variables = {
        name: node.variable
        for name, node in question.network.nodes.items()
        if node.kind != "utility"
    }
    variables |= {name: question.project.data.variables[name] for name in question.outside}
    with value:
        _value(question, variables[st.selectbox("Variable", list(variables))])
    with likelihood:
        _likelihood(question, variables[st.selectbox("Uncertain variable", list(variables))])
    with row:
        _row(question)


def _value(question: Question, variable: Variable) -> None:
    key = f"value of {variable.name}"

    def take() -> None:
        notices.dismiss()  # what was said of the last value
        value = st.session_state[key]
        if variable.cuts:
            value = _state_of_number(question, variable, value) if value.strip() else None
        question.set_finding(question.clicking, variable.name, value)

    if variable.cuts:
        # A field for numbers would drop the comma of 5,4 without a word.
        st.text_input(
            "Its value",
            placeholder="Type a number, then Enter",
            key=key,
            on_change=notices.refusable(take),
        )
    else:
        st.selectbox("Its state", variable.states, index=None, key=key, on_change=take)


def _state_of_number(question: Question, variable: Variable, text: str) -> str:
    number = as_number(text.strip())
    if number is None:
        raise BayesLabError(
            f"{text!r} is no number for {variable.name!r}. Write it as 5.4 or 1200, with no comma or unit."
        )
    state = variable.states[variable.index(number)]
    seen = question.project.table.select_dtypes("number").get(variable.name)
    if question.data and seen is not None and not seen.min() <= number <= seen.max():
        notices.tell(
            f"In the table, {variable.name} runs from {seen.min():g} to {seen.max():g}. "
            f"{number:g} is outside that, and counts as {state}."
        )
    return state


def _likelihood(question: Question, variable: Variable) -> None:
    keys = {state: f"weight {i} of {variable.name}" for i, state in enumerate(variable.states)}

    def take() -> None:
        weights = [st.session_state[key] for key in keys.values()]
        if not any(weights):
            raise BayesLabError("Every likelihood is 0. Give at least one state a number above 0.")
        question.set_finding("likelihood", variable.name, weights)

    st.caption(
        "How likely what you saw would be under each state. It multiplies the belief; it does not set it."
    )
    with st.form("likelihood", border=False):
        for state, key in keys.items():
            st.number_input(plain(state), 0.0, value=1.0, step=0.1, key=key)
        st.form_submit_button("Set the likelihood", on_click=notices.refusable(take))


def _row(question: Question) -> None:
    def findings() -> dict[str, str]:
        table = question.project.table
        number = min(st.session_state["row number"], len(table))
        return dict(Scenario.of_row(question.network, table.iloc[number - 1].to_dict()).given)

    def take() -> None:
        features = {
            name: state for name, state in findings().items() if name not in question.targets
        }
        question.set_scenario(Scenario(features))

    with st.form("row", border=False):
        number = st.number_input("Row", 1, len(question.project.table), key="row number")
        st.form_submit_button("Use this row as the evidence", on_click=take)
    answers = (f"{name} = {findings().get(name, 'blank')}" for name in question.targets)
    st.caption(plain(f"The targets stay unobserved. In row {number:,}, {', '.join(answers)}."))
