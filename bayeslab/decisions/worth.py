"""What would change a decision: an observation, or another probability."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from bayeslab.decisions.elimination import optimum
from bayeslab.decisions.problem import Problem
from bayeslab.decisions.solving import Solution, settled, utilities_of_options
from bayeslab.errors import BayesLabError, suggestion
from bayeslab.inference.evidence import Given, Likelihoods
from bayeslab.inference.queries import marginals
from bayeslab.model.diagram import Diagram
from bayeslab.model.factor import Floats

_STEPS = 8  # from the present probability to each end, in search of the first flip


def observation_values(
    diagram: Diagram, decision: str, given: Given = None, *, likelihood: Likelihoods = None
) -> pd.DataFrame:
    """What each variable is ``worth``, in utility, if it is known before a decision; the most first.

    For one that ``is_known`` by then anyway, that is what would be lost if it were never seen.
    """
    problem = _with_open(diagram, decision, given, likelihood)
    position = problem.order.index(decision)
    known = {name for earlier in problem.order[: position + 1] for name in problem.learns[earlier]}
    as_it_is = optimum(problem).expected_utility
    rows = {}
    for name in _unobserved(problem):
        if name in known:
            learns = {
                d: tuple(n for n in names if n != name) for d, names in problem.learns.items()
            }
            worth = as_it_is - optimum(replace(problem, learns=learns)).expected_utility
        elif problem.causes([name]).isdisjoint(problem.order[position:]):
            learns = {**problem.learns, decision: (*problem.learns[decision], name)}
            worth = optimum(replace(problem, learns=learns)).expected_utility - as_it_is
        else:  # it comes too late to be seen
            continue
        rows[name] = (worth if worth > 1e-10 * abs(as_it_is) else 0.0, name in known)
    table = pd.DataFrame(list(rows.values()), list(rows), ["worth", "is_known"])
    return table.sort_values("worth", ascending=False, kind="stable")


def tipping_points(
    diagram: Diagram, decision: str, given: Given = None, *, likelihood: Likelihoods = None
) -> pd.DataFrame:
    """Where the best option flips, for one who decides with only the evidence at hand.

    A row has a ``variable``, a ``state`` and its ``probability``. If that moved to ``flips_at``, the
    other states keeping their proportions, the best option would be ``to``. The nearest come first.
    """
    problem = _with_open(diagram, decision, given, likelihood)
    options = diagram.nodes[decision].variable.states
    best = int(utilities_of_options(problem, decision).argmax())
    beliefs = marginals(Solution(diagram, problem).network, given, likelihood=likelihood)
    rows = []
    for name in _unobserved(problem):
        if problem.follows_an_open_decision(name):
            continue
        chances = beliefs.array(name)
        states = diagram.nodes[name].variable.states
        for state in range(1 if len(states) == 2 else len(states)):
            dial = _Dial(problem, decision, best, name, state, chances[state])
            for point, option in filter(None, (dial.flip_toward(0), dial.flip_toward(1))):
                rows.append((name, states[state], chances[state], point, options[option]))
    rows.sort(key=lambda row: abs(row[3] - row[2]))
    return pd.DataFrame(rows, columns=["variable", "state", "probability", "flips_at", "to"])


class _Dial:
    """Turns one state's probability, by a likelihood that leaves all else given it as it is."""

    def __init__(
        self, problem: Problem, decision: str, best: int, name: str, state: int, now: float
    ) -> None:
        self._problem = problem
        self._decision = decision
        self._best = best
        self._name = name
        self._is_the_state = np.arange(problem.nodes[name].variable.size) == state
        self._now = now

    def flip_toward(self, end: int) -> tuple[float, int] | None:
        """The first probability at which another option leads, and that option."""
        if not 1e-12 < self._now < 1 - 1e-12:
            return None
        before = self._now
        for point in np.linspace(self._now, end, _STEPS + 1)[1:]:
            if self._lead(point) < 0:
                flip = brentq(self._lead, before, point, xtol=1e-9)
                just_past = flip + (point - flip) * 1e-3
                return flip, int(self._utilities(just_past).argmax())
            before = point
        return None

    def _lead(self, probability: float) -> float:
        utilities = self._utilities(probability)
        rivals = np.delete(utilities, self._best)
        return float(
            utilities[self._best] - rivals.max(initial=-np.inf) + 1e-12 * abs(utilities).max()
        )

    def _utilities(self, probability: float) -> Floats:
        weights = np.where(
            self._is_the_state, probability / self._now, (1 - probability) / (1 - self._now)
        )
        likelihoods = dict(self._problem.likelihoods)
        likelihoods[self._name] = likelihoods.get(self._name, 1) * weights
        return utilities_of_options(replace(self._problem, likelihoods=likelihoods), self._decision)


def _with_open(diagram: Diagram, decision: str, given: Given, likelihood: Likelihoods) -> Problem:
    problem = settled(diagram, given, likelihood)
    if decision not in problem.order:
        raise BayesLabError(f"{decision!r} is no decision. {suggestion(decision, problem.order)}")
    if decision not in problem.open_decisions:
        raise BayesLabError(
            f"{decision!r} is made already. Clear it, and any finding that follows it."
        )
    return problem


def _unobserved(problem: Problem) -> list[str]:
    chances = [name for name, node in problem.nodes.items() if node.kind == "chance"]
    return [name for name in chances if name not in problem.findings and name not in problem.order]
