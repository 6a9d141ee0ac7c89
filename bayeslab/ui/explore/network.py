"""Which network is explored, and ways to take it away."""

import streamlit as st

from bayeslab.formats import native
from bayeslab.ui.explore.question import Question
from bayeslab.ui.widgets import bound
from bayeslab.ui.workspace import Workspace
from bayeslab.views.snippet import learning_lines, python_snippet

_ESTIMATORS = {
    "shrinkage": "Shrunk toward fewer parents",
    "bdeu": "BDeu",
    "laplace": "Laplace",
    "maximum_likelihood": "Maximum likelihood",
}


def left_out(question: Question) -> None:
    choices, data = question.workspace.choices, question.data
    outside = [name for name in question.network.left_out if data and name in data.variables]
    if not data or not (outside or choices.keep):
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


def settings(question: Question) -> None:
    workspace, network = question.workspace, question.network
    with st.popover("Network", icon=":material/tune:"):
        if workspace.loaded.origin:
            st.toggle(
                "Use the true network behind these rows", **bound(workspace.choices, "use_origin")
            )
        st.selectbox(
            "Tables",
            list(_ESTIMATORS),
            format_func=_ESTIMATORS.__getitem__,
            disabled=workspace.choices.use_origin,
            **bound(workspace, "estimator"),
        )
        st.download_button(
            "Download as JSON",
            lambda: native.write(network),
            "network.json",
            icon=":material/download:",
            on_click="ignore",
        )


def copy_as_python(question: Question) -> None:
    with st.popover("Copy as Python", icon=":material/code:"):
        setup, has_data = _setup(question.workspace), question.data is not None
        st.code(
            python_snippet(setup, question.scenario, question.targets, question.sampling, has_data),
            wrap_lines=True,
        )


def _setup(workspace: Workspace) -> list[str]:
    loaded = workspace.loaded
    if workspace.choices.use_origin:
        return [f"net = {loaded.origin_in_python}"]
    encoding = {"bins": workspace.bins, "missing": workspace.missing}
    fitting = {"keep": workspace.choices.keep, "estimator": workspace.estimator}
    return learning_lines(loaded.table_in_python, encoding, workspace.search_arguments() | fitting)
