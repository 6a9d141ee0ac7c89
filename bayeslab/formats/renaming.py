"""Fit names and states to what a format allows, without collisions, and tell the user."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace

from bayeslab.errors import warn
from bayeslab.model.network import Network, Node
from bayeslab.model.variable import Variable

Spelling = Callable[[str], str]

_SIGNS = {
    "<=": "le_",
    ">=": "ge_",
    "<": "lt_",
    ">": "gt_",
    "≤": "le_",
    "≥": "ge_",
    "+": "_plus",
    "%": "_pct",
}
_KEYWORD = re.compile(
    "network|variable|probability|property|type|discrete|default|table|net|node|potential|data|"
    "states|experience|continuous|decision|utility|function|class|instance"
)


def identifier(text: str) -> str:
    """Latin letters, digits and underscores, starting with a letter.

    >>> identifier("-1.5 to <3"), identifier("très haut"), identifier("高")
    ('minus_1_5_to_lt_3', 'tres_haut', 'u9ad8')
    """
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", text):
        text = re.sub(r"(?<!\w)-(?=\d)", "minus_", text)
        for sign, word in _SIGNS.items():
            text = text.replace(sign, word)
        letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
        text = "".join(f"u{ord(c):x}" if c.isalnum() and not c.isascii() else c for c in letters)
        text = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")
    return f"{text}_" if _KEYWORD.fullmatch(text) else text if text[:1].isalpha() else f"s{text}"


def is_integer(text: str) -> bool:
    return bool(re.fullmatch(r"0|[1-9][0-9]{0,8}", text))


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split()) or "_"


def renamed(
    network: Network, name: Spelling, state: Spelling, label: Spelling = one_line
) -> list[Node]:
    """The nodes as a format can hold them. One whose name changes keeps the old one as its label."""
    names, nodes = _distinct(network.nodes, name), []
    changes = [f"{old!r} to {new!r}" for old, new in names.items() if old != new]
    for node in network.nodes.values():
        states, own = _distinct(node.variable.states, state), names[node.name]
        changes += [
            f"{old!r} of {node.name!r} to {new!r}" for old, new in states.items() if old != new
        ]
        title = node.label or node.name * (own != node.name)
        if node.label and label(title) != title:
            changes.append(f"the label {title!r} to {label(title)!r}")
        variable, parents = (
            Variable(own, tuple(states.values())),
            tuple(map(names.__getitem__, node.parents)),
        )
        nodes.append(
            replace(node, variable=variable, parents=parents, label=title and label(title))
        )
    if changes:
        warn(
            f"This format allows fewer characters, so it renames {', '.join(changes)}. JSON keeps them all."
        )
    return nodes


def _distinct(texts: Iterable[str], spell: Spelling) -> dict[str, str]:
    spelled = {text: spell(text) for text in texts}
    taken = {text for text, new in spelled.items() if text == new}
    for text, new in spelled.items():
        if text != new:
            copy = 1
            while spelled[text] in taken:
                copy += 1
                spelled[text] = f"{new.rstrip('_')}_{copy}"
            taken.add(spelled[text])
    return spelled
