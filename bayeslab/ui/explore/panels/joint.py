"""The Jointly panel: the posterior of each combination of some variables' states."""

import streamlit as st

import bayeslab as bl
from bayeslab.ui.explore.question import Question
from bayeslab.ui.widgets import assign, tied

_MOST_SHOWN = 50


def show(question: Question) -> None:
    nodes = question.network.nodes
    names = [name for name in question.page.jointly if name in nodes] or question.targets
    st.multiselect(
        "Of these variables",
        list(nodes),
        select_all=False,
        **tied(
            "jointly", names, lambda new: assign(question.workspace, "pages.explore.jointly", new)
        ),
    )
    best = bl.k_most_probable(question.network, names, _MOST_SHOWN, **question.evidence)
    rows = [{**one.states, "chance of all": 100 * one.probability} for one in best]
    chance = st.column_config.ProgressColumn("Chance", format="%.2f%%", min_value=0, max_value=100)
    st.dataframe(rows, hide_index=True, column_config={"chance of all": chance})
    share = sum(one.probability for one in best)
    st.caption(f"The likeliest combinations, which together hold {share:.1%}.")
