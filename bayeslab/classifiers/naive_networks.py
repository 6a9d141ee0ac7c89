"""Naive Bayes as a network: the target is the only parent of every feature."""

from collections.abc import Iterable

import numpy as np

from bayeslab.data.dataset import Dataset
from bayeslab.inference.queries import marginals
from bayeslab.model.network import Network, Node
from bayeslab.parameters import fit_nodes


def naive_from_data(
    data: Dataset, target: str, features: Iterable[str], alpha: float = 1.0
) -> Network:
    """Laplace's correction adds ``alpha`` to every count, those of the class prior too."""
    parents = {name: [target] * (name != target) for name in (target, *features)}
    return Network(fit_nodes(data, parents, "laplace", alpha), targets=[target])


def naive_from_network(network: Network, target: str) -> Network:
    """What naive Bayes would learn from endless rows of the network: its exact marginals."""
    variable, before = network.node(target).variable, marginals(network)
    prior = before.array(target)
    within = [
        marginals(network, {target: state}) if chance > 0 else before
        for state, chance in zip(variable.states, prior, strict=True)
    ]
    features = [
        Node(node.variable, (target,), np.array([beliefs.array(name) for beliefs in within]))
        for name, node in network.nodes.items()
        if name != target
    ]
    return Network([Node(variable, (), prior), *features], targets=[target])
