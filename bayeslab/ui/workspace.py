"""One browser's work: what the user chose, and what follows from it.

Results are computed when asked for, and remembered only together with the choices behind them, so
a changed input never leaves a stale result.
"""

from collections.abc import Callable, Hashable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

import bayeslab as bl
from bayeslab.data.binning import DEFAULT_BINS, Bins
from bayeslab.data.columns import Column, profile_table
from bayeslab.data.dataset import Dataset, named_columns, prepare
from bayeslab.evaluation.scenario import Scenario
from bayeslab.samples import load_sample, samples
from bayeslab.ui.choices import ORIGIN, Choices, Experiment, Loaded, SearchOptions
from bayeslab.ui.jobs import Job

T = TypeVar("T")
_NETWORK_SUFFIXES = {".bif", ".json"}
_ROWS = 5000


class Workspace:
    def __init__(self) -> None:
        self.options = SearchOptions()
        self.experiment = Experiment()
        self.search_view = "Replay"
        self.missing = "available"
        self.estimator = "shrinkage"
        self._remembered: dict[str, tuple[Hashable, Any]] = {}
        self.open_sample(next(iter(samples())))

    def open_sample(self, name: str) -> None:
        sample = load_sample(name)
        origin = sample.network() if sample.is_network else None
        self._open(Loaded(name, sample.table(), sample=name, origin=origin), list(sample.targets))

    def open_file(self, file: IO[bytes]) -> None:
        """A table; or a network, which is explored as it is and gives rows to search."""
        if not _NETWORK_SUFFIXES.intersection(Path(file.name.lower()).suffixes):
            report = bl.inspect_table(file)
            self._open(Loaded(report.name, report.table, report.notes), [])
            return
        network = bl.read_network(file)
        note = f"This is a network. Explore shows it as it is; Search uses {_ROWS:,} rows drawn from it."
        self._open(Loaded(file.name, bl.sample(network, _ROWS), (note,), origin=network), [])
        self.choices.targets = [name for name in network.targets if name in self.data().variables]
        self.choices.explored = ORIGIN

    def _open(self, loaded: Loaded, targets: list[str]) -> None:
        """A table that cannot be learned from raises before anything is replaced."""
        prepare(bl.encode_table(loaded.table), DEFAULT_BINS, self.missing)
        for name in list(self._remembered):
            self.forget(name)
        self.loaded, self.choices = loaded, Choices(targets)

    @property
    def bins(self) -> Bins | None:
        """In its simplest form, or None if the user has changed nothing."""
        choices = self.choices
        binning = bl.Binning(choices.bin_method, choices.bin_count, dict(choices.cuts))
        return (binning.columns or None) if binning == bl.Binning.of(binning.columns) else binning

    def _encoding(self) -> tuple[Bins, list[str]]:
        """The bins, and the targets if they bear on them."""
        is_supervised = self.choices.bin_method == "mdl"
        return self.bins or DEFAULT_BINS, list(self.choices.targets) if is_supervised else []

    def columns(self) -> list[Column]:
        table, (bins, targets) = self.loaded.table, self._encoding()
        return self.remember(
            "columns",
            repr((bins, targets)),
            lambda: [c for c, _ in profile_table(table, bins, named_columns(table, targets))],
        )

    def data(self) -> Dataset:
        table, (bins, targets) = self.loaded.table, self._encoding()
        return self.remember(
            "data",
            repr((bins, targets, self.missing)),
            lambda: bl.encode_table(table, targets, bins=bins, missing=self.missing),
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

    def run(self, name: str, work: Callable[..., T], source: object, **arguments: Any) -> T:
        """A library call that takes ``on_progress``. The page shows progress until it is done."""
        inputs = id(source), repr(arguments)  # the job holds the source, so its id stays its own
        job = self.remember(name, inputs, lambda: Job(partial(work, source, **arguments)))
        return job.wait(name, again=lambda: self.forget(name))

    def network(self) -> bl.Network:
        targets = tuple(self.choices.targets)
        if self.choices.explored in self.choices.networks:
            return self.choices.networks[self.choices.explored]
        if self.choices.explored == ORIGIN and (origin := self.loaded.origin):
            rest = origin.left_out, origin.chosen_arcs
            return self.remember(
                "network", targets, lambda: bl.Network(origin.nodes.values(), targets, *rest)
            )
        search, keep = self.search(), tuple(self.choices.keep)
        return self.remember(
            "network",
            (search, keep, self.estimator),
            lambda: bl.fit_search(self.data(), search, keep=keep, estimator=self.estimator),
        )

    def explore(self, name: str, network: bl.Network, scenario: Scenario | None = None) -> None:
        """Make Explore show this network."""
        self.choices.networks[name], self.choices.explored = network, name
        if scenario is not None:
            self.choices.exploration.set(scenario)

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
