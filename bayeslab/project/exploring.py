"""The networks that a project's Explore page can show."""

from bayeslab.model.network import Network
from bayeslab.project.pages import BUILT, KEPT, LEARNED, ORIGIN, BuildPage, UnfinishedRow
from bayeslab.project.project import Project


def explorable_networks(project: Project) -> list[str]:
    """Their ids."""
    ids = [LEARNED]
    if project.source.origin:
        ids.append(ORIGIN)
    if project.pages.build.network:
        ids.append(BUILT)
    return ids + [KEPT + name for name in project.pages.explore.kept]


def explored_network(project: Project) -> Network:
    """The built one is the drawing itself, never a copy, so that an edit shows at once."""
    chosen = project.pages.explore.network
    if chosen == BUILT and project.pages.build.network:
        return project.pages.build.network
    if chosen == ORIGIN and (origin := project.source.origin):
        targets = project.choices["targets"]
        return project.results.remember(
            "origin with targets",
            (origin, targets),
            lambda: Network(origin.nodes.values(), targets, origin.left_out, origin.chosen_arcs),
        )
    if chosen.startswith(KEPT):
        return project.pages.explore.kept[chosen.removeprefix(KEPT)]
    return project.network


def unfinished_rows(drawing: BuildPage) -> list[UnfinishedRow]:
    """Those that the drawn network still has a place for."""
    return [row for row in drawing.unfinished if drawing.network and _fits(row, drawing.network)]


def _fits(row: UnfinishedRow, network: Network) -> bool:
    node = network.nodes.get(row.node)
    if node is None or tuple(row.given) != node.parents or tuple(row.cells) != node.variable.states:
        return False
    return all(
        state in network.nodes[parent].variable.states for parent, state in row.given.items()
    )
