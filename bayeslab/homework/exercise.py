"""A question as one student gets it: its words, its blanks, and how each is marked."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from bayeslab.errors import BayesLabError, listing
from bayeslab.formats import native
from bayeslab.model.network import Network, Node

Answer = str | list[str]

_NUMBER = re.compile(r"(?P<top>-?\d*\.?\d+)(/(?P<bottom>\d*\.?\d+))?(?P<percent>%)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


class Verdict(NamedTuple):
    """A ``score`` from 0 to 1, and a word on what went wrong."""

    score: float
    remark: str = ""


@dataclass(frozen=True)
class Number:
    """``mistakes`` pairs the number that a usual mistake leads to with a word on it."""

    label: str
    right: float
    tolerance: float
    mistakes: Sequence[tuple[float, str]] = ()
    is_a_chance: bool = False

    def judge(self, answer: Answer) -> Verdict:
        value = _as_number(answer)
        if value is None:
            return Verdict(0, "That is not a number. Write it like 0.25, 25% or 1/4.")
        if self.is_a_chance and value > 1:
            value /= 100
        if abs(value - self.right) <= self.tolerance:
            return Verdict(1)
        near = [mistake for mistake in self.mistakes if abs(value - mistake[0]) <= self.tolerance]
        _, remark = min(near, key=lambda mistake: abs(value - mistake[0]), default=(0, ""))
        return Verdict(0, remark)


@dataclass(frozen=True)
class Choice:
    """Any of the ``right`` options will do. ``remarks`` go by the wrong ones."""

    label: str
    options: Sequence[str]
    right: Sequence[str]
    remarks: Mapping[str, str] = field(default_factory=dict)

    def judge(self, answer: Answer) -> Verdict:
        return Verdict(1) if answer in self.right else Verdict(0, self.remarks.get(str(answer), ""))


@dataclass(frozen=True)
class Several:
    """All the ``right`` options, and no other. ``remarks`` go by an option wrongly in, or wrongly out."""

    label: str
    options: Sequence[str]
    right: Sequence[str]
    remarks: Mapping[str, str] = field(default_factory=dict)

    def judge(self, answer: Answer) -> Verdict:
        wrong = set(self.right) ^ set(answer if isinstance(answer, list) else [answer])
        remarks = dict.fromkeys(self.remarks[name] for name in sorted(wrong & set(self.remarks)))
        return Verdict(float(not wrong), " ".join(remarks))


@dataclass(frozen=True)
class Drawing:
    """A network, as the text of its JSON file. Each node with the right parents and table scores."""

    label: str
    right: Network

    def judge(self, answer: Answer) -> Verdict:
        try:
            drawn = native.read(str(answer))
        except BayesLabError:
            return Verdict(0, "That is not a network.")
        faults = {name: _fault(drawn, self.right, name) for name in self.right.nodes}
        remarks = [fault for fault in faults.values() if fault]
        return Verdict(1 - len(remarks) / len(faults), " ".join(remarks))


Blank = Number | Choice | Several | Drawing


@dataclass(frozen=True, eq=False)
class Exercise:
    """``shown`` is how much of the ``network`` the student sees. The ``working`` is for afterwards."""

    text: str
    network: Network
    shown: Literal["tables", "graph", "nothing"]
    blanks: Sequence[Blank]
    working: Sequence[str | pd.DataFrame]
    roles: Mapping[str, str] = field(default_factory=dict)
    facts: Sequence[str] = ()

    def judge(self, answers: Sequence[Answer | None]) -> list[Verdict]:
        """A verdict for each blank. One that has no answer scores 0."""
        padded = [*answers, *[None] * len(self.blanks)]
        return [
            blank.judge(answer) if answer else Verdict(0, "Not answered.")
            for blank, answer in zip(self.blanks, padded, strict=False)
        ]

    def score(self, answers: Sequence[Answer | None]) -> float:
        """From 0 to 1: the mean over the blanks."""
        return float(np.mean([verdict.score for verdict in self.judge(answers)]))


def _as_number(answer: Answer) -> float | None:
    """
    >>> [_as_number(text) for text in ("0,25", " 25 %", "1/4", ".25", "−1,850", "0,125", "1/0", "nan")]
    [0.25, 0.25, 0.25, 0.25, -1850.0, 0.125, None, None]
    """
    text = "".join(str(answer).split()).replace("−", "-")
    text = text.replace(",", "" if _THOUSANDS.fullmatch(text) else ".")
    parts = _NUMBER.fullmatch(text[:100])
    if parts is None:
        return None
    bottom = float(parts["bottom"] or 1) * (100 if parts["percent"] else 1)
    return float(parts["top"]) / bottom if bottom and math.isfinite(bottom) else None


def _fault(drawn: Network, right: Network, name: str) -> str:
    if name not in drawn.nodes:
        return f"{name!r} is missing."
    ours, theirs = right.nodes[name], drawn.nodes[name]
    if set(theirs.parents) != set(ours.parents):
        return f"{name!r} has the wrong parents: an arc runs from a cause to its effect."
    for member in ours.family:
        if set(drawn.states[member]) != set(right.states[member]):
            return f"{member!r} must have the states {listing(right.states[member])}."
    if np.abs(_arranged_like(ours, theirs, drawn, right) - ours.table).max() > 0.004:
        return f"The table of {name!r} is not the one described."
    return ""


def _arranged_like(ours: Node, theirs: Node, drawn: Network, right: Network) -> np.ndarray:
    """Their table, with its parents and states in our order."""
    table = theirs.table.transpose([theirs.family.index(member) for member in ours.family])
    for axis, member in enumerate(ours.family):
        positions = [drawn.states[member].index(state) for state in right.states[member]]
        table = table.take(positions, axis)
    return table
