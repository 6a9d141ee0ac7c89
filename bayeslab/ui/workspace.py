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
from bayeslab.data.columns import DEFAULT_BINS, Column, profile_table
from bayeslab.data.dataset import Dataset, prepare
from bayeslab.samples import load_sample, samples
from bayeslab.ui.choices import Choices, Experiment, Loaded, SearchOptions
from bayeslab.ui.jobs import Job

T = TypeVar("T")
_NETWORK_SUFFIXES = {".bif", ".json"}
_ROWS = 5000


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
        self.choices.use_origin = True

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
