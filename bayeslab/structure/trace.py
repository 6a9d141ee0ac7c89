"""The record of a search, and its replay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar, overload

from bayeslab.model.graph import Arc, Graph, Pair, pair
from bayeslab.structure.events import (
    Event,
    Loosened,
    Names,
    Narrowed,
    Opened,
    Oriented,
    Removed,
    Rewired,
)

E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class Trace(Sequence[Event]):
    """The events of a search over ``nodes``, in order. See ``bayeslab.events`` for their types."""

    nodes: Names
    targets: Names
    events: tuple[Event, ...]

    def of_type(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def replay(self, steps: int | None = None) -> Graph:
        """The graph after this many events, or after all of them."""
        nodes = self.nodes
        edges: dict[Pair, Arc | None] = {}
        for event in self.events[:steps]:
            match event:
                case Opened(node, others):
                    for other in others:
                        edges.setdefault(pair(node, other))
                case Removed(x, y):
                    edges.pop(pair(x, y), None)
                case Narrowed(nodes):
                    kept = set(nodes)
                    edges = {edge: arc for edge, arc in edges.items() if edge <= kept}
                case Oriented(parent, child):
                    edges[pair(parent, child)] = (parent, child)
                case Rewired(_, added, dropped):
                    for arc in dropped:
                        del edges[pair(*arc)]
                    edges.update({pair(*arc): arc for arc in added})
                case Loosened(arcs):
                    edges.update({pair(*arc): None for arc in arcs})
        undirected = frozenset(edge for edge, arc in edges.items() if arc is None)
        return Graph(nodes, frozenset(filter(None, edges.values())), undirected)

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | Sequence[Event]:
        return self.events[index]

    def __iter__(self) -> Iterator[Event]:
        return iter(self.events)

    def __len__(self) -> int:
        return len(self.events)

    def __repr__(self) -> str:
        return f"<Trace of {len(self):,} events over {len(self.nodes):,} nodes>"
