"""A Bayesian network: variables, each with its parents and its table."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd

from bayeslab.errors import BayesLabError, TooLargeError, distinct_names, listing, suggestion
from bayeslab.model.factor import Floats
from bayeslab.model.graph import Arc, Graph, parents_first
from bayeslab.model.noisy import Noisy
from bayeslab.model.variable import Variable
from bayeslab.notebook import ShowsItself

MAX_TABLE_CELLS = 10_000_000
MAX_PARENTS = 31
_LARGEST_PAYOFF = 1e150
ROUNDING = 0.011  # how far from 1 a row may sum: .33 .33 .33 is rounding, .5 .4 is a mistake

Kind = Literal["chance", "decision", "utility"]


@dataclass(frozen=True, eq=False)
class Node:
    """A variable with its table, which has an axis for each parent and a last one for itself.

    A fitted node keeps the ``counts`` behind its table, in the same shape, and ``prior_rows``: how
    many rows' worth of prior belief went into each row of the table. ``label`` is a longer name, and
    ``position`` its centre in a drawing, in pixels to the right and down.

    A ``noisy`` node keeps the few numbers that its table follows from, for as long as it does. A
    ``finding`` is one that its file had saved: a state, or a likelihood. ``Diagram`` tells of the
    other kinds than chance.
    """

    variable: Variable
    parents: tuple[str, ...]
    table: Floats
    counts: Floats | None = None
    prior_rows: float = 0.0
    label: str = ""
    position: tuple[float, float] | None = None
    kind: Kind = "chance"
    noisy: Noisy | None = None
    finding: str | tuple[float, ...] | None = None

    @property
    def name(self) -> str:
        """The variable's name."""
        return self.variable.name

    @property
    def family(self) -> tuple[str, ...]:
        """The parents and then the node itself: the axes of its table."""
        return (*self.parents, self.name)


