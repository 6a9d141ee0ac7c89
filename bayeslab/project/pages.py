"""What has been set up on each of the app's pages. It is part of a project, and is saved with it.

These are plain values. A view or a panel goes by a stable id, and only ``ui/`` knows its label.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from bayeslab.classifiers.names import DEFAULT_MODELS
from bayeslab.homework.worksheet import Answers, Worksheet, as_seed
from bayeslab.inference.scenario import Scenario
from bayeslab.model.diagram import Diagram
from bayeslab.model.network import Network
from bayeslab.options import (
    DEFAULT_FOLDS,
    DEFAULT_SAMPLER,
    DEFAULT_SAMPLES,
    DEFAULT_SEED,
)
from bayeslab.project.source import Upload

# The networks that Explore can show. Any other is one of ``kept``, with ``KEPT`` before its name.
LEARNED = "learned"
ORIGIN = "origin"
BUILT = "built"
KEPT = "kept:"

HOMEWORK = 0  # in place of a lesson's number

_UNDO_STEPS = 100


@dataclass
class SearchPage:
    view: str = "replay"
    show_confidence: bool = False
    whole_however_wide: bool = False


@dataclass
class TruthPage:
    """The Known truth view. ``source`` is a sample's name, "random" or "imported"."""

    source: str = "random"
    imported: Network | None = None
    n_nodes: int = 15
    n_arcs: int = 20
    targets: list[str] = field(default_factory=list)
    rows: int = 1000
    seed: int = DEFAULT_SEED
    use_d_separation: bool = False


@dataclass
class ExplorePage:
    """``clicking`` is the kind of evidence that a click sets."""

    network: str = LEARNED
    kept: dict[str, Network] = field(default_factory=dict)
    scenario: Scenario = field(default_factory=Scenario)
    earlier: list[Scenario] = field(default_factory=list)
    saved: dict[str, Scenario] = field(default_factory=dict)
    clicking: str = "given"
    panel: str = "answers"
    selected: str | None = None
    focus: tuple[str, str] = ("", "")
    highlight: str = "blanket"
    narrow: bool | None = None
    drawn: str = "main"
    samplers: list[str] = field(default_factory=lambda: [DEFAULT_SAMPLER])
    n_samples: int = DEFAULT_SAMPLES
    seed: int = DEFAULT_SEED
    jointly: list[str] = field(default_factory=list)
    summed_first: list[str] = field(default_factory=list)
    drawn_by: Literal["rejection", "likelihood_weighting"] = "rejection"
    n_drawn: int = 1

    def set(self, scenario: Scenario) -> None:
        if scenario != self.scenario:
            self.earlier = [*self.earlier, self.scenario][-_UNDO_STEPS:]
            self.scenario = scenario

    def undo(self) -> None:
        if self.earlier:
            self.scenario = self.earlier.pop()

    def begin_with(self, origin: Network) -> None:
        """The findings saved in its file become a scenario. A diagram is shown itself, not its rows."""
        if (saved := Scenario.saved_in(origin)).arguments:
            self.saved["Saved in the file"] = saved
        if isinstance(origin, Diagram):
            self.network = ORIGIN

    def show(self, name: str, network: Network) -> None:
        """Keep a network from elsewhere under a name, and make it the one on show."""
        self.kept[name] = network
        self.network = KEPT + name


@dataclass
class ComparePage:
    """Until a ``model`` is chosen, the one that scored best is used."""

    view: str = "scores"
    models: list[str] = field(default_factory=lambda: list(DEFAULT_MODELS))
    n_folds: int = DEFAULT_FOLDS
    model: str | None = None
    network: int = 0
    new_rows: Upload | None = None
    focus: tuple[str, str] = ("", "")
    miss_cost: float = 1.0
    alarm_cost: float = 1.0
    is_ranked: bool = True


@dataclass(frozen=True)
class EffectQuestion:
    """The arguments of ``effect``. If ``adjust`` is None, the graph chooses."""

    cause: str
    outcome: str
    state: str | None
    treated: str
    control: str
    adjust: list[str] | None


@dataclass
class FindingsPage:
    view: str = "drivers"
    focus: tuple[str, str] = ("", "")
    effect: EffectQuestion | None = None
    saved_effects: list[EffectQuestion] = field(default_factory=list)


@dataclass
class UnfinishedRow:
    """What was typed in a row of a node's table, and does not yet sum to 1."""

    node: str
    given: dict[str, str]
    cells: dict[str, str]


@dataclass
class BuildPage:
    """A blank page has no network."""

    network: Network | None = None
    selected: str | None = None
    unfinished: list[UnfinishedRow] = field(default_factory=list)


@dataclass
class LessonsPage:
    """``guesses`` and ``settings`` go by the lesson's number."""

    lesson: int = 1
    guesses: dict[int, int] = field(default_factory=dict)
    settings: dict[int, dict[str, str]] = field(default_factory=dict)


@dataclass
class HomeworkPage:
    """A teacher's ``draft``; and the worksheet that is ``opened``, with all ``answers`` ever given."""

    view: str = "answer"
    draft: Worksheet = field(default_factory=lambda: Worksheet("Homework", []))
    opened: Worksheet | None = None
    student: str = ""
    question: int = 1
    answers: list[Answers] = field(default_factory=list)

    def open(self, worksheet: Worksheet) -> None:
        self.opened = worksheet
        self.view = "answer"
        self.question = 1

    def answers_to(self, fingerprint: str, student: str) -> Answers:
        """Empty ones, if the student has not begun that worksheet."""
        for answers in self.answers:
            if answers.worksheet == fingerprint and as_seed(answers.student) == as_seed(student):
                return answers
        return Answers(fingerprint, student, {})

    def keep(self, answers: Answers) -> None:
        earlier = self.answers_to(answers.worksheet, answers.student)
        self.answers = [*(other for other in self.answers if other is not earlier), answers]

    def redraft(self, **changes: Any) -> None:
        self.draft = Worksheet(
            changes.get("title", self.draft.title),
            changes.get("questions", self.draft.questions),
            practice=changes.get("practice", self.draft.practice),
        )


@dataclass
class Pages:
    search: SearchPage = field(default_factory=SearchPage)
    truth: TruthPage = field(default_factory=TruthPage)
    explore: ExplorePage = field(default_factory=ExplorePage)
    findings: FindingsPage = field(default_factory=FindingsPage)
    compare: ComparePage = field(default_factory=ComparePage)
    build: BuildPage = field(default_factory=BuildPage)
    lessons: LessonsPage = field(default_factory=LessonsPage)
    homework: HomeworkPage = field(default_factory=HomeworkPage)
