"""Makes a search's tests: none twice, none past the budget, and each written to the log."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from bayeslab.structure.constraint.budget import Budget
from bayeslab.structure.constraint.independence import IndependenceTest
from bayeslab.structure.constraint.orderings import Batch
from bayeslab.structure.constraint.skeleton import Skeleton
from bayeslab.structure.events import Halted, Names, Reused, Tested


class Tester:
    def __init__(self, test: IndependenceTest, skeleton: Skeleton, budget: Budget) -> None:
        self.test = test
        self.budget = budget
        self._skeleton = skeleton
        self._log = skeleton.log
        self._made: dict[tuple[str, str, Names], Tested] = {}

    def can_try(self, node: str, pool: Collection[str], size: int) -> bool:
        """Whether sets of this size from the pool are worth trying. The log says why not."""
        if len(pool) <= size or not self._skeleton.kept[node]:
            return False
        if self.budget.is_hub(node, size) or not self.budget.allows_size(node, size):
            return False
        if size > 0 and not self.test.has_rows_for(node, pool, size):
            self._log.append(Halted("rows", node, size))
            return False
        return True

    def new_tests(self, node: str, batches: Iterable[Batch]) -> Iterator[Tested]:
        """The batches' tests, but for required edges and those made from the other end already."""
        knowledge = self._skeleton.knowledge
        n_reused = 0
        for given, others in batches:
            if self.budget.is_hub(node, len(given)):
                break
            if knowledge.required:
                others = [y for y in others if not knowledge.requires_edge(node, y)]
            fresh = [y for y in others if (y, node, given) not in self._made]
            n_reused += len(others) - len(fresh)
            tests = self._compute(node, fresh, given)
            for test in tests:
                self._log.append(test)
                yield test
            if len(tests) < len(fresh):
                raise self.budget.end(Halted("max_tests"))
        if n_reused:
            self._log.append(Reused(node, n_reused))

    def tests(self, x: str, others: Sequence[str], given: Iterable[str]) -> list[Tested]:
        """A test against each of the others, computed only if it has not been before."""
        members = tuple(sorted(given))
        made = self._made
        fresh = [y for y in others if (x, y, members) not in made and (y, x, members) not in made]
        tests = self._compute(x, fresh, members)
        self._log.extend(tests)
        if len(tests) < len(fresh):
            raise self.budget.end(Halted("max_tests"))
        return [made.get((x, y, members)) or made[y, x, members] for y in others]

    def _compute(self, x: str, others: list[str], given: Names) -> list[Tested]:
        """As many of these tests as the budget allows."""
        self.budget.report_progress(x)
        affordable = others[: self.budget.tests_left]
        if not affordable:
            return []
        tests = self.test(x, affordable, given)
        self.budget.spend(x, len(tests))
        for test in tests:
            self._made[x, test.y, given] = test
        return tests
