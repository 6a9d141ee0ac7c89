"""Networks that answer for the same targets, and how their answers are combined."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from bayeslab.data.values import BLANK, Codes
from bayeslab.errors import warn
from bayeslab.inference.exact.rows import RowPosteriors, RowSolver
from bayeslab.inference.queries import estimates
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network
from bayeslab.model.variable import Variable

Columns = Callable[[Variable], Codes]

_FEW_COMBINATIONS = 64
_SAMPLES = 2000


class Answers(NamedTuple):
    """``best`` has a column for each target. It is ``unproven`` where a likelier state may exist."""

    marginals: list[Floats]
    best: Codes
    unproven: NDArray[np.bool_]


@dataclass(frozen=True)
class Committee:
    """It averages its networks' ``"posterior"``; or their ``"joint"``, in which case each counts
    for more in the rows that it finds likely.
    """

    networks: tuple[Network, ...]
    averages: Literal["posterior", "joint"] = "posterior"

    @property
    def targets(self) -> tuple[str, ...]:
        return self.networks[0].targets

    def answer(self, column: Columns, n_rows: int, jointly: bool) -> Answers:
        solvers = [RowSolver(network, self.targets, column, n_rows) for network in self.networks]
        found = [solver.posteriors() for solver in solvers]
        evidence = np.array([own.log_evidence for own in found])
        for network, own in zip(self.networks, found, strict=True):
            _fill_gaps(network, own, column)
        _tell_of_gaps(evidence)
        fits = np.nan_to_num(evidence, nan=0.0, neginf=-1e300) * (self.averages == "joint")
        weights = softmax(fits, axis=0)

        marginals = [
            np.einsum("nr,nrs->rs", weights, np.array(own))
            for own in zip(*(own.marginals for own in found), strict=True)
        ]
        best = np.column_stack([own.argmax(axis=1) for own in marginals]).astype(np.uint8)
        unproven = np.zeros(n_rows, bool)
        if jointly and len(self.targets) > 1 and len(found) == 1:
            best = found[0].best
        elif jointly and len(self.targets) > 1:
            # A state that holds over half of the probability is the best, whatever the others hold.
            doubt = sum((1 - own.max(axis=1) for own in marginals), np.zeros(n_rows))
            rows = np.flatnonzero((doubt > 0.5) & np.isfinite(evidence).all(axis=0))
            favourites = np.stack([*(own.best[rows] for own in found), best[rows]], axis=1)
            best[rows], unproven[rows] = self._vote(solvers, rows, weights[:, rows], favourites)
        return Answers(marginals, best, unproven)

    def _vote(
        self, solvers: list[RowSolver], rows: np.ndarray, weights: Floats, favourites: Codes
    ) -> tuple[Codes, NDArray[np.bool_]]:
        """The state that the average finds likeliest: of all, or if many, of the members' own best."""
        sizes = [self.networks[0].nodes[name].variable.size for name in self.targets]
        is_exhaustive = math.prod(sizes) <= _FEW_COMBINATIONS
        candidates = favourites
        if is_exhaustive:
            candidates = np.tile(np.array(list(np.ndindex(*sizes)), np.uint8), (len(rows), 1, 1))
        is_new = np.ones(candidates.shape[:2], bool)
        for i in range(1, 0 if is_exhaustive else candidates.shape[1]):
            is_new[:, i] = (candidates[:, :i] != candidates[:, [i]]).any(axis=2).all(axis=1)

        average, rival = np.zeros(is_new.shape), np.zeros(len(rows))
        for solver, weight in zip(solvers, weights, strict=True):
            chances = solver.chances(rows, candidates) * is_new
            average += weight[:, None] * chances
            # No state outside the candidates beats a member's own best, or has more than is left.
            rival += weight * np.minimum(chances.max(axis=1), 1 - chances.sum(axis=1))
        winners = candidates[np.arange(len(rows)), average.argmax(axis=1)]
        return winners, rival > average.max(axis=1) + 1e-9


def _fill_gaps(network: Network, found: RowPosteriors, column: Columns) -> None:
    """A row that is too large to solve is sampled. An impossible one gets the priors."""
    features = [
        node.variable for node in network.nodes.values() if node.name not in network.targets
    ]
    for row in np.flatnonzero(~np.isfinite(found.log_evidence)):
        is_large = np.isnan(found.log_evidence[row])
        codes = {feature: column(feature)[row] for feature in features if is_large}
        given = {f.name: f.states[code] for f, code in codes.items() if code != BLANK}
        method = "adaptive" if is_large else "exact"
        answers = estimates(network, network.targets, given, method=method, n_samples=_SAMPLES)
        for i, answer in enumerate(answers.values()):
            found.marginals[i][row] = answer.posterior
            found.best[row, i] = answer.posterior.argmax()


def _tell_of_gaps(evidence: Floats) -> None:
    if sampled := np.isnan(evidence).any(axis=0).sum():
        warn(
            f"{sampled:,} rows leave too much open for an exact answer. Their probabilities were "
            "sampled, and each target was given its own best state."
        )
    if impossible := np.isneginf(evidence).all(axis=0).sum():
        warn(f"{impossible:,} rows have probability zero in this model, and were given the priors.")
