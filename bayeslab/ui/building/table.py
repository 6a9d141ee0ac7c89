"""The selected node's table, to type in."""

from functools import partial

import numpy as np
import streamlit as st

import bayeslab as bl
from bayeslab.project.exploring import unfinished_rows
from bayeslab.project.pages import UnfinishedRow
from bayeslab.ui import component
from bayeslab.ui.building.bench import Bench
from bayeslab.views.graphs.editor import MOST_ROWS, table_grid
from bayeslab.views.graphs.payload import Payload


def show(bench: Bench, network: bl.Network, name: str) -> None:
    node = network.nodes[name]
    layout = table_grid(network, name)
    rows = node.table.reshape(-1, node.variable.size)
    typed = {
        tuple(row.given.values()): list(row.cells.values())
        for row in unfinished_rows(bench.drawing)
        if row.node == name
    }
    moment = {
        "rows": rows[:MOST_ROWS].tolist(),
        "unfinished": [typed.get(tuple(given)) for given in layout["labels"]],
    }
    picture = component.picture(bench.workspace, "grid", (name, layout), lambda: layout)
    component.show_with_requests(picture, moment, partial(_take_row, bench, name, layout))
    if len(rows) > MOST_ROWS:
        st.caption(f"These are the first {MOST_ROWS} of its {len(rows):,} rows.")


def _take_row(
    bench: Bench,
    name: str,
    layout: Payload,
    index: int,
    chances: list[float] | None,
    texts: list[str],
) -> None:
    """A row that does not sum to 1 comes with no ``chances``, and is kept as it was typed."""
    given = dict(zip(layout["parents"], layout["labels"][index], strict=True))
    cells = dict(zip(layout["states"], texts, strict=True))
    drawing = bench.drawing
    drawing.unfinished = [
        row for row in unfinished_rows(drawing) if (row.node, row.given) != (name, given)
    ]
    if chances is None:
        drawing.unfinished.append(UnfinishedRow(name, given, cells))
    else:
        bench.edit(_with_row, name, layout, index, chances)


def _with_row(
    network: bl.Network, name: str, layout: Payload, index: int, chances: list[float]
) -> bl.Network:
    node = network.node(name)
    if table_grid(network, name) != layout:
        raise bl.BayesLabError(f"The table of {name!r} has other rows by now. Type the row again.")
    rows = np.array(node.table).reshape(-1, node.variable.size)
    rows[index] = chances
    return bl.edit.set_table(network, name, rows)
