"""What the user knows beforehand: arcs that must or must not be there, and tiers in time."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from bayeslab.errors import BayesLabError, distinct_names
from bayeslab.model.graph import Arc, as_arcs, parents_first
from bayeslab.structure.events import Event, Opened, Oriented


@dataclass(frozen=True)
class Knowledge:
    """No arc may point into an earlier tier. A variable in no tier is free."""

    required: frozenset[Arc] = frozenset()
    forbidden: frozenset[Arc] = frozenset()
    tier_of: dict[str, int] = field(default_factory=dict)

    @property
    def required_nodes(self) -> set[str]:
        return {end for arc in self.required for end in arc}

    def allows(self, parent: str, child: str) -> bool:
        if (parent, child) in self.forbidden or (child, parent) in self.required:
            return False
        return not self._is_later(parent, child)

    def requires_edge(self, a: str, b: str) -> bool:
        return (a, b) in self.required or (b, a) in self.required

    def ruled_out(self) -> list[Arc]:
        """The pairs that may be joined in neither direction."""
        return sorted({(min(a, b), max(a, b)) for a, b in self.forbidden if not self.allows(b, a)})

    def as_events(self) -> list[Event]:
        """The required arcs, as a trace draws them from nothing."""
        events: list[Event] = []
        for parent, child in sorted(self.required):
            events += [Opened(parent, (child,)), Oriented(parent, child, "knowledge")]
        return events

    def _is_later(self, a: str, b: str) -> bool:
        return a in self.tier_of and b in self.tier_of and self.tier_of[a] > self.tier_of[b]


def checked_knowledge(
    nodes: Collection[str],
    require: Callable[[Iterable[str], str], object],
    required: Iterable[Arc],
    forbidden: Iterable[Arc],
    tiers: Sequence[Sequence[str]],
) -> Knowledge:
    """Name any contradiction. A lone tier comes before every other variable."""
    tier_of: dict[str, int] = {}
    tiers = tiers or ()
    if not isinstance(tiers, list | tuple):
        raise BayesLabError(
            f"tiers is {tiers!r}. Give a list of lists of names, the earliest first."
        )
    for number, tier in enumerate(tiers, 1):
        for name in distinct_names(tier):
            if tier_of.setdefault(name, number) != number:
                raise BayesLabError(
                    f"{name!r} is said to come both earlier and later. Keep it in one tier."
                )
    require(tier_of, "member of a tier")
    if len(set(tier_of.values())) == 1:
        tier_of = dict.fromkeys(nodes, max(tier_of.values()) + 1) | tier_of
    knowledge = Knowledge(
        as_arcs("required", required or ()), as_arcs("forbidden", forbidden or ()), tier_of
    )
    require(
        sorted({end for arc in knowledge.required | knowledge.forbidden for end in arc}), "node"
    )

    for parent, child in sorted(knowledge.required):
        if (parent, child) in knowledge.forbidden:
            raise BayesLabError(f"{parent!r} → {child!r} is both required and forbidden. Drop one.")
        if knowledge._is_later(parent, child):
            raise BayesLabError(
                f"{parent!r} → {child!r} is required, but {child!r} is in an earlier tier. Drop the "
                "arc, or change the tiers."
            )
    parents_first((), knowledge.required, "required arcs")
    return knowledge
