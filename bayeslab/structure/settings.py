"""All that is chosen for a search, checked once and kept with its result."""

from dataclasses import dataclass
from numbers import Real
from typing import get_args

from bayeslab.errors import BayesLabError, choose, whole_number
from bayeslab.options import (
    DEFAULT_ALPHA,
    DEFAULT_MAX_TESTS,
    DEFAULT_MAX_TESTS_PER_NODE,
    DEFAULT_METHOD,
    DEFAULT_SCORE,
    DEFAULT_SEED,
    Detail,
    Method,
    ScoreName,
)


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
    """The arguments of ``learn_structure`` that go by the same names."""

    method: Method = DEFAULT_METHOD
    alpha: float = DEFAULT_ALPHA
    seed: int = DEFAULT_SEED
    confirm: bool = False
    refine: bool = False
    detail: Detail = "outline"
    score: ScoreName = DEFAULT_SCORE
    max_order: int | None = None
    max_tests: int | None = DEFAULT_MAX_TESTS
    max_tests_per_node: int | None = DEFAULT_MAX_TESTS_PER_NODE
    direction_resamples: int = 8  # no argument: the bootstrap needs none within its own

    def __post_init__(self) -> None:
        if not (isinstance(self.alpha, Real) and 0 < float(self.alpha) < 1):
            raise BayesLabError(
                f"alpha is {self.alpha!r}. Give a number between 0 and 1, such as 0.01."
            )
        choose("level of detail called", self.detail, dict.fromkeys(get_args(Detail)))
        # A NumPy integer is no seed to the random module.
        object.__setattr__(self, "seed", whole_number("seed", self.seed, least=0))
        for cap in ("max_order", "max_tests", "max_tests_per_node"):
            if getattr(self, cap) is not None:
                whole_number(cap, getattr(self, cap), least=0)
