"""The Known truth view: learn from rows of a known network, and see what went wrong."""

import streamlit as st

import bayeslab as bl
from bayeslab.samples import samples
from bayeslab.structure.diagnostics.truth import sampled_dataset
from bayeslab.tables.files import Source
from bayeslab.ui import component
from bayeslab.ui.search.controls import alpha_slider
from bayeslab.ui.widgets import bound, upload
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.truth import truth_view

_ROWS = [50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000]


def choose_network(workspace: Workspace) -> bl.Network:
    experiment = workspace.experiment
    sources = [name for name, sample in samples().items() if sample.is_network] + ["random"]
    sources += ["imported"] * (experiment.imported is not None)
    st.selectbox(
        "True network",
        sources,
        label_visibility="collapsed",
        width=135,
        **bound(experiment, "source"),
    )
    picker = st.container()

    def take(file: Source) -> None:
        experiment.imported, experiment.source = bl.read_network(file), "imported"

    with st.popover("Other networks", icon=":material/tune:"):
        upload("Import a network", take)
        st.slider("Nodes of the random network", 5, 100, **bound(experiment, "n_nodes"))
        experiment.n_arcs = min(experiment.n_arcs, 2 * experiment.n_nodes)
        st.slider("Its arcs", 0, 2 * experiment.n_nodes, **bound(experiment, "n_arcs"))

    network = _network(workspace)
    experiment.targets = [name for name in experiment.targets if name in network.nodes]
    picker.multiselect(
        "Targets",
        list(network.nodes),
        placeholder="No targets: learn the whole network",
        label_visibility="collapsed",
        select_all=False,
        wrap=False,
        **bound(experiment, "targets"),
    )
    return network


def judgement(workspace: Workspace, network: bl.Network) -> None:
    experiment, options = workspace.experiment, workspace.options
    by_score = options.method == "score"
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        st.select_slider(
            "Rows drawn", _ROWS, format_func="{:,}".format, **bound(experiment, "rows")
        )
        alpha_slider(workspace)
        st.button(
            "Draw again",
            icon=":material/casino:",
            on_click=lambda: setattr(experiment, "seed", experiment.seed + 1),
        )
        st.toggle(
            "Test by d-separation",
            help="The test that is never wrong.",
            disabled=by_score,
            **bound(experiment, "use_d_separation"),
        )

    draw = network, experiment.rows, experiment.seed
    rows = workspace.remember("rows", draw, lambda: sampled_dataset(*draw))
    # From both ends and without refinement, so that every mistake is a test's.
    search = workspace.run(
        "experiment",
        bl.learn_structure,
        network if experiment.use_d_separation and not by_score else rows,
        targets=list(experiment.targets),
        method=options.method,
        alpha=options.alpha,
        confirm=True,
    )
    if not search.complete:
        st.warning(
            "This search was cut short, so some extra edges were simply never tested enough."
        )
    component.show(
        component.picture(workspace, "truth", search, lambda: truth_view(bl.judge(search, network)))
    )


def _network(workspace: Workspace) -> bl.Network:
    experiment = workspace.experiment
    if experiment.source == "imported" and experiment.imported:
        return experiment.imported
    if experiment.source == "random":
        size = experiment.n_nodes, experiment.n_arcs
        return workspace.remember("true network", size, lambda: bl.random_network(*size))
    return workspace.remember(
        "true network", experiment.source, bl.load_sample(experiment.source).network
    )
