"""One browser's work: what the user chose, and what follows from it.

Results are computed when asked for, and remembered only together with the choices behind them, so
a changed input never leaves a stale result.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import asdict, fields, replace
from functools import partial
from typing import IO, Any, TypeVar

import bayeslab as bl
from bayeslab.data.binning import Bins
from bayeslab.data.checks import check_table
from bayeslab.data.columns import profile_table
from bayeslab.data.dataset import Dataset, named_columns, prepare
from bayeslab.formats import networks
from bayeslab.inference.scenario import Scenario
from bayeslab.options import DEFAULT_BINS
from bayeslab.samples import load_sample, samples
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.report import Column
from bayeslab.ui import saving
from bayeslab.ui.choices import ORIGIN, Choices, Settings
from bayeslab.ui.history import History
from bayeslab.ui.jobs import Job
from bayeslab.ui.loaded import Loaded, Upload

T = TypeVar("T")


class Workspace(Settings):
    """``refused`` is a table that could not be read, kept so that other ways can be tried on it."""

    def __init__(self) -> None:
        self._remembered: dict[str, tuple[Hashable, Any]] = {}
        self.start_afresh()

    def start_afresh(self) -> None:
        """Let go of everything."""
        super().__init__()
        self._forget_all()
        first = next(iter(samples().values()))
        self.loaded, self.choices = Loaded.of_sample(first.name), Choices(list(first.targets))
        self.history = History()
        self.guesses: dict[str, str] = {}
        self.lesson, self.lesson_settings = 1, defaultdict[int, dict[str, str]](dict)
        self.refused: tuple[Upload, ReadOptions] | None = None
        self.previous: tuple[Loaded, Settings, bl.Network | None] | None = None

    def open_sample(self, name: str) -> None:
        self._open(Loaded.of_sample(name), Choices(list(load_sample(name).targets)))

    def open_file(self, file: IO[bytes]) -> None:
        """A table; saved work; or a network, which is explored as it is and gives rows to search."""
        upload, self.refused = Upload.of(file), None
        if saving.looks_like(upload.file()):
            self._restore(*saving.read(upload.file()))
        elif networks.looks_like(upload.file()):
            loaded = Loaded.of_network(upload)
            self._open(
                loaded,
                Choices(list(loaded.origin.targets if loaded.origin else ()), explored=ORIGIN),
            )
            self.choices.limit_to(self.data().variables)
        else:
            self.read(upload, ReadOptions())

    def read(self, upload: Upload, reading: ReadOptions) -> None:
        """Read a new table, or the loaded one in another way, keeping the choices that still apply."""
        if upload is not self.loaded.upload:
            self.refused = upload, reading
            self._open(Loaded.of_table(upload, reading), Choices())
            return
        loaded = Loaded.of_table(upload, reading, self.loaded.sample)
        usable = self._check(loaded, self.missing).variables
        before = (
            self.loaded,
            replace(self._settings(), choices=self.choices.copy()),
            self._learned(),
        )
        self._forget_all()
        self.loaded, numbers = loaded, set(loaded.table.select_dtypes("number"))
        self.choices.cuts = {
            name: own for name, own in self.choices.cuts.items() if name in numbers
        }
        self.choices.limit_to({*usable, *self.choices.cuts})
        if self.choices != before[1].choices or reading.sheet != before[0].reading.sheet:
            self.previous = before

    def go_back(self) -> None:
        """To the table before this one, with all that was chosen for it."""
        if self.previous:
            self._restore(*self.previous)

    def saved(self) -> bytes:
        return saving.write(self.loaded, self._settings(), self._learned())

    @property
    def is_untouched(self) -> bool:
        """Whether a sample is loaded and nothing was chosen that loading another would replace."""
        name, choices = self.loaded.sample, self.choices
        if name is None or self.loaded.reading.changed:
            return False
        fresh = Choices(list(load_sample(name).targets), explored=choices.explored)
        looks = {"contest": choices.contest, "exploration": choices.exploration}
        has_evidence = choices.exploration.saved or choices.exploration.scenario.arguments
        return not has_evidence and choices == replace(fresh, **looks)  # type: ignore[arg-type]

    @property
    def n_bytes(self) -> int:
        """About what it holds in memory."""
        tables = [own for own in (self.loaded, self.previous and self.previous[0]) if own]
        uploads = [own.upload for own in tables] + [
            self.choices.contest.new_rows,
            self.refused and self.refused[0],
        ]
        return sum(10 * own.table.size for own in tables) + sum(
            len(u.content) for u in uploads if u
        )

    def _open(self, loaded: Loaded, choices: Choices) -> None:
        self._restore(loaded, replace(self._settings(), choices=choices))

    def _restore(
        self, loaded: Loaded, settings: Settings, learned: bl.Network | None = None
    ) -> None:
        self._check(loaded, settings.missing)
        if not (self.previous and self.is_untouched):  # a sample that was only looked at is no loss
            self.previous = self.loaded, self._settings(), self._learned()
        elif loaded is self.previous[0]:
            self.previous = None
        if settings.drawing is not self.drawing and self.drawing.network:
            self.history.earlier.append(replace(self.drawing))
        self._forget_all()
        self.loaded, self.refused = loaded, None
        vars(self).update(vars(settings))
        if learned:
            self._remembered["learned"] = self._learning_inputs(), learned

    def _learned(self) -> bl.Network | None:
        """The network for the present choices, if it is there already."""
        inputs, network = self._remembered.get("learned", (None, None))
        return network if network and inputs == self._learning_inputs() else None

    @staticmethod
    def _check(loaded: Loaded, missing: str) -> Dataset:
        """A table that cannot be learned from raises before anything is replaced."""
        return prepare(bl.encode_table(loaded.table), DEFAULT_BINS, missing)

    def _settings(self) -> Settings:
        return Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})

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

    def warnings(self) -> list[str]:
        data, targets = self.data(), tuple(self.choices.targets)
        return self.remember(
            "warnings", (data, targets), lambda: check_table(self.loaded.table, data, targets)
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

    def run(self, name: str, work: Callable[..., T], source: object, /, **arguments: Any) -> T:
        """A library call that takes ``on_progress``. The page shows progress until it is done."""
        inputs = id(source), repr(arguments)  # the job holds the source, so its id stays its own
        finished = self._remembered.get(f"finished {name}", (None, None))
        if finished[0] == inputs:  # going back on a change brings back the result from before it
            self.forget(name)
            return finished[1][1]
        job = self.remember(name, inputs, lambda: Job(partial(work, source, **arguments)))
        result = job.wait(name, again=lambda: self.forget(name))
        if not job.stopped:
            self._remembered[f"finished {name}"] = inputs, (source, result)
        return result

    def network(self) -> bl.Network:
        targets = tuple(self.choices.targets)
        if self.choices.explored in self.choices.networks:
            return self.choices.networks[self.choices.explored]
        if self.choices.explored == ORIGIN and (origin := self.loaded.origin):
            rest = origin.left_out, origin.chosen_arcs
            return self.remember(
                "network", targets, lambda: bl.Network(origin.nodes.values(), targets, *rest)
            )
        if learned := self._learned():
            return learned
        inputs = self._learning_inputs()
        search, fitting = self.search(), self.fitting_arguments()
        is_stopped = "search" in self._remembered and self._remembered["search"][1].stopped
        # A stopped search is asked again each time, so that the page goes on saying it is partial.
        name, key = ("network", (search, inputs)) if is_stopped else ("learned", inputs)
        return self.remember(name, key, lambda: bl.fit_search(self.data(), search, **fitting))

    def fitting_arguments(self) -> dict[str, Any]:
        return {"keep": list(self.choices.keep), "estimator": self.estimator, "em": self.em}

    def _learning_inputs(self) -> str:
        return repr(
            (self._encoding(), self.missing, self.search_arguments(), self.fitting_arguments())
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

    def _forget_all(self) -> None:
        for name in list(self._remembered):
            self.forget(name)
