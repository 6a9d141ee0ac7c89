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
        text = _spelled_out(text)
    if _KEYWORD.fullmatch(text):
        return f"{text}_"
    if not text[:1].isalpha():
        return f"s{text}"
    return text


def _spelled_out(text: str) -> str:
    """Signs become words, accents go, and letters of other scripts become their code points."""
    text = re.sub(r"(?<!\w)-(?=\d)", "minus_", text)
    for sign, word in _SIGNS.items():
        text = text.replace(sign, word)
    parts = []
    for character in unicodedata.normalize("NFKD", text):
        if unicodedata.combining(character):
            continue
        is_other_script = character.isalnum() and not character.isascii()
        parts.append(f"u{ord(character):x}" if is_other_script else character)
    return re.sub(r"[^A-Za-z0-9]+", "_", "".join(parts)).strip("_")


def is_integer(text: str) -> bool:
    return bool(re.fullmatch(r"0|[1-9][0-9]{0,8}", text))


def one_line(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split()) or "_"


def quotable(text: str) -> str:
    return one_line(text.replace('"', "'").replace("\\", "/"))


def renamed(
    network: Network, spell_name: Spelling, spell_state: Spelling, spell_label: Spelling = one_line
) -> list[Node]:
    """The nodes as a format can hold them. One whose name changes keeps the old one as its label."""
    names = _distinct(network.nodes, spell_name)
    changes = [f"{old!r} to {new!r}" for old, new in names.items() if old != new]
    nodes = []
    for node in network.nodes.values():
        states = _distinct(node.variable.states, str if node.kind == "utility" else spell_state)
        changes += [
            f"{old!r} of {node.name!r} to {new!r}" for old, new in states.items() if old != new
        ]
        label = ""
        if node.label:
            label = spell_label(node.label)
            if label != node.label:
                changes.append(f"the label {node.label!r} to {label!r}")
        elif node.name and names[node.name] != node.name:
            label = spell_label(node.name)
        variable = Variable(names[node.name], tuple(states.values()), node.variable.cuts)
        finding = states.get(node.finding) if isinstance(node.finding, str) else node.finding
        parents = tuple(names[parent] for parent in node.parents)
        nodes.append(
            replace(node, variable=variable, parents=parents, label=label, finding=finding)
        )
    if changes:
        warn(
            f"This format allows fewer characters, so it renames {', '.join(changes)}. JSON keeps them all."
        )
    return nodes


def _distinct(texts: Iterable[str], spell: Spelling) -> dict[str, str]:
    """Each text's new spelling. One that needs no change has the first claim to it."""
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
