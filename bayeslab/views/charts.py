"""The Explore page's Altair charts. Users' names and states appear in them only as data."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from bayeslab.evaluation.comparison import Comparison
from bayeslab.evaluation.weights import FindingWeight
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


def posterior_chart(comparison: Comparison, credible: Mapping[str, pd.DataFrame]) -> Chart:
    """A bar for each method. The exact one's whisker is its ``credible`` interval, if it has one."""
    table = comparison.table.copy()
    for target, interval in credible.items():
        exact = (table["target"] == target) & (table["method"] == "exact")
        table.loc[exact, ["low", "high"]] = interval.to_numpy()
    doubted = [key for key, answer in comparison.estimates.items() if answer.warnings]
    notes = dict.fromkeys(doubted, " (doubtful)") | {
        (target, "frequency"): f" of {rows:,}" for target, rows in comparison.matching_rows.items()
    }
    table["note"] = [
        notes.get(key, "") for key in zip(table["target"], table["method"], strict=True)
    ]
    colours = {ANSWER_NAMES[method]: ANSWERS[method] for method in table["method"].unique()}
    return _grouped_bars(table.assign(series=table["method"].map(ANSWER_NAMES)), colours)


def scenario_chart(posteriors: Mapping[str, Mapping[str, pd.Series]]) -> Chart:
    """A bar for each scenario, from each one's posteriors by target."""
    rows = [
        {"series": scenario, "target": target, "state": state, "probability": probability}
        for scenario, own in posteriors.items()
        for target, posterior in own.items()
        for state, probability in posterior.items()
    ]
    table = pd.DataFrame(rows).assign(low=float("nan"), high=float("nan"), note="")
    return _grouped_bars(
        table, {name: SERIES[i % len(SERIES)] for i, name in enumerate(posteriors)}
    )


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


def _grouped_bars(table: pd.DataFrame, colours: Mapping[str, str]) -> Chart:
    bars, total = _stacked(table)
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
    return alt.layer(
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
        data=bars,
    ).properties(height=total + 40 + 17 * ((len(colours) + 1) // 2))


def _stacked(table: pd.DataFrame, height: int = 400) -> tuple[pd.DataFrame, int]:
    """Give each bar its place in pixels. Short of room, a two-state target shows only its rarer one."""
    heading, gap, least = 18, 5, 12
    groups: dict[str, dict[str, list[dict[str, Any]]]] = {}
    for row in table.to_dict("records"):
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
    bars = pd.DataFrame(rows)
    return bars.assign(reach=bars[["probability", "high"]].max(axis=1)), y
