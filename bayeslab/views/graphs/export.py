"""A search as files to take away: a replay that plays offline, and a picture of its graph."""

import json
from typing import Literal

import pygraphviz

from bayeslab.errors import TooLargeError, choose
from bayeslab.model.graph import pair
from bayeslab.structure.methods import METHODS
from bayeslab.structure.result import SearchResult
from bayeslab.views.graphs.layout import GRAPHVIZ
from bayeslab.views.graphs.replay import replay_view
from bayeslab.views.graphs.thinning import drawn_graph
from bayeslab.views.palette import GRAPH
from bayeslab.views.web import assets

_MOST_EDGES = 3000  # more would take Graphviz hours
_MOST_INCHES = 30  # which bounds the pixels of a PNG
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>
body {{ margin: 16px; --reserved: 32px; }}
{style}
</style>
<body>
<script>{script}</script>
<script>bayeslab.mount(document.body, {data});</script>
</html>
"""


def replay_html(search: SearchResult) -> str:
    """One page that plays the search with no server and no network. It holds no rows of the table."""
    data = json.dumps({"view": "player", "id": "replay", "offline": True, **replay_view(search)})
    return _PAGE.format(
        title=f"{METHODS[search.method].label} search, replayed by bayeslab",
        style=assets.style(),
        script=assets.script(),
        data=data.replace("<", "\\u003c"),  # so that no name can end the script
    )


def graph_picture(search: SearchResult, format: Literal["svg", "png"] = "svg") -> bytes:
    """The graph that the replay ends on, in layers. Edges without an arrow are open; dotted ones unconfirmed."""
    dots_per_inch = choose("picture format", format, {"svg": 72, "png": 144})
    graph = drawn_graph(search)
    if (n_edges := len(graph.skeleton)) > _MOST_EDGES:
        raise TooLargeError(
            f"A picture can hold {_MOST_EDGES:,} edges, and this graph has {n_edges:,}. Give the "
            "search targets, or let it run to the end.",
            n_edges,
        )
    ids = {name: i for i, name in enumerate(graph.nodes)}
    with GRAPHVIZ:
        picture = pygraphviz.AGraph(directed=True, dpi=dots_per_inch, pad=0.2, size=_MOST_INCHES)
        picture.node_attr.update(
            shape="box", style="rounded,filled", fontname="Helvetica", height=0.4
        )
        picture.node_attr.update(fillcolor="#F1F4F8", color=GRAPH["belief"], fontcolor="#1F2733")
        for name, i in ids.items():
            look = (
                {"fillcolor": GRAPH["target"], "fontcolor": "white"}
                if name in search.targets
                else {}
            )
            picture.add_node(i, label=_literal(name), **look)
        for a, b in sorted([*graph.arcs, *(tuple(sorted(edge)) for edge in graph.undirected)]):
            picture.add_edge(
                ids[a],
                ids[b],
                dir="forward" if (a, b) in graph.arcs else "none",
                style="dotted" if pair(a, b) in search.unconfirmed else "solid",
            )
        content = picture.draw(format=format, prog="dot")
        picture.close()
    return content


def _literal(name: str) -> str:
    """Graphviz reads backslashes and entities in a label, and one in angle brackets as markup."""
    printable = "".join(c if c.isprintable() else " " for c in name)
    return f" {printable} ".replace("\\", "\\\\").replace("&", "&amp;")
