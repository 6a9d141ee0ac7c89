"""A project's findings, each remembered as its other results are."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TypeVar

import pandas as pd

from bayeslab.analysis.findings.drivers import drivers
from bayeslab.analysis.findings.effects import Effect, effect
from bayeslab.analysis.findings.groups import groups
from bayeslab.analysis.findings.outcome import state_of_interest
from bayeslab.data.values import holds_numbers
from bayeslab.project.pages import EffectQuestion
from bayeslab.project.project import Project
from bayeslab.project.results import all_or_nothing

T = TypeVar("T")
Focus = tuple[str, str]  # a target, and one of its states


def outcomes(project: Project) -> list[Focus]:
    variables = project.data.variables
    return [
        (name, state) for name in project.choices["targets"] for state in variables[name].states
    ]


def focus_of(project: Project, target: str | None = None) -> Focus:
    """What the Findings page is about; or for another target, its state of most interest."""
    chosen = project.pages.findings.focus
    if chosen in outcomes(project) and target in (None, chosen[0]):
        return chosen
    target = target or project.choices["targets"][0]
    return target, state_of_interest(project.data, target)


def drivers_of(project: Project, focus: Focus) -> pd.DataFrame:
    work = partial(drivers, project.data, *focus)
    return _run(project, "search for drivers", (project.data, focus), work)


def groups_of(project: Project, focus: Focus) -> pd.DataFrame:
    work = partial(groups, project.data, *focus, seed=project.seed)
    return _run(project, "search for groups", (project.data, focus, project.seed), work)


def effect_of(project: Project, question: EffectQuestion) -> Effect:
    network = project.network
    work = partial(
        effect,
        project.table,
        **asdict(question),
        network=network,
        seed=project.seed,
        **project.weighting,
    )
    return _run(project, "estimate", (project.learning_inputs(), question), work)


def question_about(project: Project, cause: str, focus: Focus) -> EffectQuestion:
    """At first it compares a yes with a no, the highest bin with the lowest, or the two commonest states."""
    data = project.data
    variable = data.variables[cause]
    counts = dict(zip(variable.states, data.counts([cause]), strict=True))
    control, treated = sorted(counts, key=lambda state: -counts[state])[:2]
    if variable.cuts or variable.size == 2:
        treated = state_of_interest(data, cause)
        control = next(state for state in variable.states if state != treated)
    return EffectQuestion(cause, focus[0], _state_to_count(project, focus), treated, control, None)


def fits(project: Project, question: EffectQuestion) -> bool:
    """Whether the table still has its columns and states."""
    variables = project.data.variables
    if not {question.cause, question.outcome, *(question.adjust or ())} <= variables.keys():
        return False
    has_arms = {question.treated, question.control} <= set(variables[question.cause].states)
    return has_arms and question.state in (None, *variables[question.outcome].states)


def _state_to_count(project: Project, focus: Focus) -> str | None:
    """None for an amount, on which the effect is in its own units."""
    target, state = focus
    is_amount = holds_numbers(project.table[target]) and project.data.sizes[target] > 2
    return None if is_amount else state


def _run(project: Project, name: str, inputs: object, work: Callable[[], T]) -> T:
    return project.results.run(name, inputs, all_or_nothing(work), project.on_progress)
