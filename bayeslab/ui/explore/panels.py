"""The panels beside the graph. Only the open one is computed."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

import bayeslab as bl
from bayeslab.analysis.checking import contradiction
from bayeslab.analysis.findings.adjustment import unreachable_targets
from bayeslab.analysis.information import undecided_directions
from bayeslab.inference.exact.junction_tree import junction_tree
from bayeslab.inference.queries import SAMPLERS
from bayeslab.ui.explore import graph, scenarios
from bayeslab.ui.explore.question import Question
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, labelled
from bayeslab.views.charts import answers as charts
from bayeslab.views.charts.answers import ANSWER_NAMES
from bayeslab.views.text import answers as explanations
from bayeslab.views.text.findings import amount_in_words

_MOST_CELLS_FOR_INTERVALS = 200_000  # each of their hundreds of draws passes through the whole tree
_MOST_ROWS_OF_A_TABLE = 5000


def picker(question: Question) -> None:
    st.segmented_control(
        "Panel",
        **labelled({name: label for name, (label, _) in PANELS.items()}),
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound(question.workspace, "pages.explore.panel"),
    )


def show(question: Question) -> None:
    network = question.network
    scenario = question.scenario
    if scenario.do and network.is_learned:
        st.warning(plain(explanations.causal_caveat(undecided_directions(network, scenario.do))))
    if scenario.do and (unmoved := unreachable_targets(network, scenario.do, question.targets)):
        st.info(
            plain(
                explanations.no_directed_path(list(scenario.do), unmoved, question.data is not None)
            )
        )
    if not network.targets and question.page.panel != "node":
        _variable_picker(question, "The answers are about")
    try:
        _, show_panel = PANELS[question.page.panel]
        show_panel(question)
    except bl.TooLargeError:
        st.info(
            "This needs exact answers, for which the network is too large. Answers and Samplers still work."
        )


def _answers(question: Question) -> None:
    network = question.network
    targets = question.targets
    evidence = question.evidence
    comparison = question.comparison()
    credible = {}
    with suppress(bl.TooLargeError):
        if network.is_learned:
            for rows in bl.unseen_rows(network, targets, **evidence)[:2]:
                st.warning(plain(explanations.leaning(rows)))
            needs_draws = network.misfit is None
            if not needs_draws or junction_tree(network).n_cells <= _MOST_CELLS_FOR_INTERVALS:
                credible = bl.credible_intervals(network, targets, **evidence)
        _contradictions(question)
    for target in targets:
        _amount(question, target)
    if len(comparison.table):
        st.vega_lite_chart(
            *charts.posterior_chart(comparison, credible),
            alt="Each target's posterior, by each method",
        )
    _best_combination(question)
    chance = None
    with suppress(bl.TooLargeError):
        if question.scenario.given and not question.scenario.likelihood:
            chance = bl.evidence_probability(network, **evidence)
    st.caption(
        explanations.chart_caption(
            comparison, _doubt(network) if credible else "", bool(question.scenario.do), chance
        )
    )
    _notes(question)


def _amount(question: Question, name: str) -> None:
    if question.network.nodes[name].variable.means:
        with suppress(bl.BayesLabError):
            st.markdown(
                plain(
                    amount_in_words(bl.expected_value(question.network, name, **question.evidence))
                )
            )


def _doubt(network: bl.Network) -> str:
    return "the counts behind the tables" if network.misfit is None else "the counts and the graph"


def _contradictions(question: Question) -> None:
    """The rows can speak only of what was plainly seen."""
    data = question.data
    scenario = question.scenario
    if data is None or scenario.do or scenario.likelihood:
        return
    for target in question.targets:
        if found := contradiction(question.network, data, target, scenario.given):
            st.warning(plain(explanations.contradicted(found, question.network)))


def _best_combination(question: Question) -> None:
    exact = {
        name: answer
        for (name, method), answer in question.comparison().estimates.items()
        if method == "exact"
    }
    with suppress(bl.TooLargeError):
        if len(exact) > 1:
            joint = bl.most_probable(question.network, list(exact), **question.evidence)
            each_best = {name: answer.posterior.idxmax() for name, answer in exact.items()}
            say = st.caption if each_best == joint.states else st.info
            say(plain(explanations.best_combination(joint, each_best)))


def _why(question: Question) -> None:
    target, state = _focus(question)
    weights = bl.finding_weights(
        question.network, target, state, data=question.data, **question.evidence
    )
    if not weights:
        st.info("Set two or more findings, to see which of them naive Bayes weighs wrongly.")
        return
    table = question.comparison().table.set_index(["target", "state", "method"])["probability"]
    exact, naive = (
        table.get((target, state, method), float("nan")) for method in ("exact", "naive_bayes")
    )
    st.markdown(f"The network says **{exact:.1%}**, and naive Bayes **{naive:.1%}**.")
    st.altair_chart(
        charts.weights_chart(weights, question.scenario.labels()), alt="Each finding's weight"
    )
    for sentence in explanations.why_they_differ(weights):
        st.markdown(plain(sentence))


def _samplers(question: Question) -> None:
    st.pills(
        "Samplers",
        list(SAMPLERS),
        selection_mode="multi",
        format_func=ANSWER_NAMES.__getitem__,
        label_visibility="collapsed",
        wrap=True,
        **bound(question.workspace, "pages.explore.samplers"),
    )
    target, state = _focus(question)
    comparison = question.comparison()
    sampled = {
        m: e for (name, m), e in comparison.estimates.items() if name == target and m != "exact"
    }
    if sampled:
        st.altair_chart(
            charts.convergence_chart(comparison, target, state),
            alt="Each sampler closing in on the exact line",
        )
        lines = [
            explanations.sampler_summary(ANSWER_NAMES[m], e, state) for m, e in sampled.items()
        ]
        st.caption(
            "  \n".join(["The dashed line is exact, and the bands are 95% intervals.", *lines])
        )
    _notes(question)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.select_slider(
            "Samples",
            sorted({100, 300, 1000, 3000, 10_000, 30_000, 100_000, question.page.n_samples}),
            format_func="{:,}".format,
            **bound(question.workspace, "pages.explore.n_samples"),
        )
        st.button("Draw again", on_click=_draw_again, args=(question,))


def _draw_again(question: Question) -> None:
    question.page.seed += 1


def _next(question: Question) -> None:
    gains = bl.information_gains(question.network, question.targets, **question.evidence)
    gains = gains[gains.sum(axis=1) > 1e-9].head(12)
    if gains.empty:
        st.info("No other variable in the network can tell anything more about the targets.")
        return
    st.markdown(plain(f"Observe {gains.index[0]!r} next: it is expected to tell most."))
    st.altair_chart(
        charts.information_chart(gains), alt="What each variable would tell about the targets"
    )
    if question.data and question.network.left_out:
        st.caption("Columns that were left out are not ranked until you bring them in.")


def _node(question: Question) -> None:
    network = question.network
    _variable_picker(question, "Variable")
    _amount(question, question.selected)
    st.radio(
        "Highlight",
        list(graph.HIGHLIGHTS),
        format_func=graph.HIGHLIGHTS.__getitem__,
        **bound(question.workspace, "pages.explore.highlight"),
    )
    question.page.narrow = graph.is_narrowed(question)
    st.toggle("Show only its neighbourhood", **bound(question.workspace, "pages.explore.narrow"))
    table = network.cpt(question.selected)[:_MOST_ROWS_OF_A_TABLE]
    st.caption("Its table, in percent")
    shown = (
        (100 * table)
        .round(1)
        .add_prefix("= ")
        .reset_index(drop=not network.nodes[question.selected].parents, allow_duplicates=True)
    )
    st.dataframe(shown, hide_index=True, row_height=26, height=min(270, 38 + 26 * len(shown)))


def _variable_picker(question: Question, label: str) -> None:
    question.page.selected = question.selected
    st.selectbox(
        label, list(question.network.nodes), **bound(question.workspace, "pages.explore.selected")
    )


def _focus(question: Question) -> tuple[str, str]:
    """One state of one target: at first the rarer, which is usually the one of interest."""
    nodes = question.network.nodes
    options = [
        (target, state) for target in question.targets for state in nodes[target].variable.states
    ]
    if question.page.focus not in options:
        first = nodes[question.targets[0]]
        states = first.variable.states
        overall = first.table.reshape(-1, len(states)).mean(axis=0)
        question.page.focus = first.name, "yes" if "yes" in states else states[overall.argmin()]
    st.selectbox(
        "About",
        options,
        format_func=" = ".join,
        label_visibility="collapsed",
        **bound(question.workspace, "pages.explore.focus"),
    )
    return question.page.focus


def _notes(question: Question) -> None:
    for method, note in dict(reversed(question.comparison().notes)).items():
        st.warning(plain(f"{ANSWER_NAMES[method]}: {note}"))


PANELS: dict[str, tuple[str, Callable[[Question], None]]] = {
    "answers": ("Answers", _answers),
    "why": ("Why", _why),
    "samplers": ("Samplers", _samplers),
    "next": ("Next", _next),
    "node": ("Node", _node),
    "scenarios": ("Scenarios", scenarios.show),
}
