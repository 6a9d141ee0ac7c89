"""Search over orders of the variables for the graph with the best score.

An order stands for a graph: each variable takes its best parents from those before it (Teyssier and
Koller 2005). One variable at a time moves to its best place, until none gains by moving. Then a
part of the order is shuffled and the climb starts again; the result is kept if it is better.
"""

import heapq
import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from bayeslab.model.graph import Arc, Pair, pair
from bayeslab.structure.knowledge import Knowledge
from bayeslab.structure.score.scores import ParentChooser, Score, members

# A variable's first shortlist of parents holds those that tell most on their own: the best few in any
# case, since some parents matter only together, and up to the larger number if they raise the score.
_SHORTLIST = (12, 40)
_SHAKES_PER_VARIABLE = 4
_MAX_SHAKES = 1000
_GAIN = 1e-4


class Improvement(NamedTuple):
    moved: str | None
    arcs: set[Arc]
    score: float


class OrderSearch:
    def __init__(
        self,
        score: Score,
        knowledge: Knowledge,
        start: Sequence[str],
        seed: int,
        likely: Collection[Pair] | None = None,
    ) -> None:
        """``start`` has each required parent before its child. ``likely`` edges are the first shortlist."""
        self._score, self._random = score, random.Random(seed)
        names = score.names
        position = {name: i for i, name in enumerate(names)}
        self._order = [position[name] for name in start]
        self._allowed = [
            sum(
                1 << i
                for i, parent in enumerate(names)
                if parent != child and knowledge.allows(parent, child)
            )
            for child in names
        ]
        required = [0] * len(names)
        for parent, child in knowledge.required:
            if parent in position and child in position:
                required[position[child]] |= 1 << position[parent]
        shortlists = [
            self._most_telling(i, required[i], -1, *_SHORTLIST)
            if likely is None
            else sum(1 << j for j in members(self._allowed[i]) if pair(name, names[j]) in likely)
            for i, name in enumerate(names)
        ]
        self._choosers = [
            ParentChooser(score, i, own, required[i]) for i, own in enumerate(shortlists)
        ]
        self._relate()

    def improvements(self, shake: bool = True) -> Iterator[Improvement | None]:
        """The first graph and each better one, with None in between as a sign of life."""
        yield self._current(None)
        yield from self._climb_and_widen()
        if not shake:
            return
        best = self._total()
        for _ in range(min(_MAX_SHAKES, _SHAKES_PER_VARIABLE * len(self._order))):
            before = self._order.copy()
            for _ in self._climb(self._shake()):
                pass
            total = self._total()
            if total < best - _GAIN:
                self._order = before
            yield self._current(None) if total > best + _GAIN else None
            best = max(best, total)
        yield from self._climb_and_widen()

    def _climb_and_widen(self) -> Iterator[Improvement]:
        """Climb; then shortlist any parent that would help in the graph reached, and climb again."""
        unsettled = set(self._order)
        while unsettled:
            for moved in self._climb(unsettled):
                yield self._current(self._score.names[moved])
            unsettled = self._widen()
        yield self._current(None)

    def _climb(self, unsettled: Iterable[int]) -> Iterator[int]:
        """Yield each variable that moved. A move unsettles the neighbours, old and new."""
        pending = sorted(unsettled)
        self._random.shuffle(pending)
        parents = self._parents()
        while pending:
            variable = pending.pop(0)
            if self._move(variable):
                before, parents = parents, self._parents()
                changed = 0
                for child, (old, new) in enumerate(zip(before, parents, strict=True)):
                    changed |= (old | new | 1 << child) if old != new else 0
                pending += [i for i in members(changed) if i not in pending]
                yield variable

    def _move(self, variable: int) -> bool:
        """Put a variable in its best place. Only passing a related one can change the score."""
        own, bit, related = self._choosers[variable], 1 << variable, self._related[variable]
        rest = [other for other in self._order if other != variable]
        here = self._order.index(variable)
        earlier, others_gain = 0, 0.0
        now = best = own.best(0)[0] if not own.required else float("-inf")
        places = [0]
        for place, other in enumerate(rest, 1):
            if related >> other & 1:
                chooser = self._choosers[other]
                if chooser.required & bit:
                    break
                others_gain += chooser.best(earlier)[0] - chooser.best(earlier | bit)[0]
                if not own.required & ~(earlier | 1 << other):
                    total = others_gain + own.best(earlier | 1 << other)[0]
                    now = total if place <= here else now
                    if total > best + _GAIN:
                        best, places = total, [place]
                    elif total > best - _GAIN:
                        places.append(place)
            earlier |= 1 << other
        if best <= now + _GAIN:
            return False
        rest.insert(self._random.choice(places), variable)
        self._order = rest
        return True

    def _shake(self) -> list[int]:
        """Shuffle a random connected part of the graph among its own places. Returns that part."""
        parents = self._parents()
        part = [self._random.choice(self._order)]
        for _ in range(self._random.randint(4, 24)):
            around = self._random.choice(part)
            children = [i for i, own in enumerate(parents) if own >> around & 1]
            if near := [i for i in (*members(parents[around]), *children) if i not in part]:
                part.append(self._random.choice(near))
        bound = 0
        for i, chooser in enumerate(self._choosers):
            bound |= chooser.required | 1 << i if chooser.required else 0
        part = [i for i in part if not bound >> i & 1]
        shuffled = dict(zip(part, self._random.sample(part, len(part)), strict=True))
        self._order = [shuffled.get(i, i) for i in self._order]
        return part

    def _widen(self) -> set[int]:
        widened = set()
        for i, parents in enumerate(self._parents()):
            chooser = self._choosers[i]
            if new := self._most_telling(i, parents, ~chooser.candidates, 0, 4):
                self._choosers[i] = ParentChooser(
                    self._score, i, chooser.candidates | new, chooser.required
                )
                widened |= {i, *members(new)}
        self._relate()
        return widened

    def _most_telling(self, child: int, parents: int, among: int, least: int, most: int) -> int:
        now = self._score.of(child, parents)
        best = heapq.nlargest(
            most, self._score.with_one_more(child, parents, self._allowed[child] & among)
        )
        helpful = sum(score > now + _GAIN for score, _ in best)
        return sum(grown ^ parents for _, grown in best[: max(least, helpful)])

    def _relate(self) -> None:
        self._related = [chooser.candidates for chooser in self._choosers]
        for child, chooser in enumerate(self._choosers):
            for parent in members(chooser.candidates):
                self._related[parent] |= 1 << child

    def _choices(self) -> list[tuple[float, int]]:
        choices, earlier = [(0.0, 0)] * len(self._order), 0
        for variable in self._order:
            choices[variable] = self._choosers[variable].best(earlier)
            earlier |= 1 << variable
        return choices

    def _parents(self) -> list[int]:
        return [parents for _, parents in self._choices()]

    def _total(self) -> float:
        return sum(score for score, _ in self._choices())

    def _current(self, moved: str | None) -> Improvement:
        names = self._score.names
        arcs = {(names[p], names[i]) for i, own in enumerate(self._parents()) for p in members(own)}
        return Improvement(moved, arcs, self._total())
