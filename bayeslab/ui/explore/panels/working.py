"""The Working panels: how the answer comes about, number by number."""

import streamlit as st

import bayeslab as bl
from bayeslab.analysis.working import WorkedElimination, worked_elimination, worked_naive_bayes
from bayeslab.errors import counted
from bayeslab.ui import tables
from bayeslab.ui.explore import pickers
from bayeslab.ui.explore.question import Question
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import assign, bound, labelled, tied
from bayeslab.views.text.working import estimate_so_far, fate_of_last_sample

_MOST_DRAWN = 100_000
_SAMPLERS = {"rejection": "Keep or reject", "likelihood_weighting": "Weigh"}


def summing(question: Question) -> None:
    target, _ = pickers.focus(question)
    try:
        ours = worked_elimination(question.network, target, **question.evidence)
        worked = ours
        if first := _chosen_order(question, ours.order):
            worked = worked_elimination(question.network, target, **question.evidence, first=first)
    except bl.TooLargeError as error:
        st.warning(plain(error))
        return
    st.caption(plain(_about_the_order(worked, ours)))
    for number, step in enumerate(worked.steps, 1):
        title = f"{number}. Sum out {step.variable}, to make {step.result.name}"
        with st.expander(plain(title), expanded=number == 1):
            tables.numbers(step.with_sums())
    _beside_naive_bayes(question, target, worked)


def _chosen_order(question: Question, hidden: list[str]) -> list[str]:
    def take(names: list[str]) -> None:
        assign(question.workspace, "pages.explore.summed_first", names)

    first = [name for name in question.page.summed_first if name in hidden]
    if len(hidden) > 1:
        st.multiselect(
            "Your own order",
            sorted(hidden),
            placeholder="Try your own order: pick what to sum out first",
            label_visibility="collapsed",
            select_all=False,
            **tied("summed first", first, take),
        )
    return first


def _about_the_order(worked: WorkedElimination, ours: WorkedElimination) -> str:
    words = "Nothing needs summing out."
    if worked.steps:
        whose = "This order" if worked.order == ours.order else "Your order"
        words = f"{whose} multiplies {counted(worked.cost, 'row')} in all"
        words += "." if worked.order == ours.order else f"; bayeslab's own, {ours.cost:,}."
    if worked.skipped:
        words += (
            f" Left out, as nothing asked or seen descends from them: {', '.join(worked.skipped)}."
        )
    return words


def _beside_naive_bayes(question: Question, target: str, worked: WorkedElimination) -> None:
    row = st.container(horizontal=True, gap="medium")
    with row.container(width="content", gap="xsmall"):
        st.markdown("**Multiply what is left**")
        tables.numbers(worked.last)
    with row.container(width="content", gap="xsmall"):
        st.markdown("**Naive Bayes**")
        tables.numbers(
            worked_naive_bayes(question.network, target, **question.evidence, data=question.data)
        )


def drawing(question: Question) -> None:
    def draw(more: int) -> None:
        question.page.n_drawn = min(question.page.n_drawn + more, _MOST_DRAWN)

    def restart() -> None:
        question.page.n_drawn = 1
        question.page.seed += 1

    target, state = pickers.focus(question)
    st.segmented_control(
        "Sampler",
        **labelled(_SAMPLERS),
        required=True,
        label_visibility="collapsed",
        **bound(question.workspace, "pages.explore.drawn_by"),
    )
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Draw one", type="primary", on_click=draw, args=(1,))
        st.button("Draw 100", on_click=draw, args=(100,))
        st.button("Restart", on_click=restart)
    samples, weights = question.samples()
    evidence = question.scenario.on(question.network)
    is_weighted = question.page.drawn_by == "likelihood_weighting"
    fate = fate_of_last_sample(evidence, samples, weights, is_weighted)
    st.markdown(f"**Sample {len(samples):,}** {plain(fate)}")
    st.markdown(plain(estimate_so_far(samples[target], state, weights, is_weighted)))
    exact = bl.query(question.network, target, **question.evidence)[state]
    st.caption(
        f"The exact answer is {exact:.1%}. The graph outlines the states drawn, each after its parents. "
        "A variable with nothing asked or seen below it is not drawn."
    )
