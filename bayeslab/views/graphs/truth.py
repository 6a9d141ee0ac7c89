"""A search drawn against the truth."""

from bayeslab.model.graph import pair
from bayeslab.structure.diagnostics.truth import Judgement
from bayeslab.views.graphs.layout import arrange
from bayeslab.views.graphs.payload import Payload, pill_size, pyvis_graph
from bayeslab.views.text.edges import mistake_reason

_ROOM = (860.0, 500.0)


def truth_view(judgement: Judgement) -> Payload:
    """All that ``web/truth.js`` needs. An edge is drawn as the search found it, if it did."""
    search = judgement.search
    found = search.graph
    sizes = {name: pill_size(name) for name in sorted({*found.nodes, *judgement.truth.nodes})}
    nodes = {
        name: {"target": name in search.targets, "lost": name not in found.nodes} for name in sizes
    }
    edges = {
        (edge.a, edge.b): {
            "status": edge.status,
            "open": pair(edge.a, edge.b) in found.undirected,
            "reason": None if edge.status == "right" else mistake_reason(judgement, edge),
        }
        for edge in judgement.edges
    }
    return {
        "graph": pyvis_graph(sizes, arrange(sizes, edges, _ROOM), nodes, edges),
        "counts": dict(judgement.counts),
        "blanket_f1": judgement.blanket_f1 if search.targets else None,
    }
