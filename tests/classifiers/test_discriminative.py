import numpy as np
import pandas as pd
from scipy.special import expit

import bayeslab as bl
from bayeslab.classifiers.discriminative import discriminative_network


def test_the_network_gives_the_logits_posterior_with_its_interaction():
    random = np.random.default_rng(0)
    a, b = random.integers(2, size=(2, 20_000))
    c = np.where(random.random(20_000) < 0.8, a, 2)

    def chance(a, b, c):
        return expit(-1 + a + 0.5 * (c == 2) - 2.5 * a * b + b)

    table = pd.DataFrame({"a": a, "b": b, "c": c, "y": random.random(20_000) < chance(a, b, c)})
    data = bl.encode_table(table)
    network = discriminative_network(data, data, "y", seed=0)
    for row in table[["a", "b", "c"]].drop_duplicates().to_dict("records"):
        assert abs(bl.query(network, "y", row)["True"] - chance(**row)) < 0.03
