"""The general multi-dimensional classifier: the network over the targets and their blanket."""

from collections.abc import Sequence
from typing import Literal

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.committee import Committee
from bayeslab.classifiers.inputs import Training
from bayeslab.data.binning import Bins
from bayeslab.errors import BayesLabError
from bayeslab.learning import learn_network
from bayeslab.model.graph import Arc
from bayeslab.model.network import Network


class GMBNC(Classifier):
    """One readable network, in ``network_``, over the few ``features_`` that the search kept.

    The options are those of ``learn_network``. ``decision="marginal"`` predicts each target's own
    best state in place of the most probable combination. ``max_order="auto"`` is 2 when a score has
    the last word, since the tests then only shortlist, and no cap otherwise.
    """

    def __init__(
        self,
        *,
        method: str = "las",
        refine: bool = True,
        alpha: float = 0.01,
        max_order: int | Literal["auto"] | None = "auto",
        keep: Sequence[str] = (),
        required: Sequence[Arc] = (),
        forbidden: Sequence[Arc] = (),
        tiers: Sequence[Sequence[str]] = (),
        decision: str = "joint",
        bins: Bins = "mdl",
        seed: int = 0,
    ) -> None:
        self.method = method
        self.refine = refine
        self.alpha = alpha
        self.max_order = max_order
        self.keep = keep
        self.required = required
        self.forbidden = forbidden
        self.tiers = tiers
        self.decision = decision
        self.bins = bins
        self.seed = seed

    @property
    def network_(self) -> Network:
        return self.networks_[0]

    def _learn(self, training: Training) -> list[Committee]:
        if not training.features:
            raise BayesLabError(
                f"No column of X varies over its {training.data.n_rows} sample(s), so there is "
                "nothing to search. Give more rows or other columns."
            )
        options = self.get_params()
        del options["decision"], options["bins"]
        if self.max_order == "auto":
            options["max_order"] = 2 if self.refine else None
        return [Committee((learn_network(training.data, training.targets, **options),))]
