"""What all parts of a search share: the stores of kept and removed edges, and every test so far."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bayeslab.model.graph import Graph, pair
from bayeslab.progress import Progress
from bayeslab.structure.constraint.independence import IndependenceTest
from bayeslab.structure.constraint.orderings import Ordering
from bayeslab.structure.events import (
    Halted,
    Names,
    Opened,
    Removed,
    Reused,
    Tested,
    Verdict,
)
from bayeslab.structure.knowledge import Knowledge
from bayeslab.structure.trace import Log

_TESTS_BETWEEN_REPORTS = 200


@dataclass(frozen=True)
class Limits:
    """``on_progress`` is called now and then, and stops the search by returning True."""

    max_order: int | None = None
    max_tests: int | None = None
    max_tests_per_node: int | None = None
    on_progress: Callable[[Progress], bool | None] | None = None


class Stop(Exception):
    """Unwinds a search that has reached its cap or was asked to stop."""


class Skeleton:
    """``kept`` holds each node's edges that have been opened and still stand, in a fixed order.

    ``removed`` holds each node's removed edges with their separating sets.
    """

    def __init__(
        self, nodes: Iterable[str], test: IndependenceTest, knowledge: Knowledge, limits: Limits
    ) -> None:
        self.nodes = sorted(nodes)
        self.kept: dict[str, dict[str, None]] = {node: {} for node in self.nodes}
        self.removed: dict[str, dict[str, Names | None]] = {node: {} for node in self.nodes}
        self.searched: set[str] = set()
        self.knowledge = knowledge
        self.events: Log = []
        self._test, self._limits = test, limits
        self._spent = dict.fromkeys(self.nodes, 0)
        self._hubs: set[str] = set()
        self._results: dict[tuple[str, str, Names], Tested] = {}
        self.n_tests = self._next_report = 0
        self.stopped = False
        for parent, child in sorted(knowledge.required):
            self.join(parent, [child])

    def graph(self, nodes: Iterable[str]) -> Graph:
        """The edges that stand among these nodes."""
        among = set(nodes)
        edges = frozenset(pair(a, b) for a in among for b in self.kept[a] if b in among)
        return Graph(tuple(sorted(among)), undirected=edges)

    def separated(self, a: str, b: str) -> bool:
        return self.removed[a].get(b) is not None

    def open(self, node: str) -> None:
        """Make a candidate of every node whose edge to this one has not been removed."""
        self.join(node, self.unopened(node), spared=len(self.removed[node]))

    def unopened(self, node: str) -> list[str]:
        settled = {node, *self.removed[node], *self.kept[node]}
        return [other for other in self.nodes if other not in settled]

    def join(self, node: str, others: Sequence[str], spared: int = 0) -> None:
        for other in others:
            self.kept[node][other] = self.kept[other][node] = None
        self.events.append(Opened(node, tuple(others), spared))

    def remove(self, removal: Removed) -> None:
        if removal.y in self.removed[removal.x]:
            return
        for a, b in ((removal.x, removal.y), (removal.y, removal.x)):
            self.kept[a].pop(b, None)
            self.removed[a][b] = removal.given
        self.events.append(removal)

    def can_try(self, node: str, pool: Collection[str], order: int) -> bool:
        """Whether sets of this size are worth trying from a node. The trace says why not."""
        if len(pool) <= order or not self.kept[node] or self.is_hub(node, order):
            return False
        if not self.within_max_order(node, order):
            return False
        if order and not self._test.has_rows_for(node, pool, order):
            self.events.append(Halted("rows", node, order))
            return False
        return True

    def prune(self, node: str, pool: Collection[str], order: int, ordering: Ordering) -> None:
        """Remove each edge at a node that some ``order`` members of the pool explain away."""
        reused = 0
        for given, others in ordering.batches(node, self.kept[node], pool, order):
            if self.is_hub(node, order):
                break
            if self.knowledge.required:
                others = [y for y in others if not self.knowledge.requires_edge(node, y)]
            fresh = [y for y in others if (y, node, given) not in self._results]
            reused += len(others) - len(fresh)
            tests = self._compute(node, fresh, given)
            ordering.observe(tests)
            for test in tests:
                self.events.append(test)
                if test.verdict is Verdict.INDEPENDENT:
                    self.remove(Removed(node, test.y, given, ordering.reward(given)))
            if len(tests) < len(fresh):
                raise self._stop(Halted("max_tests"))
        if reused:
            self.events.append(Reused(node, reused))

    def prune_level(
        self, pools: Mapping[str, Sequence[str]], order: int, ordering: Ordering
    ) -> None:
        for node, pool in pools.items():
            self.prune(node, pool, order, ordering)

    def tests(self, x: str, others: Sequence[str], given: Iterable[str]) -> list[Tested]:
        """A test against each of the others, computed only if it has not been before."""
        members, known = tuple(sorted(given)), self._results
        fresh = [y for y in others if (x, y, members) not in known and (y, x, members) not in known]
        self.events += (tests := self._compute(x, fresh, members))
        if len(tests) < len(fresh):
            raise self._stop(Halted("max_tests"))
        return [known.get((x, y, members)) or known[y, x, members] for y in others]

    def within_max_order(self, node: str, order: int) -> bool:
        if self._limits.max_order is not None and order > self._limits.max_order:
            self.events.append(Halted("max_order", node, order))
            return False
        return True

    def is_hub(self, node: str, order: int) -> bool:
        """Whether a node has used up its share of tests. The first time, the trace says so."""
        most = self._limits.max_tests_per_node
        if node not in self._hubs and order and most is not None and self._spent[node] >= most:
            self._hubs.add(node)
            self.events.append(Halted("hub", node, order))
        return node in self._hubs

    def _compute(self, x: str, others: list[str], given: Names) -> list[Tested]:
        """As many of these tests as the cap allows."""
        limits = self._limits
        self._report(x)
        if limits.max_tests is not None:
            others = others[: limits.max_tests - self.n_tests]
        if not others:
            return []
        tests = self._test(x, others, given)
        self._spent[x] += len(tests)
        self.n_tests += len(tests)
        for test in tests:
            self._results[x, test.y, given] = test
        return tests

    def _report(self, node: str) -> None:
        if self._limits.on_progress and self.n_tests >= self._next_report:
            self._next_report = self.n_tests + _TESTS_BETWEEN_REPORTS
            if self._limits.on_progress(Progress(f"Searching from {node}", self.n_tests)):
                raise self._stop(Halted("stopped"))

    def _stop(self, why: Halted) -> Stop:
        self.events.append(why)
        self.stopped = True
        return Stop()
