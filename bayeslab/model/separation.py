"""D-separation: which variables can tell about which, read off the arcs alone.

A path is open when each collider on it is observed or has an observed descendant, and no other node
on it is observed. One walk finds all that a source can reach, where networkx answers a pair at a
time; a search asks about many at once.
"""

from collections.abc import Collection, Iterable

from bayeslab.model.network import Network


def reachable(network: Network, sources: Iterable[str], given: Collection[str] = ()) -> set[str]:
    """The unobserved variables with an open path to a source, the sources among them."""
    nodes, children = network.nodes, network.children
    pending = [(name, True) for name in sources]
    seen = set(pending)
    while pending:
        name, from_child = pending.pop()
        # An observed node turns back what comes from a parent, which is what opens a collider.
        upward = nodes[name].parents if from_child != (name in given) else ()
        downward = () if name in given else children[name]
        for step in (*((p, True) for p in upward), *((c, False) for c in downward)):
            if step not in seen:
                seen.add(step)
                pending.append(step)
    return {name for name, _ in seen if name not in given}
