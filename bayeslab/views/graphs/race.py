"""A race as a picture: the searches side by side."""

from bayeslab.structure.diagnostics.race import Race
from bayeslab.structure.methods import METHODS
from bayeslab.views.graphs.frames import frames
from bayeslab.views.graphs.payload import Payload
from bayeslab.views.graphs.replay import search_graph
from bayeslab.views.palette import RUNNERS

_ROOM = (360.0, 420.0)


def race_view(race: Race) -> Payload:
    """All that ``web/race.js`` needs. Every runner has its nodes in the same places."""
    searches = list(race.searches.values())
    graph = search_graph(searches[0], [search.graph for search in searches], _ROOM, most_named=0)
    drawn = [node["name"] for node in graph["nodes"]]
    runners = [
        {
            "title": METHODS[method].label,
            "colour": RUNNERS[method],
            "stays": [name in search.graph.nodes for name in drawn],
            **frames(search, drawn, every_test=False),
        }
        for method, search in race.searches.items()
    ]
    return {"graph": graph, "runners": runners}
