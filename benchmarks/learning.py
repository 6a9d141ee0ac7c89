"""``learn_network`` with its defaults on real tables, once compiled."""

import warnings

import bayeslab as bl
from benchmarks.common import print_table, table, timed


def measure(name: str) -> list[object]:
    rows, targets = table(name)
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        seconds, network = timed(lambda: bl.learn_network(rows, targets))
    capped = any("cut short" in str(note.message) for note in notes)
    size = "{:,} × {:,}".format(*rows.shape)
    return [
        name,
        size,
        f"{seconds:.2f}",
        len(network.nodes) - len(targets),
        "yes" if capped else "no",
    ]


if __name__ == "__main__":
    measure("penguins")
    print_table(
        ["Table", "Rows × columns", "Seconds", "Features kept", "A hub hit its cap"],
        map(measure, ["nhanes", "scene", "medical"]),
    )
