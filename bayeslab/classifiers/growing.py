"""Grow a classifier's graph by score, the best arc first, keeping it quick to predict with."""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence

from bayeslab.data.dataset import Dataset
from bayeslab.model.graph import Graph
from bayeslab.model.network import Network
from bayeslab.parameters import fit_nodes
from bayeslab.structure.score.imputation import impute
from bayeslab.structure.score.rules import ScoreRule
from bayeslab.structure.score.scores import Score, members

_MAX_CELLS_A_STEP = 256


class Growth:
    """Sets of variables are bit masks over the positions in ``data``."""

    def __init__(self, data: Dataset, targets: Sequence[str], rule: ScoreRule, seed: int) -> None:
        self._data, self._target_names = data, targets
        self._names, self._sizes = list(data.variables), list(data.sizes.values())
        filled = impute(data, Graph(tuple(self._names)), seed) if data.has_blanks else data
        self._score = Score(filled, rule)
        self.targets = sum(1 << i for i, name in enumerate(self._names) if name in targets)
        self.features = (1 << len(self._names)) - 1 & ~self.targets
        self.parents = [0] * len(self._names)
        # Predicting sums the targets out one by one. These are the tables that it then needs.
        lopsided_first = sorted(targets, key=lambda name: (-data.counts([name]).max(), name))
        self._steps = {self._names.index(name): 0 for name in lopsided_first}

    def add_arcs(
        self,
        children: Iterable[int],
        candidates: Callable[[int], int],
        allows: Callable[[int, int], bool] = lambda parent, child: True,
    ) -> None:
        """Add arcs from each child's candidates for as long as one that is allowed gains."""
        queue: list[tuple[float, int, int, int]] = []

        def offer(child: int) -> None:
            parents = self.parents[child]
            now = self._score.of(child, parents)
            for score, grown in self._score.with_one_more(child, parents, candidates(child)):
                if score > now:
                    heapq.heappush(queue, (now - score, child, parents, grown))

        for child in children:
            offer(child)
        while queue:
            _, child, parents, grown = heapq.heappop(queue)
            parent = (grown ^ parents).bit_length() - 1
            if parents != self.parents[child] or not allows(parent, child):
                continue
            if steps := self._steps_with((grown | 1 << child) & self.targets):
                self._steps, self.parents[child] = steps, grown
                offer(child)

    def network(self, strength: float = 1.0) -> Network:
        """The network, fitted to the available cells."""
        names = self._names
        parents = {
            n: [names[p] for p in members(own)] for n, own in zip(names, self.parents, strict=True)
        }
        nodes = fit_nodes(self._data, parents, "shrinkage", strength)
        return Network(nodes, self._target_names, left_out=self._data.set_aside)

    def _steps_with(self, joined: int) -> dict[int, int]:
        """The tables if these targets shared a family too, or nothing if one would be too large."""
        steps = self._steps.copy()
        for target, scope in self._steps.items():
            if joined >> target & 1 and joined & ~scope:
                steps[target] = joined = joined | scope
                cells = math.prod(self._sizes[i] for i in members(joined))
                if cells > _MAX_CELLS_A_STEP and joined.bit_count() > 2:
                    return {}
                joined ^= 1 << target
            elif joined >> target & 1:
                break
        return steps
