"""One browser's work: what the user chose, and what follows from it.

Results are computed when asked for, and remembered only together with the choices behind them, so
a changed input never leaves a stale result.
"""

from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, TypeVar

import pandas as pd

import bayeslab as bl
from bayeslab.data.columns import DEFAULT_BINS, Column, profile_table
from bayeslab.data.dataset import Dataset, prepare
from bayeslab.data.files import Source
from bayeslab.model.graph import Arc
from bayeslab.samples import load_sample, samples
from bayeslab.ui.jobs import Job

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Loaded:
    """A table. ``origin`` is the network that its rows were drawn from, if they were."""

    name: str
    table: pd.DataFrame
    notes: tuple[str, ...] = ()
    sample: str | None = None
    origin: bl.Network | None = None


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
class Choices:
    """What the user chose for the table that is loaded."""

    targets: list[str] = field(default_factory=list)
    required: list[Arc] = field(default_factory=list)
    forbidden: list[Arc] = field(default_factory=list)
    first: list[str] = field(default_factory=list)
    last: list[str] = field(default_factory=list)
    show_confidence: bool = False
    whole_however_wide: bool = False
    keep: list[str] = field(default_factory=list)
    use_origin: bool = False
    evidence: dict[str, str] = field(default_factory=dict)
    earlier_evidence: list[dict[str, str]] = field(default_factory=list)

    def observe(self, evidence: dict[str, str]) -> None:
        if evidence != self.evidence:
            self.earlier_evidence = [*self.earlier_evidence[-99:], self.evidence]
            self.evidence = evidence

    def undo(self) -> None:
        if self.earlier_evidence:
            self.evidence = self.earlier_evidence.pop()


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


class Workspace:
    def __init__(self) -> None:
        self.options = SearchOptions()
        self.experiment = Experiment()
        self.search_view = "Replay"
        self.bins = DEFAULT_BINS
        self.missing = "available"
        self.estimator = "shrinkage"
        self._remembered: dict[str, tuple[Hashable, Any]] = {}
        self.open_sample(next(iter(samples())))

    def open_sample(self, name: str) -> None:
        sample = load_sample(name)
        origin = sample.network() if sample.is_network else None
        self._open(Loaded(name, sample.table(), sample=name, origin=origin), list(sample.targets))

    def open_file(self, file: Source) -> None:
        report = bl.inspect_table(file)
        self._open(Loaded(report.name, report.table, report.notes), [])

    def _open(self, loaded: Loaded, targets: list[str]) -> None:
        """A table that cannot be learned from raises before anything is replaced."""
        prepare(bl.encode_table(loaded.table, bins=self.bins), self.bins, self.missing)
        for name in list(self._remembered):
            self.forget(name)
        self.loaded, self.choices = loaded, Choices(targets)

    def columns(self) -> list[Column]:
        table = self.loaded.table
        return self.remember(
            "columns", self.bins, lambda: [c for c, _ in profile_table(table, self.bins)]
        )

    def data(self) -> Dataset:
        return self.remember(
            "data",
            (self.bins, self.missing),
            lambda: bl.encode_table(self.loaded.table, bins=self.bins, missing=self.missing),
        )

    def search_arguments(self) -> dict[str, Any]:
        """All that ``learn_structure`` takes after the table."""
        choices = self.choices
        between = [
            name for name in self.data().variables if name not in (*choices.first, *choices.last)
        ]
        tiers = (
            [list(choices.first), between, list(choices.last)]
            if choices.first or choices.last
            else []
        )
        lists = {
            name: list(getattr(choices, name)) for name in ("targets", "required", "forbidden")
        }
        return {**lists, "tiers": tiers, **asdict(self.options)}

    def search(self) -> bl.SearchResult:
        try:
            return self.run("search", bl.learn_structure, self.data(), **self.search_arguments())
        except bl.BayesLabError as error:
            raise bl.BayesLabError(
                f"{error} The Search page has the targets and the Settings."
            ) from None

    def run(self, name: str, work: Callable[..., T], source: Hashable, **arguments: Any) -> T:
        """A library call that takes ``on_progress``. The page shows progress until it is done."""
        inputs = source, repr(arguments)
        job = self.remember(name, inputs, lambda: Job(partial(work, source, **arguments)))
        return job.wait(name, again=lambda: self.forget(name))

    def network(self) -> bl.Network:
        targets = tuple(self.choices.targets)
        if self.choices.use_origin and (origin := self.loaded.origin):
            return self.remember(
                "network", targets, lambda: bl.Network(origin.nodes.values(), targets)
            )
        search, keep = self.search(), tuple(self.choices.keep)
        return self.remember(
            "network",
            (search, keep, self.estimator),
            lambda: bl.fit_search(self.data(), search, keep=keep, estimator=self.estimator),
        )

    def remember(self, name: str, inputs: Hashable, compute: Callable[[], T]) -> T:
        """The last result of this name if it came from the same inputs, or else a new one."""
        if name not in self._remembered or self._remembered[name][0] != inputs:
            self.forget(name)
            self._remembered[name] = inputs, compute()
        return self._remembered[name][1]

    def forget(self, name: str) -> None:
        _, result = self._remembered.pop(name, (None, None))
        if isinstance(result, Job):
            result.stop()
