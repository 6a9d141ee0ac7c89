"""The Explore page's Altair charts. Users' names and states appear in them only as data."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from bayeslab.analysis.comparison import Comparison
from bayeslab.analysis.weights import FindingWeight
from bayeslab.views.palette import ANSWERS, GRAPH, SERIES

Chart = alt.Chart | alt.LayerChart | alt.FacetChart

ANSWER_NAMES = {
    "exact": "Exact",
    "rejection": "Rejection",
    "likelihood_weighting": "Likelihood weighting",
    "gibbs": "Gibbs",
    "adaptive": "Adaptive",
    "naive_bayes": "Naive Bayes",
    "frequency": "In the table",
}
_LABEL_WIDTH = 84
_LEGEND: dict[str, Any] = {"orient": "top", "offset": 2, "columnPadding": 10, "labelLimit": 150}


class Bars(NamedTuple):
    """A Vega-Lite chart apart from its data, since Altair takes longer to build it than a click may."""

    data: pd.DataFrame
    spec: dict[str, Any]


def posterior_chart(comparison: Comparison, credible: Mapping[str, pd.DataFrame]) -> Bars:
    """A bar for each method. The exact one's whisker is its ``credible`` interval, if it has one."""
    rows = comparison.table.to_dict("records")
    for row in rows:
        target, method = row["target"], row["method"]
        if method == "exact" and target in credible:
            row["low"], row["high"] = credible[target].loc[row["state"]]
        answer = comparison.estimates.get((target, method))
        row["note"] = " (doubtful)" if answer and answer.warnings else ""
        if method == "frequency":
            row["note"] = f" of {comparison.matching_rows[target]:,}"
        row["series"] = ANSWER_NAMES[method]
    return _grouped_bars(rows, {row["series"]: ANSWERS[row["method"]] for row in rows})


def scenario_chart(posteriors: Mapping[str, Mapping[str, pd.Series]]) -> Bars:
    """A bar for each scenario, from each one's posteriors by target."""
    rows = [
        {"series": scenario, "target": target, "state": state, "probability": probability}
        for scenario, own in posteriors.items()
        for target, posterior in own.items()
        for state, probability in posterior.items()
    ]
    blanks = {"low": math.nan, "high": math.nan, "note": ""}
    colours = {name: SERIES[i % len(SERIES)] for i, name in enumerate(posteriors)}
    return _grouped_bars([row | blanks for row in rows], colours)


def convergence_chart(comparison: Comparison, target: str, state: str) -> Chart:
    """Each sampler's estimate and 95% band as its samples come in, around the exact line."""
    own = {
        method: answer for (name, method), answer in comparison.estimates.items() if name == target
    }
    exact = own.pop("exact", None)
    paths = pd.concat(answer.path.assign(sampler=ANSWER_NAMES[m]) for m, answer in own.items())
    colours = alt.Scale(domain=[ANSWER_NAMES[m] for m in own], range=[ANSWERS[m] for m in own])
    base = alt.Chart(paths[paths["state"] == state]).encode(
        x=alt.X("samples:Q", title="Samples")
        .scale(type="log", nice=False)
        .axis(tickCount=3, format="~s"),
        color=alt.Color("sampler:N", title=None, scale=colours).legend(
            columns=2, symbolOpacity=1, **_LEGEND
        ),
    )
    y = alt.Y("probability:Q", title=None).scale(zero=False).axis(format="%")
    layers = [
        base.mark_area(opacity=0.14).encode(y="low:Q", y2="high:Q"),
        base.mark_line().encode(y=y),
    ]
    if exact:
        line = alt.Chart(pd.DataFrame({"probability": [exact.posterior[state]]}))
        layers.append(line.mark_rule(color="currentColor", strokeDash=[5, 4]).encode(y=y))
    return alt.layer(*layers).properties(height=270)


def weights_chart(weights: Sequence[FindingWeight], labels: Mapping[str, str]) -> Chart:
    rows = [
        {"finding": labels[weight.name], "model": model, "weight": value}
        for weight in weights
        for model, value in (("Network", weight.network), ("Naive Bayes", weight.naive_bayes))
    ]
    colours = alt.Scale(
        domain=["Network", "Naive Bayes"], range=[ANSWERS["exact"], ANSWERS["naive_bayes"]]
    )
    return (
        alt.Chart(pd.DataFrame(rows), height=alt.Step(17))
        .mark_bar()
        .encode(
            x=alt.X("weight:Q", title="Weight: the change in log-odds").axis(tickCount=5),
            y=alt.Y("finding:N", title=None, sort=None).axis(labelLimit=170),
            yOffset=alt.YOffset("model:N", sort=None),
            color=alt.Color("model:N", title=None, scale=colours).legend(**_LEGEND),
            tooltip=["finding:N", "model:N", alt.Tooltip("weight:Q", format="+.2f")],
        )
    )


