"""Independent answers to test against, and small networks whose figures are known by hand."""

import io
import itertools
import math
import os
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import bayeslab as bl

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"


def outside_data(relative):
    """A file of the larger collection that BAYESLAB_DATA names, which does not ship."""
    if "BAYESLAB_DATA" not in os.environ:
        pytest.skip("BAYESLAB_DATA is not set")
    return Path(os.environ["BAYESLAB_DATA"]) / relative


def file_of(content, name="file.csv"):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def yes_no(**variables):
    """Each variable is (its parents, P(y) for their configurations with y before n)."""
    nodes = []
    for name, (parents, chances) in variables.items():
        yes = np.reshape(chances, (2,) * len(parents))
        table = np.stack([yes, 1 - yes], axis=-1)
        nodes.append(bl.Node(bl.Variable(name, ("y", "n")), tuple(parents), table))
    return bl.Network(nodes)


SHOP = yes_no(
    Season=([], 0.5),
    Ad=(["Season"], [0.8, 0.2]),
    Stock=(["Season"], [0.3, 0.9]),
    Sale=(["Ad", "Stock"], [0.9, 0.2, 0.4, 0.1]),
)


def joint(network, do=None):
    """Every combination of states with its probability, one product at a time."""
    names, do = list(network.nodes), do or {}
    rows = []
    for states in itertools.product(*network.states.values()):
        world = dict(zip(names, states, strict=True))
        index = {name: network.states[name].index(state) for name, state in world.items()}
        chances = (
            float(world[name] == do[name])
            if name in do
            else node.table[tuple(index[n] for n in node.family)]
            for name, node in network.nodes.items()
        )
        rows.append((*states, math.prod(chances)))
    return pd.DataFrame(rows, columns=[*names, "p"])


def weighted_worlds(network, given=None, likelihood=None, do=None):
    worlds = joint(network, do)
    for name, state in (given or {}).items():
        worlds["p"] *= worlds[name] == state
    for name, weights in (likelihood or {}).items():
        worlds["p"] *= worlds[name].map(dict(zip(network.states[name], weights, strict=True)))
    return worlds


def enumerated(worlds, names):
    return worlds.groupby(names, sort=False)["p"].sum() / worlds["p"].sum()


def digraph(network):
    graph = nx.DiGraph(sorted(network.arcs))
    graph.add_nodes_from(network.nodes)
    return graph


def true_blanket(network, targets):
    moral = nx.moral_graph(digraph(network))
    return {node for target in targets for node in moral[target]} - set(targets)


def to_agrum(network):
    import pyagrum

    model = pyagrum.BayesNet()
    for name, states in network.states.items():
        model.add(pyagrum.LabelizedVariable(name, "", list(states)))
    for name, node in network.nodes.items():
        for parent in reversed(node.parents):
            model.addArc(parent, name)
        model.cpt(name)[:] = node.table.copy()
    return model


def random_case(seed, most_nodes=12):
    """A random network, dense or sparse, and one to three targets."""
    random = np.random.default_rng(seed)
    n = int(random.integers(5, most_nodes + 1))
    network = bl.random_network(n, int(random.integers(n - 2, 2 * n + 1)), seed=seed)
    return network, random.choice(
        list(network.nodes), random.integers(1, 4), replace=False
    ).tolist()


def random_evidence(network, seed):
    random = np.random.default_rng(seed)
    evidence = {"given": {}, "likelihood": {}, "do": {}}
    for name, states in network.states.items():
        kind = random.choice(["given", "likelihood", "do", ""], p=[0.2, 0.15, 0.1, 0.55])
        if kind:
            evidence[kind][name] = (
                random.random(len(states)) * 3 if kind == "likelihood" else random.choice(states)
            )
    return evidence


AWKWARD = ["<img src=x>", "![a](b)", "__id__", "a.b[0]", "=1+1", "</script>", 'a"b\\', "血压"]


def damaged(content, copies):
    """Copies with a piece cut out, doubled or overwritten, or cut short."""
    rng = np.random.default_rng(0)
    for _ in range(copies):
        start = rng.integers(len(content))
        end = start + rng.integers(1, 12)
        pieces = [b"", content[start:end] * 2, rng.bytes(end - start), b"9" * (end - start), b"-"]
        yield content[:start] + pieces[rng.integers(5)] + content[end:] * bool(rng.integers(10))
