"""D-separation: which variables can tell about which, read off the arcs alone.

A path is open when each collider on it is observed or has an observed descendant, and no other node
on it is observed. One walk finds all that a source can reach, where networkx answers a pair at a
time; a search asks about many at once.
"""

from collections.abc import Collection, Iterable

from bayeslab.model.network import Network


def reachable(
    network: Network,
    sources: Iterable[str],
    given: Collection[str] = (),
    hinted: Collection[str] = (),
) -> set[str]:
    """The unobserved variables with an open path to a source, the sources among them.

    A ``hinted`` variable has a likelihood, which is as if it had an observed child.
    """
    return {name for name, _ in _walk(network, sources, given, hinted) if name not in given}


def tables_that_matter(
    network: Network,
    sources: Iterable[str],
    given: Collection[str] = (),
    hinted: Collection[str] = (),
) -> set[str]:
    """The variables whose tables can change the sources' posterior (Shachter 1998)."""
    visits = _walk(network, sources, given, hinted)
    return {name for name, from_child in visits if _goes_on_to_parents(from_child, name in given)}


def _goes_on_to_parents(from_child: bool, is_observed: bool) -> bool:
    if is_observed:
        return not from_child  # it turns back what comes from a parent: this opens a collider
    return from_child


def _walk(
    network: Network, sources: Iterable[str], given: Collection[str], hinted: Collection[str]
) -> set[tuple[str, bool]]:
    """Each variable that is reached, and whether from a child."""
    nodes = network.nodes
    children = network.children
    pending = [(name, True) for name in sources]
    seen = set(pending)
    while pending:
        name, from_child = pending.pop()
        is_observed = name in given
        steps = []
        if _goes_on_to_parents(from_child, is_observed):
            steps += [(parent, True) for parent in nodes[name].parents]
        if not is_observed:
            steps += [(child, False) for child in children[name]]
            if name in hinted:  # the walk comes back from the child that the likelihood stands for
                steps.append((name, True))
        for step in steps:
            if step not in seen:
                seen.add(step)
                pending.append(step)
    return seen
