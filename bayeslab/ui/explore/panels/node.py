"""The Node panel: one variable's table, and its place in the graph."""

import streamlit as st

import bayeslab as bl
from bayeslab.ui.explore import graph, pickers
from bayeslab.ui.explore.panels.answers import expected_amount
from bayeslab.ui.explore.question import Question
from bayeslab.ui.widgets import bound, labelled

_MOST_ROWS_OF_A_TABLE = 5000


def show(question: Question) -> None:
    pickers.variable(question, "Variable")
    node = question.network.nodes[question.selected]
    if node.kind == "decision":
        st.caption("A decision has no table. Decide shows its policy.")
    else:
        _table(question, node)
    if not question.diagram:
        expected_amount(question, node.name)
        st.selectbox(
            "Highlight",
            **labelled(graph.HIGHLIGHTS),
            **bound(question.workspace, "pages.explore.highlight"),
        )
    question.page.narrow = graph.is_narrowed(question)
    st.toggle("Show only its neighbourhood", **bound(question.workspace, "pages.explore.narrow"))


def _table(question: Question, node: bl.Node) -> None:
    table = question.network.cpt(node.name)[:_MOST_ROWS_OF_A_TABLE]
    if node.kind == "utility":
        st.caption("Its payoffs")
    else:
        st.caption("Its table, in percent")
        table = (100 * table).round(1).add_prefix("= ")
    shown = table.reset_index(drop=not node.parents, allow_duplicates=True)
    st.dataframe(shown, hide_index=True, row_height=26, height=min(270, 38 + 26 * len(shown)))
