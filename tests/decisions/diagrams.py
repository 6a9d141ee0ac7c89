"""Random diagrams, and their answers by brute force."""

import itertools
import math

import numpy as np

import bayeslab as bl


def umbrella(wet=0.3):
    payoffs = {("wet", "take"): 70, ("wet", "leave"): 0, ("dry", "take"): 20, ("dry", "leave"): 100}
    return bl.build_network(
        bl.define("day", ["wet", "dry"], [wet, 1 - wet]),
        bl.define("forecast", ["rain", "sun"], [[0.8, 0.2], [0.1, 0.9]], given="day"),
        bl.decision("umbrella", ["take", "leave"], given="forecast"),
        bl.utility("comfort", payoffs, given=["day", "umbrella"]),
    )


def random_diagram(seed):
    """Up to three decisions among four chance nodes, with zeros in some tables."""
    random = np.random.default_rng(seed)
    kinds = random.permutation(["c"] * 4 + ["d"] * int(random.integers(1, 4)))
    sizes, definitions, last_decision = {}, [], []

    def some():
        return [name for name in sizes if random.random() < 0.4][:3]

    for i, kind in enumerate(kinds):
        name, parents = f"{kind}{i}", some()
        states = list("xyz"[: random.integers(2, 4)])
        if kind == "d":
            definitions.append(bl.decision(name, states, given=sorted({*parents, *last_decision})))
            last_decision = [name]
        else:
            rows = random.dirichlet(np.ones(len(states)), math.prod(sizes[p] for p in parents))
            rows[rows < 0.1 * (seed % 2)] = 0
            rows /= rows.sum(axis=1, keepdims=True)
            definitions.append(bl.define(name, states, rows, given=parents))
        sizes[name] = len(states)
    for i in range(random.integers(1, 3)):
        parents = some()
        payoffs = random.normal(0, 100, math.prod(sizes[p] for p in parents))
        definitions.append(bl.utility(f"u{i}", payoffs, given=parents))
    return bl.build_network(*definitions)


def worlds(diagram, given=None):
    """Each combination of states and options, with its chance nodes' probability and its payoff."""
    names = [name for name in diagram.nodes if name not in diagram.utilities]
    for states in itertools.product(*(diagram.states[name] for name in names)):
        world = dict(zip(names, states, strict=True))
        if not (given or {}).items() <= world.items():
            continue
        index = {name: diagram.states[name].index(state) for name, state in world.items()}
        cells = [
            (node.kind, node.table[tuple(index.get(name, 0) for name in node.family)])
            for node in diagram.nodes.values()
        ]
        chance = math.prod(value for kind, value in cells if kind == "chance")
        yield world, chance, sum(value for kind, value in cells if kind == "utility")


def by_decision_tree(diagram, given=None):
    """The best expected utility: branch on what is seen, then on the options, and roll back."""
    levels = []
    for decision in diagram.decisions:
        levels += [
            name for name in (*diagram.nodes[decision].parents, decision) if name not in levels
        ]

    def rolled_back(leaves, levels):
        if not levels:
            return np.sum([(chance * payoff, chance) for _, chance, payoff in leaves], axis=0)
        branches = {}
        for leaf in leaves:
            branches.setdefault(leaf[0][levels[0]], []).append(leaf)
        values = [rolled_back(branch, levels[1:]) for branch in branches.values()]
        return max(values, key=lambda v: v[0]) if levels[0] in diagram.decisions else sum(values)

    total, chance = rolled_back(list(worlds(diagram, given)), levels)
    return total / chance


def utility_of_following(diagram, policies):
    choices = {name: policy["choice"].to_dict() for name, policy in policies.items()}

    def choice(name, world):
        known = tuple(world[level] for level in policies[name].index.names if level)
        return choices[name][known if len(known) > 1 else known[0] if known else 0]

    return sum(
        chance * payoff
        for world, chance, payoff in worlds(diagram)
        if all(world[name] == choice(name, world) for name in policies)
    )
