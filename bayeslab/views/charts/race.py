"""A race as a chart of each search's course, and a table of its costs."""

import altair as alt
import pandas as pd

from bayeslab.structure.diagnostics.race import Race
from bayeslab.structure.methods import METHODS
from bayeslab.views.palette import RUNNERS

_MAX_POINTS = 600


def course_chart(race: Race) -> alt.Chart:
    course = _thinned(race.course())
    colours = alt.Scale(
        domain=[METHODS[m].label for m in race.searches], range=[RUNNERS[m] for m in race.searches]
    )
    return (
        alt.Chart(
            course.assign(method=course["method"].map(lambda m: METHODS[m].label)), height=250
        )
        .mark_line(interpolate="step-after", strokeWidth=1.8)
        .encode(
            x=alt.X("tests:Q", title="Tests spent").scale(nice=False).axis(tickCount=8),
            y=alt.Y("edges:Q", title="Edges left").scale(type="sqrt"),
            color=alt.Color("method:N", title=None, scale=colours),
            tooltip=["method:N", "tests:Q", "edges:Q"],
        )
    )


def _thinned(course: pd.DataFrame) -> pd.DataFrame:
    """Every so many of each method's points, counted from the end so that its finish stays."""
    by_method = course.groupby("method")
    stride = by_method["tests"].transform("size") // _MAX_POINTS + 1
    return course[by_method.cumcount(ascending=False) % stride == 0]


def race_table(race: Race) -> pd.DataFrame:
    table = race.table()
    names = [
        METHODS[m].label + ("" if done else " (cut short)") for m, done in table["complete"].items()
    ]
    return pd.DataFrame(
        {
            "Search": names,
            "Tests": table["tests"],
            "Cost": table["cost"],
            "Floor": table["floor"],
            "Cost / PC": table["cost"] / max(1, table["cost"].iloc[0]),
            "Time, ms": (1000 * table["seconds"]).round(1),
        }
    )
