"""Grow a classifier's graph by score, the best arc first, keeping it quick to predict with."""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence

from bayeslab.data.dataset import Dataset
from bayeslab.model.graph import Graph
from bayeslab.model.network import Network
from bayeslab.options import DEFAULT_STRENGTH
from bayeslab.parameters.fitting import fit_nodes
from bayeslab.parameters.imputation import impute
from bayeslab.structure.score.rules import ScoreRule
from bayeslab.structure.score.scores import Score, members

_MAX_CELLS_A_STEP = 256


class GreedyArcSearch:
    """Sets of variables are bit masks over the positions in ``data``."""

    def __init__(self, data: Dataset, targets: Sequence[str], rule: ScoreRule, seed: int) -> None:
        self._data = data
        self._target_names = targets
        self._names = list(data.variables)
        self._sizes = list(data.sizes.values())
        filled = impute(data, Graph(tuple(self._names)), seed) if data.has_blanks else data
        self._score = Score(filled, rule)
        self.targets = sum(1 << i for i, name in enumerate(self._names) if name in targets)
        self.features = sum(1 << i for i, name in enumerate(self._names) if name not in targets)
        self.parents = [0] * len(self._names)
        # Predicting sums the targets out one by one. Each step needs a table over its scope.
        lopsided_first = sorted(targets, key=lambda name: (-data.counts([name]).max(), name))
        self._scopes = {self._names.index(name): 0 for name in lopsided_first}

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
            for score, enlarged in self._score.with_one_more(child, parents, candidates(child)):
                if score > now:
                    heapq.heappush(queue, (now - score, child, parents, enlarged))

        for child in children:
            offer(child)
        while queue:
            _, child, parents, enlarged = heapq.heappop(queue)
            if parents != self.parents[child]:  # the child has gained a parent since this offer
                continue
            [parent] = members(enlarged & ~parents)
            if not allows(parent, child):
                continue
            family = enlarged | (1 << child)
            scopes = self._scopes_with(family & self.targets)
            if scopes is not None:
                self._scopes = scopes
                self.parents[child] = enlarged
                offer(child)

    def network(self, strength: float = DEFAULT_STRENGTH) -> Network:
        """The network, fitted to the available cells."""
        parents = {
            name: [self._names[parent] for parent in members(mask)]
            for name, mask in zip(self._names, self.parents, strict=True)
        }
        nodes = fit_nodes(self._data, parents, "shrinkage", strength)
        return Network(nodes, self._target_names, left_out=self._data.set_aside)

    def _scopes_with(self, joined: int) -> dict[int, int] | None:
        """The scopes if these targets shared a family too, or None if one would be too large."""
        scopes = self._scopes.copy()
        for target, scope in self._scopes.items():
            target_bit = 1 << target
            if not joined & target_bit:
                continue
            if (joined & ~scope) == 0:  # this step joins them already, so no later one changes
                break
            joined |= scope
            n_cells = math.prod(self._sizes[i] for i in members(joined))
            if n_cells > _MAX_CELLS_A_STEP and joined.bit_count() > 2:
                return None
            scopes[target] = joined
            joined &= ~target_bit  # summing it out leaves the others joined
        return scopes
