"""What the Explore page is showing, as its parts need it."""

from dataclasses import dataclass
from typing import Any

import bayeslab as bl
from bayeslab.analysis.comparison import Comparison
from bayeslab.data.dataset import Dataset
from bayeslab.inference.scenario import Scenario
from bayeslab.ui.choices import LEARNED, Exploration
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.beliefs import Beliefs, beliefs_in


@dataclass(frozen=True)
class Question:
    workspace: Workspace
    network: bl.Network

    @property
    def choices(self) -> Exploration:
        return self.workspace.choices.exploration

    @property
    def scenario(self) -> Scenario:
        """The evidence that this network can hold. The rest waits for one that can."""
        return self.choices.scenario.held_by(self.network)

    @property
    def evidence(self) -> dict[str, Any]:
        return self.scenario.arguments

    @property
    def selected(self) -> str:
        if self.choices.selected in self.network.nodes:
            return str(self.choices.selected)
        nodes, children = self.network.nodes, self.network.children
        busiest = max(nodes, key=lambda name: len(nodes[name].parents) + len(children[name]))
        return next(iter(self.network.targets), busiest)

    @property
    def targets(self) -> list[str]:
        """Without targets, the answers are about the selected variable."""
        return list(self.network.targets) or [self.selected]

    @property
    def data(self) -> Dataset | None:
        return self.workspace.data() if self.workspace.choices.explored == LEARNED else None

    @property
    def sampling(self) -> dict[str, Any]:
        choices = self.choices
        return {
            "samplers": list(choices.samplers),
            "n_samples": choices.n_samples,
            "seed": choices.seed,
        }

    def beliefs(self) -> tuple[Beliefs, str]:
        network, scenario = self.network, self.scenario
        return self.workspace.remember(
            "beliefs", (network, repr(scenario)), lambda: beliefs_in(network, scenario)
        )

    def comparison(self) -> Comparison:
        arguments = self.evidence | self.sampling
        return self.workspace.remember(
            "comparison",
            (self.network, repr((self.targets, arguments))),
            lambda: bl.compare_posteriors(self.network, self.targets, data=self.data, **arguments),
        )
