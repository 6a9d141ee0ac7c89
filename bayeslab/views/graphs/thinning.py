"""The part of a detailed graph that is drawn at first, so that the picture stays readable."""

from bayeslab.analysis.information import information_gains
from bayeslab.model.graph import Graph, pair
from bayeslab.model.network import Network
from bayeslab.structure.result import SearchResult

_MOST_ROWS_OF_BARS = 66  # with a name counted as two


def drawn_graph(search: SearchResult) -> Graph:
    """What is left of the outline, and the strongest of the detail around the targets."""
    if not search.detailed:
        return search.graph
    outline = search.outline
    strengths = search.detailed.strengths
    old = search.graph.skeleton & outline.skeleton
    new = [
        pair(*arc)
        for arc in sorted(sorted(strengths), key=strengths.__getitem__, reverse=True)
        if pair(*arc) not in old
        and (set(arc) <= set(outline.nodes) or set(arc) & set(search.targets))
    ]
    edges = old | set(new[: len(outline.nodes) // 2 + 2])
    return Graph(
        tuple(sorted(set(outline.nodes).union(*edges))),
        frozenset(arc for arc in search.graph.arcs if pair(*arc) in edges),
        search.graph.undirected & edges,
    )


def main_variables(network: Network) -> frozenset[str]:
    """The targets, and as many of the variables that tell most about them as there is room for."""
    if not network.targets:
        return frozenset(network.nodes)
    gains = information_gains(network, network.targets)
    # So that each target has its own best, however little is known of it.
    merits = (gains / gains.max().clip(lower=1e-12)).max(axis=1)
    main = set(network.targets)
    for name in merits.round(9).sort_values(ascending=False, kind="stable").index:
        n_rows = sum(network.nodes[other].variable.size + 2 for other in (*main, name))
        if n_rows > _MOST_ROWS_OF_BARS and len(main) >= 2 * len(network.targets):
            break
        main.add(name)
    return frozenset(main)
