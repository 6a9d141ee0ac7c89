"""Many networks in place of the best one, after the Bayes optimal classifier.

That classifier weighs every hypothesis by its posterior. This one draws a few dozen good, varied
networks and weighs them equally: weights by posterior would give all the say to one.
"""

import numpy as np
from joblib import Parallel, delayed

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.committee import Committee
from bayeslab.classifiers.growing import Growth
from bayeslab.classifiers.inputs import Training
from bayeslab.data.binning import Binning, Bins, binned, cuts_at, mdl_cuts
from bayeslab.data.dataset import Dataset
from bayeslab.data.values import Codes, encode
from bayeslab.errors import whole_number
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network
from bayeslab.model.variable import Variable
from bayeslab.options import DEFAULT_BINS
from bayeslab.structure.kernels.statistics import N_LOG_N, g_squared
from bayeslab.structure.score.rules import BDeu
from bayeslab.structure.score.scores import members

Coded = tuple[Variable, Codes]

# Averaging cancels the members' noise, so each may be bolder than a lone network.
_SCORE = BDeu(prior_size=5.0, is_sparse=False)
_STRENGTH = 0.5
_FEATURES = (16, 64)  # a member has a third of the features, within these bounds
_SUPERVISED_CUTTINGS, _RANDOM_CUTTINGS = 4, 2
_ROWS_FOR_CUTS = 20_000


class AveragedBNC(Classifier):
    """The mean posterior of ``n_networks`` MBCs, each with its own order, features and cut points.

    A column that ``bins`` names keeps its bins in all of them. ``n_jobs`` is joblib's.
    """

    def __init__(
        self,
        *,
        n_networks: int = 30,
        decision: str = "joint",
        bins: Bins = DEFAULT_BINS,
        seed: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_networks = n_networks
        self.decision = decision
        self.bins = bins
        self.seed = seed
        self.n_jobs = n_jobs

    def _learn(self, training: Training) -> list[Committee]:
        data, features = training.data, training.features
        random = np.random.default_rng(whole_number("seed", self.seed, least=0))
        worth, size = _worth(training), int(np.clip(len(features) // 3, *_FEATURES))
        cuttings: dict[str, list[Coded]] = {}

        def draw(name: str) -> Coded:
            if name not in cuttings:
                is_free = data.variables[name].cuts and name not in Binning.of(self.bins).columns
                others = _cuttings(training, name, random) if is_free else []
                cuttings[name] = others or [(data.variables[name], data.column(name))]
            return cuttings[name][random.integers(len(cuttings[name]))]

        def columns() -> list[Coded]:
            """The targets, then features drawn in proportion to their worth, both shuffled."""
            chosen = np.argsort(random.exponential(size=len(worth)) / worth)[:size]
            targets = random.permutation(sorted(training.targets)).tolist()
            return [
                *((data.variables[name], data.column(name)) for name in targets),
                *(draw(features[i]) for i in random.permutation(chosen)),
            ]

        plans = [columns() for _ in range(whole_number("n_networks", self.n_networks, least=1))]
        work = (delayed(_member)(own, training.targets, seed) for seed, own in enumerate(plans))
        return [Committee(tuple(Parallel(self.n_jobs or None)(work)))]


def _member(columns: list[Coded], targets: tuple[str, ...], seed: int) -> Network:
    """Parents come from earlier in the order: first the targets that help, then features."""
    data = Dataset([variable for variable, _ in columns], np.array([codes for _, codes in columns]))
    growth = Growth(data, targets, _SCORE, seed)
    growth.add_arcs(range(len(columns)), lambda child: (1 << child) - 1 & growth.targets)
    growth.add_arcs(members(growth.features), lambda child: (1 << child) - 1)
    return growth.network(_STRENGTH)


def _worth(training: Training) -> Floats:
    """How far each feature's strongest G-squared with a target exceeds what chance would give."""
    tests = np.array(
        [
            g_squared(training.data.crosstabs(target, training.features, []), N_LOG_N)
            for target in training.targets
        ]
    )
    return (tests[..., 0] - tests[..., 1]).max(axis=0).clip(1)


def _cuttings(training: Training, name: str, random: np.random.Generator) -> list[Coded]:
    """Supervised cuts on resampled rows, and cuts near the quantiles, for members to choose from."""
    column = training.table[name]
    values = column.to_numpy(float, na_value=np.nan)
    classes = [training.data.column(target).view(np.int8) for target in training.targets]
    found = []
    for i in range(_SUPERVISED_CUTTINGS + _RANDOM_CUTTINGS):
        rows = random.integers(len(values), size=min(len(values), _ROWS_FOR_CUTS))
        cuts = mdl_cuts(values[rows], [c[rows] for c in classes]) if i >= _RANDOM_CUTTINGS else ()
        bins = random.integers(3, 7)
        quantiles = (np.arange(1, bins) + random.uniform(-0.5, 0.5, bins - 1)) / bins
        variable = binned(name, cuts or cuts_at(values, quantiles) or [0.0])
        found.append((variable, encode(variable, column)))
    return found
