"""What the Explore page is showing, as its parts need it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import bayeslab as bl
from bayeslab.analysis.comparison import Comparison
from bayeslab.data.dataset import Dataset
from bayeslab.inference.scenario import Scenario
from bayeslab.project.pages import LEARNED, ExplorePage
from bayeslab.project.project import Project
from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.beliefs import Beliefs, beliefs_in


@dataclass(frozen=True)
class Question:
    workspace: Workspace
    network: bl.Network

    @property
    def project(self) -> Project:
        return self.workspace.project

    @property
    def page(self) -> ExplorePage:
        return self.project.pages.explore

    @property
    def scenario(self) -> Scenario:
        """The evidence that this network can hold. The rest waits for one that can."""
        return self.page.scenario.held_by(self.network)

    @property
    def evidence(self) -> dict[str, Any]:
        return self.scenario.arguments

    @property
    def selected(self) -> str:
        if self.page.selected in self.network.nodes:
            return str(self.page.selected)
        if self.network.targets:
            return self.network.targets[0]
        nodes = self.network.nodes
        return max(
            nodes, key=lambda name: len(nodes[name].parents) + len(self.network.children[name])
        )

    @property
    def targets(self) -> list[str]:
        """Without targets, the answers are about the selected variable."""
        return list(self.network.targets) or [self.selected]

    @property
    def data(self) -> Dataset | None:
        return self.project.data if self.page.network == LEARNED else None

    @property
    def outside(self) -> list[str]:
        """The usable columns that the network lacks."""
        data = self.data
        return [name for name in self.network.left_out if data and name in data.variables]

    @property
    def sampling(self) -> dict[str, Any]:
        page = self.page
        return {"samplers": list(page.samplers), "n_samples": page.n_samples, "seed": page.seed}

    def set_finding(self, kind: str, name: str, value: object) -> None:
        """Or clear it, if the value is None. A column that was left out is brought in for it."""
        if value is not None and name in self.outside:
            self.project.keep = [*self.project.choices["keep"], name]
        self.page.set(self.page.scenario.changed(kind, name, value))

    def set_scenario(self, scenario: Scenario) -> None:
        self.page.set(scenario)

    def undo(self) -> None:
        self.page.undo()

    def beliefs(self) -> tuple[Beliefs, str]:
        inputs = self.network, self.scenario
        return self.project.results.remember("beliefs", inputs, partial(beliefs_in, *inputs))

    def comparison(self) -> Comparison:
        arguments = self.evidence | self.sampling
        compare = partial(
            bl.compare_posteriors, self.network, self.targets, data=self.data, **arguments
        )
        return self.project.results.remember(
            "posteriors", (self.network, self.targets, arguments), compare
        )
