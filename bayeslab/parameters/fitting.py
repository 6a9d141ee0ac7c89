"""Fit a network's tables to data. Without EM, each uses the rows complete for its family."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bayeslab.data.binning import Bins
from bayeslab.data.dataset import Dataset
from bayeslab.data.encoding import as_dataset, encode_as
from bayeslab.data.weights import Weighting, Weights
from bayeslab.errors import BayesLabError, choose, warn
from bayeslab.inference.exact.rows import RowSolver
from bayeslab.model.factor import Floats
from bayeslab.model.graph import Arc, as_arcs
from bayeslab.model.network import Network, Node, table_shape
from bayeslab.model.variable import Variable
from bayeslab.options import (
    DEFAULT_BINS,
    DEFAULT_ESTIMATOR,
    DEFAULT_MISSING,
    DEFAULT_STRENGTH,
    DEFAULT_WEIGHT_KIND,
    Estimator,
    Missing,
    WeightKind,
)
from bayeslab.parameters.estimators import ESTIMATORS, blend
from bayeslab.progress import Progress, report

_EM_ROUNDS = 500


def fit_network(
    table: pd.DataFrame | Dataset,
    arcs: Iterable[Arc],
    *,
    estimator: Estimator = DEFAULT_ESTIMATOR,
    strength: float = DEFAULT_STRENGTH,
    em: bool = False,
    bins: Bins = DEFAULT_BINS,
    missing: Missing = DEFAULT_MISSING,
    weights: Weights = None,
    weight_kind: WeightKind = DEFAULT_WEIGHT_KIND,
) -> Network:
    """A network with these arcs over the table's usable columns.

    Parameters
    ----------
    table
        The rows, raw or from ``encode_table``.
    arcs
        Pairs of ``(parent, child)``.
    estimator
        ``"shrinkage"`` leans each row toward its estimate with fewer parents. ``"laplace"`` adds
        ``strength`` to every count, ``"bdeu"`` spreads it over the whole table, and
        ``"maximum_likelihood"`` adds nothing.
    strength
        Scales the weight of the prior.
    em
        Fit by expectation-maximisation, so that rows with blanks count too.
    bins, missing
        How numbers are cut and blanks are treated, as in ``encode_table``.
    weights, weight_kind
        As in ``encode_table``.

    Returns
    -------
    Network

    Raises
    ------
    CycleError
        If the arcs lead back to where they start.
    BayesLabError
        If an arc names a column that is not there, or that was set aside.

    Examples
    --------
    >>> import bayeslab as bl
    >>> net = bl.fit_network(bl.load_sample("penguins").table(), [("species", "island")])
    >>> net.cpt("island").loc["Gentoo"].idxmax()
    'Biscoe'
    """
    data = as_dataset(table, bins, missing, weighting=Weighting(weights, weight_kind))
    parents: dict[str, list[str]] = {name: [] for name in data.variables}
    for parent, child in sorted(as_arcs("arcs", arcs)):
        data.require((parent, child), "node")
        parents[child].append(parent)
    nodes = labelled(fit_nodes(data, parents, estimator, strength, em), data)
    return Network(nodes, left_out=data.set_aside)


def fit_tables(
    network: Network,
    table: pd.DataFrame,
    *,
    estimator: Estimator = DEFAULT_ESTIMATOR,
    strength: float = DEFAULT_STRENGTH,
    em: bool = False,
    weights: Weights = None,
    weight_kind: WeightKind = DEFAULT_WEIGHT_KIND,
) -> Network:
    """The same network, with its own states and bins, and tables fitted to the columns of its names."""
    data = encode_as(
        table, [node.variable for node in network.nodes.values()], Weighting(weights, weight_kind)
    )
    parents = {name: node.parents for name, node in network.nodes.items()}
    fitted = fit_nodes(data, parents, estimator, strength, em)
    drawn = [
        replace(new, label=old.label, position=old.position)
        for new, old in zip(fitted, network.nodes.values(), strict=True)
    ]
    return Network(drawn, network.targets, network.left_out, network.chosen_arcs)


def fit_nodes(
    data: Dataset,
    parents: Mapping[str, Sequence[str]],
    estimator: Estimator,
    strength: float = DEFAULT_STRENGTH,
    em: bool = False,
) -> list[Node]:
    prior_for = choose("estimator", estimator, ESTIMATORS)
    strength = checked_strength(strength)

    def fitted(variable: Variable, its_parents: Sequence[str], counts: Floats) -> Node:
        belief, rows = prior_for(counts, strength)
        return Node(variable, tuple(its_parents), blend(counts, belief, rows), counts, rows)

    for name, its_parents in parents.items():  # before any time goes into the others
        table_shape([data.variables[member] for member in (*its_parents, name)])
    nodes: list[Node] = []
    for name, its_parents in parents.items():
        report(Progress("Fitting tables", len(nodes), len(parents)))
        counts = data.counts([*its_parents, name]).astype(np.float64)
        nodes.append(fitted(data.variables[name], its_parents, counts))
    return by_em(data, nodes, fitted) if em and data.has_blanks else nodes


def labelled(nodes: Iterable[Node], data: Dataset) -> list[Node]:
    return [replace(node, label=data.encoding.labels.get(node.name, "")) for node in nodes]


def checked_strength(strength: float) -> float:
    if not (isinstance(strength, int | float | np.number) and 0 <= strength < np.inf):
        raise BayesLabError(f"The prior's strength is {strength!r}. Give a number, 0 or more.")
    return float(strength)


def by_em(data: Dataset, nodes: list[Node], fitted: Callable[..., Node]) -> list[Node]:
    """Share each row's blanks out by their posterior, count, fit again, until the tables settle."""
    # EM never leaves a zero, so it starts from tables without one.
    nodes = [replace(n, table=0.99 * n.table + 0.01 / n.variable.size) for n in nodes]
    for done in range(_EM_ROUNDS):
        report(Progress("Fitting by EM", done))
        solver = RowSolver(Network(nodes), (), lambda v: data.column(v.name), len(data.weights))
        counts, log_evidence = solver.expected_counts(data.weights)
        earlier = nodes
        nodes = [fitted(n.variable, n.parents, counts[n.name]) for n in nodes]
        if max(np.abs(a.table - b.table).max() for a, b in zip(earlier, nodes, strict=True)) < 1e-5:
            break
    else:
        warn(f"EM had not quite settled after {_EM_ROUNDS} rounds.")
    if n_unsolved := np.isnan(log_evidence).sum():
        warn(f"EM left out {n_unsolved:,} rows, whose blanks are too many to sum over.")
    return nodes
