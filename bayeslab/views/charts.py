"""Altair charts. Users' names and states appear in them only as data."""

from typing import Any

import altair as alt
import pandas as pd

from bayeslab.views.palette import ANSWERS

ANSWER_NAMES = {
    "exact": "Exact",
    "likelihood_weighting": "Sampled",
    "naive_bayes": "Naive Bayes",
}
_LABEL_WIDTH = 84


def posterior_chart(comparison: pd.DataFrame, height: int = 500) -> alt.LayerChart | alt.FacetChart:
    """A group of bars for each state of each target, from the table of ``compare_posteriors``."""
    bars, total = _stacked(comparison, height)
    methods = list(comparison["method"].unique())
    x = alt.X("probability:Q", title=None).scale(domain=[0, 1]).axis(format="%", tickCount=4)
    pixels = alt.Scale(domain=[total, 0], nice=False)

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", axis=None, scale=pixels)

    base = alt.Chart().encode(y=y("middle"))
    colour = (
        alt.Color("answer:N", title=None)
        .scale(domain=[ANSWER_NAMES[m] for m in methods], range=[ANSWERS[m] for m in methods])
        .legend(orient="top", offset=2, columnPadding=10, columns=3)
    )
    tooltip = ["target:N", "state:N", "answer:N", alt.Tooltip("probability:Q", format=".2%")]
    text: dict[str, Any] = {"color": "currentColor", "baseline": "middle"}
    return alt.layer(
        base.mark_bar().encode(
            x=x, x2=alt.datum(0), y=y("top"), y2="bottom:Q", color=colour, tooltip=tooltip
        ),
        base.mark_rule(color="currentColor", strokeWidth=1.5)
        .encode(x="low:Q", x2="high:Q")
        .transform_filter("isValid(datum.low)"),
        base.mark_text(align="left", dx=4, fontSize=11, **text).encode(
            x="reach:Q", text=alt.Text("probability:Q", format=".1%")
        ),
        base.mark_text(align="right", x=-6, fontSize=13, limit=_LABEL_WIDTH - 6, **text)
        .encode(y=y("state_y"), text="state:N")
        .transform_filter("isValid(datum.state_y)"),
        base.mark_text(
            align="left", x=-_LABEL_WIDTH, fontSize=14, fontWeight=600, limit=280, **text
        )
        .encode(y=y("target_y"), text="target:N")
        .transform_filter("isValid(datum.target_y)"),
        data=bars,
    ).properties(height=total + 60)


def _stacked(comparison: pd.DataFrame, height: int) -> tuple[pd.DataFrame, int]:
    """Give each bar its place in pixels, as thick as the height allows."""
    heading, gap = 17, 4
    groups: dict[str, dict[str, list[dict[str, object]]]] = {}
    for row in comparison.to_dict("records"):
        groups.setdefault(row["target"], {}).setdefault(row["state"], []).append(row)
    n_states = sum(map(len, groups.values()))
    spare = height - heading * len(groups) - gap * n_states
    thickness = min(18, max(12, spare // len(comparison)))
    rows, y = [], 0
    for states in groups.values():
        labels = {"target_y": y + heading / 2}
        y += heading
        for answers in states.values():
            labels["state_y"] = y + thickness * len(answers) / 2
            for answer in answers:
                rows.append(answer | labels | {"top": y, "bottom": y + thickness - 1})
                labels, y = {}, y + thickness
            y += gap
    bars = pd.DataFrame(rows)
    bars["middle"] = (bars["top"] + bars["bottom"]) / 2
    bars["reach"] = bars[["probability", "high"]].max(axis=1)
    bars["answer"] = bars["method"].map(ANSWER_NAMES)
    return bars, y
