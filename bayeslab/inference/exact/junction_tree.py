"""A junction tree: compiled once for a network, it gives every marginal in two passes."""

import math
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from bayeslab.errors import TooLargeError
from bayeslab.inference.evidence import Evidence
from bayeslab.inference.exact import elimination, propagation
from bayeslab.inference.exact.planning import Step, plan, refuse_if_too_large
from bayeslab.inference.exact.propagation import SMALL_SIZE, SMALL_START
from bayeslab.model.factor import Floats, Integers
from bayeslab.model.network import Network

_MAX_COLUMNS = 512
_trees: WeakKeyDictionary[Network, "JunctionTree | TooLargeError"] = WeakKeyDictionary()
_lock = threading.Lock()

Link = tuple[int, Sequence[str]]  # a clique, and the axes of a small table


def junction_tree(network: Network) -> "JunctionTree":
    """The network's tree, kept for as long as the network is."""
    with _lock:
        tree = _trees.get(network)
    if tree is None:
        try:
            tree = JunctionTree(network)
        except TooLargeError as error:  # remembered too, since finding that out takes a while
            tree = TooLargeError(str(error), error.size)
        with _lock:
            _trees[network] = tree
    if isinstance(tree, TooLargeError):
        raise TooLargeError(str(tree), tree.size)
    return tree


class JunctionTree:
    """A question works on its own copy of the cells, so threads can share a tree."""

    def __init__(self, network: Network) -> None:
        nodes = network.nodes
        self._sizes = {name: node.variable.size for name, node in nodes.items()}
        self._positions = {name: i for i, name in enumerate(nodes)}
        steps = plan([node.family for node in nodes.values()], self._sizes)
        rank = {step.name: i for i, step in enumerate(steps)}
        home, parents = _join(steps, rank)
        refuse_if_too_large([steps[i] for i in parents])

        def axes(names: Iterable[str]) -> list[str]:
            return sorted(names, key=rank.__getitem__)

        number = {step: i for i, step in enumerate(parents)}
        cliques = [axes([steps[i].name, *steps[i].neighbours]) for i in parents]
        smallest: dict[str, int] = {}
        for step in sorted(parents, key=lambda i: -steps[i].cells):
            smallest.update(dict.fromkeys(cliques[number[step]], number[step]))
        families = [
            (number[home[min(map(rank.__getitem__, node.family))]], node.family)
            for node in nodes.values()
        ]
        self._n_cliques, self.n_cells = len(cliques), sum(steps[i].cells for i in parents)
        (self._up, self._down, self._tables, self._variables), self._offsets = _lay_out(
            cliques,
            self._sizes,
            [(number[child], axes(shared)) for child, (_, shared) in parents.items()],
            [(number[parent], axes(shared)) for parent, shared in parents.values()],
            families,
            [(smallest[name], (name,)) for name in nodes],
        )
        self.spans = {
            name: slice(start, start + size)
            for name, (start, size) in zip(
                nodes, self._variables[:, [SMALL_START, SMALL_SIZE]].tolist(), strict=True
            )
        }
        self._prior = self._loaded(node.table for node in nodes.values())

    def marginals(self, evidence: Evidence) -> Floats:
        """Every variable's posterior, end to end: ``spans`` says where each one lies."""
        if evidence.interventions:
            own = {name: node.table for name, node in evidence.network.nodes.items()}
            cells, floors = self._loaded(self._acted_on(own, evidence))
        else:
            cells, floors = self._prior[0].copy(), self._prior[1].copy()
        beliefs, messages = self._observe(cells, floors, evidence), np.empty(_extent(self._up))
        outcome = propagation.calibrate(
            cells, floors, self._up, self._down, self._offsets, messages
        )
        if outcome == propagation.IMPOSSIBLE:
            raise elimination.impossible(evidence)
        if outcome == propagation.MAY_UNDERFLOW:
            return self._in_logarithms(evidence)
        propagation.read_out(cells, self._variables, self._offsets, beliefs)
        return beliefs

    def marginals_by_draw(self, evidence: Evidence, draws: Mapping[str, Floats]) -> Floats:
        """A row of ``marginals`` for each draw of the tables, which have the draws as a first axis."""
        tables = np.hstack([own.reshape(len(own), -1) for own in self._acted_on(draws, evidence)])
        start = np.ones(self.n_cells), np.zeros(self._n_cliques)
        beliefs = np.tile(self._observe(*start, evidence), (len(tables), 1))
        links = self._up, self._down, self._tables, self._variables
        outcomes = propagation.for_each_draw(start, links, self._offsets, tables, beliefs)
        for i in np.flatnonzero(outcomes != propagation.POSSIBLE):
            drawn = Network(
                replace(n, table=draws[n.name][i]) for n in evidence.network.nodes.values()
            )
            beliefs[i] = self._in_logarithms(replace(evidence, network=drawn))
        return beliefs

    def _observe(self, cells: Floats, floors: Floats, evidence: Evidence) -> Floats:
        """Multiply the evidence in. Returns the array that it used, which has room for the beliefs."""
        beliefs = np.empty(_extent(self._variables))
        if observed := evidence.observed:
            for name in observed:
                weights = evidence.weights(name)
                beliefs[self.spans[name]] = weights / weights.max() if weights.any() else weights
            links = self._variables[[self._positions[name] for name in observed]]
            propagation.absorb(cells, floors, links, self._offsets, beliefs)
        return beliefs

    def _acted_on(self, tables: Mapping[str, Floats], evidence: Evidence) -> Iterable[Floats]:
        forced = {
            name: np.broadcast_to(np.eye(self._sizes[name])[state], tables[name].shape)
            for name, state in evidence.interventions.items()
        }
        return {**tables, **forced}.values()

    def _loaded(self, tables: Iterable[Floats]) -> tuple[Floats, Floats]:
        cells, floors = np.ones(self.n_cells), np.zeros(self._n_cliques)
        flat = np.concatenate([table.ravel() for table in tables])
        propagation.absorb(cells, floors, self._tables, self._offsets, flat)
        return cells, floors

    def _in_logarithms(self, evidence: Evidence) -> Floats:
        """The slow way, for evidence so extreme that plain products might round to zero."""
        if elimination.log_probability(evidence) == -math.inf:
            raise elimination.impossible(evidence)
        return np.concatenate(
            [
                np.eye(size)[evidence.findings[name]]
                if name in evidence.findings
                else elimination.posterior(evidence, [name])
                for name, size in self._sizes.items()
            ]
        )


