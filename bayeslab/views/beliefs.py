"""A network drawn with a belief bar for each state."""

from bayeslab.model.network import Network
from bayeslab.model.variable import Variable
from bayeslab.views.graphs import Payload, pyvis_graph
from bayeslab.views.layout import Point, arrange, text_width

_ROOM = (880.0, 560.0)
_HEAD, _ROW = 22, 17  # as in web/beliefs.css


def belief_graph(network: Network) -> Payload:
    """The part of the picture that evidence does not change."""
    sizes = {name: _box_size(node.variable) for name, node in network.nodes.items()}
    nodes = {
        name: {"states": list(states), "target": name in network.targets}
        for name, states in network.states.items()
    }
    chosen = network.chosen_arcs
    edges = {arc: {"chosen": arc in chosen} for arc in sorted(network.arcs)}
    return pyvis_graph(sizes, arrange(sizes, edges, _ROOM), nodes, edges)


def _box_size(variable: Variable) -> Point:
    widest_state = max(text_width(state, 13) for state in variable.states)
    width = max(112, text_width(variable.name, 14) + 18, widest_state + 56)
    return round(min(width, 190)), _HEAD + _ROW * variable.size + 4
