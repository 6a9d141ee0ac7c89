"""Version 2 of the ``bayeslab-workspace`` file. See docs/files.md.

Every name and id here is in users' files. To change one, raise ``VERSION`` and add an upgrade.
There are no defaults, so that a later default cannot change what a file means.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from bayeslab.homework.worksheet import Worksheet
from bayeslab.model.network import Network
from bayeslab.options import BinMethod, Detail, Estimator, Method, Missing, Sampler, WeightKind

FORMAT = "bayeslab-workspace"
VERSION = 2

Count = Annotated[int, Meta(ge=0)]
Classifier = Literal["naive_bayes", "spode", "aode", "tan", "mbc", "gmbnc", "averaged"]
Baseline = Literal["logistic_regression", "random_forest"]


class Upload(Struct):
    name: str
    content: bytes


class Report(Struct):
    name: str
    format: str
    encoding: str | None
    delimiter: str | None
    header_line: int | None
    sheet: str | None
    sheets: tuple[str, ...]
    notes: tuple[str, ...]
    labels: dict[str, str]
    counts: str | None


class Table(Struct):
    """The rows are kept as they stood, whatever a later version would make of the upload."""

    parquet: bytes
    report: Report
    upload: Upload | None
    reading: dict[str, Any]
    typed: list[str]
    sample: str | None
    origin: Network | None


class Bins(Struct):
    method: BinMethod
    count: int
    columns: dict[str, int | BinMethod | list[float]]


class Choices(Struct):
    targets: list[str]
    bins: Bins
    missing: Missing
    weights: str | None
    weight_kind: WeightKind
    method: Method
    alpha: Annotated[float, Meta(gt=0, lt=1)]
    refine: bool
    detail: Detail
    confirm: bool
    max_order: Count | None
    max_tests: Count | None
    seed: Count
    required: list[tuple[str, str]]
    forbidden: list[tuple[str, str]]
    first: list[str]
    last: list[str]
    outcomes: bool
    keep: list[str]
    estimator: Estimator
    em: bool


class SearchPage(Struct):
    view: Literal["replay", "race", "truth"]
    show_confidence: bool
    whole_however_wide: bool


class TruthPage(Struct):
    source: str
    imported: Network | None
    n_nodes: Annotated[int, Meta(ge=5, le=100)]
    n_arcs: Count
    targets: list[str]
    rows: Annotated[int, Meta(ge=1, le=100_000)]
    seed: Count
    use_d_separation: bool


class Scenario(Struct):
    given: dict[str, str]
    likelihood: dict[str, list[float]]
    do: dict[str, str]


class ExplorePage(Struct):
    network: str
    kept: dict[str, Network]
    scenario: Scenario
    earlier: list[Scenario]
    saved: dict[str, Scenario]
    clicking: Literal["given", "do"]
    panel: Literal[
        "answers",
        "why",
        "samplers",
        "next",
        "node",
        "scenarios",
        "sensitivity",
        "policy",
        "worth",
        "joint",
        "summing",
        "drawing",
    ]
    selected: str | None
    focus: tuple[str, str]
    highlight: Literal["nothing", "reach", "blanket", "connected"]
    narrow: bool | None
    drawn: Literal["main", "columns", "arcs"]
    samplers: list[Sampler]
    n_samples: Annotated[int, Meta(ge=1, le=100_000)]
    seed: Count
    jointly: list[str]
    summed_first: list[str]
    drawn_by: Literal["rejection", "likelihood_weighting"]
    n_drawn: Annotated[int, Meta(ge=1, le=100_000)]


class ComparePage(Struct):
    view: Literal["scores", "per_target", "decide", "structure", "predict"]
    models: list[Classifier | Baseline]
    n_folds: Annotated[int, Meta(ge=3, le=10)]
    model: Classifier | None
    network: Count
    new_rows: Upload | None
    focus: tuple[str, str]
    miss_cost: Annotated[float, Meta(gt=0)]
    alarm_cost: Annotated[float, Meta(gt=0)]
    is_ranked: bool


class EffectQuestion(Struct):
    cause: str
    outcome: str
    state: str | None
    treated: str
    control: str
    adjust: list[str] | None


class FindingsPage(Struct):
    view: Literal["drivers", "groups", "effect"]
    focus: tuple[str, str]
    effect: EffectQuestion | None
    saved_effects: list[EffectQuestion]


class UnfinishedRow(Struct):
    node: str
    given: dict[str, str]
    cells: dict[str, str]


class BuildPage(Struct):
    network: Network | None
    selected: str | None
    unfinished: list[UnfinishedRow]


class LessonsPage(Struct):
    lesson: Count
    guesses: dict[int, int]
    settings: dict[int, dict[str, str]]


class Answers(Struct):
    worksheet: str
    student: str
    given: dict[int, list[str | list[str] | None]]


class HomeworkPage(Struct):
    view: Literal["answer", "set"]
    draft: Worksheet
    opened: Worksheet | None
    student: str
    question: Annotated[int, Meta(ge=1)]
    answers: list[Answers]


class Pages(Struct):
    search: SearchPage
    truth: TruthPage
    explore: ExplorePage
    findings: FindingsPage
    compare: ComparePage
    build: BuildPage
    lessons: LessonsPage
    homework: HomeworkPage


class Work(Struct):
    """All but the table. ``network`` is the one learned with these choices, if it had been."""

    choices: Choices
    network: Network | None
    pages: Pages


class Document(Struct):
    table: Table
    work: Work
