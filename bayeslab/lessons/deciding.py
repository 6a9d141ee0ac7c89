"""A decision under uncertainty, and what a forecast adds."""

from bayeslab.model.building import Definition, SpecialDefinition, build_network, define
from bayeslab.model.diagram import Diagram
from bayeslab.model.special_nodes import decision, utility

PAYOFFS = {("park", "rain"): 0, ("park", "dry"): 100, ("hall", "rain"): 60, ("hall", "dry"): 60}


def party(rain: float, accuracy: float | None = None) -> Diagram:
    """Where to hold a party. With an ``accuracy``, a forecast that is so often right is heard first."""
    weather = ["rain", "dry"]
    nodes: list[Definition | SpecialDefinition] = [
        define("weather", weather, [rain, 1 - rain]),
        decision("place", ["park", "hall"], given=[] if accuracy is None else ["forecast"]),
        utility("fun", PAYOFFS, given=["place", "weather"]),
    ]
    if accuracy is not None:
        rows = [[accuracy, 1 - accuracy], [1 - accuracy, accuracy]]
        nodes.append(define("forecast", weather, rows, given=["weather"]))
    return Diagram(build_network(*nodes).nodes.values())
