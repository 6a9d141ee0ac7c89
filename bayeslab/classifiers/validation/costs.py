"""When to act on a probability, given what each kind of error costs."""

import math
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayeslab.errors import BayesLabError
from bayeslab.model.factor import Floats


class Costed(NamedTuple):
    cost: float
    default_cost: float
    threshold: float
    acted_on: int
    misses: int
    false_alarms: int


def threshold_for(miss: float, false_alarm: float) -> float:
    """Act where a miss is expected to cost more than a false alarm: p × miss > (1 − p) × false alarm.

    >>> threshold_for(miss=4, false_alarm=1)
    0.2
    """
    for name, cost in (("miss", miss), ("false alarm", false_alarm)):
        if not (isinstance(cost, Real) and 0 < float(cost) < math.inf):
            raise BayesLabError(f"The cost of a {name} is {cost!r}. Give a number above 0.")
    return false_alarm / (miss + false_alarm)


def costed(
    is_true: NDArray[np.bool_],
    chances: Floats,
    is_predicted: NDArray[np.bool_],
    miss: float,
    false_alarm: float,
) -> Costed:
    def errors(acts: NDArray[np.bool_]) -> tuple[int, int]:
        return int((is_true & ~acts).sum()), int((~is_true & acts).sum())

    threshold = threshold_for(miss, false_alarm)
    acts = chances > threshold
    cost, default_cost = np.array([errors(acts), errors(is_predicted)]) @ [miss, false_alarm]
    return Costed(float(cost), float(default_cost), threshold, int(acts.sum()), *errors(acts))
