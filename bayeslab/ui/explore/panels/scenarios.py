"""The Scenarios panel: saved sets of evidence, side by side."""

from contextlib import suppress
from itertools import count

import streamlit as st

import bayeslab as bl
from bayeslab.inference.scenario import Scenario
from bayeslab.ui import notices
from bayeslab.ui.explore.question import Question
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import chips
from bayeslab.views.charts.answers import scenario_chart
from bayeslab.views.text.decisions import amount, policy_in_words


def show(question: Question) -> None:
    saved = question.page.saved
    with st.form("scenario", border=False, clear_on_submit=True), st.container(horizontal=True):
        st.text_input(
            "Name",
            key="scenario-name",
            placeholder="Name this evidence",
            label_visibility="collapsed",
        )
        st.form_submit_button("Save", on_click=_save, args=(question,))
    if not saved:
        st.info("Save the evidence under a name, change it, and compare the two here.")
        return
    compare = _policies if question.diagram else _posteriors
    compare(question, _held(question, saved | {"(now)": question.scenario}))
    with st.container(horizontal=True):
        for name, scenario in saved.items():
            st.button(
                plain(f"Open {name}"),
                key=f"open-{name}",
                on_click=question.set_scenario,
                args=(scenario,),
                help=plain(", ".join(scenario.labels().values())),
            )
    chips("Saved", {name: name for name in saved}, lambda name: _delete(question, name), wrap=True)


def _held(question: Question, scenarios: dict[str, Scenario]) -> dict[str, Scenario]:
    held = {}
    for name, scenario in scenarios.items():
        if scenario.held_by(question.network) == scenario:
            held[name] = scenario
        else:
            st.warning(
                plain(f"{name!r} has evidence that this network cannot hold, so it is not shown.")
            )
    return held


def _posteriors(question: Question, scenarios: dict[str, Scenario]) -> None:
    posteriors = {}
    for name, scenario in scenarios.items():
        with suppress(bl.ImpossibleEvidenceError):
            posteriors[name] = {
                target: bl.query(question.network, target, **scenario.arguments)
                for target in question.targets
            }
    st.vega_lite_chart(
        *scenario_chart(posteriors), alt="Each target's exact posterior, in each scenario"
    )


def _policies(question: Question, scenarios: dict[str, Scenario]) -> None:
    diagram = question.solution()[0].diagram
    for name, scenario in scenarios.items():
        with suppress(bl.BayesLabError), bl.collected_warnings():
            solution = bl.solve(diagram, **scenario.arguments)
            policies = " ".join(
                policy_in_words(solution, decision) for decision in solution.policies
            )
            st.markdown(
                f"**{plain(name)}: {amount(solution.expected_utility)}.** {plain(policies)}"
            )


def _save(question: Question) -> None:
    page = question.page
    name = st.session_state["scenario-name"].strip() or _name_by_findings(question)
    replaced = page.saved.get(name)
    page.saved[name] = page.scenario
    if replaced is not None and replaced != page.scenario:
        _offer_back(question, name, replaced, f"The scenario {name!r} was replaced.")


def _name_by_findings(question: Question) -> str:
    """It starts with a number, since a legend cuts long names short, and two may begin alike."""
    scenario = question.page.scenario
    saved = question.page.saved
    findings = ", ".join(question.scenario.labels(question.network).values()) or "No evidence"
    taken = {name.partition(":")[0] for name, other in saved.items() if other != scenario}
    number = next(number for number in count(1) if str(number) not in taken)
    return f"{number}: {findings}"


def _delete(question: Question, name: str) -> None:
    if (deleted := question.page.saved.pop(name, None)) is not None:
        _offer_back(question, name, deleted, f"The scenario {name!r} was deleted.")


def _offer_back(question: Question, name: str, scenario: Scenario, what_happened: str) -> None:
    notices.tell(what_happened, undo=lambda: question.page.saved.update({name: scenario}))
