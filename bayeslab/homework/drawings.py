"""What is wrong with a network that a student built."""

import numpy as np

from bayeslab.errors import listing
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network

_TOLERANCE = 0.004  # the chances are given in hundredths


def fault_of(name: str, drawn: Network, right: Network) -> str:
    """Of one node. It is empty if there is none."""
    if name not in drawn.nodes:
        return f"{name!r} is missing."
    if name not in right.nodes:
        return f"{name!r} does not belong in it."
    ours, theirs = right.nodes[name], drawn.nodes[name]
    for parent in ours.parents:
        if (name, parent) in drawn.arcs:
            return (
                f"An arc of {name!r} is reversed: it runs from the condition to what depends on it."
            )
        if parent not in theirs.parents:
            return f"{name!r} lacks a parent."
    if len(theirs.parents) > len(ours.parents):
        return f"{name!r} has a parent too many."
    for member in ours.family:
        if set(drawn.states[member]) != set(right.states[member]):
            return f"{member!r} must have the states {listing(right.states[member])}."
    if np.abs(_in_our_order(name, drawn, right) - ours.table).max() > _TOLERANCE:
        return f"The table of {name!r} is not the one described."
    return ""


def _in_our_order(name: str, drawn: Network, right: Network) -> Floats:
    """Their table, with its parents and states ordered as ours are."""
    family, theirs = right.nodes[name].family, drawn.nodes[name]
    table = theirs.table.transpose([theirs.family.index(member) for member in family])
    for axis, member in enumerate(family):
        positions = [drawn.states[member].index(state) for state in right.states[member]]
        table = table.take(positions, axis)
    return table
