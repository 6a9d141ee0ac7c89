"""What the readers of other programs' formats collect, and how that becomes a network."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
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

    @property
    def family(self) -> tuple[str, ...]:
        return (*self.parents, self.name)

    def require_declared(self, names: Iterable[str], declared: Collection[str]) -> None:
        for name in names:
            if name not in declared:
                raise self.fault(f"{name!r} is not declared. {suggestion(name, declared)}")


def assemble(drafts: Iterable[Draft]) -> Network:
    """Every name and size is checked before any table is made."""
    drafts = list(drafts)
    variables = _variables(drafts)
    n_cells = 0
    for draft in drafts:
        draft.require_declared(draft.parents, variables)
        n_cells += math.prod(table_shape([variables[name] for name in draft.family]))
    if n_cells > _MAX_CELLS:
        raise TooLargeError(
            f"Its tables have {n_cells:,} cells, over the limit of {_MAX_CELLS:,}. Give it fewer arcs.",
            n_cells,
        )
    return Network([_node(draft, variables) for draft in drafts])


def _variables(drafts: list[Draft]) -> dict[str, Variable]:
    variables = {}
    for draft in drafts:
        if draft.name in variables:
            raise draft.fault(f"{draft.name!r} is declared twice. Remove or rename one.")
        try:
            variables[draft.name] = Variable(draft.name, tuple(draft.states))
        except BayesLabError as error:
            raise draft.fault(str(error)) from None
    return variables


def _node(draft: Draft, variables: dict[str, Variable]) -> Node:
    if draft.table is None:
        raise draft.fault(f"{draft.name!r} has no table. Add its probabilities.")
    table = draft.table([variables[name] for name in draft.family])
    label = "" if draft.label == draft.name else draft.label
    return Node(
        variables[draft.name], tuple(draft.parents), table, label=label, position=draft.position
    )


def probabilities(draft: Draft, words: Sequence[str], family: list[Variable]) -> Floats:
    """A table from numbers in which the child varies fastest, and then the last parent."""
    shape = table_shape(family)
    return numbers(draft, words, math.prod(shape)).reshape(shape)


def outcomes(draft: Draft, states: Sequence[str], family: list[Variable]) -> Floats:
    """A deterministic node's table, from the state that it takes in each row."""
    child = family[-1]
    shape = table_shape(family)
    n_rows = math.prod(shape[:-1])
    if len(states) != n_rows:
        raise draft.fault(f"{draft.name!r} lists {len(states)} outcomes. Give {n_rows}.")
    column_of = {state: column for column, state in enumerate(child.states)}
    table = np.zeros((n_rows, child.size))
    for row, state in enumerate(states):
        if state not in column_of:
            raise draft.fault(
                f"{draft.name!r} has no state {state!r}. {suggestion(state, child.states)}"
            )
        table[row, column_of[state]] = 1.0
    return table.reshape(shape)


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
    if len(values) == 2:
        x, y = values
        return x, y
    if len(values) == 4:
        left, top, right, bottom = values
        return (left + right) / 2, (top + bottom) / 2
    return None


def note_property(draft: Draft, text: str) -> None:
    """BIF and XMLBIF keep labels and positions in free text, as ``key = value``."""
    key, _, value = text.strip().removesuffix(";").partition("=")
    if key.strip(' "') == "position":
        draft.position = centre(value)
    elif key.strip(' "') == "label":
        draft.label = value.strip().strip('"')


def properties(node: Node, quote: str = "") -> list[str]:
    """The node's label and position, as ``note_property`` reads them."""
    texts = []
    if node.label:
        texts.append(f"label = {quote}{node.label}{quote}")
    if node.position:
        x, y = node.position
        texts.append(f"position = ({x:.0f}, {y:.0f})")
    return texts


def refuse(kinds: dict[str, str]) -> None:
    """Raise, if there are nodes of a kind that a Bayesian network does not have."""
    if not kinds:
        return
    names_by_kind: dict[str, list[str]] = {}
    for name, kind in kinds.items():
        names_by_kind.setdefault(kind, []).append(name)
    groups = [f"{listing(names)} ({kind})" for kind, names in names_by_kind.items()]
    raise BayesLabError(
        f"It has nodes that are not discrete chance nodes with a table: {'; '.join(groups)}. "
        "Remove them, or turn them into such nodes, in the program that made the file."
    )


def rows_of(node: Node) -> list[list[str]]:
    """Each row's numbers, exactly, and without the exponents that some readers reject."""
    rows = node.table.reshape(-1, node.variable.size).tolist()
    return [[_without_exponent(chance) for chance in row] for row in rows]


def flat_table(node: Node) -> str:
    """All the numbers on one line, in the order that ``probabilities`` reads."""
    return " ".join(number for row in rows_of(node) for number in row)


def _without_exponent(chance: float) -> str:
    if 0 < chance < 1e-4:  # repr is quicker, but would write 1e-05
        return np.format_float_positional(chance)
    return repr(chance)
