"""Read Microsoft's .dsc format, as R's bnlearn writes it. A row is named by its states' positions."""

import re
from functools import partial

import numpy as np

from bayeslab.formats.drafts import Draft, assemble, numbers
from bayeslab.formats.scanner import Scanner
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, table_shape
from bayeslab.model.variable import Variable

_TOKEN = re.compile(r'//[^\n]*|("[^"]*"|[{}()\[\];:=]|[^\s{}()\[\];:=,|"]+|")')
_scan = partial(Scanner, pattern=_TOKEN, punctuation='{}()[];:="')

_Row = tuple[Draft, list[str], list[str]]  # its place in the file, its positions, and its numbers


def looks_like(text: str) -> bool:
    return _scan(text).peek() == "belief"


def read(text: str) -> Network:
    scanner = _scan(text)
    scanner.expect("belief")
    scanner.expect("network")
    scanner.word()
    drafts = []
    while scanner.peek():
        if scanner.expect("node", "probability") == "node":
            drafts.append(_node(scanner))
        else:
            _add_table(scanner, {draft.name: draft for draft in drafts})
    return assemble(drafts)


def _node(scanner: Scanner) -> Draft:
    draft = Draft(scanner.word(), fault=scanner.fault_here())
    scanner.expect("{")
    while scanner.peek() != "}":
        key = scanner.word()
        scanner.expect(":", "=")
        if key == "type":
            scanner.expect("discrete")
            scanner.expect("[")
            scanner.words_until("]")
            scanner.expect("=")
            scanner.expect("{")
            draft.states = scanner.words_until("}")
        scanner.values()
    scanner.take()
    return draft


def _add_table(scanner: Scanner, declared: dict[str, Draft]) -> None:
    scanner.expect("(")
    heading = Draft(scanner.word(), fault=scanner.fault_here())
    heading.require_declared([heading.name], declared)
    draft = declared[heading.name]
    if draft.table:
        raise heading.fault(f"{draft.name!r} has a second table. Remove one.")
    draft.parents = scanner.words_until(")")
    scanner.expect("{")
    rows: list[_Row] = []
    while scanner.peek() != "}":
        positions = []
        if scanner.peek() == "(":
            scanner.take()
            positions = scanner.words_until(")")
            scanner.expect(":")
        words = scanner.words_until(";")
        rows.append((Draft(draft.name, fault=scanner.fault_here()), positions, words))
    scanner.take()
    draft.table = partial(_table, rows)


def _table(rows: list[_Row], family: list[Variable]) -> Floats:
    """A row that is left out stays at 0, and is refused as one that does not sum to 1."""
    *parents, child = family
    table = np.zeros(table_shape(family))
    allowed = [[str(i) for i in range(parent.size)] for parent in parents]
    for place, positions, words in rows:
        fits = len(positions) == len(parents) and all(map(list.__contains__, allowed, positions))
        if not fits:
            raise place.fault(f"({', '.join(positions)}) is no row of {child.name!r}. Correct it.")
        table[tuple(map(int, positions))] = numbers(place, words, child.size)
    return table
