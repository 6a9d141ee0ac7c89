"""Hugin's .net format. Its y axis points up."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bayeslab.formats.drafts import Draft, assemble, centre, probabilities, refuse, rows_of
from bayeslab.formats.renaming import identifier, one_line, renamed
from bayeslab.formats.scanner import Scanner
from bayeslab.model.network import Network, Node

_TOKEN = re.compile(r'%[^\n]*|("(?:[^"\\]|\\.)*+"|[{}();=|]|[^\s{}();=|,"%]+|")', re.DOTALL)
_KINDS = ("node", "discrete", "continuous", "decision", "utility", "function", "temporal")
_scan = partial(Scanner, pattern=_TOKEN, punctuation='{};=|"')

_Attributes = dict[str, list[str]]
_Potential = tuple[Draft, _Attributes]


def looks_like(text: str) -> bool:
    return _scan(text).peek() in ("net", "class", "node", "discrete")


def read(text: str) -> Network:
    drafts, potentials = _parse(_scan(text))
    declared = {draft.name: draft for draft in drafts}
    for heading, attributes in potentials:
        heading.require_declared([heading.name], declared)
        draft = declared[heading.name]
        if draft.table:
            raise heading.fault(f"{heading.name!r} has a second table. Remove one.")
        draft.parents = heading.parents
        draft.table = partial(probabilities, heading, attributes.get("data", []))
    top = _top([draft.position for draft in drafts])
    for draft in drafts:
        if draft.position:
            x, y = draft.position
            draft.position = (x, top - y)
    return assemble(drafts)


def _parse(scanner: Scanner) -> tuple[list[Draft], list[_Potential]]:
    """The nodes and the potentials, which may stand alone or inside a class."""
    drafts = []
    potentials = []
    unsupported = {}
    is_class = scanner.peek() == "class"
    if is_class:
        scanner.words_until("{")
    end = "}" if is_class else ""
    while scanner.peek() != end:
        keyword = scanner.word()
        if is_class and scanner.peek() == "=":
            scanner.take()
            scanner.values()
        elif keyword == "net":
            scanner.expect("{")
            _attributes(scanner)
        elif keyword == "potential":
            potentials.append(_potential(scanner))
        elif keyword == "instance":
            refuse({scanner.word(): "instance of another network"})
        elif keyword in _KINDS:
            *kinds, name = keyword, *scanner.words_until("{")
            draft = Draft(name, fault=scanner.fault_here())
            drafts.append(_described(draft, _attributes(scanner)))
            if other_kinds := [kind for kind in kinds if kind not in ("discrete", "node")]:
                unsupported[name] = other_kinds[0]
        else:
            raise scanner.unexpected(keyword, "'node' or 'potential'")
    for heading, attributes in potentials:
        if "model_data" in attributes and "data" not in attributes:
            unsupported[heading.name] = "equation"
    refuse(unsupported)
    return drafts, potentials


def write(network: Network) -> str:
    nodes = renamed(network, identifier, _quotable, _quotable)
    top = _top([node.position for node in nodes])
    lines = ["net", "{", "  node_size = (100 40);", "}"]
    for node in nodes:
        lines += _node_lines(node, top)
    for node in nodes:
        lines += _potential_lines(node)
    return "\n".join(lines) + "\n"


def _quotable(text: str) -> str:
    return one_line(text.replace('"', "'").replace("\\", "/"))


def _node_lines(node: Node, top: float) -> Iterator[str]:
    states = " ".join(f'"{state}"' for state in node.variable.states)
    yield f"node {node.name}"
    yield "{"
    yield f"  states = ({states});"
    yield f'  label = "{node.label or node.name}";'
    if node.position:
        x, y = node.position
        yield f"  position = ({x:.0f} {top - y:.0f});"
    yield "}"


def _potential_lines(node: Node) -> list[str]:
    # The rows are bracketed by the last parent, those groups by the one before, and so on.
    groups = [f"({' '.join(row)})" for row in rows_of(node)]
    for size in reversed(node.table.shape[:-1]):
        joined = ["\n    ".join(groups[i : i + size]) for i in range(0, len(groups), size)]
        groups = [f"({text})" for text in joined]
    given = f" | {' '.join(node.parents)}" if node.parents else ""
    return [f"potential ({node.name}{given})", "{", f"  data = {groups[0]};", "}"]


def _top(positions: list[tuple[float, float] | None]) -> float:
    """Subtracting each y from this turns a drawing over within its own bounds."""
    heights = [position[1] for position in positions if position] or [0]
    return min(heights) + max(heights)


def _attributes(scanner: Scanner) -> _Attributes:
    attributes = {}
    while scanner.peek() != "}":
        name = scanner.word()
        scanner.expect("=")
        if name == "model_data":  # an expression, which may hold any sign
            while scanner.peek() not in (";", ""):
                scanner.take()
        attributes[name] = scanner.values()
    scanner.take()
    return attributes


def _described(draft: Draft, attributes: _Attributes) -> Draft:
    states = attributes.get("states", [])
    if not any(states):  # a numbered node has blank names and lists its values
        states = attributes.get("state_values", states)[: len(states)]
    label = " ".join(attributes.get("label", []))
    position = centre(" ".join(attributes.get("position", [])))
    return replace(draft, states=states, label=label, position=position)


def _potential(scanner: Scanner) -> _Potential:
    scanner.expect("(")
    name = scanner.word()
    has_parents = scanner.expect("|", ")") == "|"
    parents = scanner.words_until(")") if has_parents else []
    draft = Draft(name, parents=parents, fault=scanner.fault_here())
    scanner.expect("{")
    return draft, _attributes(scanner)
