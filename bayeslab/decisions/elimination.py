"""Variable elimination for decisions (Jensen, Jensen and Dittmer 1994).

Work back from the end: average over what is never seen, take the best option of the last decision,
average over what was seen just before it, and so on to the start.
"""

from typing import NamedTuple

import numpy as np

from bayeslab.decisions.potentials import Potential, combined
from bayeslab.decisions.problem import Problem
from bayeslab.errors import ImpossibleEvidenceError, listing
from bayeslab.inference.exact.planning import plan_in_stages, refuse_if_too_large

_TOO_LARGE = (
    "Let its decisions know fewer variables, or take an early decision by giving its option."
)


class Optimum(NamedTuple):
    """For each open decision, the ``prospects`` of its options, by what is known when it is made."""

    expected_utility: float
    prospects: dict[str, Potential]


class _Pool:
    """The probabilities, which multiply, and the payoffs, which add."""

    def __init__(self, problem: Problem) -> None:
        nodes = problem.nodes
        self.sizes = {name: node.variable.size for name, node in nodes.items()}
        utilities = [node for node in nodes.values() if node.kind == "utility"]
        seen = [name for names in problem.learns.values() for name in names]
        needed = problem.causes([*(node.name for node in utilities), *problem.observed, *seen])
        chances = [
            Potential(node.family, node.table)
            for name, node in nodes.items()
            if node.kind == "chance" and name in needed
        ]
        chances += [Potential((name,), weights) for name, weights in problem.likelihoods.items()]
        payoffs = [Potential(node.parents, node.table[..., 0]) for node in utilities]
        for name in problem.open_decisions:  # so that even one that matters to nothing is made
            payoffs.append(Potential((name,), np.zeros(nodes[name].variable.size)))
        self.chances = [potential.observe(problem.findings) for potential in chances]
        self.payoffs = [potential.observe(problem.findings) for potential in payoffs]

    def average_over(self, name: str) -> None:
        alike = Potential((name,), np.ones(self.sizes[name]))  # if its table went into a constant
        joint = combined(np.multiply, _take(self.chances, name) or [alike], last=name)
        total = joint.values.sum(axis=-1, keepdims=True)
        if payoffs := _take(self.payoffs, name):
            shares = Potential(joint.names, joint.values / np.where(total > 0, total, 1))
            weighted = combined(np.multiply, [shares, combined(np.add, payoffs, name)], name)
            self.payoffs.append(Potential(weighted.names[:-1], weighted.values.sum(axis=-1)))
        peak = total.max()
        if peak == 0:
            self.chances.append(Potential((), np.zeros(())))
        elif total.min() < peak * (1 - 1e-13):
            # A constant is dropped: it changes no ratio, and only ties variables together.
            self.chances.append(Potential(joint.names[:-1], total[..., 0] / peak))

    def choose(self, name: str) -> Potential:
        """By now no probability depends on the decision, as nothing that follows it is left."""
        if chances := _take(self.chances, name):
            joint = combined(np.multiply, chances, last=name)
            self.chances.append(Potential(joint.names[:-1], joint.values.max(axis=-1)))
        prospects = combined(np.add, _take(self.payoffs, name), last=name)
        self.payoffs.append(Potential(prospects.names[:-1], prospects.values.max(axis=-1)))
        return prospects


def optimum(problem: Problem) -> Optimum:
    """No evidence may follow an open decision."""
    pool = _Pool(problem)
    scopes = [potential.names for potential in (*pool.chances, *pool.payoffs)]
    steps = plan_in_stages(scopes, pool.sizes, problem.stages())
    refuse_if_too_large(steps, _TOO_LARGE)
    prospects = {}
    for name, _, _ in steps:
        if problem.nodes[name].kind == "decision":
            prospects[name] = pool.choose(name)
        else:
            pool.average_over(name)
    if not all(potential.values > 0 for potential in pool.chances):
        raise ImpossibleEvidenceError(
            f"Impossible evidence: what is given for {listing(problem.observed)} cannot hold in this "
            "diagram. Clear or change a part of it."
        )
    return Optimum(float(sum(potential.values for potential in pool.payoffs)), prospects)


def _take(potentials: list[Potential], name: str) -> list[Potential]:
    """Remove those that mention a variable, and return them."""
    taken = [potential for potential in potentials if name in potential.names]
    potentials[:] = [potential for potential in potentials if name not in potential.names]
    return taken