def _join(
    steps: Sequence[Step], rank: Mapping[str, int]
) -> tuple[list[int], dict[int, tuple[int, frozenset[str]]]]:
    """Join the steps' tables into a tree of the largest ones, each named by its step.

    Returns the clique that holds each step's table, and each clique's parent and separator,
    children first. A root is its own parent.
    """
    receiver = [
        min(map(rank.__getitem__, step.neighbours), default=i) for i, step in enumerate(steps)
    ]
    home = list(range(len(steps)))
    for i, step in enumerate(steps):
        if len(step.neighbours) > len(steps[receiver[i]].neighbours):  # nothing new in there
            home[receiver[i]] = home[i]
    parents = {
        home[i]: (home[receiver[i]], step.neighbours)
        for i, step in enumerate(steps)
        if receiver[i] == i or home[receiver[i]] != home[i]
    }
    return home, parents


def _lay_out(
    cliques: Sequence[Sequence[str]], sizes: Mapping[str, int], *groups: Sequence[Link]
) -> tuple[list[Integers], Integers]:
    """Each group's links as the kernels take them, its small tables end to end; and the offsets."""
    shapes, start = [], 0
    for clique in cliques:
        cells = columns = math.prod(map(sizes.__getitem__, clique))
        for name in clique[:-1]:
            columns //= sizes[name] if columns > _MAX_COLUMNS else 1
        shapes.append((start, cells // columns, columns))
        start += cells

    links, axes, first_axis, n_offsets = [], [], [0], 0
    for group in groups:
        small_start = 0
        for number, small_axes in group:
            strides, small_size = {}, 1
            for name in reversed(small_axes):
                strides[name] = small_size
                small_size *= sizes[name]
            links.append((number, *shapes[number], n_offsets, small_start, small_size))
            axes += [(sizes[name], strides.get(name, 0)) for name in cliques[number]]
            first_axis.append(len(axes))
            n_offsets += shapes[number][1] + shapes[number][2]
            small_start += small_size
    table, offsets = np.array(links, np.int64), np.empty(n_offsets, np.uint32)
    propagation.fill_offsets(
        table, np.array(axes, np.int64), np.array(first_axis, np.int64), offsets
    )
    return np.split(table, np.cumsum([len(group) for group in groups[:-1]])), offsets


def _extent(links: Integers) -> int:
    return int(links[-1, SMALL_START] + links[-1, SMALL_SIZE])
