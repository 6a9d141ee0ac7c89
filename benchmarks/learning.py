"""``learn_network`` with its defaults on real tables, once compiled."""

import bayeslab as bl
from benchmarks.common import print_table, table, timed


def measure(name: str) -> list[object]:
    rows, targets = table(name)
    with bl.collected_warnings():
        seconds, network = timed(lambda: bl.learn_network(rows, targets))
    size = "{:,} × {:,}".format(*rows.shape)
    return [
        name,
        size,
        f"{seconds:.2f}",
        len(network.nodes) - len(targets),
    ]


if __name__ == "__main__":
    measure("penguins")
    print_table(
        ["Table", "Rows × columns", "Seconds", "Features kept"],
        map(measure, ["nhanes", "scene", "medical"]),
    )