class Network(ShowsItself):
    """An immutable Bayesian network.

    ``targets`` are what it was learned for, ``left_out`` the columns that learning dropped, and
    ``chosen_arcs`` the arcs whose direction the data left open. If a search found the arcs,
    ``misfit`` says how far its answers stray from its rows; if they were given, it is None.
    """

    _KINDS: ClassVar[tuple[str, ...]] = ("chance",)

    def __init__(
        self,
        nodes: Iterable[Node],
        targets: Iterable[str] = (),
        left_out: Iterable[str] = (),
        chosen_arcs: Iterable[Arc] = (),
        misfit: float | None = None,
    ) -> None:
        nodes = list(nodes)
        variables = _variables(nodes)
        for node in nodes:
            if node.kind not in self._KINDS:
                raise BayesLabError(
                    f"{node.name!r} is a {node.kind} node. Give only {listing(self._KINDS)} nodes."
                )
        self._nodes = {node.name: _checked(node, variables) for node in nodes}
        self._order = parents_first(variables, self.arcs)
        self._targets = tuple(targets)
        self._left_out = tuple(left_out)
        self._chosen_arcs = frozenset(chosen_arcs)
        if misfit is not None and not 0 <= misfit < math.inf:
            raise BayesLabError(f"The network's misfit is {misfit!r}. Give a number, 0 or more.")
        self._misfit = misfit
        strays = [*(set(self._targets) - set(variables)), *(self._chosen_arcs - self.arcs)]
        if strays:
            raise BayesLabError(
                f"{listing(strays)} is named as a target or a chosen arc but is not in the "
                "network. Remove it from that list."
            )

    @property
    def nodes(self) -> Mapping[str, Node]:
        """The nodes by name, in the order in which they were given."""
        return MappingProxyType(self._nodes)

    @cached_property
    def children(self) -> Mapping[str, tuple[str, ...]]:
        """The names of each variable's children."""
        children: dict[str, tuple[str, ...]] = dict.fromkeys(self._nodes, ())
        for parent, child in sorted(self.arcs):
            children[parent] += (child,)
        return MappingProxyType(children)

    @property
    def order(self) -> tuple[str, ...]:
        """The names, each after its parents."""
        return self._order

    @property
    def states(self) -> dict[str, tuple[str, ...]]:
        """Each variable's states."""
        return {name: node.variable.states for name, node in self._nodes.items()}

    @property
    def arcs(self) -> set[Arc]:
        """Each arc as (parent, child)."""
        return {(parent, name) for name, node in self._nodes.items() for parent in node.parents}

    @property
    def graph(self) -> Graph:
        """The structure without the tables."""
        return Graph(tuple(self._nodes), frozenset(self.arcs))

    @property
    def targets(self) -> tuple[str, ...]:
        """The variables that it was learned for."""
        return self._targets

    @property
    def left_out(self) -> tuple[str, ...]:
        """The columns that learning dropped."""
        return self._left_out

    @property
    def chosen_arcs(self) -> set[Arc]:
        """The arcs whose direction the data left open."""
        return set(self._chosen_arcs)

    @property
    def is_learned(self) -> bool:
        """Whether there are counts behind its tables."""
        return any(node.counts is not None for node in self._nodes.values())

    @property
    def misfit(self) -> float | None:
        """The squared error of an answer p to k findings, beyond chance, over k²p(1 - p)."""
        return self._misfit

    @property
    def saved_findings(self) -> dict[str, str]:
        """The findings that were saved in its file, as ``given`` takes them. No answer assumes them."""
        return {n.name: n.finding for n in self._nodes.values() if isinstance(n.finding, str)}

    @property
    def n_parameters(self) -> int:
        """How many of the tables' numbers are free."""
        n_free = 0
        for node in self._nodes.values():
            if node.kind != "chance":
                continue
            n_rows = node.table.size // node.variable.size
            n_free += n_rows * (node.variable.size - 1)  # the last of a row follows from the rest
        return n_free

    def node(self, name: str, role: str = "variable") -> Node:
        """The node of this name. If there is none, the error calls it by its ``role``."""
        name = str(name)  # a table's columns may be called 0, 1, 2
        if name in self._nodes:
            return self._nodes[name]
        if name in self._left_out:
            raise BayesLabError(
                f"{name!r} was left out when this network was learned, though it can still matter "
                f"until the whole blanket is observed. Learn again with keep=[{name!r}] (--keep on "
                "the command line) to bring it in."
            )
        raise BayesLabError(
            f"The {role} {name!r} is not in the network. {suggestion(name, self._nodes)}"
        )

    def require(self, names: Iterable[str] | None, role: str = "variable") -> tuple[str, ...]:
        """Return the names if the network has them all."""
        return tuple(self.node(name, role).name for name in distinct_names(names))

    def ancestors(self, names: Iterable[str]) -> list[str]:
        """These names and all their ancestors, each after its parents."""
        found = set(names)
        for name in reversed(self._order):
            if name in found:
                found.update(self._nodes[name].parents)
        return [name for name in self._order if name in found]

    def cpt(self, name: str) -> pd.DataFrame:
        """A variable's table: a row per configuration of its parents, a column per state."""
        node = self.node(name)
        levels = [self._nodes[parent].variable.states for parent in node.parents]
        rows = None
        if len(levels) == 1:
            rows = pd.Index(levels[0], name=node.parents[0])
        elif levels:
            rows = pd.MultiIndex.from_product(levels, names=node.parents)
        return pd.DataFrame(
            node.table.reshape(-1, node.variable.size),
            index=rows,
            columns=pd.Index(node.variable.states, name=name),
            copy=True,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        nodes = list(self._nodes.values())
        return type(self), (nodes, self.targets, self.left_out, self.chosen_arcs, self.misfit)

    def __repr__(self) -> str:
        targets = f", for {listing(self._targets)}" if self._targets else ""
        return f"<Network of {len(self._nodes)} variables and {len(self.arcs)} arcs{targets}>"


def table_shape(family: Sequence[Variable]) -> tuple[int, ...]:
    """The shape of a table over parents and then their child, if one can be held."""
    shape = tuple(variable.size for variable in family)
    cells = math.prod(shape)
    if cells > MAX_TABLE_CELLS or len(shape) > MAX_PARENTS + 1:
        raise TooLargeError(
            f"The table of {family[-1].name!r} has {len(shape) - 1} parents and {cells:,} cells, over "
            f"the limit of {MAX_PARENTS} and {MAX_TABLE_CELLS:,}. Give it fewer parents.",
            cells,
        )
    return shape


def check_parents(name: str, parents: Sequence[str], known: Collection[str]) -> None:
    for parent in parents:
        if parent not in known:
            raise BayesLabError(
                f"{name!r} has the unknown parent {parent!r}. {suggestion(parent, known)}"
            )
        if parents.count(parent) > 1:
            raise BayesLabError(f"{name!r} has the parent {parent!r} twice. Remove one.")


def _variables(nodes: list[Node]) -> dict[str, Variable]:
    variables: dict[str, Variable] = {}
    for node in nodes:
        if node.name in variables:
            raise BayesLabError(f"The network has two variables called {node.name!r}. Rename one.")
        variables[node.name] = node.variable
    if not variables:
        raise BayesLabError("The network has no variables. Give it at least one.")
    return variables


def _checked(node: Node, variables: Mapping[str, Variable]) -> Node:
    """A read-only copy of the node, its rows summing to one."""
    check_parents(node.name, node.parents, variables)
    family = [variables[name] for name in node.family]
    table = (
        _checked_payoffs(node, family) if node.kind == "utility" else _checked_table(node, family)
    )
    is_still_noisy = node.noisy is not None and _are_equal(node.noisy.table(), table)
    counts = _checked_counts(node, table.shape)
    if not isinstance(node.label, str) or not np.isfinite(node.position or 0).all():
        raise BayesLabError(
            f"The label or position of {node.name!r} is neither text nor a place. Correct it."
        )
    return replace(
        node,
        parents=tuple(node.parents),
        table=table,
        counts=counts,
        noisy=node.noisy if is_still_noisy else None,
    )


def _are_equal(one: Floats, other: Floats) -> bool:
    return one.shape == other.shape and np.allclose(one, other, rtol=0, atol=1e-12)


def _checked_payoffs(node: Node, family: Sequence[Variable]) -> Floats:
    shape = (*(parent.size for parent in family[:-1]), 1)
    payoffs = _read_only(node.table, shape, f"The table of {node.name!r}")
    if not (np.abs(payoffs) < _LARGEST_PAYOFF).all():
        raise BayesLabError(f"A payoff of {node.name!r} is infinite or no number. Give a number.")
    return payoffs


def _checked_table(node: Node, family: Sequence[Variable]) -> Floats:
    shape = tuple(variable.size for variable in family)
    table = _read_only(node.table, shape, f"The table of {node.name!r}")
    sums = table.sum(axis=-1, keepdims=True)
    is_sound = (np.abs(sums[..., 0] - 1) <= ROUNDING) & (table >= 0).all(axis=-1)
    if not is_sound.all():
        row = np.unravel_index(np.argmin(is_sound), is_sound.shape)
        given = [
            f"{parent.name} = {parent.states[i]}"
            for parent, i in zip(family[:-1], row, strict=True)
        ]
        where = f" for {', '.join(given)}" if given else ""
        raise BayesLabError(
            f"In the table of {node.name!r}, the row{where} is {table[row].tolist()}. Give "
            "probabilities that sum to 1."
        )
    if np.abs(sums - 1).max() <= 1e-12:  # it stays bit for bit, so that files round-trip
        return table
    return _read_only(table / sums, shape, node.name)


def _checked_counts(node: Node, shape: tuple[int, ...]) -> Floats | None:
    if node.counts is None:
        return None
    counts = _read_only(node.counts, shape, f"The table of counts of {node.name!r}")
    if not (np.isfinite(counts).all() and counts.min() >= 0 and 0 <= node.prior_rows < np.inf):
        raise BayesLabError(f"A count of {node.name!r} is negative or no number. Correct it.")
    return counts


def _read_only(values: Floats, shape: tuple[int, ...], what: str) -> Floats:
    array = np.array(values, dtype=np.float64, order="C")
    if array.shape != shape:
        raise BayesLabError(
            f"{what} has the shape {array.shape}. Give it the shape {shape}: an axis for each "
            "parent, then its own states."
        )
    array.flags.writeable = False
    return array
