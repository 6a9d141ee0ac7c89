"""What the readers of other programs' formats collect, and how that becomes a network."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bayeslab.errors import BayesLabError, TooLargeError, listing, suggestion
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node, table_shape
from bayeslab.model.variable import Variable

_MAX_CELLS = 50_000_000  # in all the tables: a default row can ask for millions in one line


@dataclass
class Draft:
    """A node as its file gives it. ``table`` makes its numbers from its parents and itself."""

    name: str
    states: Sequence[str] = ()
    parents: Sequence[str] = ()
    table: Callable[[list[Variable]], Floats] | None = None
    label: str = ""
    position: tuple[float, float] | None = None
    fault: Callable[[str], BayesLabError] = BayesLabError  # adds the line, where that is known


def assemble(drafts: Iterable[Draft]) -> Network:
    drafts, variables, nodes, n_cells = list(drafts), {}, [], 0
    for draft in drafts:
        if draft.name in variables:
            raise draft.fault(f"{draft.name!r} is declared twice. Remove or rename one.")
        try:
            variables[draft.name] = Variable(draft.name, tuple(draft.states))
        except BayesLabError as error:
            raise draft.fault(str(error)) from None
    for draft in drafts:
        for name in set(draft.parents) - variables.keys():
            raise draft.fault(f"{name!r} is not declared. {suggestion(name, variables)}")
        n_cells += math.prod(table_shape([variables[n] for n in (*draft.parents, draft.name)]))
    if n_cells > _MAX_CELLS:
        raise TooLargeError(
            f"Its tables have {n_cells:,} cells, over the limit of {_MAX_CELLS:,}. Give it fewer arcs.",
            n_cells,
        )
    for draft in drafts:
        if draft.table is None:
            raise draft.fault(f"{draft.name!r} has no table. Add its probabilities.")
        family = [variables[name] for name in (*draft.parents, draft.name)]
        label = "" if draft.label == draft.name else draft.label
        nodes.append(
            Node(
                family[-1],
                tuple(draft.parents),
                draft.table(family),
                label=label,
                position=draft.position,
            )
        )
    return Network(nodes)


def probabilities(draft: Draft, words: Sequence[str], family: list[Variable]) -> Floats:
    """A table from numbers in which the child varies fastest, and then the last parent."""
    shape = table_shape(family)
    return numbers(draft, words, math.prod(shape)).reshape(shape)


def outcomes(draft: Draft, states: Sequence[str], family: list[Variable]) -> Floats:
    """A deterministic node's table, from the state that it takes in each row."""
    shape, own = table_shape(family), {state: i for i, state in enumerate(family[-1].states)}
    if len(states) != math.prod(shape[:-1]):
        raise draft.fault(
            f"{draft.name!r} lists {len(states)} outcomes. Give {math.prod(shape[:-1])}."
        )
    for state in set(states) - own.keys():
        raise draft.fault(f"{draft.name!r} has no state {state!r}. {suggestion(state, own)}")
    return np.equal.outer([own[state] for state in states], range(len(own))).reshape(shape) * 1.0


def numbers(draft: Draft, words: Sequence[str], wanted: int) -> Floats:
    try:
        values = np.array([float(word) for word in words])
    except ValueError as error:
        word = str(error).partition(": ")[2][:40]
        raise draft.fault(
            f"{word} is not a number. Give {draft.name!r} a probability there."
        ) from None
    if len(values) != wanted:
        raise draft.fault(f"{draft.name!r} has {len(values)} probabilities here. Give {wanted}.")
    return values


def centre(text: str) -> tuple[float, float] | None:
    """Of a point, or of a box given by two corners. A drawing that makes no sense is passed over."""
    values = [float(word) for word in re.findall(r"-?[0-9]{1,9}(?:\.[0-9]+)?", text)]
    if len(values) not in (2, 4):
        return None
    return (values[0] + values[-2]) / 2, (values[1] + values[-1]) / 2


def note_property(draft: Draft, text: str) -> None:
    """BIF and XMLBIF keep labels and positions in free text, as ``key = value``."""
    key, _, value = text.strip().removesuffix(";").partition("=")
    if key.strip(' "') == "position":
        draft.position = centre(value)
    elif key.strip(' "') == "label":
        draft.label = value.strip().strip('"')


def properties(node: Node, quote: str = "") -> list[str]:
    texts = [f"label = {quote}{node.label}{quote}"] * bool(node.label)
    return texts + (["position = ({:.0f}, {:.0f})".format(*node.position)] if node.position else [])


def refuse(kinds: dict[str, str]) -> None:
    """Raise, if there are nodes of a kind that a Bayesian network does not have."""
    if kinds:
        named = [
            f"{listing(n for n in kinds if kinds[n] == kind)} ({kind})"
            for kind in dict.fromkeys(kinds.values())
        ]
        raise BayesLabError(
            f"It has nodes that are not discrete chance nodes with a table: {'; '.join(named)}. "
            "Remove them, or turn them into such nodes, in the program that made the file."
        )


def rows_of(node: Node) -> list[list[str]]:
    """Each row's numbers, exactly, and without the exponents that some readers reject."""
    return [
        [repr(p) if p == 0 or p >= 1e-4 else np.format_float_positional(p) for p in row]
        for row in node.table.reshape(-1, node.variable.size).tolist()
    ]
