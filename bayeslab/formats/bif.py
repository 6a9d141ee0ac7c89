"""Read the Bayesian Interchange Format.

Writers disagree on commas, bars and quotes, so the first two count as space and quotes are
optional. The scanner is a regular expression because a general parser takes seconds over the
100,000 numbers of a large network.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bayeslab.errors import BayesLabError, TooLargeError, suggestion
from bayeslab.model.network import MAX_TABLE_CELLS, Network, Node
from bayeslab.model.variable import Variable

_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|("[^"]*"|[{}()\[\];]|(?:[^\s{}()\[\];,|"/]|/(?![/*]))+|")',
    re.DOTALL,
)
_PROPERTY = re.compile(r'(?:"[^"\n]*"|[^;])*+;')
_PUNCTUATION = frozenset('{}()[];"')


def looks_like(text: str) -> bool:
    return _Scanner(text).peek() in ("network", "variable", "probability")


def read(text: str) -> Network:
    scanner = _Scanner(text)
    variables: dict[str, Variable] = {}
    blocks: dict[str, _Probabilities] = {}
    while scanner.peek():
        keyword = scanner.expect("network", "variable", "probability")
        if keyword == "network":
            scanner.words_until("{")
            for _ in scanner.statements():
                scanner.expect("property", "}")
        elif keyword == "variable":
            variable = _variable(scanner)
            if variables.setdefault(variable.name, variable) is not variable:
                raise scanner.fault(f"{variable.name!r} is declared twice. Remove or rename one.")
        else:
            block = _probabilities(scanner)
            if blocks.setdefault(block.family[0], block) is not block:
                raise scanner.fault(f"{block.family[0]!r} has a second table. Remove one.")
    nodes = {name: _node(scanner, block, variables) for name, block in blocks.items()}
    for name in variables.keys() - nodes.keys():
        raise BayesLabError(f"{name!r} has no table. Add a probability block for it.")
    return Network(nodes[name] for name in variables)


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self.position = text, 0
        self._resume(0)

    def peek(self) -> str:
        """The next token, or an empty string at the end."""
        return self._next[1] if self._next else ""

    def expect(self, *choices: str) -> str:
        token = self._take()
        if token not in choices:
            raise self._unexpected(token, " or ".join(map(repr, choices)))
        return token

    def words_until(self, end: str) -> list[str]:
        words = []
        while (token := self._take()) != end:
            if not token or token in _PUNCTUATION:
                raise self._unexpected(token, repr(end))
            words.append(token.strip('"'))
        return words

    def numbers(self) -> list[float]:
        words = self.words_until(";")
        try:
            return [float(word) for word in words]
        except ValueError as error:
            word = str(error).partition(": ")[2]
            raise self.fault(f"{word} is not a number. Give a probability there.") from None

    def statements(self) -> Iterator[str]:
        """The first token of each statement up to a closing brace. Properties are passed over."""
        while (token := self.peek()) != "}":
            if self._next and token == "property":
                if not (rest := _PROPERTY.match(self._text, self._next.end())):
                    raise self.fault(
                        "A property has no end. Close it with ';'.", self._next.start()
                    )
                self._resume(rest.end())
            elif token == ";":
                self._take()
            else:
                yield token
        self._take()

    def fault(self, message: str, position: int | None = None) -> BayesLabError:
        line = self._text.count("\n", 0, self.position if position is None else position) + 1
        return BayesLabError(f"Line {line}: {message}")

    def _unexpected(self, token: str, wanted: str) -> BayesLabError:
        found = repr(token[:40]) if token else "the end of the file"
        return self.fault(f"Found {found} where {wanted} belongs. Correct it there or just before.")

    def _resume(self, position: int) -> None:
        self._tokens = (match for match in _TOKEN.finditer(self._text, position) if match[1])
        self._next = next(self._tokens, None)

    def _take(self) -> str:
        match, self._next = self._next, next(self._tokens, None)
        if match is None:
            return ""
        self.position = match.start()
        return match[1]


@dataclass
class _Probabilities:
    position: int
    family: list[str]  # the child first
    table: list[float] | None = None
    default: list[float] | None = None
    rows: list[tuple[int, list[str], list[float]]] = field(default_factory=list)


def _variable(scanner: _Scanner) -> Variable:
    name, states = " ".join(scanner.words_until("{")), []
    for _ in scanner.statements():
        scanner.expect("type")
        if scanner.peek() != "discrete":
            raise scanner.fault(f"{name!r} is {scanner.peek()!r}. Only discrete variables will do.")
        scanner.words_until("[")
        size = "".join(scanner.words_until("]"))
        scanner.expect("{")
        states = scanner.words_until("}")
        if size != str(len(states)):
            raise scanner.fault(
                f"{name!r} is said to have {size} states but lists {len(states)}. Correct the "
                "number, or quote the states that hold spaces."
            )
    try:
        return Variable(name, tuple(states))
    except BayesLabError as error:
        raise scanner.fault(str(error)) from None


def _probabilities(scanner: _Scanner) -> _Probabilities:
    scanner.expect("(")
    block = _Probabilities(scanner.position, scanner.words_until(")"))
    if not block.family:
        raise scanner.fault("A probability block names no variable. Put one in its brackets.")
    scanner.expect("{")
    for _ in scanner.statements():
        keyword = scanner.expect("(", "table", "default", "}")
        if keyword == "(":
            block.rows.append((scanner.position, scanner.words_until(")"), scanner.numbers()))
        elif keyword == "table":
            block.table = scanner.numbers()
        else:
            block.default = scanner.numbers()
    return block


def _node(scanner: _Scanner, block: _Probabilities, variables: dict[str, Variable]) -> Node:
    for name in block.family:
        if name not in variables:
            message = f"{name!r} is not declared. {suggestion(name, variables)}"
            raise scanner.fault(message, block.position)
    child, *parents = (variables[name] for name in block.family)
    shape = (*(parent.size for parent in parents), child.size)
    if (cells := math.prod(shape)) > MAX_TABLE_CELLS or len(shape) > 32:
        raise TooLargeError(
            f"The table of {child.name!r} has {len(parents)} parents and {cells:,} cells, over the "
            f"limit of 31 and {MAX_TABLE_CELLS:,}. Give it fewer parents.",
            cells,
        )

    def counted(numbers: list[float], wanted: int, position: int) -> list[float]:
        if len(numbers) != wanted:
            message = f"{child.name!r} has {len(numbers)} probabilities here. Give {wanted}."
            raise scanner.fault(message, position)
        return numbers

    table = np.full(shape, np.nan)
    if block.default is not None:
        table[...] = counted(block.default, child.size, block.position)
    if block.table is not None:  # here alone, the child varies slowest
        table = np.reshape(counted(block.table, cells, block.position), (child.size, -1))
        table = table.T.reshape(shape).copy()
    given = set()
    for position, states, numbers in block.rows:
        if len(states) != len(parents):
            message = f"The row names {len(states)} states. Name one for each of {len(parents)}."
            raise scanner.fault(message, position)
        for parent, state in zip(parents, states, strict=True):
            if state not in parent.states:
                hint = suggestion(state, parent.states)
                raise scanner.fault(f"{parent.name!r} has no state {state!r}. {hint}", position)
        row = tuple(parent.states.index(s) for parent, s in zip(parents, states, strict=True))
        if row in given:
            raise scanner.fault(f"The row ({', '.join(states)}) comes twice. Remove one.", position)
        given.add(row)
        table[row] = counted(numbers, child.size, position)
    if len(gaps := np.argwhere(np.isnan(table))):
        labels = ", ".join(parent.states[i] for parent, i in zip(parents, gaps[0], strict=False))
        message = f"The table of {child.name!r} has no row ({labels}). Add it, or a default."
        raise scanner.fault(message, block.position)
    return Node(child, tuple(block.family[1:]), table)
