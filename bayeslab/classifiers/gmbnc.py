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
from bayeslab.options import (
    DEFAULT_ALPHA,
    DEFAULT_DECISION,
    DEFAULT_DETAIL,
    DEFAULT_METHOD,
    DEFAULT_MISSING,
    DEFAULT_SEED,
    Decision,
    Detail,
    Method,
    Missing,
)
from bayeslab.progress import report


class GMBNC(Classifier):
    """The general multi-dimensional Bayesian network classifier: one network, over what matters.

    Parameters
    ----------
    method, refine, detail, alpha, keep, required, forbidden, tiers, bins, missing, seed
        As in ``learn_network``.
    random_state : int, optional
        scikit-learn's name for the seed. If it is given, it is used.
    max_order
        The largest conditioning set. ``"auto"`` is 2 when a score has the last word, since the
        tests then only shortlist, and no cap otherwise.
    decision
        ``"joint"`` predicts the targets' most probable combination, and ``"marginal"`` each one's
        most probable state.

    Attributes
    ----------
    network_ : Network
        The network that was learned.
    features_ : list of str
        The columns that it kept.
    classes_, targets_
        The labels, and the names of the targets.

    Raises
    ------
    BayesLabError
        From ``fit``, if a parameter is out of range or the table cannot be used.

    Examples
    --------
    >>> import bayeslab as bl
    >>> table = bl.load_sample("penguins").table()
    >>> X, y = table.drop(columns=["species", "sex"]), table[["species", "sex"]]
    >>> bl.GMBNC().fit(X, y).predict(X.head(1)).tolist()
    [['Adelie', 'male']]
    """

    detail: Detail = "outline"  # of one that was pickled before there was a choice

    def __init__(
        self,
        *,
        method: Method = DEFAULT_METHOD,
        refine: bool = True,
        detail: Detail = DEFAULT_DETAIL,
        alpha: float = DEFAULT_ALPHA,
        max_order: int | Literal["auto"] | None = "auto",
        keep: Sequence[str] = (),
        required: Sequence[Arc] = (),
        forbidden: Sequence[Arc] = (),
        tiers: Sequence[Sequence[str]] = (),
        decision: Decision = DEFAULT_DECISION,
        bins: Bins = "mdl",
        missing: Missing = DEFAULT_MISSING,
        seed: int = DEFAULT_SEED,
        random_state: int | None = None,
    ) -> None:
        self.method = method
        self.refine = refine
        self.detail = detail
        self.alpha = alpha
        self.max_order = max_order
        self.keep = keep
        self.required = required
        self.forbidden = forbidden
        self.tiers = tiers
        self.decision = decision
        self.bins = bins
        self.missing = missing
        self.seed = seed
        self.random_state = random_state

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
        del options["decision"], options["bins"], options["missing"], options["random_state"]
        options["seed"] = self._seed
        if self.max_order == "auto":
            options["max_order"] = 2 if self.refine else None
        network = learn_network(training.data, training.targets, on_progress=report, **options)
        return [Committee((network,))]
