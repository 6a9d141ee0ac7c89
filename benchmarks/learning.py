"""``learn_network`` with its defaults on real tables, once compiled."""

import pandas as pd

import bayeslab as bl
from benchmarks.common import print_table, table, timed


def measure(name: str, rows: pd.DataFrame, targets: list[str]) -> list[object]:
    with bl.collected_warnings():
        seconds, network = timed(lambda: bl.learn_network(rows, targets))
    size = "{:,} × {:,}".format(*rows.shape)
    return [name, size, f"{seconds:.2f}", len(network.nodes) - len(targets), len(network.arcs)]


if __name__ == "__main__":
    cases = [(name, *table(name)) for name in ("nhanes", "mushrooms", "letter", "scene", "medical")]
    for times in (2, 20):
        repeated = pd.concat([table("nhanes")[0]] * times)
        cases.append((f"nhanes {times} times over, two targets", repeated, ["diabetes", "stroke"]))
    for warming_up in (cases[0], cases[2]):  # a long table uses other kernels
        measure(*warming_up)
    print_table(
        ["Table", "Rows × columns", "Seconds", "Features kept", "Arcs"],
        (measure(*case) for case in cases),
    )
