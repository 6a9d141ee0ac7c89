"""Solving diagrams against pyAgrum, and sensitivity against one call of ``marginals``."""

import tempfile
from functools import partial
from pathlib import Path

import pyagrum

import bayeslab as bl
from benchmarks.common import data_file, network, print_table, timed

FILES = ["oil_wildcatter.xml", "genie_farm.xdsl", "genie_pinball.xdsl", "car_buyer.net"]
REPEATS = 51


def ours(diagram: bl.Diagram) -> float:
    solution = bl.solve(diagram)
    assert solution.policies
    return solution.expected_utility


def theirs(model: pyagrum.InfluenceDiagram, order: list[str]) -> float:
    inference = pyagrum.ShaferShenoyLIMIDInference(model)
    inference.addNoForgettingAssumption(order)
    inference.makeInference()
    assert [inference.optimalDecision(name) for name in order]
    return inference.MEU()["mean"]


def solving(folder: Path) -> None:
    diagrams = {name: bl.read_diagram(data_file(f"experts/{name}")) for name in FILES}
    rows = []
    for name, diagram in {"festival": bl.load_sample("festival").diagram(), **diagrams}.items():
        bl.write_diagram(diagram, folder / "diagram.bifxml")
        model = pyagrum.loadID(str(folder / "diagram.bifxml"))
        order = [
            model.variable(list(diagram.nodes).index(d)).name() for d in bl.solve(diagram).order
        ]
        our_time, utility = timed(partial(ours, diagram), REPEATS)
        their_time, their_utility = timed(partial(theirs, model, order), REPEATS)
        assert abs(utility - their_utility) < 1e-6
        rows.append([name, f"{1000 * our_time:.2f}", f"{1000 * their_time:.2f}"])
    print_table(["Milliseconds to the policies", "bayeslab", "pyAgrum"], rows)


def sensitivity() -> None:
    net = network("hepar2")
    given = bl.sample(net, 1).iloc[0][["alt", "bilirubin", "fatigue", "age", "sex"]].to_dict()
    beliefs, _ = timed(lambda: dict(bl.marginals(net, given)), REPEATS)
    slopes, cells = timed(partial(bl.sensitivity, net, "PBC", "present", given), REPEATS)
    row = [f"hepar2, {len(cells):,} numbers", *(f"{1000 * s:.2f}" for s in (slopes, beliefs))]
    print_table(["Milliseconds", "`sensitivity`", "`marginals`, all read"], [row])


if __name__ == "__main__":
    pyagrum.setNumberOfThreads(1)
    with tempfile.TemporaryDirectory() as scratch, bl.collected_warnings():
        solving(Path(scratch))
        sensitivity()
