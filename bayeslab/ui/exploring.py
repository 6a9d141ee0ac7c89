"""The parts of the Explore page."""

from typing import Any

import streamlit as st

import bayeslab as bl
from bayeslab.formats import native
from bayeslab.parameters import ESTIMATORS
from bayeslab.ui import component
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, chips
from bayeslab.ui.workspace import Workspace
from bayeslab.views.beliefs import belief_graph
from bayeslab.views.charts import posterior_chart

_ESTIMATOR_NAMES = {
    "shrinkage": "Shrunk toward fewer parents",
    "bdeu": "BDeu",
    "laplace": "Laplace",
    "maximum_likelihood": "Maximum likelihood",
}


def findings(workspace: Workspace, network: bl.Network) -> dict[str, str]:
    """The evidence that this network can hold. The rest waits for one that can."""
    states = network.states
    return {
        n: state for n, state in workspace.choices.evidence.items() if state in states.get(n, ())
    }


def evidence_bar(workspace: Workspace, given: dict[str, str]) -> None:
    choices = workspace.choices
    chips(
        "Evidence",
        {name: f"{name} = {state}" for name, state in given.items()},
        on_keep=lambda kept: choices.observe({name: given[name] for name in kept}),
        placeholder="Click a state to set evidence, and again to clear it",
        label_visibility="collapsed",
        wrap=False,
    )
    st.button(
        "Undo", icon=":material/undo:", on_click=choices.undo, disabled=not choices.earlier_evidence
    )


def left_out(workspace: Workspace, network: bl.Network) -> None:
    choices, data = workspace.choices, workspace.data()
    outside = [name for name in network.left_out if name in data.variables]
    if choices.use_origin or not (outside or choices.keep):
        return
    with st.popover(f"{len(outside)} left out", icon=":material/add_circle:", key="left-out"):
        st.caption(
            "Once the whole blanket is known, these say nothing more about the targets. Until then they can."
        )
        st.multiselect(
            "Bring in",
            sorted({*outside, *choices.keep}),
            select_all=False,
            **bound(choices, "keep"),
        )
        st.text(", ".join(outside[:100]) + ", …" * (len(outside) > 100))


def settings(workspace: Workspace, network: bl.Network) -> None:
    with st.popover("Network", icon=":material/tune:"):
        if workspace.loaded.origin:
            st.toggle(
                "Use the true network behind this sample", **bound(workspace.choices, "use_origin")
            )
        st.selectbox(
            "Tables",
            list(ESTIMATORS),
            format_func=_ESTIMATOR_NAMES.__getitem__,
            disabled=workspace.choices.use_origin,
            **bound(workspace, "estimator"),
        )
        st.download_button(
            "Download as JSON",
            lambda: native.write(network),
            "network.json",
            icon=":material/download:",
        )


def graph(
    workspace: Workspace, network: bl.Network, given: dict[str, str]
) -> bl.BayesLabError | None:
    """Draw the network with its beliefs. Returns the reason if there are none."""
    picture = component.picture(
        workspace, "beliefs", network, lambda: {"graph": belief_graph(network), "clicks": 0}
    )
    states = network.states

    def take(message: Any) -> None:
        picture["clicks"] = message["clicks"]
        chosen = zip(states.items(), message["states"], strict=True)
        workspace.choices.observe({name: own[i] for (name, own), i in chosen if i >= 0})

    beliefs, trouble = None, None
    try:
        marginals = bl.marginals(network, given)
        beliefs = [marginals.array(name).tolist() for name in states]
    except bl.BayesLabError as error:
        trouble = error
    evidence = [own.index(given[name]) if name in given else -1 for name, own in states.items()]
    method = "Exact beliefs, in percent" if beliefs else ""
    component.show(
        picture | {"beliefs": beliefs, "evidence": evidence, "method": method}, evidence=take
    )
    return trouble


def comparison(workspace: Workspace, network: bl.Network, given: dict[str, str]) -> None:
    targets = network.targets or [st.selectbox("Compare the answers for", list(network.nodes))]
    data = None if workspace.choices.use_origin else workspace.data()
    answers = bl.compare_posteriors(network, targets, given, data=data)
    st.altair_chart(posterior_chart(answers.table), alt="Each target's posterior, by each method")
    for note in answers.notes:
        st.warning(plain(note))
    st.caption("Sampled: likelihood weighting, 10,000 samples, with its 95% interval.")
