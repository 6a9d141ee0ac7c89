"""Hugin's .net format. Its y axis points up."""

import re
from dataclasses import replace
from functools import partial

from bayeslab.errors import suggestion
from bayeslab.formats.drafts import Draft, assemble, centre, probabilities, refuse, rows_of
from bayeslab.formats.renaming import identifier, one_line, renamed
from bayeslab.formats.scanner import Scanner
from bayeslab.model.network import Network

_TOKEN = re.compile(r'%[^\n]*|("(?:[^"\\]|\\.)*+"|[{}();=|]|[^\s{}();=|,"%]+|")', re.DOTALL)
_KINDS = ("node", "discrete", "continuous", "decision", "utility", "function", "temporal")
_scan = partial(Scanner, pattern=_TOKEN, punctuation='{};=|"')


def looks_like(text: str) -> bool:
    return _scan(text).peek() in ("net", "class", "node", "discrete")


def read(text: str) -> Network:
    scanner, drafts, potentials, others = _scan(text), [], [], dict[str, str]()
    if is_class := scanner.peek() == "class":
        scanner.words_until("{")
    while scanner.peek() != ("}" if is_class else ""):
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
            drafts.append(_node(Draft(name, fault=scanner.fault_here()), _attributes(scanner)))
            others |= (
                {name: odd[0]}
                if (odd := [k for k in kinds if k not in ("discrete", "node")])
                else {}
            )
        else:
            raise scanner.unexpected(keyword, "'node' or 'potential'")
    refuse(
        others
        | {
            own.name: "equation"
            for own, given in potentials
            if "data" not in given and "model_data" in given
        }
    )

    declared = {draft.name: draft for draft in drafts}
    for own, given in potentials:
        if own.name not in declared:
            raise own.fault(f"{own.name!r} is not declared. {suggestion(own.name, declared)}")
        if (draft := declared[own.name]).table:
            raise own.fault(f"{own.name!r} has a second table. Remove one.")
        draft.parents, draft.table = own.parents, partial(probabilities, own, given.get("data", []))
    top = _top([draft.position for draft in drafts])
    return assemble(
        replace(d, position=d.position and (d.position[0], top - d.position[1])) for d in drafts
    )


def write(network: Network) -> str:
    def unquoted(text: str) -> str:
        return one_line(text.replace('"', "'").replace("\\", "/"))

    nodes = renamed(network, identifier, unquoted, unquoted)
    top, lines = (
        _top([node.position for node in nodes]),
        ["net", "{", "  node_size = (100 40);", "}"],
    )
    for node in nodes:
        states = " ".join(f'"{state}"' for state in node.variable.states)
        lines += [
            f"node {node.name}",
            "{",
            f"  states = ({states});",
            f'  label = "{node.label or node.name}";',
        ]
        if node.position:
            lines.append(f"  position = ({node.position[0]:.0f} {top - node.position[1]:.0f});")
        lines.append("}")
    for node in nodes:
        data = [f"({' '.join(row)})" for row in rows_of(node)]
        for size in reversed(node.table.shape[:-1]):
            data = [
                "({})".format("\n    ".join(data[i : i + size])) for i in range(0, len(data), size)
            ]
        given = f" | {' '.join(node.parents)}" * bool(node.parents)
        lines += [f"potential ({node.name}{given})", "{", f"  data = {data[0]};", "}"]
    return "\n".join(lines) + "\n"


def _top(positions: list[tuple[float, float] | None]) -> float:
    """Subtracting each y from this turns a drawing over within its own bounds."""
    heights = [position[1] for position in positions if position] or [0]
    return min(heights) + max(heights)


def _attributes(scanner: Scanner) -> dict[str, list[str]]:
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


def _node(draft: Draft, attributes: dict[str, list[str]]) -> Draft:
    states = attributes.get("states", [])
    if not any(states):  # a numbered node has blank names and lists its values
        states = attributes.get("state_values", states)[: len(states)]
    label, place = (" ".join(attributes.get(key, [])) for key in ("label", "position"))
    return replace(draft, states=states, label=label, position=centre(place))


def _potential(scanner: Scanner) -> tuple[Draft, dict[str, list[str]]]:
    scanner.expect("(")
    name = scanner.word()
    parents = scanner.words_until(")") if scanner.expect("|", ")") == "|" else []
    draft = Draft(name, parents=parents, fault=scanner.fault_here())
    scanner.expect("{")
    return draft, _attributes(scanner)
