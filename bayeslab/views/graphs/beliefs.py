"""A network drawn with a belief bar for each state."""

from collections.abc import Collection, Mapping

from bayeslab.errors import TooLargeError
from bayeslab.inference.queries import estimates, marginals
from bayeslab.inference.scenario import Scenario
from bayeslab.model.network import Network
from bayeslab.model.variable import Variable
from bayeslab.views.graphs.layout import Point, arrange, text_width
from bayeslab.views.graphs.payload import Payload, pyvis_graph

Beliefs = Mapping[str, list[float]]

_ROOM = (860.0, 560.0)
# In pixels, as in web/beliefs.css.
_HEADING_HEIGHT = 22
_ROW_HEIGHT = 17
_SAMPLES = 20_000


def belief_graph(network: Network, shown: Collection[str]) -> Payload:
    """The part of the picture that evidence does not change, for some of the variables."""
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
    sizes = {name: _box_size(network.nodes[name].variable) for name in nodes}
    chosen = network.chosen_arcs
    edges = {arc: {"chosen": arc in chosen} for arc in sorted(part.arcs)}
    return pyvis_graph(sizes, arrange(sizes, edges, _ROOM), nodes, edges)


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


def _box_size(variable: Variable) -> Point:
    widest_state = max(text_width(state, 13) for state in variable.states)
    width = max(112, text_width(variable.name, 14) + 22, widest_state + 56)
    return round(min(width, 190)), _HEADING_HEIGHT + _ROW_HEIGHT * variable.size + 4
