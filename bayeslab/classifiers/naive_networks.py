"""Naive Bayes as a network: the target is the only parent of every feature."""

from collections.abc import Iterable
from dataclasses import replace

from bayeslab.data.dataset import Dataset
from bayeslab.errors import BayesLabError
from bayeslab.inference.evidence import Evidence
from bayeslab.inference.exact import elimination
from bayeslab.model.network import Network, Node
from bayeslab.parameters.fitting import fit_nodes


def naive_from_data(
    data: Dataset, target: str, features: Iterable[str], alpha: float = 1.0
) -> Network:
    """Laplace's correction adds ``alpha`` to every count, those of the class prior too."""
    parents = {name: [] if name == target else [target] for name in (target, *features)}
    return Network(fit_nodes(data, parents, "laplace", alpha), targets=[target])


def naive_from_network(network: Network, target: str, features: Iterable[str]) -> Network:
    """What naive Bayes would learn from endless rows of the network: its exact marginals."""
    no_evidence = Evidence(network)
    nodes = [Node(network.node(target).variable, (), elimination.posterior(no_evidence, [target]))]
    for name in sorted(set(features) - {target}):
        joint = elimination.posterior(no_evidence, [target, name])
        joint[joint.sum(axis=1) == 0] = 1  # any row will do for a state that never occurs
        table = joint / joint.sum(axis=1, keepdims=True)
        nodes.append(Node(network.nodes[name].variable, (target,), table))
    return Network(nodes, targets=[target])


def naive_bayes_for(evidence: Evidence, target: str, data: Dataset | None) -> Evidence:
    """The same evidence, on naive Bayes fitted to the data if there is any, else to the network."""
    if data is None:
        naive = naive_from_network(evidence.network, target, evidence.observed)
        return replace(evidence, network=naive)
    for name in data.require([target, *evidence.observed], "variable"):
        if data.variables[name] != evidence.network.nodes[name].variable:
            raise BayesLabError(
                f"{name!r} has other states in the data than in the network. Encode the table with "
                "the bins that the network was learned with."
            )
    return replace(evidence, network=naive_from_data(data, target, evidence.observed))
