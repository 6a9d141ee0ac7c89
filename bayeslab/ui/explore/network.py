"""Which network is explored, and ways to take it away."""

import streamlit as st

from bayeslab.options import DEFAULT_BINS
from bayeslab.ui.choices import LEARNED, ORIGIN
from bayeslab.ui.explore.question import Question
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound, network_download
from bayeslab.ui.workspace import Workspace
from bayeslab.views.text.python import learning_lines, python_snippet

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
    choices = workspace.choices
    label = "Network" if choices.explored in (LEARNED, ORIGIN) else plain(choices.explored)
    with st.popover(label, icon=":material/tune:", key="network"):
        sources = [LEARNED, *[ORIGIN] * bool(workspace.loaded.origin), *choices.networks]
        if len(sources) > 1:
            st.radio("Which network", sources, format_func=plain, **bound(choices, "explored"))
        st.selectbox(
            "Tables",
            list(_ESTIMATORS),
            format_func=_ESTIMATORS.__getitem__,
            disabled=choices.explored != LEARNED,
            **bound(workspace, "estimator"),
        )
        if workspace.data().has_blanks:
            st.toggle(
                "Fit by EM",
                help="Rows with blanks count too, shared out over what the blanks may be.",
                disabled=choices.explored != LEARNED,
                **bound(workspace, "em"),
            )
        network_download(network)


def copy_as_python(question: Question) -> None:
    with st.popover("Copy as Python", icon=":material/code:"):
        setup, has_data = _setup(question.workspace), question.data is not None
        st.code(
            python_snippet(setup, question.scenario, question.targets, question.sampling, has_data),
            wrap_lines=True,
        )


def _setup(workspace: Workspace) -> list[str]:
    loaded = workspace.loaded
    if workspace.choices.explored == ORIGIN:
        return [f"net = {loaded.origin_in_python}"]
    if workspace.choices.explored != LEARNED:
        return [
            'net = bl.read_network("network.json")  # download it from the menu beside this one'
        ]
    encoding: dict[str, object] = {
        "bins": workspace.bins or DEFAULT_BINS,
        "missing": workspace.missing,
    }
    if workspace.choices.bin_method == "mdl":
        encoding["targets"] = workspace.choices.targets
    fitting = workspace.fitting_arguments()
    return learning_lines(loaded.table_in_python, encoding, workspace.search_arguments() | fitting)
