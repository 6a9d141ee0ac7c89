"""A race as pictures: the searches side by side, and their courses in one chart."""

import altair as alt
import pandas as pd

from bayeslab.evaluation.race import Race
from bayeslab.structure.search import METHODS
from bayeslab.views.frames import frames
from bayeslab.views.graphs import Payload
from bayeslab.views.palette import RUNNERS
from bayeslab.views.replay import search_graph

_ROOM = (360.0, 420.0)
_MAX_POINTS = 600


def race_view(race: Race) -> Payload:
    """All that ``web/race.js`` needs. Every runner has its nodes in the same places."""
    searches = list(race.searches.values())
    graph = search_graph(searches[0], [search.graph for search in searches], _ROOM, most_named=0)
    drawn = [node["name"] for node in graph["nodes"]]
    runners = [
        {
            "title": METHODS[method],
            "colour": RUNNERS[method],
            "stays": [name in search.graph.nodes for name in drawn],
            **frames(search, drawn, every_test=False),
        }
        for method, search in race.searches.items()
    ]
    return {"graph": graph, "runners": runners}


def course_chart(race: Race) -> alt.Chart:
    course = race.course()
    stride = course.groupby("method")["tests"].transform("size") // _MAX_POINTS + 1
    course = course[course.groupby("method").cumcount(ascending=False) % stride == 0]
    colours = alt.Scale(
        domain=[METHODS[m] for m in race.searches], range=[RUNNERS[m] for m in race.searches]
    )
    return (
        alt.Chart(course.assign(method=course["method"].map(METHODS)), height=250)
        .mark_line(interpolate="step-after", strokeWidth=1.8)
        .encode(
            x=alt.X("tests:Q", title="Tests spent").scale(nice=False).axis(tickCount=8),
            y=alt.Y("edges:Q", title="Edges left").scale(type="sqrt"),
            color=alt.Color("method:N", title=None, scale=colours),
            tooltip=["method:N", "tests:Q", "edges:Q"],
        )
    )


def race_table(race: Race) -> pd.DataFrame:
    table = race.table()
    names = [METHODS[m] + " (cut short)" * (not done) for m, done in table["complete"].items()]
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
