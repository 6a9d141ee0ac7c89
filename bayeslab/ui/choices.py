"""What a user has chosen. These are plain values; the workspace computes from them.

They are saved under their field names, so renaming one takes a new version of the workspace file.
"""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, field, replace

import bayeslab as bl
from bayeslab.classifiers.names import DEFAULT_MODELS
from bayeslab.inference.scenario import Scenario
from bayeslab.model.graph import Arc
from bayeslab.options import DEFAULT_BINS
from bayeslab.ui.loaded import Upload

LEARNED, ORIGIN = "Learned from the table", "The true one behind the rows"


@dataclass
class SearchOptions:
    """Named as the arguments of ``learn_structure``."""

    method: str = "las"
    alpha: float = 0.01
    refine: bool = True
    confirm: bool = False
    max_order: int | None = None
    max_tests: int = 2_000_000
    seed: int = 0


@dataclass
class Exploration:
    """The state of the Explore page. ``clicking`` is the kind of evidence that a click sets."""

    scenario: Scenario = field(default_factory=Scenario)
    earlier: list[Scenario] = field(default_factory=list)
    saved: dict[str, Scenario] = field(default_factory=dict)
    clicking: str = "given"
    panel: str = "Answers"
    selected: str | None = None
    focus: tuple[str, str] = ("", "")
    highlight: str = "blanket"
    narrow: bool | None = None
    samplers: list[str] = field(default_factory=lambda: ["likelihood_weighting"])
    n_samples: int = 10_000
    seed: int = 0

    def set(self, scenario: Scenario) -> None:
        if scenario != self.scenario:
            self.earlier = [*self.earlier[-99:], self.scenario]
            self.scenario = scenario

    def undo(self) -> None:
        if self.earlier:
            self.scenario = self.earlier.pop()

    def save(self, name: str) -> None:
        self.saved[name.strip() or ", ".join(self.scenario.labels().values()) or "No evidence"] = (
            self.scenario
        )


@dataclass
class Contest:
    """The state of the Compare page."""

    view: str = "Scores"
    models: list[str] = field(default_factory=lambda: list(DEFAULT_MODELS))
    n_folds: int = 5
    model: str = "gmbnc"
    network: int = 0
    new_rows: Upload | None = None
    focus: tuple[str, str] = ("", "")


@dataclass
class Choices:
    """What the user chose for the table that is loaded.

    ``explored`` names the network in Explore: the learned one, the origin, or one of ``networks``.
    """

    targets: list[str] = field(default_factory=list)
    required: list[Arc] = field(default_factory=list)
    forbidden: list[Arc] = field(default_factory=list)
    first: list[str] = field(default_factory=list)
    last: list[str] = field(default_factory=list)
    show_confidence: bool = False
    whole_however_wide: bool = False
    keep: list[str] = field(default_factory=list)
    bin_method: str = "quantile"
    bin_count: int = DEFAULT_BINS
    cuts: dict[str, list[float]] = field(default_factory=dict)
    networks: dict[str, bl.Network] = field(default_factory=dict)
    explored: str = LEARNED
    contest: Contest = field(default_factory=Contest)
    exploration: Exploration = field(default_factory=Exploration)

    def copy(self) -> "Choices":
        return replace(self, **{name: copy(value) for name, value in vars(self).items()})

    def limit_to(self, usable: Collection[str]) -> None:
        """Let go of the choices that name other columns."""
        for names in (self.targets, self.first, self.last, self.keep):
            names[:] = [name for name in names if name in usable]
        for arcs in (self.required, self.forbidden):
            arcs[:] = [(a, b) for a, b in arcs if a in usable and b in usable]


@dataclass
class Experiment:
    """The set-up of the Known truth view. ``source`` is a sample's name, "random" or "imported"."""

    source: str = "random"
    imported: bl.Network | None = None
    n_nodes: int = 15
    n_arcs: int = 20
    targets: list[str] = field(default_factory=list)
    rows: int = 1000
    seed: int = 0
    use_d_separation: bool = False


@dataclass
class Drawing:
    """The state of the Build page. A blank page has no network."""

    network: bl.Network | None = None
    selected: str | None = None


@dataclass
class Settings:
    """All the choices. Only ``choices`` starts afresh with each table."""

    choices: Choices = field(default_factory=Choices)
    options: SearchOptions = field(default_factory=SearchOptions)
    experiment: Experiment = field(default_factory=Experiment)
    drawing: Drawing = field(default_factory=Drawing)
    search_view: str = "Replay"
    missing: str = "available"
    estimator: str = "shrinkage"
    em: bool = False
