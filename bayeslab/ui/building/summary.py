"""What the network amounts to: its formula, its size, and how well it describes the table."""

import streamlit as st

import bayeslab as bl
from bayeslab.analysis.description import DescriptionLength
from bayeslab.ui.building.bench import Bench
from bayeslab.ui.text import plain
from bayeslab.views.graphs.editor import economy, factorisation

_MOST_FACTORS = 60


def formula(network: bl.Network) -> None:
    factors = [
        plain(factor).replace(" \\| ", "&nbsp;\\|&#8288;&nbsp;")
        for factor in factorisation(network)
    ]
    more = " …" if len(factors) > _MOST_FACTORS else ""
    with st.container(height=76, border=False, gap=None):
        st.caption(f"{plain(economy(network))}:")
        st.markdown(f"P(all) = {' · '.join(factors[:_MOST_FACTORS])}{more}")


def score(bench: Bench, network: bl.Network) -> None:
    workspace = bench.workspace
    table = workspace.project.table
    name = plain(workspace.project.source.name)
    if not set(network.nodes) <= set(table):
        st.caption(
            f"To fit the tables to {name} and see a score, name every node after one of its columns."
        )
        return
    try:
        now = _length(bench, "bits", network)
    except bl.BayesLabError as error:
        st.caption(plain(error))
        return
    earlier = workspace.history.earlier[-1].network if workspace.history.earlier else None
    change = None
    if earlier and earlier.states == network.states and earlier.arcs != network.arcs:
        change = now.bits - _length(bench, "earlier bits", earlier).bits
    with st.container(horizontal=True, vertical_alignment="center"):
        st.metric(
            f"Bits to describe {name}: fewer are better",
            f"{now.bits:,.0f}",
            None if change is None else f"{round(change):+,} by the last edit",
            delta_color="inverse" if change and round(change) else "off",
            help=f"{now.model_bits:,.0f} for the tables and {now.data_bits:,.0f} for {now.rows:,} complete "
            "rows, with the best tables for these arcs. This is the BIC score, in bits.",
        )
        st.button("Fit the tables", on_click=_fit, args=(bench,))


def _fit(bench: Bench) -> None:
    bench.edit(bl.fit_tables, bench.workspace.project.table)


def _length(bench: Bench, name: str, network: bl.Network) -> DescriptionLength:
    project = bench.workspace.project
    inputs = network, project.source.fingerprint
    with bl.collected_warnings():  # fitting tells of the same
        return project.results.remember(
            name, inputs, lambda: bl.description_length(network, project.table)
        )
