"""Fit a network's tables to data. Without EM, each uses the rows complete for its family.

Every estimator adds some rows' worth of prior belief to each row of counts. They differ in how
much, and in what that belief is.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import xlogy

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset, as_dataset, encode_as
from bayeslab.errors import BayesLabError, choose, warn
from bayeslab.inference.exact.rows import RowSolver
from bayeslab.model.factor import Floats
from bayeslab.model.graph import Arc, as_arcs
from bayeslab.model.network import Network, Node
from bayeslab.model.variable import Variable
from bayeslab.options import DEFAULT_BINS

Prior = tuple[Floats, float]  # a distribution for each row, and how many rows it is worth

_SHRINKAGE_ROWS_PER_STATE = 2.5
_EM_ROUNDS = 500


def fit_network(
    table: pd.DataFrame | Dataset,
    arcs: Iterable[Arc],
    *,
    estimator: str = "shrinkage",
    strength: float = 1.0,
    em: bool = False,
    bins: Bins = DEFAULT_BINS,
    missing: str = "available",
) -> Network:
    """A network with these arcs over the table's usable columns.

    ``estimator`` is ``"maximum_likelihood"``, ``"laplace"`` (``strength`` is added to every count),
    ``"bdeu"`` (``strength`` is spread over the whole table) or ``"shrinkage"`` (each row leans
    toward its estimate with fewer parents). With ``em``, rows with blanks count too.
    """
    data = as_dataset(table, bins, missing)
    parents: dict[str, list[str]] = {name: [] for name in data.variables}
    for parent, child in sorted(as_arcs("arcs", arcs)):
        data.require((parent, child), "node")
        parents[child].append(parent)
    return Network(fit_nodes(data, parents, estimator, strength, em), left_out=data.set_aside)


def fit_tables(
    network: Network,
    table: pd.DataFrame,
    *,
    estimator: str = "shrinkage",
    strength: float = 1.0,
    em: bool = False,
) -> Network:
    """The same network, with its own states and bins, and tables fitted to the columns of its names."""
    data = encode_as(table, [node.variable for node in network.nodes.values()])
    parents = {name: node.parents for name, node in network.nodes.items()}
    nodes = zip(
        fit_nodes(data, parents, estimator, strength, em), network.nodes.values(), strict=True
    )
    drawn = [replace(new, label=old.label, position=old.position) for new, old in nodes]
    return Network(drawn, network.targets, network.left_out, network.chosen_arcs)


def fit_nodes(
    data: Dataset,
    parents: Mapping[str, Sequence[str]],
    estimator: str,
    strength: float = 1.0,
    em: bool = False,
) -> list[Node]:
    prior_for = choose("estimator", estimator, ESTIMATORS)
    if not (isinstance(strength, int | float | np.number) and 0 <= strength < np.inf):
        raise BayesLabError(f"The prior's strength is {strength!r}. Give a number, 0 or more.")

    def fitted(variable: Variable, own: Sequence[str], counts: Floats) -> Node:
        belief, rows = prior_for(counts, float(strength))
        return Node(variable, tuple(own), _blend(counts, belief, rows), counts, rows)

    nodes = []
    for name, own in parents.items():
        counts = data.counts([*own, name]).astype(np.float64)
        nodes.append(fitted(data.variables[name], own, counts))
    return _by_em(data, nodes, fitted) if em and data.has_blanks else nodes


def _by_em(data: Dataset, nodes: list[Node], fitted: Callable[..., Node]) -> list[Node]:
    """Share each row's blanks out by their posterior, count, fit again, until the tables settle."""
    # EM never leaves a zero, so it starts from tables without one.
    nodes = [replace(n, table=0.99 * n.table + 0.01 / n.variable.size) for n in nodes]
    for _ in range(_EM_ROUNDS):
        solver = RowSolver(Network(nodes), (), lambda v: data.column(v.name), data.n_rows)
        counts, log_evidence = solver.expected_counts()
        earlier, nodes = nodes, [fitted(n.variable, n.parents, counts[n.name]) for n in nodes]
        if max(np.abs(a.table - b.table).max() for a, b in zip(earlier, nodes, strict=True)) < 1e-5:
            break
    else:
        warn(f"EM had not quite settled after {_EM_ROUNDS} rounds.")
    if n_unsolved := np.isnan(log_evidence).sum():
        warn(f"EM left out {n_unsolved:,} rows, whose blanks are too many to sum over.")
    return nodes


def _blend(counts: Floats, belief: Floats, rows: float) -> Floats:
    """A row with neither counts nor a prior takes the belief as it is."""
    totals = counts.sum(axis=-1, keepdims=True) + rows
    if rows:
        return (counts + rows * belief) / totals
    fallback = np.broadcast_to(belief, counts.shape).copy()
    return np.divide(counts, totals, out=fallback, where=totals > 0)


def _uniform(counts: Floats) -> Floats:
    return np.full(counts.shape[-1], 1 / counts.shape[-1])


def _maximum_likelihood(counts: Floats, strength: float) -> Prior:
    return _uniform(counts), 0.0


def _laplace(counts: Floats, strength: float) -> Prior:
    return _uniform(counts), strength * counts.shape[-1]


def _bdeu(counts: Floats, strength: float) -> Prior:
    return _uniform(counts), strength * counts.shape[-1] / counts.size


def _shrinkage(counts: Floats, strength: float) -> Prior:
    """Lean on the estimate without the least telling parent, which leans on the next, and so on."""
    axes = [axis for axis in range(counts.ndim - 1) if counts.shape[axis] > 1]
    if not axes:
        return _laplace(counts, strength / 2)
    fewer = max((counts.sum(axis, keepdims=True) for axis in axes), key=log_likelihood)
    belief = _blend(fewer, *_shrinkage(fewer, strength))
    return belief, strength * _SHRINKAGE_ROWS_PER_STATE * counts.shape[-1]


def log_likelihood(counts: Floats) -> float:
    """Of the counted rows, under the table that suits them best."""
    totals = counts.sum(axis=-1)
    return float(xlogy(counts, counts).sum() - xlogy(totals, totals).sum())


ESTIMATORS: dict[str, Callable[[Floats, float], Prior]] = {
    "shrinkage": _shrinkage,
    "bdeu": _bdeu,
    "laplace": _laplace,
    "maximum_likelihood": _maximum_likelihood,
}
