"""Keep a project's choices in step with its table, as the app's user changes either."""

from dataclasses import replace

from bayeslab.data.values import holds_numbers
from bayeslab.data.weights import Weighting
from bayeslab.errors import BayesLabError
from bayeslab.options import WeightKind
from bayeslab.project.pages import HomeworkPage, LessonsPage
from bayeslab.project.project import SEARCH_CHOICES, Project
from bayeslab.project.saving.file import converted
from bayeslab.samples import load_sample


def let_go_of_unusable_columns(project: Project) -> list[str]:
    """Take the columns that cannot be learned from out of every choice. Returns those that were in one."""
    table = project.table
    lost = []
    if project.weights is not None and not can_weigh(project, project.weights, project.weight_kind):
        lost.append(project.weights)
        project.weights = None
    rules = project.binning.columns
    for_numbers = {
        name: rule
        for name, rule in rules.items()
        if name in table and name != project.weights and holds_numbers(table[name])
    }
    if len(for_numbers) < len(rules):
        project.bins = replace(project.binning, columns=for_numbers)

    usable = {name for name, column in project.columns.items() if column.variable}
    lost += [name for name in rules if name not in for_numbers]
    choices = project.choices
    for choice in ("targets", "first", "last", "keep"):
        if unusable := [name for name in choices[choice] if name not in usable]:
            lost += unusable
            setattr(project, choice, [name for name in choices[choice] if name in usable])
    for choice in ("required", "forbidden"):
        if unusable := [end for arc in choices[choice] for end in arc if end not in usable]:
            lost += unusable
            setattr(project, choice, [arc for arc in choices[choice] if usable.issuperset(arc)])
    return list(dict.fromkeys(lost))


def can_weigh(project: Project, column: str, kind: WeightKind) -> bool:
    try:
        Weighting(column, kind).apply(project.table.filter([column]))
    except BayesLabError:
        return False
    return True


def carry_over(old: Project, new: Project) -> None:
    """Give a new table's project all of the old one's that is not about a table."""
    # Older saved work is in outline, which must not become the default for every later table.
    for choice in {*SEARCH_CHOICES, "estimator", "em"} - {"detail"}:
        setattr(new, choice, getattr(old, choice))
    pages = converted(old.snapshot().pages, type(old.pages))
    new.pages = replace(
        new.pages,
        truth=pages.truth,
        build=pages.build,
        lessons=pages.lessons,
        homework=pages.homework,
    )
    new.pages.search.view = pages.search.view


def duplicate(project: Project) -> Project:
    return Project.restored(project.source, project.snapshot())


def is_redundant(project: Project, coming: Project) -> bool:
    """Whether it is a sample that was only looked at, whose drawing and lessons another has too."""
    source = project.source
    if source.sample is None or source.reading.changed:
        return False
    pages = project.pages
    if pages.explore.saved or pages.explore.scenario.arguments or pages.compare.new_rows:
        return False
    if pages.explore.kept or pages.findings.saved_effects:
        return False
    if pages.build.network not in (None, coming.pages.build.network):
        return False
    if pages.truth.imported not in (None, coming.pages.truth.imported):
        return False
    if pages.homework not in (HomeworkPage(), coming.pages.homework):
        return False
    if pages.lessons not in (LessonsPage(), coming.pages.lessons):
        return False
    fresh = Project(load_sample(source.sample))
    carry_over(project, fresh)
    return project.choices == fresh.choices
