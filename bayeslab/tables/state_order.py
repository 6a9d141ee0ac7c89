"""The order in which a person would list a column's states."""

import re
from collections.abc import Collection

# Each scale runs from least to most; words joined by a bar are equal.
_SCALES = [
    "none, very low, low, medium|mid|moderate|normal|average, high, very high",
    "very poor|very bad, poor|bad, fair|average, good, very good, excellent",
    "never, rarely|seldom, occasionally|sometimes, often|frequently, usually, always",
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "tiny, small, medium, large, huge",
    "none, mild, moderate, severe",
    "cold, cool, mild, warm, hot",
    "no, borderline|maybe, yes",
    "not at all, several days, most days|more than half the days, nearly every day",
    "extremely liberal|very liberal, liberal, slightly liberal, moderate, slightly conservative, "
    "conservative, extremely conservative|very conservative",
    "never, former, current",
]


def _ranks(scale: str) -> dict[str, int]:
    steps = scale.split(", ")
    return {word: rank for rank, step in enumerate(steps) for word in step.split("|")}


_RANKS = [_ranks(scale) for scale in _SCALES]


def in_natural_order(states: Collection[str]) -> list[str]:
    """Words of a known scale in its order; anything else by alphabet, with numbers by size.

    >>> in_natural_order({"high", "low", "mid"}), in_natural_order({"g10", "g2"})
    (['low', 'mid', 'high'], ['g2', 'g10'])
    """
    ordered = sorted(states, key=_natural_key)
    for ranks in _RANKS:
        if all(state.lower() in ranks for state in states):
            return sorted(ordered, key=lambda state: ranks[state.lower()])
    return ordered


def is_a_scale(states: Collection[str]) -> bool:
    """Whether these words are steps of a known scale, in its order."""
    on_scale = any(all(state.lower() in ranks for state in states) for ranks in _RANKS)
    return on_scale and list(states) == in_natural_order(states)


def _natural_key(state: str) -> tuple[list[str], str]:
    parts = re.split(r"([0-9]+)", state.casefold())
    # Every second part is a number. Padded with zeros, numbers sort by size.
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return parts, state
