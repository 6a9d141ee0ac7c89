"""Read Netica's .dne format: blocks within blocks, of ``name = value;``."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from bayeslab.errors import BayesLabError
from bayeslab.formats.drafts import (
    Draft,
    assemble,
    centre,
    numbers,
    outcomes,
    probabilities,
    refuse,
)
from bayeslab.formats.scanner import Scanner
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, table_shape
from bayeslab.model.variable import Variable

_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:[^"\\]|\\.)*+"|[{}();=]|(?:[^\s{}();=,"/]|/(?![/*]))+|")',
    re.DOTALL,
)
_MAX_DEPTH = 20
_scan = partial(Scanner, pattern=_TOKEN, punctuation='{};="')


@dataclass
class _Block:
    kind: str
    name: str
    fault: Callable[[str], BayesLabError]
    values: dict[str, list[str]] = field(default_factory=dict)
    blocks: list["_Block"] = field(default_factory=list)

    def text(self, key: str, default: str = "") -> str:
        return " ".join(self.values.get(key, [default]))

    def inner(self, kind: str) -> list["_Block"]:
        return [block for block in self.blocks if block.kind == kind]


def looks_like(text: str) -> bool:
    return _scan(text).peek() == "bnet"


def read(text: str) -> Network:
    scanner = _scan(text)
    nodes = _block(scanner, scanner.expect("bnet"), depth=0).inner("node")
    parents = {name for node in nodes for name in node.values.get("parents", [])}
    nodes = [node for node in nodes if not _is_caption(node, parents)]
    refuse({node.name: kind for node in nodes if (kind := _unsupported(node))})
    return assemble(map(_draft, nodes))


def _block(scanner: Scanner, kind: str, depth: int) -> _Block:
    block = _Block(kind, " ".join(scanner.words_until("{")), scanner.fault_here())
    if depth > _MAX_DEPTH:
        raise scanner.fault(f"Blocks nest more than {_MAX_DEPTH} deep. Close some with '}}'.")
    while scanner.peek() != "}":
        if scanner.peek() == ";":
            scanner.take()
            continue
        key = scanner.word()
        if scanner.peek() == "=":
            scanner.take()
            is_a_block = key.endswith("font") and scanner.peek() == "font"  # nodefont = font {...}
            if not is_a_block:
                block.values[key] = scanner.values()
                continue
        block.blocks.append(_block(scanner, key, depth + 1))
    scanner.take()
    return block


def _is_caption(node: _Block, parents: set[str]) -> bool:
    """Netica stores the titles and notes of a drawing as constants that nothing depends on."""
    is_constant = node.text("kind") == "CONSTANT"
    return is_constant and node.name not in parents and "states" not in node.values


def _unsupported(node: _Block) -> str:
    """The node's kind, if a Bayesian network cannot hold it."""
    if (kind := node.text("kind", "NATURE")) != "NATURE":
        return kind.lower()
    if node.text("discrete") == "FALSE":
        return "continuous"
    has_table = node.values.keys() & {"probs", "functable"}
    return "equation" if "equation" in node.values and not has_table else ""


def _draft(node: _Block) -> Draft:
    values = node.values
    states = values.get("states") or values.get("statetitles") or values.get("levels", [])
    draft = Draft(
        node.name, states, values.get("parents", []), label=node.text("title"), fault=node.fault
    )
    if visuals := node.inner("visual"):
        draft.position = centre(visuals[0].text("center"))
    if "probs" in values:
        draft.table = partial(_table, draft, values["probs"])
    elif "functable" in values:
        numbered = {f"#{i}": state for i, state in enumerate(states)}
        results = [numbered.get(word, word) for word in values["functable"]]
        draft.table = partial(outcomes, draft, results)
    return draft


def _table(draft: Draft, words: list[str], family: list[Variable]) -> Floats:
    *rows, size = table_shape(family)
    if len(words) != math.prod(rows) * (size - 1):
        return probabilities(draft, words, family)
    # Old files omit the last column.
    given = numbers(draft, words, len(words)).reshape(*rows, size - 1)
    remainder = np.maximum(0, 1 - given.sum(axis=-1, keepdims=True))
    return np.concatenate([given, remainder], axis=-1)
