"""The Bayesian Interchange Format.

Writers disagree on commas, bars and quotes, so the first two count as space and quotes are optional.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import numpy as np

from bayeslab.errors import suggestion
from bayeslab.formats.drafts import Draft, assemble, note_property, numbers, properties, rows_of
from bayeslab.formats.renaming import identifier, is_integer, one_line, renamed
from bayeslab.formats.scanner import Scanner
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, table_shape
from bayeslab.model.variable import Variable

_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|("[^"]*"|[{}()\[\];]|(?:[^\s{}()\[\];,|"/]|/(?![/*]))+|")',
    re.DOTALL,
)
_PROPERTY = re.compile(r'(?:"[^"\n]*"|[^;])*+;')
_scan = partial(Scanner, pattern=_TOKEN, punctuation='{}()[];"')


def looks_like(text: str) -> bool:
    return _scan(text).peek() in ("network", "variable", "probability")


def read(text: str) -> Network:
    scanner, drafts = _scan(text), []
    blocks: dict[str, _Probabilities] = {}
    while scanner.peek():
        keyword = scanner.expect("network", "variable", "probability")
        if keyword == "network":
            scanner.words_until("{")
            for _ in _statements(scanner, Draft("")):
                scanner.expect("property", "}")
        elif keyword == "variable":
            drafts.append(_variable(scanner))
        else:
            block = _probabilities(scanner)
            if blocks.setdefault(block.draft.name, block) is not block:
                raise block.draft.fault(f"{block.draft.name!r} has a second table. Remove one.")
    declared = {draft.name: draft for draft in drafts}
    for name, block in blocks.items():
        for stray in {name, *block.draft.parents} - declared.keys():
            raise block.draft.fault(f"{stray!r} is not declared. {suggestion(stray, declared)}")
        declared[name].parents, declared[name].table = block.draft.parents, block.table
    return assemble(drafts)


def write(network: Network) -> str:
    nodes = renamed(
        network,
        identifier,
        lambda state: state if is_integer(state) else identifier(state),
        lambda label: one_line(re.sub(r'["\\;]', " ", label)),
    )
    states, lines = {node.name: node.variable.states for node in nodes}, ["network unnamed {", "}"]
    for node in nodes:
        lines.append(f"variable {node.name} {{")
        lines.append(
            f"  type discrete [ {node.variable.size} ] {{ {', '.join(states[node.name])} }};"
        )
        lines += [*(f"  property {text};" for text in properties(node, quote='"')), "}"]
    for node in nodes:
        given = f" | {', '.join(node.parents)}" * bool(node.parents)
        lines.append(f"probability ( {node.name}{given} ) {{")
        for own, row in zip(
            product(*map(states.__getitem__, node.parents)), rows_of(node), strict=True
        ):
            head = f"({', '.join(own)})" if own else "table"
            lines.append(f"  {head} {', '.join(row)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


@dataclass
class _Probabilities:
    """Each entry has a draft of its own, which knows its line."""

    draft: Draft
    entries: dict[str, tuple[Draft, list[str]]] = field(default_factory=dict)
    rows: list[tuple[Draft, list[str], list[str]]] = field(default_factory=list)

    def table(self, family: list[Variable]) -> Floats:
        *parents, child = family
        table, given = np.full(table_shape(family), np.nan), set()
        if "default" in self.entries:
            table[...] = numbers(*self.entries["default"], child.size)
        if "table" in self.entries:  # here alone, the child varies slowest
            flat = numbers(*self.entries["table"], table.size)
            table[...] = flat.reshape(child.size, -1).T.reshape(table.shape)
        for at, states, words in self.rows:
            if len(states) != len(parents):
                raise at.fault(
                    f"The row names {len(states)} states. Name one for each of {len(parents)}."
                )
            for parent, state in zip(parents, states, strict=True):
                if state not in parent.states:
                    raise at.fault(
                        f"{parent.name!r} has no state {state!r}. {suggestion(state, parent.states)}"
                    )
            row = tuple(parent.states.index(s) for parent, s in zip(parents, states, strict=True))
            if row in given:
                raise at.fault(f"The row ({', '.join(states)}) comes twice. Remove one.")
            given.add(row)
            table[row] = numbers(at, words, child.size)
        if np.isnan(table).any():
            gap = np.unravel_index(np.argmax(np.isnan(table)), table.shape)
            labels = ", ".join(parent.states[i] for parent, i in zip(parents, gap, strict=False))
            raise self.draft.fault(
                f"The table of {child.name!r} has no row ({labels}). Add it, or a default."
            )
        return table


def _statements(scanner: Scanner, draft: Draft) -> Iterator[None]:
    """Stop before each statement up to a closing brace, but for the properties."""
    while (token := scanner.peek()) != "}":
        if token == "property":
            note_property(
                draft, scanner.raw(_PROPERTY, "A property has no end. Close it with ';'.")
            )
        elif token == ";":
            scanner.take()
        else:
            yield
    scanner.take()


def _variable(scanner: Scanner) -> Draft:
    name = " ".join(scanner.words_until("{"))
    draft = Draft(name, fault=scanner.fault_here())
    for _ in _statements(scanner, draft):
        scanner.expect("type")
        if scanner.peek() != "discrete":
            raise scanner.fault(f"{name!r} is {scanner.peek()!r}. Only discrete variables will do.")
        scanner.words_until("[")
        size = "".join(scanner.words_until("]"))
        scanner.expect("{")
        draft.states, draft.fault = scanner.words_until("}"), scanner.fault_here()
        if size != str(len(draft.states)):
            raise scanner.fault(
                f"{name!r} is said to have {size} states but lists {len(draft.states)}. Correct the "
                "number, or quote the states that hold spaces."
            )
    return draft


def _probabilities(scanner: Scanner) -> _Probabilities:
    scanner.expect("(")
    if not (family := scanner.words_until(")")):
        raise scanner.fault("A probability block names no variable. Put one in its brackets.")
    block = _Probabilities(Draft(family[0], parents=family[1:], fault=scanner.fault_here()))
    scanner.expect("{")
    for _ in _statements(scanner, Draft("")):
        keyword = scanner.expect("(", "table", "default", "}")
        at = replace(block.draft, fault=scanner.fault_here())
        if keyword == "(":
            block.rows.append((at, scanner.words_until(")"), scanner.words_until(";")))
        else:
            block.entries[keyword] = at, scanner.words_until(";")
    return block
