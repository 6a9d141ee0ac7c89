"""Findings in sentences that a manager can read. They say "goes with", and not "causes"."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from bayeslab.analysis.amounts import Amount
from bayeslab.analysis.findings.drivers import IN_ITSELF, THROUGH_OTHERS
from bayeslab.analysis.findings.effects import Effect

_FEWEST_ROWS_TO_QUOTE = 20


def summary(drivers: pd.DataFrame, groups: pd.DataFrame) -> list[str]:
    """From the results of ``drivers`` and ``groups`` for one outcome."""
    about = drivers.attrs
    sentences = [
        f"{about['target']} is {about['state']} in {about['rate']:.1%} of the {about['rows']:,} rows."
    ]
    main = columns_that_matter(drivers, IN_ITSELF)
    about_blanks = [
        f"A blank in {name} tells something too: the rate is {rate:.1%} in those {n_rows:,} rows."
        for name, n_rows, rate in about["telling_blanks"][:2]
    ]
    if not main and groups.empty and not about_blanks:
        return [*sentences, "Nothing was found: no column goes with it more than chance would."]
    if main:
        sentences.append(f"It goes most with {main[0]}: {_contrast(drivers, main[0])}.")
    elif not groups.empty:
        sentences.append("No column goes with it on its own, but some do together.")
    if more := _the_rest(main[1:], columns_that_matter(drivers, THROUGH_OTHERS)):
        sentences.append(more)
    if not groups.empty:
        top = groups.iloc[0]
        sentences.append(
            f"Among groups it is {top['kind']}, at {top['rate']:.0%}, where {group_name(top['findings'])} "
            f"({top['rows']:,} rows; the rate is from the {top['checked_rows']:,} held out)."
        )
    return [*sentences, *about_blanks]


def columns_that_matter(drivers: pd.DataFrame, how: str) -> list[str]:
    return drivers.loc[drivers["matters"] == how, "column"].unique().tolist()


def role(states: pd.DataFrame) -> str:
    """Of one column, from its rows of ``drivers``."""
    first = states.iloc[0]
    if first["matters"] == THROUGH_OTHERS:
        return f"only through {first['through']}"
    return "matters in itself" if first["matters"] == IN_ITSELF else "no clear link"


def group_name(findings: Mapping[str, str]) -> str:
    return _joined([f"{name} is {state}" for name, state in findings.items()])


def effect_in_words(effect: Effect) -> list[str]:
    """The adjusted difference, and then the crude one if that is another."""
    outcome = f"the mean of {effect.outcome}"
    if effect.state is not None:
        outcome = f"the share with {effect.outcome} = {effect.state}"
    change = f"{effect.cause} from {effect.control} to {effect.treated}"
    size = _difference(effect, effect.difference, effect.interval)
    doubt = " That could be chance." if effect.interval[0] <= 0 <= effect.interval[1] else ""
    if not effect.adjusted_for:
        return [
            f"With nothing held fixed, a change of {change} goes with a change in {outcome} of {size}.{doubt}"
        ]
    return [
        f"Changing {change} would move {outcome} by {size}, with {_joined(effect.adjusted_for)} held "
        f"fixed.{doubt}",
        f"The crude difference is {_difference(effect, effect.crude, effect.crude_interval)}, between "
        f"{effect.n_treated:,} and {effect.n_control:,} rows.",
    ]


def amount_in_words(amount: Amount) -> str:
    decimals = _decimals(amount.sd)
    return (
        f"Expected {amount.variable}: {amount.mean:,.{decimals}f}, with single cases spread by "
        f"±{amount.sd:,.{decimals}f}."
    )


def _contrast(drivers: pd.DataFrame, name: str) -> str:
    states = drivers[drivers["column"] == name]
    common = states[states["rows"] >= _FEWEST_ROWS_TO_QUOTE]
    ranked = (common if len(common) > 1 else states).sort_values("rate")
    low, high = ranked.iloc[0], ranked.iloc[-1]
    return (
        f"{high['rate']:.1%} where that is {high['state']}, "
        f"against {low['rate']:.1%} where it is {low['state']}"
    )


def _the_rest(direct: Sequence[str], indirect: Sequence[str]) -> str:
    parts = []
    if direct:
        verb = "matters" if len(direct) == 1 else "matter"
        parts.append(f"With the others held fixed, {_joined(direct, most=3)} {verb} too.")
    if indirect:
        verb = "goes" if len(indirect) == 1 else "go"
        parts.append(f"{_joined(indirect, most=2)} {verb} with it only through other columns.")
    return " ".join(parts)


def _difference(effect: Effect, value: float, interval: tuple[float, float]) -> str:
    scale, unit = (1, "") if effect.state is None else (100, " points")
    low, high = (scale * end for end in interval)
    style = f"+,.{_decimals(high - low) if effect.state is None else 1}f"
    return f"{scale * value:{style}}{unit} (95% interval {low:{style}} to {high:{style}})"


def _decimals(spread: float) -> int:
    """Enough to show the spread in three digits."""
    return max(0, 2 - math.floor(math.log10(spread))) if spread > 1e-12 else 2


def _joined(parts: Sequence[str], most: int = 12) -> str:
    if len(parts) > most + 1:
        parts = [*parts[:most], f"{len(parts) - most:,} more"]
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