def information_chart(gains: pd.DataFrame) -> Chart:
    """A bar for each variable, in a part for each target, from ``information_gains``."""
    rows = [
        {"variable": variable, "target": target, "bits": bits}
        for variable, own in gains.iterrows()
        for target, bits in own.items()
    ]
    colours = alt.Scale(range=[GRAPH["target"], *SERIES])
    return (
        alt.Chart(pd.DataFrame(rows), height=alt.Step(28))
        .mark_bar()
        .encode(
            x=alt.X("bits:Q", title="Bits that it is expected to tell").axis(tickCount=5),
            y=alt.Y("variable:N", title=None, sort=None).axis(labelLimit=150),
            color=alt.Color("target:N", title=None, scale=colours, sort=None).legend(
                columns=2, **_LEGEND
            ),
            tooltip=["variable:N", "target:N", alt.Tooltip("bits:Q", format=".3f")],
        )
    )


def _grouped_bars(table: list[dict[str, Any]], colours: Mapping[str, str]) -> Bars:
    bars, total = _stacked(table)
    return Bars(bars, json.loads(_bars_spec(total, tuple(colours.items()))))


@lru_cache(maxsize=256)
def _bars_spec(total: int, series: tuple[tuple[str, str], ...]) -> str:
    colours = dict(series)
    x = alt.X("probability:Q", title=None).scale(domain=[0, 1]).axis(format="%", tickCount=4)
    pixels = alt.Scale(domain=[total, 0], nice=False)

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", axis=None, scale=pixels)

    def texts(field: str, **look: Any) -> alt.Chart:
        mark = alt.Chart().mark_text(color="currentColor", baseline="middle", **look)
        return mark.encode(y=y(f"{field}_y"), text=f"{field}:N").transform_filter(
            f"isValid(datum.{field}_y)"
        )

    colour = alt.Color("series:N", title=None).scale(
        domain=list(colours), range=list(colours.values())
    )
    tooltip = [
        "target:N",
        "state:N",
        "series:N",
        *(alt.Tooltip(f"{f}:Q", format=".2%") for f in ("probability", "low", "high")),
    ]
    chart = alt.layer(
        alt.Chart()
        .mark_bar()
        .encode(
            x=x,
            x2=alt.datum(0),
            y=y("top"),
            y2="bottom:Q",
            color=colour.legend(columns=2, **_LEGEND),
            tooltip=tooltip,
        ),
        alt.Chart()
        .mark_rule(color="currentColor", strokeWidth=1.5)
        .encode(x="low:Q", x2="high:Q", y=y("figure_y"))
        .transform_filter("isValid(datum.low)"),
        texts("figure", align="left", dx=4, fontSize=11).encode(x="reach:Q"),
        texts("state", align="right", x=-6, fontSize=13, limit=_LABEL_WIDTH - 6),
        texts("target", align="left", x=-_LABEL_WIDTH, fontSize=14, fontWeight=600, limit=280),
        data=alt.NamedData("bars"),
    ).properties(height=total + 40 + 17 * ((len(colours) + 1) // 2))
    spec = chart.to_dict()
    return json.dumps({"layer": spec["layer"], "height": spec["height"]})


def _stacked(table: list[dict[str, Any]], height: int = 400) -> tuple[pd.DataFrame, int]:
    """Give each bar its place in pixels. Short of room, a two-state target shows only its rarer one."""
    heading, gap, least = 18, 5, 12
    groups: dict[str, dict[str, list[dict[str, Any]]]] = {}
    for row in table:
        groups.setdefault(row["target"], {}).setdefault(row["state"], []).append(row)
    if len(table) * least > height - 80:
        for states in (states for states in groups.values() if len(states) == 2):
            del states[
                "no" if "no" in states else max(states, key=lambda s: states[s][0]["probability"])
            ]
    n_bars = sum(len(bars) for states in groups.values() for bars in states.values())
    spare = height - heading * len(groups) - gap * sum(map(len, groups.values()))
    thickness = min(18, max(least, spare // n_bars))
    rows, y = [], 0
    for states in groups.values():
        labels = {"target_y": y + heading / 2}
        y += heading
        for answers in states.values():
            labels["state_y"] = y + thickness * len(answers) / 2
            for answer in answers:
                place = {"top": y, "bottom": y + thickness - 1, "figure_y": y + thickness / 2}
                rows.append(
                    answer
                    | labels
                    | place
                    | {"figure": f"{answer['probability']:.1%}{answer['note']}"}
                )
                labels, y = {}, y + thickness
            y += gap
    return pd.DataFrame([row | {"reach": max(row["probability"], row["high"])} for row in rows]), y
