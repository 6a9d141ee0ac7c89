"""Evidence of every kind, as one value that can be kept, compared and changed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bayeslab.inference.evidence import Evidence
from bayeslab.model.network import Network
from bayeslab.model.variable import is_unobserved


@dataclass(frozen=True)
class Scenario:
    """The arguments of ``query`` that carry evidence. A variable stands in at most one of them."""

    given: Mapping[str, str] = field(default_factory=dict)
    likelihood: Mapping[str, Sequence[float]] = field(default_factory=dict)
    do: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def of_row(network: Network, row: Mapping[str, object]) -> "Scenario":
        """The cells of a table's row that name a state in the network, as findings."""
        variables = (node.variable for name, node in network.nodes.items() if name in row)
        found = {v: v.find(row[v.name]) for v in variables if not is_unobserved(row[v.name])}
        return Scenario({v.name: v.states[i] for v, i in found.items() if i is not None})

    @property
    def arguments(self) -> dict[str, Any]:
        return {kind: dict(entries) for kind, entries in vars(self).items() if entries}

    def labels(self) -> dict[str, str]:
        weights = {name: " : ".join(f"{w:g}" for w in own) for name, own in self.likelihood.items()}
        return (
            {name: f"{name} = {state}" for name, state in self.given.items()}
            | {name: f"{name} likelihood {text}" for name, text in weights.items()}
            | {name: f"do({name} = {state})" for name, state in self.do.items()}
        )

    def only(self, names: Collection[str]) -> "Scenario":
        return Scenario(
            *({n: v for n, v in own.items() if n in names} for own in vars(self).values())
        )

    def changed(self, kind: str, name: str, value: Any) -> "Scenario":
        """With one variable's evidence replaced, or cleared if the value is None."""
        rest = self.only(self.labels().keys() - {name}).arguments
        if value is not None:
            rest.setdefault(kind, {})[name] = value
        return Scenario(**rest)

    def held_by(self, network: Network) -> "Scenario":
        """The part that a network has the variables and states for."""
        states = network.states
        fitting = [
            n for n, state in {**self.given, **self.do}.items() if state in states.get(n, ())
        ]
        fitting += [n for n, own in self.likelihood.items() if len(own) == len(states.get(n, ()))]
        return self.only(fitting)

    def on(self, network: Network) -> Evidence:
        return Evidence.on(network, **self.arguments)
