"""Why a search chose its next test."""

from bayeslab.errors import listing
from bayeslab.structure.diagnostics.parting import Choice
from bayeslab.structure.methods import METHODS

_MOST_WEIGHTS = 4
_CREDIT = {
    "dos": "a column earns 1 for each edge that it helps to remove",
    "las": "the columns that remove an edge share 1 among them",
}


def why_chosen(method: str, choice: Choice) -> str:
    test = choice.test
    tested = f"{test.x!r} against {test.y!r} given {listing(test.given) or 'nothing'}"
    return f"{METHODS[method].label} tests {tested}. {_rule(method, choice)}"


def _rule(method: str, choice: Choice) -> str:
    if method == "pc":
        return "It takes every column in turn, target or not, and finishes each size of set before the next."
    if not choice.test.given:
        return "It takes up a node, and first tests each of its edges given nothing."
    if method == "ipc":
        return "It takes the edges, and the sets for each, in random order."
    if method == "guided":
        return "It tries the columns that it has searched from, then those most tied to the node."
    if not choice.weights:
        return (
            "It tries one set on every edge. No column has any weight yet, so it is drawn by lot."
        )
    heaviest = sorted(choice.weights, key=lambda name: -choice.weights[name])[:_MOST_WEIGHTS]
    names = dict.fromkeys([*heaviest, *choice.test.given])
    weights = ", ".join(f"{name} {choice.weights.get(name, 0):.3g}" for name in names)
    return (
        f"It tries the node's heaviest candidates first, ties by lot; {_CREDIT[method]}: {weights}."
    )
