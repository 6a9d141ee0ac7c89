"""How often the samplers' 95% intervals hold the exact value, and how often they flag themselves."""

import numpy as np

import bayeslab as bl
from bayeslab.inference.queries import SAMPLERS
from benchmarks.common import network, print_table

RUNS = 300


def question(net: bl.Network, seed: int, unlikely: bool) -> tuple[str, dict[str, str], float]:
    """Ordinary evidence is three cells of a sampled row; unlikely, eight leaves set at random."""
    random = np.random.default_rng(seed)
    if unlikely:
        leaves = [name for name in net.order if not net.children[name]]
        given = {name: random.choice(net.states[name]) for name in random.permutation(leaves)[:8]}
    else:
        given = bl.sample(net, 1, seed=seed).iloc[0].sample(3, random_state=seed).to_dict()
    target = random.choice([name for name in net.order if name not in given])
    return target, given, random.choice(net.states[target])


def measure(net: bl.Network, unlikely: bool) -> list[str]:
    covered = {method: [] for method in SAMPLERS}
    for seed in range(RUNS):
        target, given, state = question(net, seed, unlikely)
        exact = bl.query(net, target, given)[state]
        for method, hits in covered.items():
            try:
                answer = bl.estimate(net, target, given, method=method, seed=seed)
            except bl.BayesLabError:
                continue
            if not answer.warnings:
                low, high = answer.interval.loc[state]
                hits.append(low - 1e-12 <= exact <= high + 1e-12)
    return [
        f"{f'{np.mean(hits):.1%}' if hits else '–'} / {1 - len(hits) / RUNS:.0%}"
        for hits in covered.values()
    ]


if __name__ == "__main__":
    cases = [
        ("asia", False),
        ("alarm", False),
        ("hepar2", False),
        ("win95pts", False),
        ("alarm", True),
        ("hepar2", True),
    ]
    print_table(
        ["Covered / flagged", *(method.replace("_", " ") for method in SAMPLERS)],
        (
            [f"{name}, {'unlikely' if odd else 'ordinary'}", *measure(network(name), odd)]
            for name, odd in cases
        ),
    )
