"""How long work tells of its progress, and is asked to stop."""

from typing import NamedTuple


class Progress(NamedTuple):
    """How far a search has come: its ``stage`` in words, and the tests or scores computed so far."""

    stage: str
    done: int
    total: int | None = None
