"""A network drawn with a belief bar for each state."""

from collections.abc import Collection, Mapping

from bayeslab.analysis.strengths import arc_strengths
from bayeslab.errors import TooLargeError
from bayeslab.inference.queries import estimates, marginals
from bayeslab.inference.scenario import Scenario
from bayeslab.model.graph import Arc
from bayeslab.model.network import Network
from bayeslab.model.variable import Variable
from bayeslab.structure.detail.strength import strong_arcs
from bayeslab.views.graphs.layout import Point, arrange, text_width
from bayeslab.views.graphs.payload import Payload, pyvis_graph

Beliefs = Mapping[str, list[float]]

_ROOM = (860.0, 560.0)
# In pixels, as in web/beliefs.css.
HEADING_HEIGHT = 22
ROW_HEIGHT = 17
_SAMPLES = 20_000


def belief_graph(network: Network, shown: Collection[str], thinned: bool = False) -> Payload:
    """The part of the picture that evidence does not change, for some of the variables.

    If it is ``thinned``, the weak arcs take no part in the layout, and wait to be asked for.
    """
    part = network.graph.subgraph(shown)
    nodes = {}
    for name in part.nodes:
        node = network.nodes[name]
        hidden = sum(other not in shown for other in (*node.parents, *network.children[name]))
        nodes[name] = {
            "states": list(node.variable.states),
            "target": name in network.targets,
            "more": hidden,
        }
    sizes = {
        name: _box_size(network.nodes[name].variable, bool(nodes[name]["more"])) for name in nodes
    }
    strengths = _strengths(network, part.arcs)
    strong = strong_arcs(strengths, network.targets) if thinned and strengths else part.arcs
    greatest = max(strengths.values(), default=0.0) or 1.0
    chosen = network.chosen_arcs
    edges = {
        arc: {
            "chosen": arc in chosen,
            "weak": arc not in strong,
            "strength": round((strengths[arc] / greatest) ** 0.5, 2) if strengths else 0.25,
        }
        for arc in sorted(part.arcs)
    }
    return pyvis_graph(sizes, arrange(sizes, strong, _ROOM), nodes, edges)


def _strengths(network: Network, arcs: Collection[Arc]) -> dict[Arc, float]:
    """None at all, if the network is too large to tell."""
    try:
        table = arc_strengths(network)
    except TooLargeError:
        return {}
    everything = zip(table["parent"], table["child"], table["strength"], strict=True)
    return {(parent, child): bits for parent, child, bits in everything if (parent, child) in arcs}


def beliefs_in(network: Network, scenario: Scenario) -> tuple[Beliefs, str]:
    """Every posterior, and a label for the method: exact if that fits in memory, else sampled."""
    try:
        exact = marginals(network, **scenario.arguments)
    except TooLargeError:
        return _sampled_beliefs(network, scenario)
    return {name: exact.array(name).tolist() for name in exact}, "Exact, in percent"


def _sampled_beliefs(network: Network, scenario: Scenario) -> tuple[Beliefs, str]:
    answers = estimates(
        network, network.order, method="adaptive", n_samples=_SAMPLES, **scenario.arguments
    )
    worth = min(answer.effective_size for answer in answers.values())
    label = f"Sampled, as it is too large for exact beliefs: worth {worth:,.0f} samples"
    if any(answer.warnings for answer in answers.values()):
        label += ", too few to trust"
    return {name: answer.posterior.tolist() for name, answer in answers.items()}, label


def _box_size(variable: Variable, has_badge: bool) -> Point:
    widest_state = max(text_width(state, 13) for state in variable.states)
    width = max(112, text_width(variable.name, 14) + (52 if has_badge else 24), widest_state + 56)
    return round(min(width, 190)), HEADING_HEIGHT + ROW_HEIGHT * variable.size + 4
