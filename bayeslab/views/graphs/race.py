"""A race as a picture: the searches side by side."""

from collections.abc import Iterator
from itertools import combinations

from bayeslab.structure.diagnostics.race import Race
from bayeslab.structure.methods import METHODS
from bayeslab.views.graphs.frames import frames
from bayeslab.views.graphs.payload import Payload
from bayeslab.views.graphs.replay import search_graph
from bayeslab.views.palette import RUNNERS
from bayeslab.views.text.partings import why_chosen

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
            "ending": "stopped"
            if search.was_stopped
            else "done"
            if search.complete
            else "cut short",
            "stays": [name in search.graph.nodes for name in drawn],
            **frames(search, drawn, every_test=False),
        }
        for method, search in race.searches.items()
    ]
    return {"graph": graph, "runners": runners, "partings": list(_partings(race, drawn))}


def _partings(race: Race, drawn: list[str]) -> Iterator[Payload]:
    """For each two runners. PC, which is not local, comes last."""
    methods = list(race.searches)
    ids = {name: i for i, name in enumerate(drawn)}
    for two in combinations(sorted(methods, key=lambda method: method == "pc"), 2):
        title = " and ".join(METHODS[method].label for method in two)
        found = race.parting(*two)
        if found is None:
            yield {"title": f"{title}: never", "position": None, "choices": []}
            continue
        choices = [
            {
                "lane": methods.index(method),
                "tested": [ids[name] for name in choice.test[:2] if name in ids],
                "given": [ids[name] for name in choice.test.given if name in ids],
                "why": why_chosen(method, choice),
            }
            for method, choice in zip(two, found.choices, strict=True)
        ]
        yield {
            "title": f"{title}: at test {found.n_shared + 1:,}",
            "position": found.n_shared,
            "choices": choices,
        }
