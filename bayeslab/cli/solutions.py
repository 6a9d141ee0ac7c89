"""What ``bayeslab solve`` prints."""

from collections.abc import Mapping
from typing import Any

import bayeslab as bl
from bayeslab.views.text.decisions import (
    amount,
    policy_in_words,
    policy_table,
    tipping_point_in_words,
)

_MOST_TIPPING_POINTS = 4


def solution_as_text(diagram: bl.Diagram, given: Mapping[str, str]) -> str:
    solution = bl.solve(diagram, given)
    lines = [f"Expected utility: {amount(solution.expected_utility)}"]
    for decision in solution.policies:
        lines += ["", policy_in_words(solution, decision)]
        if len(table := policy_table(solution, decision)) > 1:
            lines.append(table.to_string(index=False))
        if decision in solution.open_decisions:
            with bl.collected_warnings():  # solving has told of them
                lines += _what_matters(solution, decision, given)
    return "\n".join(lines)


def solution_as_document(diagram: bl.Diagram, given: Mapping[str, str]) -> dict[str, Any]:
    solution = bl.solve(diagram, given)
    policies = {}
    for decision in solution.policies:
        situations = solution.situations(decision)
        known = situations.index.to_frame(index=False).filter(list(diagram.nodes))
        rows = situations.to_dict("records")
        policies[decision] = [
            {"given": known.iloc[i].to_dict(), **row} for i, row in enumerate(rows)
        ]
    return {"expected_utility": solution.expected_utility, "policies": policies}


def _what_matters(solution: bl.Solution, decision: str, given: Mapping[str, str]) -> list[str]:
    options = solution.option_utilities(decision)
    values = bl.observation_values(solution.diagram, decision, given)["worth"]
    points = bl.tipping_points(solution.diagram, decision, given)[:_MOST_TIPPING_POINTS]
    lines = [f"  Each option, whatever is seen: {_figures(options)}"]
    if len(values):
        lines.append(f"  What knowing each is worth: {_figures(values)}")
    return lines + [f"  {tipping_point_in_words(point)}" for point in points.to_dict("records")]


def _figures(amounts: Mapping[str, float]) -> str:
    return "; ".join(f"{name} {amount(value)}" for name, value in amounts.items())
