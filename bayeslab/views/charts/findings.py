"""The Findings page's chart."""

from typing import Any

import altair as alt
import pandas as pd

from bayeslab.views.charts.answers import Chart
from bayeslab.views.palette import GRAPH
from bayeslab.views.text.findings import role

_ROW_HEIGHT = 19
_LABEL_WIDTH = 290
_SERIES = {
    "In the rows, with a 95% interval": "circle",
    "With the other drivers held fixed": "diamond",
}


def drivers_chart(drivers: pd.DataFrame, overall: float) -> Chart:
    """Under each column's name, a line for each of its states."""
    headings = []
    placed = []
    line = 0.0
    for name, states in drivers.groupby("column", sort=False):
        headings.append({"line": line, "text": f"{name}  ·  {role(states)}"})
        placed.append(states.assign(line=[line + 1 + i for i in range(len(states))]))
        line += len(states) + 1.4
    rows = pd.concat(placed)
    rows["figure"] = [
        f"{rate:.1%} of {n:,}" for rate, n in zip(rows["rate"], rows["rows"], strict=True)
    ]
    rows.attrs = {}

    y = alt.Y("line:Q", axis=None).scale(domain=[line - 0.8, -0.7], nice=False)
    x = alt.X("rate:Q", title=None).axis(format="%", orient="top", tickCount=6)
    base = alt.Chart(rows).encode(y=y)
    looks: dict[str, Any] = {"domain": list(_SERIES), "range": [GRAPH["target"], GRAPH["tested"]]}
    points = rows.melt(["line", "column", "state"], ["rate", "adjusted"], "series", "share")
    points["series"] = points["series"].map(dict(zip(("rate", "adjusted"), _SERIES, strict=True)))
    text: dict[str, Any] = {"color": "currentColor", "baseline": "middle", "fontSize": 13}
    return alt.layer(
        alt.Chart(pd.DataFrame({"rate": [overall]}))
        .mark_rule(color="currentColor", opacity=0.4, strokeDash=[4, 4])
        .encode(x=x),
        base.mark_rule(color=GRAPH["target"], strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        alt.Chart(points)
        .mark_point(filled=True, size=70, opacity=0.9)
        .encode(
            x=alt.X("share:Q"),
            y=y,
            color=alt.Color("series:N", title=None)
            .scale(**looks)
            .legend(orient="top", labelLimit=260, columns=alt.ExprRef("width < 440 ? 1 : 2")),
            shape=alt.Shape("series:N", title=None).scale(
                domain=list(_SERIES), range=list(_SERIES.values())
            ),
            tooltip=["column:N", "state:N", "series:N", alt.Tooltip("share:Q", format=".1%")],
        ),
        base.mark_text(align="left", x=12 - _LABEL_WIDTH, limit=170, **text).encode(text="state:N"),
        base.mark_text(align="right", x=-10, **text).encode(text="figure:N"),
        alt.Chart(pd.DataFrame(headings))
        .mark_text(align="left", x=-_LABEL_WIDTH, fontWeight=600, limit=640, **text)
        .encode(y=y, text="text:N"),
    ).properties(height=round(_ROW_HEIGHT * line) + 70)
