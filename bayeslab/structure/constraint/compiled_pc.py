"""A skeleton that does each level of plain PC in compiled code, with the same tests in the same order."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import chdtri

from bayeslab.data.dataset import Dataset
from bayeslab.data.memo import empty_memo
from bayeslab.model.factor import Floats, Integers
from bayeslab.structure.constraint.independence import GSquared
from bayeslab.structure.constraint.orderings import Ordering
from bayeslab.structure.constraint.skeleton import Limits, Skeleton
from bayeslab.structure.events import Event, Halted, Removed, Reused, Tested, Verdict
from bayeslab.structure.kernels import pc_level as kernels
from bayeslab.structure.kernels.statistics import N_LOG_N, ROWS_PER_DEGREE_OF_FREEDOM
from bayeslab.structure.knowledge import Knowledge
from bayeslab.structure.trace import Packed

_TESTS_PER_SWEEP = 10_000


class SweptSkeleton(Skeleton):
    def __init__(self, data: Dataset, alpha: float, knowledge: Knowledge, limits: Limits) -> None:
        super().__init__(data.variables, GSquared(data, alpha), knowledge, limits)
        self._memo, self._alpha = empty_memo(data.codes, data.bits, data.layout), alpha
        self._names = list(data.variables)
        self._numbers = {name: i for i, name in enumerate(self._names)}

    def prune_level(
        self, pools: Mapping[str, Sequence[str]], order: int, ordering: Ordering
    ) -> None:
        level, limits = self._level(pools, order, ordering), self._limits
        nodes = np.array([self._numbers[node] for node in pools])
        most, most_per_node = (
            sys.maxsize if n is None else n for n in (limits.max_tests, limits.max_tests_per_node)
        )
        while len(nodes):
            self._report(self._names[nodes[0]])
            room = _TESTS_PER_SWEEP + len(self._names)
            records, statistics = np.empty((room, kernels.GIVEN + order), np.int32), np.empty(room)
            n, finished, ending = kernels.sweep(
                self._memo, level, nodes, records, statistics, most - self.n_tests, most_per_node
            )
            records, swept, nodes = records[:n].copy(), nodes[:finished], nodes[finished:]
            reused = dict(zip(swept.tolist(), level.reused[swept].tolist(), strict=True))
            self.events.append(_Sweep(self._names, reused, records, statistics[:n].copy()))
            self._take(records)
            self._spent = dict(zip(self._names, level.spent.tolist(), strict=True))
            if ending == kernels.HUB:
                self.is_hub(self._names[swept[-1]], order)
            elif ending == kernels.CAPPED:
                raise self._stop(Halted("max_tests"))

    def _level(
        self, pools: Mapping[str, Sequence[str]], order: int, ordering: Ordering
    ) -> kernels.Level:
        n, number = len(self._names), self._numbers
        in_pool = np.zeros((n, n), np.int8)
        sizes = [len(pool) for pool in pools.values()]
        members = [number[member] for pool in pools.values() for member in pool]
        in_pool[np.repeat([number[node] for node in pools], sizes), members] = 1
        testable = in_pool.copy()
        for a, b in self.knowledge.required:
            testable[number[a], number[b]] = testable[number[b], number[a]] = 0
        ranked, by_name = (
            np.array([number[name] for name in own])
            for own in (ordering.ranked("", self.nodes), self.nodes)
        )
        most_cells = math.prod(sorted(self._memo.sizes.tolist())[-order - 2 :])
        most_dof = min(most_cells, self._memo.codes.shape[1] // ROWS_PER_DEGREE_OF_FREEDOM)
        return kernels.Level(
            starts=np.append(0, in_pool.sum(axis=1).cumsum()),
            pools=ranked[in_pool[:, ranked].nonzero()[1]],
            candidates=by_name[in_pool[:, by_name].nonzero()[1]],
            picks=np.arange(order),
            given=np.arange(order),
            critical=_critical_values(self._alpha, 1 << most_dof.bit_length()),
            n_log_n=N_LOG_N,
            strata=np.empty(most_dof + 1, np.int64),
            ranks=ranked.argsort(),
            in_pool=in_pool,
            testable=testable,
            reached=np.full((n, max(order, 1)), -1),
            reused=np.zeros(n, np.int64),
            spent=np.array([self._spent[name] for name in self._names]),
        )

    def _take(self, records: Integers) -> None:
        names, kept, removed = self._names, self.kept, self.removed
        self.n_tests += len(records)
        gone = records[records[:, kernels.VERDICT] == kernels.INDEPENDENT]
        for i, j, given in zip(
            gone[:, kernels.X].tolist(),
            gone[:, kernels.Y].tolist(),
            _sets(names, gone),
            strict=True,
        ):
            x, y = names[i], names[j]
            del kept[x][y], kept[y][x]
            removed[x][y] = removed[y][x] = given


@dataclass(frozen=True, eq=False)
class _Sweep(Packed):
    names: list[str]
    reused: dict[int, int]  # for each node that it finished
    records: Integers
    statistics: Floats

    @property
    def n_tests(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[Event]:
        names, verdicts = self.names, list(Verdict)
        tests: dict[int, list[Tested]] = defaultdict(list, {node: [] for node in self.reused})
        figures = (
            self.records[:, : kernels.GIVEN].tolist(),
            _sets(names, self.records),
            self.statistics.tolist(),
        )
        for (x, y, verdict, dof, rows), given, statistic in zip(*figures, strict=True):
            tests[x].append(
                Tested(names[x], names[y], given, verdicts[verdict], statistic, dof, rows)
            )
        for node, own in tests.items():
            for test in own:
                yield test
                if test.verdict is Verdict.INDEPENDENT:
                    yield Removed(test.x, test.y, test.given)
            if reused := self.reused.get(node):
                yield Reused(names[node], reused)


def _sets(names: list[str], records: Integers) -> list[tuple[str, ...]]:
    if records.shape[1] == kernels.GIVEN:
        return [()] * len(records)
    return [tuple(sorted([names[i] for i in own])) for own in records[:, kernels.GIVEN :].tolist()]


@lru_cache(maxsize=32)
def _critical_values(alpha: float, n: int) -> Floats:
    return chdtri(np.arange(n), alpha)
