"""The naive Bayes classifier."""

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.committee import Committee
from bayeslab.classifiers.inputs import Training
from bayeslab.classifiers.naive_networks import naive_from_data
from bayeslab.data.binning import Bins
from bayeslab.options import DEFAULT_BINS


class NaiveBayes(Classifier):
    """For each target, a network in which it is the only parent of every feature.

    ``alpha`` is added to every count, those of the class prior too.
    """

    def __init__(self, *, alpha: float = 1.0, bins: Bins = DEFAULT_BINS) -> None:
        self.alpha = alpha
        self.bins = bins

    def _learn(self, training: Training) -> list[Committee]:
        return [
            Committee((naive_from_data(training.data, target, training.features, self.alpha),))
            for target in training.targets
        ]
